"""`make chapter` and `make slides`: check and render one chapter alone."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from publishing.commands import results
from publishing.notebooks import labs
from publishing.project import BuildError, chapters, course, refuse
from publishing.render import quarto, stage
from publishing.site.checks import unfilled_values
from publishing.source import checks
from publishing.teaching import decks, slides

COVER = "# [Brouillon]{.fr}[Draft]{.en} {#draft .unnumbered}\n"
REFERENCES = "\n::: {#refs}\n:::\n"


def _checked(root: Path, name: str, language: str = "") -> Path:
    known = {path.stem: path for path in chapters(root)}
    known |= {f"labs/{path.stem}": path for path in labs.sources(root)}
    if name not in known:
        refuse(checks.unlisted(root, list(known.values())))
        names = ", ".join(sorted(known))
        raise BuildError(f"Run make chapter NAME=…, with one of: {names}.")
    refuse(checks.check_chapter(root, known[name]))
    results.refresh(root, [known[name]], language)
    return known[name]


def _filled(edition: Path, chapter: Path) -> Path:
    path = edition / chapter.with_suffix(".html")
    refuse(unfilled_values(chapter, path.read_text("utf-8")))
    return path


def page(root: Path, name: str, language: str) -> Path:
    """Render a chapter's page in one language."""
    chapter = _checked(root, name, language)
    copy = root / "_build" / "draft" / name / f"page-{language}"
    files = stage.edition(root, stage.configuration(root), language)
    stage.copy_sources(root, copy, files)
    stage.share_references(root, copy)
    notebook = str(chapter.with_suffix(".ipynb"))
    edition = quarto.render(root, copy, language, notebook, "--to", "html")
    return _filled(edition, chapter)


def deck(root: Path, name: str, languages: Iterable[str]) -> Path:
    """Render a chapter's slides."""
    if name not in course(root):
        names = ", ".join(course(root))
        raise BuildError(f"Run make slides NAME=…, with one of: {names}.")
    refuse(decks.check(root, name))
    _checked(root, name)
    work = root / "_build" / "draft" / name / "slides"
    for language in languages:
        slides.render(root, work / language, [name], language)
    return work


def booklet(root: Path, name: str) -> Path:
    """Render a chapter's page and its PDF, in both languages."""
    chapter, work = _checked(root, name), root / "_build" / "draft" / name
    config = stage.configuration(root)
    config["keep-typ"] = True
    config["book"].pop("appendices", None)
    config["book"]["chapters"] = sorted({"index.qmd", str(chapter)})[::-1]
    unresolved = "publishing/render/filters/draft.lua"
    config["filters"].insert(0, {"at": "pre-ast", "path": unresolved})
    texts = {} if name == "index" else {Path("index.qmd"): COVER + REFERENCES}

    def edition(language: str) -> Path:
        shutil.rmtree(work / language, ignore_errors=True)
        files = stage.edition(root, config, language, texts)
        stage.copy_sources(root, work / language, files)
        folder = quarto.render(root, work / language, language)
        _filled(folder, chapter)
        return folder

    return quarto.editions(work, edition)
