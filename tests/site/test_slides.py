"""The slides, as a lecturer uses them."""

import re
from itertools import product
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

from adbook.language import LANGUAGES
from publishing.project import course
from publishing.teaching import decks, numbers
from tests.site.browsing import violations

OVERFLOW = Path(__file__).with_name("overflow.js").read_text("utf-8")


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", course(metafunc.config.rootpath))


@pytest.fixture
def show(visit):
    def open_deck(language, name, query="", **options):
        page = visit(f"{language}/slides/{name}.html?{query}", **options)
        page.wait_for_function("Reveal.isReady()")
        return page

    return open_deck


def test_no_slide_overflows(show, html, language, name):
    has_both = html(language, f"slides/{name}.html").select(".slides .jax")
    for framework in ("torch", "jax") if has_both else ("torch",):
        page = show(language, name, f"framework={framework}")
        assert page.evaluate(OVERFLOW) == [], framework
        other = {"torch": ".jax", "jax": ".torch"}[framework]
        assert page.locator(other).count() == 0


@pytest.mark.parametrize(
    ("content", "side"),
    [("<p>line</p>" * 16, "bottom"), (f"<pre>{'x' * 120}</pre>", "right")],
)
def test_an_overflow_is_seen(show, content, side):
    page = show("en", "conclusion")
    page.evaluate("(more) => Reveal.getSlide(2).innerHTML += more", content)
    (fault,) = page.evaluate(OVERFLOW)
    assert fault.startswith("3, ")
    assert fault.endswith(side)


def test_a_chapter_links_its_slides_and_is_shown_by_them(
    site, html, language, name
):
    chapter = html(language, f"chapters/{name}.html")
    assert chapter.select_one(".page-tools .slides")["href"].endswith(
        f"/slides/{name}.html"
    )
    deck = html(language, f"slides/{name}.html")
    assert not deck.select(".math:not(:has(.katex))")
    for image in deck.select(".slides img"):
        path = Path(image["data-src"])
        folder = site / language / "chapters"
        (original,) = folder.glob(f"*_files/*/{path.stem}-output-*.svg")
        shown = site / language / "slides" / path
        assert shown.read_text("utf-8") == original.read_text("utf-8")
        assert len(image["alt"].split()) >= 6


def test_slides_number_things_as_the_book_does(root, html):
    places = numbers.places(root).values()
    assert len(places) > 200
    for place in places:
        page = html("en", place.address.partition("#")[0])
        tag = page.find(id=place.label)
        kinds = ".theorem-title, .header-section-number, .tag"
        title = tag.select_one(kinds) if "." in place.number else page.h1
        assert place.number in re.split(r"[\s()]", title.text), place


@pytest.mark.parametrize(
    ("language", "length"), list(product(LANGUAGES, ("full", "short")))
)
def test_a_deck_prints_one_page_a_slide(root, show, language, length):
    kept = [
        slide
        for slide in decks.read(root, "theory")
        if length == "full" or not slide.is_extra
    ]
    page = show(language, "theory", f"print-pdf&length={length}")
    page.wait_for_selector(".pdf-page")
    document = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert len(document) == 1 + len(kept)
    assert all(len(p.get_textpage().get_text_range()) > 40 for p in document)


def test_the_title_slide_chooses_the_version(show):
    page = show("en", "theory")
    for choice in ("JAX", "Short version", "Without answers"):
        page.get_by_role("link", name=choice, exact=True).click()
        page.locator("[aria-current]", has_text=choice).wait_for()
    assert page.locator(".jax").count() > 0
    assert page.locator(".question").count() > 0
    assert page.locator(".torch, .extra, .question .takeaway").count() == 0


def test_the_plans_open_each_exercise_with_its_solution_next(
    visit, html, language
):
    plans = html(language, "chapters/teachers.html")
    links = {
        a["href"]: a.text for a in plans.select('main a[href*="#exercise-"]')
    }
    assert len(links) == 8
    for href, name in links.items():
        page = visit(f"{language}/chapters/{href}")
        expect(page.locator("section.present h2")).to_have_text(name)
        page.keyboard.press("Space")
        expect(page.locator("section.present h2")).to_contain_text("Solution")


def test_a_handout_keeps_the_exercises_and_drops_their_solutions(show):
    page = show("en", "graph", "answers=hidden")
    assert page.locator("section[id^=exercise-]").count() == 2
    assert page.locator(".solution").count() == 0


def test_a_derivation_comes_line_by_line(show):
    page = show("en", "conclusion")
    page.evaluate("""Reveal.slide(Reveal.getSlides().indexOf(
      document.querySelector(".derivation").closest("section")))""")
    for count in range(4):
        assert page.locator(".derivation .visible").count() == count
        page.keyboard.press("Space")


def test_the_speaker_sees_notes_and_when_each_slide_ends(root, show):
    page = show("fr", "conclusion", "length=short")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    page.evaluate("Reveal.slide(Reveal.getTotalSlides() - 1)")
    total = decks.minutes(decks.read(root, "conclusion"), is_short=True)
    notes = opened.value.locator(".speaker-controls-notes")
    notes.get_by_text(f"fin à {total} min").wait_for()


def test_slides_are_accessible(root, show, language):
    page = show(language, "theory")
    for index in (0, 3):
        page.evaluate("(index) => Reveal.slide(index, 0, 99)", index)
        assert violations(root, page) == []
