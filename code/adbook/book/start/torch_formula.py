"""Template 1: a formula, in PyTorch."""

from typing import Any

import torch
from torch import Tensor
from torch.func import grad

from adbook import check_rule
from adbook.examples.common.torch_plumbing import (
    floating,
    nestable,
)


# region template
def value(x: Tensor) -> Tensor:  # <1>
    return torch.logaddexp(x, torch.zeros_like(x))


def slope(x: Tensor, y: Tensor) -> Tensor:  # <2>
    return torch.sigmoid(x)


@torch.compiler.allow_in_graph  # <3>
@nestable
class Rule(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor) -> Tensor:
        return value(x)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(*inputs, y)
        ctx.save_for_forward(*inputs, y)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        return slope(*ctx.saved_tensors) * y_bar

    jvp = backward  # <4>


def f(x: Tensor) -> Tensor:
    return Rule.apply(*floating(x))


if __name__ == "__main__":
    x = torch.tensor([-1.0, 0.5, 2.0], dtype=torch.float64)  # <5>
    print("grad:", grad(lambda x: f(x).sum())(x))
    check_rule(f, (x,)).assert_ok()
# endregion
