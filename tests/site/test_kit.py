"""The teacher's archive, unpacked and used as its README says."""

import re
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from adbook.language import LANGUAGES
from publishing.teaching import archive, decks, marking
from tests.site.browsing import SETTLE


@pytest.fixture(scope="module", params=LANGUAGES)
def kit(site, request, tmp_path_factory):
    path = site / request.param / archive.name(request.param)
    folder = tmp_path_factory.mktemp("kit")
    with zipfile.ZipFile(path) as packed:
        packed.extractall(folder)
    return folder / path.stem


def test_the_readme_names_what_is_there(kit):
    text = (kit / "README.md").read_text("utf-8")
    named = re.findall(r"(?m)(?:^\||`,) `([^`]+)`", text)
    assert len(named) > 5
    assert [name for name in named if not list(kit.glob(name))] == []
    for command in marking.COMMANDS:
        assert command.format(lab="lab-engine") in text
    assert not re.search(r"\{\.\w+\}|@\w|\.\./chapters", text)


def test_the_pins_are_the_versions_that_built_the_book(kit):
    package, *pins = (kit / "requirements.txt").read_text("utf-8").split()
    assert (kit / package).is_file()
    versions = dict(pin.split("==") for pin in pins)
    assert "nbgrader" in versions
    for name in ("jax", "jaxlib", "numpy", "scipy", "torch", "typst"):
        assert versions[name] == metadata.version(name).partition("+")[0]


def test_solutions_to_the_labs_are_in_the_marking_folder_alone(kit):
    solved = {
        path.relative_to(kit).parts[0]
        for path in kit.rglob("*.ipynb")
        if "BEGIN SOLUTION" in path.read_text("utf-8")
    }
    assert solved == {"marking"}
    assert len(list(kit.glob("notebooks/lab-*"))) == 5


def test_the_slides_work_offline(root, kit, browser):
    page = browser.new_context(offline=True).new_page()
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))
    page.goto((kit / "slides" / "theory.html").as_uri() + "?print-pdf")
    page.wait_for_selector(".pdf-page")
    page.evaluate(SETTLE)
    images = page.evaluate("[...document.images].map((i) => i.naturalWidth)")
    assert min(images) > 0
    count = 1 + len(decks.read(root, "theory"))
    assert (page.locator(".pdf-page").count(), failed) == (count, [])
    page.context.close()


def test_an_edited_deck_renders_with_quarto_alone(kit):
    source = kit / "slides-source" / "graph.qmd"
    with source.open("a", encoding="utf-8") as file:
        file.write("\n## My own slide\n")
    quarto = Path(sys.executable).with_name("quarto")
    subprocess.run([quarto, "render", source], check=True)
    page = source.parent / "html" / "graph.html"
    assert "My own slide" in page.read_text("utf-8")
    assert list(page.parent.glob("figures/*.svg"))
    loaded = BeautifulSoup(page.read_text("utf-8"), "lxml").select("[src]")
    assert all((page.parent / tag["src"]).is_file() for tag in loaded)
