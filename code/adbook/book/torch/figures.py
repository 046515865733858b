"""The diagrams and the plot of the chapter on PyTorch."""

import matplotlib.pyplot as plt
from numpy.typing import ArrayLike, NDArray

from adbook.book.life_cycle import COTANGENTS, TANGENTS, VALUES, step
from adbook.display import GREY, INK, TORCH, figure, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    arrow,
    blank,
    box,
    label,
    sheet,
)


def torch_life_cycle() -> None:
    """Draw the order in which PyTorch calls the methods of a Function."""
    axes = sheet((0, 10), (-0.4, 3.4), 2.7)
    forward = step(axes, (3.6, 3), "1. forward", VALUES)
    setup = box(axes, 3.6, 2, "2. setup_context")
    saved = box(axes, 7.6, 2, tr("ctx : ", "ctx: ") + "$x, a, y$", ASIDE)
    jvp = step(axes, (5.6, 1), "3. jvp", TANGENTS)
    backward = step(axes, (7.6, 0), "3. backward", COTANGENTS, BACKWARD)
    arrow(axes, forward, setup)
    for start, end in (setup, saved), (saved, jvp), (saved, backward):
        arrow(axes, start, end, ASIDE)
    label(axes, 3.1, 1.22, tr("mode direct", "forward mode"))
    label(axes, 3.1, 0.22, tr("mode inverse", "reverse mode"), BACKWARD)
    plt.show()


def saved_paths() -> None:
    """Draw the path from b to its cotangent, when y or s is saved."""
    _, panels = figure(2, 1, 2.2)
    titles = (
        tr("Neuron conserve y", "Neuron saves y"),
        tr("SavedSlope conserve s", "SavedSlope saves s"),
    )
    for axes, title, is_cut in zip(panels, titles, (False, True), strict=True):
        blank(axes, (0, 10), (-0.6, 0.8), title)
        b, y = box(axes, 0.4, 0, "$b$"), box(axes, 2.4, 0, "$y$")
        s = box(axes, 6.6, 0, "$s = 1 - y^2$")
        b_bar = box(axes, 9.2, 0, r"$\bar b = s\,\bar y$", BACKWARD)
        arrow(axes, b, y)
        arrow(axes, s, b_bar)
        label(axes, 1.4, 0.4, tr("règle", "rule"))
        if is_cut:
            label(axes, 4.1, 0, tr("non enregistré", "not recorded"), ASIDE)
        else:
            arrow(axes, y, s)
            label(axes, 4.1, 0.4, tr("enregistré", "recorded"))
    plt.show()


def training(
    losses: NDArray, t: ArrayLike, target: ArrayLike, fitted: ArrayLike
) -> None:
    """Plot the losses of our layer and of PyTorch's, then the fit."""
    _, (left, right) = figure(1, 2, height=2.2)
    left.plot(losses[0], color=TORCH, linewidth=3, label="Layer")
    left.plot(losses[1], "--", color=INK, linewidth=1, label="nn.Linear")
    left.set(xlabel=tr("pas", "step"), ylabel=tr("perte", "loss"))
    left.set_ylim(bottom=0)
    left.legend()
    right.plot(t, target, ".", color=GREY)
    right.plot(t, fitted, color=TORCH, linewidth=2)
    right.set(xlabel="t", ylabel=tr("sortie", "output"))
    plt.show()
