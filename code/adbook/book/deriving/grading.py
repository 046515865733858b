"""Mark a reader's VJP against finite differences, and find the mistake."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext, redirect_stdout, suppress
from dataclasses import dataclass, field
from inspect import signature
from itertools import islice, permutations
from typing import Any

import numpy as np

from adbook.book.deriving import hints, repairs
from adbook.book.deriving.drills import POINTS, Drill
from adbook.examples.matrices import exercises
from adbook.explanations import meaning
from adbook.playground import (
    EndlessLoop,
    Explained,
    Refusal,
    define,
    load,
    parse,
)
from adbook.typeset import number

STEP, TOLERANCE, NOISE = 1e-6, 2e-6, 1e-8
TRIES, TURNS = 2000, 5000  # repairs to try, and turns of loops in each


def close(found: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return abs(found - expected) <= TOLERANCE * abs(expected).max() + NOISE


def same(found: np.ndarray, expected: np.ndarray) -> bool:
    return found.shape == expected.shape and bool(close(found, expected).all())


def jacobian(drill: Drill, i: int) -> np.ndarray:
    """Differentiate in argument i: a row per output, a column per entry."""
    x, before, after = drill.xs[i], drill.xs[:i], drill.xs[i + 1 :]
    columns = [
        drill.f(*before, x + move, *after) - drill.f(*before, x - move, *after)
        for move in STEP * np.eye(x.size).reshape(-1, *x.shape)
    ]
    return np.reshape(columns, (x.size, -1)).T / (2 * STEP)


class Trial:
    """A drill with a cotangent, and the results that a VJP must give."""

    def __init__(self, drill: Drill, y_bar: np.ndarray | None = None) -> None:
        shape = np.shape(drill.f(*drill.xs))
        if y_bar is None:
            seed = [drill.xs[0].size, 1]  # unlike any that drew a point
            y_bar = np.random.default_rng(seed).normal(size=shape)
        self.drill, self.y_bar = drill, y_bar
        self.jacobians = [jacobian(drill, i) for i in range(len(drill.xs))]
        self.expected = [
            (y_bar.ravel() @ matrix).reshape(x.shape)
            for matrix, x in zip(self.jacobians, drill.xs, strict=True)
        ]

    def arguments(self) -> list[Any]:
        """Return copies, which the reader's code may overwrite."""
        args = self.y_bar, *self.drill.xs, *self.drill.extra
        return [x.copy()[()] for x in args]

    def symmetric(self) -> "Trial":
        def sym(x: np.ndarray) -> np.ndarray:
            return (x + x.T) / 2 if x.ndim == 2 and len(x) == len(x.T) else x

        xs, extra = tuple(map(sym, self.drill.xs)), self.drill.extra
        return Trial(Drill(self.drill.f, xs, extra), sym(self.y_bar))


@dataclass
class Question:
    """Write `function(*parameters)`, with the names in `given` defined."""

    function: str
    parameters: list[str]
    trials: list[Trial]
    given: dict[str, Any] = field(default_factory=lambda: {"np": np})

    @property
    def names(self) -> list[str]:
        count = len(self.trials[0].expected)
        return [f"{x}_bar" for x in self.parameters[1 : count + 1]]

    def call(self, vjp: Callable, args: list[Any]) -> list[np.ndarray]:
        """Return the VJP's results, as one array for each of `names`."""
        bars, count = vjp(*args), len(self.names)
        is_vector = isinstance(bars, list) and count == 1 and len(bars) > 1
        if is_vector or not isinstance(bars, tuple | list):
            bars = [bars]
        if all(bar is None for bar in bars[count:]):  # as in PyTorch
            bars = bars[:count]
        with suppress(ValueError):  # rows of unequal lengths
            arrays = [np.asarray(bar) for bar in bars]
            are_real = all(bar.dtype.kind in "iuf" for bar in arrays)
            if len(arrays) == count and are_real:
                return arrays
        raise Refusal(hints.returning(", ".join(self.names)))

    def is_right(self, vjp: Callable, results: Iterable[int]) -> bool:
        """Tell whether the results of these ranks pass every trial."""
        for trial in self.trials:
            found = self.call(vjp, trial.arguments())
            if not all(same(found[i], trial.expected[i]) for i in results):
                return False
        return True

    def mend(
        self, source: str, results: list[int], only: str = ""
    ) -> tuple[str, int] | None:
        """Return the kind and line of a change that mends these results."""
        tree, given = parse(source), self.given | repairs.GIVEN
        for change in islice(repairs.changes(tree, only), TRIES):
            with suppress(Exception, EndlessLoop), redirect_stdout(None):
                if self.is_right(
                    load(tree, self.function, given, TURNS), results
                ):
                    return change
        return None

    def repair(self, source: str, results: list[int]) -> str:
        """Return the hint of a change that mends these results, if any."""
        if not (change := self.mend(source, results)):
            return ""
        # u * v may be short of a sum or of an axis, or stand for another
        # product. The code cannot tell which was meant, so both are given.
        is_unclear = change[0] in ("sum", "column")
        other = is_unclear and self.mend(source, results, "product")
        return hints.repaired(*change) + (hints.also(*other) if other else "")


def shape_hint(found: np.ndarray, expected: np.ndarray) -> str:
    for values in (found, found[..., None]):
        with suppress(ValueError):
            if same(np.broadcast_to(values, expected.shape), expected):
                return hints.COPY()
    if found.ndim > expected.ndim and found.size > expected.size:
        return hints.MAYBE_SUM()
    return hints.SHAPE()


def value_hint(question: Question, vjp: Callable, trial: Trial, i: int) -> str:
    """Return what the behaviour of result i shows, if its shape is right."""

    def pull(y_bar: np.ndarray, at: Trial = trial) -> np.ndarray:
        y_bar = y_bar.reshape(at.y_bar.shape).copy()[()]
        return question.call(vjp, [y_bar, *at.arguments()[1:]])[i]

    found, expected = pull(trial.y_bar), trial.expected[i]
    if not np.isfinite(found).all():
        return hints.NOT_FINITE()
    if not same(pull(2 * trial.y_bar), 2 * found):
        return hints.NOT_LINEAR()
    true = trial.jacobians[i]
    read = np.array([pull(row).ravel() for row in np.eye(len(true))])
    if same(abs(read), abs(true)):
        return hints.SIGN()
    if same(read, true.T):
        return hints.JVP()
    factor = np.vdot(found, expected) / np.vdot(expected, expected)
    if same(found, factor * expected) and abs(factor) > TOLERANCE:
        return hints.factor(number(factor))
    twin = trial.symmetric()
    if same(pull(twin.y_bar, twin), twin.expected[i]):
        return hints.MAYBE_TRANSPOSE()
    terms = trial.y_bar.reshape(-1, 1) * true
    is_term = close(found.ravel(), terms).any(axis=0) & (found.ravel() != 0)
    if (is_term | close(found, expected).ravel()).all():
        return hints.MAYBE_SUM()
    return hints.UNKNOWN()


def fault(name: str, found: np.ndarray, expected: np.ndarray) -> str:
    """Return the wrong shape, or else the entry that differs most."""
    if found.shape != expected.shape:
        return hints.shapes(name, found.shape, expected.shape)
    gaps = np.nan_to_num(abs(found - expected), nan=np.inf)
    at = np.unravel_index(gaps.argmax(), gaps.shape)
    entry = f"{name}[{', '.join(map(str, at))}]"
    return hints.entries(entry, number(found[at], 6), number(expected[at], 6))


def diagnose(
    question: Question, source: str, trial: Trial, found: list[np.ndarray]
) -> str:
    """Return the first fault in what was found, and the hint that fits."""
    are_right = list(map(same, found, trial.expected))
    i = are_right.index(False)
    text = fault(question.names[i], found[i], trial.expected[i]) + "\n"
    if any(all(map(same, p, trial.expected)) for p in permutations(found)):
        return text + hints.order(", ".join(question.names))
    if same(found[i].ravel(), trial.expected[i].ravel()):
        return text + hints.RESHAPE()
    # Best is a change that mends everything. With several mistakes, one that
    # mends this result and spoils no other will do.
    every = list(range(len(found)))
    some = [j for j in every if j == i or are_right[j]]
    if hint := question.repair(source, every) or (
        some != every and question.repair(source, some)
    ):
        return text + hint
    if trial is not question.trials[0]:
        return text + hints.OTHER_POINT()
    if found[i].shape != trial.expected[i].shape:
        return text + shape_hint(found[i], trial.expected[i])
    with suppress(Exception, EndlessLoop):
        vjp = define(source, question.function, **question.given)
        return text + value_hint(question, vjp, trial, i)
    return text + hints.UNKNOWN()


def mark(question: Question, source: str) -> tuple[str, str]:
    """Return the verdict on the reader's code, and what to say."""
    vjp = define(source, question.function, **question.given)
    try:
        signature(vjp).bind(*question.parameters)
    except TypeError:
        raise Refusal(hints.taking(", ".join(question.parameters))) from None
    verdict, text = "right", hints.RIGHT()
    for trial in question.trials:
        args, is_first = trial.arguments(), trial is question.trials[0]
        try:
            with nullcontext() if is_first else redirect_stdout(None):
                found = question.call(vjp, args)
        except (ValueError, TypeError, IndexError) as error:
            every = list(range(len(trial.expected)))
            hint = question.repair(source, every)
            hint = hint or ("" if is_first else hints.OTHER_POINT())
            raise Explained(f"{meaning(error)}\n{hint}".strip()) from error
        if not all(map(same, found, trial.expected)):
            with redirect_stdout(None):
                text = diagnose(question, source, trial, found)
            verdict = "wrong"
            break
    states = zip(question.parameters, args, trial.arguments(), strict=True)
    if changed := [x for x, u, v in states if not np.array_equal(u, v)]:
        text += "\n" + hints.overwritten(", ".join(changed))
    return verdict, text


def respond(name: str, source: str) -> tuple[str, str]:
    """Mark the source of `NAME_vjp`: see `adbook.playground.answer`."""
    function = f"{name}_vjp"
    parameters = list(signature(getattr(exercises, function)).parameters)
    trials = [Trial(drills[name]) for drills in POINTS]
    return mark(Question(function, parameters, trials), source)
