"""Checks for the lab on the hidden Markov model.

Each prints a line, or raises an `AssertionError` that says what to look at.
The references are a likelihood in logarithms, and its finite differences.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy.special import expit, gammaln, softmax
from scipy.stats import poisson

from adbook.book.labs.own_work import by_hand, without_the_book
from adbook.display import tr
from adbook.display.grading import (
    Mistake,
    compare,
    fd_gradient,
    given,
    require,
    task,
    unpack,
    wrong_errors,
)
from adbook.examples.hmm.data import earthquakes

_NAMES = "initial", "transition", "log_emission"
_SMALL = (
    np.array([0.1, 0.1, 0.8]),
    np.array([[0.7, 0.2, 0.1], [0.4, 0.5, 0.1], [0.1, 0.3, 0.6]]),
    -np.array([[1, 2, 3], [2.5, 0.5, 1], [1.5, 3, 0.5], [2, 1, 4]]),
)
_THETA = np.array([2.7, 3.3, -2.6, -1.9])  # near the estimate
_TRANSPOSED = (
    "La matrice est transposée : transition[i, j] va de l'état i à l'état j.",
    "The matrix is transposed: transition[i, j] goes from state i to state j.",
)


def _small(seed: int) -> tuple[np.ndarray, ...]:
    """Return a short series: with a seed, one of another size."""
    if not seed:
        return _SMALL
    rng = np.random.default_rng(seed)
    rows = rng.dirichlet(np.full(4, 5), size=5)
    return rows[0], rows[1:], -rng.uniform(0.5, 4, size=(3, 4))


def _point(seed: int) -> np.ndarray:
    shift = np.random.default_rng(seed).uniform(-0.02, 0.02, 4)
    return _THETA + bool(seed) * shift


def _log_alphas(
    initial: np.ndarray, transition: np.ndarray, log_emission: np.ndarray
) -> np.ndarray:
    """Row t: the log-probability of each state, with the data up to t."""
    rows, moves = [np.log(initial) + log_emission[0]], np.log(transition)
    for row in log_emission[1:]:
        rows.append(np.logaddexp.reduce(rows[-1][:, None] + moves) + row)
    return np.array(rows)


def _ell(*args: np.ndarray) -> float:
    return np.logaddexp.reduce(_log_alphas(*args)[-1])


def _filtered(*args: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the lab's f and w."""
    rows = _log_alphas(*args)
    log_c = np.diff(np.logaddexp.reduce(rows, 1), prepend=0)
    return softmax(rows, 1), np.exp(args[2] - log_c[:, None])


def _bars(small: tuple) -> list[np.ndarray]:
    def slope(i: int) -> np.ndarray:
        before, after = small[:i], small[i + 1 :]
        return fd_gradient(lambda x: _ell(*before, x, *after), small[i], 1e-4)

    return [slope(i) for i in range(3)]


@cache
def _counts() -> np.ndarray:
    return earthquakes()[1][:, None]


def _model(theta: np.ndarray) -> tuple[np.ndarray, ...]:
    q1, q2 = expit(theta[2:])
    transition = np.array([[1 - q1, q1], [q2, 1 - q2]])
    stationary = np.linalg.matrix_power(transition, 1024)[0]
    return stationary, transition, poisson.logpmf(_counts(), np.exp(theta[:2]))


def _slope(theta: np.ndarray) -> np.ndarray:
    return fd_gradient(lambda at: -_ell(*_model(at)), theta, 1e-3)


def _named(small: tuple) -> dict[str, np.ndarray]:
    return {name: x.copy() for name, x in zip(_NAMES, small, strict=True)}


def _check_ell(got: Any, small: tuple, hint: str) -> None:
    initial, transition, log_emission = small
    known: list[Mistake] = [
        (
            np.exp(_ell(*small)),
            "C'est la vraisemblance : renvoyez son logarithme.",
            "This is the likelihood: return its logarithm.",
        ),
        (_ell(initial, transition.T, log_emission), *_TRANSPOSED),
        (
            _ell(initial @ transition, transition, log_emission),
            "Aucune transition ne précède la première observation.",
            "No transition comes before the first observation.",
        ),
        (
            _ell(np.ones_like(initial), transition, log_emission),
            "Il manque la loi initiale.",
            "The initial distribution is missing.",
        ),
    ]
    compare("ell", got, _ell(*small), hint, mistakes=known)


def by_paths(f: Callable, seed: int = 0) -> None:
    """Check `f(initial, transition, log_emission)`, the log-likelihood."""
    hint = tr(
        "Un chemin compte T émissions, exp(log_emission), et T − 1 "
        "transitions.",
        "A path has T emissions, exp(log_emission), and T − 1 transitions.",
    )
    small = _small(seed)
    with (
        task("La somme est juste.", "The sum is right."),
        given(**_named(small)),
    ):
        by_hand(f)
        _check_ell(f(*_named(small).values()), small, hint)


def forward_pass(run: Callable, seed: int = 0) -> None:
    """Check `run(initial, transition, log_emission)`, giving ell, f and w."""
    small = _small(seed)
    total = tr("ell est la somme des log c.", "ell is the sum of the log c.")
    after = tr(
        "f[t] tient compte de l'observation t, et a pour somme 1.",
        "f[t] takes observation t into account, and sums to 1.",
    )
    scaled = tr("w[t] vaut b[t] / c.", "w[t] is b[t] / c.")
    long = tr(
        "Sur une longue série, le produit des c est arrondi à zéro : "
        "additionnez leurs logarithmes.",
        "On a long series, the product of the c underflows: add up their "
        "logarithms.",
    )
    with (
        task("Juste, même sur mille ans.", "Right, even on a thousand years."),
        given(**_named(small)),
    ):
        by_hand(run)
        ell, f, w = unpack(run(*_named(small).values()), "ell, f, w")
        _check_ell(ell, small, total)
        compare("f", f, _filtered(*small)[0], after)
        compare("w", w, _filtered(*small)[1], scaled)
        args = *small[:2], np.tile(small[2], (250, 1))
        name = "ell (np.tile(log_emission, (250, 1)))"
        compare(name, run(*(x.copy() for x in args))[0], _ell(*args), long)


def backward_pass(run: Callable, seed: int = 0) -> None:
    """Check `run(transition, w)`, which gives beta."""
    hint = tr(
        "beta[t - 1] s'obtient à partir de w[t] et de beta[t] : multipliez-"
        "les terme à terme, puis appliquez la matrice.",
        "beta[t - 1] comes from w[t] and beta[t]: multiply them entry by "
        "entry, then apply the matrix.",
    )
    small = _small(seed)
    transition, w = small[1], _filtered(*small)[1].round(2)

    def products(a: np.ndarray, w: np.ndarray) -> np.ndarray:
        factors = [a * row for row in w[1:]] + [np.eye(len(a))] * 2
        tails = (np.linalg.multi_dot(factors[t:]) for t in range(len(w)))
        return np.array([tail.sum(1) for tail in tails])

    known: list[Mistake] = [
        (products(transition.T, w), *_TRANSPOSED),
        (
            products(transition, np.roll(w, 1, 0)),
            "w est décalé d'une année : beta[t - 1] emploie w[t].",
            "w is shifted by a year: beta[t - 1] uses w[t].",
        ),
    ]
    with (
        task("La récurrence est juste.", "The recursion is right."),
        given(transition=transition, w=w),
    ):
        by_hand(run)
        got = run(transition.copy(), w.copy())
        compare("beta", got, products(transition, w), hint, mistakes=known)


def gradient(run: Callable, seed: int = 0) -> None:
    """Check `run(transition, f, w)`, which gives the three gradients."""
    hints = (
        tr("Il vaut w[0] * beta[0].", "It is w[0] * beta[0]."),
        tr(
            "Sommez sur t les produits de f[t - 1, i] par (w * beta)[t, j].",
            "Sum over t the products of f[t - 1, i] and (w * beta)[t, j].",
        ),
        tr(
            "Partez de Q = Σ f[t, j] beta[t, j], somme sur j.",
            "Start from Q = Σ f[t, j] beta[t, j], a sum over j.",
        ),
    )
    small = _small(seed)
    bars, (f, w) = _bars(small), _filtered(*small)
    known: list[Mistake] = [
        (bars[1].T, *_TRANSPOSED),
        (
            bars[1] * small[1],
            "Un facteur A de trop : on dérive par rapport à A, non à log A.",
            "One factor A too many: differentiate with respect to A, not "
            "log A.",
        ),
        (
            bars[2] / np.exp(small[2]),
            "C'est le gradient par rapport à b, et non à son logarithme.",
            "This is the gradient with respect to b, not to its logarithm.",
        ),
    ]
    names = [f"{name}_bar" for name in _NAMES]
    call = {"_, f, w": "forward_pass(initial, transition, log_emission)"}
    with (
        task("Les trois gradients sont justes.", "All three are right."),
        given(**_named(small), **call),
    ):
        by_hand(run)
        got = unpack(run(small[1].copy(), f, w), ", ".join(names))
        for row in zip(names, got, bars, hints, strict=True):
            compare(*row, mistakes=known)


def rule(function: Any, seed: int = 0) -> None:
    """Check the `backward` of the log-likelihood's `autograd.Function`."""
    order = tr(
        "Renvoyez les trois résultats de `gradient`, dans l'ordre.",
        "Return the three results of `gradient`, in order.",
    )
    scale = tr(
        "Juste pour ell_bar = 1 seulement : multipliez par ell_bar.",
        "Right only for ell_bar = 1: multiply by ell_bar.",
    )
    with task("La règle est juste.", "The rule is right."):
        by_hand(function)
        small = _small(seed)
        for ell_bar, hint in (1, order), (0.7 if seed else -2, scale):
            args = [torch.tensor(x, requires_grad=True) for x in small]
            with given(**_named(small), ell_bar=ell_bar):
                got = torch.autograd.grad(
                    ell_bar * function.apply(*args), args
                )
                for name, x, bar in zip(
                    _NAMES, got, _bars(small), strict=True
                ):
                    compare(f"{name}_bar", x.numpy(), ell_bar * bar, hint)


def model(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)`, which builds the model's three tensors."""
    hints = (
        tr(
            "La loi stationnaire est (q2, q1) / (q1 + q2).",
            "The stationary distribution is (q2, q1) / (q1 + q2).",
        ),
        tr(
            "Les lignes sont (1 − q1, q1) et (q2, 1 − q2).",
            "The rows are (1 − q1, q1) and (q2, 1 − q2).",
        ),
        tr(
            "Il faut une ligne par année et une colonne par état, avec "
            "n log λ − λ − log n!.",
            "Use a row for each year and a column for each state, holding "
            "n log λ − λ − log n!.",
        ),
    )
    point = _point(seed)
    exact = _model(point)
    known: list[Mistake] = [
        (exact[1].T, *_TRANSPOSED),
        (
            exact[2] + gammaln(_counts() + 1),
            "Il manque le terme − log n!.",
            "The term − log n! is missing.",
        ),
    ]
    with (
        task("Le modèle est juste.", "The model is right."),
        given(theta=f"torch.tensor({point.tolist()}, dtype=torch.float64)"),
    ):
        without_the_book(f)
        theta = torch.tensor(point, requires_grad=True)
        got = unpack(f(theta), ", ".join(_NAMES))
        for name, x, y, hint in zip(_NAMES, got, exact, hints, strict=True):
            require(
                getattr(x, "requires_grad", False),
                f"{name} est coupé du graphe : employez `torch.stack`.",
                f"{name} is cut off from the graph: use `torch.stack`.",
            )
            compare(name, x.detach().numpy(), y, hint, mistakes=known)


def objective(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)`, the negative log-likelihood and its gradient."""
    hint = tr(
        "Appliquez `LogLikelihood` aux trois tenseurs de `model(theta)`, "
        "sans en détacher aucun.",
        "Apply `LogLikelihood` to the three tensors of `model(theta)`, "
        "detaching none of them.",
    )
    point = _point(seed)
    sign = "La perte est l'opposé de ell.", "The loss is minus ell."
    with (
        task("Valeur et gradient justes.", "Value and gradient are right."),
        given(theta=point),
    ):
        without_the_book(f)
        got = unpack(f(point.copy()), "loss, gradient")
        require(
            not any(map(torch.is_tensor, got)),
            "SciPy ne veut pas de tenseur : employez `.item()` et `.numpy()`.",
            "SciPy does not take tensors: use `.item()` and `.numpy()`.",
        )
        exact: tuple = -_ell(*_model(point)), _slope(point)
        for name, x, y in zip(("loss", "gradient"), got, exact, strict=True):
            compare(name, x, y, hint, mistakes=[(-y, *sign)])


def smoothed(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)`, each state's probability given all the years."""
    hint = tr(
        "Dérivez ell, et non la perte, par rapport à log_emission.",
        "Differentiate ell, not the loss, with respect to log_emission.",
    )
    point = _point(seed)
    _, transition, log_emission = args = _model(point)
    # The future's weight is a forward recursion run from the last year.
    future = _log_alphas(np.ones(2), transition.T, log_emission[::-1])[::-1]
    exact = softmax(_log_alphas(*args) + future - log_emission, 1)
    filtered = (
        _filtered(*args)[0],
        "Ce sont les probabilités filtrées, qui ignorent les années à venir.",
        "These are the filtered probabilities, which ignore later years.",
    )
    with (
        task("Les probabilités sont justes.", "The probabilities are right."),
        given(theta=point),
    ):
        without_the_book(f)
        got = f(point.copy())
        compare("smoothed(theta)", got, exact, hint, mistakes=[filtered])


def standard_errors(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)`, near the maximum of the likelihood."""
    hint = tr(
        "Divisez par 2 h la différence des gradients, et restez à l'échelle "
        "de theta.",
        "Divide the difference of the gradients by 2 h, and stay on the "
        "scale of theta.",
    )
    point = _point(seed)
    with (
        task("Erreurs types justes.", "The standard errors are right."),
        given(theta=point),
    ):
        without_the_book(f)
        got = f(point.copy())
        steps = 1e-3 * np.eye(4)
        rows = [_slope(point + s) - _slope(point - s) for s in steps]
        hessian = np.array(rows) / 2e-3
        exact = np.sqrt(np.linalg.inv(hessian).diagonal())
        known = wrong_errors(hessian)
        compare("errors", got, exact, hint, 1e-3, mistakes=known)
