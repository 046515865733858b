"""The real nbgrader marks the labs, from a teacher's commands."""

import copy
import csv
import json
import os
import re
import subprocess
import tomllib
import zipfile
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
GENERATE, COLLECT, AUTOGRADE, EXPORT = marking.COMMANDS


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
        self.run(GENERATE)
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

    def download(self, name, text):
        path = self.folder / "downloaded" / self.lab / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def download_zip(self, name, files):
        with zipfile.ZipFile(self.download(name, ""), "w") as packed:
            for entry, text in files.items():
                packed.writestr(entry, text)
        return Path(packed.filename)

    def collected(self):
        """Return the text of each student's notebook."""
        found = self.folder.glob(f"submitted/*/{self.lab}/{self.lab}.ipynb")
        return {path.parts[-3]: path.read_text("utf-8") for path in found}

    def marks(self, status=0):
        self.log = self.run(AUTOGRADE, status)
        self.run(EXPORT)
        with (self.folder / "grades.csv").open(encoding="utf-8-sig") as table:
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
    course.run(f"{GENERATE} --force")
    course.submit("right", course.solved())
    log = course.run(AUTOGRADE, status=1)
    assert "ModuleNotFoundError: pip install not-installed" in log


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_ends_by_saying_how_to_hand_it_in(editions, lab):
    for language, title in ("fr", "## Rendre"), ("en", "## Handing in"):
        path = editions[language] / f"notebooks/{lab}.ipynb"
        last = nbformat.read(path, 4).cells[-1]
        assert last.source.startswith(title)
        assert "nbgrader" not in last.metadata


@pytest.mark.slow
def test_each_download_is_marked_under_its_authors_name(release):
    course = release("lab-engine", "en")
    moodle = {
        "Zoé N'Dri_1": "Zoé N'Dri_1_assignsubmission_file/lab-engine.ipynb",
        "Zoé N'Dri_2": "Zoé N'Dri_2_assignsubmission_file_/a/b_1_2_c.ipynb",
        "Li Na_3": "Li Na_3_assignsubmission_file_lab-engine (1).ipynb",
    }
    canvas = {
        "roy_léa_4": "roy_léa_4_90_lab_1_2_engine.ipynb",
        "roy_léa_5": "roy_léa_LATE_5_91_lab-engine-1.ipynb",
        "anon_x7Kp2": "LATE_anon_x7Kp2_92_lab-engine.ipynb",
    }
    loose = {
        "Noé d'Arc": "group A/Noe\u0301 d'Arc (1).ipynb",
        "jean_luc": "jean_luc_lab-engine.ipynb",
        "Ana": "lab-engine-Ana.ipynb",
        "Bo _B_ Wu": "Copy of Bo [B] Wu.ipynb",
    }
    others = [
        f"__MACOSX/{moodle['Li Na_3']}",
        "Li Na_3_assignsubmission_onlinetext_onlinetext.html",
        "Zoé N'Dri_1_assignsubmission_file/.ipynb_checkpoints/a.ipynb",
        ".DS_Store",
    ]
    files = {file: student for student, file in moodle.items()}
    course.download_zip("moodle.zip", files | dict.fromkeys(others, ""))
    course.download_zip("moodle (1).zip", files)
    # Names in UTF-8, in a zip that does not say so.
    files = {f.replace("é", "~~"): student for student, f in canvas.items()}
    path = course.download_zip("submissions.zip", files)
    path.write_bytes(path.read_bytes().replace(b"~~", "é".encode()))
    for student, file in loose.items():
        course.download(file, student)
    solved = json.dumps(course.solved())
    course.download("=Roy, Zoé.ipynb", solved)
    course.run(COLLECT)
    expected = {name: name for name in moodle | canvas | loose}
    assert course.collected() == expected | {"=Roy, Zoé": solved}

    # Names stay text. Li Na_7 is the number that Moodle gave for another lab.
    (course.folder / "class.csv").write_text("id\n+a\n-b\n@c\nLi Na_7\n")
    course.run("nbgrader db student import class.csv")
    zeros = dict.fromkeys([*expected, "'+a", "'-b", "'@c"], 0)
    assert course.marks(status=1) == zeros | {"'=Roy, Zoé": AUTOMATIC}


@pytest.mark.slow
def test_unclear_downloads_are_named_and_overwrite_nothing(release):
    course = release("lab-engine", "en")
    assert "put the files in" in course.run(COLLECT, status=1)
    course.download("all.zip", "cut short")
    assert "all.zip: File is not a zip" in course.run(COLLECT, status=1)
    unclear = [
        "Two_1_assignsubmission_file/first.ipynb",
        "Two_1_assignsubmission_file/second.ipynb",
        "None_2_assignsubmission_file_work.zip",
        "online_3_text.html",
        "lab-engine (1).ipynb",
        "A/Eve.ipynb",
        "B/eve.ipynb",
        "Changed.ipynb",
    ]
    files = {file: file for file in unclear}
    course.download_zip("all.zip", files | {"New.ipynb": "3"})
    course.download("Same.ipynb", "\ufeff1")
    course.submit("Same", 1)
    course.submit("Changed", 2)
    log = course.run(f"{COLLECT} --force", status=1)
    listed = re.findall(r"all.zip/(.*)\n +copied to (.*)", log)
    assert {f: (course.folder / to).read_text() for f, to in listed} == files
    assert course.collected() == {"Same": "1", "Changed": "2", "New": "3"}
