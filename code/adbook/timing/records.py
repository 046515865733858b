"""What a benchmark reports. Times are in seconds."""

import statistics
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from adbook.timing import tables
from adbook.timing.tables import COMPILER as COMPILER
from adbook.typeset import as_markdown

STEADY = 0.1  # the largest spread that a ratio can rest on

Label = str | Sequence[str]  # one text, or (French, English)


@dataclass(frozen=True)
class Timing:
    """One contender's time a call in each round, or what it was missing."""

    name: str
    label: Label
    samples: Sequence[float] = ()
    compilation: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    needs: Sequence[str] = ()
    missing: str | None = None
    peak: int | None = None  # bytes
    failure: str | None = None  # what a `missing` that is installed raised

    @property
    def quartiles(self) -> list[float]:
        """The first quartile, the median and the third quartile."""
        if self.missing:
            raise ValueError(
                f"{self.name!r} was not timed, for want of {self.missing}: "
                "test its `missing` first."
            )
        return statistics.quantiles(self.samples, method="inclusive")

    @property
    def median(self) -> float:
        """The median time of a call."""
        return self.quartiles[1]

    @property
    def spread(self) -> float:
        """Half the interquartile range, as a fraction of the median."""
        low, median, high = self.quartiles
        return (high - low) / (2 * median) if high > low else 0.0

    @property
    def is_steady(self) -> bool:
        """Whether the spread is small enough for a ratio to be believed."""
        return self.spread <= STEADY


@dataclass(frozen=True, repr=False)
class Comparison:
    """Contenders timed together, by name. The first is the baseline."""

    name: str
    timings: Sequence[Timing]
    size: int | None = None

    def __getitem__(self, name: str) -> Timing:
        for timing in self.timings:
            if timing.name == name:
                return timing
        known = ", ".join(timing.name for timing in self.timings)
        raise KeyError(f"No contender {name!r}: choose among {known}.")

    def __repr__(self) -> str:
        return tables.as_text(*tables.cells({"": self}))

    def _repr_markdown_(self) -> str:
        return as_markdown(*tables.cells({"": self}))

    def ratio(self, name: str, baseline: str | None = None) -> float:
        """Divide a contender's median time by the baseline's."""
        other = self[baseline] if baseline else self.timings[0]
        for timing in self[name], other:
            if not timing.is_steady:
                warnings.warn(
                    f"The times of {timing.name!r} have a spread of "
                    f"{timing.spread:.0%}: measure on a quieter machine.",
                    stacklevel=2,
                )
        return self[name].median / other.median

    def break_even(self, compiled: str, eager: str) -> float:
        """Count the calls that repay compilation: infinite if none do."""
        saved = self[eager].median - self[compiled].median
        cost = self[compiled].compilation or 0.0
        return cost / saved if saved > 0 else float("inf")


@dataclass(frozen=True)
class Result:
    """A benchmark's comparisons, by name, and the machine that ran them."""

    comparisons: Sequence[Comparison]
    machine: Mapping[str, Any]

    def sweep(self, name: str) -> list[Comparison]:
        """Return the comparisons of that name, by increasing size."""
        found = [c for c in self.comparisons if c.name == name]
        if not found:
            known = ", ".join(sorted({c.name for c in self.comparisons}))
            raise KeyError(f"No comparison {name!r}: choose among {known}.")
        return sorted(found, key=lambda c: c.size or 0)

    def __getitem__(self, name: str) -> Comparison:
        first, *others = self.sweep(name)
        if others:
            raise KeyError(f"{name!r} has several sizes: call sweep().")
        return first

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Result":
        """Undo `dataclasses.asdict`."""
        comparisons = [
            Comparison(
                c["name"], [Timing(**t) for t in c["timings"]], c["size"]
            )
            for c in data["comparisons"]
        ]
        return cls(comparisons, data["machine"])
