"""Forward mode, from dual numbers.

`RULES` maps a primitive's name to its function and its JVP rule. The rule
receives the tangents, the result, then the arguments.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from adbook.scratch.guards import (
    check_constant,
    check_primitive,
    check_result,
    check_tangents,
)
from adbook.scratch.operators import Operators


# region dual
@dataclass(eq=False)
class Dual(Operators):
    """A value that travels with its tangent, `dot`."""

    value: Any
    dot: Any
    tag: int

    def __add__(self, other: Any) -> Any:
        return apply("add", self, other)

    def __mul__(self, other: Any) -> Any:
        return apply("mul", self, other)


def tanh(x: Any) -> Any:
    """Return the hyperbolic tangent of a number or a Dual."""
    return apply("tanh", x)


# endregion

# region rules
RULES: dict[str, tuple[Callable, Callable]] = {
    "add": (operator.add, lambda dots, y, u, v: dots[0] + dots[1]),
    "mul": (operator.mul, lambda dots, y, u, v: dots[0] * v + u * dots[1]),
    "tanh": (math.tanh, lambda dots, y, u: (1 - y * y) * dots[0]),
}
# endregion

# region engine
TAGS = count()


def split(x: Any, tag: int) -> tuple[Any, Any]:
    """Return the value of x and its tangent, zero for a constant."""
    if isinstance(x, Dual) and x.tag == tag:
        return x.value, x.dot
    check_constant(x, Dual, tag)
    return x, 0.0


def apply(op: str, *args: Any) -> Any:
    """Compute a primitive, and the tangent of its result."""
    check_primitive(op, RULES)
    function, rule = RULES[op]
    tags = [x.tag for x in args if isinstance(x, Dual)]
    if not tags:
        return function(*args)
    tag = max(tags)
    values, dots = zip(*(split(x, tag) for x in args), strict=True)
    y = apply(op, *values)
    check_result(op, y, Dual, tag)
    return Dual(y, rule(dots, y, *values), tag)


def jvp(f: Callable, primals: Sequence, tangents: Sequence) -> tuple[Any, Any]:
    """Return the value of `f` at `primals`, and its JVP along `tangents`."""
    check_tangents(primals, tangents)
    tag = next(TAGS)
    pairs = zip(primals, tangents, strict=True)
    return split(f(*(Dual(x, x_dot, tag) for x, x_dot in pairs)), tag)


# endregion
