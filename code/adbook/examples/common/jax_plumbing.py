"""What a JAX rule needs beside its mathematics."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array


# region require
def require(ok: Array | bool, x: Array, message: str) -> Array:
    """Return x if ok, or raise. If ok is traced, x becomes NaN instead."""
    try:
        if not ok:
            raise ValueError(message)
    except jax.errors.TracerBoolConversionError:  # under jit or vmap
        return x * jnp.where(ok, 1, jnp.nan).astype(x.dtype)
    return x


# endregion


# region floating
def floating(*xs: Any) -> list[Array]:
    """Return real arrays of one floating dtype, the widest among them.

    Integers and Python's numbers take that dtype, or else the default one.
    The tangent of an integer, whose dtype is float0, becomes zeros.
    """
    arrays = [
        jnp.zeros(x.shape, int)
        if getattr(x, "dtype", None) == jax.dtypes.float0
        else jnp.asarray(x)
        for x in xs
    ]
    if any(map(jnp.iscomplexobj, arrays)):
        raise TypeError("This function is real: give it no complex number.")
    dtype = jnp.result_type(*arrays, float)
    return [x if x.dtype == dtype else x.astype(dtype) for x in arrays]


# endregion


# region float32
def at_least_float32(x: Array) -> Array:
    """Return x, in float32 if it is in half precision."""
    return x.astype(jnp.promote_types(x.dtype, jnp.float32))


# endregion
