"""Template 5: a surrogate gradient, in JAX."""

import jax
import jax.numpy as jnp
from jax import Array
from jax.lax import stop_gradient

from adbook import check_rule
from adbook.examples.common.jax_plumbing import (
    floating,
)


# region template
def value(x: Array) -> Array:  # <1>
    return jnp.sign(x)


def surrogate(x: Array) -> Array:  # <2>
    return jnp.tanh(x)


def f(x: Array) -> Array:
    (x,) = floating(x)
    s = surrogate(x)
    return value(stop_gradient(x)) + (s - stop_gradient(s))  # <3>


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    x = jnp.array([-1.0, 0.5, 2.0])  # <4>
    print("value:", f(x))
    print("grad:", jax.grad(lambda x: f(x).sum())(x))
    check_rule(f, (x,), reference=surrogate).assert_ok()  # <5>
# endregion
