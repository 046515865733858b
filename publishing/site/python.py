"""Serve Python for the browser, once for both editions, under `python/`."""

import json
import shutil
import sysconfig
from pathlib import Path

from publishing.site import wheel

FETCHED = "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"
IMPORTED = "pyodide.mjs", "pyodide.asm.mjs"
NOTICE = """\
These files are unmodified copies of Pyodide, under the Mozilla Public License
2.0 (source: https://github.com/pyodide/pyodide), and of NumPy, whose wheel
holds its licences. Pyodide includes CPython, whose licence is in
LICENSE-Python.txt.
"""


def serve(root: Path, site: Path) -> None:
    """Copy Pyodide and NumPy, and list what `web/worker.js` must fetch."""
    folder, tools = site / "python", root / ".tools"
    folder.mkdir()
    (numpy,) = tools.glob("wheels/numpy-*.whl")
    shutil.copy(numpy, folder)
    for name in FETCHED + IMPORTED:
        shutil.copy(tools / "node_modules" / "pyodide" / name, folder)
    licence = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    shutil.copy(licence, folder / "LICENSE-Python.txt")
    (folder / "NOTICE.txt").write_text(NOTICE, "utf-8")

    def size(*names: str) -> int:
        return sum((folder / name).stat().st_size for name in names)

    wheels = {"numpy": numpy.name, "adbook": f"../{wheel.name(root)}"}
    files = {k: {"url": url, "size": size(url)} for k, url in wheels.items()}
    files["pyodide"] = {"size": size(*FETCHED)}
    (folder / "files.json").write_text(json.dumps(files), "utf-8")
