"""Judge what an outside solver gives to a PyTorch template."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor


# region solution
def is_solution(
    left: Callable, solver: Callable, z: Tensor, b: Tensor
) -> Tensor:
    """Say whether left(z) = b in each entry, and rounding barely moves z."""
    eps, top = torch.finfo(z.dtype).eps, abs(z).max()
    draws = z.new_tensor(np.random.default_rng(0).normal(size=(3, *z.shape)))
    slack = eps**0.5 * abs(z) + 1e-12 * top
    allowed = eps**0.5 * abs(b) + sum(abs(left(slack * d)) for d in draws)
    rounding = eps * draws[0] * left(z * draws[1])
    is_stable = abs(solver(rounding.nan_to_num())).max() <= eps**0.25 * top
    return (abs(left(z) - b) <= allowed).all() & is_stable & top.isfinite()


# endregion


# region root
def is_root(residual: Callable, z: Tensor, p: Tensor) -> Tensor:
    """Say whether z is an isolated root, that a Newton step barely moves."""
    eps = torch.finfo(z.dtype).eps
    in_z, in_p = torch.func.jacrev(residual, (0, 1))(z, p)
    inverse = torch.linalg.inv_ex(in_z).inverse
    rounding = abs(inverse) @ (abs(in_z) @ abs(z) + abs(in_p) @ abs(p))
    allowed = eps**0.5 * abs(z) + 10 * eps * (1 + rounding)
    is_isolated = abs(inverse * in_z.T).sum(1).max() < eps**-0.75
    return (abs(inverse @ residual(z, p)) <= allowed).all() & is_isolated


# endregion
