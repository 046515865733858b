import re

import pytest
from playwright.sync_api import expect

from publishing.project import other
from publishing.source import manuscript, templates
from publishing.source.listings import Listing


@pytest.mark.parametrize(
    ("locale", "edition"), [("fr-CA", "fr"), ("en-GB", "en"), ("de", "en")]
)
def test_the_root_leads_to_the_readers_edition(visit, base, locale, edition):
    page = visit("", locale=locale)
    expect(page).to_have_url(f"{base}{edition}/index.html")


STRANDED_PUNCTUATION = r"""() => {
  const walker = document.createTreeWalker(
    document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const found = {seen: 0, stranded: 0};
  for (const formula of document.querySelectorAll("main .math.inline")) {
    const box = [...formula.querySelectorAll(".katex-html > *")].pop();
    walker.currentNode = formula;
    while (walker.nextNode() && formula.contains(walker.currentNode));
    const mark = walker.currentNode.data.match(/^[\u00a0\u202f]?[.,;:]/);
    if (!mark || !box.offsetWidth) continue;
    const range = new Range();
    range.setStart(walker.currentNode, mark[0].length - 1);
    range.setEnd(walker.currentNode, mark[0].length);
    const left = range.getBoundingClientRect().left;
    found.seen += 1;
    found.stranded += left < box.getBoundingClientRect().right - 3;
  }
  return found;
}"""


def test_punctuation_stays_on_its_formulas_line(visit, language):
    page = visit(f"{language}/chapters/theory.html")
    page.evaluate("document.fonts.ready")
    for width in range(340, 440, 10):
        page.set_viewport_size({"width": width, "height": 800})
        found = page.evaluate(STRANDED_PUNCTUATION)
        assert found["seen"] > 10
        assert found["stranded"] == 0, width


def test_the_language_link_keeps_page_and_section(visit, base, html, language):
    address = "chapters/theory.html"
    first, *_, last, _ = html(language, address).select("section.level2")
    page = visit(f"{language}/{address}#{first['id']}")
    page.locator("#lang-switch").dispatch_event("click")
    expect(page).to_have_url(
        f"{base}{other(language)}/{address}#{first['id']}"
    )
    page.wait_for_function("document.readyState === 'complete'")
    page.evaluate("document.fonts.ready")
    page.evaluate(
        "id => document.getElementById(id)"
        ".scrollIntoView({behavior: 'instant'})",
        last["id"],
    )
    page.locator("#lang-switch").dispatch_event("click")
    expect(page).to_have_url(f"{base}{language}/{address}#{last['id']}")


def test_the_theme_follows_the_system_and_can_be_switched(visit):
    page = visit("en/index.html", color_scheme="dark")
    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(22, 25, 28)")
    page.locator(".quarto-color-scheme-toggle").click()
    expect(body).to_have_css("background-color", "rgb(253, 252, 249)")


def test_a_tab_shows_the_other_framework(visit):
    page = visit("en/index.html")
    code = page.locator(".tab-pane", has_text="jax.custom_jvp").first
    expect(code).to_be_hidden()
    page.get_by_role("tab", name="JAX").first.click()
    expect(code).to_be_visible()


def test_the_copy_button_takes_the_imports_and_helpers(root, visit):
    allowed = ["clipboard-read", "clipboard-write"]
    page = visit("en/chapters/torch.html", permissions=allowed)
    boxes = page.locator(".code-copy-outer-scaffold")

    def copy(text):
        box = boxes.filter(has_text=text).first
        box.hover()
        box.locator(".code-copy-button").click()
        return page.evaluate("navigator.clipboard.readText()").strip()

    rule = Listing(root, "examples/neuron/torch_teaching.py#numpy")
    assert copy("class NumpyNeuron") == rule.standalone()
    cell = copy("b.grad = None")
    assert cell.startswith("import torch\n\n\ntorch.set_default_dtype(")
    assert "x = torch.tensor([2.0, 3.0])" in cell
    assert not re.search("numpy|raises", cell)


def test_each_template_is_copied_whole_with_its_marks(root, visit):
    allowed = ["clipboard-read", "clipboard-write"]
    page = visit("en/chapters/start.html", permissions=allowed)
    copies = []
    for button in page.locator(".code-copy-button:visible").all():
        button.click()
        copies.append(page.evaluate("navigator.clipboard.readText()").strip())
    addresses = [
        block.listing
        for block in manuscript.read(root, templates.CHAPTER).walk()
        if "template" in block.classes and "torch_" in block.listing
    ]
    assert len(addresses) >= 9
    for address in addresses:
        assert templates.copy(root, address, "en") in copies, address


@pytest.mark.parametrize("path", ["x", "en/chapters/old/deep/sinkhorn.html"])
def test_a_wrong_address_leads_back_to_the_book(browser, base, language, path):
    page = browser.new_page()
    assert page.goto(base + path).status == 404
    link = page.locator(f'a[data-to="{language}"]')
    expect(link).to_have_attribute("href", f"{base}{language}/index.html")
    if "sinkhorn" in path:
        page.locator(f'form[data-to="{language}"] button').click()
        expect(page.locator("#search a").first).to_have_attribute(
            "href", re.compile(f"{language}/chapters/sinkhorn")
        )
    page.close()


def test_arrow_keys_move_every_tab_box_and_a_reload_remembers(visit):
    page = visit("en/chapters/start.html")
    count = page.locator(".panel-tabset").count()
    assert count > 1
    page.get_by_role("tab", name="PyTorch").first.press("ArrowRight")
    for _ in range(2):
        chosen = page.get_by_role("tab", selected=True)
        expect(chosen).to_have_text(["JAX"] * count)
        expect(page.locator(".nav-link.active[role=tab]")).to_have_text(
            ["JAX"] * count
        )
        page.reload()
    page.get_by_role("tab", name="JAX").first.press("ArrowLeft")
    expect(chosen).to_have_text(["PyTorch"] * count)


def test_the_top_bar_comes_back_when_it_takes_the_focus(visit):
    page = visit("en/chapters/theory.html")
    for _ in range(3):
        page.mouse.wheel(0, 900)
        page.wait_for_timeout(100)
    expect(page.locator("#search-button")).not_to_be_in_viewport()
    page.evaluate(
        "document.getElementById('search-button').focus({preventScroll: true})"
    )
    expect(page.locator("#search-button")).to_be_in_viewport()


def test_a_phone_lists_sections_and_shows_what_scrolls(visit):
    page = visit("fr/chapters/start.html", 360, has_touch=True, is_mobile=True)
    page.locator(".sections summary").tap()
    page.locator(".sections a").nth(2).tap()
    expect(page.locator("#sec-start-solve h2")).to_be_in_viewport()
    expect(page.locator(".code-copy-button i").first).to_be_visible()
    wide = page.locator(".more-right").first
    expect(wide).to_have_attribute("tabindex", "0")
    wide.evaluate("box => box.scrollBy(9999, 0)")
    expect(page.locator(".more-left:not(.more-right)")).to_have_count(1)
    expect(page.locator(".anchorjs-link").first).to_have_attribute(
        "aria-label", "Lien vers ce passage"
    )


def test_a_dark_page_prints_in_black_without_the_skip_link(visit):
    page = visit("en/chapters/theory.html", color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator(".skip-link")).to_be_hidden()
    for selector in ("main p", "main figcaption", "main pre span"):
        text = page.locator(selector).first
        expect(text).to_have_css("color", "rgb(0, 0, 0)")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("deriving.html#sec-deriving-sqrt", "matrices.html#sec-deriving-sqrt"),
        ("start.html#sec-start-next", "start.html#sec-conclusion-trust"),
    ],
)
def test_an_old_address_leads_to_its_subject(visit, base, old, new):
    page = visit(f"en/chapters/{old}")
    expect(page).to_have_url(f"{base}en/chapters/{new}")
    expect(page.locator(":target > h2")).to_be_in_viewport()


def test_the_home_page_opens_three_doors_and_each_course(visit, language):
    page = visit(f"{language}/index.html")
    expect(page.locator(".doors > p > strong > a")).to_have_count(3)
    for framework in "torch", "jax":
        name = f"adbook-course-{framework}-{language}.pdf"
        door = page.locator(f'.doors a[href$="{name}"]')
        expect(door).to_be_in_viewport()
