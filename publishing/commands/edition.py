"""Turn Quarto's output for one language into a finished edition."""

import re
import shutil
from pathlib import Path

from bs4 import BeautifulSoup

from publishing.notebooks import chapters as notebooks
from publishing.notebooks import labs
from publishing.project import chapters, repository_url
from publishing.site import pages, search
from publishing.site.page import Page
from publishing.source import manuscript

WEB = Path(pages.__file__).with_name("web")


def _copy_assets(root: Path, assets: Path) -> None:
    katex = root / ".tools" / "node_modules" / "katex"
    faces = (WEB / "fonts.css").read_text()
    fonts = re.findall(r"url\((.*?)\)", faces)
    copies = {
        "": [*WEB.glob("*.js"), WEB / "icon.svg", WEB / "preview.css"],
        "fonts": [WEB / "fonts.css"]
        + [root / ".tools" / "fonts" / name for name in fonts]
        + [root / ".tools" / "node_modules" / "source-serif" / "LICENSE.md"],
        "tippy": [root / ".tools" / "node_modules" / "tippy.js" / "LICENSE"],
        "katex": [katex / "dist" / "katex.min.css", katex / "LICENSE"],
        "katex/fonts": list(katex.glob("dist/fonts/*.woff2")),
    }
    for folder, files in copies.items():
        (assets / folder).mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copy(file, assets / folder)
    engine = root / ".tools" / "node_modules" / "minisearch"
    licence = (engine / "LICENSE.txt").read_text("utf-8")
    code = (engine / "dist" / "es" / "index.js").read_text("utf-8")
    script = f"/* MiniSearch\n{licence}*/\n{code.split('//# source')[0]}"
    (assets / "minisearch.js").write_text(script, "utf-8")


def finish(root: Path, output: Path, language: str) -> None:
    """Finish whatever is new in `output`: a preview renders page by page."""
    for source in chapters(root):
        path = output / source.with_suffix(".html")
        text = path.read_text("utf-8") if path.exists() else ""
        if '#lang-switch"' not in text:  # finishing fills in this link
            continue
        page = Page(root, source, language, BeautifulSoup(text, "lxml"))
        chapter = manuscript.read(root, source)
        has_notebook = notebooks.has_code(chapter)
        if has_notebook:
            notebook = notebooks.from_chapter(page, chapter)
            notebooks.write(notebook, output, source.stem)
        pages.finish(page, has_notebook)
        path.write_text(str(page.html), "utf-8")
        search.record(page, output)
        if not repository_url():
            copy = output / "sources" / f"{source}.txt"
            copy.parent.mkdir(parents=True, exist_ok=True)
            # With a byte-order mark, browsers do not guess the encoding.
            copy.write_text(manuscript.source(root, source), "utf-8-sig")
    (output / "search.json").unlink(missing_ok=True)  # Quarto's, unused
    labs.write(root, output, language)
    _copy_assets(root, output / "assets")
    if output.name == language:
        shutil.copy(WEB / "home.html", output.parent / "index.html")
