"""The recursions with one scale a state, for when one a step is not enough.

A vector is a pair (m, s) that stands for m * exp(s). The exponents s are
constants, and whole numbers, which add without rounding. Unlike a logarithm,
the pair can be differentiated where m is 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Wide:
    """The passes, given a framework's functions, `scan` and way to freeze."""

    xp: Any
    scan: Callable
    freeze: Callable

    def exp(self, s: Any) -> Any:
        """Stay finite, since the result may multiply a zero."""
        cap = -math.log(self.xp.finfo(s.dtype).tiny)
        return self.xp.exp(self.xp.clip(s, None, cap))

    def size(self, m: Any) -> Any:
        return self.xp.round(self.xp.log(abs(self.freeze(m))))

    def finite(self, s: Any, otherwise: Any = 0.0) -> Any:
        return self.xp.where(self.xp.isfinite(s), s, otherwise)

    def times(self, m: Any, s: Any, matrix: Any) -> tuple:
        """Multiply a vector by a matrix, keeping each m near 1."""
        sizes = (self.size(m) + s)[:, None] + self.size(matrix)
        top = self.finite(self.xp.amax(sizes, 0), self.finite(s.max()))
        return m @ (matrix * self.exp(s[:, None] - top)), top

    def total(self, m: Any, s: Any) -> tuple:
        """Sum along the last axis, and keep that axis."""
        top = self.finite(self.xp.amax(self.size(m) + s, -1))[..., None]
        return (m * self.exp(s - top)).sum(-1)[..., None], top

    def number(self, m: Any, s: Any) -> Any:
        plain = m * self.exp(s)
        overflows = (m != 0) & self.xp.isinf(self.xp.exp(s))
        return self.xp.where(overflows, math.inf, plain)

    def sweep(self, start: Any, matrix: Any, bm: Any, bs: Any) -> tuple:
        """Return the predicted vectors, the filtered ones and the scales."""

        def step(predicted: tuple, emission: tuple) -> tuple:
            m, s = predicted[0] * emission[0], predicted[1] + emission[1]
            cm, cs = self.total(m, s)
            filtered = m / self.xp.where(cm == 0, 1.0, cm), s - cs
            kept = *predicted, *filtered, self.xp.log(cm) + cs
            return self.times(*filtered, matrix), kept

        one = self.xp.ones_like(start[:1])
        first = self.times(one, 0 * one, start[None])
        return self.scan(step, first, (bm, bs))[1]

    def emissions(self, e: Any) -> tuple:
        """Return each row's maximum, and exp(e - maximum) as a pair."""
        xp, frozen = self.xp, self.freeze(e)
        top = self.finite(xp.amax(frozen, 1))[:, None]
        bs = xp.round(frozen - top)
        rest = e - self.finite(frozen) + self.finite(frozen - top - bs)
        return top, xp.exp(xp.where(e == -math.inf, 0.0, rest)), bs

    def passes(self, initial: Any, transition: Any, e: Any) -> tuple:
        """Return the log-likelihood and its three gradients."""
        xp, (top, bm, bs) = self.xp, self.emissions(e)
        pm, ps, fm, fs, log_c = self.sweep(initial, transition, bm, bs)
        reversed_emissions = xp.flip(bm, (0,)), xp.flip(bs, (0,))
        back = self.sweep(
            xp.ones_like(initial), transition.T, *reversed_emissions
        )
        um, us = xp.flip(back[0], (0,)) * bm, xp.flip(back[1], (0,)) + bs
        zm, zs = self.total(pm * um, ps + us)
        um, us = um / zm, us - zs
        pairs = self.number(
            fm[:-1, :, None] * um[1:, None], fs[:-1, :, None] + us[1:, None]
        )
        smoothed = pm * um * self.exp(ps + us)
        ell = (log_c + top).sum()
        return ell, self.number(um[0], us[0]), pairs.sum(0), smoothed
