"""Give each copy button a program that runs, for web/book.js to copy."""

import json
from collections import defaultdict

from publishing.project import BuildError
from publishing.site.page import Page
from publishing.source import manuscript, slicing

_WORTH_A_RANGE = 12  # characters


class _Lines:
    """The lines of code that a page holds, which later copies refer to."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.places: dict[str, list[int]] = defaultdict(list)

    def add(self, line: str) -> None:
        self.places[line].append(len(self.lines))
        self.lines.append(line)

    def _run(self, start: int, wanted: list[str]) -> int:
        pairs = zip(self.lines[start:], wanted, strict=False)
        unlike = (i for i, (a, b) in enumerate(pairs) if a != b)
        return next(unlike, min(len(wanted), len(self.lines) - start))

    def pack(self, code: str) -> list[str | list[int]]:
        """Write code as new lines, and as [start, count] for known ones."""
        rest, packed = code.split("\n"), list[str | list[int]]()
        while rest:
            places = self.places[rest[0]] if rest[0] else []
            runs = [(self._run(start, rest), start) for start in places]
            count, start = max(runs, default=(0, 0))
            if len("".join(rest[:count])) >= _WORTH_A_RANGE:
                packed.append([start, count])
                del rest[:count]
            else:
                packed.append(rest[0])
                self.add(rest.pop(0))
        return packed


def add(page: Page) -> None:
    """Fill `data-copy`, and take the button off code that cannot run."""
    cells = page.html.select("div.sourceCode.cell-code")
    chapter = manuscript.read(page.root, page.source)
    programs = slicing.copies(page.root, chapter)
    if len(cells) != len(programs):
        raise BuildError(
            f"{page.source} has {len(programs)} visible cells and its page "
            f"{len(cells)}: render it again."
        )
    for cell, program in zip(cells, programs, strict=True):
        cell["data-standalone"] = program
    known = _Lines()
    for box in page.html.select(".code-copy-outer-scaffold"):
        block, code = box.select("div.sourceCode")[0], box.select("code")[0]
        program = str(block.attrs.pop("data-standalone", ""))
        kinds = code.get_attribute_list("class")
        button = box.select(".code-copy-button")[0]
        if "python" in kinds and program:
            for line in code.text.split("\n"):
                known.add(line)
            packed = known.pack(program)
            box["data-copy"] = json.dumps(
                packed, ensure_ascii=False, separators=(",", ":")
            )
            button["title"] = page.tr(
                "Copier, avec tout ce qu’il faut pour l’exécuter",
                "Copy, with all that it needs to run",
            )
        elif "python" in kinds or "cpp" in kinds:  # a signature, a fragment
            button.decompose()
