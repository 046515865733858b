"""A composition of operations, with its JVP and VJP line by line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from adbook.book.rules.entry import Domain
from adbook.problems.algebra import Line, inlined, lines, substitute, total
from adbook.problems.operations import OPERATIONS, Operation, Words


@dataclass(frozen=True)
class Step:
    """`result = key(*arguments)`. Only `moving` arguments have a tangent."""

    result: str
    key: str
    arguments: tuple[str, ...]
    moving: tuple[str, ...]

    @property
    def operation(self) -> Operation:
        return OPERATIONS[self.key]

    @cached_property
    def names(self) -> dict[str, str]:
        """Map the entry's names to the problem's."""
        entry = self.operation.entry
        names = dict(zip(entry.inputs, self.arguments, strict=True))
        return names | {entry.outputs[0]: self.result}

    def renamed(self, expression: str) -> str:
        """Write an expression of the entry in the problem's names."""
        by = dict(self.names)
        for old, new in self.names.items():
            moves = new in (*self.moving, self.result)
            by[f"{old}_dot"] = f"{new}_dot" if moves else "0"
            by[f"{old}_bar"] = f"{new}_bar"
        text = substitute(expression, by)
        # Capitals are matrices. Their square would read as a matrix power.
        text = re.sub(r"\b([A-Z]) \*\* 2", r"\1 * \1", text)
        # The table's matrix product serves for vectors too.
        return re.sub(r"\b(\w+) @ ([a-z]\w*)\.T", r"outer(\1, \2)", text)

    def _lines(self, formulas: str) -> list[Line]:
        return [(self.renamed(a), self.renamed(b)) for a, b in lines(formulas)]

    def _inlined(self, formulas: str) -> dict[str, str]:
        shared = self.operation.entry.shared
        return inlined(f"{shared}\n{formulas}")

    @cached_property
    def value(self) -> list[Line]:
        return self._lines(self.operation.entry.value)

    @cached_property
    def working(self) -> list[Line]:
        return self._lines(self.operation.working)

    @cached_property
    def jvp(self) -> Line:
        *_, last = self._inlined(self.operation.entry.jvp).values()
        return f"{self.result}_dot", self.renamed(last)

    def terms_of(self, vjp: str) -> dict[str, str]:
        """Return what this VJP sends to each moving argument."""
        formulas = self._inlined(vjp)
        return {
            new: self.renamed(formulas[f"{old}_bar"])
            for old, new in self.names.items()
            if new in self.moving
        }

    @cached_property
    def terms(self) -> dict[str, str]:
        return self.terms_of(self.operation.entry.vjp)


@dataclass(frozen=True)
class Program:
    """Steps on `inputs`, to differentiate with respect to `variables`."""

    name: str
    title: Words
    inputs: Mapping[str, Domain]
    variables: tuple[str, ...]
    steps: tuple[Step, ...]

    @property
    def output(self) -> str:
        return self.steps[-1].result

    @property
    def value(self) -> list[Line]:
        return [line for step in self.steps for line in step.value]

    @property
    def jvp(self) -> list[Line]:
        return [step.jvp for step in self.steps]

    def consumers(self, name: str) -> list[Step]:
        """Return the steps that read a name, from the last to the first."""
        return [step for step in self.steps[::-1] if name in step.moving]

    def terms(self, name: str) -> list[str]:
        return [step.terms[name] for step in self.consumers(name)]

    @cached_property
    def vjp(self) -> list[Line]:
        """One line a cotangent, which adds up a term for each consumer."""
        inner = [step.result for step in self.steps[-2::-1]]
        order = (*inner, *self.variables)
        return [(f"{name}_bar", total(self.terms(name))) for name in order]

    @property
    def shared(self) -> list[str]:
        """The names that several steps read."""
        names = (*self.variables, *(step.result for step in self.steps))
        return [name for name in names if len(self.consumers(name)) > 1]

    @property
    def workload(self) -> tuple[tuple[str, ...], int, int]:
        """The classes of the steps, and the numbers of inputs and arrows."""
        kinds = sorted(step.operation.kind for step in self.steps)
        arrows = sum(len(step.moving) for step in self.steps)
        return tuple(kinds), len(self.variables), arrows
