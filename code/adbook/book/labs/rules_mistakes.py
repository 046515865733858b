"""What the usual mistakes of the first lab return, each with its own hint."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from adbook.display.grading import Mistake

_SIGN = (
    "Le signe du second terme est faux : y = x − log Σ exp(x).",
    "The second term has the wrong sign: y = x − log Σ exp(x).",
)
_MISSING = (
    "Il manque la dérivée du terme − log Σ exp(x).",
    "The derivative of the term − log Σ exp(x) is missing.",
)
_DIAGONAL = (
    "Vous n'avez gardé que la diagonale de J. Chaque y[i] dépend de tous les "
    "x[j] : il faut une somme.",
    "You kept only the diagonal of J. Each y[i] depends on every x[j], so a "
    "sum is needed.",
)
_SOFTMAX = (
    "C'est la règle du softmax p, et non de son logarithme y.",
    "This is the rule of the softmax p, not of its logarithm y.",
)
_LOGARITHM = (
    "Vous employez y à la place de p = exp(y).",
    "You use y in place of p = exp(y).",
)
_WHOLE = (
    "Votre somme porte sur tout le lot : sommez sur le seul dernier axe.",
    "Your sum runs over the whole batch: sum over the last axis alone.",
)
_DROPPED = (
    "La somme a perdu son axe, et mélange les lignes du lot : conservez-le "
    "avec `keepdims=True`.",
    "The sum has lost its axis, and mixes the rows of the batch: keep it "
    "with `keepdims=True`.",
)


def _sum(x: np.ndarray) -> np.ndarray:
    return x.sum(-1, keepdims=True)


def in_jvp(x: np.ndarray, v: np.ndarray) -> Iterator[Mistake]:
    p = softmax(x, -1)
    yield v + _sum(p * v), *_SIGN
    yield v, *_MISSING
    yield v - p * v, *_DIAGONAL
    yield p * (v - _sum(p * v)), *_SOFTMAX
    yield v - _sum(log_softmax(x, -1) * v), *_LOGARITHM
    yield (
        v - p * _sum(v),
        "C'est le VJP. Dans le JVP, p est à l'intérieur de la somme.",
        "This is the VJP. In the JVP, p is inside the sum.",
    )
    for total in _sum(v), _sum(v) / v.shape[-1]:
        yield (
            v - total,
            "Dans la somme, chaque x_dot[j] doit être pondéré par p[j].",
            "In the sum, each x_dot[j] must be weighted by p[j].",
        )
    yield (
        v - p,
        "Un JVP est linéaire : chaque terme doit contenir x_dot.",
        "A JVP is linear: every term must contain x_dot.",
    )
    yield v - (p * v).sum(), *_WHOLE
    if x.shape == x.shape[-1:] * 2:
        yield v - (p * v).sum(-1), *_DROPPED


def in_vjp(x: np.ndarray, v: np.ndarray) -> Iterator[Mistake]:
    p = softmax(x, -1)
    yield v + p * _sum(v), *_SIGN
    yield v, *_MISSING
    yield v - p * v, *_DIAGONAL
    yield p * (v - _sum(p * v)), *_SOFTMAX
    yield v - log_softmax(x, -1) * _sum(v), *_LOGARITHM
    yield (
        v - _sum(p * v),
        "C'est le JVP. Transposez J, qui n'est pas symétrique.",
        "This is the JVP. Transpose J, which is not symmetric.",
    )
    yield (
        v - _sum(v),
        "Il manque le facteur p devant la somme.",
        "The factor p is missing in front of the sum.",
    )
    yield (
        v - p,
        "La somme de y_bar ne vaut pas toujours 1.",
        "The sum of y_bar is not always 1.",
    )
    yield v - p * v.sum(), *_WHOLE
    if x.shape == x.shape[-1:] * 2:
        yield v - p * v.sum(-1), *_DROPPED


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
