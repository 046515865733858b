"""What the rules with unusual arguments or outputs promise."""

import numpy as np

from adbook.examples.contract import (
    CUSTOM_VJP,
    NO_JVP,
    Case,
    normal,
)

X, Y, V = normal((2, 4), (2, 1), (4,))
MASK = np.array([True, False, True, True])


def top_k(x: np.ndarray, mask: np.ndarray, k: int) -> tuple:
    index = np.argsort(np.where(mask, -x, np.inf))[..., :k]
    return np.take_along_axis(x, index, -1), index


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
        value=lambda *leaves: np.linalg.norm(np.concatenate(leaves, None)),
        wrap=lambda f, xp, x, y, v: f({"w": x, "rest": [y, (v, None)]}),
        unsupported={"torch": NO_JVP},
    ),
    Case("top_k", (X, MASK, 2), value=top_k, unsupported={"torch": NO_JVP}),
    Case(
        "kerr",
        (X[0] + 1j * X[1],),
        value=lambda z: z * np.exp(1j * abs(z) ** 2),
        unsupported={"torch": NO_JVP, "jax": CUSTOM_VJP},
    ),
]
