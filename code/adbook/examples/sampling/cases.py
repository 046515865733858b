"""What `von_mises` promises.

Alone, its value does not depend on the concentration. Given quantiles it does,
and since it discards their derivative, only the rule can supply the right one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from adbook.examples.contract import Case, Refusal
from adbook.examples.sampling.quantiles import quantiles


def at_quantiles(f: Callable, xp: Any, kappa: Any) -> Any:
    real = kappa * 1.0
    if xp.__name__ == "torch":
        return f(quantiles(xp, real), kappa[..., None])
    from adbook.examples.sampling.jax_quantiles import outside_quantiles

    return f(outside_quantiles(real), kappa[..., None])


CASES = [
    Case(
        "von_mises",
        (np.array([0.4, 6.0]),),
        value=lambda kappa: quantiles(np, kappa),
        wrap=at_quantiles,
        hard={"flat and sharp": (np.array([1e-3, 1e4]),)},
        jit=True,
    )
]

REFUSALS = [
    Refusal(
        "von_mises",
        (np.array([1.0, bad]), np.array([0.5, -0.2])),
        "finite and >= 0",
        wrap=lambda f, xp, kappa, draws: f(draws, kappa),
    )
    for bad in (-1.0, np.inf)
]
