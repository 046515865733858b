"""Solutions to the exercises on implicit rules."""

import torch
from torch import Tensor

from adbook.examples.implicit.torch_rules import fixed_point


# region pagerank
def pagerank(links: Tensor, damping: Tensor) -> Tensor:
    def step(z: Tensor, params: tuple) -> Tensor:
        transition, d = params
        return d * z @ transition + (1 - d) / len(z)

    transition = links / links.sum(1)[:, None]
    start = torch.ones_like(links[0]) / len(links)
    return fixed_point(step, (transition, damping), start)


# endregion


# region huber
def huber_mean(y: Tensor, c: float = 300.0) -> Tensor:
    def step(z: Tensor, y: Tensor) -> Tensor:
        return z + (y - z).clamp(-c, c).mean()

    return fixed_point(step, y, y.sum() / y.numel())


# endregion
