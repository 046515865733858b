"""The surrogate rules at their edges, beyond what the contract asks."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adbook.examples.surrogates import jax_rules
from adbook.examples.surrogates.cases import CASES, X

V = np.array([3.0, -0.2, -5.0, 0.4])
BAD = {
    "reverse_gradient": [np.nan, np.inf, -np.inf],
    "clip_gradient": [np.nan, -1.0],
    "add_penalty": [np.nan, -1.0, np.inf],
}
in_torch = pytest.mark.parametrize("framework", ["torch"], indirect=True)
with_parameter = pytest.mark.parametrize("name", BAD)
vectors = st.lists(st.floats(-50, 50, width=32), min_size=4, max_size=4)


@pytest.fixture(scope="module")
def rules(framework):
    return framework.module("surrogates")


def unary(rules, case):
    rule, constants = getattr(rules, case.name), case.args[1:]
    return lambda x: rule(x, *constants)


def gradient(rule, grad=jax.grad):
    return grad(lambda x, v, *c: (rule(x, *c) * v).sum())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
@given(x=vectors, v=vectors)
def test_value_and_cotangent_are_as_declared(
    framework, rules, case, close, x, v
):
    args = np.array(x), *case.args[1:]
    y, pullback = framework.vjp(unary(rules, case), framework.array(x))
    close(y, case.value(*args), atol=0)
    close(pullback(framework.array(v)), case.vjp(np.array(v), *args), 0, 1e-7)


@pytest.mark.exhaustive
@pytest.mark.slow
@in_torch
def test_the_default_backend_keeps_every_rule(framework, rules, close):
    fs = [gradient(unary(rules, case), framework.grad) for case in CASES]
    compiled = framework.compile(
        lambda *args: [f(*args) for f in fs], "inductor"
    )
    expected = [case.vjp(V, *case.args)[0] for case in CASES]
    close(compiled(*map(framework.array, (X, V))), expected)


@in_torch
def test_a_compiled_rule_follows_a_schedule(framework, rules, close):
    slope = framework.compile(gradient(rules.reverse_gradient, framework.grad))
    for scale in (0.1, 0.2, 0.3):
        close(slope(*map(framework.array, (X, V)), scale), -scale * V)


@in_torch
@pytest.mark.parametrize("case", [case for case in CASES if case.surrogate])
def test_changing_the_output_in_place_spares_the_input_tangent(
    framework, rules, case, close
):
    rule, (x, v) = unary(rules, case), map(framework.array, (X, V))
    _, y_dot = framework.jvp(lambda x: rule(x).mul_(2) + x, (x,), (v,))
    close(y_dot, 2 * case.vjp(V, *case.args)[0] + V)


@in_torch
def test_the_penalty_term_is_itself_differentiable(framework, rules):
    slope = framework.grad(lambda x: 3 * rules.add_penalty(x, 0.25))
    assert framework.grad(slope)(framework.array(X[0])) == 0.25


def test_rounding_keeps_its_rule_at_second_order(framework, rules):
    second = framework.hessian(lambda x: rules.straight_through_round(x) ** 2)
    assert second(framework.array(X[0])) == 2


def test_default_and_extreme_parameters_are_accepted(framework, rules, close):
    x, v = map(framework.array, (X, V))
    clipped = gradient(rules.clip_gradient, framework.grad)
    close(gradient(rules.reverse_gradient, framework.grad)(x, v), -V, 0)
    close([clipped(x, v, np.inf), clipped(x, v, 0)], [V, 0 * V], 0)


@with_parameter
def test_a_traced_parameter_works_or_gives_nan(name, close):
    rule = getattr(jax_rules, name)
    batched = jax.jit(jax.vmap(gradient(rule), (None, None, 0)))
    expected = [gradient(rule)(X, V, c) for c in (0.1, 2.0)]
    close(batched(X, V, jnp.array([0.1, 2.0])), expected, 0, 1e-7)
    assert jax.grad(rule, 1)(X[0], 0.5) == 0
    f, slope = jax.jit(rule), jax.jit(gradient(rule))
    for value in BAD[name]:
        assert np.isnan([f(X, value), slope(X, V, value)]).all()
    with pytest.raises(ValueError, match="scalar"):
        f(X, jnp.ones(4))


@with_parameter
def test_a_float64_parameter_leaves_float32_alone(name):
    rule, x = getattr(jax_rules, name), jnp.float32(X)
    y, pullback = jax.vjp(lambda x: rule(x, jnp.float64(0.5)), x)
    assert y.dtype == pullback(x)[0].dtype == x.dtype


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_nan_and_infinity_give_what_numpy_gives(framework, rules, case):
    x, f = np.array([np.nan, np.inf, -np.inf, 0.0]), unary(rules, case)
    for run in framework.runs:
        found = run(f)(framework.array(x))
        np.testing.assert_array_equal(found, case.value(x, *case.args[1:]))
    found = gradient(f, framework.grad)(*map(framework.array, (x, V)))
    (expected,) = case.vjp(V, x, *case.args[1:])
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("name", "once", "each"),
    [
        ("clip_gradient", 0.5, [0.25, 0.5, 0.5]),
        ("add_penalty", 6.25, [1.25, 3, 4]),
    ],
)
def test_a_rule_on_a_shared_weight_acts_once_for_each_call(
    framework, rules, name, once, each
):
    grad, vmap = framework.grad, framework.vmap
    w, xs = framework.array(2.0), framework.array([0.25, 2, 3])

    def f(w, x):
        return getattr(rules, name)(w, 0.5) * x

    for run in framework.runs:
        assert run(grad(lambda w: vmap(f, (None, 0))(w, xs).sum()))(w) == once
        assert run(grad(lambda w: sum(f(w, x) for x in xs)))(w) == sum(each)
        assert run(vmap(grad(f), (None, 0)))(w, xs).tolist() == each


@pytest.mark.parametrize("c", [1e-7, 1e5])
@pytest.mark.parametrize("case", CASES[2:], ids=lambda case: case.name)
def test_a_parameter_need_not_fit_in_float16(framework, rules, case, c, close):
    x, v = np.float16([[0.01, 0.25] if c > 1 else [1e4, 3e4]] * 2)
    slope = gradient(getattr(rules, case.name), framework.grad)
    (expected,) = case.vjp(np.float64(v), np.float64(x), c)
    found = slope(*map(framework.array, (x, v)), c)
    close(found.tolist(), expected, 6e-8, 2e-3)


def test_a_complex_penalty_is_the_gradient_of_half_the_squared_modulus(
    framework, rules, close
):
    z = framework.array(3 + 4j)
    found = framework.grad(lambda z: rules.add_penalty(z, 1.0).imag)(z)
    close(found, framework.grad(lambda z: z.imag + abs(z) ** 2 / 2)(z))
