"""Judge the rule at other points, cheaply where all is well."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.linalg import norm

from adbook.check import blame
from adbook.check.checks.accuracy import derivative
from adbook.check.checks.check import Check
from adbook.check.checks.diagnosis import curvature
from adbook.check.finding import PASS, Finding
from adbook.check.numerics import tolerances
from adbook.check.numerics.baseline import Baseline
from adbook.check.numerics.probe import Probe
from adbook.check.numerics.tolerances import SINGLE, is_half
from adbook.check.subject.errors import attempt
from adbook.check.subject.modes import FORWARD, REVERSE, Modes
from adbook.check.subject.problem import Problem
from adbook.check.text import words
from adbook.check.text.causes import Cause

NOTHING = Finding("skipped", Cause.NOT_APPLICABLE)
# These say more than the kind of input that revealed them.
SPECIFIC = Cause.NOT_FINITE, Cause.NEAR_MISS, Cause.VALUE_CHANGES


@dataclass(frozen=True)
class Trial:
    """A point at which to judge the rule.

    Attributes:
        problem: The problem at that point, or None if f refuses it.
        condition: What sets the point apart, in words.
        is_harsh: Whether f may be rough there. An error then counts only
            once f is known to be smooth.
        order: The highest order to judge.
        names_culprit: Whether to narrow a failure down to one array.
    """

    problem: Problem | None
    condition: str = ""
    is_harsh: bool = False
    order: int = 1
    names_culprit: bool = False


def _checks(trial: Trial, probe: Probe) -> list[Check]:
    """List the modes that the rule has, and one nesting if it is wanted."""
    known = probe.options.record.by_modes
    chosen: list[Modes] = [(REVERSE,)]
    if known[FORWARD,].status in ("pass", "fail"):
        chosen.append((FORWARD,))
    if trial.order == 2 and not is_half(probe.precision):
        nested = (
            m for m in known if len(m) == 2 and known[m].status == "pass"
        )
        chosen += list(nested)[:1]
    return [
        Check("", derivative, m, alone=np.inf, transforms=m != (REVERSE,))
        for m in chosen
    ]


def _quick(epsilon: float) -> tuple[float, float]:
    if epsilon < SINGLE:
        return tolerances.QUICK_IN_DOUBLE
    is_coarse = is_half(epsilon)
    return (
        tolerances.QUICK_IN_HALF if is_coarse else tolerances.QUICK_IN_SINGLE
    )


def _is_plainly_right(probe: Probe, checks: list[Check]) -> bool:
    """Say whether one central difference agrees with every mode."""
    part, step = probe.part, _quick(probe.epsilon)[0]
    own_step, slack = _quick(probe.problem.epsilon)
    slack = max(slack, probe.options.tolerance)
    u, v = part.cotangent(1), probe.random(probe.wide(), 0)
    slope, floor = probe.slope(u, v, step), tolerances.FLAT * norm(u)
    for check in checks:
        claim, expected = part.terms(check.modes, u, v), slope
        if len(check.modes) == 2:
            expected = curvature(probe, u, v, own_step)
        allowed = slack * norm(claim) + floor
        if not (
            np.isfinite(allowed) and abs(claim.sum() - expected) <= allowed
        ):
            return False
        floor = max(floor, allowed)
    return True


def _is_beyond_reach(probe: Probe, origin: Probe, found: Finding) -> bool:
    """Say whether the true derivative may be too large to compute here."""
    part = probe.part
    growth = np.abs(probe.y).max() / max(np.abs(origin.y).max(), 1)
    if found.cause is Cause.NOT_FINITE:
        slopes = probe.directions[0].found.orders[1].value
        is_large = np.abs(slopes).max() > np.finfo("float16").max / 100
        overflows = is_large and is_half(probe.problem.epsilon)
        return bool(overflows or growth > tolerances.BLOW_UP)
    if growth < tolerances.SAFETY or not found.is_mismatch:
        return False
    # In a simulation that blows up, the last digit of x changes the gradient.
    step = tolerances.FEW_ROUNDINGS * probe.problem.epsilon
    a, b = (
        part.reverse(part.cotangent(1), part.x * (1 + k * step))
        for k in (1, 2)
    )
    return not norm(a - b) <= tolerances.EXTREME_SLACK_IN_DOUBLE * norm(a)


def _is_plain(problem: Problem) -> bool:
    """Say whether f has neither a custom rule nor a branch to be at fault."""
    backend, whole = problem.call.backend, problem.whole
    has_none = blame.ask(backend.rules, whole) == set()
    return has_none and not blame.ask(backend.branches, whole)


def _judged(trial: Trial, problem: Problem, origin: Probe) -> Finding | None:
    baseline = Baseline(problem, widens=origin.baseline.is_widened)
    probe, checks = Probe(problem.whole, baseline), _checks(trial, origin)
    probe.epsilon = max(probe.epsilon, origin.epsilon)
    if is_right := attempt(lambda: _is_plainly_right(probe, checks)):
        return PASS
    if is_right is None and not trial.is_harsh:
        found = blame.on_part(checks[0], probe)
        if found.status == "fail" and found.error:
            return found
    # Kinks that crowd round a tiny input pass for a coarser precision.
    if probe.obstacle or probe.precision > origin.precision:
        return None
    outcomes = []
    for check in checks:
        outcomes.append(found := blame.on_part(check, probe))
        if found.status != "fail":
            continue
        is_unfair = attempt(lambda: _is_beyond_reach(probe, origin, found))  # noqa: B023
        if is_unfair or not probe.is_additive():
            return None
        if trial.names_culprit and found.is_mismatch:
            alone = blame.on_all(check, probe)
            found = alone if alone.is_mismatch else found
        if len(check.modes) == 2:
            found = replace(found, condition=problem.say(words.SECOND_ORDER))
        is_lenient = len(check.modes) == 2 or not problem.options.is_strict
        if is_lenient and _is_plain(problem):
            return replace(
                found, status="upstream", cause=Cause.UPSTREAM_POINT
            )
        return found
    return PASS if outcomes[0].status == "pass" else None


def judge(trial: Trial, origin: Probe) -> Finding | None:
    """Return a pass, a failure, or None if the point can tell nothing."""
    if trial.problem is None:
        return None
    found = _judged(trial, trial.problem, origin)
    origin.problem.collect_garbage()
    origin.options.record.points += found is not None
    return found


def fails(trial: Trial, origin: Probe) -> bool:
    found = judge(trial, origin)
    return found is not None and found.status != "pass"


def reported(trial: Trial, origin: Probe, cause: Cause) -> Finding:
    """Return the finding for a trial that fails, and note where it does."""
    found = judge(replace(trial, names_culprit=True), origin)
    if found is None or found.status == "pass":  # f is not repeatable
        return NOTHING
    is_specific = found.cause in SPECIFIC and cause is not Cause.SHAPE
    if found.status == "fail" and not is_specific:
        found = replace(found, cause=cause, digits=None)
    origin.options.record.failed_at = trial.problem
    is_second = found.condition == origin.problem.say(words.SECOND_ORDER)
    prefix = f"{found.condition} " if is_second else ""
    return replace(found, condition=prefix + trial.condition)


def first_failure(
    trials: Iterable[Trial],
    origin: Probe,
    cause: Cause,
    shrink: Callable[[Trial, Probe], Trial] = lambda trial, _: trial,
) -> Finding:
    record, before = origin.options.record, origin.options.record.points
    for trial in trials:
        if fails(trial, origin):
            return reported(shrink(trial, origin), origin, cause)
    return PASS if record.points > before else NOTHING
