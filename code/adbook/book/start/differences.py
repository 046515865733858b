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
        steps = 1e-3 * size, 1e-4 * size, np.full_like(size, 1e-3)
        with np.errstate(all="ignore"):
            ds, errors = zip(*(estimate(xs, h) for h in steps), strict=True)
        d = np.choose(np.argmin(errors, 0), ds)
        allowed = 1e-6 * (abs(d) + abs(value(*xs)) / (1 + size))
        if not np.all(np.min(errors, 0) <= allowed):
            raise ValueError(
                f"Finite differences in argument {i} do not settle here: "
                "keep all arguments away from the edge of the function's "
                "domain, or give a formula."
            )
        return d

    return slope


# endregion
