"""Decide whether contenders compute the same thing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from adbook.language import tr
from adbook.timing.outputs import arrays, dtype_name, leaves

# From the narrowest dtype to the widest: the default tolerance, then the
# rounding error that an array's largest entry may leave in the others.
PRECISIONS = {
    "float8": (0.3, 0.3),
    "bfloat16": (5e-2, 3e-2),
    "float16": (1e-2, 4e-3),
    "complex32": (1e-2, 4e-3),
    "float32": (1e-4, 5e-7),
    "complex64": (1e-4, 5e-7),
}
DOUBLE = 1e-9, 1e-15


def _keys(tree: Any) -> list[str]:
    if isinstance(tree, Mapping):
        return sorted([*map(str, tree), *_keys(list(tree.values()))])
    if isinstance(tree, (tuple, list)):
        return sorted(key for part in tree for key in _keys(part))
    return []


class Snapshot:
    """A copy of a result, which no later call can overwrite."""

    def __init__(self, output: Any) -> None:
        self.arrays, self.keys = arrays(output), _keys(output)


def _allowed(y: np.ndarray, tolerance: float | None, args: Sequence) -> Any:
    """Return the error that each entry of y may have."""
    size = np.abs(y * np.float64(1))
    largest = size.max(initial=0)
    if tolerance is not None:
        return tolerance * largest
    dtypes = " ".join(map(dtype_name, [y, *leaves(args)]))
    found = (pair for name, pair in PRECISIONS.items() if name in dtypes)
    relative, rounding = next(found, DOUBLE)
    typical = (
        np.quantile(size[size > 0], 0.5, method="lower") if largest else 0
    )
    return relative * np.maximum(size, typical) + rounding * largest


def _array_difference(
    i: int,
    x: np.ndarray,
    y: np.ndarray,
    tolerance: float | None,
    args: Sequence,
) -> str | None:
    got, wanted = (f"{dtype_name(z)}{z.shape}" for z in (x, y))
    if got != wanted:
        return tr(
            f"le tableau {i} est {got}, et non {wanted}",
            f"array {i} is {got}, not {wanted}",
        )
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        return tr(f"le tableau {i} n’est pas fini", f"array {i} is not finite")
    error = np.abs(x - y * np.float64(1))
    is_exact = y.dtype.kind in "biu" and tolerance is None
    wrong = x != y if is_exact else error > _allowed(y, tolerance, args)
    if not wrong.any():
        return None
    worst = np.argmax(np.where(wrong, error, -1))
    off, entry = error.flat[worst], y.flat[worst].item()
    return tr(
        f"le tableau {i} s’écarte de {off:.3g} sur un coefficient qui vaut "
        f"{entry:.3g}",
        f"array {i} is off by {off:.3g} on an entry of {entry:.3g}",
    )


def difference(
    found: Snapshot,
    expected: Snapshot,
    tolerance: float | None,
    args: Sequence,
    partial: bool = False,
) -> str | None:
    """Say how two results differ. A partial one may stop early."""
    xs, ys = found.arrays, expected.arrays
    if len(xs) != len(ys) and not (partial and len(xs) < len(ys)):
        return tr(
            f"il a {len(xs)} tableaux, et non {len(ys)}",
            f"it has {len(xs)} arrays, not {len(ys)}",
        )
    keys = expected.keys[: len(found.keys)]
    if keys and found.keys != keys:
        return tr(
            f"ses clés sont {found.keys}, et non {expected.keys}",
            f"its keys are {found.keys}, not {expected.keys}",
        )
    faults = (
        _array_difference(i, x, y, tolerance, args)
        for i, (x, y) in enumerate(zip(xs, ys, strict=False))
    )
    return next(filter(None, faults), None)
