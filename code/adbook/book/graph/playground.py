"""Run a reader's function through both engines, and finite differences."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from adbook.language import tr
from adbook.playground import Refusal, define
from adbook.scratch import dual, tape
from adbook.typeset import number

START = """\
def f(x, y):
    z = x * y
    return tanh(z) + z * x


point = 0.5, 2.0
"""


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
    return [float(x) for x in values]


def respond(name: str, source: str) -> tuple[str, str]:
    """Differentiate `f` at `point`: see `adbook.playground.answer`."""
    f = define(source, "f", tanh=tanh)
    point = _point(f)
    if not isinstance(value := f(*point), Real):
        raise Refusal(
            tr("f doit renvoyer un nombre.", "f must return one number.")
        )
    n = len(point)
    try:
        nodes = tape.trace(f, *point)[0]
    except TypeError as error:
        limit = tr(
            "Ces moteurs ne connaissent que +, -, * et tanh. Écrivez x * x "
            "plutôt que x**2, et ne testez pas de valeur.",
            "These engines know only +, -, * and tanh. Write x * x rather "
            "than x**2, and do not test a value.",
        )
        raise Refusal(f"{limit}\nTypeError: {error}") from error
    ways = [[float(i == j) for j in range(n)] for i in range(n)]
    rows = {
        tr("valeur", "value"): [value],
        tr("mode direct", "forward mode"): [
            dual.jvp(f, point, way)[1] for way in ways
        ],
        tr("mode inverse", "reverse mode"): tape.grad(f, *point),
        tr("différences finies", "finite differences"): [
            slope(f, point, way) for way in ways
        ],
    }
    lines = [
        tr(f"{title} : ", f"{title}: ") + "  ".join(number(x, 6) for x in row)
        for title, row in rows.items()
    ]
    lines += ["", tr("bande :", "tape:")] + [
        f"v{i} = {op}({', '.join(f'v{j}' for j in inputs)}) = {number(y, 6)}"
        for i, (op, inputs, y) in enumerate(nodes[:20])
    ]
    return "", "\n".join(lines + ["…"] * (len(nodes) > 20))
