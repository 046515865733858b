"""What the tuned rules promise, with arguments that broadcast."""

import numpy as np
from scipy.special import gamma, kv

from adbook.examples.contract import Case, Refusal

ARGS = np.array([[0.5], [2.2]]), np.array([0.3, 1.1, 4.0])


def correlation(nu: np.ndarray, u: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        r = 2 * (u / 2) ** nu / gamma(nu) * kv(nu, u)
    return np.where(u == 0, 1.0, r)


CASES = [
    Case(
        "bessel_k",
        ARGS,
        value=kv,
        order=2,
        whole=True,
        hard={"far apart": (ARGS[0], np.array([0.5, 30.0, 499.0]))},
        tolerance=(1e-11, 1e-3),
    ),
    Case(
        "matern_correlation",
        ARGS,
        value=correlation,
        order=2,
        whole=True,
        hard={"edges": (np.array([[0.11], [49.0]]), np.array([0.05, 9, 400]))},
    ),
]

REFUSALS = [
    Refusal("bessel_k", (np.array(70.0), np.array(1.0)), "nu <= 50"),
    Refusal("bessel_k", (np.array(1.5), np.array([1.0, 0.0])), "0.001 <= x"),
    Refusal("matern_correlation", (np.array(0.0), ARGS[1]), "0.1 <= nu"),
    Refusal("matern_correlation", (np.array(1.5), -ARGS[1]), "0 <= u"),
]
