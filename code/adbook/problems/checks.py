"""Run the lines that a key prints, and compare with finite differences."""

from collections.abc import Iterable
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from adbook.book.rules.formulas import FUNCTIONS, Values
from adbook.book.rules.verify import WrongFormula
from adbook.problems.algebra import Line
from adbook.problems.program import Program

SIZES = {"m": 5, "n": 4, "p": 3}
STEP, TOLERANCE = 1e-6, 1e-6


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<formula>", "eval")


def evaluate(expression: str, values: Values) -> Any:
    return eval(_compiled(expression), dict(FUNCTIONS), values)


def run(lines: Iterable[Line], values: Values) -> dict[str, Any]:
    known = dict(values)
    for name, expression in lines:
        known[name] = evaluate(expression, known)
    return known


def agree(found: Any, expected: Any) -> bool:
    if np.shape(found) != np.shape(expected):
        return False
    scale = 1 + np.max(np.abs(expected))
    return bool(np.max(np.abs(found - expected)) <= TOLERANCE * scale)


def require(found: Any, expected: Any, what: str) -> None:
    if not agree(found, expected):
        raise WrongFormula(f"{what} disagrees with finite differences.")


def tangents(program: Program, point: Values, dots: Values) -> dict[str, Any]:
    """Estimate every tangent, when the inputs move along `dots`."""
    after, before = (
        run(program.value, {**point, **moved})
        for h in (STEP, -STEP)
        for moved in [{x: point[x] + h * dot for x, dot in dots.items()}]
    )
    return {
        f"{name}_dot": (after[name] - before[name]) / (2 * STEP)
        for name in (*dots, *dict(program.value))
    }


def cotangent(program: Program, values: Values, name: str) -> np.ndarray:
    """Estimate the cotangent of an input or a node, entry by entry."""
    order = [left for left, _ in program.value]
    later = program.value[order.index(name) + 1 if name in order else 0 :]
    x, y = values[name], program.output

    def loss(moved: np.ndarray) -> float:
        found = run(later, {**values, name: moved})[y]
        return float(np.vdot(values[f"{y}_bar"], found))

    moves = STEP * np.eye(np.size(x)).reshape(-1, *np.shape(x))
    slopes = [(loss(x + move) - loss(x - move)) / (2 * STEP) for move in moves]
    return np.reshape(slopes, np.shape(x))


def check(program: Program, values: Values) -> dict[str, Any]:
    """Check each line of the JVP and of the VJP, and return all the values.

    `values` has the inputs, their tangents and the output's cotangent.
    """
    known = run(program.value, values)
    dots = {x: known[f"{x}_dot"] for x in program.variables}
    expected = tangents(program, known, dots)
    for step in program.steps:
        for name, expression in (*step.working, step.jvp):
            known[name] = evaluate(expression, known)
            require(known[name], expected[name], f"{name} = {expression}")
    for name, expression in program.vjp:
        known[name] = evaluate(expression, known)
        estimate = cotangent(program, known, name.removesuffix("_bar"))
        require(known[name], estimate, f"{name} = {expression}")
    return known


def random_values(program: Program, seed: int = 0) -> dict[str, Any]:
    """Draw what `check` needs. No sheet prints these numbers."""
    rng, values = np.random.default_rng(seed), dict[str, Any](SIZES)
    for x, domain in program.inputs.items():
        values[x] = domain.draw(SIZES, rng)
        if x.isupper() and domain.kind == "real":
            values[x] = values[x] / 2  # or activations saturate
    for x in program.variables:
        values[f"{x}_dot"] = rng.normal(size=np.shape(values[x]))
    y = run(program.value, values)[program.output]
    return values | {f"{program.output}_bar": rng.normal(size=np.shape(y))}
