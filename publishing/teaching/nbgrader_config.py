"""nbgrader's settings for the labs. Run nbgrader in this file's folder.

The settings are at the end. Before them are three additions to `autograde`,
which repair a submission and keep its tasks independent. None gives a mark.
"""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.converters import Autograde
from nbgrader.utils import is_grade, is_solution

COURSE = Path(__file__).resolve().parent


def repair_file(notebooks: list[str], **_: Any) -> None:
    """Give a lone notebook its lab's name, and drop a byte order mark."""
    if len(notebooks) == 1:
        path = Path(notebooks[0])
        name = f"{path.parent.name}.ipynb"
        if (COURSE / "source" / path.parent.name / name).exists():
            notebooks[0] = str(path.rename(path.with_name(name)))
    for path in map(Path, notebooks):
        if (content := path.read_bytes()).startswith(codecs.BOM_UTF8):
            path.write_bytes(content.removeprefix(codecs.BOM_UTF8))


def teachers_cells(resources: dict) -> dict[str, NotebookNode]:
    """Return the source's cells that nbgrader knows, in order, by name."""
    about = resources["nbgrader"]
    folder = COURSE / "source" / about["assignment"]
    source = nbformat.read(folder / f"{about['notebook']}.ipynb", 4)
    known = [cell for cell in source.cells if "nbgrader" in cell.metadata]
    return {name_of(cell): cell for cell in known}


def name_of(cell: NotebookNode) -> str:
    """Return nbgrader's name for a cell, or else Colab's or Jupyter's."""
    name = cell.metadata.get("nbgrader", {}).get("grade_id")
    return name or cell.metadata.get("id") or cell.get("id", "")


def plain(kind: str, source: str) -> NotebookNode:
    return getattr(nbformat.v4, f"new_{kind}_cell")(source)


class RestoreCells(preprocessors.NbGraderPreprocessor):
    """Put back the lab's cells, each once and in order.

    A cell that the student added stays before the lab's cell that followed
    it. Of a copied answer, all the copies that were filled in are kept.
    """

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple:
        originals = teachers_cells(resources)
        before: dict[str, list[NotebookNode]] = {}
        answers: dict[str, list[str]] = {}
        added: list[NotebookNode] = []
        for cell in nb.cells:
            if (name := name_of(cell)) in originals:
                before.setdefault(name, []).extend(added)
                answers.setdefault(name, []).append(cell.source)
                added = []
            else:
                added.append(plain(cell.cell_type, cell.source))
                if "attachments" in cell:
                    added[-1].attachments = cell.attachments
        if not answers:
            raise ValueError(
                "This notebook has none of the lab's cells. If it is the "
                "right lab, copy its answers into the released notebook."
            )
        images = {name_of(c): c.get("attachments") for c in nb.cells}
        nb.cells, nb.nbformat_minor = [], 5
        for name, cell in originals.items():
            if is_solution(cell):
                cell.source = self.merged(cell, answers.get(name, []))
            if cell.cell_type == "markdown" and images.get(name):
                cell.attachments = images[name]
            nb.cells += [*before.get(name, []), cell]
        nb.cells += added
        return nb, resources

    def merged(self, cell: NotebookNode, copies: list[str]) -> str:
        stubs = self.config.ClearSolutions
        is_code = cell.cell_type == "code"
        stub = stubs.code_stub["python"] if is_code else stubs.text_stub
        fewest = min((copy.count(stub) for copy in copies), default=0)
        filled = [copy for copy in copies if copy.count(stub) == fewest]
        return "\n\n".join(dict.fromkeys(filled)) or stub


class ExecuteTasksApart(preprocessors.Execute):
    """After a failed test, run the teacher's answer, for the later tasks."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple:
        self.originals = teachers_cells(resources)
        return super().preprocess(nb, resources)

    def answers_tested_by(self, test: str) -> Iterator[str]:
        """Yield the teacher's code between this test and the one before."""
        code: list[str] = []
        for name, cell in self.originals.items():
            if name == test:
                yield from code
            elif cell.cell_type == "code" and is_grade(cell):
                code = []
            elif cell.cell_type == "code" and is_solution(cell):
                code.append(cell.source)

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, index: int
    ) -> tuple:
        cell, resources = super().preprocess_cell(cell, resources, index)
        errors = [out for out in cell.get("outputs", []) if "ename" in out]
        if errors and is_grade(cell):
            for code in self.answers_tested_by(name_of(cell)):
                self.execute_cell(plain("code", code), index)
            self.nb.cells[index] = cell
        elif errors and name_of(cell).endswith(("-given-1", "-given-2")):
            raise RuntimeError(
                "The lab's set-up fails here, so every mark would be zero. "
                "Mark in the course's environment, or complete this one. "
                f"{errors[0].ename}: {errors[0].evalue}"
            )
        return cell, resources


c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "adbook"
c.CourseDirectory.root = str(COURSE)

# From downloaded/LAB, through extracted/LAB, which is emptied each time.
# Despite `force`, collecting.py lets nothing in submitted/ be overwritten.
c.ZipCollectApp.collect_directory_structure = "{collect_step}/{assignment_id}"
c.ZipCollectApp.archive_directory = "downloaded"
c.ZipCollectApp.extractor_plugin = "collecting.Extractor"
c.ZipCollectApp.collector_plugin = "collecting.Collector"
c.ZipCollectApp.force = True

c.ExportApp.plugin_class = "exporting.Exporter"

# Seconds for one cell, after which it is interrupted and scores nothing.
c.Execute.timeout = 120
c.Execute.iopub_timeout = 30

# A warning is not a wrong answer: only an exception fails a test.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "^"

# The teacher's notes are mark schemes, in ordinary cells.
c.ClearMarkScheme.enforce_metadata = False

c.Autograde.pre_convert_hook = repair_file
c.Autograde.sanitize_preprocessors = [
    RestoreCells,
    *Autograde.sanitize_preprocessors.default(),
]
c.Autograde.autograde_preprocessors = [
    ExecuteTasksApart if step is preprocessors.Execute else step
    for step in Autograde.autograde_preprocessors.default()
]

os.environ["PIP_NO_INDEX"] = "1"  # for a `pip install` that a student added
