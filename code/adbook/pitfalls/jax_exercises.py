"""Exercises on wrong rules, in JAX."""

import jax
import jax.numpy as jnp
from jax import Array

__all__: list[str] = []


# region sinc
def sinc(x: Array) -> Array:
    small = abs(x) < 1
    s, far = jnp.where(small, x, 0) ** 2, jnp.where(small, 1, x)
    series = 1 - s / (16 * 17)
    for k in range(14, 0, -2):
        series = 1 - s / (k * (k + 1)) * series
    return jnp.where(small, series, jnp.sin(far) / far)


# endregion


# region wrong
kept: dict[str, Array] = {}


def wrong_cube_fwd(x: Array) -> tuple[Array, None]:
    kept["slope"] = 3 * x**2
    return x**3, None


wrong_cube = jax.custom_vjp(lambda x: x**3)
wrong_cube.defvjp(wrong_cube_fwd, lambda _, y_bar: (y_bar * kept["slope"],))


# endregion


# region cube
cube = jax.custom_vjp(lambda x: x**3)
cube.defvjp(lambda x: (x**3, x), lambda x, y_bar: (y_bar * 3 * x**2,))


# endregion
