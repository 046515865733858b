"""What the fixed point and the Lyapunov solver promise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adbook.examples.contract import Case, normal


def by_kronecker(a: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Solve Lyapunov's equation as a system of n² unknowns."""
    matrix = np.eye(q.size) - np.kron(a, a)
    return np.linalg.solve(matrix, q.ravel()).reshape(q.shape)


def repeat(step: Callable, params: Any, z: np.ndarray) -> np.ndarray:
    for _ in range(60):
        z = step(z, params)
    return z


def equilibrium(f: Callable, xp: Any, w: Any, b: Any) -> Any:
    def step(z: Any, params: dict) -> Any:
        return xp.tanh(params["w"] @ z / 8 + params["b"])

    return f(step, {"w": w, "b": b}, xp.zeros_like(b))


A, Q = normal((2, 2), (2, 2))
CASES = [
    Case(
        "solve_lyapunov",
        (A / 2, Q),
        value=by_kronecker,
    ),
    Case(
        "fixed_point",
        normal((2, 2), (2,)),
        value=lambda w, b: equilibrium(repeat, np, w, b),
        wrap=equilibrium,
        jit=True,
        # The checker compiles with fullgraph=True, which the loop rules out.
        unsupported={"torch": ("jit",)},
    ),
]
