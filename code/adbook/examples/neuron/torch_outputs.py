"""The neuron, keeping an intermediate value the safe way: as an output."""

from typing import Any

import torch
from torch import Tensor


# region outputs
class NeuronAndSlope(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor, a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
        y = torch.tanh(a.dot(x) + b.reshape(()))
        return y, 1 - y**2  # <1>

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, outputs: tuple) -> None:
        x, a, _ = inputs
        ctx.save_for_backward(x, a, *outputs)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor, s_bar: Tensor) -> tuple:
        x, a, y, s = ctx.saved_tensors
        z_bar = s * y_bar - 2 * y * s * s_bar  # <2>
        return z_bar * a, z_bar * x, z_bar


# endregion
