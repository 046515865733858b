"""Run formulas: NumPy assignments in the book's notation, joined by `;`."""

import ast
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

import numpy as np

Values = Mapping[str, Any]


def _scipy(name: str) -> Callable:
    """Load SciPy at the first call only: the site's Python has none."""
    return lambda *args: getattr(import_module("scipy.linalg"), name)(*args)


def _eigh(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fix the signs of the eigenvectors, which differences would see flip."""
    eigenvalues, u = np.linalg.eigh(a)
    return eigenvalues, u * np.copysign(1, u[0])


def _svd(a: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    u, s, v_transposed = np.linalg.svd(a, full_matrices=False)
    return u, s, v_transposed.T


_NUMPY = (
    *("abs", "argmax", "cumsum", "diag", "exp", "flip", "log", "max"),
    *("maximum", "mean", "ones", "outer", "prod", "sqrt", "sum", "tanh"),
)
_LINALG = ("cholesky", "det", "inv", "norm", "solve")

FUNCTIONS: dict[str, Callable] = {
    **{name: getattr(np, name) for name in _NUMPY},
    **{name: getattr(np.linalg, name) for name in _LINALG},
    "Diag": np.diag,
    "Phi": lambda m: np.tril(m) - np.diag(np.diag(m)) / 2,
    "Re": np.real,
    "conv": np.convolve,
    "corr": lambda u, v: np.correlate(u, v, "valid"),
    "dexpm": lambda a, e: _scipy("expm_frechet")(a, e)[1],
    "eigh": _eigh,
    "expm": _scipy("expm"),
    "fft": np.fft.fft,
    "ifft": np.fft.ifft,
    "inner": np.vdot,
    "lyap": _scipy("solve_discrete_lyapunov"),
    "scatter": lambda v, k, n: np.bincount(k, v, n),
    "svd": _svd,
    "sym": lambda m: (m + m.T) / 2,
    "unit": lambda k, n: np.eye(n)[k],
}


def assignments(formulas: str) -> list[tuple[ast.expr, ast.expr]]:
    """Return the left and right side of each formula."""
    sides = []
    for statement in ast.parse(formulas).body:
        match statement:
            case ast.Assign([left], right):
                sides.append((left, right))
            case _:
                text = ast.unparse(statement)
                raise ValueError(f"Write `{text}` as `name = expression`.")
    return sides


def _names(node: ast.expr) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name)]


def assigned(formulas: str) -> list[str]:
    """Return the names that the formulas define."""
    lefts = [left for left, _ in assignments(formulas)]
    names = [name for left in lefts for name in _names(left)]
    return [name for name in names if name not in ("i", "j")]


def read(formulas: str) -> set[str]:
    """Return the names on the right sides."""
    return {n for _, right in assignments(formulas) for n in _names(right)}


def evaluate(node: ast.expr, values: Values) -> Any:
    code = compile(ast.Expression(node), "<formula>", "eval")
    return eval(code, dict(FUNCTIONS), values)


def run(formulas: str, values: Values) -> dict[str, Any]:
    """Return `values` with what the formulas define.

    `F[i, j] = …` defines an n × n matrix entry by entry.
    """
    known = dict(values)
    for left, right in assignments(formulas):
        match left:
            case ast.Name(name):
                known[name] = evaluate(right, known)
            case ast.Tuple():
                results = evaluate(right, known)
                known.update(zip(_names(left), results, strict=True))
            case ast.Subscript(
                ast.Name(name), ast.Tuple([ast.Name("i"), ast.Name("j")])
            ):
                matrix = np.empty((known["n"], known["n"]))
                for i, j in np.ndindex(matrix.shape):
                    matrix[i, j] = evaluate(right, known | {"i": i, "j": j})
                known[name] = matrix
            case _:
                raise ValueError(
                    f"Cannot define `{ast.unparse(left)}`: the left side is "
                    "a name, several names, or `F[i, j]`."
                )
    return known
