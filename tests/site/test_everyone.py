"""Accessibility and weight, on every page."""

import gzip
from urllib.parse import unquote, urlsplit

from playwright.sync_api import expect

from tests.site.browsing import (
    SETTLE,
    UNFOLD,
    by_turns,
    on_every_page,
    violations,
)

PAPER = {"light": "rgb(253, 252, 249)", "dark": "rgb(22, 25, 28)"}


def pytest_generate_tests(metafunc):
    on_every_page(metafunc, lambda pages: by_turns(pages[1::2]))


def weight(page, site, base):
    loaded = page.evaluate("performance.getEntries().map((one) => one.name)")
    files = {
        site / unquote(urlsplit(url.removeprefix(base)).path)
        for url in loaded
        if url.startswith(base)
    }
    assert {".html", ".css", ".js", ".woff2"} <= {f.suffix for f in files}
    return sum(len(gzip.compress(f.read_bytes(), 6)) for f in files)


def test_a_page_is_light_accessible_and_fits_a_phone(
    root, site, base, visit, language, address
):
    page = visit(
        f"{language}/{address}", until="networkidle", color_scheme="light"
    )
    page.evaluate(UNFOLD)
    page.evaluate(SETTLE)
    assert weight(page, site, base) <= 350_000
    # Each theme meets each width in one edition.
    widths = (1280, 375) if language == "fr" else (375, 1280)
    for theme, width in zip(PAPER, widths, strict=True):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("body")).to_have_css(
            "background-color", PAPER[theme]
        )
        page.evaluate(SETTLE)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        expect(page.locator("#lang-switch")).to_be_in_viewport(ratio=1)
        assert violations(root, page) == []


def test_every_figure_is_described(html, language, address):
    for image in html(language, address).select("main img"):
        assert len(image.get("alt", "").split()) >= 6, image["src"]
