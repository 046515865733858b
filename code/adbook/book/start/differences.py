"""A partial derivative that SciPy does not supply."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray


# region difference
def difference(value: Callable, i: int) -> Callable:
    """Return the derivative of an entrywise function in its argument i."""

    def estimate(xs: tuple, h: ndarray) -> tuple[ndarray, ndarray]:
        def central(h: ndarray) -> ndarray:
            up = value(*xs[:i], xs[i] + h, *xs[i + 1 :])
            down = value(*xs[:i], xs[i] - h, *xs[i + 1 :])
            return (up - down) / (2 * h)

        d1, d2, d4 = central(h), central(2 * h), central(4 * h)
        fine, coarse = (4 * d1 - d2) / 3, (4 * d2 - d4) / 3
        error = abs(fine - coarse) + 1e-16 * abs(value(*xs)) / h
        return fine, np.where(np.isnan(error), np.inf, error)

    def slope(*xs: ndarray) -> ndarray:
        size = abs(xs[i])
        with np.errstate(all="ignore"):
            d, error = estimate(xs, 1e-3 * size)
            other, other_error = estimate(xs, np.full_like(size, 1e-3))
        d = np.where(error < other_error, d, other)
        allowed = 1e-6 * (abs(d) + abs(value(*xs)) / (1 + size))
        if not np.all(np.minimum(error, other_error) <= allowed):
            raise ValueError(
                f"Finite differences in argument {i} do not settle here: "
                "stay inside the function's domain, or give a formula."
            )
        return d

    return slope


# endregion
