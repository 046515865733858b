"""Neurons whose gradient is right and whose second derivative is wrong."""

from typing import Any

from torch import Tensor

from adbook.examples.neuron.torch_rules import Neuron


# region saved_slope
class SavedSlope(Neuron):
    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        x, a, _ = inputs
        ctx.save_for_backward(x, a, 1 - y**2)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> tuple[Tensor, ...]:
        x, a, s = ctx.saved_tensors
        return s * y_bar * a, s * y_bar * x, s * y_bar


# endregion


# region undecorated
class Undecorated(Neuron):
    @staticmethod
    def jvp(ctx: Any, x_dot: Tensor, a_dot: Tensor, b_dot: Tensor) -> Tensor:
        x, a, y = ctx.saved_tensors
        return (1 - y**2) * (a @ x_dot + a_dot @ x + b_dot)


# endregion
