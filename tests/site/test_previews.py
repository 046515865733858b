"""A reference can be read where it stands."""

import functools
import re
from urllib.parse import urljoin

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.site.browsing import UNFOLD, by_turns, on_every_page, violations

TARGETS = """//span[@id][span/@class='math display'] | //div[@id][
    contains(@class, 'theorem') or contains(@class, 'quarto-float')
    or @class='csl-entry']"""
CONTROLS = ".//*[@class='playground' or @role='tablist'] | .//button"
PHONE = {"width": 360, "has_touch": True, "is_mobile": True}
# Tap each link, and describe the box. Playwright's own taps take much longer.
TAP_ALL = """async (urls) => {
  const found = [];
  for (const link of document.querySelectorAll("main a:not(.moved a)")) {
    if (!urls.includes(link.href)) continue;
    link.scrollIntoView({block: "center"});
    const tap = {bubbles: true, cancelable: true, pointerType: "touch"};
    link.dispatchEvent(new PointerEvent("pointerdown", tap));
    if (link.dispatchEvent(new PointerEvent("click", {...tap, detail: 1})))
      throw new Error(`${link.href} has no preview`);
    let box;
    const ready = "#preview:not([hidden], [aria-busy])";
    for (let wait = 0; !(box = document.querySelector(ready)); wait++) {
      if (wait > 3000) throw new Error(`${link.href} did not open`);
      await new Promise((done) => setTimeout(done, 10));
    }
    const images = [...box.querySelectorAll("img")];
    await Promise.all(images.map((one) => one.complete
      || new Promise((done) => { one.onload = one.onerror = done; })));
    const [a, b] = [box, link].map((one) => one.getBoundingClientRect());
    found.push({
      text: box.firstChild.textContent,
      images: images.filter((one) => one.naturalWidth && one.offsetHeight > 40)
        .map((one) => one.src),
      leads_to: box.querySelector(".preview-bar a").href,
      is_typeset: [...box.querySelectorAll(".katex")].every(
        (one) => getComputedStyle(one).fontFamily.includes("BookMath")),
      fits: a.left >= 0 && a.right <= 360 && a.top >= 0
        && a.bottom <= innerHeight && (a.top >= b.bottom || a.bottom <= b.top),
    });
    box.querySelector(".preview-bar button").click();
  }
  return found;
}"""
ELSEWHERE = 'main a[href*=".html#eq-"]:visible'


def pytest_generate_tests(metafunc):
    on_every_page(metafunc, lambda pages: by_turns(pages[::2]))


def words(text):
    return re.sub(r"\s|PyTorch|JAX", "", text)  # tabs' names move


@functools.cache
def read(path):
    """Return a page's links, and the text and images of each target on it."""
    page = lxml.html.fromstring(path.read_text("utf-8"))
    links = page.xpath("//main//a[not(../@class='moved')]/@href")
    targets = {}
    for target in page.xpath(TARGETS):
        for control in target.xpath(CONTROLS):
            control.drop_tree()
        images = list(map(str, target.xpath(".//img/@src")))
        targets[target.get("id")] = words(target.text_content()), images
    return list(map(str, links)), targets


def previews(site, base, address):
    """Say what each reference of a page should show, by where it leads."""
    expected = {}
    for href in read(site / address)[0]:
        url = urljoin(base + address, href)
        home, _, label = url.removeprefix(base).partition("#")
        if label and url.startswith(base) and label in read(site / home)[1]:
            text, images = read(site / home)[1][label]
            expected[url] = {
                "text": text,
                "images": [urljoin(url, image) for image in images],
                "leads_to": url,
                "is_typeset": True,
                "fits": True,
            }
    return expected


def test_the_sweep_meets_every_kind_of_target(site, base, addresses):
    urls = [u for a in addresses for u in previews(site, base, f"fr/{a}")]
    kinds = {re.search(r"#(\w+)", url)[1] for url in urls}
    assert kinds >= {"eq", "fig", "tbl", "thm", "prp", "def", "exr", "ref"}


def test_every_reference_previews_its_target_on_a_phone(
    site, base, visit, language, address
):
    expected = previews(site, base, f"{language}/{address}")
    if not expected:
        return
    page = visit(f"{language}/{address}", **PHONE)
    page.evaluate(UNFOLD)
    found = page.evaluate(TAP_ALL, list(expected))
    assert {one["leads_to"] for one in found} == set(expected)
    for one in found:
        one["text"] = words(one["text"])
        assert one == expected[one["leads_to"]]


@pytest.fixture
def chapter(site, addresses):
    """The lightest chapter that refers to another's equation."""
    paths = [site / "fr" / address for address in addresses]
    found = [p for p in paths if any(".html#eq-" in a for a in read(p)[0])]
    lightest = min(found, key=lambda path: path.stat().st_size)
    return lightest.relative_to(site).as_posix()


def test_a_preview_can_be_hovered_dismissed_and_followed(visit, chapter):
    page = visit(chapter)
    link, box = page.locator(ELSEWHERE).first, page.locator("#preview")
    link.hover()
    box.locator(".katex").first.hover()
    page.wait_for_timeout(700)
    expect(box).to_be_visible()
    page.mouse.move(0, 0)
    expect(box).to_be_hidden()
    link.hover()
    expect(box).to_be_visible()
    page.keyboard.press("Escape")
    page.wait_for_timeout(700)
    expect(box).to_be_hidden()
    page.mouse.move(0, 0)
    link.hover()
    target = link.evaluate("(link) => link.href")
    box.get_by_role("link", name="Aller à ce passage").click()
    expect(page).to_have_url(target)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_keyboard_opens_enters_and_leaves_a_preview(
    root, visit, chapter, theme
):
    page = visit(chapter, color_scheme=theme)
    link, box = page.locator(ELSEWHERE).first, page.locator("#preview")
    link.focus()
    expect(box.locator(".katex").first).to_be_visible()
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    expect(box).to_have_css("background-color", paper)
    assert violations(root, page, "#preview") == []
    page.keyboard.press("ArrowDown")
    expect(box.locator(".preview-content")).to_be_focused()
    page.keyboard.press("Escape")
    page.wait_for_timeout(700)
    expect(box).to_be_hidden()
    expect(link).to_be_focused()
    target = link.evaluate("(link) => link.href")
    page.keyboard.press("Enter")
    expect(page).to_have_url(target)


def test_one_tap_shows_and_the_next_follows(visit, chapter):
    page = visit(chapter, **PHONE)
    link, box = page.locator(ELSEWHERE).first, page.locator("#preview")
    link.tap()
    box.get_by_role("button", name="Fermer").tap()
    expect(box).to_be_hidden()
    link.tap()
    expect(box.locator(".katex").first).to_be_visible()
    page.wait_for_timeout(700)
    expect(box).to_be_visible()
    target = link.evaluate("(link) => link.href")
    link.tap()
    expect(page).to_have_url(target)


@pytest.mark.parametrize("lost", ["preview.js", "preview.css", ".html"])
def test_a_failed_download_leaves_a_working_link(visit, chapter, lost):
    def answer(route):
        if route.request.is_navigation_request():
            route.continue_()
        else:
            route.abort()

    page = visit(chapter, **PHONE)
    page.route(f"**/*{lost}", answer)
    link = page.locator(ELSEWHERE).first
    target = link.evaluate("(link) => link.href")
    link.tap()
    expect(page).to_have_url(target)
