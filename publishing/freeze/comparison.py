"""Say how results found afresh differ from the kept ones, beyond rounding."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from adbook.timing import Result
from publishing.freeze.outputs import Outputs

RELATIVE = 0.02  # a random fit or a training run differs so between CPUs
NOISE = 1e-5  # a number below this is the size of a rounding error
RATIO = 4  # the factor by which a ratio of times may differ between machines
COUNT = 0.25  # the fraction by which memory may differ

_NUMBER = re.compile(r"([-−]?\d+(?:[.,]\d*)?(?:e[-+]?\d+)?)")
_POWER = re.compile(r"\s×\s10([⁻⁰¹²³⁴-⁹]+)")
_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−,", "-0123456789-.")


def _text(output: dict[str, Any]) -> str:
    """Return what an output says. Of a figure, that is its words."""
    if "text" in output:
        return "".join(output["text"])
    ((kind, lines),) = output["data"].items()
    text = "".join(lines)
    if kind != "image/svg+xml":
        return text
    labels = " ".join(re.findall(r"<text[^>]*>([^<]*)", text))
    return " ".join(re.findall(r"[^\W\d]+", labels))


def _are_close(a: str, b: str) -> bool:
    x, y = (Decimal(number.translate(_PLAIN)) for number in (a, b))
    # A count is exact, whereas a last decimal may round either way.
    exponent = min(int(number.as_tuple().exponent) for number in (x, y))
    last = 1.01 * 10.0**exponent if exponent < 0 else 0
    return math.isclose(x, y, rel_tol=RELATIVE, abs_tol=max(last, NOISE))


def agree(kept: str, found: str) -> bool:
    """Say whether two texts have the same words, and close numbers."""
    a, b = (
        _NUMBER.split(_POWER.sub(lambda m: f"e{m[1].translate(_PLAIN)}", text))
        for text in (kept, found)
    )
    words = [["".join(part.split()) for part in x[::2]] for x in (a, b)]
    return words[0] == words[1] and all(map(_are_close, a[1::2], b[1::2]))


def of_outputs(kept: Outputs, found: Outputs) -> Iterator[str]:
    for i, cells in enumerate(zip(kept, found, strict=True), 1):
        old, new = ("\n".join(map(_text, cell)) for cell in cells)
        if not agree(old, new):
            yield f"cell {i} showed\n{old[:1000]}\nand now shows\n{new[:1000]}"


def of_timings(kept: Result, found: Result) -> Iterator[str]:
    for old, new in zip(kept.comparisons, found.comparisons, strict=True):
        for a, b in zip(old.timings, new.timings, strict=True):
            if a.missing or b.missing:
                continue
            where = f"{a.name} in {old.name}, size {old.size}"
            was = a.median / old.timings[0].median
            now = b.median / new.timings[0].median
            if not 1 / RATIO <= now / was <= RATIO:
                yield f"{where}: the ratio was {was:.2g}, and is {now:.2g}"
            if not math.isclose(a.peak or 0, b.peak or 0, rel_tol=COUNT):
                yield f"{where}: the peak was {a.peak} bytes, and is {b.peak}"
