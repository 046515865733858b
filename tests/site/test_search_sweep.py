"""Search, asked for everything that the built pages name.

A query lands if the very address of its section, anchor included, is among
the first three hits. `pytest -s` prints each class of query's score.
"""

import csv
import json
import random
import re
import traceback
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urljoin

import pytest
from IPython.core.ultratb import AutoFormattedTB

from adbook.language import LANGUAGES
from publishing.project import read_yaml
from publishing.site.search import KEYWORDS
from tests.claims.test_pitfalls import MISTAKES
from tests.site.other_errors import OTHER_MISTAKES, error_of, traceback_of

LOAD = """async () => {
  const { finder } = await import("./assets/ranking.js");
  window.find = await finder(await (await fetch("search-index.json")).json());
}"""
ASK = """(queries) => queries.map((query) => {
  const { hits, caveat } = find(query);
  const cures = hits.flatMap((hit) => hit.cures ?? []);
  return { urls: hits.map((hit) => hit.url), cures, caveat };
})"""
BESIDE = {"fr": ("gradient", "dérivée"), "en": ("gradient", "derivative")}
UNSEARCHED = "chapters/references.html", "chapters/solutions.html"


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture(scope="module")
def ask(browser, base, language):
    """Run many queries through the served scripts, in one page."""
    page = browser.new_page()
    page.goto(f"{base}{language}/index.html")
    page.evaluate(LOAD)
    yield lambda queries: page.evaluate(ASK, list(queries))
    page.close()


@pytest.fixture(scope="module")
def pages(html, addresses, language):
    searched = [one for one in addresses if one not in UNSEARCHED]
    return {one: html(language, one).main for one in searched}


def headings(pages):
    """Yield the number, words, chapter and address of every heading."""
    for address, main in pages.items():
        chapter = None
        for tag in main.select("h1.title, section > h2, section > h3"):
            title = " ".join(tag.text.split())
            numbered = r"(?:\w+ ([A-Z]) — |([A-Z\d]+\.[\d.]+|\d+) )?(.+)"
            letter, number, words = re.fullmatch(numbered, title).groups()
            chapter = chapter or words
            anchor = "" if tag.name == "h1" else f"#{tag.parent['id']}"
            yield letter or number, words, chapter, address + anchor


def subjects(pages):
    """Yield the kind, name and address of each card, heading and term."""
    found = list(headings(pages))
    count = Counter(words for _, words, _, _ in found)
    for number, words, chapter, url in found:
        is_card = "rules.html#" in url and not number
        # Three hits cannot hold twenty sections called "Exercises".
        name = f"{words} {chapter}" if count[words] > 3 else words
        yield "card" if is_card else "heading", name, url
    for term in pages["chapters/glossary.html"].select("dt"):
        link = term.find_next_sibling("dd").select_one("a.quarto-xref")
        url = urljoin("chapters/", link["href"])
        for name in dict.fromkeys(re.split(r" \(|\)|, ", term.text.lower())):
            if name.strip():
                yield "term", name, url


def drop_a_letter(name, generator):
    """Drop any letter of a word of four letters or more, if there is one."""
    spans = [word.span() for word in re.finditer(r"[^\W\d_]{4,}", name)]
    at = generator.randrange(*generator.choice(spans or [(0, len(name))]))
    return name[:at] + name[at + 1 :]


def assert_most_land(ask, classes, language, share):
    short = {}
    for kind, cases in classes.items():
        answers = ask(query for query, _ in cases)
        missed = {
            query[-200:]: answer["urls"][:3]
            for (query, url), answer in zip(cases, answers, strict=True)
            if url not in answer["urls"][:3]
        }
        print(language, kind, f"{len(cases) - len(missed)}/{len(cases)}")
        if len(missed) > (1 - share) * len(cases):
            short[kind] = missed
    assert short == {}


def test_every_card_heading_and_term_is_found(ask, pages, language):
    generator, classes = random.Random(0), defaultdict(list)
    for kind, name, url in subjects(pages):
        before, after = generator.sample(BESIDE[language], 2)
        classes[f"{kind}, alone"].append((name, url))
        for query in f"{before} {name}", f"{name} {after}":
            classes[f"{kind}, with a common word"].append((query, url))
        for _ in range(1 if kind == "heading" else 3):
            typo = drop_a_letter(name, generator)
            classes[f"{kind}, a letter dropped"].append((typo, url))
    assert len(classes) == 9
    assert_most_land(ask, classes, language, 0.95)


def test_every_number_finds_what_bears_it(ask, pages, language):
    classes = defaultdict(list)
    for number, _, _, url in headings(pages):
        if number and not number.isalpha():
            classes["section number"].append((number, url))
    for address, main in pages.items():
        for link in main.select("a.quarto-xref"):
            if re.search("#(exr|fig|tbl)-", link["href"]):
                url = urljoin(address, link["href"])
                if url.partition("#")[0] in pages:
                    classes["label"].append((link.text, url))
    assert len(classes) == 2
    assert_most_land(ask, classes, language, 1)


def test_a_question_in_the_readers_own_words_is_answered(ask, language):
    text = Path(__file__).with_name("questions.csv").read_text("utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    answers = ask(row[language] for row in rows)
    missed = [
        row[language]
        for row, answer in zip(rows, answers, strict=True)
        if not any(re.search(row["where"], url) for url in answer["urls"][:3])
    ]
    print(language, "questions", f"{len(rows) - len(missed)}/{len(rows)}")
    assert len(missed) <= 0.15 * len(rows), missed


def test_every_list_of_keywords_has_its_section(root, site, language):
    text = (site / language / "search-index.json").read_text("utf-8")
    served = {
        section["id"] or f"sec-{Path(address).stem}"
        for address, page in json.loads(text).items()
        for section in page["sections"]
        if section["keywords"]
    }
    assert served == set(read_yaml(root / KEYWORDS))


def pastes(mistake):
    """Write an error in each way that a reader may paste it."""
    error, whole = error_of(mistake), traceback_of(mistake)
    notebook = AutoFormattedTB(mode="Context", theme_name="linux")
    try:
        raise RuntimeError("An earlier error") from error_of(MISTAKES[5])
    except RuntimeError:
        earlier = traceback.format_exc()
    # Another reader's names and sizes.
    renamed = re.sub(r"Wrong\w+|Cube|wrong_\w+", "MyFn", whole)
    renamed = renamed.replace("index 0", "index 2").replace("'max'", "'abs'")
    return {
        "traceback": whole,
        "traceback, other names": renamed,
        "traceback, on one line": whole.replace("\n", " "),
        "traceback, after another": earlier + whole,
        "traceback, in a notebook": notebook.text(type(error), error, None),
        "last line": "".join(traceback.format_exception_only(error)),
        "message alone": str(error),
    }


@pytest.fixture(scope="module")
def indexed(pages):
    """List each row's excerpt and address, with the mistake that raises it."""
    page = pages["chapters/pitfalls.html"]
    rows = page.select("#tbl-pitfalls-index tbody tr:has(a)")
    return [
        (row.code.text, urljoin("chapters/pitfalls.html", row.a["href"]), one)
        for row, one in zip(rows, MISTAKES, strict=True)
    ]


def test_an_indexed_error_gets_its_own_cure_and_no_other(ask, indexed):
    for excerpt, url, mistake in indexed:
        ways = pastes(mistake) | {"excerpt": excerpt}
        for way, answer in zip(ways, ask(ways.values()), strict=True):
            assert (answer["cures"], answer["urls"]) == ([excerpt], [url]), way


def test_an_error_that_is_not_indexed_gets_no_cure(ask, indexed, pages):
    for mistake in OTHER_MISTAKES:
        ways = pastes(mistake)
        start = " ".join(ways["message alone"].split()[:8])
        for way, answer in zip(ways, ask(ways.values()), strict=True):
            assert answer["cures"] == [], (way, start)
            if way == "message alone":  # which may be a reader's own words
                continue
            assert answer["caveat"] == "unindexed", (way, start)
            for url in answer["urls"]:
                address, _, anchor = url.partition("#")
                shown = pages[address].find(id=anchor).text
                assert start in " ".join(shown.split()), (way, url)
