"""Template 6: a layer with parameters, in PyTorch."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.func import vjp

from adbook import check_rule
from adbook.examples.common.torch_plumbing import (
    floating,
    nestable,
)


# region template
def value(x: Tensor, w: Tensor) -> Tensor:  # <1>
    return x * torch.sigmoid(w * x)


def tangent(  # <2>
    x: Tensor, w: Tensor, y: Tensor, x_dot: Tensor, w_dot: Tensor
) -> Tensor:
    s = torch.sigmoid(w * x)
    return s * x_dot + y * (1 - s) * (w * x_dot + x * w_dot)


@torch.compiler.allow_in_graph
@nestable
class Rule(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor, w: Tensor) -> Tensor:
        return value(x, w)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(*inputs, y)
        ctx.save_for_forward(*inputs, y)

    @staticmethod
    def jvp(ctx: Any, x_dot: Tensor, w_dot: Tensor) -> Tensor:
        x, w, y = ctx.saved_tensors
        return tangent(x, w, y, x_dot, w_dot)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple:  # <3>
        x, w, y = (t.to(y_bar.dtype) for t in ctx.saved_tensors)
        return vjp(partial(tangent, x, w, y), x, w)[1](y_bar)


class Layer(torch.nn.Module):
    def __init__(self, w: Tensor) -> None:
        super().__init__()
        self.w = torch.nn.Parameter(w)

    def forward(self, x: Tensor) -> Tensor:
        return Rule.apply(*floating(x, self.w))


if __name__ == "__main__":
    w = torch.tensor([0.5, 1.5], dtype=torch.float64)  # <4>
    x = torch.tensor([[-1.0, 0.3], [0.5, 2.0], [1.2, -0.7]], dtype=w.dtype)
    layer = Layer(w)
    layer(x).sum().backward()
    print("grad:", layer.w.grad)
    check_rule(layer, (x,)).assert_ok()  # <5>
# endregion
