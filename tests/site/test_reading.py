"""What a reader sees on a phone, and where the page puts them."""

import pytest
from playwright.sync_api import expect

from publishing.project import other
from tests.site.browsing import SETTLE, UNFOLD, on_every_page

SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 Safari/605.1.15"
SAMPLE = [("fr", "chapters/fused.html"), ("en", "chapters/matern.html")]
TOO_WIDE = """() => [...document.querySelectorAll(
    ".math.display, .table-scroll")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => `${box.closest("[id]").id}: ${box.scrollWidth} px`)"""
MISPLACED_HIGHLIGHTS = """() => [...document.querySelectorAll(
    "dt[data-target-cell]")].filter((note) => {
  note.click();
  const { targetCell } = note.dataset;
  const lines = note.nextElementSibling.querySelector("[data-code-lines]");
  const first = lines.dataset.codeLines.split(",")[0];
  const [line, band] = [
    `${targetCell}-${first}`, "code-annotation-line-highlight",
  ].map((id) => document.getElementById(id).getBoundingClientRect().top);
  return Math.abs(line - band) > 4;
}).map((note) => note.outerHTML)"""
# Arrive at a section, read on to the next, and scroll back for the top bar.
SECTIONS_LOST = """() => {
  const sections = [...document.querySelectorAll("main section.level2")]
    .filter((one) => one.offsetHeight);
  const link = document.getElementById("lang-switch");
  return sections.slice(1).filter((section, i) => {
    history.replaceState(null, "", `#${sections[i].id}`);
    section.scrollIntoView();
    if (section.getBoundingClientRect().top > 130) return false; // page's end
    scrollBy(0, -40);
    if (sections[i].getBoundingClientRect().top > 0) return false; // in sight
    link.dispatchEvent(new Event("pointerdown"));
    const found = document.getElementById(link.hash.slice(1));
    return !section.contains(found) && found.getBoundingClientRect().top < 0;
  }).map((section) => section.id);
}"""
DRIFT = """() => {
  const { top } = document.querySelector(":target").getBoundingClientRect();
  const room = document.documentElement.scrollHeight - scrollY - innerHeight;
  return top < 0 || (top > 160 && room > 2) ? top : 0;
}"""


def pytest_generate_tests(metafunc):
    on_every_page(metafunc, lambda _: SAMPLE)


def test_a_phone_shows_all_of_a_page_and_keeps_the_readers_place(
    visit, html, language, address
):
    twins = html(other(language), address).select("main section.level2")
    last = f"#{twins[len(twins) * 2 // 3]['id']}" if twins else ""
    page = visit(f"{language}/{address}{last}", 360)
    page.evaluate(SETTLE)
    assert not last or page.evaluate(DRIFT) == 0
    assert page.evaluate(SECTIONS_LOST) == []
    page.evaluate(UNFOLD)
    page.evaluate(SETTLE)
    assert page.evaluate(TOO_WIDE) == []
    assert page.evaluate(MISPLACED_HIGHLIGHTS) == []


def test_safari_keeps_its_place_when_the_theme_changes(visit):
    page = visit("en/chapters/theory.html", user_agent=SAFARI)
    page.evaluate(SETTLE)
    page.evaluate("scrollTo(0, 3000); quartoToggleColorScheme()")
    page.wait_for_timeout(200)  # Quarto would jump after 40 ms
    assert page.evaluate("scrollY") > 2000


@pytest.mark.parametrize(
    ("name", "words"),
    [("dérivée-d’ordre_2.html", "dérivée d ordre 2"), ("100%25&x", "100 x")],
)
def test_a_missing_page_speaks_its_editions_language(
    browser, base, language, name, words
):
    page = browser.new_page()
    page.goto(f"{base}{language}/chapters/{name}")
    first = page.locator("main > div").first
    expect(first).to_have_attribute("lang", language)
    expect(first.locator("input")).to_have_value(words)
    page.close()
