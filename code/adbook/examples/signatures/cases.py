"""What the rules with unusual arguments or outputs promise."""

import math
from typing import Any

import numpy as np

from adbook.examples.contract import (
    CUSTOM_VJP,
    NO_JVP,
    Case,
    Refusal,
    normal,
)

X, Y, V = normal((2, 4), (2, 1), (4,))
MASK = np.array([True, False, True, True])


def untied(y: Any, index: Any) -> tuple:
    """Erase the indices of two equal values, where any choice is right."""
    return y, index * (y[..., :1] != y[..., 1:])


def top_k(x: np.ndarray, mask: np.ndarray, k: int) -> tuple:
    """A NaN comes first, so that it is seen."""
    rank = np.where(np.isnan(x), -np.inf, -x)
    index = np.argsort(np.where(mask, rank, np.inf))[..., :k]
    return untied(np.take_along_axis(x, index, -1), index)


def norm(*leaves: np.ndarray) -> float:
    return math.hypot(*np.concatenate(leaves, None))


CASES = [
    Case(
        "polar",
        (X, Y),
        value=lambda x, y: (abs(x + 1j * y), np.angle(x + 1j * y)),
        unsupported={"jax": CUSTOM_VJP},
    ),
    Case(
        "global_norm",
        (X, Y, V),
        value=lambda *leaves: np.asarray(norm(*leaves)),
        vjp=lambda n_bar, *xs: tuple(n_bar * x / norm(*xs) for x in xs),
        wrap=lambda f, xp, x, y, v: f({"w": x, "rest": [y, (v, None)]}),
        unsupported={"torch": NO_JVP},
        whole=True,
        hard={
            "squares overflow": (1e200 * X, 1e190 * Y, V),
            "squares underflow": (1e-200 * X, 1e-210 * Y, 0 * V),
            "an empty leaf": (X, Y, V[:0]),
        },
    ),
    Case(
        "top_k",
        (X, MASK, 2),
        value=top_k,
        wrap=lambda f, xp, *args: untied(*f(*args)),
        unsupported={"torch": NO_JVP},
        hard={"a mask of 0 and 1": (X, MASK.astype(int), 2)},
    ),
    Case(
        "kerr",
        (X[0] + 1j * X[1],),
        value=lambda z: z * np.exp(1j * abs(z) ** 2),
        unsupported={"torch": NO_JVP, "jax": CUSTOM_VJP},
    ),
]

REFUSALS = [
    Refusal("top_k", (V, np.where(MASK, 0, -np.inf), 1), "additive"),
    Refusal("top_k", (V, np.where(MASK, 0, -10_000), 1), "additive"),
    Refusal("top_k", (V, np.zeros(4), 1), "additive"),
    Refusal("kerr", (1e9 * V,), "phase"),
]
