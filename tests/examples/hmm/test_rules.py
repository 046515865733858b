from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adbook.examples.hmm.data import random_model

ALL = (0, 1, 2)
INF = np.inf
HALF, STAY = [0.5, 0.5], [[1.0, 0.0], [0.0, 1.0]]
MIX, ONWARD = [[0.7, 0.3], [0.4, 0.6]], [[0.7, 0.3], [0.0, 1.0]]
PLAIN = [[-1.0, -2.0], [-3.0, -0.5], [-0.2, -1.0]]
HARD = {
    "one step": (HALF, MIX, PLAIN[:1]),
    "zeros": ([1.0, 0.0], ONWARD, PLAIN),
    "very negative": (HALF, MIX, np.array(PLAIN) - 2.0**14),
    "far apart": (HALF, MIX, [[0, -900], [-900, 0], [0, -2000]]),
    "minus infinity": (HALF, MIX, [[0, -INF], [-INF, -1], [-1, -2]]),
    "lost state returns": (HALF, STAY, [[0, -1000], [-1001, 0], [0, 0]]),
    "best is unreachable": ([1.0, 0.0], STAY, [[-800, 0], [-1, 0], [0, -900]]),
}


@pytest.fixture(
    scope="module", params=["log_likelihood", "compiled_log_likelihood"]
)
def f(framework, request):
    return getattr(framework.module("hmm"), request.param)


@pytest.fixture(scope="module")
def everything(framework, f):
    """The value and the gradient, from NumPy arrays."""

    def both(*args):
        return f(*args), *framework.backward(f)(*args)

    run = framework.runs[-1](both)
    return lambda *args, dtype=float: run(
        *(framework.array(x, dtype) for x in args)
    )


def exactly(initial, transition, e):
    """Sum over the paths in mpmath, with each factor's derivative."""
    (steps, k), total = np.shape(e), 0
    exp = np.vectorize(lambda x: mpmath.exp(float(x)), otypes=[object])
    x = [np.array(initial, object), np.array(transition, object), exp(e)]
    bars = [0 * v for v in x]
    for z in product(range(k), repeat=steps):
        places = [(0, z[0]), *((2, at) for at in enumerate(z))]
        places += [(1, z[t : t + 2]) for t in range(steps - 1)]
        factors = [x[n][at] for n, at in places]
        total += mpmath.fprod(factors)
        for i, (n, at) in enumerate(places):
            bars[n][at] += mpmath.fprod(factors[:i] + factors[i + 1 :])
    bars[2] *= x[2]
    with np.errstate(over="ignore"):
        gradient = [(bar / total).astype(float) for bar in bars]
    return np.array(float(mpmath.log(total))), *gradient


@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_agree_with_the_sum_over_paths(everything, name, close):
    close(everything(*HARD[name]), exactly(*HARD[name]), 1e-12, 1e-10)


def test_float32_keeps_a_state_that_it_cannot_represent(everything, close):
    args = HALF, STAY, [[0, -120], [-121, 0], [0, 0]]
    found, expected = everything(*args, dtype="float32"), exactly(*args)
    close([found[0], found[3]], [expected[0], expected[3]], 1e-5, 1e-5)


@given(st.integers(0, 2**32), st.sampled_from([1, 30, 1000]), st.booleans())
def test_random_models_agree_with_the_sum_over_paths(
    everything, close, seed, spread, sparse
):
    initial, transition, e = random_model(3, 2, seed)
    if sparse:
        transition = np.triu(transition)
        initial[seed % 2] = 0
    args = initial, transition, spread * e
    close(everything(*args), exactly(*args), 1e-12, 1e-9)


@pytest.mark.parametrize(
    "e", [[[0, 0], [-INF, -INF], [0, 0]], [[0, -INF], [-INF, 0], [0, 0]]]
)
def test_impossible_data_give_minus_infinity(everything, e):
    ell, *gradient = everything(HALF, STAY, e)
    assert ell == -INF
    assert np.isnan(np.asarray(gradient[2])).all()


@pytest.mark.parametrize("place", ALL)
def test_a_nan_is_not_lost(everything, place):
    args = [np.array(x) for x in (HALF, MIX, PLAIN)]
    args[place].flat[-1] = np.nan
    assert np.isnan(float(everything(*args)[0].item()))


@pytest.mark.parametrize("name", ["zeros", "far apart", "lost state returns"])
def test_the_hessian_is_right_on_hard_inputs(framework, f, name, close):
    point = [np.array(x, float) for x in HARD[name]]
    rng, h = np.random.default_rng(0), 1e-6
    v = [rng.normal(size=x.shape) for x in point]
    if name == "lost state returns":
        v[1] *= np.eye(2)  # the zeros' own derivatives overflow
    moved = (
        exactly(*(x + s * d for x, d in zip(point, v, strict=True)))[3]
        for s in (h, -h)
    )
    arrays = (tuple(map(framework.array, x)) for x in (point, v))
    found = framework.jvp(framework.grad(f, 2), *arrays)[1]
    close(found, np.subtract(*moved) / (2 * h), 1e-6)


@pytest.mark.parametrize(
    ("transition", "e"),
    [
        (ONWARD, [[-1000, 0], [0, 0], [0, 0]]),
        (STAY, [[-90, 0], [90, 0], [-90, 0]]),
    ],
)
def test_the_hessian_is_right_along_a_probability_of_zero(
    framework, f, transition, e, close
):
    back = np.array([[0.0, 0], [1, 0]])
    with mpmath.workdps(50):  # a complex step
        step = mpmath.mpc(0, "1e-2000")
        moved = np.array(transition, object) + step * back.astype(object)
        paths = np.array([*product(range(2), repeat=3)])
        weights = np.array(
            [
                moved[i, j]
                * moved[j, k]
                * mpmath.exp(e[0][i] + e[1][j] + e[2][k])
                for i, j, k in paths
            ]
        )
        shares = [w / weights.sum() for w in weights]
        slopes = np.array([float(w.imag / step.imag) for w in shares])
    expected = np.stack([slopes @ (paths == j) for j in range(2)], 1)
    point, v = (HALF, transition, e), (np.zeros(2), back, np.zeros((3, 2)))
    arrays = (tuple(framework.array(x, float) for x in y) for y in (point, v))
    close(framework.jvp(framework.grad(f, 2), *arrays)[1], expected, 1e-10)


@pytest.mark.parametrize("k", [1, 3, 4, 5, 8, 16])
@pytest.mark.parametrize("framework", ["torch"], indirect=True)
def test_the_kernel_agrees_with_autodiff_at_every_size(framework, k, close):
    forward = framework.module("hmm", "passes").forward
    kernel = framework.module("hmm").compiled_log_likelihood
    args = [*map(framework.array, random_model(50, k))]
    expected = framework.backward(lambda *x: forward(*x)[0])(*args)
    close(framework.backward(kernel)(*args), expected, 1e-12, 1e-10)


def test_a_long_float32_series_keeps_its_precision(framework, close):
    kernel = framework.backward(
        framework.module("hmm").compiled_log_likelihood
    )
    args = random_model(100_000, 2)
    single, double = (
        kernel(*(framework.array(x, dtype) for x in args))
        for dtype in ("float32", "float64")
    )
    close(single, double, 1e-5, 1e-4)


@pytest.mark.parametrize(
    "shapes",
    [
        ((3,), (2, 2), (4, 2)),
        ((2,), (2, 3), (4, 2)),
        ((2,), (2, 2), (2, 4)),
        ((2,), (2, 2), (0, 2)),
    ],
)
def test_bad_shapes_are_refused(framework, f, shapes):
    with pytest.raises(ValueError, match="Give initial, transition"):
        f(*map(framework.array, map(np.ones, shapes)))


def test_a_probability_that_rounding_made_negative_is_zero(everything, close):
    onward, e = [[0.7, 0.3], [1 - 0.9 - 0.1, 1]], [[-80, 0], [0, -80], [0, 0]]
    assert onward[1][0] < 0
    close(everything(HALF, onward, e), exactly(HALF, ONWARD, e), 1e-12, 1e-10)


def test_a_huge_weight_revives_a_state_that_underflowed(everything, close):
    args = HALF, [[1e-90, 1e-90], [1e250, 1]], [[0, -780], [0, 0], [0, -900]]
    close(everything(*args), exactly(*args), 1e-12, 1e-10)


def test_reverse_over_reverse_works_in_one_argument_alone(framework, close):
    kernel = framework.module("hmm").compiled_log_likelihood
    forward, grad = framework.module("hmm", "passes").forward, framework.grad
    initial, transition, e = map(framework.array, (HALF, MIX, PLAIN))

    def both(s):
        return (
            grad(grad(lambda s: kernel(initial, transition, s * e)))(s),
            grad(grad(lambda s: forward(initial, transition, s * e)[0]))(s),
        )

    close(*framework.runs[-1](both)(framework.array(1.0)))


def test_a_third_derivative_of_the_kernel_raises(framework):
    kernel, grad = (
        framework.module("hmm").compiled_log_likelihood,
        framework.grad,
    )
    initial, transition, e = map(framework.array, (HALF, MIX, PLAIN))
    third = grad(grad(grad(lambda s: kernel(initial, transition, s * e))))
    with pytest.raises(NotImplementedError, match="second derivatives only"):
        third(framework.array(1.0))


def test_torch_views_are_read_in_the_right_order(close):
    import torch

    from adbook.examples.hmm.torch_operator import call
    from adbook.examples.hmm.torch_rules import compiled_log_likelihood

    _, transition, e = map(torch.tensor, random_model(6, 3))
    views = [e.new_tensor(1 / 3).expand(3), transition.T, e[::2]]
    close(compiled_log_likelihood(*views), exactly(*map(np.asarray, views))[0])
    torch.library.opcheck(call, (views,))
    with pytest.raises(ValueError, match="shapes"):
        call([*views, *views[:2], e])


def test_jax_on_another_device_reaches_the_kernel_through_the_host(
    monkeypatch, close
):
    import jax

    from adbook.examples.hmm.jax_kernel import kernel

    args = tuple(map(np.array, (HALF, MIX, PLAIN)))
    expected = jax.jvp(kernel, args, args)
    monkeypatch.setattr(
        jax.lax, "platform_dependent", lambda *x, cpu, default: default(*x)
    )
    close(jax.jvp(kernel, args, args), expected)


def test_the_xla_handler_checks_for_itself():
    import jax

    from adbook.examples.hmm.jax_kernel import call

    initial, transition, e = random_model(4, 2)
    for first in initial[:1], initial.astype("float32"):
        with pytest.raises(Exception, match="wrong shapes or dtypes"):
            jax.block_until_ready(call(first, transition, e))
