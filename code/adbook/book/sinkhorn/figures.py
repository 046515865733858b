"""The figures and measured values of the chapter on solvers."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy.stats import chi2

from adbook.display import GREY, INK, JAX, THIRD, figure, number, tr
from adbook.display.diagrams import blank, box, label
from adbook.display.timings import plot_sweep
from adbook.examples.sinkhorn.torch_rules import Implicit
from adbook.examples.sinkhorn.torch_solvers import plain
from adbook.timing.records import Result

__all__: list[str] = []

COUNTS = 10, 30, 100, 300, 1000


def draw_plan() -> None:
    """Draw a 2 × 3 plan as routes, and as a matrix with its marginals."""
    a, b = np.array([0.6, 0.4]), np.array([0.3, 0.3, 0.4])
    starts, ends = np.array([2.0, 0.0]), np.array([2.0, 1.0, 0.0])
    cost = abs(starts[:, None] - ends)
    z, rows, columns = map(torch.tensor, (-cost, a, b))
    plan = plain(z, rows, columns, 100).numpy()
    _, (routes, matrix) = figure(1, 2, 2.1)
    blank(routes, (-0.6, 3.6), (-0.4, 3))
    blank(matrix, (-0.9, 3.6), (-0.4, 3))
    label(routes, 0, 2.7, tr("entrepôts", "warehouses"))
    label(routes, 3, 2.7, tr("magasins", "shops"))
    label(matrix, 1, 2.7, "plan $P$")
    label(matrix, 3.1, 2.7, "$a$")
    label(matrix, -0.75, 0, "$b$")
    for (i, j), mass in np.ndenumerate(plan):
        routes.plot([0, 3], [starts[i], ends[j]], color=INK, lw=25 * mass)
        xs = j - 0.5, j + 0.5
        matrix.fill_between(xs, 1.45 - i, 2.45 - i, color=GREY, alpha=mass)
        label(matrix, j, 1.95 - i, f"{mass:.2f}".replace(".", tr(",", ".")))
    for i, mass in enumerate(a):
        box(routes, 0, starts[i], number(mass, 1))
        label(matrix, 3.1, 1.95 - i, number(mass, 1), weight="bold")
    for j, mass in enumerate(b):
        box(routes, 3, ends[j], number(mass, 1))
        label(matrix, j, 0, number(mass, 1), weight="bold")
    plt.show()


def gradient_errors(
    problem: Sequence[np.ndarray], epsilon: float, exact: np.ndarray
) -> dict[str, np.ndarray]:
    """Return each method's relative error after `COUNTS` iterations."""
    *leaves, plan_bar = (torch.tensor(x, requires_grad=True) for x in problem)

    def error(count: int, implicit: bool) -> float:
        cost, a, b = leaves
        args = -cost / epsilon, a / a.sum(), b / b.sum()
        with torch.set_grad_enabled(not implicit):
            plan = plain(*args, count)
        if implicit:
            plan = Implicit.apply(*args, plan, 1e-15)
        parts = torch.autograd.grad(plan, leaves, plan_bar)
        found = torch.cat([part.ravel() for part in parts]).numpy()
        return abs(found - exact).max() / abs(exact).max()

    return {
        name: np.array([error(count, name == "implicit") for count in COUNTS])
        for name in ("unrolled", "implicit")
    }


def plot_iterations(timed: Result, errors: dict[str, np.ndarray]) -> None:
    """Plot time, memory and error against the number of iterations."""
    sweep = timed.sweep("iterations")
    fig, axes = figure(1, 3, height=2.5, sharex=True)
    for name, words, color, marker, line in (
        ("unrolled", ("déroulement", "unrolling"), INK, "s", "-"),
        (
            "checkpoint",
            ("points de reprise", "checkpointing"),
            GREY,
            "^",
            "--",
        ),
        ("implicit", ("règle", "rule"), JAX, "o", "-"),
    ):
        style: dict[str, Any] = {
            "color": color,
            "marker": marker,
            "linestyle": line,
        }
        plot_sweep(axes[0], sweep, name, label=tr(*words), **style)
        kept = [c[name].figures["bytes_kept"] / 1e6 for c in sweep]
        axes[1].loglog(
            [c.size for c in sweep], kept, label=tr(*words), **style
        )
        if name in errors:
            axes[2].loglog(COUNTS, errors[name], **style)
    titles = (
        tr("Temps (s)", "Time (s)"),
        tr("Mémoire (Mo)", "Memory (MB)"),
        tr("Erreur relative", "Relative error"),
    )
    for ax, title in zip(axes, titles, strict=True):
        ax.set(title=title, xlabel=tr("itérations", "iterations"))
    entries = axes[1].get_legend_handles_labels()
    fig.legend(*entries, loc="outside upper center", ncols=3)
    plt.show()


def savings(timed: Result) -> dict[str, str]:
    """Return the factors by which the rule divides time and memory."""
    values = {}
    for side in "torch", "jax":
        c = timed[side]
        for slow, fast in (
            ("unrolled", "implicit"),
            ("tuned_unrolled", "tuned"),
        ):
            more, less = (c[n].figures["bytes_kept"] for n in (slow, fast))
            values[f"{side}_{fast}"] = number(c.ratio(slow, fast), 2)
            values[f"{side}_{fast}_kept"] = number(more / less, 2)
    return values


def ott_verdict(rival: Result) -> str:
    """Say how OTT-JAX's time compares with that of `transport_plan`."""
    if rival["gradient"]["ott"].missing:
        return ""
    log, kernel, log_value, kernel_value = (
        number(rival[c].ratio(name), 2)
        for c in ("gradient", "value")
        for name in ("ott", "ott_kernel")
    )
    return tr(
        "Sur ce problème, à la même tolérance et avec ses autres réglages par "
        f"défaut, elle prend {log} fois le temps de notre fonction quand "
        f"elle itère sur les potentiels, et {kernel} fois quand elle itère "
        "sur les facteurs, sans les stabiliser. Pour le plan sans son "
        f"gradient, ces rapports sont de {log_value} et {kernel_value}.",
        "On this problem, at the same tolerance and with its other settings "
        f"at their defaults, it takes {log} times as long as our function "
        f"when it iterates on the potentials, and {kernel} times as long when "
        "it iterates on the factors, without stabilising them. For the plan "
        f"without its gradient, the ratios are {log_value} and "
        f"{kernel_value}.",
    )


def plot_schools(
    homes: np.ndarray,
    schools: np.ndarray,
    path: np.ndarray,
    covariance: np.ndarray,
) -> None:
    """Plot each estimate's path, and the confidence region at its end."""
    fig, ax = figure(height=3.2)
    ax.plot(
        *homes[:, 0].T, ".", color=GREY, label=tr("quartiers", "districts")
    )
    angle = np.linspace(0, 2 * np.pi, 60)
    circle = chi2.ppf(0.95, 2) ** 0.5 * np.array(
        [np.cos(angle), np.sin(angle)]
    )
    for j in range(0, len(schools), 2):
        pair = slice(j, j + 2)
        root = np.linalg.cholesky(covariance[pair, pair])
        ellipse = path[-1, pair, None] + root @ circle
        name = None if j else "optimisation"
        ax.plot(*path[:, pair].T, color=JAX, linewidth=1, label=name)
        name = None if j else tr("région de confiance", "confidence region")
        ax.fill(*ellipse, color=THIRD, alpha=0.4, label=name)
    name = tr("écoles", "schools")
    ax.plot(
        *schools.reshape(-1, 2).T, "x", color=INK, markersize=6, label=name
    )
    ax.set_aspect("equal")
    fig.legend(loc="outside upper center", ncols=2)
    plt.show()
