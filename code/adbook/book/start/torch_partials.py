"""Template 8: a SciPy function of two arguments, in PyTorch."""

from collections.abc import Callable
from typing import Any

import torch
from numpy import ndarray
from scipy import special
from torch import Tensor
from torch.func import grad

from adbook import check_rule
from adbook.book.start.differences import difference
from adbook.book.start.torch_outside import outside
from adbook.examples.common.torch_plumbing import (
    at_least_float32,
    floating,
    nestable,
)


# region template
def value(a: ndarray, x: ndarray) -> ndarray:  # <1>
    return special.gammainc(a, x)


def in_x(a: Tensor, x: Tensor, y: Tensor) -> Tensor:  # <2>
    return torch.exp((a - 1) * x.log() - x - a.lgamma())


SLOPES = None, in_x  # <3>


def wrap(value: Callable, slopes: tuple = (None, None)) -> Callable:
    def times_slope(i: int, saved: tuple, v: Tensor) -> Tensor:
        if slopes[i] is None:
            return wrap(difference(value, i))(*saved[:2]) * v  # <4>
        return slopes[i](*saved) * v

    @nestable
    class Rule(torch.autograd.Function):
        @staticmethod
        def forward(a: Tensor, x: Tensor) -> Tensor:
            return outside(value, x.shape, a, x)

        @staticmethod
        def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
            ctx.save_for_backward(*inputs, y)
            ctx.save_for_forward(*inputs, y)
            ctx.set_materialize_grads(False)  # <5>

        @staticmethod
        def backward(ctx: Any, y_bar: Tensor | None) -> tuple:
            saved = ctx.saved_tensors
            return tuple(
                times_slope(i, saved, y_bar)
                if needed and y_bar is not None
                else None
                for i, needed in enumerate(ctx.needs_input_grad)
            )

        @staticmethod
        def jvp(ctx: Any, *dots: Tensor | None) -> Any:
            moving = [(i, v) for i, v in enumerate(dots) if v is not None]
            return sum(times_slope(i, ctx.saved_tensors, v) for i, v in moving)

        @staticmethod
        def vmap(info: Any, in_dims: tuple, *inputs: Tensor) -> tuple:
            pairs = zip(inputs, in_dims, strict=True)
            a, x = (t if d is None else t.movedim(d, 0) for t, d in pairs)
            return rule(a, x), 0

    @torch.compiler.disable
    def rule(a: Any, x: Any) -> Tensor:
        given = torch.broadcast_tensors(*floating(a, x))
        return Rule.apply(*map(at_least_float32, given)).to(given[0].dtype)

    return rule


f = wrap(value, SLOPES)

if __name__ == "__main__":
    a = torch.tensor(1.7, dtype=torch.float64)  # <6>
    x = torch.tensor([0.4, 1.5, 3.0], dtype=torch.float64)
    print("grad:", grad(lambda a: f(a, x).sum())(a))
    check_rule(f, (a, x)).assert_ok()
# endregion
