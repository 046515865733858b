"""Correct a solution of Lyapunov's equation, and judge it entry by entry."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.linalg import matrix_balance

__all__: list[str] = []


def refined(solve: Callable, a: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Return `solve(a, q)` corrected by its residual, or NaN if that fails."""
    # The residual decides, so the solver's own warnings add nothing.
    with warnings.catch_warnings(action="ignore"):
        a, (units, _) = matrix_balance(a, permute=False, separate=True)
        units = np.outer(units, units)
        try:
            return units * corrected(solve, a, q / units)
        except (np.linalg.LinAlgError, ValueError):  # singular, or overflowed
            return np.full(q.shape, np.nan)


def corrected(solve: Callable, a: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Solve for the residual until each entry of it is only rounding."""
    rounding = 4 * (len(a) + 2) * np.finfo(float).eps
    p = solve(a, q)
    for _ in range(30):
        residual = q + a @ p @ a.T - p
        terms = abs(q) + abs(a) @ abs(p) @ abs(a.T) + abs(p)
        is_small = abs(residual) <= rounding * terms + np.finfo(float).tiny
        if is_small.all():
            # An ill-conditioned equation hides a large error behind it.
            error = abs(solve(a, residual))
            if (error <= 1e-6 * (terms + error.max())).all():
                return p
            break
        new = p + solve(a, np.where(is_small, 0, residual))
        p = np.where(abs(new) < 1e-6 * abs(p), 0, new)  # it was all error
    return np.full(q.shape, np.nan)
