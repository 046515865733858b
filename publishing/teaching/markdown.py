"""Write a deck in one language, as Markdown that needs nothing of the book.

What a slide takes from a chapter is copied in here, at each build.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import yaml

from adbook.language import french_spaces, tr
from publishing.freeze import outputs
from publishing.project import BuildError, chapters
from publishing.source import manuscript
from publishing.source.listings import Listing
from publishing.source.manuscript import (
    HEADING,
    REFERENCE,
    VALUE,
    Block,
    one_language,
)
from publishing.teaching import decks, numbers
from publishing.teaching.decks import Slide
from publishing.teaching.excerpts import excerpt

_WIDTH, _HEIGHT = 1150, 480  # the room for a figure, in a slide's pixels


@cache
def _labelled(root: Path) -> dict[str, tuple[Path, Block]]:
    """Find each block that has a label, with its chapter."""
    found = {}
    for page in chapters(root):
        blocks = manuscript.read(root, page).walk()
        for previous, block in pairwise(blocks):
            if block.label:
                found[block.label] = page, block
            elif mark := re.search(r"\{#((eq|tbl)-[\w-]+)", block.text):
                is_caption = block.text.startswith(": ")
                found[mark[1]] = page, previous if is_caption else block
    return found


def _div(head: str, *parts: str) -> str:
    return "\n\n".join([f"::: {head}", *parts, ":::"])


def _python(code: str, asked: dict[str, str]) -> str:
    return f"```python\n{excerpt(code, asked.get('only', ''))}\n```"


@dataclass
class Writer:
    """Writes blocks, whose computed values are those of `chapter`."""

    root: Path
    language: str
    chapter: Path
    figures: dict[str, str] = field(default_factory=dict)

    def _shown(self, cell: Block | None = None) -> Iterator[tuple[str, str]]:
        """Yield the type and text of a cell's outputs, or of every cell's."""
        cells = manuscript.cells(manuscript.read(self.root, self.chapter))
        kept = outputs.read(self.root, self.chapter, self.language)
        for one, shown in zip(cells, kept, strict=True):
            for output in shown if cell in (None, one) else ():
                data = output.get("data") or {"text/plain": output["text"]}
                yield from ((kind, "".join(t)) for kind, t in data.items())

    def _value(self, key: re.Match[str]) -> str:
        for _, text in self._shown():
            if text.startswith("```{.values}"):
                values = json.loads(text.split("\n")[1])
                if key[1] in values:
                    return values[key[1]]
        raise BuildError(f"{self.chapter} remembers no value {key[1]}.")

    def _reference(self, label: re.Match[str]) -> str:
        if not (place := numbers.places(self.root).get(label[1].lower())):
            raise BuildError(
                f"{label[0]} is no numbered chapter, section, equation or "
                "exercise, and a slide can refer to nothing else."
            )
        name = place.name(self.language)
        name = name[0].upper() + name[1:] if label[1][0].isupper() else name
        return f"[{name}](../{place.address})"

    def prose(self, text: str) -> str:
        text = VALUE.sub(self._value, one_language(text, self.language))
        text = re.sub(r" *\{#eq-[\w-]+\}", "", text)
        parts = manuscript.UNTOUCHED.split(text)
        parts[::2] = (REFERENCE.sub(self._reference, p) for p in parts[::2])
        if self.language == "fr":
            parts[::2] = map(french_spaces, parts[::2])
        return "".join(parts)

    def _figure(self, cell: Block, svg: str, height: int) -> str:
        self.figures[f"figures/{cell.label}.svg"] = svg
        box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
        assert box
        width = min(_WIDTH, round(height * float(box[1]) / float(box[2])))
        alt = self.prose(cell.options["fig-alt"]).replace('"', "&quot;")
        marks = f'width="{width}" fig-alt="{alt}"'
        return f"![](figures/{cell.label}.svg){{{marks}}}"

    def _cell(self, cell: Block, asked: dict[str, str]) -> Iterator[str]:
        show = asked.get("show", "code output").split()
        if cell.is_visible_cell and "code" in show:
            yield _python(cell.code, asked)
        for kind, text in self._shown(cell) if "output" in show else ():
            if kind == "image/svg+xml":
                height = int(asked.get("height", _HEIGHT))
                yield self._figure(cell, text, height)
            elif kind == "text/markdown" and text.startswith("|"):
                yield self.prose(text)
            elif kind == "text/plain":
                yield f"```{{.output}}\n{text.rstrip()}\n```"

    def _borrowed(self, asked: dict[str, str]) -> Iterator[str]:
        if asked["from"] not in _labelled(self.root):
            raise BuildError(f"no chapter has the label {asked['from']}.")
        chapter, block = _labelled(self.root)[asked["from"]]
        there = replace(self, chapter=chapter)
        if block.is_cell:
            yield from there._cell(block, asked)
        elif block.kind == "text":
            yield there.prose(block.text)
        else:
            name = f"**{there.prose(block.attributes['name'])}**"
            yield _div("{.statement}", name, *there.blocks(block))

    def _block(self, block: Block) -> Iterator[str]:
        asked = block.attributes
        if block.listing:
            yield _python(Listing(self.root, block.listing).shown(), asked)
        elif block.kind == "text":
            yield self.prose(block.text)
        elif "from" in asked:
            yield from self._borrowed(asked)
        elif "generated" in asked:
            return  # a drill, which runs on the chapter's page alone
        elif block.language == self.language:
            yield from self.blocks(block)
        elif "derivation" in block.classes:
            yield _div(block.head, _div("{.incremental}", *self.blocks(block)))
        elif not block.language:
            yield _div(block.head, *self.blocks(block))

    def blocks(self, parent: Block) -> Iterator[str]:
        for block in parent.children:
            yield from self._block(block)

    def slide(self, slide: Slide) -> Iterator[str]:
        marks = [f".{name}" for name in slide.body.classes]
        if slide.exercise:
            marks.append(".extra")
            if "solution" not in slide.body.classes:
                marks.insert(0, f"#{decks.anchor(slide.exercise)}")
        marks.append(f'data-timing="{60 * slide.minutes}"')
        yield f"## {self.prose(slide.title)} {{{' '.join(marks)}}}"
        *shown, notes = slide.body.children
        yield from self.blocks(replace(slide.body, children=shown))
        yield _div("{.notes}", f"**{slide.minutes} min**", *self.blocks(notes))


def _front_matter(writer: Writer, slides: list[Slide]) -> str:
    opening = manuscript.read(writer.root, writer.chapter).children[0]
    _, title, label = HEADING.findall(opening.text)[0]
    chapter = writer.prose(label.split()[0].replace("#sec", "@Sec"))
    whole, short = decks.minutes(slides), decks.minutes(slides, True)
    length = tr(
        f"{whole} min, ou {short} en version courte",
        f"{whole} min, or {short} in the short version",
        writer.language,
    )
    front = {
        "title": writer.prose(title),
        "subtitle": f"{chapter} · {length}",
    }
    return f"---\n{yaml.safe_dump(front, allow_unicode=True, width=999)}---"


def deck(root: Path, name: str, language: str) -> dict[str, str]:
    """Return the files of a deck: its Markdown, and its figures."""
    writer = Writer(root, language, Path("chapters", f"{name}.qmd"))
    slides = decks.read(root, name)
    parts = [_front_matter(writer, slides)]
    for slide in slides:
        try:
            parts += writer.slide(slide)
        except BuildError as error:
            where = f"{decks.source(name)}:{slide.body.line}"
            raise BuildError(f"{where}: {error}") from None
    return {f"{name}.qmd": "\n\n".join(parts) + "\n"} | writer.figures
