"""Bessel's K and the Matérn correlation in PyTorch, tuned."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import (
    at_least_float32,
    floating,
    free_name,
    in_float64,
    nestable,
    require,
)
from adbook.examples.matern._tables import (
    BLOCK,
    Operations,
    require_domain,
    row,
    tabulate,
)

__all__ = ["bessel_k", "matern_correlation"]

ENTRIES = 2**20  # in one block of the shared matrix, if BLOCK nodes fit


def _sum_blocks(size: int, f: Callable, step: Tensor, count: Tensor) -> Tensor:
    nodes = torch.arange(int(count)).to(step) + 0.5
    first, *others = (nodes * step).split(max(BLOCK, ENTRIES // size))
    return sum(map(f, others), f(first))


# An operator, so that vmap and the compiler need not see the loop, whose
# length depends on the data. It is never differentiated.
@torch.library.custom_op(free_name("matern_table"), mutates_args=())
def _tabulate(name: str, nu: Tensor, x: Tensor) -> Tensor:
    size = torch.broadcast_tensors(nu, x)[0].numel()
    if size == 0:
        return _empty_table(name, nu, x)
    loop = partial(_sum_blocks, size)
    ops = Operations(torch, torch.lgamma, torch.digamma, torch.exp2_, loop)
    table = tabulate(ops, name, in_float64(nu), in_float64(x))
    return table.to(x.dtype).to(x.device).contiguous()


def _empty_table(name: str, nu: Tensor, x: Tensor) -> Tensor:
    return x.new_empty(6, *torch.broadcast_shapes(nu.shape, x.shape))


def _batched_table(info: Any, dims: tuple, name: str, *args: Tensor) -> tuple:
    stacks = [
        v[None] if dim is None else v.movedim(dim, 0)
        for v, dim in zip(args, dims[1:], strict=True)
    ]
    rank = max(v.ndim for v in stacks)
    nu, x = (v[:, *[None] * (rank - v.ndim)] for v in stacks)
    return _tabulate(name, nu, x), 1


_tabulate.register_fake(_empty_table)
_tabulate.register_vmap(_batched_table)


# region entry
@nestable
class Entry(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(i: int, j: int, table: Tensor, nu: Tensor, x: Tensor) -> Any:
        return table[row(i, j)].clone()  # <1>

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.i, ctx.j, *tensors = inputs
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple:
        saved = ctx.saved_tensors
        in_nu = Entry.apply(ctx.i + 1, ctx.j, *saved)  # <2>
        in_x = Entry.apply(ctx.i, ctx.j + 1, *saved)
        return None, None, None, in_nu * y_bar, in_x * y_bar

    @staticmethod
    def jvp(ctx: Any, *tangents: Tensor) -> Tensor:
        *_, nu_dot, x_dot = tangents
        saved = ctx.saved_tensors
        in_nu = Entry.apply(ctx.i + 1, ctx.j, *saved)
        in_x = Entry.apply(ctx.i, ctx.j + 1, *saved)
        return in_nu * nu_dot + in_x * x_dot


# endregion


@torch.compiler.allow_in_graph
def _look_up(table: Tensor, nu: Tensor, x: Tensor) -> Tensor:
    return Entry.apply(0, 0, table, *torch.broadcast_tensors(nu, x))


def _evaluate(name: str, nu: Tensor | float, x: Tensor | float) -> Tensor:
    nu, x = floating(nu, x)
    dtype, nu, x = x.dtype, at_least_float32(nu), at_least_float32(x)
    require_domain(require, name, nu, x)
    return _look_up(_tabulate(name, nu.detach(), x.detach()), nu, x).to(dtype)


def bessel_k(nu: Tensor | float, x: Tensor | float) -> Tensor:
    """Return the modified Bessel function of the second kind, K_nu(x).

    The arguments broadcast. Both are differentiable to second order, in both
    modes, with a relative error below 1e-12 in float64. In float32, large
    orders overflow at small x, and K underflows beyond x = 85.

    Raises:
        ValueError: Unless 0 <= nu <= 50 and 1e-3 <= x <= 500. Under `vmap` or
            `torch.compile`, the value and its derivatives are NaN instead.
    """
    return _evaluate("bessel_k", nu, x)


def matern_correlation(nu: Tensor | float, u: Tensor | float) -> Tensor:
    """Return 2^(1 - nu) / Gamma(nu) u^nu K_nu(u), which is 1 at u = 0.

    The arguments broadcast, and a scalar `nu` is the fastest. Both are
    differentiable to second order, in both modes. At u = 0 the derivatives
    are 0 by convention, except the second in u for nu > 1, which is its limit
    -1 / (2 nu - 2). Derivatives in the range phi of u = d / phi are thus
    exact, even where d = 0. Time grows with the logarithm of 1 / min(u > 0).

    Near u = 0, derivatives in nu alone have a small absolute error, not a
    small relative one.

    Raises:
        ValueError: Unless 0.1 <= nu <= 50 and u >= 0. Under `vmap` or
            `torch.compile`, the value and its derivatives are NaN instead.
    """
    return _evaluate("matern_correlation", nu, u)
