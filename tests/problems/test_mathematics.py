"""What the generator sets is right, and a wrong formula stops it."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from adbook.book.rules.verify import WrongFormula
from adbook.problems import checks, families, notation
from adbook.problems.bug import Bug
from adbook.problems.chance import Chance
from adbook.problems.derive import Derivation
from adbook.problems.graph import Graph
from adbook.problems.mistakes import SLIPS, mistakes
from adbook.problems.operations import OPERATIONS

pytestmark = pytest.mark.parametrize("level", families.LEVELS)


def fresh(level, key):
    """Return a program that uses an operation, with nothing cached."""
    made = (p for f in families.ARRAYS[level] for p in f.programs())
    return next(p for p in made if key in [step.key for step in p.steps])


def test_every_derivation_passes_its_checks(level):
    for program in families.programs(level):
        assert Derivation(level, program).text("fr").marks == 8


def test_no_cotangent_is_zero_or_free_of_the_point(level):
    for program in families.programs(level):
        one = checks.check(program, checks.random_values(program, 1))
        seed = {f"{program.output}_bar": one[f"{program.output}_bar"]}
        two = checks.check(program, checks.random_values(program, 2) | seed)
        bars = [f"{x}_bar" for x in program.variables]
        assert all(abs(one[bar]).max() > 1e-4 for bar in bars)
        assert not any(checks.agree(one[bar], two[bar]) for bar in bars)


@pytest.mark.parametrize("field", ["jvp", "vjp", "working", "middle"])
def test_a_wrong_formula_is_never_printed(level, field, monkeypatch):
    operation = OPERATIONS["tanh"]
    wrong = {
        "jvp": "y_dot = y * x_dot",
        "vjp": "x_bar = y * y_bar",
        "working": "y_dot = y * x_dot",
        "middle": "inner(y_bar, x_dot)",
    }
    change = {field: wrong[field]}
    if field in ("jvp", "vjp"):
        change = {"entry": replace(operation.entry, **change)}
    monkeypatch.setitem(OPERATIONS, "tanh", replace(operation, **change))
    with pytest.raises(WrongFormula, match="finite differences"):
        Derivation(level, fresh(level, "tanh")).text("en")


def test_every_mistake_is_wrong_and_can_be_printed(level):
    for program in families.programs(level):
        with pytest.MonkeyPatch.context() as patch:
            for axis in "mnp":
                patch.setitem(checks.SIZES, axis, 6)
            values = checks.random_values(program)
        values = checks.run((*program.value, *program.vjp), values)
        for mistake in mistakes(program):
            found = checks.evaluate(mistake.wrong, values)
            right = values[f"{mistake.name}_bar"]
            assert np.shape(found) == np.shape(right)
            assert not checks.agree(found, right), mistake
            assert notation.expression(mistake.wrong, values)
    for key, slips in SLIPS.items():
        assert all(old in OPERATIONS[key].entry.vjp for old, _, _ in slips)


def test_a_bug_is_one_line_and_shows_in_the_table(level):
    for seed in range(25):
        bug = Bug.draw(level, Chance(seed))
        assert len(set(bug.rule) - set(bug.program.vjp)) == 1
        rows = [
            row.rstrip("),").split(", ")
            for row in bug.text("en").statement.splitlines()
            if row.startswith("  [$macron")
        ]
        pairs = zip(bug.program.variables, rows, strict=True)
        assert [x for x, row in pairs if row[1] != row[2]] == bug.spoilt != []


def test_a_bug_that_changes_nothing_is_refused(level):
    bug = Bug.draw(level, Chance(0))
    right = dict(bug.program.vjp)[f"{bug.mistake.name}_bar"]
    harmless = replace(bug, mistake=replace(bug.mistake, wrong=right))
    with pytest.raises(WrongFormula):
        harmless.text("en")


def test_a_graph_prints_small_exact_derivatives(level):
    for seed in range(25):
        graph = Graph.draw(level, Chance(seed))
        backward = graph.text("en").questions[2].answer[0].text
        point = {x: float(v) for x, v in graph.point.items()}
        values = checks.run(graph.program.value, point)
        rows = backward.splitlines()[1:]
        for (name, _), row in zip(graph.program.vjp, rows, strict=True):
            last = row.split("= ")[-1].replace("\\", "").strip(" $")
            printed, node = Fraction(last), name.removesuffix("_bar")
            slope = checks.cotangent(graph.program, values, node)
            assert float(printed) == pytest.approx(slope, abs=1e-5)
            assert 0 < abs(printed.numerator) < 100
            assert printed.denominator in (1, 2, 4)
