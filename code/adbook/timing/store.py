"""Keep each benchmark's result until something that it times changes."""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from types import ModuleType

from adbook.fingerprint import (
    PACKAGE,
    behaviour,
    dependencies,
    digest,
    version,
)
from adbook.language import tr
from adbook.timing.machine import TIMED
from adbook.timing.records import Result

RECORDED = PACKAGE / "timing" / "recorded"  # a link to _freeze/timings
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
    """A benchmark's process failed, or its times were too scattered."""


def optional(benchmark: Path) -> tuple[str, ...]:
    """Read a benchmark's `OPTIONAL` distributions, without running it."""
    for node in ast.parse(benchmark.read_text("utf-8")).body:
        match node:
            case ast.Assign([ast.Name("OPTIONAL")], value):
                return tuple(ast.literal_eval(value))
    return ()


def _key(benchmark: Path) -> str:
    """Digest the code that is timed. The machine is no part of it."""
    source = f"{benchmark.read_text('utf-8')}\nimport {WORKER}"
    # Its own strings are stored as labels; no other text changes a time.
    return digest(dependencies(source), behaviour(source), messages=False)


def name(benchmark: Path) -> str:
    """Name `NAME/benchmark.py` or `benchmark_NAME.py`."""
    if benchmark.stem == "benchmark":
        return benchmark.parent.name
    return benchmark.stem.removeprefix("benchmark_")


def _file(benchmark: Path, folder: Path | None = None) -> Path:
    own = os.environ.get("ADBOOK_TIMINGS") or ".cache/timings"
    return (folder or Path(own)).absolute() / f"{name(benchmark)}.json"


def _read(benchmark: Path, folder: Path | None) -> Result | None:
    """Read a result, unless it is missing, corrupt or of other code."""
    key = _key(benchmark)
    try:
        data = json.loads(_file(benchmark, folder).read_text("utf-8"))
        return Result.from_dict(data) if data["key"] == key else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def stored(benchmark: Path, folder: Path | None = None) -> Result | None:
    """Read a result that this code gave, with the libraries installed now."""
    found = _read(benchmark, folder)
    versions = found.machine["versions"] if found else {}
    is_fresh = all(versions.get(one) == version(one) for one in TIMED)
    return found if is_fresh else None


def as_json(data: object) -> str:
    """Write a record, with each list of numbers on one line."""
    text = json.dumps(data, indent=1, ensure_ascii=False)
    return re.sub(r"(?<=[\d\[,])\n *(?=[\d\]])", "", text) + "\n"


def refuse_noise(what: str, result: Result) -> None:
    """Raise if any of a result's times are too scattered to be kept."""
    for comparison in result.comparisons:
        for timing in comparison.timings:
            if not (timing.missing or timing.is_steady):
                raise BenchmarkError(
                    f"In {what}, the times of {timing.name!r} "
                    f"({comparison.name}, size {comparison.size}) still have "
                    f"a spread of {timing.spread:.0%}, so nothing was kept: "
                    "stop other programs, and measure again."
                )


def _follow(worker: subprocess.Popen[str], progress: bool) -> str:
    """Return what a process writes, showing its progress bars if asked."""
    lines = []
    for line in worker.stdout or ():
        if "%|" not in line:
            lines.append(line)
        elif progress:
            print(f"\r{line.rstrip()}", end="", file=sys.stderr, flush=True)
    return "".join(lines)


def run(benchmark: Path, progress: bool = False) -> Result:
    """Run a benchmark in a process of its own."""
    paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
    with tempfile.TemporaryDirectory() as folder:
        output, cache = Path(folder, "result"), Path(folder, "cache")
        cache.mkdir()
        with subprocess.Popen(
            [sys.executable, "-m", WORKER, str(benchmark), str(output)],
            env={
                **os.environ,
                **SETTINGS,
                "PYTHONPATH": os.pathsep.join(filter(None, paths)),
                "TORCHINDUCTOR_CACHE_DIR": str(cache),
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
        return Result.from_dict(json.loads(output.read_text("utf-8")))


def measure(benchmark: Path, progress: bool = False) -> Result:
    """Run a benchmark, and store its result if the times are steady."""
    key, kept = _key(benchmark), _file(benchmark)
    result = run(benchmark, progress)
    refuse_noise(name(benchmark), result)
    kept.parent.mkdir(parents=True, exist_ok=True)
    draft = kept.with_suffix(f".{os.getpid()}")
    draft.write_text(as_json({"key": key} | asdict(result)), "utf-8")
    draft.replace(kept)
    return result


def results(benchmark: ModuleType) -> Result:
    """Return a benchmark module's result: yours, or else the edition's.

    Yours are in the folder that the variable ADBOOK_TIMINGS names, by default
    `.cache/timings`. If there is neither, or if ADBOOK_MEASURE is 1 and you
    have none, the benchmark is measured first.
    """
    file = getattr(benchmark, "__file__", None)
    if file is None or not hasattr(benchmark, "run"):
        raise TypeError(
            f"{benchmark!r} is not a benchmark: pass a module with a `run` "
            "function, such as adbook.examples.matern.benchmark."
        )
    path, wants_own = Path(file), os.environ.get("ADBOOK_MEASURE") == "1"
    if found := stored(path) or (None if wants_own else _read(path, RECORDED)):
        return found
    doing = tr("Chronométrage de", "Timing")
    print(f"{doing} {name(path)}…", file=sys.stderr, flush=True)
    found = measure(path, progress=True)
    print(f"\r{tr('Terminé.', 'Done.'):79}", file=sys.stderr, flush=True)
    return found
