"""Copy the sources to a folder of their own, where Quarto renders them.

A copy keeps Quarto's working files apart, and a failure away from `_site/`.
"""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from publishing.freeze import outputs
from publishing.project import listed, read_yaml
from publishing.render import executed
from publishing.source.manuscript import set_aside

RECORDED = "code/adbook/timing/recorded"
SOURCES = (
    "_environment*",
    "_quarto*.yml",
    "*.bib",
    "*.cff",
    "*.qmd",
    "LICENSE*",
    "README.md",
    "pyproject.toml",
    "requirements.txt",
    "CHANGELOG*.md",
    "_freeze/*/*.json",
    "chapters/**/*",
    "code/adbook/**/*",
    "publishing/**/*",
)


def sources(root: Path) -> list[Path]:
    """List every file that the book is made from, relative to its root."""
    found = (path for pattern in SOURCES for path in root.glob(pattern))
    names = (path.relative_to(root) for path in found if path.is_file())
    leftover = re.compile(r"(^|/)(\.|__pycache__)|_files/|\.quarto_ipynb")
    return sorted(n for n in names if not leftover.search(n.as_posix()))


def copy_sources(
    root: Path, copy: Path, replaced: Mapping[Path, str] | None = None
) -> None:
    """Bring a copy up to date, touching only the files that differ."""
    files = {name: (root / name).read_bytes() for name in sources(root)}
    files |= {name: text.encode() for name, text in (replaced or {}).items()}
    for name in [n for n in files if n.suffix == ".ipynb"]:
        chapter = name.with_suffix(".qmd")
        files[set_aside(chapter)] = files.pop(chapter)
    for name in set(sources(copy)) - set(files):
        (copy / name).unlink()
    for name, content in files.items():
        path = copy / name
        if not (path.exists() and path.read_bytes() == content):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    links = {".tools": (root / ".tools").resolve()}
    links[RECORDED] = (root / RECORDED).readlink()
    for link, target in links.items():
        if not (copy / link).is_symlink():
            (copy / link).symlink_to(target)


def configuration(root: Path) -> dict[str, Any]:
    """Read `_quarto.yml` for a copy, whose chapters are checked already."""
    config = read_yaml(root / "_quarto.yml")
    del config["project"]["pre-render"]
    return config


def edition(
    root: Path,
    config: Mapping[str, Any],
    language: str,
    texts: Mapping[Path, str] | None = None,
) -> dict[Path, str]:
    """Return the files that a copy needs, to be rendered with no cell run.

    `texts` replaces some chapters. Cells with no fresh outputs show none.
    """
    files = dict(texts or {})
    for name in listed(config):
        text = files.get(name) or (root / name).read_text("utf-8")
        shown = outputs.read(root, name, language)
        if name in files or outputs.is_stale(root, name, language):
            shown = []
        files[name.with_suffix(".ipynb")] = executed.notebook(
            text, name, shown
        )
    settings = yaml.safe_dump(config, sort_keys=False)
    return files | {Path("_quarto.yml"): settings.replace(".qmd", ".ipynb")}


def share_references(root: Path, copy: Path) -> None:
    """Let a page rendered alone find the other chapters in the last build.

    Numbers are the same in both editions.
    """
    index = root / "_build" / "fr" / ".quarto" / "xref"
    if index.is_dir():
        shutil.rmtree(copy / ".quarto" / "xref", ignore_errors=True)
        shutil.copytree(index, copy / ".quarto" / "xref")
