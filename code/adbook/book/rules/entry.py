"""What the table records of an operation, and where it may be evaluated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from adbook.book.rules.formulas import assigned, read

Kind = Literal[
    "real",
    "positive",
    "nonzero",
    "invertible",
    "stable",
    "symmetric",
    "definite",
    "index",
    "constant",
]


@dataclass(frozen=True)
class Domain:
    """A set of arrays. `axes` has one letter an axis: m, n or p."""

    axes: str
    kind: Kind = "real"

    @property
    def is_differentiated(self) -> bool:
        return self.kind not in ("index", "constant")

    @property
    def is_symmetric(self) -> bool:
        return self.kind in ("symmetric", "definite")

    def draw(
        self, sizes: Mapping[str, int], rng: np.random.Generator
    ) -> np.ndarray:
        """Draw a point far enough from the edge for finite differences."""
        shape, n = [sizes[axis] for axis in self.axes], sizes["n"]
        x = rng.normal(size=shape)
        match self.kind:
            case "real":
                return x
            case "positive" | "constant":
                return 0.5 + abs(x)
            case "nonzero":
                return x + np.copysign(0.5, x)
            case "index":
                return rng.integers(n, size=shape)
            case "stable":
                return 0.8 * x / np.linalg.norm(x, 2)
        u, _, v = np.linalg.svd(x)
        spectrum = 0.5 + np.arange(n) + rng.uniform(0, 0.5, n)
        if self.kind == "symmetric":
            spectrum -= n / 2
        return (u * spectrum) @ (u.T if self.is_symmetric else v)


@dataclass(frozen=True)
class Entry:
    """An operation and its two rules, as formulas that `run` accepts.

    Attributes:
        key: The end of the entry's anchor.
        title: Its name, in French and in English.
        inputs: The domain of each argument.
        value: The formulas of the outputs.
        jvp: Those of their tangents, from the inputs' tangents.
        vjp: Those of the inputs' cotangents, from the outputs' cotangents.
        fails: Where the rules fail, in French and in English.
        shared: Formulas that both rules run first.
    """

    key: str
    title: tuple[str, str]
    inputs: Mapping[str, Domain]
    value: str
    jvp: str
    vjp: str
    fails: tuple[str, str]
    shared: str = ""

    @property
    def outputs(self) -> list[str]:
        tangents = assigned(self.jvp)
        return [y for y in assigned(self.value) if f"{y}_dot" in tangents]

    @property
    def saved(self) -> list[str]:
        """The arrays of the forward pass that the VJP reads."""
        needed = read(self.shared) | read(self.vjp)
        forward = [*self.inputs, *assigned(self.value)]
        return [name for name in forward if name in needed]
