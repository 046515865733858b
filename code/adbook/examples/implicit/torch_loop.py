"""The loop behind PyTorch's `fixed_point`."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from adbook.examples.implicit.inputs import DIVERGED
from adbook.examples.implicit.iteration import Iteration


def while_loop(unfinished: Callable, advance: Callable, state: Any) -> Any:
    while unfinished(state):
        state = advance(state)
    return state


@torch.compiler.disable
def iterate(
    update: Callable, start: Tensor, tolerance: float, limit: int
) -> Tensor:
    """Repeat z = update(z) until it converges, or raise."""
    iteration = Iteration(torch, while_loop, update, tolerance, limit)
    z, converged = iteration.run(start)
    if not converged:
        raise ValueError(DIVERGED)
    return z
