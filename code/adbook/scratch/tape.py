"""Reverse mode, from a tape.

`RULES` maps a primitive's name to its function and its VJP rule. The rule
receives the cotangent, the result, then the arguments, and returns one
cotangent for each argument. `schedule` orders the nodes and knows no rule.
"""

import math
import operator
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from adbook.scratch.guards import (
    check_constant,
    check_primitive,
    check_result,
    check_shares,
)
from adbook.scratch.operators import Operators

# region rules
RULES: dict[str, tuple[Callable, Callable]] = {
    "add": (operator.add, lambda y_bar, y, u, v: (y_bar, y_bar)),
    "mul": (operator.mul, lambda y_bar, y, u, v: (y_bar * v, y_bar * u)),
    "tanh": (math.tanh, lambda y_bar, y, u: ((1 - y * y) * y_bar,)),
}
# endregion


# region var
class Node(NamedTuple):
    """An operation, the places of its inputs on the tape, and its result."""

    op: str
    inputs: tuple[int, ...]
    value: Any


@dataclass(eq=False, repr=False)
class Var(Operators):
    """A value that knows its place, `index`, on a tape."""

    value: Any
    tape: list[Node]
    index: int
    tag: int

    def __add__(self, other: Any) -> Any:
        return apply("add", self, other)

    def __mul__(self, other: Any) -> Any:
        return apply("mul", self, other)


def tanh(x: Any) -> Any:
    """Return the hyperbolic tangent of a number or a Var."""
    return apply("tanh", x)


# endregion

# region record
TAGS = count()


def locate(x: Any, tape: list[Node], tag: int) -> int:
    """Return the place of x on the tape, adding it if it is a constant."""
    if isinstance(x, Var) and x.tag == tag:
        return x.index
    check_constant(x, Var, tag)
    tape.append(Node("constant", (), x))
    return len(tape) - 1


def apply(op: str, *args: Any) -> Any:
    """Compute a primitive, and record it on the tape."""
    check_primitive(op, RULES)
    tapes = {x.tag: x.tape for x in args if isinstance(x, Var)}
    if not tapes:
        return RULES[op][0](*args)
    tag = max(tapes)
    tape = tapes[tag]
    inputs = tuple(locate(x, tape, tag) for x in args)
    y = apply(op, *(tape[j].value for j in inputs))
    check_result(op, y, Var, tag)
    tape.append(Node(op, inputs, y))
    return Var(y, tape, len(tape) - 1, tag)


def trace(f: Callable, *args: Any) -> tuple[list[Node], int]:
    """Run f, and return its tape with the place of its output."""
    tape, tag = [Node("input", (), x) for x in args], next(TAGS)
    y = f(*(Var(x, tape, i, tag) for i, x in enumerate(args)))
    return tape, locate(y, tape, tag)


# endregion


# region pullback
def pullback(tape: list[Node], i: int, bars: dict[int, Any]) -> None:
    """Process node i: add its shares to the cotangents of its inputs."""
    op, inputs, y = tape[i]
    if not inputs:
        return
    shares = RULES[op][1](bars[i], y, *(tape[j].value for j in inputs))
    check_shares(op, shares, inputs)
    for j, share in zip(inputs, shares, strict=True):
        bars[j] = bars.get(j, 0.0) + share


# endregion


def ancestry(tape: list[Node], output: int) -> dict[int, tuple[int, ...]]:
    """Map each node that leads to the output to its inputs."""
    edges = {output: tape[output].inputs}
    for i in reversed(range(output + 1)):
        edges |= {j: tape[j].inputs for j in edges.get(i, ())}
    return edges


# region schedule
def schedule(
    edges: Mapping[int, Sequence[int]],
) -> Iterator[tuple[int, deque[int]]]:
    """Yield each node, with the queue, after all those that use it."""
    waiting = Counter(j for targets in edges.values() for j in targets)  # <1>
    ready = deque(i for i in edges if waiting[i] == 0)  # <2>
    while ready:
        i = ready.popleft()
        for j in edges[i]:
            waiting[j] -= 1
            if waiting[j] == 0:  # <3>
                ready.append(j)
        yield i, ready


# endregion


def grad(f: Callable, *args: Any) -> list[Any]:
    """Return the derivative of `f` with respect to each of `args`."""
    tape, output = trace(f, *args)
    bars = {output: 1.0}
    for i, _ in schedule(ancestry(tape, output)):
        pullback(tape, i, bars)
    return [bars.get(i, 0.0) for i in range(len(args))]
