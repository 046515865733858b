"""Exercises on wrong rules, in PyTorch."""

from typing import Any

import torch
from torch import Tensor

__all__: list[str] = []


# region sinc
def sinc(x: Tensor) -> Tensor:
    small = abs(x) < 1
    s, far = torch.where(small, x, 0) ** 2, torch.where(small, 1, x)
    series = 1 - s / (16 * 17)
    for k in range(14, 0, -2):
        series = 1 - s / (k * (k + 1)) * series
    return torch.where(small, series, torch.sin(far) / far)


# endregion


# region wrong
class WrongCube(torch.autograd.Function):
    slope: Tensor

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        WrongCube.slope = 3 * x**2
        return x**3

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        return y_bar * WrongCube.slope


# endregion


# region cube
class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        (x,) = ctx.saved_tensors
        return y_bar * 3 * x**2


# endregion
