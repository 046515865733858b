"""Both frameworks' `transport_plan`, held to the same facts."""

import runpy
from functools import partial
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from adbook.examples.sinkhorn import torch_rules, torch_solvers
from adbook.examples.sinkhorn.problems import clouds
from adbook.timing.torch_tools import bytes_kept


@pytest.fixture(scope="module")
def lib(framework):
    plan = framework.module("sinkhorn").transport_plan
    return SimpleNamespace(**vars(framework), plan=plan)


def passes(lib, cost, a, b, epsilon, plan_bar, **options):
    plan, pull_back = lib.vjp(
        partial(lib.plan, **options), cost, a, b, epsilon
    )
    return plan, *pull_back(plan_bar)


def run(lib, *args, dtype="float64", **options):
    args = [lib.array(x, dtype) for x in args]
    return [np.asarray(x) for x in passes(lib, *args, **options)]


def problem(epsilon=0.1, n=4, m=3, seed=0):
    cost, a, b, plan_bar = clouds(n, m, seed)
    return [cost, 3 * a, b / 2, epsilon, plan_bar]


def unrolled(*args, iterations=400):
    def f(cost, a, b, epsilon):
        z = -cost / epsilon
        return torch_solvers.plain(z, a / a.sum(), b / b.sum(), iterations)

    *point, plan_bar = (torch.tensor(np.asarray(x)) for x in args)
    plan, pull_back = torch.func.vjp(f, *point)
    return [x.numpy() for x in (plan, *pull_back(plan_bar))]


def assert_close(found, expected, tolerance):
    for x, y in zip(found, expected, strict=True):
        assert np.abs(np.asarray(x) - y).max() <= tolerance * np.abs(y).max()


def corner(gap, a, b):
    """P[0, 1] for the cost gap · (1 − I), from its quadratic equation."""
    k, d = mpmath.exp(-2 * gap), a - b
    linear = k * (a + 1 - b) - d
    root = mpmath.sqrt(linear**2 + 4 * (1 - k) * k * a * (1 - b))
    return (root - linear) / (2 * (1 - k))


@pytest.mark.parametrize("shape", [(4, 3), (3, 4)])
def test_gradient_matches_converged_unrolling(lib, shape):
    args = problem(0.1, *shape)
    assert_close(run(lib, *args), unrolled(*args), 1e-9)


@given(seed=st.integers(0, 10**6), epsilon=st.floats(0.02, 10))
def test_the_marginals_are_the_normalised_weights(lib, seed, epsilon):
    cost, a, b, _, _ = problem(seed=seed)
    plan = np.asarray(lib.plan(*map(lib.array, (cost, a, b)), epsilon))
    np.testing.assert_allclose(plan.sum(1), a / a.sum(), rtol=2e-12)
    np.testing.assert_allclose(plan.sum(0), b / b.sum(), rtol=2e-12)


def test_the_defaults_work_in_float32(lib):
    args = problem(0.02)
    found = run(lib, *args, dtype="float32")
    assert {x.dtype.name for x in found} == {"float32"}
    assert_close(found[:4], run(lib, *args)[:4], 2e-3)


def test_a_small_epsilon_does_not_underflow(lib):
    args = problem(3e-4)
    assert np.exp(-args[0] / args[3]).min() == 0
    found, expected = run(lib, *args), unrolled(*args, iterations=4000)
    for x, y in zip(found, expected, strict=True):
        np.testing.assert_allclose(x, y, atol=1e-7)


@pytest.mark.parametrize(
    ("dtype", "weight", "tolerance"),
    [("float64", 1e-100, 1e-9), ("float32", 1e-15, 1e-3)],
)
def test_very_unequal_weights_keep_their_gradient(
    lib, dtype, weight, tolerance
):
    args = problem()
    args[1][0] = args[2][1] = weight
    assert_close(run(lib, *args, dtype=dtype), unrolled(*args), tolerance)


@pytest.mark.parametrize("gap", [1, 5, 20, 40, 800])
@pytest.mark.parametrize("shift", [0, 1e-13, 0.1])
def test_two_blocks_give_the_closed_form_or_an_error(lib, gap, shift):
    a, b = np.array([0.3 + shift, 0.7 - shift]), np.array([0.3, 0.7])
    args = gap * (1 - np.eye(2)), a, b, 1.0, [[0, 1], [0, 0]]
    if shift < 0.1 and gap > 5:
        with pytest.raises(ValueError, match=r"block diagonal|not converge"):
            run(lib, *args, max_iterations=2000)
        return
    plan, _, a_bar, _, _ = run(lib, *args)
    with mpmath.workdps(60):
        point = mpmath.mpf(a[0]), mpmath.mpf(b[0])
        slope = mpmath.diff(lambda t: corner(gap, t, point[1]), point[0])
        value = corner(gap, *point)
    assert plan[0, 1] == pytest.approx(float(value), rel=1e-8)
    assert a_bar[0] - a_bar[1] == pytest.approx(float(slope), rel=1e-8)


def test_a_diagonal_plan_has_a_value_but_no_derivative(lib):
    args = [*map(lib.array, (1 - np.eye(2), [1.0, 1], [1.0, 1], 0.01))]
    np.testing.assert_allclose(lib.plan(*args), np.eye(2) / 2, atol=1e-15)
    plan, *gradients = lib.compile(partial(passes, lib))(*args, args[0])
    np.testing.assert_allclose(plan.tolist(), np.eye(2) / 2, atol=1e-15)
    assert all(np.isnan(np.asarray(x)).all() for x in gradients)


BAD = [
    (1, [1, 0, 1, 1], "positive"),
    (1, [-1, -1, -1, -1], "positive"),
    (2, [1, np.nan, 1], "positive"),
    (2, [1, np.inf, 1], "positive"),
    (2, [1, 1e-200, 1], "normalised weight"),
    (3, 0, "epsilon must be positive"),
    (3, -0.1, "epsilon must be positive"),
    (0, np.full((4, 3), np.inf), "must be finite"),
    (0, 1e13 + np.eye(4, 3), "rounding"),
    (3, 1e-6, "did not converge"),
]


def spoiled(position, value):
    args = problem()
    args[position] = value
    return [np.asarray(x, float) for x in args]


@pytest.mark.parametrize(("position", "value", "message"), BAD)
def test_bad_input_raises(lib, position, value, message):
    with pytest.raises(ValueError, match=message):
        run(lib, *spoiled(position, value), max_iterations=300)


@pytest.mark.slow
@pytest.mark.parametrize("transform", ["jit", "vmap"])
def test_bad_input_is_nan_when_traced_and_spoils_nothing_else(lib, transform):
    cases = [spoiled(3, 0.1)] + [spoiled(*case[:2]) for case in BAD]
    f = partial(passes, lib, max_iterations=300)
    if transform == "jit":
        f = lib.compile(f)
        good, *bad = (f(*map(lib.array, case)) for case in cases)
    else:
        batch = [lib.array(np.stack(x)) for x in zip(*cases, strict=True)]
        good, *bad = zip(*lib.vmap(f)(*batch), strict=True)
    assert_close(good, unrolled(*cases[0]), 1e-9)
    assert all(np.isnan(np.asarray(x)).all() for case in bad for x in case)


@pytest.mark.parametrize(
    "options", [{"tolerance": 0.0}, {"tolerance": 2.0}, {"max_iterations": 0}]
)
def test_unusable_settings_raise(lib, options):
    with pytest.raises(ValueError, match="max_iterations ≥ 1"):
        run(lib, *problem(), **options)


@pytest.mark.parametrize("position", range(4))
def test_wrong_shapes_raise(lib, position):
    with pytest.raises(ValueError, match="shapes"):
        run(lib, *spoiled(position, [1.0]))


def test_half_precision_is_refused(lib):
    with pytest.raises(TypeError, match="float32 or float64"):
        run(lib, *problem(), dtype="float16")


def test_a_single_source_ships_the_other_weights(lib):
    args = [lib.array(x) for x in ([[1, 2, 5]], [7], [1, 1, 2])]
    np.testing.assert_allclose(lib.plan(*args, 1), [[0.25, 0.25, 0.5]], 1e-6)


def test_a_copy_of_the_solver_leaves_the_package_working():
    copies = [runpy.run_path(torch_solvers.__file__) for _ in range(2)]
    z, a, b, _ = map(torch.tensor, clouds(4, 3))
    for names in *copies, vars(torch_solvers):
        plans = torch.vmap(names["solver"], (0, *[None] * 4))(
            z[None], a, b, 1e-9, 100
        )
        np.testing.assert_allclose(plans[0].sum(1), a)


def test_mixed_precision_training_does_not_round_the_plan():
    args = [torch.tensor(x).float() for x in clouds(4, 3)]

    def everything():
        f = partial(
            torch_rules.transport_plan, a=args[1], b=args[2], epsilon=0.1
        )
        plan, pull_back = torch.func.vjp(f, args[0])
        return (
            plan,
            pull_back(args[3]),
            torch.func.jvp(f, (args[0],), (args[3],)),
        )

    with torch.autocast("cpu"):
        found = everything()
    torch.testing.assert_close(found, everything())


def test_torch_keeps_as_much_at_any_number_of_iterations():
    args = [torch.tensor(x, requires_grad=True) for x in clouds(32, 32)[:3]]
    few, many = (
        bytes_kept(torch_rules.transport_plan, *args, e) for e in (1.0, 0.01)
    )
    assert few == many < 2 * args[0].nbytes
