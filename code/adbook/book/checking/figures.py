"""The diagram of what a check compares, and the Taylor test."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray

from adbook.display import GREY, INK, THIRD, figure, number, tr
from adbook.display.diagrams import BACKWARD, FORWARD, arrow, box, label, sheet


def draw_comparisons() -> None:
    """Draw three ways to compute one number, and the tests between them."""
    axes = sheet((0, 10), (-0.9, 4), 2.3)
    step = r"\langle \bar y,\ f(x + h \dot x) - f(x - h \dot x) \rangle"
    name = tr("la fonction", "the function")
    f = box(axes, 5, 3.1, f"{name}\n${step}\\, / \\,2h$")
    jvp = box(axes, 1, 0, "JVP\n" r"$\langle \bar y, \dot y \rangle$", FORWARD)
    text = "VJP\n" r"$\langle \bar x, \dot x \rangle$"
    vjp = box(axes, 9, 0, text, BACKWARD)
    for one, other in (f, jvp), (f, vjp), (jvp, vjp):
        arrow(axes, one, other)
        arrow(axes, other, one)
    differences = tr("différences\nfinies", "finite\ndifferences")
    label(axes, 1.3, 1.7, differences)
    label(axes, 8.7, 1.7, differences)
    label(axes, 5, 0.35, tr("identité de l'adjoint", "adjoint identity"))
    plt.show()


def taylor_test(
    along: Callable[[float], ndarray],
    wrong_y_dot: ndarray,
    y_dot: ndarray,
    y_ddot: ndarray,
) -> list[float]:
    """Plot three remainders of `along` at 0, and return their slopes."""

    def remainder(h: float, first: ndarray, second: ndarray | int) -> float:
        gap = along(h) - along(0) - h * first - h**2 / 2 * second
        return float(np.linalg.norm(gap))

    both = tr("avec le second ordre", "with second order")
    curves: list[tuple[str, tuple, float, str, str]] = [
        (tr("c arrondi", "rounded c"), (wrong_y_dot, 0), 1e-6, INK, "-"),
        (tr("c exact", "exact c"), (y_dot, 0), 1e-5, THIRD, "--"),
        (both, (y_dot, y_ddot), 1e-3, GREY, "-."),
    ]
    steps, slopes = np.logspace(-9, -1, 49), []
    _, axes = figure(height=2.8)
    for name, terms, at, colour, dashes in curves:
        slope = np.log2(remainder(2 * at, *terms) / remainder(at, *terms))
        axes.loglog(
            steps,
            [remainder(h, *terms) or np.nan for h in steps],
            dashes,
            color=colour,
            label=f"{name}, {tr('pente', 'slope')} {number(slope, 2)}",
        )
        slopes.append(slope)
    axes.set(xlabel=tr("pas h", "step h"), ylabel=tr("reste", "remainder"))
    axes.legend(loc="upper left")
    plt.show()
    return slopes
