"""What each wrong JAX rule does, and its cure, against closed forms."""

import jax
import jax.numpy as jnp
import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from adbook.pitfalls import jax_rules as rules

exprel_slope = jax.jit(jax.grad(rules.exprel))
exprel_curvature = jax.jit(jax.grad(exprel_slope))


def test_an_untransposed_rule_hides_behind_a_sum():
    x = jnp.arange(3.0)
    jacobian = np.roll(np.eye(3), 1, axis=0)
    assert (jax.jacrev(rules.roll)(x) == jacobian).all()
    assert (jax.jacrev(rules.wrong_roll)(x) == jacobian.T).all()
    assert (jax.grad(lambda x: rules.wrong_roll(x).sum())(x) == 1).all()


def test_a_missing_term_is_a_zero_derivative():
    assert jax.grad(rules.wrong_power, 1)(3.0, 2.0) == 0
    assert jax.grad(rules.power, 1)(3.0, 2.0) == pytest.approx(9 * np.log(3))


def test_a_second_where_trades_nan_for_a_wrong_slope():
    assert jnp.isnan(jax.grad(rules.wrong_exprel_nan)(0.0))
    assert jax.grad(rules.wrong_exprel_flat)(0.0) == 0
    assert exprel_slope(0.0) == 0.5


@given(st.floats(-20, 20))
@example(0.999)
@example(-1.0)
def test_exprel_is_accurate_to_second_order_on_both_branches(x):
    derivatives = rules.exprel, exprel_slope, exprel_curvature
    for n, derivative in enumerate(derivatives):
        exact = float(mpmath.hyp1f1(n + 1, n + 2, x) / (n + 1))
        assert derivative(x) == pytest.approx(exact, rel=1e-11)


def test_a_rule_that_bypasses_itself_is_wrong_at_second_order_only():
    assert jax.grad(rules.wrong_root)(2.0) == pytest.approx(1 / 4)
    assert jax.grad(jax.grad(rules.wrong_root))(2.0) != pytest.approx(-3 / 32)
    assert jax.grad(jax.grad(rules.root))(2.0) == pytest.approx(-3 / 32)


@given(st.floats(-1000, 1000))
@example(1e100)
@example(3)
def test_bisection_finds_the_root(y):
    assert rules.root(y + y**3) == pytest.approx(y, rel=1e-14, abs=1e-300)


def test_a_nonlinear_rule_is_silently_wrong_in_forward_mode():
    assert jax.jacfwd(rules.wrong_relu)(-1.0) == 1
    assert jax.jacfwd(rules.relu)(-1.0) == 0


def test_a_captured_value_does_no_harm_until_it_is_differentiated():
    slope = jax.grad(rules.wrong_decay)(1.0, 0.5)
    assert slope == pytest.approx(-0.5 * np.exp(-0.5))
    with pytest.raises(jax.errors.UnexpectedTracerError):
        jax.grad(rules.wrong_decay, 1)(1.0, 0.5)


@given(st.floats(-5, 5))
def test_dawson_is_differentiated_at_a_python_number(x):
    def dawson(x):
        return mpmath.sqrt(mpmath.pi) / 2 * mpmath.exp(-x * x) * mpmath.erfi(x)

    exact = float(mpmath.diff(dawson, x))
    assert jax.grad(rules.dawson)(x) == pytest.approx(exact, abs=1e-12)


def test_integers_and_half_precision_are_not_truncated():
    assert rules.power(jnp.array(2), jnp.array(-1)) == 0.5
    for x in jnp.array(1), jnp.bfloat16(1):
        assert float(rules.dawson(x)) == pytest.approx(0.538, abs=2e-3)
    slope = float(exprel_slope(jnp.bfloat16(0.125)))
    assert slope == pytest.approx(float(exprel_slope(0.125)), rel=0.01)
