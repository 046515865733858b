"""What the fused loss promises."""

import numpy as np
from scipy.special import log_softmax

from adbook.examples.contract import Case, Refusal, normal


def value(hidden: np.ndarray, weight: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Compute the loss from the whole matrix of logits."""
    (rows,) = np.nonzero(y != -100)
    return -log_softmax(hidden @ weight.T, 1)[rows, y[rows]].mean()


HIDDEN, WEIGHT = normal((5, 2), (3, 2))
LABELS = np.array([2, 0, -100, 1, 2])
FAR = WEIGHT + np.array([1000, 0])

CASES = [
    Case(
        "linear_cross_entropy",
        (HIDDEN, WEIGHT, LABELS),
        value=value,
        wrap=lambda f, xp, *args: f(*args, chunk=3),
        hard={"logits near 1000": (HIDDEN / 10 + 1, FAR, LABELS)},
    )
]

REFUSALS = [
    Refusal("linear_cross_entropy", args, cause)
    for args, cause in [
        ((HIDDEN, WEIGHT, LABELS + 3 * (LABELS == 0)), "from 0 to 2"),
        ((1e200 * HIDDEN, 1e200 * WEIGHT, LABELS), "overflow"),
    ]
]
