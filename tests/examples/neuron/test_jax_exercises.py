import jax
import jax.numpy as jnp
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jax.test_util import check_grads
from numpy.testing import assert_allclose

from adbook.examples.neuron.jax_exercises import (
    bisect,
    hypot,
    kepler,
    square,
    wrong_square,
)

kepler_and_gradient = jax.jit(jax.value_and_grad(kepler, (0, 1)))


@jax.custom_jvp
def cumprod(x):
    return jnp.cumprod(x)


cumprod.defjvps(lambda x_dot, y, x: y * jnp.cumsum(x_dot / x))


def test_transposing_by_hand_gives_the_vjp_of_cumprod():
    x = np.array([2.0, 3.0, 4.0])
    for y_bar in np.array([[0.3, -1.2, 0.7], [1, 1, 1]]):
        u_bar = np.cumsum((np.cumprod(x) * y_bar)[::-1])[::-1]
        for f in (cumprod, jnp.cumprod):
            assert_allclose(u_bar / x, jax.vjp(f, x)[1](y_bar)[0])
    assert u_bar.tolist() == [32, 30, 24]
    assert (u_bar / x).tolist() == [16, 10, 6]


def test_the_cumprod_rule_gives_nan_at_a_zero():
    x = jnp.array([2.0, 0.0, 4.0])
    assert jnp.isnan(jax.grad(lambda x: cumprod(x).sum())(x)[1])


def test_bisection_alone_has_the_gradient_of_its_starting_point():
    assert jax.grad(bisect, (0, 1))(1.0, 0.5) == (1, 0)


@given(st.floats(-6, 6), st.floats(0, 0.9))
def test_kepler_has_the_gradient_of_the_root(m, e):
    def root(m, e):
        return mpmath.findroot(
            lambda y: y - e * mpmath.sin(y) - m, float(y), tol=1e-60
        )

    y, gradient = kepler_and_gradient(m, e)
    with mpmath.workdps(40):
        exact = [mpmath.diff(root, (m, e), n) for n in [(1, 0), (0, 1)]]
        assert float(y) == pytest.approx(float(root(m, e)), abs=1e-13)
    assert_allclose(gradient, np.array(exact, float), atol=1e-11)


def test_kepler_meets_the_stated_checks():
    check_grads(kepler, (1.0, 0.5), order=2)
    gradient = jax.grad(kepler, (0, 1))(1.0, 0.5)
    assert np.round(gradient, 3).tolist() == [1.037, 1.035]


def test_kepler_refuses_an_orbit_that_bisection_cannot_follow():
    with pytest.raises(ValueError, match="between -1 and 1"):
        kepler(1.0, 3.0)
    y, gradient = kepler_and_gradient(1.0, 3.0)
    assert np.isnan([y, *gradient]).all()


def test_a_fixed_argument_may_be_an_integer():
    assert jax.grad(hypot)(3.0, 4) == pytest.approx(3 / 5)
    assert jax.grad(kepler, 1)(1, 0.5) == jax.grad(kepler, 1)(1.0, 0.5)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_hypotenuse_survives_squares_that_are_out_of_range(scale):
    y, slope = jax.value_and_grad(hypot)(3 * scale, 4 * scale)
    assert_allclose([y, slope], [5 * scale, 3 / 5])


def test_the_trace_hides_the_wrong_square():
    x = jnp.array([[1.0, 2.0], [3.0, 4.0]])
    assert_allclose(jax.grad(lambda x: wrong_square(x).trace())(x), 2 * x.T)
    assert_allclose(jax.jvp(wrong_square, (x,), (jnp.eye(2),))[1], 2 * x)
    check_grads(square, (x,), order=2)
    with pytest.raises(AssertionError):
        check_grads(wrong_square, (x,), order=1)


def test_one_entry_exposes_the_wrong_square():
    x = jnp.array([[1.0, 2.0], [3.0, 4.0]])
    right = jax.grad(lambda x: square(x)[0, 0])(x)
    wrong = jax.grad(lambda x: wrong_square(x)[0, 0])(x)
    assert (right[0, 1], wrong[0, 1]) == (3, 0)


def test_the_hypotenuse_has_the_stated_gradient():
    assert_allclose(jax.grad(hypot, (0, 1))(3.0, 4.0), (3 / 5, 4 / 5))
    check_grads(hypot, (0.7, -1.3), order=1)
