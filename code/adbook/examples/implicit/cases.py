"""What the fixed point and the Lyapunov solver promise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adbook.examples.contract import Case, Refusal, normal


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
        product = (params["w"] * z[..., None, :]).sum(-1)
        return xp.tanh(product / 8 + params["b"])

    return f(step, {"w": w, "b": b}, xp.zeros_like(b))


def affine(f: Callable, xp: Any, rate: Any, b: Any, start: Any) -> Any:
    return f(lambda z, p: p[0] * z + p[1], (rate, b), start, max_iterations=50)


A, Q = normal((2, 2), (2, 2))
CASES = [
    Case(
        "solve_lyapunov",
        (A / 2, Q),
        value=by_kronecker,
        hard={"mixed scales": (np.diag([0.5, -0.9]), Q * [1e2, 1e-20])},
    ),
    Case(
        "fixed_point",
        normal((2, 2), (2,)),
        value=lambda w, b: equilibrium(repeat, np, w, b),
        wrap=equilibrium,
        jit=True,
        hard={"mixed scales": (np.diag([0.5, 5]), np.array([1, 1e-20]))},
        # The checker compiles with fullgraph=True, which the loop rules out.
        unsupported={"torch": ("jit",)},
    ),
]

# Stable, but with the eigenvalue 0.97 six times over.
CLUSTERED = np.vstack([-np.poly([0.97] * 6)[1:], np.eye(5, 6)])
REFUSALS = [
    Refusal("solve_lyapunov", (CLUSTERED, np.eye(6)), "ill-conditioned"),
    # z + 1 has no fixed point, though from 1e8 on float32 rounds it to z.
    *(
        Refusal(
            "fixed_point",
            tuple(np.array([[1], [1], [start]], np.float32)),
            "did not converge",
            affine,
        )
        for start in (1e6, 1e8)
    ),
]
