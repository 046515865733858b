"""Check the arguments, and choose the precision of the products."""

from contextlib import suppress
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from adbook.examples.common.jax_plumbing import floating, require
from adbook.examples.fused.inputs import (
    IGNORED,
    INTEGERS,
    OVERFLOW,
    out_of_range,
)

__all__: list[str] = []


def in_working_precision(hidden: Array, weight: Array) -> list[Array]:
    """Promote as a product would, except that float16 is widened."""
    hidden, weight = floating(hidden, weight)
    dtype = hidden.dtype
    # The gradient is computed before any loss scaling, and would underflow.
    dtype = jnp.dtype("float32") if dtype == jnp.float16 else dtype
    return [hidden.astype(dtype), weight.astype(dtype)]


def checked_labels(labels: Any, classes: int) -> Array:
    """Raise if a label is known to be wrong, before JAX narrows its dtype."""
    if not jnp.issubdtype(jnp.asarray(labels).dtype, jnp.integer):
        raise TypeError(INTEGERS)
    with suppress(jax.errors.TracerArrayConversionError):  # jit or vmap
        y = np.asarray(labels)
        if (((y < 0) & (y != IGNORED)) | (y >= classes)).any():
            raise ValueError(out_of_range(classes))
    return jnp.asarray(labels)


def read_labels(labels: Array, weight: Array) -> tuple[Array, Array]:
    """Return valid indices, and each row's share of the mean.

    If a label is out of range, the shares are NaN.
    """
    unsigned = jnp.issubdtype(labels.dtype, jnp.unsignedinteger)
    labels = labels.astype(int).ravel()
    kept = (labels != IGNORED) | unsigned
    valid = (labels >= 0) & (labels < len(weight))
    wide = jnp.promote_types(weight.dtype, jnp.float32)
    shares = kept.astype(wide) / jnp.maximum(kept.sum(), 1).astype(wide)
    ok, message = (valid == kept).all(), out_of_range(len(weight))
    return jnp.where(valid, labels, 0), require(ok, shares, message)


def check_overflow(
    loss: Array, hidden: Array, weight: Array, labels: Array
) -> None:
    """Raise if finite arguments are known to give a loss that is not."""
    with suppress(jax.errors.TracerBoolConversionError):  # jit or vmap
        if not jnp.isfinite(loss):
            rows = hidden[labels.astype(int) != IGNORED]
            if rows.size and all(
                jnp.isfinite(x).all() for x in (rows, weight)
            ):
                raise ValueError(OVERFLOW)
