"""Which global names a piece of Python defines, and which it uses."""

import ast
import builtins
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

_BUILT_IN = frozenset(dir(builtins))


@dataclass(frozen=True)
class Statement:
    """A top-level statement, from its first decorator to its last line."""

    node: ast.stmt
    text: str
    lines: range
    defines: frozenset[str]
    uses: frozenset[str]
    uses_at_once: frozenset[str]  # the others wait until a function is called

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def completes(self) -> frozenset[str]:
        """The names that it adds to, as `f.defvjp(…)` and `@f.defjvp` do."""
        if not self.defines:
            return self.uses_at_once
        return frozenset(
            node.value.id
            for decorator in getattr(self.node, "decorator_list", ())
            for node in ast.walk(decorator)
            if isinstance(node, ast.Attribute)
            and isinstance(node.value, ast.Name)
        )


def _globals(table: symtable.SymbolTable, deep: bool) -> Iterator[str]:
    for symbol in table.get_symbols():
        # `global n` then `n += 1` does not count as a reference.
        is_updated = symbol.is_declared_global() and symbol.is_assigned()
        if is_updated or (symbol.is_referenced() and symbol.is_global()):
            yield symbol.get_name()
    for child in table.get_children():
        if deep or not isinstance(child, symtable.Function):
            yield from _globals(child, deep)


@cache
def statements(source: str) -> list[Statement]:
    rows, found = source.split("\n"), []
    for node in ast.parse(source).body:
        first = getattr(node, "decorator_list", None) or [node]
        lines = range(first[0].lineno - 1, node.end_lineno or node.lineno)
        text = "\n".join(rows[lines.start : lines.stop])
        table = symtable.symtable(text, "<listing>", "exec")
        defines = frozenset(
            symbol.get_name()
            for symbol in table.get_symbols()
            if symbol.is_assigned() or symbol.is_imported()
        )
        uses, at_once = (
            frozenset(_globals(table, deep)) - defines - _BUILT_IN
            for deep in (True, False)
        )
        found.append(Statement(node, text, lines, defines, uses, at_once))
    return found
