"""Each rule against its framework's own derivative, and closed forms."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from adbook.examples.contract import normal
from adbook.examples.signatures import jax_rules, torch_rules
from adbook.examples.signatures.cases import MASK, V, X, Y

Z = X[0] + 1j * X[1]


@pytest.fixture(scope="module")
def rules(framework):
    return framework.module("signatures")


@pytest.mark.slow
def test_polar_jacobian_is_the_frameworks_however_shapes_broadcast(
    framework, rules, close
):
    xp, is_jax = framework.xp, framework.name == "jax"
    modes = [jax.jacrev] if is_jax else [framework.jacrev, framework.jacfwd]

    def plain(x, y):
        return xp.hypot(x, y), xp.arctan2(y, x)

    def jacobians(*args):
        found = [mode(rules.polar, (0, 1))(*args) for mode in modes]
        return found, [framework.jacrev(plain, (0, 1))(*args)] * len(modes)

    @settings(max_examples=10 if is_jax else 20)
    @given(mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
    def check(shapes):
        args = map(framework.array, normal(*shapes.input_shapes))
        close(*framework.runs[-1](jacobians)(*args), rtol=1e-7)

    check()


def test_an_unused_output_contributes_nothing():
    x, y = torch.tensor(3.0, requires_grad=True), torch.tensor(4.0)
    torch_rules.polar(x, y)[1].backward()
    assert x.grad.item() == pytest.approx(-4 / 25)


@pytest.mark.parametrize("y", [4.0, 4, np.float64(4)])
def test_a_cotangent_has_the_dtype_of_its_argument(y):
    x_bar = jax.grad(lambda x: jax_rules.polar(x, y)[1])(jnp.float32(3))
    assert x_bar.dtype == jnp.float32
    assert x_bar == pytest.approx(-4 / 25)


def test_every_leaf_of_a_nested_container_gets_its_gradient(
    framework, rules, close
):
    n, x, v = np.linalg.norm(np.append(X, V)), *map(framework.array, (X, V))
    empty = (None,) if framework.name == "jax" else ()  # a leaf to torch.func
    bars = framework.grad(rules.global_norm)({"w": x, "rest": [(v, *empty)]})
    assert jax.tree.structure(bars) == jax.tree.structure(
        {"w": 0, "rest": [(0, *empty)]}
    )
    close(jax.tree.leaves(bars), [V / n, X / n])


def test_the_norm_has_a_zero_gradient_at_zero(framework, rules, close):
    zero = framework.array(0 * V)
    close(framework.grad(rules.global_norm)([zero]), [0 * V])
    assert not framework.jacrev(framework.grad(rules.global_norm))(zero).any()


@pytest.mark.parametrize("tree", [{}, [V, Z]])
def test_the_norm_refuses_an_empty_or_complex_tree(framework, rules, tree):
    with pytest.raises(TypeError, match="real"):
        rules.global_norm(jax.tree.map(framework.array, tree))


@pytest.mark.parametrize("k", [1, 3, 4])
@pytest.mark.parametrize(
    "args", [(X, MASK), (V, X > 0), (Y, MASK)], ids=["x", "mask", "both"]
)
def test_top_k_jacobian_is_the_frameworks_even_past_the_mask(
    framework, rules, args, k, close
):
    is_jax = framework.name == "jax"
    modes = [jax.jacrev, jax.jacfwd] if is_jax else [framework.jacrev]
    top_k = jax.lax.top_k if is_jax else torch.topk

    def plain(x, mask):
        return top_k(framework.xp.where(mask, x, -np.inf), k)[0]

    def ours(x, mask):
        return rules.top_k(x, mask, k)[0]

    def both(*args):
        return [
            [f(*args), *(mode(f)(*args) for mode in modes)]
            for f in (ours, plain)
        ]

    close(*framework.runs[-1](both)(*map(framework.array, args)))


@pytest.mark.parametrize("z", [V, Z], ids=["real", "complex"])
def test_kerr_vjp_is_the_frameworks(framework, rules, z, close):
    z, w_bar, exp = (
        framework.array(z),
        framework.array(1j - Z),
        framework.xp.exp,
    )
    w, pullback = framework.vjp(lambda z: z * exp(1j * abs(z) ** 2), z)
    found = rules.kerr(z), *framework.vjp(rules.kerr, z)[1](w_bar)
    close(found, (w, *pullback(w_bar)))
    assert [x.dtype for x in found] == [w.dtype, z.dtype]


def test_a_norm_in_float16_outlives_its_squares(framework, rules):
    x = framework.array([300, 400], "float16")
    n = rules.global_norm([x])
    assert (n, n.dtype) == (500, x.dtype)


@pytest.mark.parametrize("nan", [np.nan, -np.nan])
def test_top_k_shows_a_nan_of_either_sign(framework, rules, nan):
    x, mask = framework.array([1, 2, nan, 3]), framework.array(MASK)
    for run in framework.runs:
        assert run(lambda x: rules.top_k(x, mask, 1)[1])(x) == 2


def test_a_traced_additive_mask_gives_nan(framework, rules):
    masks = framework.array([1.0 * MASK, np.where(MASK, 0, -np.inf), 0 * V])

    def best(x, mask):
        return rules.top_k(x, mask, 1)[0][0]

    for f in best, lambda *args: framework.grad(best)(*args).sum():
        found = framework.vmap(f, (None, 0))(framework.array(V), masks)
        assert np.isnan(found.tolist()).tolist() == [False, True, True]


def test_kerr_keeps_the_modulus_of_a_large_z(framework, rules, close):
    w = rules.kerr(framework.array(500 * Z, "complex64"))
    close(abs(w), abs(500 * Z), 0, 1e-6)
