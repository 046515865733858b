"""Second order, degenerate matrices and refusals, against closed forms."""

import jax
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import solve_sylvester, sqrtm

from adbook.examples.contract import normal
from adbook.examples.matrices.cases import (
    EQUICORRELATION,
    PRODUCT,
    log_density,
    sqrt_vjp,
    sym,
)
from adbook.examples.matrices.jax_inverse import SMALL, cholesky_inverse

Y, W, B = normal((3,), (3, 3), (3, 3))
BASIS = [sym(e) for e in np.eye(9).reshape(9, 3, 3)]
MATRICES = np.stack([np.eye(3), EQUICORRELATION, B @ B.T + np.eye(3)])


def sqrt_hessian(a):
    s = sqrtm(sym(a))
    dots = [solve_sylvester(s, s, e) for e in BASIS]
    return [
        [np.vdot(W, solve_sylvester(s, s, -u @ v - v @ u)) for u in dots]
        for v in dots
    ]


def density_hessian(a):
    p = np.linalg.inv(sym(a))
    alpha = p @ Y
    return [
        [
            np.trace(p @ u @ p @ v) / 2 - alpha @ u @ p @ v @ alpha
            for u in BASIS
        ]
        for v in BASIS
    ]


HESSIANS = {"sqrt": sqrt_hessian, "density": density_hessian}
both = pytest.mark.parametrize("name", HESSIANS)


def loss(framework, name, dtype=None):
    rules = framework.module("matrices")
    y, w = framework.array(Y, dtype), framework.array(W, dtype)
    if name == "sqrt":
        return lambda a: (w * rules.matrix_sqrt(a)).sum()
    return lambda a: rules.gaussian_log_density(y, a)


@both
@pytest.mark.parametrize(
    ("outer", "inner", "dtype"),
    [
        ("jacfwd", "jacrev", "float64"),  # this is `hessian`
        ("jacfwd", "jacrev", "float32"),
        ("jacrev", "jacrev", "float64"),
        ("jacrev", "jacfwd", "float64"),
        ("jacfwd", "jacfwd", "float64"),
    ],
)
def test_batched_hessians_hold_at_repeated_eigenvalues(
    framework, name, outer, inner, dtype, close
):
    f = loss(framework, name, dtype)
    hessian = getattr(framework, outer)(getattr(framework, inner)(f))
    batched = framework.runs[-1](framework.vmap(hessian))
    found = batched(framework.array(MATRICES, dtype)).reshape(3, 9, 9)
    expected = np.array([HESSIANS[name](a) for a in MATRICES])
    close(found, expected, 1e-12 if dtype == "float64" else 1e-5)


@pytest.fixture(scope="module")
def gradients(framework):
    losses = [loss(framework, name) for name in HESSIANS]
    return framework.runs[-1](
        lambda a: [(f(a), framework.grad(f)(a)) for f in losses]
    )


@given(
    seed=st.integers(0, 1000),
    gap=st.sampled_from([0, 1e-15, 1e-10, 1e-5, 1]),
    smallest=st.floats(1e-3, 1),
)
def test_gradients_hold_however_close_two_eigenvalues_are(
    framework, gradients, close, seed, gap, smallest
):
    q, _ = np.linalg.qr(*normal((3, 3), seed=seed))
    a = (q * [smallest, 2, 2 + gap]) @ q.T
    p = np.linalg.inv(a)
    expected = [
        (np.vdot(W, sqrtm(a)), *sqrt_vjp(W, a)),
        (log_density(Y, a), (np.outer(p @ Y, p @ Y) - p) / 2),
    ]
    close(gradients(framework.array(a)), expected, 1e-10, 1e-9)


BAD = np.stack(
    [
        np.diag([1.0, -1, 1]),
        -np.eye(3),
        np.zeros((3, 3)),
        np.ones((3, 3)),
        B[:, :2] @ B[:, :2].T,
        np.diag([1, np.nan, 1]),
        np.diag([1, np.inf, 1]),
    ]
)


@both
def test_a_matrix_that_is_not_positive_definite_raises(framework, name):
    for a in BAD:
        with pytest.raises(ValueError, match="positive definite"):
            framework.grad(loss(framework, name))(framework.array(a))


@both
def test_where_it_cannot_raise_it_gives_nan_and_spares_the_batch(
    framework, name
):
    f = loss(framework, name)

    def outputs(a):
        return f(a), framework.grad(f)(a), framework.jacfwd(f)(a)

    batch = framework.array(
        [np.eye(3), *BAD, PRODUCT, np.tril(PRODUCT), np.triu(PRODUCT)]
    )
    for found in framework.runs[-1](framework.vmap(outputs))(batch):
        assert np.isfinite(np.asarray(found[0])).all()
        assert np.isnan(np.asarray(found[1:])).all()
    if framework.name == "torch":
        a = framework.array(BAD[0]).requires_grad_()
        value = framework.compile(f)(a)
        value.backward()
        assert value.isnan()
        assert a.grad.isnan().all()


def test_wrong_shapes_and_dtypes_are_refused(framework):
    rules, array = framework.module("matrices"), framework.array
    density, identity = rules.gaussian_log_density, array(np.eye(3))
    for f in rules.matrix_sqrt, lambda a: density(array(Y), a):
        for shape in (3,), (3, 2), (3, 3, 3), (0, 0):
            with pytest.raises(ValueError, match=r"shape \(n, n\)"):
                f(array(np.ones(shape)))
        for dtype in "float16", "complex128":
            with pytest.raises(TypeError, match=r"float32 or float64|complex"):
                f(array(np.eye(3), dtype))
    with pytest.raises(ValueError, match=r"shape \(n,\)"):
        density(identity, identity)


def test_variances_on_very_different_scales_are_accepted(framework, close):
    variances = np.array([1e-20, 1, 1e20])
    args = map(framework.array, (variances**0.5, np.diag(variances)))
    found = framework.module("matrices").gaussian_log_density(*args)
    close(found, -1.5 * (1 + np.log(2 * np.pi)))


def test_integers_are_converted(framework, close):
    rules, a = framework.module("matrices"), np.array([[5, 4], [4, 5]])
    y = np.array([1, 2])
    close(rules.matrix_sqrt(framework.array(a)), [[2, 1], [1, 2]], 1e-5)
    found = rules.gaussian_log_density(*map(framework.array, (y, a)))
    close(found, log_density(y, a), 1e-5)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_no_covariance_of_low_rank_has_a_density(framework, dtype):
    density = framework.module("matrices").gaussian_log_density
    z, exponents = normal((2000, 5, 4), (2000, 5, 1))
    z = (z * 10**exponents).astype(dtype)
    # y is in float64, which must not hide the rounding of the covariance.
    y, batch = map(framework.array, (np.ones(5), z @ z.swapaxes(1, 2)))
    found = framework.runs[-1](framework.vmap(density, (None, 0)))(y, batch)
    assert np.isnan(np.asarray(found)).all()


def test_the_root_is_right_entry_by_entry_in_very_unequal_units(
    framework, close
):
    units = np.array([1, 1e-10, 1e10])
    a = MATRICES[-1] * np.outer(units, units)
    with mpmath.workdps(80):
        values, q = mpmath.eigsy(mpmath.matrix(a))
        r, q = np.array(values.apply(mpmath.sqrt)), np.array(q.tolist())
        root = (q * r) @ q.T
        bar = sym(q @ (q.T @ W @ q / (r[:, None] + r)) @ q.T)
    a = framework.array(a)
    found = framework.module("matrices").matrix_sqrt(a)
    close(found, root.astype(float), 0, 1e-10)
    found = framework.grad(loss(framework, "sqrt"))(a)
    close(found, bar.astype(float), 0, 1e-10)


def test_a_root_that_the_decomposition_misses_is_refused(framework):
    (b,) = normal((60, 120))
    b *= np.logspace(-30, 30, 60)[:, None]
    with pytest.raises(ValueError, match="too unequal"):
        framework.module("matrices").matrix_sqrt(framework.array(b @ b.T))


def test_a_gradient_step_keeps_a_rounded_matrix_acceptable(
    framework, gradients
):
    a = MATRICES[-1] + 1e-12 * W
    for _, bar in gradients(framework.array(a)):
        bar = np.asarray(bar)
        assert (bar == bar.T).all()
        for value, _ in gradients(framework.array(a - 0.01 * bar)):
            assert np.isfinite(np.asarray(value))


def test_the_density_has_a_gradient_symmetric_to_the_last_bit(framework):
    y, b = normal((37,), (37, 74))  # a length that no vector unit divides
    density = framework.module("matrices").gaussian_log_density
    gradient = framework.runs[-1](framework.grad(density, 1))
    bar = gradient(*map(framework.array, (y, b @ b.T)))
    assert (bar == bar.T).all()


def test_the_inverse_by_blocks_is_the_inverse(close):
    n = 2 * SMALL + 1  # one half is split again, and the other is not
    (b,) = normal((n, n))
    a = b @ b.T / n + np.eye(n)
    p = jax.jit(cholesky_inverse)(np.linalg.cholesky(a))
    close(p, np.linalg.inv(a))
    assert (p == p.T).all()
