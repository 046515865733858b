"""The chapter's bar plots, with PyTorch and JAX side by side."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from adbook.display import GREY, INK, JAX, TORCH, figure, number, tr
from adbook.display.timings import bar_style, plot_bars
from adbook.examples.matern import benchmark as matern
from adbook.examples.matrices import benchmark as matrices
from adbook.examples.neuron import (
    benchmark_jax_neuron,
    benchmark_torch_neuron,
    benchmark_vectorising,
)
from adbook.examples.sinkhorn import benchmark as sinkhorn
from adbook.examples.timings import benchmark_gelu
from adbook.timing import Comparison, Timing, results

Rows = Mapping[str, tuple[Sequence[Timing], Sequence[Timing]]]


def _panels(height: float) -> list[tuple[Axes, str]]:
    _, panels = figure(1, 2, height, sharex=True, sharey=True)
    for axes, name in zip(panels, ("PyTorch", "JAX"), strict=True):
        axes.set_title(name, size=12, weight="bold", loc="left")
    return list(zip(panels, (TORCH, JAX), strict=True))


def _side_by_side(rows: Rows, height: float, log: bool = True) -> None:
    for side, (axes, colour) in enumerate(_panels(height)):
        plot_bars(axes, {k: row[side] for k, row in rows.items()}, colour)
        axes.set_xlabel(tr("durée (s)", "time (s)") if log else "")
        axes.spines["bottom"].set_visible(log)
    timings = [t for row in rows.values() for side in row for t in side]
    times = [q for t in timings if not t.missing for q in t.quartiles]
    if log:  # the margin on the right holds the longest bar's label
        left = min(times) / 3
        right = max(times) * (max(times) / left) ** 0.45
        axes.set(xscale="log", xlim=(left, right))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.set(xlim=(0, 1.45 * max(times)), xticks=[])
    words = tr("exécution immédiate", "eager"), tr("compilé", "compiled")
    plt.gcf().legend(
        [Patch(**bar_style(GREY, compiled)) for compiled in (False, True)],
        words,
        loc="outside lower center",
        ncols=2,
        fontsize=11,
    )
    plt.show()


def _pick(timed: Comparison, *names: str) -> list[Timing]:
    return [timed[name] for name in names]


def neuron() -> None:
    in_torch = results(benchmark_torch_neuron)["gradient"]
    in_jax = results(benchmark_jax_neuron)["gradient"]

    def row(torch_name: str, jax_name: str) -> tuple:
        return (
            _pick(in_torch, torch_name, f"{torch_name}_compiled"),
            _pick(in_jax, jax_name, f"{jax_name}_jit"),
        )

    rows = {
        tr("formule", "closed form"): (
            [in_torch["closed"]],
            _pick(in_jax, "closed", "closed_jit"),
        ),
        tr("mode inverse", "reverse mode"): row("jacrev", "grad"),
        tr("mode direct", "forward mode"): row("jacfwd", "jacfwd"),
        tr("règle", "rule"): row("rule", "jvp"),
        "backward()": ([in_torch["backward"]], []),
        tr("règle,\nbackward()", "rule,\nbackward()"): (
            [in_torch["rule_backward"]],
            [],
        ),
    }
    _side_by_side(rows, 3.6)


def loops() -> None:
    timed = results(benchmark_vectorising)

    def row(problem: str, name: str, *in_jax: str) -> tuple:
        in_torch = timed[f"torch_{problem}"][name]
        return [in_torch], _pick(timed[f"jax_{problem}"], *in_jax)

    rows = {
        tr("g, liste", "g, list"): row("outputs", "list", "list", "list_jit"),
        tr("g, tableau", "g, array"): row(
            "outputs", "array", "array", "array_jit"
        ),
        tr("lot, boucle", "batch, loop"): row("batch", "loop", "loop_jit"),
        tr("lot, vmap", "batch, vmap"): row(
            "batch", "vmap", "vmap", "vmap_jit"
        ),
    }
    _side_by_side(rows, 2.8)


def gelu() -> None:
    timed = results(benchmark_gelu)

    def row(name: str) -> tuple:
        in_torch = _pick(timed["torch"], name, f"{name}_compiled")
        return in_torch, [timed["jax"][f"{name}_jit"]]

    rows = {
        tr("sans règle", "no rule"): row("autodiff"),
        tr("règle", "rule"): row("rule"),
        "F.gelu": ([timed["torch"]["builtin"]], []),
    }
    _side_by_side(rows, 2.0, log=False)


def _gains(side: str) -> dict[str, float]:
    gaussian, plan = results(matrices)[side], results(sinkhorn)[side]
    likelihood = results(matern)["likelihood"]
    others = [t.name for t in gaussian.timings if t.name != "rule"]
    return {
        tr("densité gaussienne", "Gaussian density"): min(
            gaussian.ratio(name, "rule") for name in others
        ),
        "Matérn": min(
            likelihood.ratio(name, f"{side}_tuned")
            for name in ("differences", f"{side}_callback")
        ),
        tr("Sinkhorn simple", "plain Sinkhorn"): plan.ratio(
            "unrolled", "implicit"
        ),
        tr("Sinkhorn stabilisé", "stabilised Sinkhorn"): plan.ratio(
            "tuned_unrolled", "tuned"
        ),
    }


def wins() -> None:
    sides = _gains("torch"), _gains("jax")
    for (axes, colour), gains in zip(_panels(2.0), sides, strict=True):
        bars = axes.barh(list(gains), list(gains.values()), 0.6, color=colour)
        texts = [f"× {number(gain, 2)}" for gain in gains.values()]
        axes.bar_label(bars, texts, padding=3, size=10.5)
        axes.axvline(1, color=INK, ls=":", lw=1)
        axes.set_xlabel(tr("accélération", "speed-up"), size=11)
        axes.tick_params(axis="y", length=0, labelsize=11)
    largest = max(max(gains.values()) for gains in sides)
    axes.set(xlim=(0, 1.45 * largest), ylim=(3.5, -0.5))
    plt.show()
