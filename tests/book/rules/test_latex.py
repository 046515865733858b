"""The printed formula means what the code computes."""

import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from adbook.book.rules.formulas import run
from adbook.book.rules.latex import latex
from adbook.examples.contract import normal

SHAPES = {"A": (3, 3), "B": (3, 3), "C": (3, 3), "x": (3,), "v": (3,), "s": ()}
VALUES = dict(zip(SHAPES, normal(*SHAPES.values()), strict=True))
VALUES |= {"x_dot": VALUES["v"], "lam_bar": VALUES["x"], "n": 3, "k": 1}


def written(expression):
    (formula,) = latex(f"y = {expression}", VALUES)
    return formula.removeprefix("y = ")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("x_dot * lam_bar", r"\dot{x} \odot \bar{\lambda}"),
        ("s * x", r"s\,x"),
        ("2 * 3", r"2 \cdot 3"),
        ("x - (v - x)", "x - (v - x)"),
        ("(x - v) - x", "x - v - x"),
        ("-(x + v)", "-(x + v)"),
        ("x / (2 * v)", r"x / (2\,v)"),
        ("s * x / s", r"s\,x / s"),
        ("A @ x / v", r"(A\,x) / v"),
        ("A @ (B * C)", r"A\,(B \odot C)"),
        ("A @ B * C", r"(A\,B) \odot C"),
        ("(-x) ** 2", "(-x)^{2}"),
        ("-x**2", "-x^{2}"),
        ("(x**2) ** (s - 1)", "(x^{2})^{s - 1}"),
        ("(A @ B).T", r"(A\,B)^{\top}"),
        ("A @ B.T", r"A\,B^{\top}"),
        ("inv(A).T", r"(A^{-1})^{\top}"),
        ("solve(A.T, x + v)", r"A^{-\top}\,(x + v)"),
        ("solve(A @ B, x)", r"(A\,B)^{-1}\,x"),
        ("outer(x + v, A @ x)", r"(x + v)\,(A\,x)^{\top}"),
        ("(x + v)[k]", "(x + v)_{k}"),
        ("(x > 0) * v", r"[x > 0] \odot v"),
        ("inner(x, v) / norm(x)", r"\langle x, v \rangle / \lVert x \rVert"),
        ("sqrt(abs(s))", r"\sqrt{\lvert s \rvert}"),
        ("ones(n) - unit(k, n)", r"\mathbf{1}_{n} - e_{k}"),
        ("Phi(sym(A))", r"\Phi(\operatorname{sym}(A))"),
        ("maximum(x, 0)", r"\max(x, 0)"),
        (
            "s if i != j else 0",
            r"\begin{cases} s & i \ne j \\ 0 & i = j \end{cases}",
        ),
    ],
)
def test_an_expression_is_written_as_on_a_board(expression, expected):
    assert written(expression) == expected


@pytest.mark.parametrize(
    "expression",
    ["x.T", "x @ v", "A**2", "A + x", "A * x", "sum(A, axis=0)", "sin(x)"],
)
def test_what_a_reader_would_misread_is_refused(expression):
    with pytest.raises(ValueError, match="no unambiguous notation"):
        written(expression)


@pytest.mark.parametrize("formula", ["y += x", "A[0, 0] = s", "y_hat = x"])
def test_a_formula_defines_a_symbol(formula):
    with pytest.raises(ValueError, match=r"Write|Cannot define|Name"):
        latex(formula, run(formula, VALUES))


class Matrix(np.ndarray):
    """Reads `**` as an elementwise product that binds tighter than `@`."""

    inverse = property(np.linalg.inv)

    def __pow__(self, other):
        return self * other


def read_back(text, elementwise):
    """Evaluate LaTeX with Python's precedence, and none of the translator."""
    for notation, code in {
        r"^{-\top}": ".inverse.T",
        r"^{\top}": ".T",
        "^{-1}": ".inverse",
        r"\odot": elementwise,
        r"\,": "@",
    }.items():
        text = text.replace(notation, code)
    names = {name: VALUES[name].view(Matrix) for name in "ABC"}
    names["S"] = VALUES["s"] * np.eye(3).view(Matrix)
    return eval(re.sub(r"\bs\b", "S", text), names)


FORMS = [f"({{0}}) {operator} ({{1}})" for operator in "+-*/@"]
FORMS += ["-({0})", "({0}).T", "inv({0})", "s * ({0})", "solve({0}, {1})"]
EXPRESSIONS = st.recursive(
    st.sampled_from("ABC"),
    lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part),
    max_leaves=12,
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(EXPRESSIONS)
def test_latex_read_back_has_the_value_of_the_code(expression):
    try:
        with np.errstate(all="raise"):
            expected = run(f"Y = {expression}", VALUES)["Y"]
    except (np.linalg.LinAlgError, FloatingPointError):
        assume(False)
    assume(abs(expected).max() < 1e6)
    for elementwise in ("*", "**"):
        found = read_back(written(expression), elementwise)
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6)
