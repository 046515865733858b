"""Template 4: a root or a fixed point, in PyTorch."""

from typing import Any

import numpy as np
import torch
from numpy import ndarray
from scipy import optimize
from torch import Tensor
from torch.func import grad, jacrev

from adbook import check_rule
from adbook.book.start.torch_judges import is_root
from adbook.book.start.torch_outside import outside
from adbook.examples.common.torch_plumbing import (
    at_least_float32,
    floating,
    looped,
    nestable,
    require,
)


# region template
def residual(z: Tensor, p: Tensor) -> Tensor:  # <1>
    return z**3 + z + z.mean() - p


def find_root(p: ndarray) -> ndarray:  # <2>
    def on_numpy(z: ndarray) -> ndarray:
        return residual(torch.tensor(z), torch.tensor(p)).numpy()

    return optimize.root(on_numpy, np.zeros_like(p), tol=1e-13).x


def jacobian(z: Tensor, p: Tensor) -> Tensor:  # <3>
    in_z, in_p = jacrev(residual, (0, 1))(z, p)
    return -torch.linalg.inv(in_z) @ in_p


NO_ROOT = "find_root gave no root, or one where the Jacobian in z is singular."


@nestable
class Root(torch.autograd.Function):
    @staticmethod
    def forward(p: Tensor) -> Tensor:
        z = outside(find_root, None, p)
        with torch.autocast(p.device.type, enabled=False):
            return require(is_root(residual, z, p), z, NO_ROOT)  # <4>

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, z: Tensor) -> None:
        ctx.save_for_backward(z, *inputs)  # <5>
        ctx.save_for_forward(z, *inputs)

    @staticmethod
    def backward(ctx: Any, z_bar: Tensor) -> Tensor:
        return z_bar @ jacobian(*ctx.saved_tensors)

    @staticmethod
    def jvp(ctx: Any, p_dot: Tensor) -> Tensor:
        return jacobian(*ctx.saved_tensors) @ p_dot

    @staticmethod
    def vmap(info: Any, in_dims: tuple, p: Tensor) -> tuple:
        return looped(Root.apply, info, in_dims, p)


@torch.compiler.disable
def f(p: Tensor) -> Tensor:
    (p,) = floating(p)
    if p.ndim != 1:
        raise ValueError("p must be a vector. For a batch, use vmap.")
    return Root.apply(at_least_float32(p)).to(p.dtype)


if __name__ == "__main__":
    p = torch.tensor([1.0, -0.5, 3.0], dtype=torch.float64)  # <6>
    print("grad:", grad(lambda p: f(p).sum())(p))
    check_rule(f, (p,)).assert_ok()
# endregion
