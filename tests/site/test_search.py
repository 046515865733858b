"""Search, as a reader uses it."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.claims.test_pitfalls import MISTAKES
from tests.site.other_errors import after_an_indexed_error, traceback_of

QUERIES = Path(__file__).with_name("queries.csv").read_text("utf-8")
ANSWER = """async (input, query) => {
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await new Promise((done) => setTimeout(done));
  return [...document.querySelectorAll("#search a")].slice(0, 3).map((a) =>
    ({url: a.pathname + a.hash, marks: a.querySelectorAll("mark").length}));
}"""


class Search:
    def __init__(self, page):
        self.page, self.input = page, page.locator("#search input")
        page.locator("#search-button").click()
        self.input.fill("JAX")
        expect(page.locator("#search a").first).to_be_visible(timeout=30_000)

    def __call__(self, query):
        """Give the first three hits."""
        return self.input.evaluate(ANSWER, query)


@pytest.fixture
def search(visit, language):
    return Search(visit(f"{language}/chapters/jax.html"))


def test_nothing_is_loaded_before_the_first_search(visit):
    page = visit("en/index.html")
    loaded = page.evaluate("performance.getEntries().map((one) => one.name)")
    assert [url for url in loaded if "search" in url] == []


def test_a_query_finds_its_section_in_three_hits(search, language):
    missed = {}
    for row in csv.DictReader(QUERIES.splitlines()):
        hits = search(row[language])
        good = [hit for hit in hits if re.search(row["where"], hit["url"])]
        if not (good and any(hit["marks"] for hit in hits)):
            missed[row[language]] = [hit["url"].split("/")[-1] for hit in hits]
    assert missed == {}


def test_accents_apostrophes_and_case_change_nothing(visit):
    search = Search(visit("fr/index.html"))
    assert search("l'arrondi") == search("L’arrondi") != []
    assert search("nœud dérivée") == search("noeud derivee") != []
    assert search("dual numbers zzz") != search("zzzzzz") == []


def test_a_traceback_can_be_pasted_from_the_clipboard(visit, language):
    allowed = ["clipboard-read", "clipboard-write"]
    page = visit(f"{language}/index.html", permissions=allowed)
    Search(page)

    def paste(mistake):
        text = traceback_of(mistake).replace("\n", "\r\n")
        page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        page.keyboard.press("Control+v")

    paste(MISTAKES[0])
    expect(page.locator("#search input")).to_have_value(re.compile("^Runtime"))
    hits = page.locator("#search a")
    expect(hits).to_have_attribute("href", re.compile("#sec-pitfalls-count$"))
    paste(after_an_indexed_error)
    expect(hits).to_have_count(0)
    no_entry = re.compile("no entry|pas d’entrée")
    expect(page.locator("#search [role=status]")).to_have_text(no_entry)


def test_a_name_of_the_package_opens_on_its_signature(visit):
    page = visit("en/index.html")
    Search(page).input.fill("check_rule")
    page.locator("#search a[href$='#sec-api-check-rule']").click()
    expect(page.locator("#sec-api-check-rule pre").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "around"),
    [
        ("root exists but its slope is infinite", "details"),
        ("root_shape", ".tab-pane"),
    ],
)
def test_a_hit_opens_on_its_passage_even_a_hidden_one(visit, query, around):
    page = visit("en/index.html", 375)
    Search(page).input.fill(query)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    found = page.locator(f"{around} .found")
    expect(found).to_be_in_viewport()
    expect(found).to_contain_text(query.split()[-1])
    expect(page).to_have_url(re.compile(r"\.html#sec-[\w-]+$"))


def test_the_dialog_is_accessible_and_shows_a_query_as_text(root, visit):
    page = visit("en/index.html?q=<img src=x> gradient")
    expect(page.locator("#search mark").first).to_be_visible(timeout=30_000)
    expect(page.locator("#search img")).to_have_count(0)
    page.add_script_tag(path=root / ".tools/node_modules/axe-core/axe.min.js")
    assert page.evaluate("axe.run('#search').then((r) => r.violations)") == []
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    expect(page.locator("#search input")).to_be_focused()
