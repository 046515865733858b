import functools
import re
import unicodedata

import numpy as np
import pikepdf
import pypdfium2
import pytest

from publishing.project import site_url
from publishing.site import citation, wheel

MARGIN = 2.7 / 2.54 * 72  # points, as in typst-template.typ
NOTE = "code-annotation-anchor"


def squeeze(text):
    """Keep letters and digits, which survive line breaks and hyphenation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


@functools.cache
def read(path):
    document = pypdfium2.PdfDocument(path)
    pages = [page.get_textpage().get_text_range() for page in document]
    return document, pages, squeeze("".join(pages))


@pytest.fixture
def pdf(site, language):
    return read(site / language / f"adbook-{language}.pdf")


def test_the_title_page_gives_version_and_date(root, pdf, language):
    book = citation.read(root, language)
    for fact in (book.author, f"Version {book.version}", book.written_date):
        assert squeeze(fact) in squeeze(pdf[1][0])


def test_no_page_is_blank_and_nothing_enters_the_margins(pdf):
    for number, page in enumerate(pdf[0], 1):
        ink = page.render(grayscale=True).to_numpy().squeeze() < 200
        assert ink[55:-50].any(axis=1).sum() > 15, f"page {number} is blank"
        columns = np.flatnonzero(ink.any(axis=0))
        overflow = max(
            MARGIN - columns[0], columns[-1] - page.get_width() + MARGIN
        )
        assert overflow < 6, f"page {number} overflows"
        assert not ink[-25:].any(), f"page {number} runs off the foot"


def test_numbering_is_the_site_s(pdf, html, addresses, language):
    checked = []
    for address in addresses:
        page = html(language, address)
        for tag in page.select("main h2[data-number], figcaption"):
            checked.append(next(iter(tag.select(".math")), None))
            start = (
                tag.text.split(checked[-1].text)[0]
                if checked[-1]
                else tag.text
            )
            assert squeeze(start)[:30] in pdf[2], (address, start)
        for title in page.select(".theorem-title"):
            start = re.match(r"\D+[\d.]+", title.text)[0]
            assert squeeze(start) in pdf[2], (address, start)
        for number in re.findall(r"\\tag\{(.*?)\}", page.text):
            assert f"({number})" in "".join(pdf[1]), (address, number)
    assert len(checked) > 20


def test_every_listing_of_every_tab_is_printed(pdf, html, addresses, language):
    listings = [
        "".join(s for s in code.strings if not s.find_parent(class_=NOTE))
        for address in addresses
        for code in html(language, address).select(".tab-pane pre.sourceCode")
    ]
    assert listings
    for line in "\n".join(listings).split("\n"):
        assert squeeze(line) in pdf[2], line


def test_no_markup_reaches_the_pdf(pdf):
    assert not re.search(r"\{\.(fr|en|value)\}|:::|\?@", "".join(pdf[1]))


def test_solutions_are_in_the_appendix_alone(pdf, html, language):
    page = html(language, "chapters/solutions.html")
    titles = [squeeze(title.text) for title in page.select(".answer-title")]
    assert len(titles) == "".join(pdf[1]).count("Solution, p.") >= 33
    for title in titles:  # once above the exercise, once above its solution
        assert pdf[2].count(title[:20]) == 2, title


def test_a_listing_s_notes_are_in_the_page_the_pdf_and_the_notebook(
    site, pdf, html, language
):
    page = html(language, "chapters/torch.html")
    note = page.select(".code-annotation-container-grid dd")[1].text
    notebook = (site / language / "notebooks/torch.ipynb").read_text("utf-8")
    assert note.split()[1] == {"fr": "calcule", "en": "computes"}[language]
    assert "2" + squeeze(note) in pdf[2]
    assert "# ②" in "".join(pdf[1])
    assert squeeze(note)[:20] in squeeze(notebook)
    assert "Tensor:  # (2)" in notebook


def test_the_pdf_ends_on_its_index_within_260_pages(pdf):
    assert len(pdf[1]) < 260
    assert re.search(r"custom_vjp, \d+, \d+", "".join(pdf[1][-2:]))


def test_the_pdf_is_light_enough_for_scholar(site, language):
    assert (site / language / f"adbook-{language}.pdf").stat().st_size < 5e6


def test_the_pdf_bears_the_date_of_its_cover(root, pdf, language):
    date = citation.read(root, language).date
    assert (
        pdf[0]
        .get_metadata_value("CreationDate")
        .startswith(f"D:{date:%Y%m%d}")
    )


def test_the_pdf_has_no_font_of_the_system(site, language):
    with pikepdf.open(site / language / f"adbook-{language}.pdf") as document:
        fonts = {
            str(thing.FontName).partition("+")[2]
            for thing in document.objects
            if isinstance(thing, pikepdf.Dictionary) and "/FontName" in thing
        }
    ours = (
        "Source",
        "DejaVuSans",
        "NewCM",
        "Libertinus",
    )  # the last two: Typst's
    assert fonts
    assert not [font for font in fonts if not font.startswith(ours)]


def test_the_pdf_says_where_the_site_the_package_and_the_labs_are(
    root, pdf, language
):
    for path in wheel.name(root), f"{language}/chapters/teachers.html":
        assert squeeze(f"{site_url() or '_site'}/{path}") in pdf[2]
