"""The diagrams of the chapter on JAX."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.text import Text

from adbook.book.life_cycle import COTANGENTS, VALUES, step
from adbook.display import figure, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    FORWARD,
    arrow,
    blank,
    box,
    label,
)


def _circuit(axes: Axes, role: str, accent: str, junction: str) -> None:
    """Draw the neuron's linear part, forwards or backwards."""

    def link(start: Text, end: Text) -> None:
        if role == BACKWARD:
            start, end = end, start
        arrow(axes, start, end, role)

    middle = box(axes, 5.4, 1, junction, role)
    output = box(axes, 9.3, 1, f"${accent} y$", role)
    link(middle, output)
    for height, name in (2, "x"), (1, "a"), (0, "b"):
        link(box(axes, 0.7, height, f"${accent} {name}$", role), middle)
    mark = r"^\top" if role == FORWARD else ""
    label(axes, 3.2, 1.85, f"$a{mark}$", role, size=14)
    label(axes, 2.6, 1.2, f"$x{mark}$", role, size=14)
    label(axes, 7.75, 1.2, "$s$", role, size=14)


def transposition() -> None:
    """Draw the neuron's JVP, and its transpose beside it."""
    _, (left, right) = figure(1, 2, 2.1)
    for axes, title in (left, "JVP"), (right, "VJP"):
        blank(axes, (-0.2, 10.4), (-0.35, 2.35), title)
    _circuit(left, FORWARD, r"\dot", "+")
    _circuit(right, BACKWARD, r"\bar", tr("copie", "copy"))
    plt.show()


def jax_life_cycle() -> None:
    """Draw what `grad` calls, for a custom JVP and for a custom VJP."""
    _, (top, bottom) = figure(2, 1, 3.1)
    transposed = tr("transposée par JAX", "transposed by JAX")
    linear = tr("partie linéaire", "linear part")
    residuals = tr("résidus $x, a, y$", "residuals $x, a, y$")
    for axes, title, forward, kept, backward in (
        (top, "custom_jvp", "1. neuron_jvp", linear, f"2. {transposed}"),
        (bottom, "custom_vjp", "1. reverse_fwd", residuals, "2. neuron_bwd"),
    ):
        blank(axes, (0, 10), (-0.3, 1.3), title)
        first = step(axes, (5.4, 1), forward, VALUES)
        second = step(axes, (5.4, 0), backward, COTANGENTS, BACKWARD)
        arrow(axes, first, second, ASIDE)
        label(axes, 5.65, 0.5, kept, ASIDE, ha="left")
    plt.show()
