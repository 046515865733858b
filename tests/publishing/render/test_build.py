"""A few real renders of a two-page book, with the real configuration."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from publishing.commands import preview, results
from publishing.project import BuildError, read_yaml
from publishing.render import stage

pytestmark = pytest.mark.slow

INDEX = """\
# [Accueil]{.fr}[Home]{.en} {#home .unnumbered}

[Lire]{.fr}[Read]{.en} @sec-one.
"""
CHAPTER = """\
# [Un]{.fr}[One]{.en} {#sec-one}

```{python}
#| tbl-cap: "$a$"
import json
import os
from adbook.toy import ANSWER
with open(os.environ["RUNS"], "a") as runs:
    runs.write("x")
print(f"output-{os.environ['BOOK_LANG']}-{ANSWER}")
```
"""


class Book:
    def __init__(self, root, folder):
        self.root, self.runs = folder / "book", folder / "runs"
        stage.copy_sources(root, self.root)
        shutil.rmtree(self.root / "chapters")
        for kept in self.root.glob("_freeze/*/*"):
            kept.unlink()
        config = read_yaml(self.root / "_quarto.yml")
        config["book"]["chapters"] = ["index.qmd", "chapters/one.qmd"]
        config["book"].pop("appendices", None)
        self.write("_quarto.yml", yaml.safe_dump(config))
        self.write("published.txt", "chapters/one.html#sec-one")
        self.write("moved.txt", "")
        self.write("index.qmd", INDEX)
        self.write("chapters/one.qmd", CHAPTER)
        self.write("chapters/keywords.yml", "sec-one: {en: first}")
        self.write("code/adbook/toy.py", "ANSWER = 41")

    def write(self, name, text):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def run(self, *command, **variables):
        programs = Path(sys.executable).parent
        environment = os.environ | {
            "ADBOOK_REPO_URL": "https://example.org/someone/fork",
            "ADBOOK_SITE_URL": "https://example.org/fork",
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "RUNS": str(self.runs),
        }
        return subprocess.run(
            command,
            cwd=self.root,
            env=environment | variables,
            capture_output=True,
            text=True,
        )

    def build(self):
        return self.run("python", "publishing", "book")

    def page(self, language):
        return (self.root / f"_site/{language}/chapters/one.html").read_text()

    def site(self):
        files = filter(Path.is_file, self.root.glob("_site/**/*"))
        return {file: file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def built(root, tmp_path_factory):
    book = Book(root, tmp_path_factory.mktemp("fixture"))
    done = book.build()
    assert done.returncode == 0, done.stderr
    return book


@pytest.fixture
def book(built):
    yield built
    built.write("index.qmd", INDEX)
    built.write("chapters/one.qmd", CHAPTER)


def test_each_edition_runs_once_and_shows_its_own_output(book):
    assert book.runs.read_text() == "xx"
    for language, other in (("fr", "en"), ("en", "fr")):
        assert f"output-{language}-41" in book.page(language)
        assert f"output-{other}" not in book.page(language)


def test_a_fork_gets_its_own_addresses(book):
    assert "https://example.org/fork/fr/chapters/one.html" in book.page("fr")
    assert "https://example.org/someone/fork" in book.page("fr")


def test_an_up_to_date_site_is_reused(book):
    assert "up to date" in book.build().stdout


def test_a_page_alone_shares_the_outputs_even_after_a_caption_changes(book):
    runs = book.runs.read_text()
    book.write("chapters/one.qmd", CHAPTER.replace("$a$", "$b$"))
    nowhere = {"ADBOOK_REPO_URL": "", "ADBOOK_SITE_URL": ""}
    done = book.run("python", "publishing", "chapter", "one", "en", **nowhere)
    page = book.root / done.stdout.split()[-1]
    assert "output-en-41" in page.read_text(), done.stderr
    assert "../sources/chapters/one.qmd.txt" in page.read_text()
    assert book.runs.read_text() == runs


@pytest.mark.parametrize(
    ("name", "addition", "cause", "executions"),
    [
        ("index.qmd", "::: {.fr}\nSeul.\n:::", "one language only", 0),
        ("index.qmd", "[$x$](chapters/two.html)", "two.html is broken", 0),
        ("chapters/one.qmd", "```{python}\n1 / 0\n```", "ZeroDivision", 2),
    ],
)
@pytest.mark.exhaustive
def test_a_fault_names_its_file_and_leaves_the_site_whole(
    book, name, addition, cause, executions
):
    site, runs = book.site(), len(book.runs.read_text())
    book.write(name, f"{(book.root / name).read_text()}\n{addition}\n")
    done = book.build()
    assert done.returncode != 0
    assert name in done.stderr
    assert cause in done.stderr
    assert book.site() == site
    # An edit to prose alone executes nothing.
    assert len(book.runs.read_text()) - runs == executions


@pytest.mark.exhaustive
def test_an_edit_under_code_is_never_served_from_the_cache(book):
    book.write("code/adbook/toy.py", "ANSWER = 420")
    assert book.build().returncode == 0
    assert "output-fr-420" in book.page("fr")
    assert "output-en-420" in book.page("en")


@pytest.mark.exhaustive
def test_a_fresh_clone_runs_no_cell_and_gives_the_same_book(book):
    assert book.build().returncode == 0
    site, runs = book.site(), book.runs.read_text()
    for made in "_site", "_build", ".cache":
        shutil.rmtree(book.root / made)
    assert "Built" in book.build().stdout
    assert book.runs.read_text() == runs
    assert [f.name for f, data in book.site().items() if data != site[f]] == []


def test_a_page_rendered_alone_finds_the_other_chapters(book):
    done = book.run("python", "publishing", "chapter", "index", "fr")
    assert done.returncode == 0, done.stderr
    home = (book.root / done.stdout.split()[-1]).read_text()
    assert "quarto-unresolved-ref" not in home
    assert "?sec-one" not in home


@pytest.mark.exhaustive
def test_plain_quarto_render_works(book):
    book.write("code/adbook/toy.py", "ANSWER = 4300")
    # Set-up ties .venv to one copy of code/, which is not this book's.
    paths = f"/of/the/reader{os.pathsep}{book.root / 'code'}"
    done = book.run("quarto", "render", "--to", "html", PYTHONPATH=paths)
    assert done.returncode == 0, done.stderr
    assert "output-fr-4300" in book.page("fr")
    assert 'id="lang-switch"' in book.page("fr")


def test_without_set_up_quarto_stops_and_names_the_command(root, tmp_path):
    book = Book(root, tmp_path)
    (book.root / ".tools").unlink()
    done = book.run("quarto", "render")
    assert done.returncode != 0
    assert "make book" in done.stderr
    assert not book.runs.exists()


@pytest.fixture
def unbuilt(root, tmp_path, monkeypatch):
    book = Book(root, tmp_path)
    monkeypatch.setenv("RUNS", str(book.runs))
    return book


def test_a_preview_times_nothing_and_follows_the_code(unbuilt, tmp_path):
    def staged():
        preview.update(unbuilt.root, tmp_path / "copy", "en")
        return (tmp_path / "copy/chapters/one.ipynb").read_text()

    assert "output-en-41" in staged()
    unbuilt.write("code/adbook/toy.py", "ANSWER = 100")
    assert "output-en-100" in staged()
    unbuilt.write(
        "code/adbook/toy.py", "import adbook.examples.matern.benchmark"
    )
    assert "not up to date" in staged()
    assert not list(unbuilt.root.glob("_freeze/timings/*"))


def test_an_import_makes_outputs_stale_and_prose_does_not(unbuilt):
    results.freeze(unbuilt.root)
    unbuilt.write("chapters/one.qmd", CHAPTER.replace("One", "First"))
    assert not list(results.stale(unbuilt.root))
    unbuilt.write("code/adbook/toy.py", "ANSWER = 0")
    done = unbuilt.run("python", "publishing", "verify")
    assert done.returncode != 0
    assert "_freeze/fr/one.json is stale" in done.stderr


def test_a_rerun_leaves_no_diff_and_both_languages_get_one_timing(unbuilt):
    cell = """
import itertools, random
from adbook.display import figure
from adbook.timing import Contender, compare
clock = itertools.count(0, random.uniform(1, 2)).__next__
print(compare("", [Contender("a", "", abs)], [1], clock=clock)["a"].median)
figure()[1].plot([0, 1]);
"""
    unbuilt.write("chapters/one.qmd", f"{CHAPTER}\n```{{python}}{cell}```\n")

    def frozen():
        results.freeze(unbuilt.root)
        return {f: f.read_text() for f in unbuilt.root.glob("_freeze/*/*")}

    first, folder = frozen(), unbuilt.root / "_freeze"
    fr, en = (json.loads(first[folder / x / "one.json"]) for x in ("fr", "en"))
    assert fr["cells"][1][0] == en["cells"][1][0]
    assert "svg" in str(en["cells"][1])
    (folder / "en/one.json").unlink()
    assert frozen() == first


def test_running_afresh_finds_a_result_that_has_moved(unbuilt):
    results.freeze(unbuilt.root)
    kept = unbuilt.root / "_freeze/en/one.json"
    kept.write_text(kept.read_text().replace("output-en-41", "output-en-14"))
    with pytest.raises(BuildError, match=r"one.qmd \(en\): cell 1") as error:
        results.afresh(unbuilt.root)
    assert "(fr)" not in str(error.value)
