import jax
import jax.numpy as jnp
import pytest

from adbook.book.jax.tables import EXPRESSIONS, accepts
from adbook.examples.neuron.jax_rules import neuron, neuron_vjp, reverse_neuron


def test_grad_cannot_transpose_a_clipped_tangent():
    clipped = jax.custom_jvp(lambda z: z)
    clipped.defjvp(lambda point, dots: (point[0], jnp.clip(dots[0], -1, 1)))
    with pytest.raises(NotImplementedError):
        jax.grad(clipped)(0.0)


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_only_forward_mode_applied_to_custom_vjp_is_refused(expression):
    assert accepts(neuron, expression)
    assert accepts(neuron_vjp, expression) == ("jacfwd(f)" not in expression)
    assert accepts(reverse_neuron, expression) == ("jacfwd" not in expression)


@pytest.mark.parametrize(
    ("method", "shapes"),
    [
        ("sequential", [(2,), (2,)]),
        ("expand_dims", [(3, 2), (1, 2)]),
        ("broadcast_all", [(3, 2), (3, 2)]),
    ],
)
def test_each_vmap_method_hands_over_what_the_table_says(method, shapes):
    seen = []

    def outside(x, shared):
        seen.append([x.shape, shared.shape])
        return x

    def f(x):
        return jax.pure_callback(
            outside, x, x, jnp.ones(2), vmap_method=method
        )

    jax.vmap(f)(jnp.ones((3, 2))).block_until_ready()
    assert seen[0] == shapes
