"""Template 3: an external linear solver, in PyTorch."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from numpy import ndarray
from scipy import linalg
from torch import Tensor
from torch.func import grad, vjp

from adbook import check_rule
from adbook.book.start.torch_judges import is_solution
from adbook.book.start.torch_outside import outside
from adbook.examples.common.torch_plumbing import (
    at_least_float32,
    floating,
    looped,
    nestable,
    require,
)


# region template
def product(a: Tensor, z: Tensor) -> Tensor:  # <1>
    return a @ z


def factor(a: ndarray) -> Any:  # <2>
    return linalg.lu_factor(a)


def solve(a: ndarray, b: ndarray) -> ndarray:  # <3>
    return linalg.lu_solve(factors(a), b, check_finite=False)


def solve_transposed(a: ndarray, b: ndarray) -> ndarray:  # <4>
    return linalg.lu_solve(factors(a), b, trans=1, check_finite=False)


def factors(a: ndarray) -> Any:
    return cached(a.tobytes(), a.shape)


@lru_cache(maxsize=8)  # <5>
def cached(data: bytes, shape: tuple) -> Any:
    return factor(np.frombuffer(data).reshape(shape).copy())


UNSOLVED = "The system is singular, or a solver is wrong or stops too early."
SHAPES = "product(a, b) must have the shape of b. For a batch, use vmap."


def left_side(a: Tensor, z: Tensor, transposed: bool) -> Tensor:
    if transposed:
        return vjp(partial(product, a), z)[1](z)[0]
    return product(a, z)


@nestable
class Solve(torch.autograd.Function):
    @staticmethod
    def forward(a: Tensor, b: Tensor, transposed: bool) -> Tensor:
        chosen = solve_transposed if transposed else solve
        solver = partial(outside, chosen, b.shape, a)
        left = partial(left_side, a, transposed=transposed)
        z = solver(b)
        with torch.autocast(b.device.type, enabled=False):
            return require(is_solution(left, solver, z, b), z, UNSOLVED)  # <6>

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, z: Tensor) -> None:
        a, _, ctx.transposed = inputs
        ctx.save_for_backward(a, z)
        ctx.save_for_forward(a, z)

    @staticmethod
    @torch.compiler.disable
    def backward(ctx: Any, z_bar: Tensor) -> tuple:
        a, z = ctx.saved_tensors
        b_bar = Solve.apply(a, z_bar, not ctx.transposed)  # <7>
        pull = vjp(lambda a: left_side(a, z, ctx.transposed), a)[1]
        return *pull(-b_bar), b_bar, None

    @staticmethod
    def jvp(ctx: Any, a_dot: Tensor, b_dot: Tensor, _: None) -> Tensor:
        a, z = ctx.saved_tensors
        left = partial(left_side, z=z, transposed=ctx.transposed)
        (moved,) = vjp(lambda w: vjp(left, a)[1](w), z)[1]((a_dot,))
        return Solve.apply(a, b_dot - moved, ctx.transposed)

    @staticmethod
    def vmap(info: Any, in_dims: tuple, *inputs: Any) -> tuple:
        return looped(Solve.apply, info, in_dims, *inputs)


@torch.compiler.disable
def f(a: Tensor, b: Tensor) -> Tensor:
    given = floating(a, b)
    a, b = map(at_least_float32, given)
    if product(a, b).shape != b.shape:
        raise ValueError(SHAPES)
    return Solve.apply(a, b, False).to(given[1].dtype)


if __name__ == "__main__":
    a = torch.tensor([[2.0, 0.5], [-1.0, 3.0]], dtype=torch.float64)  # <8>
    b = torch.tensor([1.0, -2.0], dtype=torch.float64)
    print("grad:", grad(lambda b: f(a, b).sum())(b))
    check_rule(f, (a, b)).assert_ok()
# endregion
