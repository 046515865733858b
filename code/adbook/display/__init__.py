"""Figures, tables and numbers for the chapters, in the edition's language."""

from adbook.display.figures import GREY, INK, JAX, THIRD, TORCH, figure
from adbook.display.text import raises, remember, table
from adbook.language import language, tr
from adbook.typeset import number

__all__ = [
    "GREY",
    "INK",
    "JAX",
    "THIRD",
    "TORCH",
    "figure",
    "language",
    "number",
    "raises",
    "remember",
    "table",
    "tr",
]
