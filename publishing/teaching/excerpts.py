"""Cut a listing down to what a slide has room for."""

import ast
import re
import textwrap

from publishing.project import BuildError
from publishing.source.listings import NOTE

_Definition = ast.FunctionDef | ast.ClassDef


def _without_docstrings(code: str) -> str:
    lines = code.split("\n")
    found = [
        node.body[0]
        for node in ast.walk(ast.parse(code))
        if isinstance(node, _Definition) and ast.get_docstring(node)
    ]
    for node in sorted(found, key=lambda node: -node.lineno):
        del lines[node.lineno - 1 : node.end_lineno]
    return re.sub(r":\n\n+", ":\n", "\n".join(lines))


def _definition(code: str, name: str) -> str:
    """Return a function, a class, or the method named `Class.method`."""
    node: ast.Module | _Definition = ast.parse(code)
    for part in name.split("."):
        defined = {n.name: n for n in node.body if isinstance(n, _Definition)}
        if part not in defined:
            raise BuildError(f"only: {part} is not among {list(defined)}.")
        node = defined[part]
    assert isinstance(node, _Definition)
    first = min(one.lineno for one in (node, *node.decorator_list))
    lines = code.split("\n")[first - 1 : node.end_lineno]
    return textwrap.dedent("\n".join(lines))


def excerpt(code: str, only: str = "") -> str:
    """Keep the definitions named in `only`, or all, with no commentary."""
    code = _without_docstrings(NOTE.sub("", code))
    if only:
        code = "\n\n".join(_definition(code, n) for n in only.split("+"))
    return re.sub(r"\n{3,}", "\n\n", code)
