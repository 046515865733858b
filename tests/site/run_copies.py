"""Run programs, each as a file of its own, in a fork of this process.

The arguments are the frameworks that can be imported. The input is a JSON list
of programs, and the output that of their exit codes and printed texts.
"""

import importlib
import json
import os
import runpy
import signal
import sys
import traceback
import weakref
from pathlib import Path

SLOW_TO_IMPORT = {
    "torch": ["torch", "torch._dynamo", "torch.func"],
    "jax": ["jax", "jax.scipy.linalg", "jax.scipy.special"],
}
PATIENCE = 300  # seconds


def run(code, folder):
    folder.mkdir()
    (folder / "copy_of_a_block.py").write_text(code, "utf-8")
    if not (child := os.fork()):
        status = 0
        try:
            os.chdir(folder)
            signal.alarm(PATIENCE)
            for stream, name in enumerate(["out", "err"], 1):
                os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), stream)
            runpy.run_path("copy_of_a_block.py", run_name="__main__")
        except BaseException:
            traceback.print_exc()
            status = 1
        finally:
            sys.stdout.flush()
            weakref.finalize._exitfunc()  # as on a normal exit, which is slow
            os._exit(status)
    status = os.waitpid(child, 0)[1]
    return status, *((folder / n).read_text("utf-8") for n in ["out", "err"])


if __name__ == "__main__":
    programs = json.load(sys.stdin)
    for framework, modules in SLOW_TO_IMPORT.items():
        if framework not in sys.argv[1:]:
            # SciPy would trip over a None in sys.modules.
            Path("absent").mkdir(exist_ok=True)
            Path("absent", f"{framework}.py").write_text(
                f"raise ModuleNotFoundError(name={framework!r})"
            )
            sys.path.insert(0, os.path.abspath("absent"))
            continue
        for module in [*modules, "scipy.optimize", "adbook.display"]:
            importlib.import_module(module)
    print(json.dumps([run(c, Path(str(k))) for k, c in enumerate(programs)]))
