"""Try points of the checker's choice, until a kind of them does not return."""

from collections.abc import Callable
from typing import TypeVar

from adbook.check.backends.watchdog import Overdue
from adbook.check.subject.problem import Problem

T = TypeVar("T")
# Kinds of point. Any other is named after the check that tries it.
SMALL, LARGE, HUGE = "small", "large", "huge"
NEGATIVE, NARROWER, WIDER = "negative", "narrower", "wider"
STEP, SHAPES = "step", "shapes"
# At these, a loop that waits for a tolerance is apt never to end.
FAR = frozenset({LARGE, HUGE, NEGATIVE, NARROWER})


def within(
    problem: Problem, kinds: set[str], where: str, action: Callable[[], T]
) -> T | None:
    """Return None if f does not return, or did not at a point of these kinds.

    `where` tells the reader of the report which point that was.
    """
    backend, record = problem.call.backend, problem.options.record
    watchdog = backend.watchdog
    if watchdog is None or backend.ranks > 1:  # ranks must stay in step
        return action()
    if kinds & record.avoided:
        record.spared += 1
        return None
    if any(found <= kinds for found in record.endless):
        record.missed += 1
        return None
    was_armed, watchdog.is_armed = watchdog.is_armed, True
    try:
        with backend.keeping_mode():
            return action()
    except Overdue:
        record.missed += 1
        record.abandoned.append(where)
        if STEP not in kinds:  # shorter ones are still worth trying
            record.endless.append(kinds)
        return None
    finally:
        watchdog.is_armed = was_armed
