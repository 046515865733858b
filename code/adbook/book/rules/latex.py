"""Translate formulas to LaTeX, and refuse those that a reader would misread.

The values of the names tell a scalar multiple from an elementwise product.
"""

import ast
from enum import Enum, auto

import numpy as np

from adbook.book.rules.formulas import (
    FUNCTIONS,
    Values,
    assignments,
    evaluate,
)


class Form(Enum):
    """The outermost operation of a piece of LaTeX."""

    SUM = auto()  # or a negation
    QUOTIENT = auto()
    ELEMENTWISE = auto()
    PRODUCT = auto()  # written side by side
    SCRIPT = auto()
    ATOM = auto()


# The forms that need no parentheses in each place. No convention ranks the
# matrix product and the elementwise ⊙ and /, so one inside another gets them.
BASE = {Form.ATOM}
DIVISOR = BASE | {Form.SCRIPT}
FACTOR = DIVISOR | {Form.PRODUCT}
ELEMENT = DIVISOR | {Form.ELEMENTWISE}
TERM = set(Form) - {Form.SUM}

LETTERS = {"lam": r"\lambda", "eps": r"\varepsilon"}
RELATIONS = {ast.Gt: ">", ast.NotEq: r"\ne"}
OPPOSITES = {ast.Gt: r"\le", ast.NotEq: "="}

# Any other function is written under its own name.
NOTATIONS = {
    "Phi": (r"\Phi({0})", Form.ATOM),
    "abs": (r"\lvert {0} \rvert", Form.ATOM),
    "inner": (r"\langle {0}, {1} \rangle", Form.ATOM),
    "maximum": (r"\max({0}, {1})", Form.ATOM),
    "norm": (r"\lVert {0} \rVert", Form.ATOM),
    "ones": (r"\mathbf{{1}}_{{{0}}}", Form.ATOM),
    "sqrt": (r"\sqrt{{{0}}}", Form.SCRIPT),
    "unit": ("e_{{{0}}}", Form.ATOM),
}


def symbol(name: str) -> str:
    """Write `x`, `x_dot` or `x_bar`."""
    stem, _, accent = name.partition("_")
    is_letter = len(stem) == 1 or stem in LETTERS
    if not is_letter or accent not in ("", "dot", "bar"):
        raise ValueError(f"Name `{name}` by one letter, then _dot or _bar.")
    letter = LETTERS.get(stem, stem)
    return rf"\{accent}{{{letter}}}" if accent else letter


def _translate(node: ast.expr, values: Values) -> tuple[str, Form]:
    def tex(part: ast.expr, bare: set[Form] | None = None) -> str:
        text, form = _translate(part, values)
        return text if bare is None or form in bare else f"({text})"

    def shape(part: ast.expr) -> tuple[int, ...]:
        return np.shape(evaluate(part, values))

    def inverse(matrix: ast.expr) -> str:
        match matrix:
            case ast.Attribute(a, "T"):
                return tex(a, BASE) + r"^{-\top}"
        return tex(matrix, BASE) + "^{-1}"

    def product(left: str, right: str) -> tuple[str, Form]:
        between = r" \cdot " if right[0].isdigit() else r"\,"
        return left + between + right, Form.PRODUCT

    match node:
        case ast.Name(name):
            return symbol(name), Form.ATOM
        case ast.Constant(int(number)):
            return str(number), Form.ATOM
        case ast.Tuple(parts):
            return ", ".join(map(tex, parts)), Form.SUM
        case ast.Subscript(a, index):
            return f"{tex(a, BASE)}_{{{tex(index)}}}", Form.SCRIPT
        case ast.Attribute(a, "T") if len(shape(a)) == 2:
            return tex(a, BASE) + r"^{\top}", Form.SCRIPT
        case ast.UnaryOp(ast.USub(), a):
            return "-" + tex(a, TERM), Form.SUM
        case ast.Compare(a, [op], [b]) if type(op) in RELATIONS:
            return f"[{tex(a)} {RELATIONS[type(op)]} {tex(b)}]", Form.ATOM
        case ast.IfExp(ast.Compare(a, [op], [b]), yes, no) if (
            type(op) in RELATIONS
        ):
            rows = r" \\ ".join(
                f"{tex(result)} & {tex(a)} {signs[type(op)]} {tex(b)}"
                for result, signs in ((yes, RELATIONS), (no, OPPOSITES))
            )
            return rf"\begin{{cases}} {rows} \end{{cases}}", Form.SUM
        case ast.BinOp(a, ast.MatMult(), b) if len(shape(a)) == 2:
            return product(tex(a, FACTOR), tex(b, FACTOR))
        case ast.BinOp(a, ast.Pow(), b) if len(shape(a)) < 2:
            return f"{tex(a, BASE)}^{{{tex(b)}}}", Form.SCRIPT
        case ast.BinOp(a, _, b) if len({shape(a), shape(b)} - {()}) > 1:
            pass  # NumPy would broadcast, which the formula would not show
        case ast.BinOp(a, ast.Add(), b):
            return f"{tex(a)} + {tex(b, TERM)}", Form.SUM
        case ast.BinOp(a, ast.Sub(), b):
            return f"{tex(a)} - {tex(b, TERM)}", Form.SUM
        case ast.BinOp(a, ast.Div(), b):
            above = tex(a, DIVISOR if shape(b) else FACTOR)
            return f"{above} / {tex(b, DIVISOR)}", Form.QUOTIENT
        case ast.BinOp(a, ast.Mult(), b) if shape(a) and shape(b):
            text = rf"{tex(a, ELEMENT)} \odot {tex(b, ELEMENT)}"
            return text, Form.ELEMENTWISE
        case ast.BinOp(a, ast.Mult(), b):
            return product(tex(a, FACTOR), tex(b, FACTOR))
        case ast.Call(ast.Name("inv"), [a], []):
            return inverse(a), Form.SCRIPT
        case ast.Call(ast.Name("solve"), [a, b], []):
            return product(inverse(a), tex(b, FACTOR))
        case ast.Call(ast.Name("outer"), [a, b], []):
            return product(tex(a, FACTOR), tex(b, BASE) + r"^{\top}")
        case ast.Call(ast.Name(name), args, []) if name in NOTATIONS:
            template, form = NOTATIONS[name]
            return template.format(*map(tex, args)), form
        case ast.Call(ast.Name(name), args, []) if name in FUNCTIONS:
            inside = ", ".join(map(tex, args))
            return rf"\operatorname{{{name}}}({inside})", Form.ATOM
    raise ValueError(
        f"`{ast.unparse(node)}` has no unambiguous notation. Use `inner` and "
        "`outer` for vectors, `ones` to broadcast, `@` for matrix powers, "
        "and the names in `FUNCTIONS`, without keywords."
    )


def latex(formulas: str, values: Values) -> list[str]:
    """Write each formula, given the values that running them returned."""
    values = {"i": 0, "j": 1, **values}
    return [
        " = ".join(_translate(side, values)[0] for side in sides)
        for sides in assignments(formulas)
    ]
