"""The entry point: validate the call, isolate it, and run the checks."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from tqdm import tqdm

from adbook.check.backends.base import Backend, Modules
from adbook.check.backends.choice import choose, with_arrays
from adbook.check.checks import shapes
from adbook.check.checks.check import Check
from adbook.check.checks.search import Trial
from adbook.check.checks.table import (
    BY_NAME,
    CHECKS,
    VJP,
    first_order_only,
    not_compiled,
)
from adbook.check.report import Report
from adbook.check.runner import Runner
from adbook.check.subject.call import Call, Role
from adbook.check.subject.problem import Options, Problem, Record
from adbook.check.subject.randomness import RandomState
from adbook.check.subject.selection import Selection
from adbook.check.text import refusals, words
from adbook.language import language as chosen_language

PATIENCE = 3  # seconds, after which progress is shown


@contextmanager
def _isolated(backend: Backend, args: tuple) -> Iterator[Modules]:
    state = RandomState(backend)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            backend.isolated(args) as modules,
        ):
            yield modules
    finally:
        state.restore()


def _positions(argnums: Any, count: int, language: str) -> list[int]:
    given: Any = argnums if isinstance(argnums, Iterable) else [argnums]
    wanted = list(given)
    if not all(-count <= position < count for position in wanted):
        raise ValueError(
            refusals.ARGNUMS.say(language, argnums=argnums, count=count)
        )
    return list(dict.fromkeys(int(position) % count for position in wanted))


def _validate(
    args: Any,
    kwargs: Any,
    required: tuple,
    order: Any,
    tolerance: Any,
    language: str,
) -> None:
    for value, kind, text in (
        (args, tuple, refusals.NOT_A_TUPLE),
        (kwargs, Mapping, refusals.NOT_A_MAPPING),
    ):
        if not isinstance(value, kind):
            raise TypeError(text.say(language, kind=type(value).__name__))
    unknown = [name for name in required if name not in BY_NAME]
    second = [
        c.name
        for c in CHECKS
        if c.name in required and first_order_only in c.skips
    ]
    is_relative = isinstance(tolerance, Real) and 0 < float(tolerance) < 1
    for is_faulty, text in (
        (unknown, refusals.UNKNOWN_CHECK),
        (order not in (1, 2), refusals.ORDER),
        (order == 1 and second, refusals.NEEDS_SECOND_ORDER),
        (tolerance is not None and not is_relative, refusals.TOLERANCE),
    ):
        if is_faulty:
            raise ValueError(
                text.say(
                    language,
                    unknown=unknown,
                    known=", ".join(BY_NAME),
                    names=second,
                    order=order,
                    tolerance=tolerance,
                )
            )


def _counterexample(problem: Problem) -> tuple[tuple, dict[str, Any]]:
    """Return a problem's arguments, as the caller would have written them."""
    call, backend = problem.call, problem.call.backend
    moved = call.restored(problem.leaves)
    rows = zip(moved, call.restored(call.leaves), call.slots, strict=True)
    return call.arguments(
        [
            backend.marked_like(leaf, given)
            if slot.role is Role.ARGUMENT and backend.is_array(leaf)
            else given
            for leaf, given, slot in rows
        ]
    )


def _examined(
    call: Call,
    options: Options,
    checks: Sequence[Check],
    required: Sequence[str],
    done: Callable[[], object],
) -> Report:
    options = replace(options, record=Record())
    selection = Selection(call, options)
    problem = selection.problem
    runner = Runner(problem, [BY_NAME[name] for name in required])
    runner.run(checks, done)
    failing, explores = runner.failing, any(c.explores for c in checks)
    if explores and runner.is_wrong_at_first_order:
        failing = shapes.smallest(Trial(problem), runner.probe).problem
    found, keywords = _counterexample(failing) if failing else (None, {})
    return Report(
        {check.name: finding for check, finding in runner.findings.items()},
        tuple(slot.label for slot in problem.whole.slots),
        tuple(required),
        options.language,
        selection.unchecked,
        options.record.points * explores,
        found,
        keywords,
        selection.excluded,
    )


def _under_either_loss(
    backend: Backend, examine: Callable[[], Report]
) -> Report:
    """On several ranks, try a wrong rule under the other convention."""
    report = examine()
    found = report.findings[VJP.name]
    if not found.is_mismatch or not (cause := backend.other_loss()):
        return report
    other = examine()
    if other.status[VJP.name] != "pass":
        return report
    if backend.allows_either_loss():
        return other
    explained = {VJP.name: replace(found, cause=cause)}
    return replace(report, findings={**report.findings, **explained})


def check_rule(
    f: Callable,
    args: tuple,
    *,
    kwargs: Mapping[str, Any] | None = None,
    reference: Callable | None = None,
    argnums: int | Iterable[int] | None = None,
    order: int = 2,
    tolerance: float | None = None,
    explore: bool | None = None,
    require: str | Iterable[str] = (),
    compile: bool | str = False,
    language: str | None = None,
    seed: int = 0,
    progress: bool | None = None,
) -> Report:
    """Check the derivatives of `f` at `args`, and at other inputs like them.

    Floating and complex arrays are differentiated, in any nested container,
    and so are the parameters of modules and the tensors that `f` captures.
    The report names what is left out. Random draws are replayed. The caller's
    arrays, modules, random states and settings are left as they were. If `f`
    communicates between ranks, call this on each of them.

    Args:
        f: A PyTorch or JAX function, or a module.
        args: A tuple of its arguments, which tell the framework.
        kwargs: Its keyword arguments.
        reference: A surrogate whose derivative the rule should match in
            place of that of `f`.
        argnums: The only positions to differentiate. By default all; in
            PyTorch, the tensors with `requires_grad`, if any has it.
        order: 1 to check first derivatives only.
        tolerance: The relative error to accept, as from an iterative solver.
            By default, only what rounding explains.
        explore: By default, other shapes, values and settings are tried too,
            except those that could make a compiled kernel overrun. `False`
            keeps to `args`. `True` tries everything, and makes trouble in
            another precision a failure.
        require: Checks that must pass, besides `"reverse"`.
        compile: Whether to try `torch.compile`, which is slow, or the name of
            its backend. Requiring `"jit"` implies it. JAX always tries `jit`.
        language: `"en"` or `"fr"`. By default `BOOK_LANG`, else English.
        seed: The seed of the random directions and inputs.
        progress: Whether a long run shows a progress bar. By default, only
            in a terminal or a notebook.

    Returns:
        A `Report`. In a test, write `check_rule(f, args).assert_ok()`.

    Raises:
        TypeError: If `args` is not a tuple, or holds arrays of both
            frameworks or of neither.
        ValueError: If there is nothing to differentiate, if `f` raises or
            gives NaN at `args`, or if inputs and outputs hold over 20 million
            entries.
    """
    language, kwargs = (
        chosen_language(language),
        {} if kwargs is None else kwargs,
    )
    required = (require,) if isinstance(require, str) else tuple(require)
    _validate(args, kwargs, required, order, tolerance, language)
    chosen = (
        None if argnums is None else _positions(argnums, len(args), language)
    )
    needed = [BY_NAME[name] for name in required]
    explores = explore is not False or any(c.explores for c in needed)
    checks = [check for check in CHECKS if explores or not check.explores]
    args = with_arrays(f, args)
    backend = choose(f, args, kwargs, language)
    if compile is True or not compile:
        is_required = any(not_compiled in check.skips for check in needed)
        compile = (
            "inductor" if compile or is_required or backend.TRACES else ""
        )
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    bar = tqdm(
        desc=words.PROGRESS.say(language),
        total=len(checks),
        bar_format="{desc} {bar} {n}/{total} [{elapsed}]",
        delay=PATIENCE,
        miniters=0,
        leave=False,
        disable=not progress,
    )
    options = Options(
        language,
        seed,
        order,
        tolerance or 0,
        compile,
        chosen,
        is_strict=bool(explore),
        tick=partial(bar.update, 0),
    )
    with bar, _isolated(backend, args) as modules:

        def examine() -> Report:
            call = Call(backend, modules, f, args, kwargs, reference)
            return _examined(call, options, checks, required, bar.update)

        return _under_either_loss(backend, examine)
