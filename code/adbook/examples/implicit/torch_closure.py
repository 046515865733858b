"""Make the tensors that `step` captures into arguments of a Function."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual
from torch.overrides import TorchFunctionMode

from adbook.examples.common.torch_plumbing import (
    in_float64,
    tree_flatten,
    tree_map_only,
    tree_unflatten,
)
from adbook.examples.implicit.inputs import CAPTURED, check_step


class ReplaceTensors(TorchFunctionMode):
    """Applies `replace` to each tensor that a PyTorch operation receives."""

    def __init__(self, replace: Callable) -> None:
        self.replace = replace

    def __torch_function__(
        self, f: Callable, types: Any, args: tuple = (), kwargs: Any = None
    ) -> Any:
        args, kwargs = tree_map_only(
            Tensor, self.replace, (args, kwargs or {})
        )
        return f(*args, **kwargs)


def is_tracked(x: Tensor) -> bool:
    """Say whether x is being differentiated or batched."""
    wrapped = torch.func.debug_unwrap(x) is not x
    return wrapped or x.requires_grad or unpack_dual(x).tangent is not None


def captured_tensors(step: Callable, z: Tensor, params: Any) -> list[Tensor]:
    """Return the tracked tensors that `step` uses without receiving them.

    They are those that two calls share, although their arguments are copies.
    """

    def tensors_used() -> dict[int, Tensor]:
        seen: dict[int, Tensor] = {}
        copies = tree_map_only(Tensor, torch.clone, (z, params))
        with ReplaceTensors(lambda x: seen.setdefault(id(x), x)):
            result = step(*copies)
        check_step(z, result)
        return seen

    first, second = tensors_used(), tensors_used()
    return [x for key, x in first.items() if key in second and is_tracked(x)]


def with_explicit_tensors(
    step: Callable, z: Tensor, params: Any
) -> tuple[Callable, list]:
    """Return a step(z, *tensors) that captures nothing, and its tensors."""
    leaves, structure = tree_flatten(params)
    captured = captured_tensors(step, z, params)
    count, leaves = len(leaves), leaves + captured
    tensors = {i: x for i, x in enumerate(leaves) if isinstance(x, Tensor)}
    # vjp refuses integers and booleans, so they travel as floats.
    integers = {
        i: (x.dtype, x.device)
        for i, x in tensors.items()
        if not (x.is_floating_point() or x.is_complex())
    }

    def explicit_step(z: Tensor, *values: Tensor) -> Tensor:
        # A fresh object each, so that no argument is taken for a capture.
        z, new = z.view_as(z), list(leaves)
        for i, x in zip(tensors, values, strict=True):
            dtype, device = integers.get(i, (x.dtype, x.device))
            new[i] = x.to(dtype).to(device).view_as(x)
        by_id = dict(zip(map(id, captured), new[count:], strict=True))
        replacing = ReplaceTensors(lambda x: by_id.get(id(x), x))
        with replacing if captured else nullcontext():
            return step(z, tree_unflatten(new[:count], structure))

    values = [
        in_float64(x) if i in integers else x for i, x in tensors.items()
    ]
    return explicit_step, values


class FirstOfBatch(torch.autograd.Function):
    """Returns x, or under `vmap` the first member of its batch."""

    @staticmethod
    def forward(x: Tensor) -> Tensor:
        return x.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, output: Tensor) -> None:
        pass

    @staticmethod
    def vmap(info: Any, in_dims: tuple, x: Tensor) -> tuple:
        return FirstOfBatch.apply(x.select(in_dims[0], 0)), None


class RequireConstant(torch.autograd.Function):
    """Returns x, and raises if x is being differentiated or batched."""

    @staticmethod
    def forward(x: Tensor) -> Tensor:
        return x.clone()

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, output: Tensor) -> None:
        if inputs[0].requires_grad:
            raise ValueError(CAPTURED)

    @staticmethod
    def jvp(ctx: Any, x_dot: Tensor) -> Tensor:
        raise ValueError(CAPTURED)

    @staticmethod
    def vmap(info: Any, in_dims: tuple, x: Tensor) -> tuple:
        raise ValueError(CAPTURED)


def refuse_captures(step: Callable, z: Tensor, params: Sequence) -> None:
    """Raise if `step` depends on a tracked tensor outside its arguments."""
    z, *params = (FirstOfBatch.apply(x.detach()) for x in (z, *params))
    RequireConstant.apply(step(z, *params))
