"""Run a reader's function through both engines, and finite differences."""

import math
import re
from collections.abc import Callable, Sequence
from inspect import signature
from numbers import Real
from typing import Any

from adbook.language import NBSP, tr
from adbook.playground import Explained, Refusal, define
from adbook.scratch import dual, tape
from adbook.typeset import number

START = """\
def f(x, y):
    z = x * y
    return tanh(z) + z * x


point = 0.5, 2.0
"""
# A pattern of Python's message, and what to say in French and in English.
LIMITS = [
    (
        r"for (?://?|%)=?:",
        "Ils ne savent pas diviser : écrivez 0.5 * x plutôt que x / 2.",
        "They cannot divide: write 0.5 * x rather than x / 2.",
    ),
    (
        r"for (?:\*\*|\^)",
        "Ils n’ont pas de puissance : écrivez x * x plutôt que x**2.",
        "They have no powers: write x * x rather than x**2.",
    ),
    (
        r"not supported between|cannot be tested",
        "Ils ne savent ni comparer ni tester une valeur.",
        "They cannot compare or test a value.",
    ),
    (
        r"\b(?:Var|Dual)\b",
        "Cette opération n’en fait pas partie.",
        "This operation is not among them.",
    ),
]


def tanh(x: Any) -> Any:
    return dual.tanh(x) if isinstance(x, dual.Dual) else tape.tanh(x)


def slope(f: Callable, point: Sequence[float], way: Sequence[float]) -> float:
    h = 1e-6 * max(1, *(abs(x * v) for x, v in zip(point, way, strict=True)))
    ahead, behind = (
        f(*(x + step * v for x, v in zip(point, way, strict=True)))
        for step in (h, -h)
    )
    return (ahead - behind) / (2 * h)


def _point(f: Any) -> list[float]:
    given = f.__globals__.get("point")
    values = given if isinstance(given, tuple | list) else [given]
    if not values or not all(isinstance(x, Real) for x in values):
        raise Refusal(
            tr(
                "Donnez un nombre par argument, par exemple point = 0.5, 2.0",
                "Give one number per argument, such as point = 0.5, 2.0",
            )
        )
    try:
        signature(f).bind(*values)
    except TypeError:
        raise Refusal(
            tr(
                "point doit contenir un nombre par argument de f.",
                "point must hold one number per argument of f.",
            )
        ) from None
    return [float(x) for x in values]


def _limit(error: Exception) -> str:
    """Return what the engines lack, if that is the cause of the error."""
    if isinstance(error, NameError):
        if error.name and callable(getattr(math, error.name, None)):
            return tr(
                f"La fonction {error.name} n’en fait pas partie.",
                f"The function {error.name} is not among them.",
            )
        return ""
    found = (tr(fr, en) for p, fr, en in LIMITS if re.search(p, str(error)))
    return next(found, "")


def respond(name: str, source: str) -> tuple[str, str]:
    """Differentiate `f` at `point`: see `adbook.playground.answer`."""
    try:
        return "", _report(define(source, "f", tanh=tanh))
    except (NameError, TypeError, AttributeError) as error:
        if not (limit := _limit(error)):
            raise
        known = tr(
            "Ces moteurs ne connaissent que +, -, * et tanh.",
            "These engines know only +, -, * and tanh.",
        )
        raise Explained(f"{known} {limit}") from error


def _report(f: Callable) -> str:
    point = _point(f)
    if not isinstance(value := f(*point), Real):
        raise Refusal(
            tr("f doit renvoyer un nombre.", "f must return one number.")
        )
    n, nodes = len(point), tape.trace(f, *point)[0]
    ways = [[float(i == j) for j in range(n)] for i in range(n)]
    rows = {
        tr("mode direct", "forward mode"): [
            dual.jvp(f, point, way)[1] for way in ways
        ],
        tr("mode inverse", "reverse mode"): tape.grad(f, *point),
        tr("différences finies", "finite differences"): [
            slope(f, point, way) for way in ways
        ],
    }
    names = []
    for x, given in signature(f).bind(*point).arguments.items():
        is_starred = isinstance(given, tuple)
        names += (
            [f"{x}[{i}]" for i in range(len(given))] if is_starred else [x]
        )
    lines = [tr("valeur : ", "value: ") + f"f = {number(value, 6)}"]
    for title, row in rows.items():
        pairs = zip(names, row, strict=True)
        slopes = (f"∂f/∂{x}{NBSP}={NBSP}{number(d, 6)}" for x, d in pairs)
        lines += [
            tr(f"{title} : ", f"{title}: ") + tr(" ; ", "; ").join(slopes)
        ]
    lines += ["", tr("bande :", "tape:")] + [
        f"v{i} = {op}({', '.join(f'v{j}' for j in inputs)}) = {number(y, 6)}"
        for i, (op, inputs, y) in enumerate(nodes[:20])
    ]
    return "\n".join(lines + ["…"] * (len(nodes) > 20))
