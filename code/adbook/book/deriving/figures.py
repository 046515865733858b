"""The chapter's diagrams, in type large enough for a phone."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from adbook.display import GREY, INK, THIRD, figure, number, tr
from adbook.display.diagrams import PALE, arrow, blank, box, label, sheet


def draw_method() -> None:
    """Draw the JVP, the VJP and the inner products that tie them."""
    axes = sheet((0, 10), (-0.7, 5.3), 3.1)
    sides = {
        1.5: ("X", tr("entrée", "input")),
        8.5: ("Y", tr("sortie", "output")),
    }
    for x, (name, side) in sides.items():
        label(axes, x, 5, side, GREY)
        box(axes, x, 4, rf"$\dot {name}$", INK)
        box(axes, x, 2, rf"$\langle \bar {name}, \dot {name} \rangle$", INK)
        box(axes, x, 0, rf"$\bar {name}$", THIRD)
        arrow(axes, (x, 3.45), (x, 2.6), GREY)
        arrow(axes, (x, 0.55), (x, 1.4), GREY)
    arrow(axes, (2.2, 4), (7.8, 4), INK)
    label(axes, 5, 4.4, tr("1. dériver : le JVP", "1. differentiate: the JVP"))
    label(axes, 5, 2.5, tr("2. produit scalaire", "2. inner product"))
    label(axes, 5, 1.85, "=", size=24)
    arrow(axes, (7.8, 0), (2.2, 0), THIRD)
    isolate = tr(
        "3. isoler le tangent : le VJP", "3. isolate the tangent: the VJP"
    )
    label(axes, 5, 0.4, isolate, THIRD)
    plt.show()


def _rows(axes: Axes, x: Sequence, y: Sequence, bar: str, role: str) -> None:
    for height, name, row in (2, "x", x), (0, "y", y):
        label(axes, -0.9, height, f"${bar} {name}$", size=15)
        for place, value in enumerate(row):
            box(axes, place, height, number(int(value)), role)


def draw_indexing(
    x: np.ndarray, index: np.ndarray, y_bar: np.ndarray, x_bar: np.ndarray
) -> None:
    """Draw `x[index]` and its VJP, with the same arrows reversed."""
    _, (left, right) = figure(1, 2, height=2.3)
    _rows(left, list(x), list(x[index]), "", INK)
    _rows(right, list(x_bar), list(y_bar), r"\bar", THIRD)
    for k, i in enumerate(index):
        arrow(left, (i, 1.6), (k, 0.4), INK)
        arrow(right, (k, 0.4), (i, 1.6), THIRD)
    titles = (
        tr("Valeur : copier", "Value: copy"),
        tr("VJP : additionner", "VJP: add"),
    )
    for axes, title in zip((left, right), titles, strict=True):
        blank(axes, (-1.3, max(len(x), len(index)) - 0.3), (-0.5, 2.6), title)
    plt.show()


def draw_eigenvectors(epsilon: float = 0.2) -> None:
    """Draw √A's image of the unit circle, and A's eigenvectors, near I."""
    _, panels = figure(1, 2, height=3)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.array([np.cos(angles), np.sin(angles)])
    changes = {
        tr("ε sur la diagonale", "ε on the diagonal"): [[1, 0], [0, -1]],
        tr("ε hors de la diagonale", "ε off the diagonal"): [[0, 1], [1, 0]],
    }
    for axes, (title, change) in zip(panels, changes.items(), strict=True):
        values, q = np.linalg.eigh(np.eye(2) + epsilon * np.array(change))
        scaled = q * np.sqrt(values)
        axes.fill(*(scaled @ q.T @ circle), fc=PALE, ec=THIRD, lw=1.5)
        axes.plot(*circle, color=GREY, ls="--", lw=1)
        for j, column in enumerate(scaled.T, 1):
            tip = column * np.sign(column @ [0.1, 1])
            arrow(axes, (0, 0), (tip[0], tip[1]), INK)
            label(axes, 1.2 * tip[0], 1.2 * tip[1], f"$q_{j}$", size=15)
        blank(axes, (-1.3, 1.5), (-1.15, 1.3), title).set_aspect("equal")
    plt.show()
