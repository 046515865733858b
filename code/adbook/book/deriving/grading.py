"""Mark a reader's VJP against finite differences, and guess the mistake."""

import ast
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from inspect import signature

import numpy as np

from adbook.book.deriving import hints
from adbook.book.deriving.drills import DRILLS, Drill
from adbook.examples.matrices import exercises
from adbook.language import tr
from adbook.playground import Refusal, cleaned, define
from adbook.typeset import number

STEP, TOLERANCE = 1e-6, 1e-6


def same(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return np.isclose(u, v, rtol=TOLERANCE, atol=TOLERANCE)


def jacobian(drill: Drill, i: int) -> np.ndarray:
    """Differentiate in argument i: a row per output, a column per entry."""
    x, before, after = drill.xs[i], drill.xs[:i], drill.xs[i + 1 :]
    columns = [
        drill.f(*before, x + move, *after) - drill.f(*before, x - move, *after)
        for move in STEP * np.eye(x.size).reshape(-1, *x.shape)
    ]
    return np.reshape(columns, (x.size, -1)).T / (2 * STEP)


class Attempt:
    """A reader's VJP on one drill, whose cotangents have these `names`."""

    def __init__(self, drill: Drill, vjp: Callable, names: list[str]) -> None:
        self.drill, self.vjp, self.names = drill, vjp, names
        self.shape = np.shape(drill.f(*drill.xs))
        self.y_bar = np.random.default_rng(1).normal(size=self.shape)

    def __call__(self, y_bar: np.ndarray) -> list[np.ndarray]:
        args = y_bar.reshape(self.shape), *self.drill.xs, *self.drill.extra
        bars = self.vjp(*(x.copy()[()] for x in args))
        if not isinstance(bars, tuple | list) or (
            len(self.names) == 1 and len(bars) > 1 and isinstance(bars, list)
        ):
            bars = [bars]
        arrays = [np.asarray(bar) for bar in bars]
        are_real = all(bar.dtype.kind in "iuf" for bar in arrays)
        if len(arrays) != len(self.names) or not are_real:
            raise Refusal(hints.returning(", ".join(self.names)))
        return arrays

    def matrix(self, i: int) -> np.ndarray:
        """Read off the Jacobian that the VJP stands for, row by row."""
        rows = [self(row)[i].ravel() for row in np.eye(self.y_bar.size)]
        return np.array(rows)

    def expected(self, i: int) -> np.ndarray:
        x_bar = self.y_bar.ravel() @ jacobian(self.drill, i)
        return x_bar.reshape(self.drill.xs[i].shape)

    def is_right_when_symmetric(self, i: int) -> bool:
        def sym(x: np.ndarray) -> np.ndarray:
            return (x + x.T) / 2 if x.ndim == 2 and len(x) == len(x.T) else x

        xs = tuple(map(sym, self.drill.xs))
        drill = Drill(self.drill.f, xs, self.drill.extra)
        twin = Attempt(drill, self.vjp, self.names)
        twin.y_bar = sym(self.y_bar)
        return bool(same(twin(twin.y_bar)[i], twin.expected(i)).all())


def other_signs(source: str) -> Iterator[str]:
    """Yield the code with each of its + and − swapped in turn."""
    tree = ast.parse(cleaned(source))
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(op=ast.Add() | ast.Sub() as sign):
                node.op = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
                yield ast.unparse(tree)
                node.op = sign


def is_one_sign_away(attempt: Attempt, i: int, source: str) -> bool:
    for variant in other_signs(source):
        with (
            suppress(Exception),
            redirect_stdout(None),
            np.errstate(all="ignore"),
        ):
            vjp = define(variant, attempt.vjp.__name__, np=np)
            found = Attempt(attempt.drill, vjp, attempt.names)(attempt.y_bar)
            if same(found[i], attempt.expected(i)).all():
                return True
    return False


def shape_hint(found: np.ndarray, expected: np.ndarray) -> str:
    if found.shape == expected.shape[::-1]:
        return hints.TRANSPOSE()
    if found.ndim > expected.ndim and found.size > expected.size:
        return hints.SUM()
    return hints.SHAPE()


def value_hint(attempt: Attempt, i: int, source: str) -> str:
    found, expected = attempt(attempt.y_bar)[i], attempt.expected(i)
    true, read = jacobian(attempt.drill, i), attempt.matrix(i)
    terms = attempt.y_bar.reshape(-1, 1) * true
    factor = np.vdot(found, expected) / np.vdot(expected, expected)
    if not np.isfinite(found).all():
        return hints.NOT_FINITE()
    if not same(attempt(2 * attempt.y_bar)[i], 2 * found).all():
        return hints.NOT_LINEAR()
    is_negated = same(abs(read), abs(true)).all()
    if is_negated or is_one_sign_away(attempt, i, source):
        return hints.SIGN()
    is_flipped = read.shape == true.T.shape and same(read, true.T).all()
    if is_flipped or attempt.is_right_when_symmetric(i):
        return hints.TRANSPOSE()
    if same(found, factor * expected).all() and abs(factor) > TOLERANCE:
        return hints.factor(number(factor))
    is_one_term = same(found.ravel(), terms).any(axis=0) & (found.ravel() != 0)
    if (is_one_term | same(found, expected).ravel()).all():
        return hints.SUM()
    return hints.TERM()


def respond(name: str, source: str) -> tuple[str, str]:
    """Mark the source of `NAME_vjp`: see `adbook.playground.answer`."""
    drill, function = DRILLS[name], f"{name}_vjp"
    inputs = list(signature(getattr(exercises, function)).parameters)[1:]
    names = [f"{x}_bar" for x in inputs[: len(drill.xs)]]
    return mark(drill, function, names, source)


def mark(
    drill: Drill, function: str, names: list[str], source: str
) -> tuple[str, str]:
    """Mark the `function` of `source`, whose results have these `names`."""
    attempt = Attempt(drill, define(source, function, np=np), names)
    for i, found in enumerate(attempt(attempt.y_bar)):
        expected = attempt.expected(i)
        if found.shape != expected.shape:
            fault = hints.shapes(names[i], found.shape, expected.shape)
            return "wrong", f"{fault}\n{shape_hint(found, expected)}"
        if not same(found, expected).all():
            gaps = np.nan_to_num(abs(found - expected), nan=np.inf)
            at = np.unravel_index(gaps.argmax(), gaps.shape)
            entry = f"{names[i]}[{', '.join(map(str, at))}]"
            values = number(found[at], 6), number(expected[at], 6)
            fault = hints.entries(entry, *values)
            return "wrong", f"{fault}\n{value_hint(attempt, i, source)}"
    return "right", tr(
        "Juste. Tous les coefficients s’accordent avec les différences "
        "finies.",
        "Right. Every entry agrees with finite differences.",
    )
