"""One label names one document, throughout the book."""

import functools
import re
from pathlib import Path

import lxml.html
import nbformat
import pytest
from bs4 import BeautifulSoup

YEAR = r"\b\d{4}[a-z]?\b"
BIBLIOGRAPHY = "chapters/references.html"


def plain(tag):
    return " ".join(tag.text.split())


@pytest.fixture(scope="module")
def html(site):
    """Read only a page's citations, bibliography and byline: it is quicker."""
    wanted = "//*[@data-cites or @id='refs' or @id='title-block-header']"

    @functools.cache
    def read(language, address):
        text = (site / language / address).read_text("utf-8")
        parts = [
            lxml.html.tostring(part, encoding="unicode", with_tail=False)
            for part in lxml.html.fromstring(text).xpath(wanted)
        ]
        return BeautifulSoup("".join(parts), "lxml")

    return read


@pytest.fixture
def labels(html, language):
    """Each work's authors and year, by its anchor."""
    entries = html(language, BIBLIOGRAPHY).select(".csl-entry")
    labels = {
        entry["id"]: re.match(f"(.*?)\\.? ({YEAR})", plain(entry)).groups()
        for entry in entries
    }
    assert len(set(labels.values())) == len(entries) > 50
    return labels


def test_every_citation_bears_the_bibliography_s_label(
    html, addresses, language, labels
):
    cited, wrong = set(), []
    for address in addresses:
        for span in html(language, address).select(".citation"):
            anchors = [f"ref-{key}" for key in span["data-cites"].split()]
            links = {a["href"].split("#")[1]: a for a in span.select("a")}
            assert set(links) == set(anchors), address
            for anchor, link in links.items():
                authors, year = labels[anchor]
                is_named = authors.split(",")[0] in plain(span)
                if not is_named or re.search(YEAR, link.text)[0] != year:
                    wrong.append((address, plain(span), authors, year))
            cited |= set(anchors)
    assert wrong == []
    assert cited == set(labels), "Remove the uncited from references.bib."


def test_notebooks_cite_as_their_pages_do(site, html, addresses, language):
    checked = 0
    for address in addresses:
        path = site / language / "notebooks" / f"{Path(address).stem}.ipynb"
        if path.exists():
            cells = nbformat.read(path, 4).cells
            text = " ".join(" ".join(c.source for c in cells).split())
            for span in html(language, address).select(".citation"):
                assert plain(span) in text, address
                checked += 1
    assert checked > 50


def test_only_the_bibliography_lists_works(html, addresses, language):
    lists = [a for a in addresses for _ in html(language, a).select("#refs")]
    assert lists == [BIBLIOGRAPHY]


def test_the_french_bibliography_and_byline_are_french(html):
    english = r"\b(and|The|authors|contributors|\w+ documentation|thesis|ed)\b"
    for entry in html("fr", BIBLIOGRAPHY).select(".csl-entry"):
        titles = {id(s) for tag in entry.select("em, a") for s in tag.strings}
        text = "".join(s for s in entry.strings if id(s) not in titles)
        text = re.sub(r"«.*?»|Lecture Notes in[^.]*", "", text, flags=re.S)
        assert not re.search(english, text), plain(entry)
    byline = html("fr", "index.html").select_one(".quarto-title-meta-contents")
    assert plain(byline) == "Les contributeurs d’adbook"
