import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from adbook.language import LANGUAGES
from publishing.notebooks import labs
from publishing.project import BuildError
from publishing.site.page import Page
from publishing.source import manuscript

SOURCES = labs.sources(Path(__file__).parents[3])
LAB = """\
# Lab

Welcome.

::: {.teacher}
A note.
:::

### Task

Double it.

```{python}
def f(x):
    # begin solution
    return 2 * x
    # end solution
```

```{python}
#| points: 19
assert f(1) == 2
# begin hidden tests
assert f(2) == 4
# end hidden tests
```

Why?

::: {.teacher points="1"}
Because.
:::
"""


def both(root, lab, language="en"):
    page = Page(root, SOURCES[0], language, BeautifulSoup("", "lxml"))
    teacher = labs.for_teacher(page, lab, "lab")
    return teacher, labs.for_student(page, teacher)


def text(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize(
    "secret", ["2 * x", "f(2)", "A note", "Because", "Teacher’s version"]
)
def test_only_the_teacher_sees_solutions(root, secret):
    teacher, student = both(root, manuscript.parse(LAB, "lab"))
    assert secret in text(teacher)
    assert secret not in text(student)


def test_the_student_sees_what_each_task_is_worth(root):
    _, student = both(root, manuscript.parse(LAB, "lab"))
    assert [cell.source for cell in student.cells[3:-1]] == [
        "### Task (19 points)\n\nDouble it.",
        "def f(x):\n    raise NotImplementedError",
        "assert f(1) == 2",
        "Why? *(1 point)*",
        "*Write your answer here.*",
    ]


def test_a_lab_that_is_not_out_of_twenty_is_refused(root):
    with pytest.raises(BuildError, match="has 18 points"):
        both(root, manuscript.parse(LAB.replace("19", "17"), "lab"))


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_both_languages_have_the_same_code_and_marks(root, source):
    def marked(language):
        teacher, student = both(root, manuscript.read(root, source), language)
        nbformat.validate(teacher)
        assert not re.search(
            "BEGIN|seed=|<answer|enseignant|the teacher", text(student)
        )
        return [
            (cell.metadata, cell.cell_type == "code" and cell.source)
            for cell in teacher.cells[2:]
        ]

    french, english = map(marked, LANGUAGES)
    assert french == english
