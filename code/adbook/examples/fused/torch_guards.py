"""Check the arguments, and choose the precision of the products."""

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import floating, is_known, require
from adbook.examples.fused.inputs import (
    IGNORED,
    INTEGERS,
    OVERFLOW,
    out_of_range,
)

__all__: list[str] = []


def in_working_precision(hidden: Tensor, weight: Tensor) -> list[Tensor]:
    """Promote, and cast as autocast would, except that float16 is widened."""
    hidden, weight = floating(hidden, weight)
    device, dtype = hidden.device.type, hidden.dtype
    if torch.is_autocast_enabled(device) and dtype != torch.float64:
        dtype = torch.get_autocast_dtype(device)
    # The gradient is computed before any loss scaling, and would underflow.
    dtype = torch.float32 if dtype == torch.float16 else dtype
    return [hidden.to(dtype), weight.to(dtype)]


def read_labels(labels: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    """Return valid indices, and each row's share of the mean.

    If a label is out of range and we cannot raise, the shares are NaN.
    """
    dtype = labels.dtype
    if dtype.is_floating_point or dtype.is_complex or dtype == torch.bool:
        raise TypeError(INTEGERS)
    labels = labels.long().flatten()
    kept = labels != IGNORED
    valid = (labels >= 0) & (labels < len(weight))
    wide = torch.promote_types(weight.dtype, torch.float32)
    shares = kept.to(wide) / kept.sum().clamp(min=1)
    ok, message = (valid == kept).all(), out_of_range(len(weight))
    return labels.where(valid, 0), require(ok, shares, message)


def check_overflow(loss: Tensor, hidden: Tensor, weight: Tensor) -> None:
    """Raise if finite arguments are known to give a loss that is not."""
    fine = loss.isfinite()
    if not is_known(fine) or fine:
        return
    if hidden.isfinite().all() and weight.isfinite().all():
        raise ValueError(OVERFLOW)
