"""Typeset a language's PDFs, all from the one source that Quarto converted."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from publishing.project import BuildError, chapters, course, site_url
from publishing.render import cutting, quarto

# With these options Quarto writes the source, and typesets one empty page.
CONVERT_ONLY = {"keep-typ": True, "convert-only": True}
_EMPTYING = "#show: _ => none // convert only\n"
_INDEX = "// index: "

SITE_ONLY = "api", "tuning"
WITH_THE_COURSE = "references", "rules", "solutions"
WHOLE_PROGRAMS = ("start",)  # their listings keep every import


@dataclass(frozen=True)
class Volume:
    """A PDF: the complete book, or the course in one framework."""

    framework: str  # a key of FRAMEWORKS; empty for the complete book
    chapters: tuple[str, ...]
    announced: tuple[str, ...]  # left out, but named in the contents

    def file(self, language: str) -> str:
        kind = f"course-{self.framework}-" if self.framework else ""
        return f"adbook-{kind}{language}.pdf"


def volumes(root: Path) -> list[Volume]:
    """List the PDFs. The course runs to the end of the book's first part."""
    names = [path.stem for path in chapters(root)]
    printed = tuple(name for name in names if name not in SITE_ONLY)
    found = [Volume("", printed, SITE_ONLY)]
    if not (taught := course(root)):
        return found
    end = names.index(taught[-1]) + 1
    kept = names[:end] + [n for n in names[end:] if n in WITH_THE_COURSE]
    for framework in cutting.FRAMEWORKS:
        others = tuple(n for n in cutting.FRAMEWORKS if n != framework)
        own = tuple(name for name in kept if name not in others)
        found.append(Volume(framework, own, others))
    return found


class Conversion:
    """The Typst source of the whole book, in one language."""

    def __init__(self, source: str, pages: list[Path], language: str) -> None:
        source, mark, index = source.replace(_EMPTYING, "").partition(_INDEX)
        self.index = mark + index
        self.preamble, found = cutting.chapters(source)
        if len(found) != len(pages):
            raise BuildError(
                f"The PDF has {len(found)} chapters for {len(pages)} "
                "pages: give each page one title of level 1, with an id."
            )
        self.chapters = dict(zip(pages, found, strict=True))
        self.site = site_url() and f"{site_url()}/{language}/"
        self.numbers = dict(
            pair for one in found for pair in cutting.numbers(one)
        )
        self.homes = {
            label: page
            for page, chapter in self.chapters.items()
            for label in cutting.labels(chapter.text)
        }

    def _page(self, page: Path) -> str:
        return self.site and self.site + page.with_suffix(".html").as_posix()

    def _address(self, label: str) -> str:
        if label not in self.homes:
            raise BuildError(f"A link leads to #{label}, which no page has.")
        return self.site and f"{self._page(self.homes[label])}#{label}"

    def _chapter(self, page: Path, volume: Volume) -> str:
        chapter = self.chapters[page]
        if page.stem not in volume.chapters:
            if page.stem not in volume.announced:
                return ""
            number, title = chapter.number, chapter.title
            return f'#left-out("{number}", [{title}], "{self._page(page)}")\n'
        text = cutting.solutions_of(chapter.text, set(volume.chapters))
        if framework := cutting.FRAMEWORKS.get(volume.framework):
            text = cutting.one_framework(text, framework)
        if page.stem not in WHOLE_PROGRAMS:
            text = "".join(map(cutting.imports_once, cutting.groups(text)))
        rank = f"#counter(heading).update({chapter.rank - 1})\n"
        return (rank if chapter.number else "") + cutting.notes_once(text)

    def cut(self, volume: Volume) -> str:
        """Write the source of one PDF."""
        body = ""
        for page, chapter in self.chapters.items():
            # The appendices' opening also sets their numbering.
            if page.stem in volume.chapters or "#show" in chapter.opening:
                body += chapter.opening
            body += self._chapter(page, volume)
        body = cutting.cited_works(body)
        body = cutting.refer_elsewhere(body, self.numbers, self._address)
        preamble, call = self.preamble, "#show: book.with("
        if framework := cutting.FRAMEWORKS.get(volume.framework):
            preamble = preamble.replace(call, f'{call}course: "{framework}",')
        return preamble + body + self.index


def _compile(root: Path, source: Path, language: str, pdf: Path) -> None:
    with quarto.start(
        root,
        source.parent,
        language,
        *("typst", "compile", source.name, str(pdf)),
        *("--font-path", ".tools/fonts"),
        *("--package-cache-path", ".quarto/typst/packages"),
        *("--diagnostic-format", "short"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        log = process.communicate()[0]
    # Page numbers that have not settled would be wrong in the index.
    if process.returncode or "did not converge" in log:
        raise BuildError(f"{log}\nTypst could not set {source}: see above.")


def typeset(root: Path, copy: Path, language: str, folder: Path) -> None:
    """Write the PDFs in `folder`, from what Quarto has left in `copy`."""
    for figures in list(folder.rglob("figure-typst")):  # no page shows them
        shutil.copytree(
            figures, copy / figures.relative_to(folder), dirs_exist_ok=True
        )
        shutil.rmtree(figures)
    source = (copy / "index.typ").read_text("utf-8")
    conversion = Conversion(source, chapters(root), language)
    for volume in volumes(root):
        pdf = folder / volume.file(language)
        print(f"{language} {pdf.name}", flush=True)
        cut = copy / pdf.with_suffix(".typ").name
        cut.write_text(conversion.cut(volume), "utf-8")
        _compile(root, cut, language, pdf)
