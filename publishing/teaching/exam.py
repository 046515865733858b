"""The site's sample exam: a sheet and its key, to read, print and edit."""

from pathlib import Path

import typst
from bs4 import BeautifulSoup

from adbook.language import tr
from adbook.problems.command import generate, parse

OPTIONS = "--seed 2027 --count 3 --level 2"
STYLE = """
body { font: 1.1rem/1.5 Georgia, serif; margin: auto; max-width: 44rem;
  padding: 1rem; color: #111; background: #fff; overflow-wrap: anywhere }
h1 { font-size: 1.6rem } h2 { font-size: 1.25rem; margin-top: 2.5rem }
h3 { font-size: 1.1rem } ol { list-style: lower-alpha }
nav { display: flex; flex-wrap: wrap; gap: 0.4rem 1.4rem }
figure { margin: 1rem 0 } img { margin: auto; max-width: 100%; height: auto }
table { border-collapse: collapse; margin: auto; overflow-wrap: normal }
td, th { border: 1px solid #767676; padding: 0.2rem 0.4rem; text-align: right }
.formula { margin: 0.6rem 0; overflow-x: auto; padding: 0.3rem 0 }
.formula > math { margin: auto; width: max-content }
mover > mo { font-weight: bold; padding-bottom: 0.12em }
@media print { nav { display: none } }
"""
# Without a mathematical font, browsers misplace combining accents.
ACCENTS = str.maketrans({"\u0304": "¯", "\u0307": "˙"})


def _page(source: Path, language: str) -> str:
    """Write a source as a page, with links to the exam's other files."""
    html = typst.compile(str(source), format="html").decode()
    page = BeautifulSoup(html.translate(ACCENTS), "lxml")
    assert page.head is not None
    assert page.body is not None
    page.head.append(page.new_tag("style", string=STYLE))
    page.head.append(page.new_tag("link", rel="icon", href="data:,"))
    for sign in page.select("mrow:not(:has(mtable)) > mo"):
        sign["stretchy"] = "false"  # or the slightest accent doubles a bracket
    for formula in page.select("math[display=block]"):
        attributes = {"class": "formula", "tabindex": "0"}  # it may scroll
        formula.wrap(page.new_tag("div", attrs=attributes))
    main, nav = page.new_tag("main"), page.new_tag("nav")
    main.extend(list(page.body.contents))
    other = {
        "sheet": ("key.html", "Corrigé", "Key"),
        "key": ("sheet.html", "Sujet", "Sheet"),
    }
    for href, fr, en in (
        ("../chapters/teachers.html", "Pour enseigner", "For teachers"),
        other[source.stem],
        (f"{source.stem}.pdf", "PDF à imprimer", "PDF to print"),
        (source.name, "Source Typst à modifier", "Typst source to edit"),
    ):
        nav.append(page.new_tag("a", href=href, string=tr(fr, en, language)))
    page.body.extend([nav, main])
    return str(page)


def write(edition: Path, language: str) -> None:
    """Write `sheet` and `key` under `exam/`, as .html, .pdf and .typ."""
    folder = edition / "exam"
    where = ["--language", language, "--output", str(folder), "--overwrite"]
    for path in generate(parse([*OPTIONS.split(), *where])):
        if path.suffix == ".typ":
            page = _page(path, language)
            path.with_suffix(".html").write_text(page, "utf-8")
