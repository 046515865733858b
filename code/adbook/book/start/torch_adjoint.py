"""Template 7: a simulator with only its adjoint, in PyTorch."""

from typing import Any, NoReturn

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor
from torch.func import grad

from adbook import check_rule
from adbook.book.start.torch_outside import outside
from adbook.examples.common.torch_plumbing import floating, free_name, looped


# region template
def simulate(p: ndarray) -> ndarray:  # <1>
    u, rate = p
    y = np.full(20, u)
    for k in range(19):
        y[k + 1] = y[k] + rate * y[k] * (1 - y[k])
    return y


def adjoint(p: ndarray, y_bar: ndarray) -> ndarray:  # <2>
    y, u_bar, rate_bar = simulate(p), y_bar[19], 0.0
    for k in reversed(range(19)):
        rate_bar += u_bar * y[k] * (1 - y[k])
        u_bar = y_bar[k] + u_bar * (1 + p[1] * (1 - 2 * y[k]))
    return np.array([u_bar, rate_bar])


def output_shape(p: Tensor) -> tuple:  # <3>
    return (20,)


def refuse(*_: Any, **__: Any) -> NoReturn:
    raise NotImplementedError(
        "An adjoint gives no second derivative and no forward mode. Use "
        "grad or jacrev once, and take finite differences of the gradient."
    )


@torch.library.custom_op(free_name("simulate"), mutates_args=())  # <4>
def simulate_op(p: Tensor) -> Tensor:
    return outside(simulate, output_shape(p), p)


@torch.library.custom_op(free_name("adjoint"), mutates_args=())
def adjoint_op(p: Tensor, y_bar: Tensor) -> Tensor:
    return outside(adjoint, p.shape, p, y_bar)


simulate_op.register_fake(lambda p: p.new_empty(output_shape(p)))
adjoint_op.register_fake(lambda p, y_bar: p.new_empty(p.shape))


class Adjoint(torch.autograd.Function):  # <5>
    backward = jvp = staticmethod(refuse)

    @staticmethod
    def forward(p: Tensor, y_bar: Tensor) -> Tensor:
        return adjoint_op(p, y_bar)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, p_bar: Tensor) -> None:
        pass

    @staticmethod
    def vmap(info: Any, in_dims: tuple, *inputs: Tensor) -> tuple:
        return looped(Adjoint.apply, info, in_dims, *inputs)


@torch.compiler.allow_in_graph
class Simulate(torch.autograd.Function):
    jvp = staticmethod(refuse)

    @staticmethod
    def forward(p: Tensor) -> Tensor:
        return simulate_op(p)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, y: Tensor) -> None:
        ctx.save_for_backward(*inputs)

    @staticmethod
    def backward(ctx: Any, y_bar: Tensor) -> Tensor:
        return Adjoint.apply(*ctx.saved_tensors, y_bar)

    @staticmethod
    def vmap(info: Any, in_dims: tuple, p: Tensor) -> tuple:
        return looped(Simulate.apply, info, in_dims, p)


def f(p: Tensor) -> Tensor:
    return Simulate.apply(*floating(p))


if __name__ == "__main__":
    p = torch.tensor([0.1, 0.3], dtype=torch.float64)  # <6>
    print("grad:", grad(lambda p: f(p).sum())(p))
    check_rule(f, (p,), order=1).assert_ok()
# endregion
