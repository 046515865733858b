"""The labs' checks accept the teacher's answers, and refuse wrong ones."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.optimize import minimize

from adbook.book.labs import matern as lab_matern

LABS = Path(__file__).parents[2] / "chapters" / "labs"
SOLUTION = re.compile(r"# begin solution.*?# end solution", re.S)


def cells(lab):
    text = (LABS / f"{lab}.qmd").read_text("utf-8")
    return re.findall(r"^```\{python\}\n(.*?)^```", text, re.S | re.M)


TASKS = [
    (lab, re.match(r"checks\.(\w+)", cell)[1])
    for lab in ("rules", "matern", "hmm")
    for cell in cells(lab)
    if cell.startswith("checks.")
]


@cache
def solved(lab, count):
    """Return what a lab defines in its set-up and its next `count` cells."""
    namespace = dict(solved(lab, count - 1)) if count else {"__name__": "lab"}
    cell = cells(lab)[count]
    if count == 0 or SOLUTION.search(cell):
        exec(cell, namespace)
    return namespace


def attempt(lab, check, edit=lambda cell: cell):
    """Run a task, edited, and its check, after the teacher's earlier ones."""
    found = cells(lab)
    at = next(i for i, c in enumerate(found) if f"checks.{check}(" in c)
    namespace = dict(solved(lab, at - 2))
    for cell in edit(found[at - 1]), found[at]:
        exec(cell, namespace)
    return namespace


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "en")


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "check"), TASKS)
def test_the_teachers_answer_passes(lab, check, capsys):
    attempt(lab, check)
    assert capsys.readouterr().out.splitlines()[-1].startswith("✓")


@pytest.mark.parametrize(("lab", "check"), TASKS)
def test_an_untouched_task_fails_in_french(lab, check, monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "fr")
    with pytest.raises(AssertionError, match="À faire"):
        attempt(
            lab, check, lambda c: SOLUTION.sub("raise NotImplementedError", c)
        )


# The check, the edits that make the answer wrong, and words of the hint.
WRONG_RULES = [
    ("jvp", {", keepdims=True": ""}, "lost its axis"),
    ("jvp", {"-1, keepdims=True": ""}, "whole batch"),
    ("jvp", {"x_dot - (": "x_dot + ("}, "wrong sign"),
    ("jvp", {".sum(-1, keepdims=True)": ""}, "only the diagonal"),
    ("jvp", {"(p * x_dot)": "x_dot"}, "weighted by p"),
    ("jvp", {"(p * x_dot)": "p * x_dot"}, "This is the VJP"),
    ("jvp", {"np.exp(log_softmax(x))": "log_softmax(x)"}, "in place of p"),
    ("jvp", {"return ": "return p * (", "True)": "True))"}, "of the softmax"),
    ("jvp", {"return ": "return 3 * "}, "The same number"),
    ("jvp", {"return x_dot -": "x_dot -"}, "return"),
    (
        "jvp",
        {"log_softmax(x))": "x) / np.exp(x).sum(-1)[..., None]"},
        "overflows",
    ),
    ("vjp", {"p * y_bar.sum": "(p * y_bar).sum"}, "Transpose"),
    ("vjp", {" * y_bar.sum(-1, keepdims=True)": ""}, "not always 1"),
    (
        "vjp",
        {"return y_bar -": "y_bar -=", "True)": "True); return y_bar"},
        "overwrites",
    ),
    ("adjoint_gap", {"abs(a - b)": "0"}, "No gap"),
    ("adjoint_gap", {"abs(a - b)": "(a - b)"}, "absolute values"),
    ("adjoint_gap", {" / (abs(a) + abs(b))": ""}, "Divide the gap"),
    ("taylor_order", {"- h * jvp": "- jvp"}, "multiply the JVP by h"),
    ("taylor_order", {"np.log2": "np.log"}, "logarithm in base 2"),
    ("taylor_order", {"remainder(h) / remainder(h / 2)": "4"}, "instead of"),
    ("counterexample", {"1.0, 1.0, 0.0": "0.5, 0.5, 0.0"}, "is right at"),
    (
        "torch_reverse",
        {"(output)": "(output.exp())", "y.exp()": "y"},
        "second order",
    ),
    ("torch_reverse", {"(torch.autograd.Function)": ""}, "subclass"),
    ("torch_forward", {"(y.exp() * x_dot)": "y.exp() * x_dot"}, "is the VJP"),
    ("torch_forward", {"ctx.save_for_backward(output)": ""}, "code fails"),
    ("jax_forward", {"y = with_jvp": "y = outside"}, "not `outside`"),
    ("jax_forward", {"return y,": "return x,"}, "value"),
    (
        "jax_forward",
        {"# end solution": "\nwith_jvp = jax.nn.log_softmax"},
        "custom_jvp",
    ),
    ("jax_reverse", {"y = with_vjp": "y = outside"}, "not `outside`"),
    (
        "jax_reverse",
        {"with_vjp.defvjp(forward, backward)": "with_vjp = with_jvp"},
        "custom_vjp",
    ),
]
WRONG_MATERN = [
    ("quadrature", {"0.5, 1": "1, 1"}, "half weight"),
    ("quadrature", {"np.sinh": "np.cosh"}, "cosh becomes sinh"),
    ("wrapper", {', vmap_method="broadcast_all"': ""}, "vmap"),
    ("wrapper", {"result, nu, x": "result, x, nu"}, "order"),
    ("rule", {"in_nu * nu_dot + ": ""}, "Two terms"),
    ("rule", {"m + 1": "1"}, "next member"),
    ("rule", {"in_x = -": "in_x = "}, "sign is wrong"),
    ("rule", {"in_nu = family": "in_nu = outside"}, "Second order"),
    ("rule", {"def bessel_k": "family = outside\ndef bessel_k"}, "custom_jvp"),
    ("correlation", {"jnp.where(u == 0, 1.0, u)": "u"}, "NaN"),
    (
        "correlation",
        {"return ": "return (nu == 0.5) * jnp.exp(-u) + (nu != 0.5) * "},
        "special case",
    ),
    ("loss", {" * jnp.eye(len(z))": ""}, "diagonal"),
    ("loss", {"(nu, d": "(jax.lax.stop_gradient(nu), d"}, "gradient"),
    ("loss", {"return -": "return "}, "change its sign"),
    ("fit", {" * theta": ""}, "chain rule"),
    ("fit", {"np.exp(best.x)": "best.x"}, "not its logarithm"),
    ("standard_errors", {"np.linalg.inv(hessian)": "(1 / hessian)"}, "Invert"),
    ("profile", {"bounds[3] = nu": "start[3] = nu"}, "Fix nu"),
]
WRONG_HMM = [
    ("by_paths", {"np.log(total)": "total"}, "its logarithm"),
    ("by_paths", {"s[t - 1], s[t]": "s[t], s[t - 1]"}, "transposed"),
    ("by_paths", {"initial[s[0]] * ": ""}, "initial distribution"),
    ("forward_pass", {"= initial,": "= initial @ transition,"}, "before the"),
    ("forward_pass", {"ell, f, w": "ell"}, "return ell, f, w"),
    (
        "forward_pass",
        {"ell += np.log(c)": "ell = np.log(np.exp(ell) * c)"},
        "underflows",
    ),
    ("backward_pass", {"transition @": "transition.T @"}, "transposed"),
    ("backward_pass", {"w[t]": "w[t - 1]"}, "shifted by a year"),
    ("gradient", {"= f[:-1].T @ (w * beta)[1:]": "= f.T @ w"}, "Sum over t"),
    ("gradient", {"[1:]": "[1:] * transition"}, "not log A"),
    ("rule", {"ell_bar * ": ""}, "multiply by ell_bar"),
    ("model", {"[q2, q1]": "[q1, q2]"}, "stationary"),
    ("model", {"torch.stack([1": "torch.tensor([1"}, "cut off"),
    ("model", {" - torch.lgamma(n + 1)": ""}, "is missing"),
    ("objective", {"= -Log": "= Log"}, "minus ell"),
    ("objective", {"loss.item()": "loss"}, "not take tensors"),
    ("smoothed", {"grad(Log": "grad(-Log"}, "not the loss"),
    ("standard_errors", {"np.sqrt": ""}, "square root"),
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize(
    ("lab", "check", "edits", "hint"),
    [("rules", *wrong) for wrong in WRONG_RULES]
    + [("matern", *wrong) for wrong in WRONG_MATERN]
    + [("hmm", *wrong) for wrong in WRONG_HMM],
)
def test_a_wrong_answer_is_refused_with_a_hint(lab, check, edits, hint):
    def spoil(cell):
        for right, wrong in edits.items():
            if right not in cell:
                pytest.fail(f"The solution no longer holds {right!r}.")
            cell = cell.replace(right, wrong)
        return cell

    with pytest.raises(AssertionError, match=hint):
        attempt(lab, check, spoil)


@pytest.mark.slow
def test_the_meuse_data_reject_neither_smoothness_in_the_notes():
    best, rough, smooth = map(lab_matern._optimum, (None, 0.5, 10))
    losses = np.array([lab_matern._loss(theta) for theta in (rough, smooth)])
    assert np.all(losses - lab_matern._loss(best) < 1.92)
    assert smooth[2] < best[2]
    assert smooth[4] > best[4]


def test_a_failure_names_the_entry_and_inputs_that_reproduce_it():
    with pytest.raises(AssertionError) as failure:
        attempt("rules", "jvp", lambda c: c.replace("x_dot - (", "x_dot + ("))
    found, inputs = str(failure.value).split("Inputs:")
    expected = re.match(r"y_dot\[0\] is \S+ instead of (\S+)\.\n", found)[1]
    names = attempt("rules", "jvp")
    exec(inputs, names)
    y_dot = names["jvp"](names["x"], names["x_dot"])
    assert y_dot[0] == pytest.approx(float(expected.replace("−", "-")), 1e-3)


def test_an_error_in_the_students_code_comes_with_its_inputs():
    with pytest.raises(AssertionError, match=r"(?s)NameError.*x_dot = np"):
        attempt("rules", "jvp", lambda c: c.replace("(p *", "(q *"))


def test_the_earthquake_fits_are_those_of_the_notes():
    objective = attempt("hmm", "objective")["objective"]
    best = minimize(objective, [2.7, 3.2, -2.0, -2.0], jac=True)
    assert best.fun == pytest.approx(342.32, abs=0.005)
    assert np.exp(best.x[:2]) == pytest.approx([15.5, 26.1], abs=0.05)
    assert round(1 + np.exp(-best.x[3])) == 8
    tied = minimize(objective, [3.0, 3.0, -2.0, -2.0], jac=True)
    assert tied.fun == pytest.approx(391.92, abs=0.005)


def test_only_the_guard_stops_a_wrong_hessian_of_the_earthquake_loss():
    names, theta = attempt("hmm", "objective"), np.array([2.7, 3.3, -2.6, -2])

    def hessian():
        return torch.autograd.functional.hessian(
            lambda t: -names["LogLikelihood"].apply(*names["model"](t)),
            torch.tensor(theta),
        )

    step, objective = np.array([1e-5, 0, 0, 0]), names["objective"]
    right = (objective(theta + step)[1] - objective(theta - step)[1]) / 2e-5
    with pytest.raises(RuntimeError, match="create_graph"):
        hessian()
    (rule,) = (c for c in cells("hmm") if "class LogLikelihood" in c)
    exec(rule.replace("torch.is_grad_enabled()", "False"), names)
    assert abs(hessian()[0, 0] / right[0] - 1) > 0.1
