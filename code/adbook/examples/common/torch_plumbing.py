"""What a PyTorch rule needs beside its mathematics.

No other rule calls anything private to PyTorch. Here, only the walk through
nested containers is private, and importing this module fails without it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import count
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import (  # noqa: F401
    tree_flatten,
    tree_leaves,
    tree_map_only,
    tree_unflatten,
)


# region nestable
def of_some(f: Callable, xs: Sequence, moving: Iterable[int]) -> tuple:
    """Return f as a function of the xs at some places, and those xs."""

    def g(new: dict) -> tuple:
        return f(*(new.get(i, x) for i, x in enumerate(xs)))

    return g, {i: xs[i].contiguous() for i in moving}


class Live(torch.autograd.Function):  # <1>
    """Returns the tuple f(*xs), and differentiates f by autodiff."""

    @staticmethod
    def forward(f: Callable, *xs: Any) -> tuple:
        return tuple(y.clone() for y in f(*xs))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple, ys: tuple) -> None:
        ctx.f, *xs = inputs
        ctx.save_for_backward(*xs)
        ctx.save_for_forward(*xs)
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: Any, *bars: Any) -> tuple:  # <2>
        xs, needed = ctx.saved_tensors, ctx.needs_input_grad[1:]
        g, at = of_some(ctx.f, xs, [i for i, n in enumerate(needed) if n])

        def inner(new: dict) -> Any:  # `vjp` fails here when deeply nested
            pairs = zip(g(new), bars, strict=True)
            terms = [y * bar.conj() for y, bar in pairs if bar is not None]
            return sum((t.real.sum() for t in terms), torch.zeros(()))

        found = torch.func.grad(inner)(at)
        return None, *map(found.get, range(len(xs)))

    @staticmethod
    def jvp(ctx: Any, _: None, *dots: Any) -> tuple:
        def push(*both: Any) -> tuple:
            xs, vs = both[: len(dots)], both[len(dots) :]
            moving = {i: v for i, v in enumerate(vs) if v is not None}
            g, at = of_some(ctx.f, xs, moving)
            return torch.func.jvp(g, (at,), (moving,))[1]

        return Live.apply(push, *ctx.saved_tensors, *dots)  # <3>

    @staticmethod
    def vmap(info: Any, dims: tuple, f: Callable, *xs: Any) -> tuple:
        return Live.apply(torch.vmap(f, dims[1:]), *xs), 0


class Context:
    """A `ctx` whose saved tensors are replaced."""

    def __init__(self, ctx: Any, saved: tuple) -> None:
        self.ctx, self.saved_tensors = ctx, saved

    def __getattr__(self, name: str) -> Any:
        return getattr(self.ctx, name)


def nestable(rule: Any) -> Any:
    """Make a Function right under forward mode applied several times.

    PyTorch turns forward mode off inside `jvp`, which would drop terms, and
    on again inside any `apply`. So `jvp` now runs inside `Live.apply`.
    """
    jvp = rule.jvp

    def nested(ctx: Any, *dots: Any) -> Any:
        saved = ctx.saved_tensors
        given: list[bool] = []  # jvp may return None for an output

        def f(*xs: Any) -> tuple:  # <4>
            ys = jvp(Context(ctx, xs[: len(saved)]), *xs[len(saved) :])
            ys = ys if isinstance(ys, tuple) else (ys,)
            given[:] = [y is not None for y in ys]
            return tuple(y for y in ys if y is not None)

        found = iter(Live.apply(f, *saved, *dots))  # <5>
        ys = tuple(next(found) if is_given else None for is_given in given)
        return ys if len(ys) > 1 else ys[0]

    rule.jvp = staticmethod(nested)
    return rule


# endregion


# region require
def require(ok: Tensor | bool, x: Tensor, message: str) -> Tensor:
    """Return x if ok, or raise. If ok is traced, x becomes NaN instead."""
    if not isinstance(ok, Tensor) or is_known(ok):
        if not ok:
            raise ValueError(message)
        return x
    return x * torch.where(ok, 1, x.new_full((), math.nan))


def is_known(ok: Tensor) -> bool:
    """Say whether Python can read ok, which `vmap` and `compile` forbid."""
    if torch.compiler.is_compiling():
        return False
    try:
        bool(ok)
    except RuntimeError:
        return False
    return True


# endregion


# region looped
def looped(f: Callable, info: Any, dims: tuple, *inputs: Any) -> tuple:
    """Answer a `vmap` method by calling f on each member of the batch."""
    if info.batch_size == 0:
        raise ValueError("The batch is empty: give vmap at least one member.")
    columns = [
        x.unbind(dim) if isinstance(dim, int) else [x] * info.batch_size
        for x, dim in zip(inputs, dims, strict=True)
    ]
    members = list(map(f, *columns))
    if isinstance(members[0], Tensor):
        return torch.stack(members), 0
    ys = tuple(
        torch.stack(parts) if isinstance(parts[0], Tensor) else parts[0]
        for parts in zip(*members, strict=True)
    )
    return ys, tuple(0 if isinstance(y, Tensor) else None for y in ys)


# endregion


# region operator
def free_name(stem: str) -> str:
    """Name a `custom_op`. Under a name in use, it would replace that one."""
    names = (f"{stem}_{k}" if k else stem for k in count())
    free = next(n for n in names if not hasattr(torch.ops.adbook, n))
    return f"adbook::{free}"


# endregion


# region floating
def floating(*xs: Any) -> list[Tensor]:
    """Return real tensors of one floating dtype, the widest among them.

    Integers and Python's numbers take that dtype, or else the default one.
    """
    dtypes: Any = {x.dtype if isinstance(x, Tensor) else None for x in xs}
    if dtypes in ({torch.float32}, {torch.float64}):  # the usual case, quickly
        return list(xs)
    typed = [torch.as_tensor(x) for x in xs if hasattr(x, "dtype")]
    if any(x.is_complex() for x in typed):
        raise TypeError("This function is real: give it no complex number.")
    dtypes = [x.dtype for x in typed if x.is_floating_point()]
    dtype = reduce(torch.promote_types, dtypes or [torch.get_default_dtype()])
    device = next((x.device for x in xs if isinstance(x, Tensor)), None)
    return [
        x.to(dtype)
        if isinstance(x, Tensor)
        else torch.as_tensor(x, dtype=dtype, device=device)
        for x in xs
    ]


# endregion


# region float32
def at_least_float32(x: Tensor) -> Tensor:
    """Return x, in float32 if it is in half precision."""
    return x.to(torch.promote_types(x.dtype, torch.float32))


# endregion


def in_float64(x: Tensor) -> Tensor:
    """Return x in float64: on its device if possible, else on the CPU."""
    try:
        return x.double()
    except TypeError:  # how Apple's GPUs refuse it
        return x.cpu().double()
