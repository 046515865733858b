"""Refuse an answer that hands its work to the book or to a framework.

This reads the names that the answer uses, and follows them through the
notebook. It stops a shortcut, not somebody who sets out to hide one.
"""

import dis
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

from adbook.display.grading import require

_LENT_BY_THE_LABS = ".data", ".torch_plumbing"  # the ends of modules' names
_AUTODIFF = {
    *("grad", "value_and_grad", "enable_grad", "jvp", "vjp", "linearize"),
    *("jacfwd", "jacrev", "jacobian", "hessian"),
}
_ATTRIBUTES = "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _home(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return thing.__name__
    return str(getattr(thing, "__module__", ""))


def _uses(thing: Any, seen: dict[int, Any]) -> Iterator[tuple[str, str]]:
    """Yield each module that `thing` uses, with a name it may take from it."""
    if id(thing) in seen:
        return
    seen[id(thing)] = thing
    parts: list[Any] = []
    if isinstance(thing, dict | list | tuple):
        parts = list(thing.values() if isinstance(thing, dict) else thing)
    elif isinstance(thing, partial):
        parts = [thing.func, *thing.args]
    elif _home(thing).endswith(".torch_plumbing"):  # a `nestable` rule
        cells = getattr(thing, "__closure__", None) or ()
        parts = [cell.cell_contents for cell in cells]
    elif _home(thing) != "__main__" or isinstance(thing, ModuleType):
        yield _home(thing), getattr(thing, "__name__", "")
    elif isinstance(thing, FunctionType) and not hasattr(thing, "__wrapped__"):
        steps = [(i.opname, i.argval) for i in _instructions(thing.__code__)]
        names = [name for step, name in steps if step == "LOAD_GLOBAL"]
        parts = [thing.__globals__.get(name) for name in names]
        parts += [cell.cell_contents for cell in thing.__closure__ or ()]
        modules = [name for step, name in steps if step == "IMPORT_NAME"]
        modules += [_home(p) for p in parts if isinstance(p, ModuleType)]
        taken = [name for step, name in steps if step in _ATTRIBUTES]
        yield from ((m, name) for m in modules for name in ["", *taken])
    elif isinstance(thing, type):
        members = [getattr(m, "__func__", m) for m in vars(thing).values()]
        parts = [*members, *thing.__bases__]
    else:  # a wrapper, such as `jax.custom_jvp`
        parts = [getattr(thing, "__wrapped__", None)]
        parts += getattr(thing, "__dict__", {}).values()
    for part in parts:
        yield from _uses(part, seen)


def without_the_book(answer: Any) -> None:
    """Fail if the answer uses the book's code."""
    for module, _ in _uses(answer, {}):
        require(
            module.split(".")[0] != "adbook"
            or module.endswith(_LENT_BY_THE_LABS),
            f"Votre réponse emploie `{module}` : écrivez-la vous-même.",
            f"Your answer uses `{module}`: write it yourself.",
        )


def by_hand(answer: Any) -> None:
    """Fail if the answer uses the book's code, or a framework's derivative."""
    without_the_book(answer)
    for module, name in _uses(answer, {}):
        require(
            module.split(".")[0] not in ("torch", "jax")
            or name not in _AUTODIFF,
            f"Votre réponse appelle `{name}` : ici, on dérive à la main.",
            f"Your answer calls `{name}`: here, differentiate by hand.",
        )
