"""The adjoint identity in two planes, as a still and for the site to play."""

import html
import json
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from adbook.display import figure, language, number, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    FORWARD,
    arrow,
    blank,
    label,
)

REACH = 2  # how far the reader can move a coordinate from zero


def _arrays(*given: ArrayLike) -> list[np.ndarray]:
    arrays = [np.asarray(one, dtype=float) for one in given]
    if [one.shape for one in arrays] != [(2, 2), (2,), (2,)]:
        raise ValueError(
            "The figure shows planes: give a 2 × 2 Jacobian, then a tangent "
            "and a cotangent of two numbers each."
        )
    return arrays


def _labels() -> dict[str, Any]:
    return {
        "title": tr("L’identité de l’adjoint", "The adjoint identity"),
        "hint": tr(
            "Faites glisser les deux points cerclés, ou utilisez les "
            "curseurs. Les deux autres flèches en découlent.",
            "Drag the two ringed points, or use the sliders. The other two "
            "arrows follow from them.",
        ),
        "sides": [tr("Entrée", "Input"), tr("Sortie", "Output")],
        "dot": tr("vecteur tangent", "tangent"),
        "bar": tr("vecteur cotangent", "cotangent"),
        "coordinate": tr("coordonnée", "coordinate"),
        "product": tr("produit scalaire", "inner product"),
        "separator": tr(" ; ", ", "),
    }


def _plane(axes: Axes, name: str, dot: np.ndarray, bar: np.ndarray) -> None:
    axes.set_aspect("equal")
    for line in axes.axhline, axes.axvline:
        line(0, color=ASIDE, lw=0.5)
    if bar.any():
        axes.axline((0, 0), (-bar[1], bar[0]), color=BACKWARD, ls=":")
    for accent, vector, role in ("dot", dot, FORWARD), ("bar", bar, BACKWARD):
        arrow(axes, (0, 0), tuple(vector), role)
        x, y = vector[0] + 0.3, vector[1]
        label(axes, x, y, rf"$\{accent} {name}$", role, size=15)
    value = float(bar @ dot)
    written = number(int(value) if value.is_integer() else value)
    product = rf"$\langle \bar {name}, \dot {name} \rangle$ = {written}"
    label(axes, 0.5, -0.1, product, transform=axes.transAxes, size=14)


def draw(jacobian: ArrayLike, x_dot: ArrayLike, y_bar: ArrayLike) -> None:
    """Draw a tangent and a cotangent at the input, then at the output."""
    j, dot, bar = _arrays(jacobian, x_dot, y_bar)
    pairs = np.array([[dot, j.T @ bar], [j @ dot, bar]])
    low = pairs.min(axis=(0, 1), initial=0) - np.array([1, 0.3])
    high = pairs.max(axis=(0, 1), initial=0) + np.array([0.7, 0.3])
    _, panels = figure(1, 2, height=2.6)
    for k, title in enumerate(_labels()["sides"]):
        blank(panels[k], (low[0], high[0]), (low[1], high[1]), title)
        _plane(panels[k], "xy"[k], *pairs[k])
    plt.show()


def play(
    jacobian: ArrayLike, x_dot: ArrayLike, y_bar: ArrayLike, replaces: str
) -> Markdown:
    """Hand the Jacobian and the labels to the site, in an empty element.

    The site's script puts two planes in place of the image of the figure
    labelled `replaces`. Without that script, the image stays.
    """
    j, dot, bar = _arrays(jacobian, x_dot, y_bar)
    scene = {
        "jacobian": j.tolist(),
        "tangent": dot.tolist(),
        "cotangent": bar.tolist(),
        "reach": max(REACH, float(np.abs([dot, bar]).max())),
        "labels": _labels(),
        "language": language(),
        "replaces": replaces,
    }
    data = html.escape(json.dumps(scene, ensure_ascii=False))
    return Markdown(f'<div class="adjoint" data-scene="{data}"></div>')
