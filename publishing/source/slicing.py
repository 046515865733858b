"""A cell's copy: the cell, after what it needs of the code shown before it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from publishing.project import BuildError
from publishing.source import effects, pasting
from publishing.source.listings import (
    NOTE,
    Listing,
    Script,
    import_lines,
    joined,
)
from publishing.source.manuscript import FRAMEWORKS, Block
from publishing.source.names import Statement, statements

_SEEDS = re.compile(r"torch\.manual_seed\(")
_DRAWS = re.compile(r"\btorch\.rand|\bnn\.(?!Module)[A-Z]")
_GENERATOR = re.compile(r"\w+ = np\.random\.default_rng\(\w*\)$")
_LIBRARIES = {
    "jax": "import jax",
    "jnp": "import jax.numpy as jnp",
    "np": "import numpy as np",
    "torch": "import torch",
}


@dataclass(frozen=True)
class _Step:
    """A statement that the reader has seen, in a cell or in a listing."""

    statement: Statement
    listing: Listing | None


class _Slice:
    """Finds the steps on which those from `start` onwards depend."""

    def __init__(self, steps: list[_Step], start: int) -> None:
        self.steps = steps
        self.kept: set[int] = set()
        self.imported: set[tuple[int, str]] = set()
        self.listed: dict[str, Listing] = {}
        self._done: set[tuple[int, int]] = set()
        self._binds = [effects.binds(step.statement) for step in steps]
        self._modules = {
            name
            for step in steps
            if isinstance(step.statement.node, ast.Import)
            for name in step.statement.defines
        }
        for i in range(start, len(steps)):
            if steps[i].statement.is_import:
                self.imported |= {(i, name) for name in self._binds[i]}
            else:
                self._keep(i, len(steps))

    def _origin(self, name: str, when: int) -> int | None:
        earlier = reversed(range(when))
        return next((i for i in earlier if name in self._binds[i]), None)

    def _keep(self, i: int, used: int) -> None:
        """Keep step i, whose functions are called at step `used`."""
        if (i, used) in self._done:
            return
        self._done.add((i, used))
        self.kept.add(i)
        one = self.steps[i].statement
        is_definition = isinstance(one.node, effects.DEFINITIONS)
        now = one.uses_at_once if is_definition else one.uses
        for name in sorted(now | effects.rereads(one)):
            self._need(name, i)
        if is_definition or "lambda" in one.text:
            for name in sorted(one.uses - one.uses_at_once):
                self._need(name, used)
        if self._draws(i):
            self._keep_earlier_draws(i)

    def _need(self, name: str, when: int) -> None:
        """Keep what gives a name the value that it has at step `when`."""
        if (origin := self._origin(name, when)) is None:
            return
        step = self.steps[origin]
        if step.listing:
            self.listed[name] = step.listing
        elif step.statement.is_import:
            self.imported.add((origin, name))
        else:
            self._keep(origin, when)
        is_generator = _GENERATOR.match(step.statement.text)
        for i in range(origin + 1, when):
            later = self.steps[i].statement
            if not self.steps[i].listing and (
                name in effects.changes(later, self._modules)
                or (is_generator and name in later.uses)
            ):
                self._keep(i, when)

    def _draws(self, i: int) -> bool:
        """Say whether step i draws from PyTorch's global generator."""
        one = self.steps[i].statement
        if self.steps[i].listing or isinstance(one.node, effects.DEFINITIONS):
            return False
        origins = [self._origin(name, i) for name in one.uses]
        called = [self.steps[k].statement for k in origins if k is not None]
        texts = [
            other.text
            for other in called
            if isinstance(other.node, effects.DEFINITIONS)
        ]
        return any(map(_DRAWS.search, [one.text, *texts]))

    def _keep_earlier_draws(self, when: int) -> None:
        for i in reversed(range(when + 1)):
            is_seed = _SEEDS.search(self.steps[i].statement.text)
            if is_seed or (i < when and self._draws(i)):
                self._keep(i, when)
                return


def frameworks(code: str) -> set[str]:
    """Return those that the code imports, even through a book's module."""
    imports = " ".join(s.text for s in statements(code) if s.is_import)
    return set(re.findall(r"\b(torch|jax)(?=\b|_)", imports))


def _settings(chapter: Block, cell: Block) -> Iterator[str]:
    """Yield the options in force at a cell, be they set in a hidden one."""
    last = {
        effects.setting(one): NOTE.sub("", one.text)
        for block in takewhile(lambda b: b is not cell, chapter.walk())
        if block.is_cell
        for one in statements(block.code)
    }
    yield from (text for option, text in last.items() if option)


def _pasted(
    root: Path, found: _Slice
) -> tuple[list[tuple[Statement, str]], list[str]]:
    """Return the imports, and the definitions that come from listings.

    If pasting those would give one name two meanings, they are imported.
    """
    steps = found.steps
    imports = [(steps[i].statement, name) for i, name in found.imported]
    script = Script(root / "code")
    for name, listing in found.listed.items():
        script.define(listing.path, name)
    try:
        texts = [text for _, text in script.parts()]
    except BuildError:
        pass
    else:
        meanings = {
            (name, import_lines([(one, name)]))
            for one, name in imports + script.imports
        }
        pasted = [one for text in texts for one in statements(text)]
        meanings |= {(n, "pasted") for one in pasted for n in one.defines}
        relied_on = {name for one in pasted for name in one.uses}
        meanings |= {
            (name, "cell")
            for i in found.kept
            for name in effects.binds(steps[i].statement) & relied_on
        }
        if len(meanings) == len(dict(meanings)):
            return imports + script.imports, texts
    for name, listing in found.listed.items():
        (line,) = statements(f"from {listing.module} import {name}")
        imports.append((line, name))
    return imports, []


def _paragraphs(kept: list[Statement]) -> str:
    """Join statements, with two blank lines around each definition."""
    gaps = [
        "\n\n\n" if isinstance(one.node, effects.DEFINITIONS) else "\n"
        for one in kept
    ]
    return "".join(
        max(gaps[max(i - 1, 0) : i + 1]) + effects.silenced(one)
        for i, one in enumerate(kept)
    ).lstrip("\n")


def _copy(root: Path, chapter: Block, seen: list[Block]) -> str:
    """Return the copy of the last block that a reader has seen, a cell."""
    steps = [
        _Step(one, listing)
        for block in seen
        for listing in [
            Listing(root, block.listing) if block.listing else None
        ]
        if not listing or listing.is_python
        for one in statements(pasting.printed(root, block))
    ]
    cell = seen[-1]
    own = statements(cell.code)
    start = len(steps) - len(own)
    found = _Slice(steps, start)
    imports, definitions = _pasted(root, found)
    earlier = [steps[i].statement for i in sorted(found.kept) if i < start]
    used = frameworks(import_lines(imports))
    used |= {"np"} & {name for _, name in imports}
    repeated = {effects.setting(one) for one in own if not earlier}
    settings = []
    for text in _settings(chapter, cell):
        library = text.partition(".")[0]
        is_repeated = effects.setting(statements(text)[0]) in repeated
        if library.replace("jnp", "jax") in used and not is_repeated:
            settings.append(text)
            imports.append((statements(_LIBRARIES[library])[0], library))
    moved = {row for one in own if one.is_import for row in one.lines}
    rows = enumerate(cell.code.split("\n"))
    body = "\n".join(row for i, row in rows if i not in moved).strip("\n")
    parts = ["\n".join(settings), *definitions, _paragraphs(earlier), body]
    return NOTE.sub("", joined(import_lines(imports), *parts))


def copies(root: Path, chapter: Block) -> list[str]:
    """Return a program for each visible cell, in the page's order.

    A cell outside the tabs may follow either tab. It takes the one that
    gives it the fewest frameworks, and then the least code.
    """
    choices: dict[int, list[str]] = {}
    for framework in FRAMEWORKS:
        seen = list(pasting.visible(chapter, framework))
        for count, block in enumerate(seen, 1):
            if block.is_cell:
                copy = _copy(root, chapter, seen[:count])
                choices.setdefault(block.line, []).append(copy)
    return [
        min(choices[line], key=lambda code: (len(frameworks(code)), len(code)))
        for line in sorted(choices)
    ]
