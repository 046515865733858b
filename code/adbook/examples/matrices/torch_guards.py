"""Factorisations that refuse bad input and are never differentiated."""

import torch
from torch import Tensor
from torch.linalg import solve_triangular

from adbook.examples.common.torch_plumbing import floating, require
from adbook.examples.matrices.messages import (
    DEFINITE,
    DTYPE,
    MATRIX,
    SCALES,
    SYMMETRIC,
    VECTOR,
)

__all__: list[str] = []


def precision(given: Tensor, promoted: Tensor) -> float:
    """Return the rounding of the given entries, which promotion keeps."""
    a = torch.as_tensor(given) if hasattr(given, "dtype") else promoted
    dtype = a.dtype if a.is_floating_point() else promoted.dtype
    if dtype not in (torch.float32, torch.float64):
        raise TypeError(DTYPE)
    return torch.finfo(dtype).eps


def symmetric(a: Tensor, eps: float) -> Tensor:
    """Average a with its transpose, if they share half their digits."""
    if a.ndim != 2 or a.shape[0] != a.shape[1] or a.numel() == 0:
        raise ValueError(MATRIX)
    skew, scale = a - a.T, a.diagonal().abs().sqrt()
    mean = a.sub(skew, alpha=0.5)
    gaps = skew.abs_().div_(scale).amax(1) / scale
    return require(~(gaps > eps**0.5).any(), mean, SYMMETRIC)


def factorise(a: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    """Return Cholesky's factor, and how much rounding can change a⁻¹.

    That change is relative, and depends on the smallest eigenvalue of the
    correlation matrix. Inverse iteration estimates it in O(n²) operations.
    """
    factor, info = torch.linalg.cholesky_ex(a.T)  # LAPACK reads columns
    scale = a.diagonal().sqrt()[:, None]
    start = torch.ones_like(scale).cumsum(0).square().sin()
    z = solve_triangular(factor, scale * start, upper=False)
    x = scale * solve_triangular(factor.T, z, upper=True)
    z = solve_triangular(factor, scale * x, upper=False)
    noise = 4 * (4 + len(a) ** 0.5) * eps
    doubt = noise * z.square().sum() / x.square().sum()
    return require((info == 0) & (doubt < 1), factor, DEFINITE), doubt


def checked_cholesky(y: Tensor, covariance: Tensor) -> Tensor:
    """Return the lower triangular factor of covariance, as a constant."""
    y, a = floating(y, covariance)
    eps = precision(covariance, a)
    a = symmetric(a.detach(), eps)
    if y.shape != a.shape[:1]:
        raise ValueError(VECTOR)
    return factorise(a, eps)[0]


def checked_eigh(a: Tensor) -> tuple[Tensor, Tensor]:
    """Return the eigenvalues and eigenvectors of a, as constants.

    If the variances are very unequal, `eigh` loses the small eigenvalues.
    The SVD of Cholesky's factor keeps them, with the largest variance first.
    """
    (a,) = floating(a)
    eps = precision(a, a)
    a = symmetric(a.detach(), eps)
    order = a.diagonal().argsort(descending=True)
    factor, doubt = factorise(a[order][:, order], eps)
    q, r, v_t = torch.linalg.svd(factor.nan_to_num())  # NaN would raise
    error = solve_triangular(factor, q * r, upper=False) - v_t.T
    r = require(error.abs().max() < eps**0.5 + doubt, r, SCALES)
    return r.square(), q[order.argsort()]
