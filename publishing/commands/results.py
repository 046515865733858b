"""Bring `_freeze/` up to date, say where it is not, or try it all afresh."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from adbook.language import LANGUAGES
from adbook.timing import store
from publishing.freeze import comparison, outputs, timings
from publishing.project import chapters, refuse
from publishing.source.manuscript import cell_code

Run = tuple[Path, str]  # a chapter and a language


def _runs(root: Path, names: list[Path]) -> list[Run]:
    with_cells = [name for name in names if cell_code(root, name)]
    return [(name, language) for name in with_cells for language in LANGUAGES]


def _execute(root: Path, runs: list[Run], then: Callable) -> None:
    """Run two chapters at a time, but alone those that time something."""
    from publishing.freeze import execution  # slow to import

    def one(run: Run) -> None:
        then(*run, execution.run(root, *run))

    alone = [run for run in runs if timings.calls_compare(root, run[0])]
    for run in alone:
        one(run)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(one, [run for run in runs if run not in alone]))


def refresh(root: Path, names: list[Path], only: str = "") -> None:
    """Time and run again what is stale, in both languages or `only` one."""
    if found := timings.stale(root, names):
        timings.measure(root, list(map(store.name, found)))
    runs = [run for run in _runs(root, names) if only in ("", run[1])]
    if runs := [run for run in runs if outputs.is_stale(root, *run)]:
        _execute(root, runs, lambda *result: outputs.write(root, *result))


def _unused(root: Path) -> list[Path]:
    names = chapters(root)
    used = {outputs.file(root, *run) for run in _runs(root, names)}
    used |= {path for name in names for path in timings.records(root, name)}
    return sorted(set(root.glob("_freeze/*/*.json")) - used)


def freeze(root: Path) -> None:
    refresh(root, chapters(root))
    for path in _unused(root):
        path.unlink()


def stale(root: Path) -> Iterator[str]:
    names = chapters(root)
    files = [timings.record(root, path) for path in timings.stale(root, names)]
    files += [
        outputs.file(root, *run)
        for run in _runs(root, names)
        if outputs.is_stale(root, *run)
    ]
    for path in files + _unused(root):
        name = path.relative_to(root)
        yield f"{name} is stale: run make freeze, and commit _freeze/."


def bench(root: Path, names: list[str]) -> None:
    """Replace the records of these benchmarks, or every timing."""
    timings.measure(root, names)
    for name in [] if names else chapters(root):
        timings.of_cells(root, name).unlink(missing_ok=True)


def afresh(root: Path) -> None:
    """Run every benchmark and chapter, and compare. Nothing is replaced."""
    refuse(stale(root))
    problems: list[str] = []
    for path in sorted(timings.benchmarks(root, chapters(root))):
        print(f"Timing {store.name(path)}", flush=True)
        kept = store.stored(path, timings.folder(root))
        assert kept
        found = comparison.of_timings(kept, store.run(path))
        problems += (f"{store.name(path)}: {problem}" for problem in found)

    def compare(name: Path, language: str, cells: outputs.Outputs) -> None:
        found = comparison.of_outputs(
            outputs.read(root, name, language), cells
        )
        problems.extend(f"{name} ({language}): {one}" for one in found)

    _execute(root, _runs(root, chapters(root)), compare)
    refuse(problems)
    print("Everything ran, and agrees with _freeze/.")
