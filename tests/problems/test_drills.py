"""Another problem, as the page asks for it."""

import json
import subprocess
import sys

import pytest

from adbook.playground import answer
from adbook.problems import drills, families, listings


@pytest.fixture(autouse=True)
def _keep_the_language(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "en")


def verdict(name, source):
    return json.loads(answer(drills.__name__, name, source, "en"))["verdict"]


@pytest.mark.parametrize("level", families.LEVELS)
def test_the_grader_accepts_every_solution_and_nothing_else(level):
    for i, program in enumerate(families.programs(level)):
        right = listings.solution(program, "fr")
        assert verdict(program.name, right) == "right"
        if i % 10 == 0:
            wrong = right.replace("return ", "return 2 * ")
            assert verdict(program.name, wrong) == "wrong"
            assert verdict(program.name, listings.start(program)) == "wrong"


def test_a_problem_that_is_gone_says_so():
    assert "ask for another" in answer(drills.__name__, "gone", "", "en")


def test_another_problem_needs_numpy_alone():
    script = (
        "import sys; sys.modules.update(scipy=None, typst=None, tqdm=None);"
        "from adbook.problems.drills import another;"
        "print(another('design', 'design'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script])
    assert "np.linalg.solve" in json.loads(printed)["problem"]["code"]
