"""A hypotenuse, Kepler's equation, and the square of a matrix."""

import jax
import jax.numpy as jnp
from jax import Array

from adbook.examples.common.jax_plumbing import floating, require


# region hypot
@jax.custom_jvp
def hypot(u: Array, v: Array) -> Array:
    return jnp.hypot(u, v)


@hypot.defjvp
def hypot_jvp(primals: tuple, tangents: tuple) -> tuple[Array, Array]:
    (u, v), (u_dot, v_dot) = primals, floating(*tangents)
    y = hypot(u, v)
    return y, u / y * u_dot + v / y * v_dot


# endregion


# region bisect
def bisect(m: Array, e: Array) -> Array:
    y = m
    for k in range(1, 55):
        y = y - jnp.sign(y - e * jnp.sin(y) - m) * 0.5**k
    return y


# endregion


# region kepler
@jax.custom_jvp
def kepler(m: Array, e: Array) -> Array:
    y = bisect(*floating(m, e))
    return require(jnp.all(abs(e) <= 1), y, "Give e between -1 and 1.")


@kepler.defjvp
def kepler_jvp(primals: tuple, tangents: tuple) -> tuple[Array, Array]:
    (m, e), (m_dot, e_dot) = primals, floating(*tangents)
    y = kepler(m, e)
    return y, (m_dot + jnp.sin(y) * e_dot) / (1 - e * jnp.cos(y))


# endregion


# region wrong
@jax.custom_jvp
def wrong_square(x: Array) -> Array:
    return x @ x


@wrong_square.defjvp
def wrong_square_jvp(primals: tuple, tangents: tuple) -> tuple:
    (x,), (x_dot,) = primals, tangents
    return wrong_square(x), 2 * x @ x_dot


# endregion


# region square
@jax.custom_jvp
def square(x: Array) -> Array:
    return x @ x


@square.defjvp
def square_jvp(primals: tuple, tangents: tuple) -> tuple:
    (x,), (x_dot,) = primals, tangents
    return square(x), x_dot @ x + x @ x_dot


# endregion
