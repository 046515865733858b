"""Join a chapter to its kept outputs, as a notebook.

Quarto renders a notebook without running it. Its own `freeze` does not serve:
that keeps prose with the outputs, one language only, and ignores imports.
"""

import json
from pathlib import Path
from typing import Any

from publishing.freeze.outputs import Outputs
from publishing.source import manuscript

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _whole(output: dict[str, Any]) -> dict[str, Any]:
    if "text" in output:
        return output | {"name": "stdout"}
    return output | {"metadata": {}}


def notebook(text: str, name: Path, outputs: Outputs) -> str:
    """Prose goes in raw cells: Quarto would strip a Markdown cell's title."""
    rows, done, cells = text.splitlines(keepends=True), 0, []

    def add(kind: str, source: list[str], **more: Any) -> None:
        cells.append(
            {"cell_type": kind, "metadata": {}, "source": source} | more
        )

    found = manuscript.cells(manuscript.parse(text, name))
    for count, cell in enumerate(found, 1):
        shown = outputs[count - 1] if outputs else []
        add("raw", rows[done : cell.line - 1])
        source = cell.text.splitlines(keepends=True)
        add(
            "code",
            source,
            execution_count=count,
            outputs=[*map(_whole, shown)],
        )
        done = cell.line + len(source) + 1
    add("raw", rows[done:])
    metadata = {"kernelspec": KERNEL}
    data = {"cells": cells, "metadata": metadata}
    return json.dumps(data | {"nbformat": 4, "nbformat_minor": 4})
