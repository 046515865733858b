"""The wide passes, in a form to differentiate where a probability is 0.

A path through such a probability weighs 0, but its tangent may be out of all
proportion to the state's weight. So these paths get exponents of their own.
A vector now has three rows: the paths that avoid the zeros; the others; and
the others again, with 1 for their first zero, which sets their exponents.
"""

import math
from typing import Any

from adbook.examples.hmm.wide import Wide


class WideAtZeros(Wide):
    """The same values as `Wide`, at a higher cost."""

    def advance(self, m: Any, s: Any, matrix: Any) -> tuple:
        """Multiply the three rows by a matrix."""
        xp, zero = self.xp, matrix == 0
        m0, s0 = self.times(m[0], s[0], xp.where(zero, 0.0, matrix))
        ones = xp.vstack([xp.where(zero, 1.0, 0 * matrix), matrix])
        s = s[:2].ravel()
        m2, s1 = self.times(self.freeze(m[::2]).ravel(), s, self.freeze(ones))
        rest = xp.vstack([xp.where(zero, matrix, 0.0), matrix])
        m1 = m[:2].ravel() @ (rest * self.exp(s[:, None] - s1))
        return xp.stack([m0, m1, m2]), xp.stack([s0, s1, s1])

    def sweep(self, start: Any, matrix: Any, bm: Any, bs: Any) -> tuple:
        def step(predicted: tuple, emission: tuple) -> tuple:
            m, s = predicted[0] * emission[0], predicted[1] + emission[1]
            cm, cs = self.total(m[0], s[0])
            filtered = m / self.xp.where(cm == 0, 1.0, cm), s - cs
            kept = *predicted, *filtered, self.xp.log(cm) + cs
            return self.advance(*filtered, matrix), kept

        one = self.xp.ones_like(start[:1])
        m = self.xp.stack([one, 0 * one, 0 * one])
        first = self.advance(m, 0 * m, start[None])
        return self.scan(step, first, (bm, bs))[1]

    def product(self, m: Any, s: Any, n: Any, r: Any) -> tuple:
        """Multiply the series (m, s) and (n, r); say where tangents fail."""
        xp, info = self.xp, self.xp.finfo(m.dtype)
        limit = math.log(info.eps / info.tiny)
        total = self.number(m[:, 0] * n[:, 0], s[:, 0] + r[:, 0])
        lost = []
        for a, b in (0, 1), (1, 0), (1, 1):
            exponent = s[:, a] + r[:, b]
            scale = xp.exp(xp.clip(exponent, None, limit))
            total = total + m[:, a] * n[:, b] * scale
            lost.append((exponent > limit) & (m[:, 2 * a] * n[:, 2 * b] != 0))
        return total, lost[0] | lost[1]

    def amplified(self, chosen: Any, x: Any) -> Any:
        """Keep chosen entries, and make any but 0 overflow."""
        huge = self.xp.full_like(x, self.xp.finfo(x.dtype).max)
        huge = self.xp.where(chosen, huge, 0.0)
        return self.xp.where(chosen, x, 0.0) * huge * huge

    def passes(self, initial: Any, transition: Any, e: Any) -> tuple:
        xp, (top, bm, bs) = self.xp, self.emissions(e)
        pm, ps, fm, fs, log_c = self.sweep(initial, transition, bm, bs)
        reversed_emissions = xp.flip(bm, (0,)), xp.flip(bs, (0,))
        back = self.sweep(
            xp.ones_like(initial), transition.T, *reversed_emissions
        )
        um = xp.flip(back[0], (0,)) * bm[:, None]
        us = xp.flip(back[1], (0,)) + bs[:, None]
        us = us - self.total(pm[:, :1] * um[:, :1], ps[:, :1] + us[:, :1])[1]
        um = um / self.product(pm, ps, um, us)[0].sum(1)[:, None, None]
        smoothed, lost = self.product(pm, ps, um, us)
        pairs, lost_pairs = self.product(
            fm[:-1, ..., None],
            fs[:-1, ..., None],
            um[1:, :, None],
            us[1:, :, None],
        )
        one = xp.ones_like(pm[:1, :1])
        one = xp.hstack([one, 0 * one, 0 * one])
        first, lost_first = self.product(one, 0 * one, um[:1], us[:1])
        last = self.total(fm[-1, :2].ravel(), fs[-1, :2].ravel())
        ell = (log_c + top).sum() + (xp.log(last[0]) + last[1]).sum()
        # Where even these exponents fail, a derivative along a zero overflows.
        zeros = sum(
            self.amplified(x == 0, x).sum() for x in (initial, transition)
        )
        results = ell, first[0], pairs.sum(0), smoothed
        failures = False, lost_first[0], lost_pairs.any(0), False
        return tuple(
            y
            + self.amplified(
                failed | lost.any(), xp.broadcast_to(zeros, y.shape)
            )
            for y, failed in zip(results, failures, strict=True)
        )
