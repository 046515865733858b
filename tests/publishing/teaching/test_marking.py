"""The real nbgrader marks the labs, from a teacher's commands."""

import copy
import csv
import json
import os
import subprocess
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from adbook.language import LANGUAGES
from publishing import bootstrap
from publishing.notebooks import labs
from publishing.project import BuildError
from publishing.render import stage
from publishing.teaching import marking

LABS = [f"lab-{path.stem}" for path in labs.sources(Path(__file__).parents[3])]
AUTOMATIC = 15  # of each lab's 20 points


@pytest.fixture(scope="module")
def editions(root, tmp_path_factory):
    found = {name: tmp_path_factory.mktemp(name) for name in LANGUAGES}
    for language, folder in found.items():
        labs.write(root, folder, language)
    return found


@pytest.fixture(scope="module")
def environment(root, isolated_python, tmp_path_factory):
    """nbgrader, and a kernel that has `adbook[notebooks]` and no more."""
    programs = bootstrap.MARKING / "bin"
    if not (programs / "nbgrader").exists():
        pytest.fail("nbgrader is missing: run make setup-marking.")
    folder = tmp_path_factory.mktemp("jupyter")
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    needs = project["optional-dependencies"]["notebooks"] + ["ipykernel"]
    stage.copy_sources(root, folder / "copy")
    python = isolated_python(folder / "copy", needs + project["dependencies"])
    command = [str(python), "-m", "ipykernel", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "labs", "language": "python"}
    (folder / "kernels/python3").mkdir(parents=True)
    (folder / "kernels/python3/kernel.json").write_text(json.dumps(spec))
    dropped = "JAX_ENABLE_X64", "PYTHONPATH"
    return {k: v for k, v in os.environ.items() if k not in dropped} | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_PATH": str(folder),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }


class Course:
    """A teacher's folder, in which one lab has been released."""

    def __init__(self, folder, edition, lab, environment):
        self.folder, self.lab, self.environment = folder, lab, environment
        for name, content in marking.course(edition).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # Files, not ports, which another worker's kernel could take first.
        self.configure('c.KernelManager.transport = "ipc"')
        self.configure(f'c.KernelManager.ip = "{folder}/k"')
        self.run(marking.COMMANDS[0])
        self.blank = nbformat.read(edition / f"notebooks/{lab}.ipynb", 4)

    def configure(self, line):
        with (self.folder / "nbgrader_config.py").open("a") as config:
            config.write(f"{line}\n")

    def run(self, command, status=0):
        done = subprocess.run(
            command.format(lab=self.lab).split(),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stderr
        return done.stderr

    def read(self, step):
        path = self.folder / step / self.lab / f"{self.lab}.ipynb"
        return nbformat.read(path, 4)

    def solved(self, *left_blank):
        """Return the site's notebook, with the teacher's code in its tasks."""
        notebook = copy.deepcopy(self.blank)
        pairs = zip(notebook.cells, self.read("source").cells, strict=True)
        for cell, teachers in pairs:
            _, is_task, number = cell.id.partition("-code-")
            if is_task and int(number) not in left_blank:
                cell.source = teachers.source
        return notebook

    def submit(self, student, notebook, name=None, **encoding):
        folder = self.folder / "submitted" / student / self.lab
        folder.mkdir(parents=True)
        path = folder / (name or f"{self.lab}.ipynb")
        path.write_text(json.dumps(notebook, indent=1), **encoding)

    def marks(self, status=0):
        self.log = self.run(marking.COMMANDS[1], status)
        self.run(marking.COMMANDS[2])
        with (self.folder / "grades.csv").open() as table:
            rows = list(csv.DictReader(table))
        assert {row["max_score"] for row in rows} == {"20.0"}
        return {row["student_id"]: float(row["score"]) for row in rows}


@pytest.fixture
def release(editions, environment, tmp_path_factory):
    def make(lab, language):
        folder = tmp_path_factory.mktemp("c")  # a socket's path must be short
        return Course(folder, editions[language], lab, environment)

    return make


def cell(notebook, ending):
    return next(c for c in notebook.cells if c.id.endswith(ending))


def test_a_course_needs_a_built_edition(tmp_path):
    with pytest.raises(BuildError, match="build the book first"):
        marking.course(tmp_path)


@pytest.mark.exhaustive
@pytest.mark.parametrize("lab", LABS)
def test_a_right_lab_has_all_its_marks_and_a_blank_one_none(release, lab):
    course = release(lab, LANGUAGES[LABS.index(lab) % 2])
    released = course.read("release")
    for one in released.cells:
        for added in "checksum", "cell_type":
            one.metadata.get("nbgrader", {}).pop(added, None)
    assert released.cells == course.blank.cells
    course.submit("right", course.solved())
    course.submit("empty", course.blank)
    assert course.marks() == {"right": AUTOMATIC, "empty": 0}
    cells = course.read("autograded/right").cells
    outputs = [output for one in cells for output in one.get("outputs", [])]
    assert [output for output in outputs if "ename" in output] == []
    assert "BEGIN SOLUTION" not in str(course.read("autograded/empty"))


@pytest.mark.slow
def test_each_task_is_marked_whatever_became_of_the_others(release):
    course = release("lab-engine", "en")
    course.configure("c.Execute.timeout = 15")
    # Tasks 2, 3, 6 and 7 call tasks 1 and 5, worth 2 and 3 points.
    half = course.solved(1, 5)
    cell(half, "code-4").source = "def mean(a, axis=None):\n    print('✓'"
    course.submit("half", half)
    endless = course.solved()
    cell(endless, "code-5").source = "def order(output):\n    while True: pass"
    course.submit("endless", endless)
    crash = course.solved()
    cell(crash, "code-1").source = "import os; os._exit(1)"
    course.submit("crash", crash)
    course.submit("right", course.solved())
    marks = course.marks(status=1)
    assert marks == {"right": 15, "half": 8, "endless": 12, "crash": 0}
    assert "for student 'crash'" in course.log


@pytest.mark.slow
def test_a_mishandled_notebook_gets_the_marks_of_its_answers(release):
    course = release("lab-engine", "fr")

    moved = course.solved()  # by Colab, then by Windows
    moved.nbformat_minor = 0
    moved.metadata.kernelspec.name = "another"
    for one in moved.cells:
        one.metadata.id = one.pop("id")
    windows = {"encoding": "utf-8-sig", "newline": "\r\n"}
    course.submit("moved", moved, "Copie de lab-engine (1).ipynb", **windows)

    messy = course.solved()
    helper = new_code_cell("from warnings import warn")
    task = cell(messy, "code-2")
    task.source = task.source.replace("    ### B", "    warn('!')\n    ### B")
    rewritten = new_code_cell(cell(messy, "code-3").source)
    messy.cells[messy.cells.index(cell(messy, "code-3"))] = rewritten
    for ending in "given-2", "test-1", "answer-1":
        messy.cells.remove(cell(messy, ending))
    messy.cells.insert(messy.cells.index(task), helper)
    messy.cells += [cell(messy, "test-4"), cell(course.blank, "code-4")]
    for one in messy.cells:
        one.metadata.pop("nbgrader", None)
        one.source = one.source.replace("\n", "\r\n")
    course.submit("messy", messy)

    edited = course.solved(1, 2, 3)
    cell(edited, "test-1").source = "pass"
    cell(edited, "test-2").metadata.tags = ["skip-execution"]
    cell(edited, "test-3").cell_type = "raw"
    cell(edited, "test-4").metadata.nbgrader.points = 20
    course.submit("edited", edited)

    assert course.marks() == {"moved": 15, "messy": 15, "edited": 10}


@pytest.mark.slow
def test_marking_stops_rather_than_install_a_library(release):
    course = release("lab-engine", "en")
    source = course.folder / "source/lab-engine/lab-engine.ipynb"
    text = source.read_text("utf-8")
    source.write_text(text.replace("mpmath", "not-installed"), "utf-8")
    course.run(f"{marking.COMMANDS[0]} --force")
    course.submit("right", course.solved())
    log = course.run(marking.COMMANDS[1], status=1)
    assert "ModuleNotFoundError: pip install not-installed" in log
