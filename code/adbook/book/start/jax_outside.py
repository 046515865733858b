"""Call NumPy code from a JAX template."""

from collections.abc import Callable

import jax
import numpy as np
from jax import Array


# region outside
def outside(
    f: Callable, shape: tuple, *xs: Array, batch: str = "sequential"
) -> Array:
    """Return f of float64 NumPy copies of xs, in the dtype of the first."""
    result = jax.ShapeDtypeStruct(shape, xs[0].dtype)

    def call(*xs: Array) -> np.ndarray:
        y = np.asarray(f(*(np.array(x, float) for x in xs)))
        return y.astype(float, casting="same_kind").astype(result.dtype)

    return jax.pure_callback(call, result, *xs, vmap_method=batch)


# endregion
