"""The edition's timings: those of its benchmarks, and those of its cells."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from adbook import fingerprint
from adbook.timing import store
from adbook.timing.command import discover
from publishing.project import BuildError
from publishing.source import manuscript

# Page faults can scatter the times of one process, and not those of the next.
PROCESSES = 3


def folder(root: Path) -> Path:
    return root / "_freeze" / "timings"


def of_cells(root: Path, chapter: Path) -> Path:
    """Where the results of a chapter's own calls to `compare` are kept."""
    return root / "_freeze" / "compare" / f"{chapter.stem}.json"


def _source(root: Path, chapter: Path) -> str:
    return "\n".join(manuscript.cell_code(root, chapter))


def calls_compare(root: Path, chapter: Path) -> bool:
    return "adbook.timing.compare" in fingerprint.imported(
        _source(root, chapter)
    )


def benchmarks(root: Path, chapters: Iterable[Path]) -> set[Path]:
    source = "\n".join(_source(root, chapter) for chapter in chapters)
    files = fingerprint.dependencies(source, root / "code" / "adbook")
    return {path for path in files if path.match("examples/*/benchmark*.py")}


def record(root: Path, benchmark: Path) -> Path:
    return folder(root) / f"{store.name(benchmark)}.json"


def records(root: Path, chapter: Path) -> set[Path]:
    """List the kept timings that a chapter shows."""
    found = [record(root, path) for path in benchmarks(root, [chapter])]
    return set(filter(Path.exists, [*found, of_cells(root, chapter)]))


def stale(root: Path, chapters: Iterable[Path]) -> list[Path]:
    found = sorted(benchmarks(root, chapters))
    return [path for path in found if not store.stored(path, folder(root))]


def measure(root: Path, names: list[str]) -> None:
    """Time these benchmarks, or all, and replace their records."""
    variables = os.environ | {
        "ADBOOK_TIMINGS": str(folder(root)),
        "PYTHONPATH": str(root / "code"),
    }
    for name in names or discover(root / "code/adbook/examples"):
        command = [sys.executable, "-m", "adbook.benchmarks", name]
        runs = (
            subprocess.run(command, cwd=root, env=variables)
            for _ in range(PROCESSES)
        )
        if all(run.returncode for run in runs):
            raise BuildError(f"The benchmark {name} failed: see above.")
