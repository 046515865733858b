"""The counterpart of `torch.cholesky_inverse`, which JAX lacks."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.scipy.linalg import cho_solve, solve_triangular

__all__: list[str] = []

SMALL = 128  # rows, below which splitting gains nothing


@jax.jit
def cholesky_inverse(factor: Array) -> Array:
    """Invert L Lᵀ by blocks, in 5n³/6 operations where `cho_solve` takes 2n³.

    If L = [[A, 0], [B, C]], let M = B A⁻¹ and D = (C Cᵀ)⁻¹. The inverse is
    [[(A Aᵀ)⁻¹ + Mᵀ D M, -Mᵀ D], [-D M, D]]. It is symmetric to the last
    bit, so that steps along a gradient made from it keep a matrix symmetric.
    """
    n, h = len(factor), len(factor) // 2
    if n <= SMALL:
        p = cho_solve((factor, True), jnp.eye(n, dtype=factor.dtype))
        return (p + p.T) / 2
    a, b, c = factor[:h, :h], factor[h:, :h], factor[h:, h:]
    m_t = solve_triangular(a, b.T, trans="T", lower=True)
    d = cholesky_inverse(c)
    corner = -m_t @ d
    first = cholesky_inverse(a) - corner @ m_t.T
    return jnp.block([[(first + first.T) / 2, corner], [corner.T, d]])
