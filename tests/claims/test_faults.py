"""What the appendix on silent errors says beyond its cells."""

import jax
import jax.numpy as jnp
import pytest
import torch
from jax.test_util import check_grads
from torch import linalg
from torch.autograd.function import once_differentiable
from torch.func import grad, hessian, jacfwd, jacrev, vmap

from adbook.book.faults.built_ins import PRIMITIVES, ROWS, failures
from adbook.examples.neuron.torch_exercises import Cube

M = torch.tensor(ROWS, dtype=torch.float64)
BATCH = torch.stack([M, M.T])
REPLACEMENTS = "inv", "cholesky", "solve_triangular"


@pytest.mark.parametrize("name", PRIMITIVES)
def test_only_forward_mode_fails_and_never_for_the_replacements(name):
    wrong = failures(PRIMITIVES[name])
    assert all("jacfwd" in t or "hessian" in t for t in wrong)
    assert bool(wrong) == (name not in REPLACEMENTS)


@pytest.mark.parametrize("count", [2, 3])
def test_cholesky_solve_fails_on_as_many_matrices_as_rows(count):
    def factors(t):
        return torch.stack([(t + k) * M.tril() for k in range(count)])

    def at_once(t):
        return torch.cholesky_solve(M, factors(t))

    def in_two_steps(t):
        half = linalg.solve_triangular(factors(t), M, upper=False)
        return linalg.solve_triangular(factors(t).mT, half, upper=True)

    t = M.new_tensor(0.7)
    exact = (at_once(t + 1e-6) - at_once(t - 1e-6)) / 2e-6
    assert jacrev(at_once)(t).allclose(exact)
    assert jacfwd(in_two_steps)(t).allclose(exact)
    assert jacfwd(at_once)(t).allclose(exact) == (count != len(M))


def test_only_backward_raises_through_once_differentiable():
    class Once(Cube):
        backward = staticmethod(once_differentiable(Cube.backward))

    def f(t):
        return Once.apply(t) ** 2 + t**2

    t = torch.tensor(1.0, requires_grad=True)
    (first,) = torch.autograd.grad(f(t), t, create_graph=True)
    assert torch.autograd.grad(first, t, retain_graph=True)[0] == 2  # not 32
    assert grad(grad(f))(t) == 2
    with pytest.raises(RuntimeError, match="once_differentiable"):
        first.backward()


def test_lu_solve_is_wrong_when_vmap_gives_each_matrix_a_batch():
    sides = torch.stack([M, 2 * M, M.T])
    each_side = vmap(linalg.lu_solve, (None, None, 0))
    found = vmap(each_side, (0, 0, None))(*linalg.lu_factor(BATCH), sides)
    exact = linalg.inv(BATCH)[:, None] @ sides
    assert found[0].allclose(exact[0])
    assert not found[1].allclose(exact[1])


@pytest.mark.parametrize("name", ["solve", *REPLACEMENTS])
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
