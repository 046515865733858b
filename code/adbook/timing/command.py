"""The command line: measure the benchmarks of a folder, and print them."""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from adbook.timing import store, tables
from adbook.timing.records import Result
from adbook.timing.store import BenchmarkError, measure, stored
from adbook.typeset import number


def _lines(result: Result) -> Iterator[str]:
    for comparison in result.comparisons:
        size = "" if comparison.size is None else f", size {comparison.size}"
        keys = sorted({key for t in comparison.timings for key in t.figures})
        figures = {key: (key, number) for key in keys}
        yield f"\n{comparison.name}{size}"
        yield tables.as_text(*tables.cells({"": comparison}, figures))
    machine = result.machine
    versions = (f"{k} {v}" for k, v in machine["versions"].items() if v)
    yield f"\n{machine['cpu']}, one thread; {', '.join(versions)}\n"


def discover(folder: Path) -> dict[str, Path]:
    """Find the benchmarks of the examples in a folder, by name."""
    found: dict[str, Path] = {}
    for path in folder.glob("*/benchmark*.py"):
        if (twin := found.setdefault(store.name(path), path)) != path:
            raise ValueError(f"{path} has the name of {twin}: rename one.")
    return dict(sorted(found.items()))


def main(folder: Path, argv: Sequence[str] | None = None) -> int:
    """Measure the benchmarks that `argv` names in `folder`, or all."""
    known = discover(folder)
    parser = argparse.ArgumentParser(
        prog="python -m adbook.benchmarks",
        description="Measure benchmarks afresh, and print their tables.",
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=", ".join(known)
    )
    parser.add_argument(
        "--if-stale",
        action="store_true",
        help="measure only what is missing or outdated, and print no table",
    )
    options = parser.parse_args(argv)
    for name in options.names:
        if name not in known:
            parser.error(
                f"no benchmark {name!r}: choose among {', '.join(known)}."
            )
    names = list(dict.fromkeys(options.names or known))
    if options.if_stale:
        names = [name for name in names if stored(known[name]) is None]
    for i, name in enumerate(names, 1):
        print(f"Timing {name} ({i}/{len(names)})...", end=" ", flush=True)
        start = time.perf_counter()
        try:
            result = measure(known[name])
        except BenchmarkError as error:
            print("failed", flush=True)
            print(error, file=sys.stderr)
            return 1
        print(f"{time.perf_counter() - start:.0f} s", flush=True)
        if not options.if_stale:
            print("\n".join(_lines(result)), flush=True)
    return 0
