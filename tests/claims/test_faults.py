"""What the appendix on silent errors says beyond its cells."""

import jax
import jax.numpy as jnp
import pytest
import torch
from jax.test_util import check_grads
from torch import linalg
from torch.func import hessian, jacrev, vmap

from adbook.book.faults.built_ins import PRIMITIVES, ROWS, failures

M = torch.tensor(ROWS, dtype=torch.float64)
BATCH = torch.stack([M, M.T])


@pytest.mark.parametrize("name", PRIMITIVES)
def test_only_forward_mode_fails_and_never_for_the_replacements(name):
    wrong = failures(PRIMITIVES[name])
    assert all("jacfwd" in t or "hessian" in t for t in wrong)
    assert bool(wrong) == (name not in ("inv", "cholesky"))


def test_lu_solve_is_wrong_when_vmap_gives_each_matrix_a_batch():
    sides = torch.stack([M, 2 * M, M.T])
    each_side = vmap(linalg.lu_solve, (None, None, 0))
    found = vmap(each_side, (0, 0, None))(*linalg.lu_factor(BATCH), sides)
    exact = linalg.inv(BATCH)[:, None] @ sides
    assert found[0].allclose(exact[0])
    assert not found[1].allclose(exact[1])


@pytest.mark.parametrize("name", ["solve", "inv", "cholesky"])
def test_no_grad_spoils_solve_but_not_its_replacements(name):
    def f(m):
        return PRIMITIVES[name](m).sin().sum()

    for derivative, point in (
        (vmap(jacrev(PRIMITIVES[name])), BATCH),
        (hessian(f), M),
    ):
        exact = derivative(point)
        with torch.no_grad():
            assert derivative(point).allclose(exact) == (name != "solve")


def test_the_hessian_of_det_at_the_identity_is_nan():
    assert jacrev(jacrev(linalg.det))(torch.eye(2)).isnan().all()


def test_a_second_backward_through_a_compiled_cosine_raises():
    t = torch.tensor(0.3, requires_grad=True)
    y = torch.compile(torch.cos, backend="aot_eager")(t) + t**2
    (first,) = torch.autograd.grad(y, t, create_graph=True)
    with pytest.raises(RuntimeError, match="double backward"):
        torch.autograd.grad(first, t)


def test_check_grads_rejects_a_constant_in_a_jvp():
    shifted = jax.custom_jvp(lambda z: z)
    shifted.defjvp(lambda primals, tangents: (primals[0], tangents[0] + 1))
    with pytest.raises(AssertionError):
        check_grads(shifted, (0.0,), order=1)


@pytest.mark.parametrize(
    ("dtype", "total"), [("bfloat16", 256), ("float32", 1000)]
)
def test_a_long_sum_stalls_in_jax_unless_converted_after_indexing(
    dtype, total
):
    def f(w):
        return w[jnp.zeros(1000, int)].astype("bfloat16").sum()

    assert jax.jit(jax.grad(f))(jnp.ones(1, dtype)) == total
