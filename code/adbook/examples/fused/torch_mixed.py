"""A product whose backward pass follows the forward pass's autocast."""

from typing import Any

import torch
from torch import Tensor
from torch.amp import custom_bwd, custom_fwd

__all__: list[str] = []


# region mixed
class MixedProduct(torch.autograd.Function):
    @staticmethod
    @custom_fwd(device_type="cpu")  # <1>
    def forward(ctx: Any, x: Tensor, w: Tensor) -> Tensor:
        ctx.save_for_backward(x, w)
        return x @ w

    @staticmethod
    @custom_bwd(device_type="cpu")  # <2>
    def backward(ctx: Any, y_bar: Tensor) -> tuple[Tensor, Tensor]:
        x, w = ctx.saved_tensors
        return y_bar @ w.mH, x.mH @ y_bar  # <3>


# endregion
