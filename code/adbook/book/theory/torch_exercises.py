"""The norm of a Jacobian from its two products, in PyTorch."""

from collections.abc import Callable

import torch
from torch import Tensor


# region norm
def jacobian_norm(f: Callable, x: Tensor, steps: int = 50) -> Tensor:
    pullback = torch.func.vjp(f, x)[1]
    v = torch.randn_like(x)
    for _ in range(steps):
        y_dot = torch.func.jvp(f, (x,), (v / v.norm(),))[1]
        (v,) = pullback(y_dot)
    return v.norm().sqrt()


# endregion
