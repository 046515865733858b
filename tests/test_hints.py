"""Every solution, damaged in every way that applies, gets the fitting hint."""

import ast
import inspect
import json
from copy import deepcopy

import numpy as np
import pytest

from adbook.book.deriving import grading
from adbook.book.deriving.drills import DRILLS
from adbook.examples.matrices import exercises
from adbook.playground import answer
from adbook.problems import families, listings
from adbook.problems.checks import random_values

BOOK, GENERATED = "adbook.book.deriving.grading", "adbook.problems.drills"
# Each damage, and the words of its hint in English and in French.
HINTS = {
    "transpose": ("Hint: a transpose", "une transposition"),
    "sum": ("Hint: a missing sum", "il manque une somme"),
    "mean": ("Hint: a missing mean", "il manque une moyenne"),
    "axis": ("Hint: the axis", "mauvais axe"),
    "sign": ("Hint: a sign", "un signe"),
    "scale": ("Hint: sum or mean", "somme ou moyenne"),
    "column": ("Hint: a missing axis", "il manque un axe"),
    "product": ("a product. On line", "un produit"),
    "order": ("Hint: the order", "l’ordre"),
}
# Right answers, as other people would write them: g stands for y_bar.
STYLES = {
    "elementwise": ["return np.divide(2 * g * u, np.square(u) + 1)"],
    "mean": [
        "return np.outer(g, np.ones(u.shape[1])) / u.shape[1]",
        "return np.broadcast_to(g[:, np.newaxis], u.shape) / len(u.T)",
    ],
    "scale": [
        "return [g * v, np.einsum('ij,ij->j', g, u)]",
        "return g * v, np.sum(g * u, 0)",
        "return g * v, np.sum(g * u, axis=-2, keepdims=True)[0]",
        "return g @ np.diag(v), np.diag(np.dot(u.transpose(), g))",
    ],
    "diff": [
        "return -np.diff(g, prepend=0, append=0)",
        "r = np.zeros_like(u); r[1:] += g; r[:-1] -= g; return r",
    ],
    "cumsum": [
        "return np.tri(len(u)).T.dot(g)",
        "return g.sum() - np.cumsum(g) + g",
    ],
    "embedding": [
        "return np.matmul(np.transpose(np.eye(len(u))[v]), g)",
        "r = 0 * u\n for k, i in enumerate(v): r[i] += g[k]\n return r",
    ],
    "quadratic": [
        "return g * v[:, None] * v, g * (u @ v + u.T @ v)",
        "return (np.einsum(',i,j->ij', g, v, v),"
        " g * (np.einsum('ij,j->i', u, v) + np.einsum('ji,j->i', u, v)))",
    ],
    "gram": [
        "return np.dot(u, g) + np.dot(u, np.transpose(g))",
        "return u.dot(g + g.swapaxes(0, 1))",
        "return np.einsum('ki,ij->kj', u, g) + np.einsum('ki,ji->kj', u, g)",
    ],
    "log_softmax": [
        "e = np.exp(u); return g - e / e.sum(-1, keepdims=True) * np.sum(g)",
        "import numpy as n; e = n.exp(u); return g - sum(g) * e / sum(e)",
    ],
    "normalise": [
        "r = np.sqrt((u**2).sum()); return g / r - u * np.sum(u * g) / r**3"
    ],
    "design": [
        "return 2 * g * u @ np.linalg.inv(u.T @ u)",
        "return 2 * g * np.linalg.pinv(u).T",
    ],
    "cholesky": [
        "p = np.tril(v.T @ g); p -= np.diag(np.diag(p)) / 2\n"
        " s = np.linalg.solve(v.T, np.linalg.solve(v.T, p).T)\n"
        " return 0.5 * (s + s.T)"
    ],
}


@pytest.fixture(autouse=True)
def _restore_language(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "en")


def damages(node):
    """Yield each kind of damage, and the text that replaces the node."""
    text = ast.unparse
    match node:
        case ast.Attribute(value, "T"):
            yield "transpose", text(value)
        case ast.BinOp(u, ast.Add() | ast.Sub() as op, v):
            sign = "-" if isinstance(op, ast.Add) else "+"
            yield "sign", f"({text(u)}) {sign} ({text(v)})"
        case ast.AugAssign(target, ast.Add() | ast.Sub() as op, v):
            sign = "-" if isinstance(op, ast.Add) else "+"
            yield "sign", f"{text(target)} {sign}= {text(v)}"
            if sign == "-":
                yield "sum", f"{text(target)} = {text(v)}"
        case ast.UnaryOp(ast.USub(), v) if not isinstance(v, ast.Constant):
            yield "sign", text(v)
        case ast.BinOp(u, ast.MatMult(), v):
            yield "product", f"({text(u)}) * ({text(v)})"
        case ast.Subscript(v, ast.Tuple([ast.Slice(), _])):
            yield "column", text(v)
        case ast.Return(ast.Tuple([u, v, *others])):
            yield "order", f"return {text(ast.Tuple([v, u, *others]))}"
        case ast.Return(v) if not isinstance(v, ast.List):
            yield "sign", f"return -({text(v)})"
        case ast.Call(ast.Name("sum"), [v]):
            yield "sum", text(v)
        case ast.Call(ast.Attribute(owner, name), args):
            yield from damages_of_call(
                text(owner), name, [*map(text, args)], node
            )


def damages_of_call(owner, name, args, node):
    operand = args[0] if owner == "np" and args else owner
    if name in ("transpose", "swapaxes"):
        yield "transpose", operand
    elif name == "outer":
        yield "transpose", f"np.outer({args[1]}, {args[0]})"
        yield "product", f"({args[0]}) * ({args[1]})"
    elif name == "at":
        yield "sum", f"{args[0]}[{args[1]}] += {args[2]}"
        yield "sum", f"{args[0]}[{args[1]}] = {args[2]}"
    elif name == "cumsum":
        yield "sum", operand
    elif name in ("sum", "mean"):
        yield name, operand
        call, other = ast.unparse(node), "mean" if name == "sum" else "sum"
        yield "scale", call.replace(f".{name}(", f".{other}(", 1)
        kept = ", keepdims=True" * ("keepdims" in call)
        for axis in (0, 1, None):
            yield "axis", f"np.{name}({operand}, axis={axis}{kept})"
    elif name == "einsum":
        spec, operands = args[0], ", ".join(args[1:])
        for kind, old, new in [
            ("transpose", "ji", "ij"),
            ("axis", "ij->j", "ij->i"),
            ("sum", "ij->j", "ij->ij"),
        ]:
            if old in spec:
                yield kind, f"np.einsum({spec.replace(old, new)}, {operands})"


def omissions(node):
    """Yield what is left of a node without one of its terms or factors."""
    if isinstance(node, ast.BinOp):
        yield from (("", ast.unparse(u)) for u in (node.left, node.right))


def damaged(source, damages=damages):
    """Yield each kind of damage, and the source with that one damage."""
    tree = ast.parse(source)
    for rank, node in enumerate(ast.walk(tree)):
        for kind, text in damages(node):
            twin = deepcopy(tree)
            old, new = list(ast.walk(twin))[rank], ast.parse(text).body[0]
            if isinstance(new, ast.Expr):
                new = new.value
            old.__class__, old.__dict__ = type(new), vars(new)
            yield kind, ast.unparse(twin)


def results(source, function, args):
    """Run an answer, without the grader."""
    scope = {"np": np, "NDArray": None}
    exec(source, scope)
    with np.errstate(all="ignore"):
        bars = scope[function](*deepcopy(args))
    return bars if isinstance(bars, tuple | list) else [bars]


def is_harmless(source, right, function, args):
    try:
        found = results(source, function, args)
    except (ValueError, IndexError, TypeError, AttributeError):
        return False
    return all(
        np.shape(u) == np.shape(v) and np.allclose(u, v, 1e-9, 1e-12)
        for u, v in zip(found, results(right, function, args), strict=True)
    )


def misses(module, name, right, function, args):
    """Return the number of damaged answers, and those that are ill marked."""
    assert json.loads(answer(module, name, right, "en"))["verdict"] == "right"
    cases, missed = list(damaged(right)), []
    for rank, (kind, source) in enumerate(cases):
        reply = json.loads(
            answer(module, name, source, ("en", "fr")[rank % 2])
        )
        if is_harmless(source, right, function, args):
            fits = reply["verdict"] == "right"
        else:
            fits = HINTS[kind][rank % 2] in reply["text"]
        if not fits or "Python " in reply["text"]:
            missed.append(f"{kind}:\n{source}\n{reply['text']}")
    return len(cases), missed


def answers(name):
    source = inspect.getsource(getattr(exercises, f"{name}_vjp"))
    yield inspect.getsource(exercises.sym) * (name == "cholesky") + source
    count = 1 + len(DRILLS[name].xs + DRILLS[name].extra)
    for body in STYLES[name]:
        yield f"def {name}_vjp({', '.join('guv'[:count])}):\n {body}"


def cases():
    """Yield the arguments of `misses`, for each right answer."""
    rng = np.random.default_rng(9)
    for name, drill in DRILLS.items():
        y_bar = rng.normal(size=np.shape(drill.f(*drill.xs)))[()]
        args = y_bar, *drill.xs, *drill.extra
        for style, right in enumerate(answers(name)):
            case = BOOK, name, right, f"{name}_vjp", args
            yield pytest.param(case, id=f"{name}-{style}")
    for level in families.LEVELS:
        for rank, program in enumerate(families.programs(level)[::6]):
            values = random_values(program)
            names = f"{program.output}_bar", *listings.parameters(program)
            right = listings.solution(program, "en")
            args = [values[x] for x in names]
            case = GENERATED, program.name, right, "f_vjp", args
            marks = [pytest.mark.exhaustive] * (rank % 4 > 0)
            yield pytest.param(case, id=program.name, marks=marks)


@pytest.mark.parametrize("case", list(cases()))
def test_each_damage_gets_its_hint(case):
    count, missed = misses(*case)
    assert count > 0
    assert not missed, "\n\n".join(missed)


@pytest.mark.parametrize("case", list(cases()))
def test_no_term_or_factor_can_be_left_out_unseen(case, monkeypatch):
    monkeypatch.setattr(grading, "TRIES", 0)  # only the verdict matters
    module, name, right, function, args = case
    for _, source in damaged(right, omissions):
        verdict = json.loads(answer(module, name, source, "en"))["verdict"]
        is_right = is_harmless(source, right, function, args)
        assert (verdict == "right") == is_right, source
