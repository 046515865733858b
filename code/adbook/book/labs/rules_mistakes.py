"""What the usual mistakes of the first lab return, each with its own hint."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from adbook.display.grading import Mistake

_DIAGONAL = (
    "Vous n'avez gardé que la diagonale de J. Or y[i] dépend de tous les "
    "x[j] où j ≤ i : il faut une somme.",
    "You kept only the diagonal of J. But y[i] depends on every x[j] with "
    "j ≤ i, so a sum is needed.",
)


def _factors(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    w = np.exp(np.maximum(x - x.max(-1, keepdims=True), -300))
    return w, w.cumsum(-1)


def _tails(x: np.ndarray) -> np.ndarray:
    return np.flip(np.flip(x, -1).cumsum(-1), -1)


def in_jvp(x: np.ndarray, v: np.ndarray) -> Iterator[Mistake]:
    w, s = _factors(x)
    yield w * v / s, *_DIAGONAL
    yield (
        w * _tails(v / s),
        "C'est le VJP. Le JVP somme sur les j ≤ i.",
        "This is the VJP. The JVP sums over j ≤ i.",
    )
    yield (
        (w * v / s).cumsum(-1),
        "exp(−y[i]) dépend de i, non de j : sortez-le de la somme.",
        "exp(−y[i]) depends on i, not on j: take it out of the sum.",
    )


def in_vjp(x: np.ndarray, v: np.ndarray) -> Iterator[Mistake]:
    w, s = _factors(x)
    yield w * v / s, *_DIAGONAL
    yield (
        (w * v).cumsum(-1) / s,
        "C'est le JVP. Transposez J, qui est triangulaire.",
        "This is the JVP. Transpose J, which is triangular.",
    )
    yield (
        w * (v / s).cumsum(-1),
        "x[j] agit sur les y[i] où i ≥ j : sommez à partir de la fin.",
        "x[j] affects the y[i] with i ≥ j: sum from the end.",
    )
    yield (
        w * np.flip(v / s, -1).cumsum(-1),
        "Après la somme cumulée, remettez le tableau à l'endroit.",
        "After the cumulative sum, flip the array back.",
    )
    yield (
        w / s * _tails(v),
        "exp(−y[i]) dépend de i : il reste dans la somme.",
        "exp(−y[i]) depends on i, so it stays inside the sum.",
    )


def in_gap(a: float, b: float) -> Iterator[Mistake]:
    size = abs(a) + abs(b)
    yield (
        0.0,
        "Un écart nul : b doit venir du `vjp` reçu en argument, a du `jvp`.",
        "No gap: b must come from the `vjp` argument, and a from `jvp`.",
    )
    yield (
        -abs(a - b) / size,
        "Prenez la valeur absolue de a − b, de a et de b.",
        "Take the absolute values of a − b, of a and of b.",
    )
    for divisor in 1, abs(a), abs(b), size / 2:
        yield (
            abs(a - b) / divisor,
            "Divisez l'écart par |a| + |b|.",
            "Divide the gap by |a| + |b|.",
        )


def in_order(got: Any, order: int) -> Iterator[Mistake]:
    """An observed order is only approximate, so match it loosely."""
    base = "Prenez le logarithme en base 2.", "Take the logarithm in base 2."
    for value, *hint in (
        (order * np.log(2), *base),
        (order * np.log10(2), *base),
        (2.0**order, *base),
        (
            -order,
            "Le rapport est à l'envers : divisez r(h) par r(h / 2).",
            "The ratio is upside down: divide r(h) by r(h / 2).",
        ),
        (
            0,
            "Le reste ne décroît pas : multipliez le JVP par h.",
            "The remainder does not shrink: multiply the JVP by h.",
        ),
    ):
        if np.allclose(got, value, atol=0.02):
            yield got, hint[0], hint[1]
