"""Deal problems into sheets."""

from collections import Counter
from collections.abc import Sequence

from adbook.problems.bug import Bug
from adbook.problems.chance import Chance
from adbook.problems.derive import Derivation
from adbook.problems.graph import Graph

Problem = Derivation | Graph | Bug
KINDS: dict[str, type[Problem]] = {
    "derive": Derivation,
    "graph": Graph,
    "bug": Bug,
}
TRIES = 60
NEIGHBOURS = 5  # further apart, a long sheet would run out of rules
# Whoever has read the rule of one of these has most of the other's.
RELATIVES = {
    "log-softmax": "softmax",
    "logsumexp": "softmax",
    "cross-entropy": "softmax",
    "norm": "normalise",
}


def _rules(problem: Problem) -> set[str]:
    """Return the rules that another problem of the level can do without."""
    return {
        RELATIVES.get(step.key, step.key)
        for step in problem.program.steps
        if step.operation.kind in ("elementwise", "coupled")
        or step.key == "divide"
    }


def _giveaways(problem: Problem, others: list[Problem]) -> int:
    """Count the rules that a bug would print, and a derivation ask for."""
    return sum(
        len(_rules(problem) & _rules(other))
        for other in others[-NEIGHBOURS:]
        if {type(problem), type(other)} == {Bug, Derivation}
    )


def deal(
    seed: int,
    count: int = 3,
    level: int = 2,
    kinds: Sequence[str] = tuple(KINDS),
    copies: int = 1,
) -> list[list[Problem]]:
    """Return `copies` sheets of `count` problems, of each kind in turn.

    A sheet never repeats a problem. Of `TRIES` draws, it takes the first
    that no earlier sheet has, or else the least used.
    """
    used: Counter[str] = Counter()
    sheets = []
    for copy in range(copies):
        sheet: list[Problem] = []
        for place in range(count):
            kind = kinds[place % len(kinds)]
            chance = Chance(seed, level, copy, place, kind)
            taken = {problem.identity for problem in sheet}
            titles = [problem.program.title for problem in sheet[-2:]]
            drawn: list[tuple[tuple[int, int, bool], Problem]] = []
            while len(drawn) < TRIES and (not drawn or any(drawn[-1][0])):
                new = KINDS[kind].draw(level, chance)
                if new.identity not in taken:
                    is_alike = new.program.title in titles
                    leaks = _giveaways(new, sheet)
                    drawn.append(((used[new.identity], leaks, is_alike), new))
            sheet.append(min(drawn, key=lambda pair: pair[0])[1])
            used[sheet[-1].identity] += 1
        sheets.append(sheet)
    return sheets
