"""The kernel's Hessian-vector product, which refuses a third order."""

from typing import Any

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import nestable
from adbook.examples.hmm.inputs import THIRD_ORDER
from adbook.examples.hmm.torch_operator import call


class LastOrder(torch.autograd.Function):
    """The identity, which raises when it is differentiated."""

    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor) -> Tensor:
        return x.view_as(x)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, output: Tensor) -> None:
        pass

    @staticmethod
    def backward(ctx: Any, bar: Tensor) -> Tensor:
        raise NotImplementedError(THIRD_ORDER)

    jvp = backward


@nestable
class Product(torch.autograd.Function):
    """The Hessian at three arrays times three more, in which it is linear."""

    generate_vmap_rule = True

    @staticmethod
    def forward(*arrays: Tensor) -> tuple:
        return tuple(call(list(arrays))[1:])

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, output: tuple) -> None:
        ctx.save_for_backward(*inputs[:3])
        ctx.save_for_forward(*inputs[:3])

    @staticmethod
    def backward(ctx: Any, *bars: Tensor) -> tuple:
        return None, None, None, *Product.apply(*ctx.saved_tensors, *bars)

    @staticmethod
    def jvp(ctx: Any, *dots: Tensor) -> tuple:
        return Product.apply(*ctx.saved_tensors, *dots[3:])


def hessian_times(point: tuple, v: tuple) -> tuple:
    """Multiply by the Hessian a vector in which None stands for zeros."""
    pairs = zip(point, v, strict=True)
    full = [torch.zeros_like(x) if y is None else y for x, y in pairs]
    return Product.apply(*map(LastOrder.apply, point), *full)
