"""Which files of the package some code depends on, and a digest of them.

Kept timings and chapter outputs are keyed on this digest. Imports
are read from the source, so the package uses plain absolute `import`
statements, which may sit inside functions. A data file counts when a module
beside it names it.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parent
LIBRARIES = (
    "jax",
    "jaxlib",
    "matplotlib",
    "mpmath",
    "numpy",
    "scikit-learn",
    "scipy",
    "torch",
)
_SENTENCE = re.compile(r"[^\W\d]{2,}\s+[^\W\d]{2,}")


@cache
def imported(source: str) -> list[str]:
    """List the dotted names that `source` imports."""
    found: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            found += (f"{node.module}.{alias.name}" for alias in node.names)
    return found


def _modules(name: str, package: Path) -> Iterator[Path]:
    """Yield the module that gives a dotted name, if it is in the package."""
    top, *rest = name.split(".")
    for parts in (rest, rest[:-1]) if top == package.name else ():
        stem = package.joinpath(*parts)
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                yield path
                return


def dependencies(source: str, package: Path = PACKAGE) -> set[Path]:
    """Find the modules that `source` imports, at any depth, and their data."""
    found: set[Path] = set()
    pending = list(imported(source))
    while pending:
        for path in set(_modules(pending.pop(), package)) - found:
            text = path.read_text("utf-8")
            pending += imported(text)
            found |= {path} | {
                data
                for data in path.parent.iterdir()
                if data.is_file() and f'"{data.name}"' in text
            }
    folders = {folder for path in found for folder in path.parents}
    parents = {f / "__init__.py" for f in folders if f.is_relative_to(package)}
    return found | set(filter(Path.is_file, parents))


@cache
def behaviour(source: str, messages: bool = True) -> str:
    """Reduce code to what it does: no comment, layout or docstring.

    Without `messages`, strings that hold a sentence are left out too.
    """
    tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
            case ast.Constant(str(text)) if not messages:
                node.value = "" if _SENTENCE.search(text) else text
    return repr(_plain(tree))


def _plain(node: object) -> object:
    """Write a tree as every Python does: versions differ in empty fields."""
    if isinstance(node, list):
        return [part for part in map(_plain, node) if part is not None]
    if isinstance(node, ast.Constant):
        return None if node.value == "" else ascii(node.value)
    if not isinstance(node, ast.AST):
        return node
    fields = {name: _plain(part) for name, part in ast.iter_fields(node)}
    filled = {k: v for k, v in fields.items() if v is not None and v != []}
    return type(node).__name__, filled


def version(library: str) -> str | None:
    """Return a library's version, without a build's mark such as +cpu."""
    try:
        return metadata.version(library).partition("+")[0]
    except metadata.PackageNotFoundError:
        return None


@cache
def libraries() -> list[str | None]:
    """Return the versions that results depend on."""
    return list(map(version, LIBRARIES))


def digest(files: Iterable[Path], *more: object, messages: bool = True) -> str:
    """Hash what files do, and anything `more`."""
    state = hashlib.sha256(ascii(more).encode())
    for path in sorted(files):
        content = path.read_text("utf-8")
        if path.suffix == ".py":
            content = behaviour(content, messages)
        state.update(f"{path.name}\0{content}\0".encode())
    return state.hexdigest()
