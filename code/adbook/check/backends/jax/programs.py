"""Compile the programs that a check repeats, and read their jaxprs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jax
from jax.extend.core import Literal, primitives

SMALL = 10_000  # entries, below which compiling takes longer than running
HASTE: dict[str, Any] = {
    "xla_backend_optimization_level": 0,
    "xla_cpu_use_fusion_emitters": False,
}
RULES = primitives.custom_jvp_call_p, primitives.custom_vjp_call_p


@cache
def _known_haste() -> dict[str, Any]:
    """Return those of the options that this version of XLA has."""
    found = {}
    for name, value in HASTE.items():
        with suppress(jax.errors.JaxRuntimeError):
            jax.jit(lambda x: x).lower(0).compile({name: value})
            found[name] = value
    return found


def jitted(f: Callable, arrays: Any) -> Callable:
    """Return `jit(f)`, with few optimisations if the arrays are small."""
    is_small = sum(x.size for x in jax.tree.leaves(arrays)) <= SMALL
    return jax.jit(f, compiler_options=_known_haste() if is_small else None)


def _inner(equation: Any) -> Iterator[Any]:
    for value in jax.tree.leaves(list(equation.params.values())):
        if hasattr(value, "eqns"):
            yield value


def _walk(equations: Sequence, into_rules: bool) -> Iterator[Any]:
    for equation in equations:
        yield equation
        if into_rules or equation.primitive not in RULES:
            for jaxpr in _inner(equation):
                yield from _walk(jaxpr.eqns, into_rules)


def equations(f: Callable, xs: Sequence) -> list[Any]:
    """List all the equations of f, at any depth."""
    return list(_walk(jax.make_jaxpr(f)(*xs).eqns, into_rules=True))


def differentiated(f: Callable, xs: Sequence) -> list[Any]:
    """List the equations that xs may reach, less those that a rule hides."""
    jaxpr = jax.make_jaxpr(f)(*xs).jaxpr
    reached, found = set(map(id, jaxpr.invars)), []
    for equation in jaxpr.eqns:
        if reached & set(map(id, equation.invars)):
            reached |= set(map(id, equation.outvars))
            found.append(equation)
    return list(_walk(found, into_rules=False))


def rule(equation: Any) -> str | None:
    """Return where an equation's custom rule is defined, unless JAX has it."""
    if equation.primitive not in RULES:
        return None
    source = equation.params["call_jaxpr"].jaxpr.debug_info.func_src_info
    return (
        None if str(Path(jax.__file__).parent / "_src") in source else source
    )


def constants(f: Callable, xs: Sequence) -> Iterator[Any]:
    """Yield the arrays and numbers that f captures or writes out."""
    program = jax.make_jaxpr(f)(*xs)
    yield from program.consts
    for equation in _walk(program.eqns, into_rules=True):
        yield from (x.val for x in equation.invars if isinstance(x, Literal))
        for jaxpr in _inner(equation):
            yield from getattr(jaxpr, "consts", ())
