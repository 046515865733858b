"""The table and the figures of the chapter on surrogate gradients."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
import torch

from adbook.display import GREY, JAX, TORCH, figure, number, table, tr
from adbook.display.diagrams import (
    BACKWARD,
    FORWARD,
    SIZE,
    arrow,
    box,
    label,
    sheet,
)

__all__: list[str] = []


def _kinks(xp: Any, relu: Callable) -> dict[str, Callable]:
    return {
        "abs(x)": xp.abs,
        "relu(x)": relu,
        "maximum(x, 0)": lambda x: xp.maximum(x, xp.zeros_like(x)),
        "clip(x, 0, 1)": lambda x: xp.clip(x, 0, 1),
        "linalg.norm(x)": lambda x: xp.linalg.norm(x[None]),
        "relu(x) - relu(-x)": lambda x: relu(x) - relu(-x),
    }


def slopes_at_zero() -> dict[str, tuple[float, float]]:
    """Return the gradient at each kink, in PyTorch and in JAX."""
    in_jax, zero = _kinks(jnp, jax.nn.relu), torch.tensor(0.0)
    return {
        name: (
            float(torch.func.grad(f)(zero)),
            float(jax.grad(in_jax[name])(0.0)),
        )
        for name, f in _kinks(torch, torch.relu).items()
    }


def kinks_table() -> object:
    """Tabulate `slopes_at_zero`."""
    slopes = slopes_at_zero()
    return table(
        [tr("Fonction", "Function"), "PyTorch", "JAX"],
        [[f"`{k}`", *(number(s, 1) for s in v)] for k, v in slopes.items()],
    )


def draw_staircases() -> None:
    """Draw rounding and the sign, each with its surrogate."""
    fig, (left, right) = figure(1, 2, 2.4)
    x, steps = np.array([-2.5, -1, 1, 2.5]), np.arange(-2, 3)
    name = tr("valeur : f", "value: f")
    left.hlines(steps, steps - 0.5, steps + 0.5, FORWARD, lw=3, label=name)
    right.hlines([-1, 1], [-2.5, 0], [0, 2.5], FORWARD, lw=3)
    name = tr("substitut : g", "surrogate: g")
    left.plot(x, x, "--", color=BACKWARD, lw=2, label=name)
    right.plot(x, x.clip(-1, 1), "--", color=BACKWARD, lw=2)
    titles = tr("arrondi", "rounding"), tr("signe", "sign")
    for axes, title in zip((left, right), titles, strict=True):
        axes.set(xticks=steps, yticks=steps, ylim=(-2.6, 2.6))
        axes.set_title(title, size=SIZE)
        axes.set_xlabel("x", size=SIZE)
        axes.tick_params(labelsize=SIZE - 1)
    fig.legend(loc="outside upper center", ncols=2, fontsize=SIZE)
    plt.show()


def draw_reversal() -> None:
    """Draw both passes through a reversal between two parts of a network."""
    axes = sheet((0, 10), (-0.6, 1.5), 1.5)
    places = 1.5, 5, 8.5
    forward = (
        tr("encodeur", "encoder"),
        "$y = x$",
        tr("classifieur", "classifier"),
    )
    backward = (
        tr("maximise\nla perte", "maximises\nthe loss"),
        r"$\bar{x} = -c\,\bar{y}$",
        tr("minimise\nla perte", "minimises\nthe loss"),
    )
    for y, role, texts in (1.1, FORWARD, forward), (0, BACKWARD, backward):
        boxes = [
            box(axes, x, y, text, role)
            for x, text in zip(places, texts, strict=True)
        ]
        for start, end in pairwise(boxes if y else boxes[::-1]):
            arrow(axes, start, end, role)
    for x, name in (3.3, "x"), (6.7, "y"):
        label(axes, x, 1.3, f"${name}$")
        label(axes, x, 0.25, rf"$\bar{{{name}}}$", BACKWARD)
    plt.show()


def plot_accuracy(
    in_jax: Sequence[np.ndarray], in_torch: Sequence[torch.Tensor]
) -> None:
    """Plot training with the true, surrogate and doubled gradients."""
    _, panels = figure(1, 3, height=2.5, sharey=True)
    steps = np.arange(1, 151)
    titles = (
        tr("vrai gradient", "true gradient"),
        tr("substitution", "surrogate"),
        tr("pente doublée", "slope doubled"),
    )
    for axes, runs, title in zip(panels, in_jax, titles, strict=True):
        lines = axes.plot(steps, 100 * runs.T, color=JAX, linewidth=0.7)
        axes.set(title=title, xlabel=tr("pas", "step"), ylim=(40, 100))
        axes.grid(axis="y", color=GREY, alpha=0.25)
    for axes, run in zip(panels, in_torch, strict=False):
        dots = axes.plot(steps[9::20], 100 * run[9::20], "o", color=TORCH)
    panels[0].set_ylabel(tr("réussite en test (%)", "test accuracy (%)"))
    panels[1].legend(
        [lines[0], dots[0]], ["JAX", "PyTorch"], loc="lower right"
    )
    plt.show()
