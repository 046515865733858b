"""Figures, tables and numbers for the chapters, in the edition's language."""

from adbook.display.figures import GREY, INK, JAX, THIRD, TORCH, figure
from adbook.display.text import fault, raises, remember, table
from adbook.language import language, tr
from adbook.typeset import number

__all__ = [
    "GREY",
    "INK",
    "JAX",
    "THIRD",
    "TORCH",
    "fault",
    "figure",
    "language",
    "number",
    "raises",
    "remember",
    "table",
    "tr",
]
