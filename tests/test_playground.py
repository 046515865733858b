"""What the page answers to the code that a reader types."""

import inspect
import json
import math
import re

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
    reply = json.loads(found)
    return reply["verdict"], reply["text"], reply


def mark(name, body, language="en"):
    names = inspect.signature(getattr(exercises, f"{name}_vjp")).parameters
    source = f"def {name}_vjp({', '.join(names)}):\n    {body}"
    return ask("deriving.grading", name, source, language)


@pytest.mark.parametrize("name", DRILLS)
def test_each_solution_is_right_and_the_empty_box_is_not(name):
    source = inspect.getsource(exercises)
    assert ask("deriving.grading", name, source)[0] == "right"
    verdict, text, _ = mark(name, "return ...")
    assert (verdict, "must return" in text) == ("wrong", True)


@pytest.mark.parametrize(
    ("name", "body", "hint"),
    [
        ("mean", "return y_bar / 3", "copied along an axis"),
        ("mean", "return y_bar * np.ones_like(x[:, :1].T)", "shape of its"),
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
        (
            "elementwise",
            "return (y_bar * 2 * x / (1 + x**2))[None]",
            "Only the",
        ),
        ("scale", "return (y_bar * x).sum(0), y_bar * w", "the order"),
        ("scale", "b = y_bar; b *= w; return b, sum(y_bar * x)", "in-place"),
        (
            "scale",
            "b = y_bar; b[:] *= w; return b, sum(y_bar * x)",
            "in-place",
        ),
        ("scale", "return y_bar * w, (y_bar * x).mean(0)", "sum or mean"),
        ("scale", "return -y_bar * w, (y_bar * x).sum(1)", "a sign"),
        (
            "quadratic",
            "return y_bar * x * x, y_bar * (a + a.T) @ x",
            "product",
        ),
        ("mean", "return y_bar[:, None] / 3 + 0 * x", "other values"),
        ("cumsum", "return [[1], [2, 3]]", "must return x_bar"),
        ("cumsum", "y_bar.cumsum()", "must return x_bar"),
    ],
)
def test_a_mistake_gets_the_hint_for_its_kind(name, body, hint):
    verdict, text, _ = mark(name, body)
    assert verdict == "wrong"
    assert hint in text


def test_the_entry_that_differs_is_named_in_the_reader_s_language():
    body = "return np.cumsum(y_bar[::-1])[::-1] + [0, y_bar[0], 0]"
    assert mark("cumsum", body, "fr")[1].startswith("Faux. x_bar[1] vaut ")


@pytest.mark.parametrize(
    "body",
    [
        "return [y_bar[i:].sum() for i in range(len(x))]",
        "return (np.cumsum(y_bar[::−1])[::−1],)",
        "return np.cumsum(y_bar[::-1])[::-1], None",
        "x[:] = 0\r\n\treturn np.cumsum(y_bar[::-1])[::-1].astype(“f4”)",
    ],
)
def test_a_right_answer_is_accepted_however_it_is_typed(body):
    assert mark("cumsum", body)[0] == "right"


def test_a_right_answer_that_overwrites_its_input_is_warned():
    verdict, text, _ = mark(
        "cumsum", "x[:] = y_bar[::-1]; return x.cumsum()[::-1]"
    )
    assert (verdict, "changes x in place" in text) == ("right", True)


def test_a_function_with_other_arguments_is_told_which_to_take():
    text = ask("deriving.grading", "scale", "  def scale_vjp(g): pass")[1]
    assert text.endswith("arguments y_bar, x, w.")


@pytest.mark.parametrize(
    ("body", "shown", "marked"),
    [
        ("return 1 + y_bar @ np.ones(7)", "length 7", "y_bar @ np.ones(7)"),
        ("é = np.dot(x, np.ones(7))", "length 7", "np.dot(x, np.ones(7))"),
        ("return x + np.ones(7)", "(3,) and (7,)", "x + np.ones(7)"),
        ("return x.sum(1, keepdims=True)", "no axis 1", None),
        ("return x.sum(dim=0)", "named dim", "x.sum(dim=0)"),
        ("return x.unsqueeze(0)", "no attribute unsqueeze", "x.unsqueeze"),
        ("return x.reshape(7)", "wrong shape", "x.reshape(7)"),
        ("return x.sum * 2", "parentheses", "x.sum * 2"),
        ("return x[7]", "index", "x[7]"),
        ("return x ^ 2", "**", "x ^ 2"),
        ("return np.linalg.inv(x)", "square", "np.linalg.inv(x)"),
        ("if x > 0: pass", "np.where", None),
        ("return exp(x)", "Did you mean np.exp?", "exp"),
        ("return ybar", "Did you mean y_bar?", "ybar"),
        ("return torch.flip(x)", "Use NumPy", "torch"),
        ("z += 1", "z is used before", "z"),
        ("import nothing", "nothing is not available", "import nothing"),
        ("return (", "no partner", "("),
        ("é = x × 2", "character ×", "×"),
        ("return 2x", "2 * x", None),
        ("for i in x", "colon", None),
        ("for i in x: pass;;", "syntax", ";"),
        ("  return x\n return x", "indentation", None),
        ("raise SystemExit", "exits Python", "raise SystemExit"),
        ("return cumsum_vjp(y_bar, x)", "calling itself", None),
        ("while 1 > 0: pass", "endless", "1 > 0"),
    ],
)
def test_an_error_is_explained_and_located_in_each_language(
    body, shown, marked
):
    verdict, text, reply = mark("cumsum", body)
    assert (verdict, text[:13]) == ("error", "Error on line")
    assert shown in text
    assert "".join(reply["excerpt"]).strip() == body.split("\n")[-1].strip()
    assert marked in (None, reply["excerpt"][1])
    french = mark("cumsum", body, "fr")[1]
    assert french.startswith("Erreur à la ligne")
    assert not re.search(r"Error|anglais|\b(the|is|not)\b", french)


def test_printing_is_shown_once_and_bounded():
    assert mark("cumsum", "print('ab'); return x")[2]["printed"] == "ab"
    printed = mark("cumsum", "print('ab' * 9999); return x")[2]["printed"]
    assert printed == "ab" * 2000


def test_both_engines_give_the_exact_gradient():
    slope = 1 / math.cosh(1) ** 2
    exact = f"∂f/∂x = {2 * slope + 2:.5f}; ∂f/∂y = {slope / 2 + 0.25:.6f}"
    text = ask("graph.playground", "", START)[1]
    lines = text.replace("\xa0", " ").splitlines()
    assert [line.split(": ")[1] for line in lines[1:4]] == [exact] * 3


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("point = 1", "named f"),
        ("def f(x): return x", "one number per argument"),
        ("def f(x): return x, x\npoint = 1", "must return one number"),
        ("def f(x): return x**2\npoint = 1", "+, -, * and tanh"),
        ("def f(x): return x**2\npoint = 1", "no powers"),
        ("def f(x): return x / 2\npoint = 1", "cannot divide"),
        ("def f(x): return sin(x)\npoint = 1", "sin is not among"),
        ("import math\nf = lambda x: math.sin(x)\npoint = 1", "not among"),
        ("def f(x): return max(x, 0)\npoint = 1", "cannot compare"),
        ("def f(x): return x\npoint = 1, 2", "one number per argument"),
    ],
)
def test_a_function_that_the_engines_cannot_run_says_why(source, shown):
    assert shown in ask("graph.playground", "", source)[1]
