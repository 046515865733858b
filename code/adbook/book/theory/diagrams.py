"""The two products, and the two modes that chain them."""

from collections.abc import Callable
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from adbook.display import number, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    FORWARD,
    PALE,
    arrow,
    box,
    label,
    sheet,
)
from adbook.scratch.dual import jvp
from adbook.scratch.tape import grad

STEPS: dict[str, Callable] = {
    "$x^2$": lambda x: x * x,
    "$2u_1 - 13$": lambda u: 2 * u - 13,
    "$u_2^2$": lambda u: u * u,
}


def _matrix(
    axes: Axes,
    at: tuple[float, float],
    name: str,
    entries: np.ndarray,
    role: str,
    picked: np.ndarray | bool = True,
) -> None:
    """Draw a grid centred on `at`, with heavy frames on `picked` entries."""
    rows, columns = entries.shape
    left, top = at[0] - columns / 2, at[1] + rows / 2
    label(axes, at[0], top + 0.5, name, role, size=13)
    for (i, j), entry in np.ndenumerate(entries):
        x, y = left + j, top - i - 1
        cell = Rectangle((x, y), 1, 1, fc="white", ec=ASIDE, lw=0.6)
        if np.broadcast_to(picked, entries.shape)[i, j]:
            fill = PALE if role == BACKWARD else "white"
            cell.set(facecolor=fill, edgecolor=role, linewidth=2, zorder=2)
        axes.add_patch(cell)
        label(axes, x + 0.5, y + 0.45, number(int(entry)))


def draw_column_and_row(jacobian: np.ndarray, column: int, row: int) -> None:
    """Multiply a 2 × 3 Jacobian by a one-hot vector, on each side."""
    x_dot = np.eye(3, dtype=int)[:, [column]]
    y_bar = np.eye(2, dtype=int)[[row]]
    axes = sheet((-5, 11), (-1.2, 6.6), 2.6)
    axes.set_aspect("equal")
    titles = (
        (4.1, tr("JVP :\nune colonne", "JVP:\na column"), FORWARD),
        (0, tr("VJP :\nune ligne", "VJP:\na row"), BACKWARD),
    )
    for y, title, role in titles:
        label(axes, -4.9, y, title, role, ha="left", weight="bold")
    _matrix(axes, (4, 4.1), "$J$", jacobian, FORWARD, x_dot.T == 1)
    _matrix(axes, (6.5, 4.1), r"$\dot x$", x_dot, FORWARD, x_dot == 1)
    label(axes, 7.75, 4.1, "=")
    _matrix(axes, (9, 4.1), r"$\dot y$", jacobian @ x_dot, FORWARD)
    _matrix(axes, (1, 0), r"$\bar y^\top$", y_bar, BACKWARD, y_bar == 1)
    _matrix(axes, (4, 0), "$J$", jacobian, BACKWARD, y_bar.T == 1)
    label(axes, 6.5, 0, "=")
    _matrix(axes, (9, 0), r"$\bar x^\top$", y_bar @ jacobian, BACKWARD)
    plt.show()


def passes(x: float) -> tuple[list[float], list[float], list[float]]:
    """Return the values, tangents and cotangents along `STEPS`."""
    values, dots, bars = [x], [1.0], [1.0]
    for step in STEPS.values():
        value, dot = jvp(step, values[-1:], dots[-1:])
        values.append(value)
        dots.append(dot)
    for step, value in reversed([*zip(STEPS.values(), values, strict=False)]):
        bars.insert(0, bars[0] * grad(step, value)[0])
    return values, dots, bars


def draw_passes() -> None:
    """Draw tangents above the values, and cotangents below them."""
    values, dots, bars = passes(3.0)
    axes = sheet((-0.38, 3.42), (-0.75, 2.75), 2.6)
    names = "x", "u_1", "u_2", "y"
    rows = (2, r"\dot ", dots), (1, "", values), (0, r"\bar ", bars)
    for y, accent, numbers in rows:
        role = FORWARD if y else BACKWARD
        boxes = [
            box(axes, k, y, f"${accent}{names[k]} = {value:.0f}$", role)
            for k, value in enumerate(numbers)
        ]
        for left, right in pairwise(boxes):
            arrow(axes, *((left, right) if y else (right, left)), role)
    for k, formula in enumerate(STEPS):
        slope = f"× {dots[k + 1] / dots[k]:.0f}"
        label(axes, k + 0.5, 2.2, slope)
        label(axes, k + 0.5, 1.42, formula)
        label(axes, k + 0.5, -0.22, slope, BACKWARD)
    for k in 0, 2:  # the middle step is affine: its slope reads no value
        arrow(axes, (k + 0.12, 0.72), (k + 0.5, 0.05), ASIDE)
    titles = (
        (2.6, tr("Mode direct : les JVP", "Forward mode: JVPs"), FORWARD),
        (-0.6, tr("Mode inverse : les VJP", "Reverse mode: VJPs"), BACKWARD),
    )
    for height, title, role in titles:
        label(axes, 1.5, height, title, role, weight="bold")
    plt.show()
