"""Write an edition's `search-index.json`: each section's text, by passage.

`web/search.js` indexes it in the browser, on the first search.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from publishing.project import read_yaml
from publishing.site.page import Page

# web/book.js finds a passage again by its rank among a section's matches.
PASSAGES = "p, li, dt, dd, tr, pre, figcaption"
SILENT = {"button", "script", "style", "svg"}
ACCENTS = {"˙": "\u0307", "ˉ": "\u0304", "‾": "\u0304", "^": "\u0302"}
ERRORS = "tbl-pitfalls-index"
NUMBERED = re.compile(r"(\w+) ([A-Z\d]+\.\d+).*")  # Figure 3.1: A tape
KEYWORDS = Path("chapters/keywords.yml")
UNSEARCHED = "references", "solutions"  # chapters show their own solutions


def _formula(tag: Tag) -> str:
    """Write MathML on one line, as one would type it."""
    parts = [_text(child) for child in tag.children]
    grouped = [f"({p})" if len(p) > 2 and " " in p else p for p in parts]
    match tag.name:
        case "mover":
            return parts[0] + ACCENTS.get(parts[1].strip(), "")
        case "msup" if parts[1].strip() in ("⊤", "′"):
            return parts[0] + parts[1].strip().replace("⊤", "ᵀ")
        case "msub" | "msup" | "mfrac":
            sign = {"msub": "_", "msup": "^", "mfrac": "/"}[tag.name]
            return sign.join(grouped)
        case "msubsup":
            return "{}_{}^{}".format(*grouped)
        case "msqrt":
            return f"√({''.join(parts)})"
        case "mo" if tag.text in "=+−×≤≥<>≈∈↦←→":
            return f" {tag.text} "
    return "".join(parts)


def _text(node: PageElement) -> str:
    if isinstance(node, NavigableString):
        return str(node)
    assert isinstance(node, Tag)
    classes = set(node.get_attribute_list("class"))
    if node.name in SILENT or classes & {
        "display",
        "katex-html",
        "code-annotation-anchor",
    }:
        return ""
    if node.name.startswith("m") and node.find_parent("math"):
        return _formula(node)
    gap = " " if node.name in ("td", "th", "p", "li") else ""
    return "".join(map(_text, node.children)) + gap


def text(tag: Tag) -> str:
    """Read an element aloud: no TeX, and no run of spaces."""
    words = re.sub(r"[\u200b\u2061]", " ", _text(tag)).split()
    return unicodedata.normalize("NFC", " ".join(words))


def _is_section(tag: Tag) -> bool:
    level = set(tag.get_attribute_list("class"))
    return tag.name == "main" or (
        tag.name == "section" and bool(level & {"level2", "level3"})
    )


def _passages(section: Tag) -> Iterator[tuple[int, bool, str]]:
    for rank, tag in enumerate(section.select(PASSAGES)):
        is_own = tag.find_parent(_is_section) is section
        is_inner = tag.find_parent(PASSAGES.split(", ")) is not None
        is_chrome = tag.find_parent(["nav", "header"]) is not None
        # A cure is shown for its own message only: see `_leads`.
        is_cure = tag.name == "tr" and tag.find_parent(id=ERRORS) is not None
        if is_inner or is_chrome or is_cure or not is_own:
            continue
        is_bibtex = "bibtex" in tag.get_attribute_list("class")
        words = text(tag)
        # A list of links only names other sections, which are hits themselves.
        if sum(len(text(link)) for link in tag("a")) < 0.8 * len(words):
            yield rank, tag.name == "pre", "BibTeX " * is_bibtex + words


def _leads(page: Page) -> Iterator[dict[str, str]]:
    """Say where an error, a term or a label such as Figure 3.1 leads."""
    for item in page.html.find_all("div", id=re.compile("^(exr|fig|tbl)-")):
        title = item.select_one(".theorem-title, figcaption")
        if title and (match := NUMBERED.match(text(title))):
            label, caption = f"{match[1]} {match[2]}", match[0]
            yield {"label": label, "text": caption, "to": f"#{item['id']}"}
    for row in page.html.select(f"#{ERRORS} tbody tr:has(code)"):
        link = row.select_one("a[href]")
        message, cause = (text(cell) for cell in row.select("td"))
        to = str(link["href"]) if link else "#sec-pitfalls-index"
        yield {"error": message, "text": cause, "to": to}
    if page.source.stem == "glossary":
        for term in page.html.select("main dt"):
            meaning = term.find_next_sibling("dd")
            for link in meaning.select("a.quarto-xref")[:1] if meaning else ():
                yield {"term": text(term), "to": str(link["href"])}


@cache
def _keywords(root: Path, language: str) -> dict[str, list[str]]:
    """List other words for each section. French readers type English too."""
    return {
        anchor: [
            phrase
            for one in dict.fromkeys([language, "en"])
            if one in lists
            for phrase in lists[one].split(", ")
        ]
        for anchor, lists in read_yaml(root / KEYWORDS).items()
    }


def _entry(page: Page) -> dict[str, Any]:
    main = page.one("main")
    sections, keywords = [], _keywords(page.root, page.language)
    for section in (main, *main.find_all(_is_section)):
        heading = None if section is main else section.find(["h2", "h3"])
        anchor = str(section["id"]) if heading else f"sec-{page.source.stem}"
        sections.append(
            {
                "id": "" if section is main else section["id"],
                "title": text(heading) if heading else "",
                "keywords": keywords.get(anchor, []),
                "passages": list(_passages(section)),
            }
        )
    leads = [
        lead | {"to": urljoin(page.address, lead["to"])}
        for lead in _leads(page)
    ]
    title = text(page.one("h1.title"))
    return {"title": title, "sections": sections, "leads": leads}


def record(page: Page, edition: Path) -> None:
    """Add a page to the index, or replace it: a preview goes page by page."""
    if page.source.stem not in UNSEARCHED:
        file = edition / "search-index.json"
        pages = json.loads(file.read_text("utf-8")) if file.exists() else {}
        pages[page.address] = _entry(page)
        file.write_text(json.dumps(pages, ensure_ascii=False), "utf-8")
