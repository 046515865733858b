"""Gather the labs into a course folder that nbgrader marks."""

from pathlib import Path

import nbformat

from publishing.notebooks.labs import CODE_STUB
from publishing.project import BuildError

# What a teacher runs in that folder, with the submissions in downloaded/{lab}.
COMMANDS = (
    "nbgrader generate_assignment {lab}",
    "nbgrader zip_collect {lab}",
    "nbgrader autograde {lab}",
    "nbgrader export",
)
_STUBS = """
# What the students see in place of an answer, as in the site's notebooks.
c.ClearSolutions.code_stub = {{"python": "{code}"}}
c.ClearSolutions.text_stub = "{text}"
"""


def _text_stub(students: Path) -> str:
    return next(
        cell.source
        for cell in nbformat.read(students, 4).cells
        if cell.cell_type == "markdown" and "nbgrader" in cell.metadata
    )


def course(edition: Path) -> dict[str, bytes]:
    """Return the folder's files, by relative path, from a built edition."""
    found = sorted(edition.glob("notebooks/lab-*-teacher.ipynb"))
    if not found:
        raise BuildError(f"{edition} holds no lab: build the book first.")
    labs = {path.stem.removesuffix("-teacher"): path for path in found}
    text = _text_stub(found[0].with_stem(next(iter(labs))))
    stubs = _STUBS.format(code=CODE_STUB, text=text)
    files = {
        name: Path(__file__).with_name(name).read_bytes()
        for name in ("nbgrader_config.py", "collecting.py", "exporting.py")
    }
    files["nbgrader_config.py"] += stubs.encode()
    for name, path in labs.items():
        files[f"source/{name}/{name}.ipynb"] = path.read_bytes()
        files[f"downloaded/{name}/.keep"] = b""
    return files
