"""Factorisations that refuse bad input and are never differentiated."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.scipy.linalg import solve_triangular

from adbook.examples.common.jax_plumbing import floating, require
from adbook.examples.matrices.messages import (
    DEFINITE,
    DTYPE,
    MATRIX,
    SCALES,
    SYMMETRIC,
    VECTOR,
)

__all__: list[str] = []


def precision(given: Array, promoted: Array) -> float:
    """Return the rounding of the given entries, which promotion keeps."""
    dtype = jnp.asarray(given).dtype
    dtype = dtype if jnp.issubdtype(dtype, jnp.floating) else promoted.dtype
    if not {dtype.name, promoted.dtype.name} <= {"float32", "float64"}:
        raise TypeError(DTYPE)
    return float(max(jnp.finfo(dtype).eps, jnp.finfo(promoted.dtype).eps))


@jax.jit
def mean_or_nan(a: Array, eps: float) -> tuple[Array, Array]:
    scale = jnp.sqrt(abs(a.diagonal()))
    apart = abs(a - a.T) > eps**0.5 * (scale[:, None] * scale)
    return jnp.where(apart, jnp.nan, (a + a.T) / 2), ~apart.any()


def symmetric(a: Array, eps: float) -> Array:
    """Average a with its transpose, if they share half their digits."""
    if a.ndim != 2 or a.shape[0] != a.shape[1] or a.size == 0:
        raise ValueError(MATRIX)
    mean, ok = mean_or_nan(a, eps)
    # Only to raise: mean has its NaN already, so `jit` need not compute ok.
    require(ok, mean, SYMMETRIC)
    return mean


@jax.jit
def factorise(a: Array, eps: float) -> tuple[Array, Array]:
    """Return Cholesky's factor, and how much rounding can change a⁻¹.

    That change is relative, and depends on the smallest eigenvalue of the
    correlation matrix. Inverse iteration estimates it in O(n²) operations.
    """
    factor = jnp.linalg.cholesky(a, symmetrize_input=False)
    scale = jnp.sqrt(a.diagonal())
    start = jnp.sin(jnp.arange(1, len(a) + 1, dtype=a.dtype) ** 2)
    z = solve_triangular(factor, scale * start, lower=True)
    x = scale * solve_triangular(factor, z, lower=True, trans="T")
    z = solve_triangular(factor, scale * x, lower=True)
    noise = 4 * (4 + len(a) ** 0.5) * eps
    return factor, noise * (z @ z) / (x @ x)


def checked_cholesky(y: Array, covariance: Array) -> Array:
    """Return the lower triangular factor of covariance, as a constant."""
    y, a = jax.lax.stop_gradient(floating(y, covariance))
    eps = precision(covariance, a)
    a = symmetric(a, eps)
    if y.shape != a.shape[:1]:
        raise ValueError(VECTOR)
    factor, doubt = factorise(a, eps)
    return require(doubt < 1, factor, DEFINITE)


@jax.jit
def decompose(a: Array, eps: float) -> tuple[Array, Array, Array, Array]:
    """Return eigenvalues, eigenvectors, `factorise`'s doubt and the error.

    If the variances are very unequal, `eigh` loses the small eigenvalues.
    The SVD of Cholesky's factor keeps them, with the largest variance first.
    """
    order = jnp.argsort(-a.diagonal())
    factor, doubt = factorise(a[order][:, order], eps)
    q, r, v_t = jnp.linalg.svd(jnp.nan_to_num(factor, posinf=0, neginf=0))
    error = solve_triangular(factor, q * r, lower=True) - v_t.T
    return r**2, q[jnp.argsort(order)], doubt, abs(error).max()


def checked_eigh(a: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors of a, as constants."""
    (a,) = jax.lax.stop_gradient(floating(a))
    eps = precision(a, a)
    values, q, doubt, error = decompose(symmetric(a, eps), eps)
    values = require(doubt < 1, values, DEFINITE)
    return require(error < eps**0.5 + doubt, values, SCALES), q
