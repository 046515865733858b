"""Run a chapter's cells in a fresh kernel, and keep what the page shows."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

from adbook.timing import store
from publishing.freeze import outputs, timings
from publishing.project import BuildError
from publishing.source.manuscript import cell_code

SHOWN = "image/svg+xml", "text/markdown", "text/plain"  # the first that exists
OPENING = """\
from publishing.freeze import kernel as _kernel
_kernel.draw_in_svg()
_recorder = _kernel.Recorder(get_ipython(), {!r})"""


def _shown(cell: Any) -> list[dict[str, Any]]:
    """Drop warnings and counters, and split texts into lines for git."""
    kept: list[dict[str, Any]] = []
    for output in cell.outputs:
        if output.output_type != "stream":
            kind = next(kind for kind in SHOWN if kind in output.data)
            data = {kind: output.data[kind].splitlines(keepends=True)}
            kept.append({"output_type": "display_data", "data": data})
        elif output.name == "stdout":
            text = output.text
            if kept and "text" in kept[-1]:  # how it was cut varies
                text = "".join(kept.pop()["text"]) + text
            lines = text.splitlines(keepends=True)
            kept.append({"output_type": "stream", "text": lines})
    return kept


def run(root: Path, chapter: Path, language: str) -> outputs.Outputs:
    """Run on one thread, as the benchmarks do, so that sums keep one order."""
    print(f"{language} running {chapter}", flush=True)
    opening = OPENING.format(str(timings.of_cells(root, chapter)))
    if timings.calls_compare(root, chapter):
        opening += "\n_kernel.hold_to_one_core()"
    sources = [opening, *cell_code(root, chapter), "_recorder.save()"]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    variables = (
        os.environ
        | store.SETTINGS
        | {
            "ADBOOK_TIMINGS": str(timings.folder(root)),
            "BOOK_LANG": language,
            "JAX_ENABLE_X64": "0",  # a chapter that wants it says so
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join([str(root / "code"), str(root)]),
            "TQDM_DISABLE": "1",
        }
    )
    with tempfile.TemporaryDirectory() as folder:
        # Files, not ports, which another kernel could take first.
        config = Config(
            KernelManager={"transport": "ipc", "ip": f"{folder}/k"}
        )
        client = NotebookClient(notebook, config=config, kernel_name="python3")
        try:
            client.execute(cwd=folder, env=variables)
        except (CellExecutionError, DeadKernelError) as error:
            plain = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            raise BuildError(f"{plain}\n{chapter}: fix that cell.") from None
    return [_shown(cell) for cell in notebook.cells[1:-1]]
