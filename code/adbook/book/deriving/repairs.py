"""Make, one at a time, the small changes that might repair a wrong VJP.

The change that makes the answer right names its mistake. Only the reader's
code is read, so its style and its names do not matter.
"""

import ast
from collections.abc import Callable, Iterator
from copy import copy
from itertools import permutations
from typing import Any

import numpy as np

Changes = Iterator[ast.AST]
# The names that changed code uses, whatever the reader has done with `np`.
GIVEN = {"__np__": np}
ANNOTATIONS = "annotation", "returns"
REDUCTIONS = "sum", "mean", "norm", "max", "cumsum", "reduce"


def _filled(template: str, at: ast.AST, **parts: ast.AST) -> Any:
    """Return a statement's tree, with the names in `parts` replaced."""

    class Filler(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if isinstance(node, ast.Name) and node.id in parts:
                return parts[node.id]
            return ast.copy_location(self.generic_visit(node), at)

    tree: Any = Filler().visit(ast.parse(template).body[0])
    return tree.value if isinstance(at, ast.expr) else tree


def _with(node: ast.AST, **fields: object) -> Any:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def _name(node: ast.AST) -> str:
    """Return the name of the function or method that a node calls."""
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


def _wrapping(*templates: str) -> Callable[[ast.AST], Changes]:
    """Return the repair that puts an expression in place of E."""

    def wrap(node: ast.AST) -> Changes:
        match node:
            case ast.Name(id="np") | ast.Attribute(ast.Name(id="np")):
                return
            case (
                ast.Name(ctx=ast.Load())
                | ast.Subscript(ctx=ast.Load())
                | ast.Attribute(attr="T")
                | ast.BinOp()
                | ast.Call()
            ):
                yield from (_filled(t, node, E=node) for t in templates)

    return wrap


def _axis(node: ast.AST) -> Changes:
    if not isinstance(node, ast.Call):
        return
    if _name(node) in REDUCTIONS:
        args = node.args
        if args and _is_axis(args[-1]):
            args = args[:-1]
        others = [word for word in node.keywords if word.arg != "axis"]
        for axis in (0, 1, None):
            word = _filled(f"f(axis={axis})", node).keywords
            yield _with(node, args=args, keywords=others + word)
    match _name(node), node.args:
        case "einsum", [ast.Constant(str(text)) as first, *operands]:
            inputs, _, output = text.replace(" ", "").partition("->")
            letters = sorted(set(inputs) - {","})
            for kept in permutations(letters, max(len(output), 1)):
                if set(kept) != set(output):  # or it is a transpose
                    spec = _with(first, value=f"{inputs}->{''.join(kept)}")
                    yield _with(node, args=[spec, *operands])


def _is_axis(node: ast.expr) -> bool:
    return isinstance(getattr(node, "operand", node), ast.Constant)


def _sign(node: ast.AST) -> Changes:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if isinstance(
            op, ast.Add | ast.Sub
        ):
            other = ast.Sub() if isinstance(op, ast.Add) else ast.Add()
            yield _with(node, op=other)
        case ast.Constant(int() | float() as value):
            yield _with(node, value=-value)
    yield from _wrapping("-E")(node)


def _accumulation(node: ast.AST) -> Changes:
    match node:
        case ast.Assign([target], value) | ast.AugAssign(
            target, ast.Add(), value
        ):
            yield _filled("T += V", node, T=target, V=value)
            if isinstance(target, ast.Subscript):
                parts = {"A": target.value, "I": target.slice, "V": value}
                yield _filled(
                    "__np__.add.at(A, __np__.s_[I], V)", node, **parts
                )


def _scale(node: ast.AST) -> Changes:
    other = {"sum": "mean", "mean": "sum"}.get(_name(node))
    match node:
        case ast.Call(ast.Attribute() as function) if other:
            yield _with(node, func=_with(function, attr=other))


def _product(node: ast.AST) -> Changes:
    match node:
        case ast.BinOp(u, ast.Mult() | ast.MatMult(), v):
            pass
        case ast.Call(args=[u, v]) if _name(node) in (
            "dot",
            "matmul",
            "outer",
        ):
            pass
        case _:
            return
    for template in ("U * V", "U @ V", "V @ U", "__np__.outer(U, V)"):
        yield _filled(template, node, U=u, V=v)


def _copy(node: ast.AST) -> Changes:
    match node:
        case ast.AugAssign(ast.Name() as target, op, value):
            old = _with(target, ctx=ast.Load())
            new = ast.copy_location(ast.BinOp(old, op, value), node)
            yield _filled("T = V", node, T=target, V=new)
        case ast.Assign(value=ast.Name() | ast.Subscript() as value):
            yield _with(node, value=_filled("__np__.copy(E)", value, E=value))


# Where two repairs work, the first is the better account of the mistake: a
# sum along the wrong axis is also mended by transposing what is summed.
REPAIRS: list[tuple[str, Callable[[ast.AST], Changes]]] = [
    ("axis", _axis),
    ("in place", _copy),
    ("accumulation", _accumulation),
    ("transpose", _wrapping("__np__.transpose(E)")),
    ("sign", _sign),
    ("scale", _scale),
    ("sum", _wrapping("__np__.sum(E)", "__np__.sum(E, 0)")),
    ("sum", _wrapping("__np__.sum(E, 1)", "__np__.cumsum(E)")),
    ("mean", _wrapping("__np__.mean(E)")),
    ("column", _wrapping("E[:, None]")),
    ("product", _product),
]


def _slots(parent: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Yield each (container, key) that holds a node of the tree."""
    for field, value in ast.iter_fields(parent):
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if holder is value else [field]:
            child = holder[key]
            if isinstance(child, ast.AST) and field not in ANNOTATIONS:
                if field != "func":
                    yield holder, key
                yield from _slots(child)


def changes(tree: ast.Module, only: str = "") -> Iterator[tuple[str, int]]:
    """Make each change in turn, or those of one kind `only`, and yield its
    kind and its line. The change is undone before the next.
    """
    slots = list(_slots(tree))
    for kind, repair in REPAIRS:
        for holder, key in slots if only in ("", kind) else ():
            node = holder[key]
            for changed in repair(node):
                holder[key] = changed
                try:
                    yield kind, node.lineno
                finally:
                    holder[key] = node
