"""What a row of the table says of a check."""

from collections.abc import Callable
from dataclasses import dataclass

from adbook.check.finding import Finding
from adbook.check.subject.modes import Modes
from adbook.check.subject.problem import Problem
from adbook.check.text.causes import Cause

Run = Callable[..., Finding]  # takes a probe, then the check's modes
Skip = Callable[[Problem], Cause | None]


@dataclass(frozen=True, eq=False)
class Check:
    """A function that judges a probe, and when to run it.

    Attributes:
        name: Its key in a report.
        modes: Those that it holds to finite differences, the outer one first.
        needs: The checks that must have run without an error.
        skips: Each gives a reason not to run it on a problem, or None.
        alone: Up to how many arrays it also looks at each alone.
        transforms: Whether a rule or the framework may refuse it.
        explores: Whether `explore=False` leaves it out.
        may_overrun: Whether it gives a kernel other sizes, dtypes or indices.
        raised: The cause of an error that nothing else explains.
        explained_by: The functions of checks whose failure explains its own.
    """

    name: str
    run: Run
    modes: Modes = ()
    needs: tuple["Check", ...] = ()
    skips: tuple[Skip, ...] = ()
    alone: float = 0
    transforms: bool = False
    explores: bool = False
    may_overrun: bool = False
    raised: Cause = Cause.RAISED
    explained_by: tuple[Run, ...] = ()
