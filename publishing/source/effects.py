"""What a cell's statement binds, reads and changes, as far as its text shows.

These are rules of thumb. `tests/site/test_copies.py` holds them to the truth:
it runs each copy, and compares what it prints with the page.
"""

import ast
import re
from collections.abc import Iterator

from publishing.source.names import Statement

DEFINITIONS = ast.FunctionDef, ast.ClassDef
_COMPREHENSIONS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
_SCOPES = *DEFINITIONS, *_COMPREHENSIONS, ast.Lambda
_SETTING = re.compile(
    r"""jax\.config\.update\(["']\w+|torch\.set_default_\w+"""
    r"|(?:torch|j?np)\.set_printoptions"
)


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes as they are evaluated, without entering a scope."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Assign):
        children.insert(0, children.pop())
    elif isinstance(node, ast.For):
        children[:2] = node.iter, node.target
    yield node
    if not isinstance(node, _SCOPES):
        for child in children:
            yield from _in_order(child)


def binds(statement: Statement) -> frozenset[str]:
    """Return the names that it binds: not a comprehension's variables."""
    if statement.is_import or isinstance(statement.node, DEFINITIONS):
        return statement.defines
    return statement.defines & {
        getattr(node, "id", None) or getattr(node, "name", "")
        for node in _in_order(statement.node)
        if not isinstance(getattr(node, "ctx", None), ast.Load)
    }


def rereads(statement: Statement) -> set[str]:
    """Return the names that it reads and then binds, as `b = b.detach()`."""
    first: dict[str, bool] = {}
    for node in _in_order(statement.node):
        if isinstance(node, ast.AugAssign):
            first.setdefault(_owner(node.target), True)
        elif isinstance(node, ast.Name):
            first.setdefault(node.id, isinstance(node.ctx, ast.Load))
    return {name for name in binds(statement) if first.get(name)}


def _owner(node: ast.expr) -> str:
    """Return `a` for `a.b[0].c`, and nothing if a call intervenes."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def changes(statement: Statement, modules: set[str]) -> set[str]:
    """Return the names of the objects that it may change in place.

    It does so by `a[i] = …`, `a.b = …`, `@a.defjvp`, or a call whose result
    it drops: `a.append(…)`, or a module's, as `np.add.at(a, …)`.
    """
    if statement.text.startswith("with raises("):
        return set()
    found = set(statement.completes if statement.defines else ())
    for node in _in_order(statement.node):
        match node:
            case ast.Attribute(ctx=ast.Store()):
                found.add(_owner(node))
            case ast.Subscript(ctx=ast.Store()):
                found.add(_owner(node))
            case ast.Expr(ast.Call(ast.Attribute() as method, arguments)):
                is_function = _owner(method) in modules
                found.update(
                    map(_owner, arguments[:1] if is_function else [method])
                )
    return found - modules


def setting(statement: Statement) -> str:
    """Name the option of a library that it sets, if it sets one."""
    found = _SETTING.match(statement.text)
    return found[0] if found else ""


def silenced(statement: Statement) -> str:
    """Return its text without the calls to `print` that it makes at once."""
    rows: list[str | None] = [*statement.text.split("\n")]
    for parent in _in_order(statement.node):
        if not isinstance(parent, ast.For | ast.With | ast.If):
            continue
        for node in parent.body:
            if ast.unparse(node).startswith("print("):
                start = node.lineno - 1 - statement.lines.start
                count = (node.end_lineno or node.lineno) - node.lineno + 1
                rows[start : start + count] = [None] * count
                if len(parent.body) == 1:
                    rows[start] = " " * node.col_offset + "pass"
    return "\n".join(row for row in rows if row is not None)
