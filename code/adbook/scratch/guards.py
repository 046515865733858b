"""The errors that the two engines raise when they are misused."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any


def check_primitive(op: str, rules: Mapping) -> None:
    if op not in rules:
        raise KeyError(f"No rule for {op!r}: add one to RULES.")


def check_constant(x: Any, kind: Any, tag: int) -> None:
    """Accept a number, or a variable of an enclosing call."""
    if not (isinstance(x, Real) or (isinstance(x, kind) and x.tag < tag)):
        raise TypeError(
            f"Got {x!r}: use a number or a {kind.__name__} of a running "
            "jvp or trace."
        )


def check_result(op: str, y: Any, kind: Any, tag: int) -> None:
    """Refuse a result that depends on a variable unknown to the rule."""
    if isinstance(y, kind) and y.tag >= tag:
        raise TypeError(
            f"Primitive {op!r} captures a {kind.__name__}: pass it as an "
            "argument."
        )


def check_tangents(primals: Sequence, tangents: Sequence) -> None:
    if len(primals) != len(tangents):
        raise ValueError("Give one tangent for each primal.")


def check_shares(op: str, shares: Any, inputs: Sequence) -> None:
    if not isinstance(shares, tuple) or len(shares) != len(inputs):
        raise TypeError(f"Rule {op!r} must return a {len(inputs)}-tuple.")
