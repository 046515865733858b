"""What gets differenced: f or its reference, widened if it allows that."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property

import numpy as np

from adbook.check.numerics import tolerances
from adbook.check.numerics.pool import Pool
from adbook.check.numerics.tolerances import DOUBLE, SINGLE, is_half
from adbook.check.subject import points
from adbook.check.subject.errors import attempt
from adbook.check.subject.problem import Part, Problem

Evaluate = Callable[[np.ndarray], np.ndarray]


class Baseline:
    """The function against which the rule is held.

    Attributes:
        y: The outputs at the point.
        epsilon: The precision in which they are computed.
        lost: What the caller's precision does to them, relative to the
            largest.
        absorbed: The pooled outputs that a mask has made flat.
    """

    def __init__(self, problem: Problem, widens: bool = True):
        self.problem, whole = problem, problem.whole
        self.leaves, self.is_widened = problem.leaves, False
        self.epsilon, self.lost = problem.epsilon, 0.0
        self.y = problem.outputs.point
        self.absorbed: np.ndarray | bool = False
        if problem.call.reference is not None:
            self.y = self.evaluator(whole)(whole.x)
        self._rounding: np.ndarray | None = None
        if widens and problem.epsilon >= SINGLE:
            self._widen()

    @cached_property
    def pool(self) -> Pool:
        outputs, whole = self.problem.outputs, self.problem.whole
        return Pool.of(self.y, outputs.sizes, whole.cotangent(8))

    @cached_property
    def rounding(self) -> np.ndarray:
        """What the caller's precision does to each pooled output."""
        found, self._rounding = self._rounding, None
        pool = self.pool
        return np.zeros(pool.size) if found is None else pool.norms(found)

    def evaluator(self, part: Part) -> Evaluate:
        """Return f on flat vectors, with NaN outside its domain."""
        backend, problem, leaves = part.backend, self.problem, self.leaves
        precision = (
            backend.double_precision if self.is_widened else nullcontext
        )
        is_reference = problem.call.reference is not None

        def outputs(x: np.ndarray) -> np.ndarray:
            moved = list(leaves)
            with precision():
                for i, x_i in zip(
                    part.indices, part.inputs.split(x), strict=True
                ):
                    moved[i] = backend.from_numpy(x_i, leaves[i])
                ys = problem.value(moved, is_reference)
            return part.outputs.pack(ys)

        def evaluate(x: np.ndarray) -> np.ndarray:
            problem.options.tick()
            y = attempt(lambda: outputs(x))
            return np.full(part.outputs.size, np.nan) if y is None else y

        return evaluate

    def _wide_leaves(self) -> list:
        backend = self.problem.call.backend
        with backend.double_precision():
            return [
                backend.cast(
                    x, "complex128" if backend.is_complex(x) else "float64"
                )
                if backend.is_inexact(x)
                else x
                for x in self.problem.leaves
            ]

    def _widen(self) -> None:
        problem = self.problem
        if not (leaves := attempt(self._wide_leaves)):
            return  # the device has no float64
        self.leaves, self.is_widened = leaves, True
        y = self.evaluator(problem.whole)(problem.whole.x)
        gap, largest = np.abs(y - self.y), np.abs(y).max()
        is_wider = gap.any()
        if not is_half(self.epsilon):
            is_wider = (y.astype("float32") != y).any() or not gap.any()
        allowed = tolerances.SAME_FUNCTION * largest
        allowed += tolerances.REPEATABLE * self.epsilon
        if is_wider and gap.max() <= allowed:
            self._rounding = gap + self.epsilon * np.abs(y)
            self.lost = self._rounding.max() / max(largest, 1e-300)
            self.y, self.epsilon = y, DOUBLE
        else:
            self.leaves, self.is_widened = problem.leaves, False

    @cached_property
    def in_single(self) -> "Baseline | None":
        """The same function in float32, if it runs so with no half inside."""
        problem = self.problem
        least = tolerances.WIDER_SLACK * problem.epsilon
        options = replace(problem.options, least_slack=least)
        single = points.in_dtype(replace(problem, options=options), "float32")
        if single is None or is_half(single.epsilon):
            return None
        ours, theirs = problem.outputs.point, single.outputs.point
        allowed = tolerances.SAME_FUNCTION * np.linalg.norm(theirs)
        if (
            ours.shape != theirs.shape
            or np.linalg.norm(ours - theirs) > allowed
        ):
            return None
        found = Baseline(single)
        return found if found.lost < least else None

    @property
    def _least_mask(self) -> float:
        """The least size of a number that absorbs what is added to it."""
        size = max(tolerances.LEAST_MASK, 1 / self.problem.epsilon)
        return min(size, tolerances.USUAL_MASK)

    def masked(self, values: np.ndarray) -> np.ndarray:
        """Find the entries that stand for −∞, which no step should move."""
        lowest = values.real == values.real.min(initial=0)
        if lowest.sum() < 2 or values.real.min() > -self._least_mask:
            lowest = np.zeros_like(lowest)
        return lowest | ~(np.abs(values) < tolerances.SURELY_A_MASK)

    @cached_property
    def has_mask(self) -> bool:
        """Whether f is given or builds a finite number that stands for −∞."""
        whole, backend = self.problem.whole, self.problem.call.backend
        given = filter(backend.is_inexact, self.problem.leaves)
        arrays = [backend.to_numpy(x).real for x in given]
        if backend.ranks == 1:
            arrays += (
                attempt(lambda: backend.numbers(whole.f, whole.xs())) or []
            )
        least = np.float64(self._least_mask)
        return any((np.isfinite(x) & (x <= -least)).any() for x in arrays)
