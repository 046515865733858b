"""Read and check a chapter's slides, in `chapters/slides/`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from publishing.project import BuildError
from publishing.source import checks, manuscript
from publishing.source.manuscript import Block, Problems

_TITLE = re.compile(r"## +(.*?) +(\{[^{}]*minutes=\"\d+\"[^{}]*\})")


@dataclass
class Slide:
    title: str
    body: Block  # with the heading's classes and attributes

    @property
    def minutes(self) -> int:
        return int(self.body.attributes["minutes"])

    @property
    def is_question(self) -> bool:
        return "question" in self.body.classes

    @property
    def exercise(self) -> str:
        """The label of the exercise that this slide sets or solves, if any."""
        return self.body.attributes.get("of", "")

    @property
    def is_extra(self) -> bool:
        """Say whether the short version leaves this slide out."""
        return "extra" in self.body.classes or bool(self.exercise)


def source(name: str) -> Path:
    return Path("chapters", "slides", f"{name}.qmd")


def anchor(exercise: str) -> str:
    """Name an exercise's slide. Quarto would number a heading in `exr-`."""
    return exercise.replace("exr-", "exercise-", 1)


def read(root: Path, name: str) -> list[Slide]:
    slides: list[Slide] = []
    if not (root / source(name)).is_file():
        raise BuildError(
            f"{source(name)}: write this course chapter's slides."
        )
    for block in manuscript.read(root, source(name)).children:
        if block.kind == "text" and (found := _TITLE.fullmatch(block.text)):
            slides.append(Slide(found[1], Block("div", block.line, found[2])))
        elif not slides or (block.kind == "text" and block.text[0] == "#"):
            raise BuildError(
                f"{source(name)}:{block.line}: open a slide with "
                '## Title {minutes="2"}, then a blank line.'
            )
        else:
            slides[-1].body.children.append(block)
    return slides


def minutes(slides: list[Slide], is_short: bool = False) -> int:
    """Return the length of the lecture, without the exercises after it."""
    lecture = (s for s in slides if not s.exercise)
    return sum(s.minutes for s in lecture if not (is_short and s.is_extra))


def _is_notes(block: Block) -> bool:
    return block.kind == "div" and "notes" in block.classes


def _problems(slides: list[Slide]) -> Problems:
    for slide in slides:
        blocks = slide.body.children
        if not blocks or list(filter(_is_notes, blocks)) != blocks[-1:]:
            yield slide.body.line, "end this slide with one ::: {.notes}."
        for block in slide.body.walk():
            if block.kind == "code" and not block.listing:
                yield block.line, 'take code from a source="…" or a from="…".'
    if sum(slide.is_question for slide in slides) not in (2, 3):
        yield 1, "give these slides two or three that are a {.question}."


def check(root: Path, name: str) -> Iterator[str]:
    whole = manuscript.read(root, source(name))
    yield from checks.located(source(name), _problems(read(root, name)))
    yield from checks.located(source(name), checks.languages(whole))
