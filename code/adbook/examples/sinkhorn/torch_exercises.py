"""Exercises on differentiating a solver, in PyTorch."""

from typing import Any

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import require
from adbook.examples.matrices.torch_guards import checked_eigh

__all__: list[str] = []


# region root
class SquareRoot(torch.autograd.Function):
    @staticmethod
    def forward(a: Tensor) -> Tensor:
        w, q = checked_eigh(a)
        return q * w.sqrt() @ q.T

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(y)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        (y,) = ctx.saved_tensors
        eye = torch.eye(len(y)).to(y)
        system = torch.kron(y, eye) + torch.kron(eye, y)
        return torch.linalg.solve(system, y_bar.ravel()).reshape(y.shape)


# endregion


# region wrong
def wrong_solve(x: Tensor) -> Tensor:
    y = torch.zeros_like(x)
    for _ in range(100):
        y = (x * torch.cos(y)).detach()
    return x * torch.cos(y)


# endregion


# region solve
def solve(x: Tensor) -> Tensor:
    y = torch.zeros_like(x)
    for _ in range(100):
        y = (x * torch.cos(y)).detach()
    ok = (y - x * torch.cos(y)).abs() <= torch.finfo(y.dtype).eps ** 0.5
    for _ in range(2):
        y = y - (y - x * torch.cos(y)) / (1 + x * torch.sin(y))
    return require(ok.all(), y, "No convergence: give x between 0 and 1.")


# endregion
