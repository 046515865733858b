"""The diagrams of broadcasting and of the two complex gradients."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from adbook.display import GREY, JAX, TORCH, number, tr
from adbook.display.diagrams import BACKWARD, FORWARD, arrow, box, label, sheet


def _array(axes: Axes, x: float, y: float, a: np.ndarray, role: str) -> None:
    """Draw an array, with its first column at `x` and its middle at `y`."""
    a = np.atleast_2d(a)
    for (i, j), value in np.ndenumerate(a):
        height = y + (len(a) - 1) / 2 - i
        box(axes, x + 0.75 * j, height, number(int(value)), role)


def draw_broadcasting() -> None:
    """Draw a vector copied to two rows, and two rows of cotangents summed."""
    g, copies_bar = np.array([7, 8, 9]), np.array([[1, 2, 3], [4, 5, 6]])
    axes = sheet((0, 10), (-1.1, 3.7), 2.1)
    _array(axes, 1.3, 2.6, g, FORWARD)
    _array(axes, 7.2, 2.6, np.broadcast_to(g, copies_bar.shape), FORWARD)
    _array(axes, 1.3, 0, copies_bar.sum(0), BACKWARD)
    _array(axes, 7.2, 0, copies_bar, BACKWARD)
    for y, bar, role in (2.6, "", FORWARD), (0, r"\bar", BACKWARD):
        label(axes, 0.4, y, f"${bar} g$", role, size=15)
        label(axes, 9.6, y, f"${bar} G$", role, size=15)
    arrow(axes, (3.4, 2.6), (6.6, 2.6), FORWARD)
    label(axes, 5, 3.1, tr("valeur : copier", "value: copy"))
    arrow(axes, (6.6, 0), (3.4, 0), BACKWARD)
    label(axes, 5, 0.5, tr("VJP : sommer", "VJP: sum"), BACKWARD)
    plt.show()


def draw_descent(z: complex, by_torch: complex, by_jax: complex) -> None:
    """Draw one step down |z|² with each framework's gradient."""
    axes = sheet((-8, 10), (-0.9, 6.9), 2.2)
    axes.set_aspect("equal")
    steps = {"PyTorch": (by_torch, TORCH), "JAX": (by_jax, JAX)}
    for name, (z_bar, colour) in steps.items():
        end = z - z_bar / 4
        axes.add_patch(Circle((0, 0), abs(end), fill=False, ec=GREY, lw=0.5))
        arrow(axes, (z.real, z.imag), (end.real, end.imag), colour)
        loss = abs(end) ** 2
        text = f"{name}, $L$ = {number(loss, 3 if loss < 10 else 4)}"
        white = {"fc": "white", "ec": "none", "pad": 1}
        label(axes, end.real - 0.3, end.imag, text, ha="right", bbox=white)
    axes.add_patch(Circle((0, 0), abs(z), fill=False, ec=GREY, lw=0.5))
    axes.plot([0, z.real], [0, z.imag], "o", color=FORWARD)
    start = f"$z$ = {z.real:g} + {z.imag:g}$i$, $L$ = {abs(z) ** 2:g}"
    label(axes, z.real + 0.4, z.imag, start, ha="left", bbox=white)
    label(axes, 0, 0.7, "minimum", GREY)
    plt.show()
