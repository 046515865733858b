import json
import os
import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

from adbook.language import LANGUAGES
from adbook.version import version
from publishing.notebooks import chapters as notebooks
from publishing.notebooks import labs
from publishing.project import chapters, colab_url
from publishing.site import wheel
from publishing.source import manuscript, templates

ROOT = Path(__file__).parents[2]
CHAPTERS = [
    name.stem
    for name in chapters(ROOT)
    if notebooks.has_code(manuscript.read(ROOT, name))
]
LABS = [f"lab-{name.stem}" for name in labs.sources(ROOT)]
# With the book's own versions, the tests of marking run them.
SOLVED_LABS = [f"{n}-teacher" for n in LABS if "ADBOOK_READER" in os.environ]


@pytest.fixture(scope="module")
def kernel(root, site, isolated_python, tmp_path_factory):
    """A kernel that has the served wheel and its dependencies, no more."""
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    needs = project["dependencies"] + ["ipykernel"]
    needs += project["optional-dependencies"]["notebooks"]
    needs += ["triton"]  # which the first cell of one notebook would install
    python = os.environ.get("ADBOOK_READER")  # see make test-notebooks
    python = python or isolated_python(site / wheel.name(root), needs)
    folder = tmp_path_factory.mktemp("jupyter")
    (folder / "kernels" / "reader").mkdir(parents=True)
    command = [str(python), "-m", "ipykernel", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "reader", "language": "python"}
    (folder / "kernels/reader/kernel.json").write_text(json.dumps(spec))
    return folder


@pytest.fixture
def run(kernel, tmp_path, tmp_path_factory, monkeypatch):
    sockets = str(tmp_path_factory.mktemp("k") / "k")  # the path must be short
    monkeypatch.setenv("JUPYTER_PATH", str(kernel))
    (tmp_path / "empty").mkdir()
    for variable in ("JAX_ENABLE_X64", "PYTHONPATH", "XLA_FLAGS"):
        monkeypatch.delenv(variable, raising=False)

    def execute(notebook, **options):
        where = {"metadata": {"path": tmp_path / "empty"}}
        # Files, not ports, which another worker's kernel could take first.
        config = Config(KernelManager={"transport": "ipc", "ip": sockets})
        return NotebookClient(
            notebook,
            kernel_name="reader",
            resources=where,
            config=config,
            **options,
        ).execute()

    return execute


def read(site, language, name):
    return nbformat.read(site / language / f"notebooks/{name}.ipynb", 4)


def assert_clean(markdown):
    prose = manuscript.VERBATIM.sub("", markdown)
    assert not re.search(r"\{[.#]\w|:::|(?<!\w)@\w", prose), prose


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", CHAPTERS + SOLVED_LABS)
def test_a_notebook_runs(site, run, name, tmp_path):
    # The editions share their code, so each notebook runs in one of them.
    french, english = (
        [
            re.sub(r"^ *# .*\n", "", cell.source, flags=re.M)  # translated
            for cell in code(read(site, language, name))[1:]
        ]
        for language in LANGUAGES
    )
    assert french == english
    notebook = read(site, LANGUAGES[len(name) % 2], name)
    cells = code(run(notebook))
    assert any(cell.outputs for cell in cells)
    assert not (tmp_path / "empty" / ".cache").exists(), "it timed something"
    shown = [o.get("data", {}) for cell in cells for o in cell.outputs]
    for text in filter(None, (data.get("text/markdown") for data in shown)):
        assert_clean(text)


def test_editing_a_rule_changes_what_follows(site, run):
    notebook = read(site, "en", "jax")
    at, rule = next(
        (i, cell)
        for i, cell in enumerate(notebook.cells)
        if cell.source.startswith("%%module")
        and "neuron.defjvp" in cell.source
    )
    rule.source = rule.source.replace("return y, ", "return y, 7 * ")
    probe = nbformat.v4.new_code_cell(
        "from adbook.examples.neuron.jax_teaching import neuron\n"
        "print(jax.grad(neuron, 2)(jnp.zeros(2), jnp.zeros(2), 0.0))"
    )
    notebook.cells[at + 1 :] = [probe]
    assert run(notebook).cells[-1].outputs[0].text == "7.0\n"


@pytest.mark.parametrize("name", CHAPTERS + LABS)
def test_a_notebook_reads_cleanly(root, site, language, name):
    notebook = read(site, language, name)
    nbformat.validate(notebook)
    assert version(root) in notebook.cells[0].source
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            assert_clean(cell.source)


def test_each_chapter_links_its_notebook(html, language):
    for name in CHAPTERS:
        folder, up = ("", "") if name == "index" else ("chapters/", "../")
        page = html(language, f"{folder}{name}.html")
        assert page.select(f'a[href="{up}notebooks/{name}.ipynb"]')
        if colab := colab_url(language, f"{name}.ipynb"):
            assert page.select(f'a[href="{colab}"]')


def test_a_notebook_offers_to_time_the_machine(site):
    prose = "".join(cell.source for cell in read(site, "en", "timings").cells)
    assert prose.index("ADBOOK_MEASURE") < prose.index("figures.dispatch(")


def test_a_notebook_gives_a_template_with_its_marks(root, site, language):
    address = "book/start/torch_solve.py#imports+template"
    copy = templates.copy(root, address, language)
    assert copy in [c.source for c in code(read(site, language, "start"))]
