"""Sheets are fair, reproducible, and keep their key to themselves."""

import re

import numpy as np
import pytest

from adbook.problems import document, families, notation
from adbook.problems.command import papers
from adbook.problems.sheets import deal

levels = pytest.mark.parametrize("level", families.LEVELS)


@levels
def test_sheets_of_a_level_have_the_same_blueprint(level):
    for scalar in False, True:
        assert len({p.workload for p in families.programs(level, scalar)}) == 1
    blueprints = {
        tuple(
            tuple(sorted(part.marks for part in question.answer))
            for text in papers(seed, 3, level, "en")[0].texts
            for question in text.questions
        )
        for seed in range(30)
    }
    assert [sum(map(sum, one)) for one in blueprints] == [20]


@levels
def test_no_two_of_forty_students_share_a_problem(level):
    sheets = deal(7, level=level, copies=40)
    assert len({one.identity for sheet in sheets for one in sheet}) == 120


@levels
def test_a_bug_prints_no_relative_of_a_rule_to_derive(level):
    groups = [
        {"softmax", "log-softmax", "logsumexp", "cross-entropy"},
        {"norm", "normalise"},
        *({key} for key in ("divide", "tanh", "sigmoid", "layer-norm")),
    ]
    for sheet in deal(2, 2, level, ("derive", "bug"), copies=20):
        asked, shown = ({s.key for s in p.program.steps} for p in sheet)
        assert not [keys for keys in groups if keys & asked and keys & shown]


def test_a_sum_earns_less_than_a_solve_or_a_normalisation():
    [[problem]] = deal(0, 1, 3)
    parts = problem.text("en").questions[1].answer
    kinds = [step.operation.kind for step in problem.program.steps[::-1]]
    marks = {k: part.marks for k, part in zip(kinds, parts, strict=False)}
    assert marks["sum"] < marks["system"] == marks["coupled"]


def test_a_sheet_defines_the_inner_product_that_it_asks_for():
    sheet = document.source(papers(0, 1, 1, "en"), "en")
    assert "The inner product $⟨u, v⟩$" in sheet


def test_a_student_added_at_the_end_changes_no_other_sheet():
    def identities(copies):
        return [[p.identity for p in s] for s in deal(3, copies=copies)]

    assert identities(5)[:4] == identities(4)


@levels
def test_both_languages_print_the_same_mathematics(level):
    def formulas(seed, language):
        text = document.source(papers(seed, 3, level, language), language, "x")
        found = re.findall(r"\$.*?\$", text, re.DOTALL)
        # A sentence may name its symbols in another order.
        return sorted(found), [one for one in found if one.startswith("$ ")]

    for seed in range(5):
        assert formulas(seed, "fr") == formulas(seed, "en")


@levels
def test_a_sheet_holds_neither_its_answers_nor_its_seed(level):
    made = papers(918273645, 6, level, "fr")
    sheet, key = document.source(made, "fr"), document.source(made, "fr", "x")
    assert "918273645" not in sheet
    for text in made[0].texts:
        for part in (p for one in text.questions for p in one.answer):
            assert part.text in key
            assert part.text not in sheet


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("outer(x_bar, x)", "macron(x) x^(⊤)"),
        ("solve(A.T, x) / (1 + x**2)", r"(A^(-⊤) x) \/ (1 + x^(2))"),
        ("inner(x, x_dot) / norm(x)", r"⟨x, dot(x)⟩ \/ norm(x)"),
        ("x * (x - mean(exp(x)))", 'x ⊙ (x - op("mean")(exp(x)))'),
    ],
)
def test_typst_says_what_the_formula_says(source, written):
    x = np.ones(2)
    values = {"A": np.eye(2), "x": x, "x_dot": x, "x_bar": x}
    assert notation.expression(source, values) == written
