"""The table of when compiling pays."""

import math

from IPython.display import Markdown

from adbook.display import number, table, tr
from adbook.display.timings import duration, label, reason
from adbook.timing import Comparison


def times(timed: Comparison, name: str, baseline: str | None = None) -> str:
    """Write the ratio of two contenders' times."""
    return number(timed.ratio(name, baseline), 2)


def break_even(in_torch: Comparison, in_jax: Comparison) -> Markdown:
    rows = []
    for framework, timed, fast, slow in [
        ("PyTorch", in_torch, "jacrev_traced", "jacrev"),
        ("PyTorch", in_torch, "jacrev_compiled", "jacrev"),
        ("JAX", in_jax, "grad_jit", "grad"),
    ]:
        name = f"{framework}, {label(timed[fast])}"
        if timed[fast].missing:
            rows.append([name, f"*{reason(timed[fast])}*", "", ""])
            continue
        cost = duration(timed[fast].compilation or 0)
        saved = timed[slow].median - timed[fast].median
        gain = duration(saved) if saved > 0 else "≤ 0"
        n, never = timed.break_even(fast, slow), tr("jamais", "never")
        calls = number(n, 2) if math.isfinite(n) else never
        rows.append([name, cost, gain, calls])
    return table([tr("Méthode", "Method"), "$C$", "$t_0 - t_1$", "$N$"], rows)
