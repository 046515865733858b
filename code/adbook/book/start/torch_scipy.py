"""Template 2: a SciPy function, in PyTorch."""

from collections.abc import Callable
from typing import Any

import torch
from scipy import special
from torch import Tensor
from torch.func import grad

from adbook import check_rule
from adbook.book.start.torch_outside import outside
from adbook.examples.common.torch_plumbing import (
    floating,
    nestable,
)


# region template
def wrap(value: Callable, slope: Callable) -> Callable:
    @nestable
    class Rule(torch.autograd.Function):
        @staticmethod
        def forward(x: Tensor) -> Tensor:
            return outside(value, x.shape, x)  # <1>

        @staticmethod
        def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
            ctx.save_for_backward(*inputs, y)
            ctx.save_for_forward(*inputs, y)

        @staticmethod
        def backward(ctx: Any, y_bar: Tensor) -> Tensor:
            return slope(*ctx.saved_tensors) * y_bar

        jvp = backward

        @staticmethod
        def vmap(info: Any, in_dims: tuple, x: Tensor) -> tuple:  # <2>
            return Rule.apply(x), in_dims[0]

    return torch.compiler.disable(lambda x: Rule.apply(*floating(x)))  # <3>


f: Callable = wrap(lambda x: special.airy(x)[0], lambda x, y: g(x))  # <4>
g: Callable = wrap(lambda x: special.airy(x)[1], lambda x, y: x * f(x))  # <5>

if __name__ == "__main__":
    x = torch.tensor([-1.0, 0.5, 2.0], dtype=torch.float64)  # <6>
    print("grad:", grad(lambda x: f(x).sum())(x))
    check_rule(f, (x,)).assert_ok()
# endregion
