"""Template 9: a layer with a setting and two outputs, in PyTorch."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.func import grad, vjp

from adbook import check_rule
from adbook.examples.common.torch_plumbing import (
    floating,
    nestable,
)


# region template
def value(inputs: tuple, leak: float) -> tuple:  # <1>
    x, h, w = inputs
    s = torch.tanh(x @ w + h)
    return h + leak * (s - h), s


def tangent(  # <2>
    inputs: tuple, outputs: tuple, leak: float, dots: tuple
) -> tuple:
    (x, _, w), (_, s), (x_dot, h_dot, w_dot) = inputs, outputs, dots
    s_dot = (1 - s**2) * (x_dot @ w + x @ w_dot + h_dot)
    return h_dot + leak * (s_dot - h_dot), s_dot


@torch.compiler.allow_in_graph
@nestable
class Rule(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(setting: Any, *inputs: Tensor) -> tuple:
        return value(inputs, setting)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, outputs: tuple) -> None:
        ctx.setting, ctx.count = inputs[0], len(inputs) - 1
        ctx.save_for_backward(*inputs[1:], *outputs)
        ctx.save_for_forward(*inputs[1:], *outputs)

    @staticmethod
    def jvp(ctx: Any, _: None, *dots: Tensor) -> tuple:
        saved, n = ctx.saved_tensors, ctx.count
        return tangent(saved[:n], saved[n:], ctx.setting, dots)

    @staticmethod
    def backward(ctx: Any, *bars: Tensor) -> tuple:  # <3>
        saved, n = tuple(floating(*ctx.saved_tensors)), ctx.count
        linear = partial(tangent, saved[:n], saved[n:], ctx.setting)
        return None, *vjp(linear, saved[:n])[1](bars)[0]


def f(*inputs: Tensor, setting: Any) -> tuple:
    if isinstance(setting, Tensor):
        raise TypeError("A setting has no derivative: make a tensor an input.")
    return Rule.apply(setting, *floating(*inputs))


if __name__ == "__main__":
    shapes, setting = [(4, 2), (4, 3), (2, 3)], 0.3  # <4>
    rng = np.random.default_rng(0)
    x, *rest = (torch.tensor(rng.normal(size=s)) for s in shapes)
    print("grad:", grad(lambda x: f(x, *rest, setting=setting)[0].sum())(x))
    check_rule(partial(f, setting=setting), (x, *rest)).assert_ok()
# endregion
