"""Read a chapter as a tree of fenced blocks, keeping line numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from adbook.language import LANGUAGES
from publishing.project import BuildError

Problems = Iterator[tuple[int, str]]  # each a line's number and a message

FRAMEWORKS = {"PyTorch": "torch", "JAX": "jax"}
TEXTS = ("title", "name", "fig-cap", "fig-alt", "tbl-cap")  # in attributes
# Up to three levels of brackets, as in [see $a[i]$ [@key]]{.en}.
_FLAT = r"[^\[\]]"
_INSIDE = rf"(?:{_FLAT}|\[(?:{_FLAT}|\[{_FLAT}*\])*\])*"
PAIR = re.compile(rf"\[({_INSIDE})\]\{{\.fr\}}\s*\[({_INSIDE})\]\{{\.en\}}")
VALUE = re.compile(r"\[(\w+)\]\{\.value\}")
REFERENCE = re.compile(r"(?<![\w`])@([a-zA-Z][\w-]*\w)")
HEADING = re.compile(r"^(#+) +(.*?)(?: +\{(#[^{}]*)\})? *$", re.M)
VERBATIM = re.compile(r"(`+).+?\1|\$\$.+?\$\$|\$[^$]+\$", re.S)
# Code, formulas and the rule under a table's header.
UNTOUCHED = re.compile(
    r"(`[^`]+`|\$\$.+?\$\$|\$[^$]+\$|^\|[ :|-]+$)", re.S | re.M
)


def one_language(text: str, language: str) -> str:
    """Reduce each pair of spans to one side."""
    return PAIR.sub(r"\1" if language == "fr" else r"\2", text)


@cache
def _options(text: str) -> dict[str, Any]:
    return yaml.safe_load(text) or {}


@dataclass
class Block:
    """A paragraph ("text"), a fenced "code" block, or a fenced "div"."""

    kind: str
    line: int
    head: str = ""  # what follows the opening fence
    text: str = ""
    source: str = ""  # what a div holds, as written
    children: list["Block"] = field(default_factory=list)

    @property
    def attributes(self) -> dict[str, str]:
        return dict(re.findall(r'([\w-]+)="((?:[^"\\]|\\.)*)"', self.head))

    def _marked(self, sign: str) -> list[str]:
        bare = re.sub(r'"(?:[^"\\]|\\.)*"', "", self.head)
        return re.findall(rf"[{{\s]{re.escape(sign)}([\w-]+)", bare)

    @property
    def classes(self) -> list[str]:
        return self._marked(".")

    @property
    def label(self) -> str:
        return next(iter(self._marked("#")), self.options.get("label", ""))

    @property
    def language(self) -> str | None:
        return next((c for c in self.classes if c in LANGUAGES), None)

    @property
    def is_cell(self) -> bool:
        return self.kind == "code" and self.head == "{python}"

    @property
    def is_visible_cell(self) -> bool:
        options = self.options
        shown = options.get("echo", True) and options.get("include", True)
        return self.is_cell and shown

    @property
    def listing(self) -> str:
        """The address of the code that this block displays, if any."""
        return self.attributes.get("source", "")

    @property
    def options(self) -> dict[str, Any]:
        lines = re.findall(r"^#\| ?(.*)$", self.text, re.M)
        return _options("\n".join(lines)) if self.is_cell else {}

    @property
    def code(self) -> str:
        return re.sub(r"^#\|.*\n?", "", self.text, flags=re.M).strip("\n")

    def walk(self) -> Iterator["Block"]:
        for child in self.children:
            yield child
            yield from child.walk()


def parse(text: str, name: object) -> Block:
    """Parse a chapter; `name` is the file's name, for error messages."""
    front = re.match(r"---\n.*?\n---\n", text, re.S)
    skipped = front[0].count("\n") if front else 0
    rows = text.split("\n")
    lines = enumerate(rows[skipped:], skipped + 1)
    stack = [Block("div", 0)]
    paragraph: Block | None = None
    for number, line in lines:
        siblings, previous, paragraph = stack[-1].children, paragraph, None
        if fence := re.match(r"(`{3,})\s*([^`]*)$", line):
            body = []
            for _, inner in lines:
                if inner.rstrip() == fence[1]:
                    break
                body.append(inner)
            else:
                raise BuildError(f"{name}:{number}: close this code block.")
            head = fence[2].strip()
            siblings.append(Block("code", number, head, "\n".join(body)))
        elif re.fullmatch(r":{3,}\s*", line):
            if len(stack) == 1:
                raise BuildError(f"{name}:{number}: remove this stray :::.")
            div = stack.pop()
            div.source = "\n".join(rows[div.line : number - 1])
        elif fence := re.match(r":{3,}\s*(\S.*)", line):
            stack.append(Block("div", number, fence[1].strip()))
            siblings.append(stack[-1])
        elif line.strip() and previous:
            paragraph = previous
            paragraph.text += "\n" + line
        elif line.strip():
            paragraph = Block("text", number, text=line)
            siblings.append(paragraph)
    if len(stack) > 1:
        raise BuildError(f"{name}:{stack[-1].line}: close this ::: block.")
    return stack[0]


def set_aside(chapter: Path) -> Path:
    """Name a source in a copy: Quarto skips a notebook beside its `.qmd`."""
    return chapter.with_suffix(".qmd.txt")


def source(root: Path, chapter: Path) -> str:
    for path in root / chapter, root / set_aside(chapter):
        if path.is_file():
            return path.read_text("utf-8")
    raise BuildError(
        f"{chapter}: no such file. Write it, or take it off _quarto.yml."
    )


def read(root: Path, chapter: Path) -> Block:
    return parse(source(root, chapter), chapter)


def cells(chapter: Block) -> list[Block]:
    return [block for block in chapter.walk() if block.is_cell]


def cell_code(root: Path, chapter: Path) -> list[str]:
    return [cell.code for cell in cells(read(root, chapter))]
