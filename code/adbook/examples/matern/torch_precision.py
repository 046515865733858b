"""Double precision and a positive order for SciPy's Matérn, in PyTorch."""

from collections.abc import Callable
from functools import wraps

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import floating, require
from adbook.examples.matern.reference import POSITIVE_ORDER


def in_float64(f: Callable) -> Callable:
    """Run f(nu, u) for nu > 0, in float64 and, like SciPy, on the CPU."""

    @wraps(f)
    def wide(nu: Tensor, u: Tensor) -> Tensor:
        like = floating(nu, u)[1]
        nu, u = (v.cpu() if isinstance(v, Tensor) else v for v in (nu, u))
        nu, u = (torch.as_tensor(v, dtype=torch.float64) for v in (nu, u))
        r = require((nu > 0).all(), f(nu, u), POSITIVE_ORDER)
        return r.to(like.dtype).to(like.device)

    return wide
