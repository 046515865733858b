"""The table of a comparison: the same in the book and in a terminal."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from adbook.language import NBSP, tr
from adbook.typeset import number

if TYPE_CHECKING:
    from adbook.timing.records import Comparison, Timing

COMPILER = "c++"  # among a contender's needs, a working C++ compiler
SHORTEST_COMPILATION = 2e-3  # seconds

Columns = Mapping[str, tuple[str, Callable[[float], str]]]


def _in_units(
    value: float, units: Sequence[tuple[float, str]], digits: int
) -> str:
    rounded = float(f"{value:.{digits}g}")
    scale, unit = next((u for u in units if rounded >= u[0]), units[-1])
    return f"{number(rounded / scale, digits)}{NBSP}{unit}"


def duration(seconds: float, digits: int = 2) -> str:
    """Write a time in the unit that suits it."""
    return _in_units(seconds, [(1, "s"), (1e-3, "ms"), (1e-6, "µs")], digits)


def memory(size: float, digits: int = 2) -> str:
    """Write a number of bytes in the unit that suits it."""
    byte = tr("o", "B")
    units = [(1e9, f"G{byte}"), (1e6, f"M{byte}"), (1e3, f"k{byte}")]
    return _in_units(size, [*units, (1, byte)], digits)


def label(timing: Timing) -> str:
    """Return a contender's label, as Markdown."""
    text = timing.label
    return text if isinstance(text, str) else tr(*text)


def reason(timing: Timing) -> str:
    """Say why a contender was not timed."""
    if timing.missing == COMPILER:
        return tr("pas de compilateur C++", "no C++ compiler")
    need = timing.missing
    if error := timing.failure:
        return tr(f"{need} a échoué ({error})", f"{need} failed ({error})")
    return tr(f"{need} non installé", f"{need} not installed")


def _ratio(comparison: Comparison, timing: Timing) -> str:
    if timing.is_steady and comparison.timings[0].is_steady:
        return number(comparison.ratio(timing.name), 2)
    return tr("*trop dispersé*", "*too noisy*")


def _compilation(timing: Timing) -> str:
    """Write no figure that a slow first call could give without compiling."""
    if timing.compilation is None:
        return ""
    low, _, high = timing.quartiles
    if timing.compilation < max(SHORTEST_COMPILATION, high - low):
        return tr("*non observée*", "*not seen*")
    return duration(timing.compilation)


def cells(
    comparisons: Mapping[str, Comparison], figures: Columns | None = None
) -> tuple[list[str], list[list[str]]]:
    """Return a header and rows, with each comparison under its title."""
    figures = figures or {}
    every = [t for c in comparisons.values() for t in c.timings]
    compiles = any(timing.compilation is not None for timing in every)
    weighs = any(timing.peak is not None for timing in every)
    header = [tr("Méthode", "Method"), tr("Durée", "Time")]
    header += [tr("Rapport", "Ratio")] + ["Compilation"] * compiles
    header += [tr("Pic mémoire", "Peak memory")] * weighs
    header += [title for title, _ in figures.values()]

    def row(comparison: Comparison, timing: Timing) -> list[str]:
        if timing.missing:
            return [label(timing), f"*{reason(timing)}*"]
        percent = f"{timing.spread:.0%}".replace("%", tr(" %", "%"))
        found = [
            label(timing),
            f"{duration(timing.median)} ±{NBSP}{percent}",
            _ratio(comparison, timing),
        ]
        if compiles:
            found.append(_compilation(timing))
        if weighs:
            unknown = tr("*inconnu*", "*unknown*")
            found.append(
                unknown if timing.peak is None else memory(timing.peak)
            )
        return found + [
            write(timing.figures[key]) if key in timing.figures else ""
            for key, (_, write) in figures.items()
        ]

    rows = []
    for title, comparison in comparisons.items():
        if title:
            rows.append([f"**{title}**"])
        rows += [row(comparison, timing) for timing in comparison.timings]
    return header, [r + [""] * (len(header) - len(r)) for r in rows]


def as_text(header: list[str], rows: list[list[str]]) -> str:
    """Line up a table's columns, without their Markdown marks."""
    lines = [
        [cell.replace("`", "").strip("*").replace(NBSP, " ") for cell in row]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            [name.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
        ).rstrip()
        for name, *others in lines
    )
