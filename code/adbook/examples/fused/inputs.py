"""What both frameworks ask of the arguments, and say when they refuse."""

from numbers import Integral
from typing import Any

__all__: list[str] = []

IGNORED = -100
INTEGERS = "Give labels an integer dtype: each is the index of a class."
OVERFLOW = (
    "The logits hidden @ weight.T overflow their dtype. Scale hidden or "
    "weight down, or give them a wider dtype."
)


def out_of_range(classes: int) -> str:
    return (
        f"A label is out of range. weight has {classes} rows, so give labels "
        f"from 0 to {classes - 1}, or {IGNORED} for a row to ignore."
    )


def check_shapes(hidden: Any, weight: Any, labels: Any, chunk: int) -> None:
    shapes = [tuple(x.shape) for x in (hidden, weight, labels)]
    h, w, y = shapes
    if len(w) != 2 or not w[0] or h != (*y, w[1]):
        raise ValueError(
            "Give hidden, weight and labels the shapes (..., features), "
            f"(classes, features) and (...), with classes ≥ 1, not {shapes}."
        )
    if not isinstance(chunk, Integral) or chunk < 1:
        raise ValueError(
            "chunk is a number of rows: give it a constant integer ≥ 1."
        )
