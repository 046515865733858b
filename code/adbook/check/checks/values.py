"""Try other values of the floating and the integer arguments."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from adbook.check.checks import search, shapes
from adbook.check.checks.search import NOTHING, Trial
from adbook.check.finding import Finding
from adbook.check.numerics.probe import Probe, is_hermitian
from adbook.check.numerics.tolerances import USUAL_MASK, is_half
from adbook.check.subject import points
from adbook.check.subject.points import Point
from adbook.check.subject.problem import Problem
from adbook.check.text import words
from adbook.check.text.causes import Cause

Change = tuple[Point, str, int]  # with its condition, and the order to judge
MOST_ALONE = 4  # arrays changed one or two at a time
LARGE, HUGE, TINY = 8.0, 1e3, 1e-6  # exp(HUGE) overflows even in float64
PAIRS = (0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)
IGNORE_LABELS = -100, -1, 255


def _with_entry(value: float, x: np.ndarray) -> np.ndarray:
    x = x.copy()
    x.flat[0] = value  # on the diagonal, so a Hermitian matrix stays one
    return x


def _scaled(factor: float, x: np.ndarray) -> np.ndarray:
    return np.where(np.abs(x) < USUAL_MASK, factor * x + 0, x)


def _negative(epsilon: float, x: np.ndarray) -> np.ndarray:
    return -x if is_hermitian(x, epsilon) else -np.abs(x).astype(x.dtype)


def _name(problem: Problem, i: int) -> str:
    return problem.call.slots[i].short


def _in_one_array(problem: Problem, given: Point) -> Iterator[Change]:
    """Change each array alone, then all of them alike."""
    huge = min(HUGE, 0.25 / problem.epsilon)
    tiny = max(TINY, 4 * problem.epsilon)
    entries, factors = [0, 1, LARGE, -LARGE], [0, LARGE]
    # In half precision, f's own squares overflow or vanish beyond these.
    if problem.options.is_strict or not is_half(problem.epsilon):
        entries, factors = [*entries, huge, -huge], [0, tiny, LARGE, huge]
    changes: list[tuple[Callable, words.Text, float]] = [
        *((partial(_with_entry, k), words.ENTRY, k) for k in entries),
        (partial(_negative, problem.epsilon), words.NEGATIVE, 0),
        *((partial(_scaled, k), words.SCALED, k) for k in factors),
    ]
    varied = [i for i in problem.indices if i in given]
    targets = [([i], _name(problem, i)) for i in varied[:MOST_ALONE]]
    if len(varied) > 1:
        targets.append((varied, problem.say(words.EVERY)))
    for indices, name in targets:
        for change, text, k in changes:
            value = words.number(f"{k:g}", problem.options.language)
            condition = problem.say(text, name=name, value=value)
            # Far from 1, few second derivatives keep their digits.
            order = 2 if k in (0, 1) else 1
            yield {i: change(given[i]) for i in indices}, condition, order


def _in_two_arrays(problem: Problem, given: Point) -> Iterator[Change]:
    """Put special values, or equal ones, in two arrays at once."""
    kinds = "fc" if problem.options.may_overrun else "fciu"
    arrays = [i for i, x in given.items() if x.size and x.dtype.kind in kinds]
    for i, j in combinations(arrays[:MOST_ALONE], 2):
        if i not in problem.indices and j not in problem.indices:
            continue
        names = {"a": _name(problem, i), "b": _name(problem, j)}
        for a, b in PAIRS:
            point = {i: _with_entry(a, given[i]), j: _with_entry(b, given[j])}
            yield point, problem.say(words.ENTRIES, **names, x=a, y=b), 2
        if (
            given[i].shape == given[j].shape
            and given[i].dtype == given[j].dtype
        ):
            yield {j: given[i]}, problem.say(words.EQUAL, **names), 2


def _is_in_range(point: Point, given: Point) -> bool:
    """A kernel may turn a value into an index: those given are safe."""
    return all(
        given[i].real.min() <= x.real.min()
        and x.real.max() <= given[i].real.max()
        for i, x in point.items()
    )


def other_values(probe: Probe) -> Finding:
    problem, given = probe.problem, points.arguments(probe.problem)
    trials = (
        Trial(points.at(problem, point), condition, True, order)
        for changes in (_in_one_array, _in_two_arrays)
        for point, condition, order in changes(problem, given)
        if not probe.options.may_overrun or _is_in_range(point, given)
    )
    found = search.first_failure(trials, probe, Cause.REGION, shapes.smallest)
    if found is NOTHING and given.keys() & problem.indices:
        is_guarded = probe.options.may_overrun
        return Finding(
            "skipped", Cause.KERNEL if is_guarded else Cause.NO_OTHER_POINT
        )
    return found


def _is_ignored(problem: Problem, i: int, x: np.ndarray, label: int) -> bool:
    """Tell an ignored label from an index that is clamped or wraps around."""

    def outputs(entry: int) -> np.ndarray | None:
        moved = points.at(problem, {i: _with_entry(entry, x)})
        return moved.outputs.point if moved else None

    if (y := outputs(label)) is None:
        return False
    lengths = {
        n for leaf in problem.leaves for n in getattr(leaf, "shape", ())
    }
    aliases = (outputs(n - 1) for n in lengths | {1} if n - 1 != label)
    return not any(
        np.array_equal(y, other) for other in aliases if other is not None
    )


def _integer_trials(problem: Problem) -> Iterator[Trial]:
    for i, x in points.arguments(problem).items():
        if x.dtype.kind not in "iu" or not x.ndim or not x.size:
            continue
        name, limits = _name(problem, i), np.iinfo(x.dtype)
        if x.size > 1:
            repeated = points.at(problem, {i: np.full_like(x, x.flat[0])})
            yield Trial(repeated, problem.say(words.REPEATED, name=name))
        for label in IGNORE_LABELS:
            if limits.min <= label <= limits.max and _is_ignored(
                problem, i, x, label
            ):
                moved = points.at(problem, {i: _with_entry(label, x)})
                yield Trial(
                    moved, problem.say(words.LABEL, name=name, value=label)
                )


def other_integers(probe: Probe) -> Finding:
    trials = _integer_trials(probe.problem)
    return search.first_failure(trials, probe, Cause.INDICES, shapes.smallest)
