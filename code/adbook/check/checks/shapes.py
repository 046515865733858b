"""Find which axes must change together, and try the rule at other sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from adbook.check import blame
from adbook.check.checks import search
from adbook.check.checks.search import NOTHING, Trial
from adbook.check.finding import PASS, Finding
from adbook.check.numerics.probe import Probe, is_hermitian
from adbook.check.numerics.tolerances import SINGLE, USUAL_MASK
from adbook.check.subject import points
from adbook.check.subject.errors import attempt
from adbook.check.subject.points import Point
from adbook.check.subject.problem import Problem
from adbook.check.text import words
from adbook.check.text.causes import Cause

Axes = tuple[tuple[int, int], ...]  # each is a leaf's index, and its axis
MOST_SUBSETS = 64  # tried among the axes of one size
MOST_LINKS = 6
LONG = 259, 67, 19  # odd, and just past a block of 256, 64 or 16
MOST_ENTRIES = 4096  # of a longer input, unless the given one is longer
SMALL_SIZES = 1, 2, 3
JITTER = 0.1  # so that repeated entries do not tie


def size(values: Point, axes: Axes) -> int:
    return values[axes[0][0]].shape[axes[0][1]]


def _stretched(
    x: np.ndarray, axes: list[int], n: int, seed: int
) -> np.ndarray:
    """Cut or repeat an array; a Hermitian matrix, along its diagonal."""
    old = x.shape[axes[0]]
    is_matrix = {x.ndim - 2, x.ndim - 1} <= set(axes) and x.dtype.kind in "fc"
    stays_hermitian = is_matrix and is_hermitian(x, SINGLE)
    for axis in axes:
        x = x.take(np.arange(n) % old, axis)
    if n <= old or x.dtype.kind not in "fc":
        return x
    rng = np.random.default_rng(seed)
    block = np.arange(n) // old
    if stays_hermitian:
        scale = rng.uniform(1 - JITTER, 1, n)[block]
        return x * scale * (block[:, None] == block)
    jittered = x * rng.uniform(1 - JITTER, 1, x.shape)
    if is_matrix and (x < 0).any():  # or it would be nearly singular
        jittered *= np.where(block[:, None] == block, 1, JITTER / n)
    return np.where(np.abs(x) < USUAL_MASK, jittered, x)  # masks stay masks


def resized(values: Point, axes: Axes, n: int, seed: int) -> Point:
    old, found = size(values, axes), dict(values)
    for i, x in values.items():
        if own := [axis for leaf, axis in axes if leaf == i]:
            x = found[i] = _stretched(x, own, n, seed)
        # Integers may index the axis that shrinks.
        if x.dtype.kind in "iu" and x.size and 0 < n <= x.max() < old:
            found[i] = np.where(x > 0, x % n, x).astype(x.dtype)
    return found


def _groups(values: Point) -> list[Axes]:
    """Gather the axes that have the same size."""
    by_size: dict[int, Axes] = {}
    for i, x in values.items():
        for axis, n in enumerate(x.shape):
            by_size[n] = (*by_size.get(n, ()), (i, axis))
    return [axes for n, axes in by_size.items() if n]


def _subsets(group: Axes) -> Iterator[Axes]:
    by_length = (
        c for k in range(1, len(group)) for c in combinations(group, k)
    )
    yield from islice(by_length, MOST_SUBSETS)
    yield group


def _can_grow(problem: Problem, values: Point, axes: Axes) -> bool:
    """Say whether f takes longer axes, and does not just ignore the rest."""
    longer = resized(
        values, axes, size(values, axes) + 1, problem.options.seed
    )
    if (moved := points.at(problem, longer)) is None:
        return False
    if moved.outputs.shapes != problem.outputs.shapes:
        return True
    for sign in 1, -1:
        changed = {i: x.copy() for i, x in longer.items()}
        for i, axis in axes:
            if (x := changed[i]).dtype.kind not in "fc":
                return True
            x.swapaxes(0, axis)[-1] = sign * (2 * np.abs(x).max() + 1)
        other = points.at(problem, changed)
        if not (
            other and np.array_equal(other.outputs.point, moved.outputs.point)
        ):
            return True
    return False


def links(problem: Problem) -> list[Axes]:
    """Return the least sets of axes that f lets grow together."""
    call, options = problem.call, problem.options
    if options.record.links is not None:
        return options.record.links
    values = points.arguments(problem)
    found: list[Axes] = []
    free = {i: x for i, x in values.items() if not call.is_view(i)}
    for group in _groups(free):
        for axes in _subsets(group):
            if len(found) < MOST_LINKS and not set(axes) & set().union(*found):
                found += [axes] if _can_grow(problem, values, axes) else []
    options.record.links = found
    return found


def _sizes(values: Point, axes: Axes) -> Sequence[int]:
    """Return 1, a shorter size, an odd one just longer, and a long one."""
    n, leaves = size(values, axes), [leaf for leaf, _ in axes]
    total, odd = sum(x.size for x in values.values()), n + 1 + n % 2
    # The cost of a matrix function grows fast with the side.
    long = LONG[-1:] if len(set(leaves)) < len(leaves) else LONG
    fitting = [m for m in long if m > n and total * m <= MOST_ENTRIES * n]
    fitting.append(2 * n + 1 if total <= MOST_ENTRIES else odd + 2)
    return sorted({1, n - 1, odd, fitting[0]} - {0, n})


def describe(problem: Problem, axes: Axes) -> str:
    leaf, axis = axes[0]
    name = problem.call.slots[leaf].short
    return problem.say(words.AXIS, axis=axis, name=name)


def smallest(trial: Trial, probe: Probe) -> Trial:
    """Shorten each axis in turn, as long as the failure remains."""
    problem, seed = probe.problem, probe.options.seed
    if probe.options.may_overrun or problem.call.backend.ranks > 1:
        return trial
    at = points.arguments(trial.problem or problem)
    for axes in links(problem):
        for n in (n for n in SMALL_SIZES if n < size(at, axes)):
            shorter = resized(at, axes, n, seed)
            tried = replace(trial, problem=points.at(problem, shorter))
            if search.fails(tried, probe):
                at, trial = shorter, tried
                break
    return trial


def _condition(probe: Probe, axes: Axes, failing: list[int]) -> str:
    problem, given = probe.problem, points.arguments(probe.problem)
    axis = describe(problem, axes)
    group = next(g for g in _groups(given) if axes[0] in g)
    if others := tuple(a for a in group if a not in axes):
        alike = resized(given, group, failing[-1], probe.options.seed)
        if search.judge(Trial(points.at(problem, alike)), probe) is PASS:
            other = describe(problem, others)
            return problem.say(words.UNEQUAL, axis=axis, other=other)
    listed = words.listed(list(map(str, failing)), probe.options.language)
    return problem.say(words.SIZES, axis=axis, sizes=listed)


def other_shapes(probe: Probe) -> Finding:
    problem, given = probe.problem, points.arguments(probe.problem)
    record, before = probe.options.record, probe.options.record.points

    def trial(axes: Axes, n: int) -> Trial:
        at = resized(given, axes, n, probe.options.seed)
        return Trial(points.at(problem, at))

    for axes in links(problem):
        sizes = _sizes(given, axes)
        if failing := [
            n for n in sizes if search.fails(trial(axes, n), probe)
        ]:
            found = smallest(trial(axes, failing[0]), probe)
            found = replace(found, condition=_condition(probe, axes, failing))
            return search.reported(found, probe, Cause.SHAPE)
    return PASS if record.points > before else NOTHING


def _of_nothing(probe: Probe) -> Finding:
    """Gradients stay finite, and are 0 if there is no output."""
    part = probe.part
    x_bar = part.reverse(part.cotangent(0))
    is_wrong = ~np.isfinite(x_bar) if part.outputs.size else x_bar != 0
    if not is_wrong.any():
        return PASS
    return Finding("fail", got=float(x_bar[is_wrong][0]))


def _is_a_batch(problem: Problem, given: Point, axes: Axes) -> bool:
    """Say whether these leading axes hold rows that are independent."""
    n, tolerance = size(given, axes), problem.epsilon**0.5
    if any(axis for _, axis in axes):
        return False
    fewer = points.at(problem, resized(given, axes, max(n - 1, 1), 0))
    outputs = (
        p.outputs.split(p.outputs.point) for p in (problem, fewer or problem)
    )
    return all(
        np.allclose(y[:-1], z, tolerance, tolerance)
        for y, z in zip(*outputs, strict=True)
        if y.shape[:1] == (n,) and z.shape == y[:-1].shape
    )


def empty_batch(probe: Probe) -> Finding:
    problem, given = probe.problem, points.arguments(probe.problem)
    for axes in (a for a in links(problem) if _is_a_batch(problem, given, a)):
        at = resized(given, axes, 0, probe.options.seed)
        moved = points.unchecked_at(problem, at)
        outputs = moved and attempt(lambda: moved.outputs)  # noqa: B023
        if moved and outputs and not np.isnan(outputs.point).any():
            axis = describe(problem, axes)
            condition = problem.say(words.SIZES, axis=axis, sizes=0)
            empty = Probe(moved.whole, probe.baseline)
            return blame.conditional(
                empty, _of_nothing, Cause.EMPTY, condition
            )
    return NOTHING
