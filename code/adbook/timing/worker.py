"""The process in which one benchmark runs, on one core."""

import json
import os
import sys
from dataclasses import asdict
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from adbook.timing.machine import describe
from adbook.timing.records import COMPILER, Result
from adbook.timing.store import optional


def main(benchmark: Path, output: Path) -> None:
    """Call the benchmark's `run`, and write its comparisons as JSON."""
    if hasattr(os, "sched_setaffinity"):  # later threads inherit it
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    module = ModuleType(f"benchmark_{benchmark.stem}")
    module.__file__ = str(benchmark)
    sys.modules[module.__name__] = module
    SourceFileLoader(module.__name__, str(benchmark)).exec_module(module)
    comparisons = list(module.run())
    declared = optional(benchmark)
    needs = {n for c in comparisons for t in c.timings for n in t.needs}
    if undeclared := sorted(needs - {COMPILER, *declared}):
        raise ValueError(
            f"Add {undeclared} to OPTIONAL in {benchmark.name}, so that "
            "its record gives their versions."
        )
    result = Result(comparisons, describe(*declared))
    output.write_text(json.dumps(asdict(result)), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
