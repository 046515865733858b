"""A listing: regions of a tested module, as displayed and as pasted."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from publishing.project import BuildError
from publishing.source.names import Statement, statements

NOTE = re.compile(r" +(?:#|//) <(\d+)>$", re.M)
# What a copy takes with it. The package's tools stay imports.
_RULES = re.compile(r"adbook\.(book|examples|pitfalls|scratch)\b")
_MARKER = re.compile(r"^ *# (?:end)?region\b.*\n?", re.M)


def _regions(source: str) -> dict[str, range]:
    return {
        found[1]: range(*(source.count("\n", 0, at) for at in found.span(2)))
        for found in re.finditer(
            r"^(?:#|//) region (\w+)\n(.*?)^(?:#|//) endregion\b",
            source,
            re.M | re.S,
        )
    }


def import_lines(imports: Iterable[tuple[Statement, str]]) -> str:
    """Write the imports of these names alone, each with its statement."""
    merged: dict[str, set[str]] = defaultdict(set)
    for statement, name in imports:
        node = statement.node
        assert isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names:
            if (alias.asname or alias.name.partition(".")[0]) != name:
                continue
            if isinstance(node, ast.Import):
                merged[f"import {ast.unparse(alias)}"] = set()
            else:
                merged[f"from {node.module} import "].add(ast.unparse(alias))
    groups = ["", "", ""]  # the standard library, other libraries, ours
    for head in sorted(merged, key=lambda line: (line[0] == "f", line)):
        names, top = sorted(merged[head]), re.split(r"[ .]", head)[1]
        line = head + ", ".join(names)
        if len(line) > 79:
            line = f"{head}(\n" + "".join(f"    {n},\n" for n in names) + ")"
        rank = (top not in sys.stdlib_module_names) + (top == "adbook")
        groups[rank] += line + "\n"
    return "\n".join(filter(None, groups)).rstrip()


def joined(*parts: str) -> str:
    return "\n\n\n".join(filter(None, parts))


class Script:
    """Gathers statements with all that they need, from module to module."""

    def __init__(self, code: Path) -> None:
        self.code = code
        self.imports: list[tuple[Statement, str]] = []
        self.kept: dict[Path, set[int]] = {}  # a module before its users
        self.aliases: dict[Path, set[str]] = defaultdict(set)

    def _read(self, path: Path) -> list[Statement]:
        return statements(path.read_text("utf-8"))

    def take(self, path: Path, statement: Statement) -> None:
        if statement.lines.start in self.kept.setdefault(path, set()):
            return
        self.kept[path].add(statement.lines.start)
        for name in sorted(statement.uses):
            self.define(path, name)
        for other in self._read(path):
            if other.completes & statement.defines:
                self.take(path, other)

    def define(self, path: Path, name: str) -> None:
        for statement in self._read(path):
            origin = getattr(statement.node, "module", None) or ""
            if name not in statement.defines:
                continue
            if not statement.is_import:
                self.take(path, statement)
            elif _RULES.match(origin):
                self._borrow(path, statement, name)
            else:
                self.imports.append((statement, name))

    def _borrow(self, user: Path, statement: Statement, name: str) -> None:
        node = statement.node
        assert isinstance(node, ast.ImportFrom)
        assert node.module
        path = self.code.joinpath(*node.module.split(".")).with_suffix(".py")
        if not path.is_file():
            raise BuildError(
                f"{user.name} uses the module {name} in a listing, which "
                f"could not be pasted: write from {node.module}.{name} import…"
            )
        own = next(a.name for a in node.names if (a.asname or a.name) == name)
        self.define(path, own)
        if own != name:
            self.aliases[user].add(f"{name} = {own}")
        self.kept[user] = self.kept.pop(user, set())

    def parts(self) -> list[tuple[Path, str]]:
        """The statements with their files, each after those that it needs."""
        parts: list[tuple[Path, str]] = []
        homes: dict[str, Path] = {}
        for path, kept in self.kept.items():
            parts += [(path, alias) for alias in sorted(self.aliases[path])]
            for one in (s for s in self._read(path) if s.lines.start in kept):
                parts.append((path, one.text))
                for name in one.defines:
                    if homes.setdefault(name, path) != path:
                        raise BuildError(
                            f"{path.name} and {homes[name].name} both define "
                            f"{name}, so they cannot be pasted: rename one."
                        )
        return parts


@dataclass(frozen=True)
class Listing:
    """The code at `path.py#region+region`, under code/adbook/.

    C++ is only displayed: its copy is the region, and it runs in no notebook.
    """

    root: Path
    address: str

    @property
    def path(self) -> Path:
        return self.root / "code" / "adbook" / self.address.partition("#")[0]

    @property
    def is_python(self) -> bool:
        return self.path.suffix == ".py"

    @property
    def module(self) -> str:
        name = self.path.relative_to(self.root / "code").with_suffix("")
        return ".".join(name.parts)

    @property
    def _source(self) -> str:
        if not self.path.is_file():
            name = self.path.relative_to(self.root)
            raise BuildError(f"{name} does not exist: correct the path.")
        return self.path.read_text("utf-8")

    @property
    def _names(self) -> list[str]:
        return self.address.partition("#")[2].split("+")

    def _within(self, lines: range) -> list[Statement]:
        return [s for s in statements(self._source) if s.lines.start in lines]

    def _spans(self) -> list[range]:
        known = _regions(self._source)
        wanted = [name for name in self._names if name != "imports"]
        for name in wanted:
            span = known.get(name, range(0))
            if not (self._within(span) if self.is_python else span):
                raise BuildError(
                    f"{self.path.name} has no code in a region {name!r}: put "
                    f"it between '# region {name}' and '# endregion'."
                )
        return [known[name] for name in wanted]

    def _statements(self) -> list[Statement]:
        return [one for span in self._spans() for one in self._within(span)]

    def _text(self, imports: bool, more: list[Statement]) -> str:
        rows = self._source.split("\n")
        used = {name for s in self._statements() + more for name in s.uses}
        needed = [
            (statement, name)
            for statement in statements(self._source)
            if imports and statement.is_import
            for name in statement.defines & used
        ]
        regions = ("\n".join(rows[s.start : s.stop]) for s in self._spans())
        return joined(
            import_lines(needed),
            *(_MARKER.sub("", region).strip("\n") for region in regions),
            *(statement.text for statement in more),
        )

    def shown(self) -> str:
        """The regions, after the imports that they use if those are asked."""
        if self.is_python:
            return self._text("imports" in self._names, [])
        rows = self._source.split("\n")
        regions = ("\n".join(rows[s.start : s.stop]) for s in self._spans())
        return "\n\n".join(regions)

    def editable(self) -> str:
        """The same, with what completes them outside all regions."""
        defined = {name for s in self._statements() for name in s.defines}
        regions = _regions(self._source).values()
        hints = [
            statement
            for statement in statements(self._source)
            if statement.completes & defined
            and not any(statement.lines.start in span for span in regions)
        ]
        return self._text("imports" in self._names, hints)

    def standalone(self) -> str:
        """The regions with all that they need to run in an empty file."""
        if not self.is_python:
            return NOTE.sub("", self.shown())
        imports, helpers, own = self.pieces()
        return NOTE.sub("", joined(imports, *helpers, *own))

    def pieces(self) -> tuple[str, list[str], list[str]]:
        """A copy's imports, what it takes from other files, and the rest."""
        script = Script(self.root / "code")
        for statement in self._statements():
            script.take(self.path, statement)
        parts = script.parts()
        return (
            import_lines(script.imports),
            [text for path, text in parts if path != self.path],
            [text for path, text in parts if path == self.path],
        )
