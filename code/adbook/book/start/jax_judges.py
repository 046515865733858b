"""Judge what an outside solver gives to a JAX template."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array


# region solution
def is_solution(left: Callable, solver: Callable, z: Array, b: Array) -> Array:
    """Say whether left(z) = b in each entry, and rounding barely moves z."""
    eps, top = float(jnp.finfo(z.dtype).eps), abs(z).max()
    draws = np.random.default_rng(0).normal(size=(3, *z.shape)).astype(z.dtype)
    slack = eps**0.5 * abs(z) + 1e-12 * top
    allowed = eps**0.5 * abs(b) + sum(abs(left(slack * d)) for d in draws)
    rounding = eps * draws[0] * left(z * draws[1])
    is_stable = abs(solver(jnp.nan_to_num(rounding))).max() <= eps**0.25 * top
    return (abs(left(z) - b) <= allowed).all() & is_stable & jnp.isfinite(top)


# endregion


# region root
def is_root(residual: Callable, z: Array, p: Array) -> Array:
    """Say whether z is an isolated root, that a Newton step barely moves."""
    eps = float(jnp.finfo(z.dtype).eps)
    in_z, in_p = jax.jacobian(residual, (0, 1))(z, p)
    inverse = jnp.linalg.inv(in_z)
    rounding = abs(inverse) @ (abs(in_z) @ abs(z) + abs(in_p) @ abs(p))
    allowed = eps**0.5 * abs(z) + 10 * eps * (1 + rounding)
    is_isolated = abs(inverse * in_z.T).sum(1).max() < eps**-0.75
    return (abs(inverse @ residual(z, p)) <= allowed).all() & is_isolated


# endregion
