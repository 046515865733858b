"""What the transport plan promises."""

import numpy as np

from adbook.examples.contract import Case, Refusal
from adbook.examples.sinkhorn.problems import clouds


def unpack(x: np.ndarray) -> tuple:
    """Split one array into four arguments, which JAX would compile apart."""
    cost = x[..., :6].reshape(*x.shape[:-1], 2, 3)
    return cost, x[..., 6:8], x[..., 8:11], x[..., 11]


def plan(x: np.ndarray) -> np.ndarray:
    cost, a, b, epsilon = unpack(x)
    p = np.exp((cost.min() - cost) / epsilon)
    for _ in range(100):
        p *= (a / a.sum() / p.sum(1))[:, None]
        p *= b / b.sum() / p.sum(0)
    return p


COST, A, B, _ = clouds(2, 3)
CASES = [
    Case(
        "transport_plan",
        (np.hstack([COST.ravel(), 3 * A, B / 2, 0.3]),),
        value=plan,
        wrap=lambda f, xp, x: f(*unpack(x)),
        hard={
            "counts": (np.hstack([COST.ravel(), 1, 1e9, 1e6 * B, 0.3]),),
            "offset": (np.hstack([COST.ravel() + 300, A, B, 0.3]),),
        },
    )
]
REFUSALS = [
    Refusal("transport_plan", (COST, A * [1, 0], B, 0.3), "no mass"),
    Refusal("transport_plan", (COST + 1e13, A, B, 0.3), "rounding"),
]
