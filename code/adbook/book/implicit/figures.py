"""The diagrams and the plot of the chapter on implicit rules."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from adbook.display import GREY, INK, THIRD, figure, tr
from adbook.display.diagrams import SIZE, arrow, blank, box, label, plot


def two_routes() -> None:
    """Draw the passes of an unrolled solver, then of an implicit rule."""
    _, (top, bottom) = figure(2, 1, 4.2)
    titles = (
        tr("Boucle déroulée : tout est conservé", "Unrolled: all is kept"),
        tr("Règle implicite : θ et z suffisent", "Implicit: θ and z suffice"),
    )
    for ax, title in zip((top, bottom), titles, strict=True):
        blank(ax, (0, 10), (-0.5, 1.6), title)
        for x, name in (0.6, "θ"), (9.4, "z"):
            box(ax, x, 1.1, name)
            label(ax, x, 0, rf"$\bar{{{name}}}$", THIRD)

    places = np.linspace(0.6, 9.4, 6)
    for x, k in zip(places[1:-1], "1234", strict=True):
        box(top, x, 1.1, f"$z_{k}$")
        label(top, x, 0, rf"$\bar{{z}}_{k}$", THIRD)
        arrow(top, (x, 0.8), (x, 0.25), GREY)
    for left, right in pairwise(places):
        arrow(top, (left + 0.45, 1.1), (right - 0.45, 1.1), INK)
        arrow(top, (right - 0.4, 0), (left + 0.4, 0), THIRD)

    label(bottom, 5, 1.1, tr("n'importe quel solveur", "any solver"))
    arrow(bottom, (1.05, 1.1), (2.8, 1.1), INK)
    arrow(bottom, (7.2, 1.1), (8.95, 1.1), INK)
    system = tr("un système linéaire", "one linear system")
    label(bottom, 5, 0, system, THIRD)
    arrow(bottom, (9, 0), (7.2, 0), THIRD)
    arrow(bottom, (2.8, 0), (1, 0), THIRD)
    arrow(bottom, (1.05, 0.8), (3.2, 0.25), GREY)
    arrow(bottom, (8.95, 0.8), (6.8, 0.25), GREY)
    plt.show()


def slopes(unrolled: float, implicit: float) -> None:
    """Draw the curve z³ + z = θ, and two slopes at (2, 1)."""
    ax = plot("θ", "z")
    z, theta = np.linspace(0, 1.38, 30), np.array([0.6, 3.6])
    ax.plot(z**3 + z, z, color=INK, lw=2, label="z³ + z = θ")
    for slope, style, colour, name in (
        (implicit, "-", THIRD, tr("pente de la règle", "slope by the rule")),
        (unrolled, "--", GREY, tr("pente de la boucle", "slope of the loop")),
    ):
        ax.plot(theta, 1 + slope * (theta - 2), style, c=colour, label=name)
    ax.plot(2, 1, "o", color=INK)
    ax.legend(fontsize=SIZE, loc="lower right")
    plt.show()


def validation(loss: Callable, visited: Sequence[float]) -> None:
    """Plot the validation loss, and the log-penalties that were tried."""
    ax = plot(
        tr("pénalité λ", "penalty λ"),
        tr("perte de validation", "validation loss"),
    )
    grid = np.linspace(-3, 3, 40)
    exact = tr("formule exacte", "closed form")
    ax.semilogx(np.exp(grid), [loss(t) for t in grid], c=INK, label=exact)
    points = np.exp(visited), [loss(t) for t in visited]
    steps = tr("pas de l'optimiseur", "optimiser's steps")
    ax.plot(*points, "o", color=THIRD, ms=7, label=steps)
    ax.legend(fontsize=SIZE)
    plt.show()


def envelope() -> None:
    """Draw z⁴/4 + z²/2 - θz for fixed values of z, and its minimum."""

    def g(z: Any, theta: Any) -> Any:
        return z**4 / 4 + z**2 / 2 - theta * z

    ax = plot("θ", tr("objectif g", "objective g"))
    ends, z = np.array([-4.0, 4.0]), np.linspace(-1.38, 1.38, 41)
    for fixed in -1.3, -1, -0.5, 0, 0.5, 1.3:
        ax.plot(ends, g(fixed, ends), color=GREY, lw=0.7)
    ax.plot(z**3 + z, g(z, z**3 + z), color=INK, lw=2, label="minimum m(θ)")
    frozen = tr("z figé à 1", "z frozen at 1")
    ax.plot(ends, g(1, ends), color=THIRD, lw=2, label=frozen)
    ax.plot(2, g(1, 2), "o", color=THIRD, ms=7)
    ax.set(xlim=ends, ylim=(-3.7, 1.2), xticks=range(-4, 5, 2))
    ax.legend(fontsize=SIZE, loc="lower center")
    plt.show()
