"""Solutions in JAX: the digits, and the JVP of attention."""

import jax
import jax.numpy as jnp
from jax import Array, lax
from sklearn.datasets import load_digits

from adbook.examples.fused.jax_rules import linear_cross_entropy

__all__: list[str] = []


# region digits
def held_out_accuracy() -> float:
    pixels, truth = load_digits(return_X_y=True)
    x, test = pixels / 16, jnp.arange(len(truth)) % 4 == 0
    labels = jnp.where(test, -100, truth)
    weight = jnp.zeros((10, 64))
    gradient = jax.jit(jax.grad(linear_cross_entropy, 1))
    for _ in range(100):
        weight = weight - gradient(x, weight, labels)
    right = (x @ weight.T).argmax(1) == truth
    return right[test].mean().item()


# endregion


# region attention
def attention(q: Array, k: Array, v: Array) -> Array:
    def row(query: Array) -> Array:
        scores = jnp.einsum("nd,d->n", k, query / len(query) ** 0.5)
        return jnp.einsum("n,nd->d", jax.nn.softmax(scores), v)

    return lax.map(row, q, batch_size=128)


# endregion
