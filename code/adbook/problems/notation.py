"""Write formulas and numbers in Typst, in the notation of the table."""

import re
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from adbook.book.rules.formulas import Values
from adbook.book.rules.latex import latex, symbol
from adbook.language import tr
from adbook.problems.algebra import Line

COMMANDS = {
    r"\,": " ",
    r"\bar": " macron",
    r"\cdot": "⋅",
    r"\dot": " dot",
    r"\lVert": " norm(",
    r"\langle": "⟨",
    r"\max": " max",
    r"\odot": "⊙",
    r"\operatorname": " ",
    r"\rVert": ")",
    r"\rangle": "⟩",
    r"\sqrt": " sqrt",
    r"\top": "⊤",
    r"\varepsilon": "ε",
    "{": "(",
    "}": ")",
    "/": r"\/",
}


def _typst(tex: str) -> str:
    tex = re.sub(r"\\operatorname\{(sum|mean)\}", r'op("\1")', tex)
    tex = re.sub(r"(\\operatorname)\{(\w+)\}", r"\1 \2", tex)
    text = re.sub(r"\\[A-Za-z]+|\\,|[{}/]", lambda m: COMMANDS[m[0]], tex)
    return re.sub(r"(?<=[(⟨]) | (?=[)⟩])", "", " ".join(text.split()))


def letter(name: str) -> str:
    return _typst(symbol(name))


def expression(source: str, values: Values) -> str:
    return _typst(latex(f"y = {source}", values)[0].removeprefix("y = "))


def equation(line: Line, values: Values, sign: str = "=") -> str:
    return f"{letter(line[0])} {sign} {expression(line[1], values)}"


def display(rows: Iterable[str]) -> str:
    return "$ " + " \\\n  ".join(rows) + " $"


def equations(lines: Iterable[Line], values: Values) -> str:
    """Align lines. Those that rewrite the same name form a chain."""
    rows, previous = [], ""
    for name, source in lines:
        left = "" if name == previous else f"{letter(name)} "
        rows.append(f"{left}&= {expression(source, values)}")
        previous = name
    return display(rows)


def fraction(value: Fraction | int) -> str:
    return str(value).replace("/", r"\/")


def decimal(value: float, language: str) -> str:
    """Round to three decimals, twice, so that no last bit decides a tie."""
    text = f"{round(round(float(value), 6), 3) + 0.0:.3f}"
    text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−").replace(".", tr(",", ".", language))


def integers(array: np.ndarray) -> str:
    """Write a number, a column or a matrix."""
    if np.ndim(array) == 0:
        return str(int(array))
    rows = array.astype(int).reshape(len(array), -1)
    return f"mat({'; '.join(', '.join(map(str, row)) for row in rows)})"


def listed(items: Iterable[str], language: str) -> str:
    *first, last = items
    word = tr("et", "and", language)
    return f"{', '.join(first)} {word} {last}" if first else last


def letters(names: Iterable[str], language: str, accent: str = "") -> str:
    return listed((f"${letter(name + accent)}$" for name in names), language)


def string(text: str) -> str:
    """Write a Typst string, in which nothing is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
