"""The norm of a Jacobian from its two products, in JAX."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array


# region norm
def jacobian_norm(f: Callable, x: Array, steps: int = 50) -> Array:
    pullback = jax.vjp(f, x)[1]
    v = jax.random.normal(jax.random.key(0), x.shape, x.dtype)
    for _ in range(steps):
        y_dot = jax.jvp(f, (x,), (v / jnp.linalg.norm(v),))[1]
        (v,) = pullback(y_dot)
    return jnp.sqrt(jnp.linalg.norm(v))


# endregion
