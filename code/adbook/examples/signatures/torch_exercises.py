"""A table look-up and a scaling of rows, in PyTorch."""

from typing import Any

import torch
from torch import Tensor


# region lookup
class Lookup(torch.autograd.Function):
    @staticmethod
    def forward(x: Tensor, index: Tensor) -> Tensor:
        return x[index]

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        x, index = inputs
        ctx.shape = x.shape
        ctx.save_for_backward(index)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple:
        (index,) = ctx.saved_tensors
        zeros = y_bar.new_zeros(ctx.shape)
        return zeros.index_put((index,), y_bar, accumulate=True), None


# endregion


# region wrong
class WrongScale(torch.autograd.Function):
    @staticmethod
    def forward(x: Tensor, g: Tensor) -> Tensor:
        return x * g[..., None]

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(*inputs)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple:
        x, g = ctx.saved_tensors
        return y_bar * g[..., None], y_bar * x


# endregion


# region scale
class Scale(WrongScale):
    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple:
        x, g = ctx.saved_tensors
        return y_bar * g[..., None], (y_bar * x).sum(-1)


# endregion
