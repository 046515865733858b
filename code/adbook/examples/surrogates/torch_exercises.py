"""Exercises on surrogate gradients, in PyTorch."""

from typing import Any

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import nestable

__all__: list[str] = []


# region choose
@nestable
class Choose(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor) -> Tensor:
        places = torch.arange(x.shape[-1], device=x.device)
        return (places == x.argmax(-1, keepdim=True)).to(x.dtype)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        p = ctx.saved_tensors[0].softmax(-1)
        return p * (y_bar - (p * y_bar).sum(-1, keepdim=True))

    jvp = backward


# endregion

torch.compiler.allow_in_graph(Choose)


# region wrong
def wrong_sign(x: Tensor) -> Tensor:
    return torch.clip(x + (x.sign() - x).detach(), -1, 1)


# endregion


# region sign
def sign(x: Tensor) -> Tensor:
    g = torch.clip(x, -1, 1)
    return x.sign().detach() + (g - g.detach())


# endregion
