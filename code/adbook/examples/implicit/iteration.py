"""The loop of `fixed_point` and its stopping test, for either framework.

A small step does not prove a small error: the contraction may be slow, or
absent. So a copy of z is moved aside, and both are iterated until their gap
has shrunk 16-fold in every entry. The error of z shrinks as much over those
steps, so the distance that z covers meanwhile bounds the error that is left.

The copy also gives each entry its scale. The gap is widest in the entries
that are large, or computed from large ones, and so is the rounding error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

__all__: list[str] = []

SHRINK = 16


class Trial(NamedTuple):
    """What z and a displaced copy did over the same `count` steps."""

    z: Any
    copy: Any
    widest_gap: Any
    distance: Any  # the furthest that z went from where it began
    count: Any


class Progress(NamedTuple):
    """What one trial hands on to the next."""

    z: Any
    largest: Any  # the largest magnitude that each entry has had
    widest_gap: Any
    distance: Any
    count: Any
    converged: Any


@dataclass(frozen=True)
class Iteration:
    """Repeats z = update(z). `xp` is `torch` or `jax.numpy`."""

    xp: Any
    while_loop: Callable
    update: Callable
    tolerance: float
    limit: int

    def run(self, start: Any) -> tuple:
        """Return the last z, and whether every entry of it has converged."""

        def unfinished(state: Progress) -> Any:
            may_go_on = self.xp.isfinite(state.z).all() & ~state.converged
            return may_go_on & (state.count < 2 * self.limit)

        last = self.while_loop(unfinished, self.judge, self.approach(start))
        return last.z, last.converged & self.xp.isfinite(last.z).all()

    def approach(self, start: Any) -> Progress:
        """Iterate with no copy, which is cheaper, while steps are large."""
        xp = self.xp
        eps = float(xp.finfo(start.dtype).eps)
        small = max(self.tolerance, eps**0.75)

        def advance(state: tuple) -> tuple:
            old, largest, last_step, count, _ = state
            z = self.update(old)
            largest, step = xp.maximum(largest, abs(z)), abs(z - old).max()
            may_be_rounding = (last_step <= step) & (step <= eps)
            moving = (step > small * largest.max()) & ~may_be_rounding
            return z, largest, step, count + 1, moving

        zero = xp.zeros_like(start)
        z, largest, _, count, _ = self.while_loop(
            lambda state: state[4] & (state[3] < self.limit),
            advance,
            (start, abs(start), zero.max() + np.inf, 0, True),
        )
        return Progress(z, largest, zero, zero + np.inf, count, zero.any())

    def judge(self, state: Progress) -> Progress:
        """Run a trial, and compare each entry's error with its own scale."""
        xp, count, info = self.xp, state.count, self.xp.finfo(state.z.dtype)
        shift = max(self.tolerance, float(info.eps) ** 0.8) ** 0.5
        copy = state.z * (1 - shift * self.uneven(state.z, count))
        trial = self.trial(
            state.z, copy, state.widest_gap, count // 16, count + 16
        )
        z, _, widest, distance, steps = trial
        # The error left is distance / (SHRINK - 1): about half the tolerance.
        allowed = SHRINK / 2 * self.tolerance / shift * widest
        has_shrunk = self.has_shrunk(trial)
        is_right = has_shrunk & (distance <= allowed + float(info.tiny))

        # An entry that has stopped improving may be held by the rounding of a
        # constant inside the step, as in exp(z) - 1. Magnified, rounding dies
        # out at once, whereas a slow contraction stays slow.
        is_stuck = ~is_right & (4 * distance >= state.distance)
        left = xp.where(trial.copy == state.z, distance, trial.copy - state.z)
        left = xp.where(is_stuck, left, 0)
        size = shift * abs(z).max().clip(min=1)
        copy = z + size * (left / (abs(left).max() + float(info.tiny)))
        most = (count + steps) // 16 * is_stuck.any()
        again = self.trial(z, copy, xp.zeros_like(z), 0, most)
        is_rounding = is_stuck & self.has_shrunk(again)
        is_rounding = is_rounding & (SHRINK * distance < again.widest_gap)

        z, largest = again.z, xp.maximum(state.largest, abs(again.z))
        is_fading = (abs(z) <= info.eps * largest) & (4 * abs(z) < distance)
        return Progress(
            self.to_zero(z, is_fading),
            largest,
            # A gap can be narrow by chance, so a recent one is remembered.
            xp.where(has_shrunk & (distance < widest), widest, 0),
            distance,
            count + steps + again.count,
            (is_right | is_rounding).all(),
        )

    def trial(
        self, start: Any, copy: Any, widest: Any, least: Any, most: Any
    ) -> Trial:
        """Iterate z and its copy until their gap has shrunk."""
        xp = self.xp

        def unfinished(now: Trial) -> Any:
            wanted = (now.count <= least) | ~self.has_shrunk(now).all()
            return wanted & (now.count < most)

        def advance(now: Trial) -> Trial:
            z, copy = self.update(now.z), self.update(now.copy)
            widest = xp.maximum(now.widest_gap, abs(copy - z))
            distance = xp.maximum(now.distance, abs(z - start))
            return Trial(z, copy, widest, distance, now.count + 1)

        widest = xp.maximum(widest, abs(copy - start))
        first = Trial(start, copy, widest, xp.zeros_like(start), 0)
        return self.while_loop(unfinished, advance, first)

    def has_shrunk(self, trial: Trial) -> Any:
        """Say in which entries the copy has come back to z."""
        tiny = float(self.xp.finfo(trial.z.dtype).tiny)
        return abs(trial.copy - trial.z) - tiny < trial.widest_gap / SHRINK

    def to_zero(self, z: Any, is_fading: Any) -> Any:
        """Zero the fading entries that the step would leave at zero.

        No relative test accepts them on their way there.
        """
        xp, info = self.xp, self.xp.finfo(z.dtype)
        after = self.update(xp.where(is_fading, float(info.tiny), z))
        stays = abs(after) <= float(info.tiny / info.eps)
        return xp.where(is_fading & stays, 0, z)

    def uneven(self, z: Any, count: Any) -> Any:
        """Return factors from 1/2 to 1, which change with count."""
        draws = np.random.default_rng(0).random(tuple(z.shape), np.float32)
        device = z.device if self.xp.__name__ == "torch" else None
        draws = self.xp.asarray(draws, dtype=z.dtype, device=device)
        return (1 + draws * (1 + count % 97) % 1) / 2
