"""A table look-up and a scaling of rows, in JAX."""

import jax
import jax.numpy as jnp
from jax import Array


# region lookup
def lookup_fwd(x: Array, index: Array) -> tuple:
    return jnp.take(x, index, 0), (x, index)


def lookup_bwd(residuals: tuple, y_bar: Array) -> tuple:
    x, index = residuals
    return jnp.zeros_like(x).at[index].add(y_bar), None


lookup = jax.custom_vjp(lambda x, index: jnp.take(x, index, 0))
lookup.defvjp(lookup_fwd, lookup_bwd)
# endregion


# region wrong
def scale_fwd(x: Array, g: Array) -> tuple:
    return x * g[..., None], (x, g)


def wrong_scale_bwd(residuals: tuple, y_bar: Array) -> tuple:
    x, g = residuals
    return y_bar * g[..., None], (y_bar * x).sum(0)


wrong_scale = jax.custom_vjp(lambda x, g: x * g[..., None])
wrong_scale.defvjp(scale_fwd, wrong_scale_bwd)
# endregion


# region scale
def scale_bwd(residuals: tuple, y_bar: Array) -> tuple:
    x, g = residuals
    return y_bar * g[..., None], (y_bar * x).sum(-1)


scale = jax.custom_vjp(lambda x, g: x * g[..., None])
scale.defvjp(scale_fwd, scale_bwd)
# endregion
