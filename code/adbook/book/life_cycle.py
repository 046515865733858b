"""What the diagrams of a rule's life in PyTorch and in JAX share."""

from matplotlib.axes import Axes
from matplotlib.text import Text

from adbook.display.diagrams import (
    BACKWARD,
    FORWARD,
    arrow,
    box,
    label,
)

VALUES = "$x, a, b$", "$y$"
TANGENTS = r"$\dot x, \dot a, \dot b$", r"$\dot y$"
COTANGENTS = r"$\bar x, \bar a, \bar b$", r"$\bar y$"


def step(
    axes: Axes,
    place: tuple[float, float],
    name: str,
    ends: tuple[str, str],
    role: str = FORWARD,
) -> Text:
    """Draw a function between what it takes and what it returns."""
    x, y = place
    middle = box(axes, x, y, name, role)
    label(axes, 1.35, y, ends[0], role, ha="right", size=14)
    label(axes, 9.5, y, ends[1], role, ha="left", size=14)
    left, right = (1.5, y), (9.35, y)
    start, end = (right, left) if role == BACKWARD else (left, right)
    arrow(axes, start, middle, role)
    arrow(axes, middle, end, role)
    return middle
