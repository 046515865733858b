import re
import shutil

import pytest
import yaml

from publishing.project import BuildError, course
from publishing.render import stage
from publishing.teaching import decks, markdown, plans
from publishing.teaching.excerpts import excerpt

NOTES = "::: {.notes}\n[Dites]{.fr}[Say]{.en}\n:::\n"
CODE = '''\
class Square:
    """A docstring."""

    @staticmethod
    def backward(x):
        """Another,
        on two lines."""
        return 2 * x  # <1>


def square(x):
    return x * x
'''


@pytest.fixture(scope="module")
def book(root, tmp_path_factory):
    copy = tmp_path_factory.mktemp("book")
    stage.copy_sources(root, copy)
    return copy


@pytest.fixture
def write(root, book):
    def write_deck(body, marks='minutes="2"', notes=NOTES):
        text = f"## [Un]{{.fr}}[One]{{.en}} {{{marks}}}\n\n{body}\n\n{notes}"
        (book / decks.source("theory")).write_text(text, "utf-8")

    yield write_deck
    for name in decks.source("theory"), plans.PLANS:
        shutil.copy(root / name, book / name)


def test_an_excerpt_keeps_the_code_alone():
    assert excerpt(CODE, "Square.backward+square") == (
        "@staticmethod\ndef backward(x):\n    return 2 * x\n\n"
        "def square(x):\n    return x * x"
    )
    assert excerpt(CODE).startswith("class Square:\n    @staticmethod\n")
    assert excerpt(CODE, "Square+Square.backward").count("def ") == 1
    with pytest.raises(BuildError, match="forward is not among"):
        excerpt(CODE, "Square.forward")


def test_a_slide_takes_formulas_figures_and_values_from_the_book(book, write):
    write(
        '::: {from="eq-vjp"}\n:::\n\n::: {from="fig-theory-step"}\n:::\n\n'
        "[central]{.value} @sec-theory-ways"
    )
    files = markdown.deck(book, "theory", "fr")
    assert "$$\n\\bar x = J_f(x)^\\top \\bar y.\n$$\n" in files["theory.qmd"]
    assert "×\xa010⁻¹¹ [section\xa02.1](../chapters/" in files["theory.qmd"]
    assert "<svg" in files["figures/fig-theory-step.svg"]
    assert "One" not in files["theory.qmd"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('::: {from="fig-gone"}\n:::', "no chapter has the label fig-gone"),
        ("[gone]{.value}", "remembers no value gone"),
        ("@sec-gone", "no numbered chapter"),
    ],
)
def test_what_has_left_the_book_stops_the_build(book, write, body, message):
    write(body)
    with pytest.raises(BuildError, match=f"theory.qmd:1: .*{message}"):
        markdown.deck(book, "theory", "en")


@pytest.mark.parametrize(
    ("body", "notes", "message"),
    [
        ("$x$", "", "end this slide with one"),
        ("```python\nx = 1\n```", NOTES, "take code from"),
        ("Only English", NOTES, "one language only"),
        ("$x$", NOTES, "two or three"),
    ],
)
def test_a_faulty_deck_is_named(book, write, body, notes, message):
    write(body, notes=notes)
    assert message in "\n".join(decks.check(book, "theory"))


def test_a_slide_needs_its_minutes(book, write):
    write("$x$", marks=".question")
    with pytest.raises(BuildError, match="open a slide with"):
        decks.read(book, "theory")


@pytest.mark.parametrize("minutes", [70, 110])
def test_a_plan_that_the_slides_no_longer_fit_is_refused(book, write, minutes):
    write("$x$", marks=f'of="exr-theory-proportions" minutes="{minutes}"')
    with pytest.raises(BuildError, match=f"take {minutes + 30} minutes, in a"):
        plans.plan(book, "course")


def test_an_exercise_done_in_class_needs_slides(book, write):
    write("$x$")
    with pytest.raises(BuildError, match='add slides with of="exr-theory-'):
        plans.plan(book, "course")


def test_the_full_course_shows_every_deck(root):
    classes = yaml.safe_load((root / plans.PLANS).read_bytes())["course"]
    shown = {
        step.get("slides")
        for one in classes["classes"]
        for step in one["steps"]
    }
    assert set(course(root)) - shown == {"torch", "jax"}
    assert "framework" in shown


def test_the_slides_suggest_the_plans_homework_and_not_their_classwork(root):
    suggested = {
        label
        for name in course(root)
        for slide in decks.read(root, name)
        for block in slide.body.children[:-1]
        for label in re.findall(r"@(exr-[\w-]+)", block.source)
    }
    text = (root / plans.PLANS).read_text("utf-8")
    assert suggested >= set(re.findall(r'"@(exr-[\w-]+)"', text)) != set()
    assert not suggested & set(re.findall(r"exercise: ([\w-]+)", text))
