"""Make a lab's two notebooks: nbgrader's source, and what it releases."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from publishing.notebooks import chapters as notebooks
from publishing.project import BuildError
from publishing.site.page import Page
from publishing.source import manuscript
from publishing.source.manuscript import Block

TOTAL = 20
CODE_STUB = "raise NotImplementedError"
_BEGIN_NOTE, _END_NOTE = (
    "<!-- BEGIN MARK SCHEME -->",
    "<!-- END MARK SCHEME -->",
)
_REGION = re.compile(r"# ((?:begin|end) (?:solution|hidden tests))$", re.M)
_SOLUTION = re.compile(r"### BEGIN SOLUTION\n.*?### END SOLUTION", re.S)
_HIDDEN = re.compile(
    r"\n[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*", re.S
)
_ANSWER = re.compile(r"\s*<answer (\d+)>\s*(.*?)\s*</answer>\s*", re.S)
_NEVER_INSTALL = """\
if missing and "NBGRADER_EXECUTION" in os.environ:
    raise ModuleNotFoundError(f"pip install {' '.join(missing)}")
if missing:"""


def sources(root: Path) -> list[Path]:
    found = sorted(root.glob("chapters/labs/*.qmd"))
    return [path.relative_to(root) for path in found]


def _with_delimiters(lab: Block) -> Iterator[Block]:
    """Enclose each of the teacher's blocks: an answer, or else a note."""
    for block in lab.children:
        if "teacher" not in block.classes:
            yield block
            continue
        points = block.attributes.get("points")
        begin, end = _BEGIN_NOTE, _END_NOTE
        if points:
            begin, end = f"<answer {points}>", "</answer>"
        yield Block("text", block.line, text=begin)
        yield block
        yield Block("text", block.line, text=end)


def _give_role(
    cell: NotebookNode, name: str, is_solution: bool, points: int = 0
) -> None:
    cell.id = name
    cell.metadata.deletable = False
    if not is_solution:
        cell.metadata.editable = False
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": name,
        "grade": bool(points),
        "solution": is_solution,
        "locked": not is_solution,
        "task": False,
    } | ({"points": points} if points else {})


def _worth(points: int) -> str:
    return f"({points} point{'s' * (points > 1)})"


def _marked_cells(
    cells: list[NotebookNode], tests: dict[str, int], lab: str
) -> list[NotebookNode]:
    """Give cells their roles in nbgrader, and print what each task is worth.

    `tests` maps the code of each test cell to its points.
    """
    marked: list[NotebookNode] = []

    def add(cell: NotebookNode, kind: str, points: int = 0) -> None:
        prefix = f"{lab}-{kind}-"
        number = 1 + sum(one.id.startswith(prefix) for one in marked)
        is_solution = kind in ("code", "answer")
        cell.id = f"{prefix}{number}"
        if kind != "text":
            _give_role(cell, cell.id, is_solution, points)
        marked.append(cell)

    for cell in cells:
        if cell.source.startswith(_BEGIN_NOTE):  # alone, it would leave a hole
            prose = next(c for c in marked[::-1] if "-text-" in c.id)
            prose.source += f"\n\n{cell.source}"
            continue
        if cell.cell_type == "markdown":
            text, *rest = _ANSWER.split(cell.source)
            add(new_markdown_cell(text), "text")
            for at in range(0, len(rest), 3):
                worth, answer, text = rest[at : at + 3]
                marked[-1].source += f" *{_worth(int(worth))}*"
                add(new_markdown_cell(answer), "answer", int(worth))
                if text:
                    add(new_markdown_cell(text), "text")
            continue
        points = tests.get(cell.source, 0)
        cell.source = _REGION.sub(lambda m: f"### {m[1].upper()}", cell.source)
        if points:
            task = next(c for c in marked[::-1] if c.source.startswith("### "))
            task.source = task.source.replace("\n", f" {_worth(points)}\n", 1)
            add(cell, "test", points)
        else:
            add(cell, "code" if _SOLUTION.search(cell.source) else "given")
    return marked


def _marking(page: Page) -> str:
    return page.tr(
        f"**Barème.** Ce TP est noté sur {TOTAL}. Une tâche rapporte ses "
        "points si elle passe sa vérification, puis des tests cachés, sur "
        "d’autres entrées. Le code du livre est refusé, de même qu’une "
        "dérivée toute faite là où l’on demande une formule. "
        "Si vous bloquez, passez à la "
        "suite : à la correction, le corrigé remplace une tâche fausse ou "
        "vide pour les tâches suivantes. Répondez aux questions dans les "
        "cellules prévues.",
        f"**Marking.** This lab is marked out of {TOTAL}. A task earns its "
        "points if it passes its check, then hidden tests on other inputs. "
        "The book’s code is refused, and so is a ready-made derivative "
        "where a formula is asked for. "
        "If you are stuck, move on: in marking, the "
        "later tasks use the model answer in place of a wrong or blank one. "
        "Answer the questions in the cells provided.",
    )


def _handing_in(page: Page) -> str:
    return page.tr(
        "## Rendre votre travail\n\n"
        "1. Redémarrez et exécutez tout : menu *Exécution* dans Colab, "
        "*Noyau* (*Kernel*) dans Jupyter. Si une tâche inachevée arrête "
        "l’exécution, lancez vous-même les cellules suivantes.\n"
        "2. Enregistrez le notebook.\n"
        "3. Téléchargez-le : *Fichier → Télécharger → Télécharger le fichier "
        ".ipynb* dans Colab, *Fichier → Télécharger* dans Jupyter.\n"
        "4. Rendez ce seul fichier `.ipynb`, sans le compresser ni le "
        "convertir en PDF. Donnez-lui votre nom, sauf si vous le déposez sur "
        "Moodle ou Canvas.",
        "## Handing in\n\n"
        "1. Restart and run all: use the *Runtime* menu in Colab, or "
        "*Kernel* in Jupyter. If an unfinished task stops the run, run the "
        "later cells yourself.\n"
        "2. Save the notebook.\n"
        "3. Download it: *File → Download → Download .ipynb* in Colab, or "
        "*File → Download* in Jupyter.\n"
        "4. Hand in that one `.ipynb` file, not a zip or a PDF. Name it "
        "after yourself, unless you upload it to Moodle or Canvas.",
    )


def for_teacher(page: Page, lab: Block, name: str) -> NotebookNode:
    """Return the notebook that nbgrader takes as an assignment's source."""
    tests = {
        cell.code: cell.options.get("points", 0)
        for cell in manuscript.cells(lab)
    }
    lab.children = list(_with_delimiters(lab))
    notebook = notebooks.from_chapter(page, lab)
    title, opening = notebook.cells[:2]
    version = page.tr("**Corrigé**", "**Teacher’s version**")
    title.source += "\n".join(["", _BEGIN_NOTE, "", version, "", _END_NOTE])
    opening.source = opening.source.replace("if missing:", _NEVER_INSTALL)
    notebook.cells[2].source += "\n\n" + _marking(page)
    notebook.cells.append(new_markdown_cell(_handing_in(page)))
    notebook.cells = _marked_cells(notebook.cells, tests, name)
    roles = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    if (total := sum(role.get("points", 0) for role in roles)) != TOTAL:
        raise BuildError(f"{name} has {total} points: make them {TOTAL}.")
    return notebook


def for_student(page: Page, teachers: NotebookNode) -> NotebookNode:
    """Remove what nbgrader's `generate_assignment` removes."""
    notebook = copy.deepcopy(teachers)
    for cell in notebook.cells:
        cell.source = _HIDDEN.sub("", _SOLUTION.sub(CODE_STUB, cell.source))
        if cell.cell_type == "markdown" and "nbgrader" in cell.metadata:
            cell.source = page.tr(
                "*Écrivez votre réponse ici.*", "*Write your answer here.*"
            )
    return notebook


def write(root: Path, edition: Path, language: str) -> None:
    for source in sources(root):
        page = Page(root, source, language, BeautifulSoup("", "lxml"))
        name = f"lab-{source.stem}"
        notebook = for_teacher(page, manuscript.read(root, source), name)
        notebooks.write(notebook, edition, f"{name}-teacher")
        notebooks.write(for_student(page, notebook), edition, name)
