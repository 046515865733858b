"""Run checks in order, each only if those that it needs allow."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from adbook.check import blame
from adbook.check.checks.check import Check
from adbook.check.finding import Finding
from adbook.check.numerics.probe import Probe
from adbook.check.numerics.tolerances import MOST_RESIDUE, REPEATABLE
from adbook.check.subject.modes import FORWARD, REVERSE
from adbook.check.subject.problem import Problem
from adbook.check.text.causes import Cause

REPEATS = 8  # calls that must agree, for a function to count as repeatable
LATER = Finding("skipped", Cause.FIRST_ORDER)


def _is_repeatable(problem: Problem) -> bool:
    whole, y = problem.whole, problem.outputs.point
    noise = min(REPEATABLE * problem.epsilon, MOST_RESIDUE) * np.abs(y).max()
    # A traceable f has already given the same outputs when compiled.
    count = 1 if problem.call.is_traceable else REPEATS
    again = (whole.outputs.pack(whole.f(*whole.xs())) for _ in range(count))
    return all(np.abs(other - y).max() <= noise for other in again)


class Runner:
    """Runs checks on a problem.

    Attributes:
        findings: The outcome of each check.
        failing: Where the first check that explores failed, or else the
            problem itself if any check did.
    """

    def __init__(self, problem: Problem, required: Collection[Check]):
        self.problem, self.required = problem, required
        self.probe, self.record = Probe(problem.whole), problem.options.record
        self.findings: dict[Check, Finding] = {}
        self.failing: Problem | None = None

    @property
    def is_wrong_at_first_order(self) -> bool:
        found = (self.record.by_modes.get((m,)) for m in (REVERSE, FORWARD))
        return any(f and f.status == "fail" for f in found)

    def _without_running(self, check: Check) -> Finding | None:
        """Return a check's outcome, if the others settle it."""
        for skip in check.skips:
            if reason := skip(self.problem):
                return Finding("skipped", reason)
        reverse = self.record.by_modes.get((REVERSE,))
        if reverse and reverse.cause in blame.OVERRIDING:
            return LATER
        if check.explores and self.is_wrong_at_first_order:
            return LATER
        for needed in check.needs:
            found = self.findings[needed]
            if found.status == "unsupported" and needed.transforms:
                return found
            is_wrong = found.status == "fail" and (
                check.modes or check.explores
            )
            if found.error or is_wrong:
                return LATER
            if check.explores and needed.transforms and found.status != "pass":
                is_risky = found.cause is Cause.KERNEL
                return (
                    found
                    if is_risky
                    else Finding("skipped", Cause.NOT_APPLICABLE)
                )
        is_risky = check.may_overrun and self.problem.options.may_overrun
        if is_risky and check not in self.required:
            return Finding("skipped", Cause.KERNEL)
        return None

    def _run(self, check: Check) -> Finding:
        self.record.failed_at = None
        self.problem.collect_garbage()
        found = blame.on_all(check, self.probe)
        for prior in map(self.findings.__getitem__, check.needs):
            is_excused = (
                prior.status == "upstream" or prior.cause is Cause.BY_DESIGN
            )
            if is_excused and check.transforms and found.is_mismatch:
                found = prior
        if found.status == "fail" and self.failing in (None, self.problem):
            self.failing = self.record.failed_at or self.problem
        return found

    def _explained(self, check: Check) -> Finding:
        """Return a failure with the cause of the check that explains it."""
        found = self.findings[check]
        # These causes say more, and so does an error raised by a derivative.
        is_known = found.cause in (Cause.NOT_FINITE, Cause.FROZEN)
        if found.status != "fail" or is_known or (found.error and check.modes):
            return found
        by_function = {c.run: finding for c, finding in self.findings.items()}
        for root in map(by_function.__getitem__, check.explained_by):
            if root.status == "fail" and not root.condition:
                return replace(found, cause=root.cause, digits=None)
        return found

    def run(self, checks: Sequence[Check], done: Callable[[], object]) -> None:
        if not _is_repeatable(self.problem):
            self.findings = dict.fromkeys(
                checks, Finding("skipped", Cause.RANDOM)
            )
            return
        for check in checks:
            found = self._without_running(check) or self._run(check)
            self.findings[check] = found
            if check.modes:
                self.record.by_modes[check.modes] = found
            done()
        self.findings = {check: self._explained(check) for check in checks}
