"""Keep each benchmark's result until something that it times changes."""

import ast
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from adbook.fingerprint import PACKAGE, behaviour, dependencies, digest
from adbook.language import tr
from adbook.timing.machine import describe
from adbook.timing.records import Result

WORKER = "adbook.timing.worker"
SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "TORCHINDUCTOR_COMPILE_THREADS": "1",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
    "NPROC": "1",  # the size of XLA's thread pool
    "JAX_PLATFORMS": "cpu",
    "JAX_ENABLE_X64": "1",
    "JAX_ENABLE_COMPILATION_CACHE": "0",
}


class BenchmarkError(RuntimeError):
    """A benchmark's process failed."""


def optional(benchmark: Path) -> tuple[str, ...]:
    """Read a benchmark's `OPTIONAL` distributions, without running it."""
    for node in ast.parse(benchmark.read_text("utf-8")).body:
        match node:
            case ast.Assign([ast.Name("OPTIONAL")], value):
                return tuple(ast.literal_eval(value))
    return ()


def _key(benchmark: Path) -> str:
    source = f"{benchmark.read_text('utf-8')}\nimport {WORKER}"
    machine = describe(*optional(benchmark))
    # Its own strings are stored as labels; no other text changes a time.
    own = behaviour(source)
    return digest(dependencies(source), own, machine, messages=False)


def name(benchmark: Path) -> str:
    """Name `NAME/benchmark.py` or `benchmark_NAME.py`."""
    if benchmark.stem == "benchmark":
        return benchmark.parent.name
    return benchmark.stem.removeprefix("benchmark_")


def file(benchmark: Path) -> Path:
    """Say where a benchmark's result is kept."""
    folder = os.environ.get("ADBOOK_TIMINGS") or ".cache/timings"
    return Path(folder).absolute() / f"{name(benchmark)}.json"


def stored(benchmark: Path) -> Result | None:
    """Read a benchmark's result, unless it is missing, corrupt or stale."""
    key = _key(benchmark)
    try:
        data = json.loads(file(benchmark).read_text("utf-8"))
        return Result.from_dict(data) if data["key"] == key else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _follow(worker: subprocess.Popen[str], progress: bool) -> str:
    """Return what a process writes, showing its progress bars if asked."""
    lines = []
    for line in worker.stdout or ():
        if "%|" not in line:
            lines.append(line)
        elif progress:
            print(f"\r{line.rstrip()}", end="", file=sys.stderr, flush=True)
    return "".join(lines)


def measure(benchmark: Path, progress: bool = False) -> Result:
    """Run a benchmark in a process of its own, and store its result."""
    key, kept = _key(benchmark), file(benchmark)
    kept.parent.mkdir(parents=True, exist_ok=True)
    paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
    with (
        tempfile.TemporaryDirectory() as cache,
        tempfile.TemporaryDirectory(dir=kept.parent) as folder,
    ):
        draft = Path(folder) / "draft"
        with subprocess.Popen(
            [sys.executable, "-m", WORKER, str(benchmark), str(draft)],
            env={
                **os.environ,
                **SETTINGS,
                "PYTHONPATH": os.pathsep.join(filter(None, paths)),
                "TORCHINDUCTOR_CACHE_DIR": cache,
            },
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as done:
            log = _follow(done, progress)
        if done.returncode != 0:
            raise BenchmarkError(
                f"The benchmark {benchmark} failed with status "
                f"{done.returncode}:\n{log.strip()[-4000:]}"
            )
        data = json.loads(draft.read_text("utf-8"))
        draft.write_text(json.dumps({"key": key} | data), "utf-8")
        draft.replace(kept)
    return Result.from_dict(data)


def results(benchmark: ModuleType) -> Result:
    """Return a benchmark module's result, measuring it first if stale.

    Results are kept in the folder that the variable ADBOOK_TIMINGS names,
    by default `.cache/timings`.
    """
    path = getattr(benchmark, "__file__", None)
    if path is None or not hasattr(benchmark, "run"):
        raise TypeError(
            f"{benchmark!r} is not a benchmark: pass a module with a `run` "
            "function, such as adbook.examples.matern.benchmark."
        )
    if found := stored(Path(path)):
        return found
    doing = tr("Chronométrage de", "Timing")
    print(f"{doing} {name(Path(path))}…", file=sys.stderr, flush=True)
    found = measure(Path(path), progress=True)
    print(f"\r{tr('Terminé.', 'Done.'):79}", file=sys.stderr, flush=True)
    return found
