"""The diagrams and the plot of the chapter on memory."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

from adbook.display import INK, figure, tr
from adbook.display.diagrams import (
    ASIDE,
    BACKWARD,
    FORWARD,
    PALE,
    arrow,
    blank,
    box,
    label,
    plot,
    sheet,
)


def checkpoints() -> None:
    """Draw nine steps in three blocks, as the last block is recomputed."""
    ax = sheet((-0.6, 9.6), (-0.5, 3.1), 2.5)
    label(ax, -0.4, 2.9, tr("passe avant", "forward pass"), ha="left")
    kept = [box(ax, k, 2.2, f"$u_{k}$") for k in (0, 3, 6, 9)]
    for left, right in pairwise(kept):
        arrow(ax, left, right)
    again = (
        box(ax, 6.9, 1.1, "$u_7$", ASIDE),
        box(ax, 8.3, 1.1, "$u_8$", ASIDE),
    )
    arrow(ax, kept[2], again[0], ASIDE)
    arrow(ax, again[0], again[1], ASIDE)
    recomputed = tr("recalculés, puis libérés", "recomputed, then freed")
    label(ax, 6, 1.1, recomputed, ASIDE, ha="right")
    bars = [box(ax, k, 0, rf"$\bar u_{k}$", BACKWARD) for k in (9, 6)]
    arrow(ax, bars[0], bars[1], BACKWARD)
    for text in again:
        arrow(ax, text, (text.get_position()[0], 0.05), ASIDE)
    arrow(ax, bars[1], (4, 0), BACKWARD)
    backward = tr("passe arrière", "backward pass")
    label(ax, -0.4, 0, backward, BACKWARD, ha="left")
    plt.show()


def rewinding(errors: np.ndarray) -> None:
    """Plot the error of the states that are recovered by stepping back."""
    ax = plot(
        tr("pas en arrière", "steps back"),
        tr("erreur sur l'état", "error in the state"),
        2.3,
    )
    ax.semilogy(np.arange(1, len(errors) + 1), errors, color=INK, lw=2)
    ax.axhline(1, color=ASIDE, ls="--", lw=1)
    size = tr("taille de l'état", "size of the state")
    label(ax, 1, 1.5, size, ASIDE, ha="left", va="bottom")
    ax.set_ylim(top=1e3)
    ax.minorticks_off()
    plt.show()


def chunks() -> None:
    """Draw the one chunk of logits that exists, and what it feeds."""
    ax = blank(figure(height=2.7)[1], (0, 10), (-1.7, 4.9))

    def strips(x: float, width: float, role: str, name: str) -> None:
        label(ax, x + width / 2, 4.5, name, role)
        for row in range(4):
            live = row == 2
            absent = width > 1 and not live
            tint = PALE if role == BACKWARD and row >= 2 else "white"
            style = {"ec": ASIDE, "ls": "--"} if absent else {"ec": role}
            frame = Rectangle((x, row), width, 1, fc=tint, zorder=1 + live)
            frame.set(lw=2 if live else 0.8, **style)
            ax.add_patch(frame)

    strips(0.2, 0.8, FORWARD, "$H$")
    strips(2.4, 5.2, FORWARD, r"$Z = H W^\top$")
    strips(9, 0.8, BACKWARD, "$G_H$")
    label(ax, 5, 3.5, tr("déjà libérée", "already freed"), ASIDE)
    label(ax, 5, 2.5, tr("$Z_c$, puis $E_c$", "$Z_c$, then $E_c$"))
    label(ax, 5, 1.5, tr("pas encore calculée", "not yet computed"), ASIDE)
    arrow(ax, (1, 2.5), (2.4, 2.5))
    arrow(ax, (7.6, 2.5), (9, 2.5), BACKWARD)
    label(ax, 8.3, 3, "$E_c W$", BACKWARD)
    box(ax, 7.6, -1, r"$G_W \leftarrow G_W + E_c^\top H_c$", BACKWARD)
    arrow(ax, (7.6, 2.2), (8.4, -0.4), BACKWARD, -0.25)
    plt.show()
