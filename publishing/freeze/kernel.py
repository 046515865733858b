"""What runs in a chapter's kernel, beside its cells."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from adbook import fingerprint, timing
from adbook.timing import Comparison, Result, compare, machine, store


class Recorder:
    """A `compare` that returns what it first measured, until its cell changes.

    It still calls the contenders, and checks that they agree.
    """

    def __init__(self, shell: Any, file: str) -> None:
        self.shell, self.file = shell, Path(file)
        exists = self.file.exists()
        self.kept = json.loads(self.file.read_text("utf-8")) if exists else {}
        self.used: dict[str, Any] = {}
        timing.compare = self

    def __call__(self, name: str, *args: Any, **options: Any) -> Comparison:
        cell = self.shell.history_manager.input_hist_raw[-1]
        terms = cell, name, options.get("size"), fingerprint.libraries()
        files = fingerprint.dependencies(cell)
        key = fingerprint.digest(files, *terms, messages=False)
        result = Result([compare(name, *args, **options)], machine.describe())
        if key not in self.kept:
            store.refuse_noise(name, result)
            self.kept[key] = asdict(result)
        self.used[key] = self.kept[key]
        return Result.from_dict(self.used[key]).comparisons[0]

    def save(self) -> None:
        if self.used:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(store.as_json(self.used), "utf-8")


def hold_to_one_core() -> None:
    """Time as a benchmark does. The frameworks' threads will inherit this."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def draw_in_svg() -> None:
    """Make figures vector images that hold no date."""
    import matplotlib.pyplot as plt
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    plt.switch_backend("inline")
    set_matplotlib_formats("svg", metadata={"Date": None, "Creator": None})
