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


def _start(node: _Definition) -> int:
    return min(one.lineno for one in (node, *node.decorator_list)) - 1


def _definition(code: str, name: str, asked: list[str]) -> str:
    """Return a function, a class, or the method named `Class.method`.

    A class that is asked for with some of its methods loses the others.
    """
    node: ast.Module | _Definition = ast.parse(code)
    for part in name.split("."):
        defined = {n.name: n for n in node.body if isinstance(n, _Definition)}
        if part not in defined:
            raise BuildError(f"only: {part} is not among {list(defined)}.")
        node = defined[part]
    assert isinstance(node, _Definition)
    end = node.end_lineno
    if any(other.startswith(f"{name}.") for other in asked):
        end = next(_start(n) for n in node.body if isinstance(n, _Definition))
    text = "\n".join(code.split("\n")[_start(node) : end])
    return text if name.split(".")[0] in asked else textwrap.dedent(text)


def excerpt(code: str, only: str = "") -> str:
    """Keep the definitions named in `only`, or all, with no commentary."""
    code = _without_docstrings(NOTE.sub("", code))
    if only:
        asked = only.split("+")
        code = "\n\n".join(_definition(code, name, asked) for name in asked)
    return re.sub(r"\n{3,}", "\n\n", code)
