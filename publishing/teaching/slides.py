"""Render the slides, from the very sources that a teacher downloads."""

import re
import shutil
from pathlib import Path

import yaml
from bs4 import BeautifulSoup

from publishing.project import read_yaml
from publishing.render import quarto
from publishing.site import formulas
from publishing.teaching import decks, markdown

REVEAL = Path(__file__).with_name("reveal")
OUTPUT = "html"
# What Quarto copies of reveal.js, and no deck loads.
_UNUSED = re.compile(
    r"\.(map|esm\.js|eot|ttf|html)$|/(highlight|markdown|league-gothic)/"
)


def sources(root: Path, names: list[str], language: str) -> dict[str, bytes]:
    """Return a Quarto project of these decks, which needs no Python."""
    config = read_yaml(REVEAL / "project.yml") | {"lang": language}
    config["project"]["output-dir"] = OUTPUT
    book = read_yaml(root / f"_quarto-{language}.yml")["book"]
    config["format"]["revealjs"]["footer"] = f"{book['title']} · CC BY 4.0"
    texts = {"_quarto.yml": yaml.safe_dump(config, allow_unicode=True)}
    for name in names:
        texts |= markdown.deck(root, name, language)
    modules = root / ".tools" / "node_modules"
    copies = {
        "slides.scss": REVEAL / "slides.scss",
        "versions.html": REVEAL / "versions.html",
        "code.theme": root / "publishing/site/theme/light.theme",
        "fonts/fonts.css": REVEAL / "fonts.css",
        "fonts/LICENSE.txt": modules / "source-code-pro" / "LICENSE.md",
        "fonts/code.ttf": root / ".tools/fonts/SourceCodePro-Regular.ttf",
    }
    katex = modules / "katex" / "dist"
    for path in *katex.glob("katex.min.*s"), *katex.glob("fonts/*.woff2"):
        copies[f"katex/{path.relative_to(katex)}"] = path
    copies["katex/LICENSE.txt"] = katex.with_name("LICENSE")
    files = {name: text.encode() for name, text in texts.items()}
    return files | {name: path.read_bytes() for name, path in copies.items()}


def _finish(root: Path, path: Path) -> None:
    """Typeset the formulas now, so that a deck needs no script for them."""
    page = BeautifulSoup(path.read_text("utf-8"), "lxml")
    formulas.typeset(root, page, decks.source(path.stem))
    # The speaker's window has no style sheet, but it can show MathML.
    for drawn in page.select("aside.notes .katex-html"):
        drawn.decompose()
    sheet = {"rel": "stylesheet", "href": "katex/katex.min.css"}
    icon = {"rel": "icon", "href": "data:,"}
    assert page.head
    for zoom in page.select("meta[name=viewport]"):  # reveal.js forbids it
        zoom["content"] = "width=device-width, initial-scale=1"
    page.head.extend([page.new_tag("link", attrs=a) for a in (sheet, icon)])
    path.write_text(str(page), "utf-8")


def render(root: Path, work: Path, names: list[str], language: str) -> None:
    """Write the sources in `work`, and their pages in `work / OUTPUT`."""
    shutil.rmtree(work, ignore_errors=True)
    for name, content in sources(root, names, language).items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_bytes(content)
    quarto.render(root, work, language)
    folder = work / OUTPUT
    for name in names:
        _finish(root, folder / f"{name}.html")
    for path in list(folder.glob("libs/**/*")):
        if path.is_file() and _UNUSED.search(str(path.relative_to(folder))):
            path.unlink()
