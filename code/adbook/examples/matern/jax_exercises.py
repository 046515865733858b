"""Exercise on wrapping SciPy, in JAX."""

import jax
import numpy as np
from jax import Array
from scipy import special

from adbook.examples.common.jax_plumbing import floating

__all__: list[str] = []


# region airy
@jax.custom_jvp
def airy(x: Array) -> tuple[Array, Array]:
    def on_host(x: Array) -> tuple:
        pair = special.airy(np.asarray(x, float))[:2]
        return tuple(v.astype(x.dtype) for v in pair)

    (x,) = floating(x)
    like = jax.ShapeDtypeStruct(x.shape, x.dtype)
    return jax.pure_callback(
        on_host, (like, like), x, vmap_method="expand_dims"
    )


@airy.defjvp
def airy_jvp(primals: tuple, tangents: tuple) -> tuple:
    (x,), (x_dot,) = primals, tangents
    y, p = airy(x)
    return (y, p), (p * x_dot, x * y * x_dot)


# endregion
