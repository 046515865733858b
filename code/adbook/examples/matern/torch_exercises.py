"""Exercise on wrapping SciPy, in PyTorch."""

from typing import Any

import torch
from scipy import special
from torch import Tensor

from adbook.examples.common.torch_plumbing import floating

__all__: list[str] = []


# region airy
class Airy(torch.autograd.Function):
    @staticmethod
    def forward(x: Tensor) -> tuple:
        (x,) = floating(x)
        pair = special.airy(x.cpu().double().numpy(force=True))[:2]
        return tuple(torch.tensor(v).to(x) for v in pair)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, outputs: tuple) -> None:
        ctx.save_for_backward(*inputs, *outputs)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor, p_bar: Tensor) -> Tensor:
        x, y, p = ctx.saved_tensors
        return p * y_bar + x * y * p_bar


# endregion
