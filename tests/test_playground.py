"""What the page answers to the code that a reader types."""

import inspect
import json
import math

import pytest

from adbook.book.deriving.drills import DRILLS
from adbook.book.graph.playground import START
from adbook.examples.matrices import exercises
from adbook.playground import answer


@pytest.fixture(autouse=True)
def _restore_language(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "en")


def ask(module, name, source, language="en"):
    found = answer(f"adbook.book.{module}", name, source, language)
    return tuple(json.loads(found).values())


def mark(name, body, language="en"):
    names = inspect.signature(getattr(exercises, f"{name}_vjp")).parameters
    source = f"def {name}_vjp({', '.join(names)}):\n    {body}"
    return ask("deriving.grading", name, source, language)


@pytest.mark.parametrize("name", DRILLS)
def test_each_solution_is_right_and_the_empty_box_is_not(name):
    source = inspect.getsource(exercises)
    assert ask("deriving.grading", name, source)[0] == "right"
    verdict, text = mark(name, "return ...")
    assert (verdict, "must return" in text) == ("wrong", True)


@pytest.mark.parametrize(
    ("name", "body", "hint"),
    [
        ("mean", "return y_bar / 3", "Hint: shape"),
        ("mean", "return y_bar[:, None] + 0 * x", "is 3.00 times"),
        ("scale", "return y_bar * w, y_bar * x", "missing sum"),
        ("scale", "return y_bar * w", "must return x_bar, w_bar"),
        ("gram", "return (y_bar + y_bar.T) @ x.T", "transpose"),
        ("gram", "return 2 * x @ y_bar", "transpose"),
        (
            "quadratic",
            "return y_bar * np.outer(x, x), 2 * y_bar * a @ x",
            "transpose",
        ),
        ("cumsum", "return np.cumsum(y_bar)", "transpose"),
        ("diff", "return np.diff(np.pad(y_bar, 1))", "a sign"),
        ("diff", "return np.convolve(y_bar, [1, 1])", "a sign"),
        (
            "log_softmax",
            "return y_bar + y_bar.sum() * np.exp(x) / np.exp(x).sum()",
            "a sign",
        ),
        ("embedding", "x *= 0; x[index] += y_bar; return x", "missing sum"),
        ("elementwise", "return 2 * x / (1 + x**2)", "doubling"),
        ("elementwise", "return y_bar * np.nan", "division by zero"),
        ("elementwise", "return y_bar / (1 + x**2)", "each term"),
    ],
)
def test_a_mistake_gets_the_hint_for_its_kind(name, body, hint):
    verdict, text = mark(name, body)
    assert verdict == "wrong"
    assert hint in text


def test_the_entry_that_differs_is_named_in_the_reader_s_language():
    body = "return np.cumsum(y_bar[::-1])[::-1] + [0, y_bar[0], 0]"
    assert mark("cumsum", body, "fr")[1].startswith("Faux. x_bar[1] vaut ")


@pytest.mark.parametrize(
    "body",
    [
        "return [y_bar[i:].sum() for i in range(3)]",
        "return (np.cumsum(y_bar[::−1])[::−1],)",
        "x[:] = 0\r\n\treturn np.cumsum(y_bar[::-1])[::-1].astype(“f4”)",
    ],
)
def test_a_right_answer_is_accepted_however_it_is_typed(body):
    assert mark("cumsum", body)[0] == "right"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return y_bar @ np.ones(7)", "line 2, in cumsum_vjp"),
        ("return (", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("return cumsum_vjp(y_bar, x)", "RecursionError"),
    ],
)
def test_an_error_shows_the_reader_s_lines_alone(body, shown):
    verdict, text = mark("cumsum", body)
    assert verdict == "error"
    assert shown in text
    assert "adbook" not in text


def test_printing_is_shown_and_bounded():
    _, text = mark("cumsum", "print('ab' * 9999); return x")
    assert "abab" in text
    assert len(text) < 5000


def test_both_engines_give_the_exact_gradient():
    slope = 1 / math.cosh(1) ** 2
    exact = f"{2 * slope + 2:.5f}  {slope / 2 + 0.25:.6f}"
    lines = ask("graph.playground", "", START)[1].splitlines()
    assert [line.split(": ")[1] for line in lines[1:4]] == [exact] * 3


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("point = 1", "named f"),
        ("def f(x): return x", "one number per argument"),
        ("def f(x): return x, x\npoint = 1", "must return one number"),
        ("def f(x): return x**2\npoint = 1", "+, -, * and tanh"),
    ],
)
def test_a_function_that_the_engines_cannot_run_says_why(source, shown):
    assert shown in ask("graph.playground", "", source)[1]
