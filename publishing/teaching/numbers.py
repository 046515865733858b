"""The numbers that the book gives its chapters and to what they hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from adbook.language import NBSP, tr
from publishing.project import listed, read_yaml
from publishing.source import exercises, manuscript
from publishing.source.manuscript import HEADING, Block


@dataclass(frozen=True)
class Place:
    page: Path
    label: str
    number: str

    @property
    def address(self) -> str:
        return f"{self.page.with_suffix('.html').as_posix()}#{self.label}"

    def name(self, language: str) -> str:
        """Return what the book prints for a reference to it."""
        if self.label.startswith("exr-"):
            kind = tr("exercice", "Exercise", language)
        elif self.label.startswith("eq-"):
            kind = tr("équation", "Equation", language)
        elif "." in self.number:
            kind = tr("section", "Section", language)
        elif self.number.isdigit():
            kind = tr("chapitre", "Chapter", language)
        else:
            kind = tr("annexe", "Appendix", language)
        return f"{kind}{NBSP}{self.number}"


def _numbered(chapter: Block, level: str) -> Iterator[str]:
    for block in chapter.children:
        if block.attributes.get("generated") == "examples":
            return  # it adds sections, so those after it cannot be counted
        found = HEADING.findall(block.text) if block.kind == "text" else []
        for signs, _, marks in found:
            if signs == level and ".unnumbered" not in marks:
                yield marks.split()[0].lstrip("#")


@cache
def places(root: Path) -> dict[str, Place]:
    config = read_yaml(root / "_quarto.yml")
    digits, letters = map(str, count(1)), iter(ascii_uppercase)
    found = {}
    for page in listed(config):
        chapter = manuscript.read(root, page)
        is_appendix = str(page) in config["book"].get("appendices", [])
        for title in _numbered(chapter, "#"):
            number = next(letters if is_appendix else digits)
            found[title] = Place(page, title, number)
            set_ = [one.label for one, _ in exercises.pairs(chapter)]
            text = manuscript.source(root, page)
            equations = re.findall(r"\$\$ *\{#(eq-[\w-]+)\}", text)
            for labels in (_numbered(chapter, "##"), set_, equations):
                for rank, label in enumerate(labels, 1):
                    found[label] = Place(page, label, f"{number}.{rank}")
    return found
