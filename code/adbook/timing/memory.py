"""The memory that one call allocates at its peak.

It is read from the allocators: resident memory depends on what the C library
keeps for later, and can be several times too high or too low.
"""

import itertools
import os
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from adbook.timing.outputs import leaves, wait

ARRAY = 2**14  # bytes: beside tensors, less is taken for Python's own objects

Changes = list[tuple[int, int]]  # when, in nanoseconds, and how many bytes


@contextmanager
def _tracing() -> Iterator[int]:
    """Follow NumPy's allocations, and give the bytes already in use."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    try:
        yield tracemalloc.get_traced_memory()[0]
    finally:
        if not was_tracing:
            tracemalloc.stop()


def _in_numpy(function: Callable[..., Any], args: tuple) -> tuple[Any, int]:
    with _tracing() as before:
        output = function(*args)
        wait(output)
        return output, tracemalloc.get_traced_memory()[1] - before


def _in_xla(function: Any, args: tuple) -> int:
    """Add what callbacks allocate to XLA's plan, which is held throughout."""
    lowered = function.lower(*args)
    plan = lowered.compile().memory_analysis()
    planned = plan.temp_size_in_bytes + plan.output_size_in_bytes
    if "callback" not in lowered.as_text():
        return planned
    wait(function(*args))  # compiling allocates too
    return planned + _in_numpy(function, args)[1]


def _numpy_changes(function: Callable[..., Any], args: tuple) -> Changes:
    """Date NumPy's allocations, by looking at every call and return."""
    changes: Changes = []
    before, held, previous = 0, 0, sys.getprofile()

    def look(*_: object) -> None:
        nonlocal before, held
        now, peak = tracemalloc.get_traced_memory()
        if max(peak - before, peak - now) >= ARRAY:
            when, freed = time.time_ns(), min(peak - now, held + peak - before)
            changes.extend([(when, peak - before), (when + 1, -freed)])
            held += peak - before - freed
        tracemalloc.reset_peak()
        before = now

    dynamo = sys.modules.get("torch._dynamo")  # it would compile `look`
    observer = sys.modules["torch"].compiler.disable(look) if dynamo else look
    with _tracing() as in_use:
        before = in_use
        sys.setprofile(observer)
        try:
            function(*args)
        finally:
            sys.setprofile(previous)
    return changes


def _with_torch(function: Callable[..., Any], args: tuple) -> int | None:
    """Follow tensors and arrays together. Without a tensor, return None."""
    from torch.autograd.profiler import profile

    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it logs each start
    with profile(profile_memory=True) as profiler:
        arrays = _numpy_changes(function, args)
    events: Any = profiler.kineto_results
    tensors = [
        (event.start_ns(), event.nbytes())
        for event in events.events()
        if event.name() == "[memory]"
    ]
    sizes = (size for _, size in sorted(tensors + arrays))
    return max(itertools.accumulate(sizes, initial=0)) if tensors else None


def _holds_jax(tree: Any) -> bool:
    return any(hasattr(x, "block_until_ready") for x in leaves(tree))


def peak_memory(function: Callable[..., Any], *args: Any) -> int | None:
    """Count the bytes in use at the peak of one call, beyond its arguments.

    The outputs count. The figure covers PyTorch's tensors, XLA's plan if
    `function` is the result of `jax.jit`, and NumPy's arrays, also inside a
    call to either framework. Memory that a C library takes for itself is
    not seen. JAX code outside `jit` cannot be weighed, and gives None.
    """
    if hasattr(function, "lower"):
        return _in_xla(function, args)
    if _holds_jax(args):
        return None
    torch = sys.modules.get("torch")
    if torch and any(map(torch.is_tensor, leaves(args))):
        return _with_torch(function, args) or _in_numpy(function, args)[1]
    output, peak = _in_numpy(function, args)
    if _holds_jax(output):
        return None
    return (_with_torch(function, args) if torch else None) or peak
