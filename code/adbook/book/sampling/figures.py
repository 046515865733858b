"""The diagrams and plots of the chapter on random draws."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import vonmises

from adbook.display import GREY, INK, THIRD, figure, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    SIZE,
    arrow,
    blank,
    box,
    plot,
)
from adbook.examples.sampling.reference import relative_variances


def two_routes() -> None:
    """Draw the way back to θ of each estimator."""
    _, (top, bottom) = figure(2, 1, 3.8)
    titles = (
        tr("Score : par la densité", "Score: through the density"),
        tr("Trajectoriel : par le tirage", "Pathwise: through the draw"),
    )
    for ax, title in zip((top, bottom), titles, strict=True):
        blank(ax, (0, 10), (-0.5, 1.6), title)
        theta, z, f = (
            box(ax, x, 1.1, text)
            for x, text in ((0.8, "θ"), (4.6, "z"), (8.8, "f(z)"))
        )
        arrow(ax, z, f)
        if ax is top:
            arrow(ax, theta, z, ASIDE)
            back = box(ax, 4.6, 0, "× ∂ log q / ∂θ", BACKWARD)
            first = box(ax, 8.8, 0, "f(z)", BACKWARD)
        else:
            arrow(ax, theta, z)
            back = box(ax, 4.6, 0, "× ∂z / ∂θ", BACKWARD)
            first = box(ax, 8.8, 0, "f′(z)", BACKWARD)
        arrow(ax, z, back, ASIDE)
        arrow(ax, f, first, ASIDE)
        arrow(ax, first, back, BACKWARD)
        arrow(ax, back, box(ax, 0.8, 0, "g", BACKWARD), BACKWARD)
    plt.show()


def same_quantile() -> None:
    """Draw two distribution functions, and one quantile of each."""
    ax = plot("angle z", "F(z, κ)")
    z, u, points = np.linspace(-np.pi, np.pi, 61), 0.85, []
    for kappa, colour, style in (1, INK, "-"), (4, THIRD, "--"):
        name = f"κ = {kappa}"
        ax.plot(z, vonmises.cdf(z, kappa), style, c=colour, lw=2, label=name)
        points.append(float(vonmises.ppf(u, kappa)))
        ax.plot([points[-1]] * 2, [0, u], ":o", c=colour, markevery=[1])
    ax.plot([-np.pi, points[0]], [u, u], ":", c=GREY)
    ax.text(-3, u + 0.03, "u", size=SIZE)
    arrow(ax, (points[0], 0.12), (points[1], 0.12))
    ax.set_xticks([-np.pi, 0, np.pi], ["−π", "0", "π"])
    ax.set(xlim=(-np.pi, np.pi), ylim=(0, 1.03))
    ax.legend(fontsize=SIZE, loc="center left")
    plt.show()


def variances(slope: Callable) -> None:
    """Plot the three estimators' relative variances against κ."""
    ax = plot("concentration κ", tr("variance relative", "relative variance"))
    grid = np.geomspace(0.01, 500, 30)
    curves = np.array([relative_variances(slope, kappa) for kappa in grid]).T
    styles = [
        ("-", GREY, "score"),
        ("--", INK, tr("score et ligne de base", "score with baseline")),
        ("-", THIRD, tr("trajectoriel", "pathwise") + " (von_mises)"),
    ]
    for curve, (style, colour, name) in zip(curves, styles, strict=True):
        ax.loglog(grid, curve, style, c=colour, lw=2, label=name)
    ax.minorticks_off()
    ax.legend(fontsize=SIZE)
    plt.show()


def posterior(
    grid: np.ndarray, exact: np.ndarray, path: np.ndarray, without: np.ndarray
) -> None:
    """Plot the exact posterior, and the fits with and without the rule."""
    ax = plot("direction z (rad)", tr("densité", "density"))
    name = tr("loi exacte", "exact posterior")
    ax.fill_between(grid, exact, color=GREY, alpha=0.3, lw=0, label=name)
    for (mu, kappa), style, colour, name in (
        (path[-1], "-", THIRD, tr("avec la règle", "with the rule")),
        (without[-1], "--", INK, tr("sans la règle", "without the rule")),
    ):
        density = vonmises.pdf(grid, kappa, mu)
        ax.plot(grid, density, style, c=colour, lw=2, label=name)
    ax.set(xlim=(-1.5, 2.5), ylim=(0, None))
    ax.legend(fontsize=SIZE, loc="upper left")
    plt.show()
