import functools
import re
import unicodedata
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2
import pytest

from publishing.project import read_yaml, site_url
from publishing.render import volumes
from publishing.render.cutting import FRAMEWORKS
from publishing.site import citation, wheel
from publishing.source import index

MARGIN = 2.7 / 2.54 * 72  # points, as in typst-template.typ
NOTE = "code-annotation-anchor"
MARKER = "[❶-❿]"


def squeeze(text):
    """Keep letters and digits, which survive line breaks and hyphenation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


@functools.cache
def read(path):
    document = pypdfium2.PdfDocument(path)
    pages = [page.get_textpage().get_text_range() for page in document]
    return document, pages, squeeze("".join(pages))


@pytest.fixture(params=["", *FRAMEWORKS], ids=["complete", *FRAMEWORKS])
def volume(root, request):
    return {one.framework: one for one in volumes.volumes(root)}[request.param]


@pytest.fixture
def path(site, language, volume):
    return site / language / volume.file(language)


@pytest.fixture
def pdf(path):
    return read(path)


@pytest.fixture
def complete(site, language):
    return read(site / language / f"adbook-{language}.pdf")


@pytest.fixture
def pages(html, addresses, language, volume):
    """The site's pages that a PDF prints, but for that of all solutions."""
    printed = set(volume.chapters) - {"solutions"}
    return [html(language, a) for a in addresses if Path(a).stem in printed]


def is_printed(tag, volume):
    pane = tag.find_parent(class_="tab-pane")
    if not (pane and volume.framework):
        return True
    tab = pane.parent.parent.find(id=pane["aria-labelledby"])
    return tab.text.strip() == FRAMEWORKS[volume.framework]


def lines_of(code):
    text = "".join(s for s in code.strings if not s.find_parent(class_=NOTE))
    return text.split("\n")


def test_the_title_page_gives_version_and_date(root, pdf, language):
    book = citation.read(root, language)
    profile = read_yaml(root / f"_quarto-{language}.yml")
    byline = profile["book"]["author"]["name"]["literal"]
    for fact in (byline, f"Version {book.version}", book.written_date):
        assert squeeze(fact) in squeeze(pdf[1][0])


def test_a_lettered_year_names_the_same_work_as_on_the_site(
    pdf, html, language, volume
):
    def works(text):
        found = re.findall(r"\b(\d{4}[a-z])\.\s(?=(.{40}))", text, re.S)
        return {(year, squeeze(title)[:16]) for year, title in found}

    listed = html(language, "chapters/references.html").select_one("#refs")
    on_site, printed = works(listed.text), works(" ".join(pdf[1]))
    assert printed
    assert printed <= on_site if volume.framework else printed == on_site


def test_the_cover_of_a_course_names_its_framework(pdf, volume, language):
    words = {"fr": "Le cours, avec", "en": "The course, with"}[language]
    named = re.findall(rf"{words} (\w+)", pdf[1][0])
    assert named == [v for k, v in FRAMEWORKS.items() if k == volume.framework]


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


def test_numbering_is_the_site_s(pdf, pages):
    checked = []
    for page in pages:
        address = page.title.text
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


def test_a_reference_prints_the_site_s_number(pdf, pages, volume):
    links = [a for page in pages for a in page.select("main a.quarto-xref")]
    assert len(links) > 50
    for link in links:
        if is_printed(link, volume):
            assert squeeze(link.text) in pdf[2], link


def test_a_link_to_the_site_reaches_its_anchor(path, html, language):
    with pikepdf.open(path) as document:
        targets = {
            str(link.get("/A", {}).get("/URI", ""))
            for page in document.pages
            for link in page.get("/Annots", [])
        }
    pattern = re.escape(f"{site_url()}/{language}/") + r"(.*\.html)#(.*)"
    found = [*filter(None, (re.fullmatch(pattern, one) for one in targets))]
    assert bool(found) == bool(site_url())
    for address, anchor in (one.groups() for one in found):
        assert html(language, address).find(id=anchor), (address, anchor)


def test_the_listings_are_those_of_the_pdf_s_frameworks(pdf, pages, volume):
    own, others = [], []
    for code in (c for page in pages for c in page.select("pre.sourceCode")):
        if not is_printed(code, volume):
            others += lines_of(code)
        elif code.find_parent(class_="tab-pane"):
            own += lines_of(code)
    assert own
    for line in own:
        if match := re.fullmatch(r"from [\w.]+ import ([\w, ]+)", line):
            for name in match[1].split(","):  # perhaps on an earlier line
                assert squeeze(name) in pdf[2], line
        else:
            assert squeeze(line) in pdf[2], line
    texts = (
        text
        for page in pages
        for text in page.main.strings
        if is_printed(text, volume)
    )
    allowed = squeeze("".join(texts))
    foreign = {s for s in map(squeeze, others) if s not in allowed}
    assert bool(foreign) == bool(volume.framework)
    assert not [line for line in foreign if len(line) > 20 and line in pdf[2]]


def test_no_markup_reaches_the_pdf(pdf):
    markup = r"\{\.(fr|en|value)\}|:::|\?@|@(sec|eq|fig|tbl|exr)-|[a-z]--[A-Z]"
    assert not re.search(markup, "".join(pdf[1]))


def test_each_exercise_has_its_solution_in_the_appendix_alone(
    pdf, pages, html, language
):
    solutions = html(language, "chapters/solutions.html")
    exercises = [e["id"] for page in pages for e in page.select(".exercise")]
    assert len(exercises) == "".join(pdf[1]).count("Solution, p.") >= 20
    for title in solutions.select(".answer-title"):
        # Once above the exercise, once above its solution.
        is_here = title["id"].replace("answer-", "exr-", 1) in exercises
        assert pdf[2].count(squeeze(title.text)[:20]) == 2 * is_here, title


def test_a_note_is_on_the_page_of_its_line(pdf):
    assert re.search(MARKER, "".join(pdf[1]))
    for number, page in enumerate(pdf[1], 1):
        in_code = rf"(?:#|//)\s*({MARKER})"
        notes = re.findall(MARKER, re.sub(in_code, "", page))
        assert set(re.findall(in_code, page)) == set(notes), number


def test_a_running_head_gives_the_section_s_number(pdf, html, language):
    section = html(language, "chapters/theory.html").select("h2[data-number]")
    heads = [squeeze(page.splitlines()[0]) for page in pdf[1]]
    titles = tuple(squeeze(title.text) for title in section)
    assert sum(head.endswith(titles) for head in heads) >= 3


def test_a_listing_s_notes_are_in_the_page_the_pdf_and_the_notebook(
    site, complete, html, language
):
    page = html(language, "chapters/torch.html")
    note = page.select(".code-annotation-container-grid dd")[1].text
    notebook = (site / language / "notebooks/torch.ipynb").read_text("utf-8")
    assert note.split()[1] == {"fr": "calcule", "en": "computes"}[language]
    assert "❷" + squeeze(note) in complete[2]
    assert squeeze(note)[:20] in squeeze(notebook)
    assert "Tensor:  # (2)" in notebook


def test_the_pdf_keeps_within_its_pages(pdf, volume):
    assert len(pdf[1]) <= (120 if volume.framework else 280)


def test_the_contents_take_two_pages_at_most(pdf):
    assert next(pdf[0].get_toc()).get_dest().get_index() <= 3


def test_the_index_gives_pages_that_use_its_terms(
    root, pdf, html, addresses, language
):
    start = list(pdf[0].get_toc())[-1].get_dest().get_index()
    pages = enumerate(pdf[1][start:], start + 1)
    unnumbered = (page.rstrip().removesuffix(str(n)) for n, page in pages)
    text = re.sub(r"[^\w,]", "", "".join(unnumbered))
    listed = {}
    for name, section in index.entries(root, language).items():
        entry = re.escape(re.sub(r"[^\w,]", "", name))
        if found := re.search(rf"(?<=\d){entry}((?:,\d{{1,3}})+)", text):
            listed[name] = section, found[1].split(",")[1:]
    assert len(listed) > 40
    assert "Softmax" in listed
    titles = {
        tag.parent.get("id"): squeeze(tag.text).lower()
        for address in addresses
        for tag in html(language, address).select("section > :is(h2, h3)")
    }
    for name, (section, numbers) in listed.items():
        term = squeeze(index.sought(name))
        for number in numbers:
            page = squeeze(pdf[1][int(number) - 1]).lower()
            # A section that never uses the very words is given by its title.
            opens = section and titles.get(section, "") in page
            assert term in page or opens, (name, number)


def test_the_pdf_is_light_enough_for_scholar(path):
    assert path.stat().st_size < 5e6


def test_the_pdf_bears_the_date_of_its_cover(root, pdf, language):
    date = citation.read(root, language).date
    assert (
        pdf[0]
        .get_metadata_value("CreationDate")
        .startswith(f"D:{date:%Y%m%d}")
    )


def test_the_pdf_has_no_font_of_the_system(path):
    with pikepdf.open(path) as document:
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
