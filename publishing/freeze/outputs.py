"""What a chapter's cells showed, kept as `_freeze/LANG/NAME.json`.

Each file carries a key: a digest of the cells' code, of the modules, data and
timings that they use, and of the libraries' versions. Prose is no part of it.
"""

import json
from pathlib import Path
from typing import Any

from adbook import fingerprint
from publishing.freeze import timings
from publishing.source.manuscript import cell_code

Outputs = list[list[dict[str, Any]]]  # for each cell, in Jupyter's format


def file(root: Path, chapter: Path, language: str) -> Path:
    return root / "_freeze" / language / f"{chapter.stem}.json"


def key(root: Path, chapter: Path) -> str:
    cells = cell_code(root, chapter)
    files = fingerprint.dependencies("\n".join(cells), root / "code/adbook")
    files |= timings.records(root, chapter)
    return fingerprint.digest(files, cells, fingerprint.libraries())


def _load(root: Path, chapter: Path, language: str) -> dict[str, Any]:
    try:
        return json.loads(file(root, chapter, language).read_text("utf-8"))
    except (FileNotFoundError, ValueError):  # such as a merge's conflict marks
        return {"key": None, "cells": []}


def is_stale(root: Path, chapter: Path, language: str) -> bool:
    kept = _load(root, chapter, language)["key"]
    return bool(cell_code(root, chapter)) and kept != key(root, chapter)


def read(root: Path, chapter: Path, language: str) -> Outputs:
    return _load(root, chapter, language)["cells"]


def write(root: Path, chapter: Path, language: str, cells: Outputs) -> None:
    path = file(root, chapter, language)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = {"key": key(root, chapter), "cells": cells}
    text = json.dumps(data, indent=0, ensure_ascii=False)
    path.write_text(text + "\n", "utf-8")
