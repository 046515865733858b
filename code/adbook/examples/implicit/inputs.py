"""What both frameworks ask of the arguments, and say when they refuse."""

from typing import Any

import numpy as np

__all__: list[str] = []

UNSTABLE = (
    "a must be finite and stable, with every eigenvalue of modulus below 1: "
    "otherwise the process has no stationary covariance. If a is stable, the "
    "equation is too ill-conditioned to solve: move the eigenvalues away "
    "from the unit circle, or change the basis."
)
DIVERGED = (
    "The iteration for the fixed point, or for its derivative, did not "
    "converge. Make step a contraction near the solution: damp it if it "
    "overshoots, and normalise z if the solution is not unique. If it "
    "contracts slowly, raise max_iterations or tolerance, or use float64."
)
CAPTURED = (
    "step captures a differentiated or batched tensor in a way that "
    "fixed_point cannot follow. Pass it in params (for a module, with "
    "torch.func.functional_call), or detach it if it needs no derivative."
)


def precision(dtype: Any, name: str) -> float:
    """Return the machine epsilon of either framework's dtype."""
    kind = str(dtype).removeprefix("torch.")
    if kind not in ("float32", "float64"):
        raise TypeError(f"Give {name} the dtype float32 or float64.")
    return float(np.finfo(kind).eps)


def check_matrices(a: Any, q: Any) -> None:
    precision(a.dtype, "a and q")
    if a.ndim != 2 or not a.shape == q.shape == a.shape[::-1] or not len(a):
        raise ValueError(
            "Give a and q one shape (n, n), with n ≥ 1. For a batch, use vmap."
        )


def check_step(start: Any, result: Any) -> None:
    found = getattr(result, "shape", None), getattr(result, "dtype", None)
    if found != (start.shape, start.dtype):
        raise ValueError(
            "step must return one array with the shape and dtype of start, "
            f"{start.shape} and {start.dtype}, not {found[0]} and {found[1]}."
        )


def settle_tolerance(start: Any, tolerance: float | None, limit: int) -> float:
    eps = precision(start.dtype, "start")
    if 0 in start.shape:
        raise ValueError("start is empty: give it at least one entry.")
    tolerance = eps**0.8 if tolerance is None else tolerance
    if not (eps <= tolerance < 1 and limit >= 1):
        raise ValueError(
            f"Give max_iterations ≥ 1, and a tolerance from {eps:.1e} to 1."
        )
    return tolerance
