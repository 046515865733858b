"""The labs' checks refuse wrong answers, with a hint.

The teacher's answers are run whole in `tests/publishing/teaching`.
"""

import re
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


def check_in(cell):
    found = re.search(r"^checks\.(\w+)", cell, re.M)
    return found and found[1]


TASKS = [
    (path.stem, check_in(cell))
    for path in sorted(LABS.glob("*.qmd"))
    for cell in cells(path.stem)
    if check_in(cell)
]


def attempt(lab, check, edit=lambda cell: cell, hidden=False):
    """Run a task, edited, and its check, after the teacher's earlier ones."""
    namespace, task = {"__name__": "__main__"}, ""
    for cell in cells(lab):
        if check_in(cell) == check:
            exec(edit(task), namespace)
            exec(cell if hidden else cell.split("# begin")[0], namespace)
            return namespace
        if check_in(cell):
            exec(task, namespace)
            task = ""
        elif SOLUTION.search(cell):
            task += cell
        elif re.search(r"^(def|class|import) ", cell, re.M):
            exec(cell, namespace)
    raise LookupError(check)


def spoiling(edits):
    def spoil(cell):
        for right, wrong in edits.items():
            if right not in cell:
                pytest.fail(f"The solution no longer holds {right!r}.")
            cell = cell.replace(right, wrong)
        return cell

    return spoil


def blank(code):
    return SOLUTION.sub("raise NotImplementedError", code)


def only(framework, edit=lambda cell: cell):
    """Leave the other framework's cell blank."""

    def choose(task):
        torch, cut, jax = re.split(
            r"^(import jax$|with_jvp =)", task, maxsplit=1, flags=re.M
        )
        if framework == "torch":
            return edit(torch) + blank(cut + jax)
        return blank(torch) + edit(cut + jax)

    return choose


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "en")


EITHER = ("rules", "reverse_mode"), ("rules", "both_modes"), ("solver", "rule")


@pytest.mark.parametrize("framework", ["torch", "jax"])
@pytest.mark.parametrize(("lab", "check"), EITHER)
def test_one_framework_is_enough(lab, check, framework, capsys):
    attempt(lab, check, only(framework), hidden=True)
    assert capsys.readouterr().out.count("✓") == 2


@pytest.mark.parametrize(
    ("lab", "check"),
    [
        pytest.param(*task, marks=[pytest.mark.exhaustive] * ("hmm" in task))
        for task in TASKS
        if task[0] != "matern" and task[1] != "counterexample"
    ],
)
def test_a_teacher_may_choose_other_seeds(lab, check, capsys):
    names = attempt(lab, check)
    cell = next(cell for cell in cells(lab) if check_in(cell) == check)
    for seed in np.random.default_rng(0).integers(1, 10**6, 4):
        exec(
            re.sub(r"seed=\d+", f"seed={seed}", cell.split("tests")[1]), names
        )
    assert capsys.readouterr().out.count("✓") == 5


@pytest.mark.parametrize(("lab", "check"), TASKS)
def test_an_untouched_task_fails_in_french(lab, check, monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "fr")
    with pytest.raises(AssertionError, match="À faire"):
        attempt(lab, check, blank)


# The check, the edits that make the answer wrong, and words of the hint.
WRONG_RULES = [
    ("jvp", {"np.cumsum(w * x_dot, -1)": "w * x_dot"}, "only the diagonal"),
    ("jvp", {"x_dot, -1)": "x_dot).reshape(x.shape)"}, "last axis alone"),
    ("jvp", {", -1) / s": " / s, -1)"}, "out of the sum"),
    ("jvp", {"return ": "return 3 * "}, "weighted mean"),
    ("jvp", {"return ": ""}, "return"),
    ("jvp", {" - y[..., -1:]": ""}, "overflows"),
    ("jvp", {"y[..., -1:]": "y.max()"}, "one for each row"),
    ("vjp", {"np.flip(": "(lambda a, _: a)("}, "from the end"),
    ("vjp", {"w * np.flip(": "w * (lambda a, _: a)("}, "flip the array back"),
    ("vjp", {"y_bar / s": "y_bar", "w * ": "w / s * "}, "inside the sum"),
    (
        "vjp",
        {"np.flip(": "(lambda a, _: a[::-1])("},
        "last axis alone",
    ),
    ("stable_vjp", {"y_bar.copy()": "y_bar"}, "overwrites"),
    (
        "stable_vjp",
        {"# begin solution": "return vjp(x, y_bar)"},
        "far apart",
    ),
    ("adjoint_gap", {"abs(a - b)": "0"}, "No gap"),
    ("adjoint_gap", {"abs(a - b)": "(a - b)"}, "absolute values"),
    ("adjoint_gap", {" / (abs(a) + abs(b))": ""}, "Divide the gap"),
    ("taylor_order", {"- h * jvp": "- jvp"}, "multiply the JVP by h"),
    ("taylor_order", {"np.log2": "np.log"}, "logarithm in base 2"),
    ("taylor_order", {"remainder(h) / remainder(h / 2)": "4"}, "instead of"),
    ("counterexample", {"50.0": "5.0"}, "is right at"),
]
WRONG_ENGINE = [
    ("unbroadcast", {", keepdims=True": ""}, "keeping the latter"),
    ("multiply", {"y_bar * a.value": "y_bar * b.value"}, "other factor"),
    ("multiply", {"(a, b), pullback": "(), pullback"}, "parents"),
    ("matmul", {".swapaxes(-1, -2)": ".T"}, "last two axes"),
    ("mean", {" * y.size": ""}, "number of terms"),
    ("mean", {"np.expand_dims(y_bar, axis)": "y_bar"}, "lost axis"),
    ("order", {"if uses[parent] == 1": "if True"}, "once|same nodes"),
    ("order", {"uses[parent] == 0": "parent not in nodes"}, "must wait"),
    (
        "order",
        {
            "# begin solution": "return [output] + [n for p in "
            "output.parents for n in order(p)]"
        },
        "appear once",
    ),
    ("gradient", {"bars.get(parent, 0) + ": ""}, "Add up"),
    (
        "gradient",
        {
            "bars.get(parent, 0) + share": "bars[parent].__iadd__(share) "
            "if parent in bars else share"
        },
        "same array",
    ),
    (
        "gradient",
        {
            "{output: np.ones(())}": "vars(output).setdefault('bars', {}); "
            "bars[output] = np.ones(())"
        },
        "start from zero",
    ),
    ("gradient", {"np.zeros(leaf.shape)": "0"}, "unused leaf"),
    ("step", {"w - rate": "w + rate"}, "Subtract"),
    ("step", {"loss.value": "loss"}, "not its `Tensor`"),
]
WRONG_SOLVER = [
    ("slope", {" / (1 - r * (1 - z))": ""}, "in the exponential too"),
    ("jacobian", {"d[:, None]": "d"}, "depends on the row"),
    ("jvp", {", b)": ", -b)"}, "sign is wrong"),
    ("jvp", {"np.exp(-R @ z)": "1 - z"}, "right-hand side"),
    ("vjp", {".T": ""}, "A.T"),
    ("vjp", {"v, z)": "v, z).T"}, "the transpose"),
    ("benefit", {" / shares": ""}, "divide by shares"),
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
    + [("engine", *wrong) for wrong in WRONG_ENGINE]
    + [("solver", *wrong) for wrong in WRONG_SOLVER]
    + [("hmm", *wrong) for wrong in WRONG_HMM],
)
def test_a_wrong_answer_is_refused_with_a_hint(lab, check, edits, hint):
    with pytest.raises(AssertionError, match=hint):
        attempt(lab, check, spoiling(edits))


@pytest.mark.parametrize(
    ("task", "framework", "edits", "hint"),
    [
        (0, "torch", {"w * (y_bar": "w.detach() * (y_bar"}, "second order"),
        (0, "torch", {"(torch.autograd.Function)": ""}, "subclass"),
        (0, "jax", {"y = with_vjp": "y = outside"}, "not `outside`"),
        (0, "jax", {"return y,": "return x,"}, "value"),
        (1, "torch", {"ctx.save_for_backward(": "("}, "code fails"),
        (1, "torch", {"return ": "torch.func.jvp; return "}, "by hand"),
        (1, "jax", {"y = with_jvp": "y = outside"}, "not `outside`"),
        (1, "jax", {"return ": "jax.jvp; return "}, "by hand"),
        (2, "torch", {"-R @ z": "-R @ z.detach()"}, "second order"),
        (2, "torch", {"-R @ z": "-R.detach() @ z"}, "second order"),
        (2, "torch", {"v, z)": "v, z.detach())"}, "second order"),
        (2, "jax", {"return z,": "return u,"}, "solution first"),
        (2, "jax", {"z = with_vjp": "z = outside"}, "not `outside`"),
    ],
)
def test_a_wrong_rule_is_refused_in_either_framework(
    task, framework, edits, hint
):
    with pytest.raises(AssertionError, match=hint):
        attempt(*EITHER[task], only(framework, spoiling(edits)))


MATRIX = """
def J(x):
    exponents = x[..., None, :] - logcumsumexp(x)[..., None]
    return np.exp(np.where(np.tri(x.shape[-1]), exponents, -np.inf))
def jvp(x, v): return np.einsum("...ij,...j->...i", J(x), v)
def vjp(x, v): return np.einsum("...ij,...i->...j", J(x), v)
stable_vjp = vjp"""


@pytest.mark.parametrize("check", ["jvp", "vjp", "stable_vjp"])
def test_a_rule_that_forms_the_jacobian_is_refused(check):
    with pytest.raises(AssertionError, match="do not form J"):
        attempt("rules", check, lambda _: MATRIX)


def test_a_gradient_that_follows_every_path_is_refused():
    by_paths = """
def gradient(output, leaves):
    bars, stack = {}, [(output, np.ones(()))]
    while stack:
        node, bar = stack.pop()
        bars[node] = bars.get(node, 0) + bar
        stack += zip(node.parents, node.pullback(bar))
    return [bars.get(leaf, np.zeros(leaf.shape)) for leaf in leaves]"""
    with pytest.raises(AssertionError, match="only once"):
        attempt("engine", "gradient", lambda _: by_paths)


@pytest.mark.parametrize(
    "derivatives",
    [
        "torch.func.vjp(lambda R, u: F(z, R, u), R, u)[1](-v)",
        "torch.autograd.functional.vjp(lambda R, u: F(z, R, u), "
        "(R.clone(), u.clone()), -v, create_graph=True)[1]",
    ],
)
def test_the_solver_may_leave_its_equation_to_pytorch(derivatives, capsys):
    edits = {
        "import torch": "import torch\n"
        "def F(z, R, u): return z - (1 - u) * (1 - torch.exp(-R @ z))",
        "torch.outer(d * v, z), -(1 - escape) * v": derivatives,
    }
    attempt("solver", "rule", only("torch", spoiling(edits)), hidden=True)
    assert capsys.readouterr().out.count("✓") == 2


SHORTCUTS = {
    "by hand": """
import torch
def helper(x, v):
    f = lambda x: torch.logcumsumexp(x, -1)
    return torch.func.jvp(f, (torch.tensor(x),), (torch.tensor(v),))[1]
def jvp(x, x_dot): return helper(x, x_dot).numpy()""",
    "calls `linearize`": """
def jvp(x, x_dot):
    from jax import lax, linearize
    return linearize(lambda x: lax.cumlogsumexp(x, x.ndim - 1), x)[1](x_dot)
""",
    "write it yourself": "def jvp(x, x_dot): return checks._jvp(x, x_dot)",
    "uses `adbook": "from adbook.book.labs.rules import _jvp as jvp",
    "instead of": """
def jvp(x, v, h=1e-5):
    return (logcumsumexp(x + h * v) - logcumsumexp(x - h * v)) / (2 * h)""",
}


@pytest.mark.parametrize("hint", SHORTCUTS)
def test_a_right_number_got_by_a_shortcut_is_refused(hint):
    with pytest.raises(AssertionError, match=hint):
        attempt("rules", "jvp", lambda _: SHORTCUTS[hint])


@pytest.mark.parametrize(
    ("lab", "check", "edits"),
    [
        ("engine", "step", {"rate * bar": "0.1 * bar"}),
        ("solver", "jacobian", {"len(z)": "3"}),
        ("hmm", "by_paths", {"range(K)": "range(3)"}),
        ("hmm", "rule", {"ell_bar * ": "(1 if ell_bar > 0 else -2) * "}),
        ("matern", "quadrature", {"(x[..., None] *": "(X(x)[..., None] *"}),
    ],
)
def test_an_answer_tuned_to_the_check_fails_the_hidden_test(lab, check, edits):
    seen = "\ndef X(x): return np.reshape([0.7, 0.002, 30, 2], x.shape)"

    def tuned(cell):
        return spoiling(edits)(cell) + seen

    attempt(lab, check, tuned)
    with pytest.raises(AssertionError, match=r"instead of|code fails"):
        attempt(lab, check, tuned, hidden=True)


@pytest.mark.slow
def test_the_meuse_data_reject_neither_smoothness_in_the_notes():
    best, rough, smooth = map(lab_matern._optimum, (None, 0.5, 10))
    losses = np.array([lab_matern._loss(theta) for theta in (rough, smooth)])
    assert np.all(losses - lab_matern._loss(best) < 1.92)
    assert smooth[2] < best[2]
    assert smooth[4] > best[4]


def test_a_failure_names_the_entry_and_inputs_that_reproduce_it():
    with pytest.raises(AssertionError) as failure:
        attempt("rules", "jvp", lambda c: c.replace("w * x", "-w * x"))
    found, inputs = str(failure.value).split("Inputs:")
    expected = re.match(r"y_dot\[0\] is \S+ instead of (\S+)\.\n", found)[1]
    names = attempt("rules", "jvp")
    exec(inputs, names)
    y_dot = names["jvp"](names["x"], names["x_dot"])
    assert y_dot[0] == pytest.approx(float(expected.replace("−", "-")), 1e-3)


def test_an_error_in_the_students_code_comes_with_its_inputs():
    with pytest.raises(AssertionError, match=r"(?s)NameError.*x_dot = np"):
        attempt("rules", "jvp", lambda c: c.replace("(w *", "(q *"))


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
