"""Checks for the lab on the Matérn correlation.

Each prints a line, or raises an `AssertionError` that says what to look at.
The references are mpmath, and finite differences of a likelihood in SciPy.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import jax
import mpmath
import numpy as np
from scipy.optimize import minimize

from adbook.book.labs import matern_mistakes as lab_mistakes
from adbook.book.labs.own_work import by_hand, without_the_book
from adbook.display import tr
from adbook.display.grading import (
    compare,
    fd_gradient,
    given,
    require,
    require_x64,
    task,
    unpack,
    wrong_errors,
)
from adbook.examples.matern.data import distinct_distances, load_meuse
from adbook.examples.matern.reference import log_likelihood

_START = 6.0, 1.0, 0.5, 1.3, 0.1
_BOUNDS = (1, 10), (0.01, 100), (0.05, 40), (0.2, 10), (1e-4, 1)
_POINTS = (0.5, 1.3, -0.4, 9.6), (0.7, 0.002, 30.0, 2.0)  # nu, then x


def _moved(values: Any, seed: int, by: float = 0.2) -> np.ndarray:
    """Return the values, each scaled at random if there is a seed."""
    factors = np.random.default_rng(seed).uniform(1 - by, 1, np.shape(values))
    return np.round(factors * values, 6) if seed else np.array(values)


def _matern(nu: Any, u: Any) -> Any:
    return 2 * (u / 2) ** nu * mpmath.besselk(nu, u) / mpmath.gamma(nu)


@cache
def _exact(f: Callable, nu: float, x: float, m: int, n: int) -> float:
    with mpmath.workdps(20):
        return float(mpmath.diff(f, (nu, x), (m, n)))


def _bessel(seed: int, m: int, n: int = 0) -> np.ndarray:
    points = _moved(_POINTS, seed).T.tolist()
    return np.array([_exact(mpmath.besselk, *p, m, n) for p in points])


@cache
def _meuse() -> tuple[np.ndarray, ...]:
    sites, z = load_meuse()
    return *distinct_distances(sites), z


def _loss(theta: np.ndarray) -> float:
    return -log_likelihood(theta, *_meuse())


def _slope(theta: np.ndarray) -> np.ndarray:
    return fd_gradient(lambda s: _loss(theta * s), np.ones(5), 1e-3) / theta


@cache
def _optimum(nu: float | None = None) -> np.ndarray:
    """Fit with SciPy alone, at a fixed smoothness if one is given."""
    bounds = np.log(_BOUNDS)
    if nu is not None:
        bounds[3] = np.log(nu)
    near = np.log([6.5, 1.5, 0.7 / (nu or 1.2), nu or 1.2, 0.09])
    best = minimize(lambda s: _loss(np.exp(s)), near, bounds=bounds, tol=1e-10)
    return np.exp(best.x)


def _smoothness(seed: int) -> float:
    """Return a value of nu below its estimate."""
    return float(_moved(0.75, seed))


def quadrature(f: Callable, seed: int = 0) -> None:
    """Check `f(m, nu, x)`, the m-th derivative of K in its order."""
    hint = tr(
        "Chaque dérivation par rapport à nu multiplie l'intégrande par t, et "
        "échange cosh et sinh. Sommez sur les seuls nœuds.",
        "Each derivative with respect to nu multiplies the integrand by t, "
        "and swaps cosh and sinh. Sum over the nodes alone.",
    )
    with task("Conforme à mpmath.", "Agrees with mpmath."):
        by_hand(f)
        for m in range(4):
            for shape in (4,), (2, 2):
                nu, x = _moved(_POINTS, seed).reshape(2, *shape)
                exact = _bessel(seed, m).reshape(shape)
                known = lab_mistakes.in_quadrature(m, nu, x, exact)
                with given(m=m, nu=nu, x=x):
                    got = f(m, nu.copy(), x.copy())
                    name = "quadrature(m, nu, x)"
                    compare(name, got, exact, hint, 1e-9, 0, known)


def wrapper(f: Callable, seed: int = 0) -> None:
    """Check that `f(m, nu, x)` runs under `jit` and `vmap`."""
    hint = tr(
        "Appelez `on_host` avec m, nu et x, dans cet ordre.",
        "Call `on_host` with m, nu and x, in that order.",
    )
    with task("Juste sous jit et vmap.", "Right under jit and vmap."):
        require_x64()
        without_the_book(f)
        nu, x = _moved(_POINTS, seed)
        for m in range(3):
            for transform in jax.jit, jax.vmap:
                name = f"{transform.__name__}(partial(outside, m))(nu, x)"
                with given(m=m, nu=nu, x=x):
                    got = transform(partial(f, m))(nu, x)
                    compare(name, got, _bessel(seed, m), hint, 1e-9, 0)
        name = "vmap(partial(outside, m), (None, 0))(nu, x)"
        rows = np.array([x, x])
        with given(m=1, nu=nu, x=rows):
            got = jax.vmap(partial(f, 1), (None, 0))(nu, rows)
            compare(name, got, [_bessel(seed, 1)] * 2, hint, 1e-9, 0)


def rule(f: Any, seed: int = 0) -> None:
    """Check the `custom_jvp` function `f(m, nu, x)`, to second order."""
    value = tr(
        "La règle renvoie d'abord la valeur, `family(m, nu, x)`.",
        "The rule first returns the value, `family(m, nu, x)`.",
    )
    in_nu = tr(
        "Le coefficient de nu_dot est le membre suivant de la famille, quel "
        "que soit m.",
        "The coefficient of nu_dot is the next member of the family, "
        "whatever m is.",
    )
    in_x = tr(
        "Le coefficient de x_dot fait intervenir nu − 1 et nu + 1, au même m.",
        "The coefficient of x_dot involves nu − 1 and nu + 1, at the same m.",
    )
    second = tr(
        "Second ordre : la règle doit appeler `family`, pour tout m.",
        "Second order: the rule must call `family`, for every m.",
    )
    with task("Juste aux ordres 1 et 2.", "Right to orders 1 and 2."):
        require_x64()
        require(
            isinstance(f, jax.custom_jvp),
            "Passez une fonction jax.custom_jvp.",
            "Pass a jax.custom_jvp function.",
        )
        by_hand(f)
        nu, x = _moved(_POINTS, seed)
        points = np.array([nu, x]).T
        for m in range(2):
            passes = jax.value_and_grad(lambda p, m=m: f(m, *p))
            with given(m=m, nu=nu, x=x):
                y, gradient = jax.jit(jax.vmap(passes))(points)
                compare("D", y, _bessel(seed, m), value, 1e-8, 0)
                for name, got, exact, hint in (
                    ("(∂D/∂nu)", gradient[:, 0], _bessel(seed, m + 1), in_nu),
                    ("(∂D/∂x)", gradient[:, 1], _bessel(seed, m, 1), in_x),
                ):
                    known = lab_mistakes.in_term(exact)
                    compare(name, got, exact, hint, 1e-8, 0, known)
        hessian = jax.hessian(lambda p: f(0, *p))
        try:
            got = jax.jit(jax.vmap(hessian))(points)
        except ValueError as error:
            raise AssertionError(second) from error
        names = "(∂²D/∂nu²)", "(∂²D/∂nu∂x)", "(∂²D/∂x²)"
        with given(m=0, nu=nu, x=x):
            for i, j in np.ndindex(2, 2):
                exact = _bessel(seed, 2 - i - j, i + j)
                compare(names[i + j], got[:, i, j], exact, second, 1e-8, 0)


def correlation(f: Callable, seed: int = 0) -> None:
    """Check `f(nu, u)` and its derivatives, at zero and at nu = 1/2 too."""
    formula = tr(
        "Relisez la formule : `gammaln` est le logarithme de Γ.",
        "Read the formula again: `gammaln` is the logarithm of Γ.",
    )
    slope = tr(
        "La valeur est juste, pas sa dérivée : gardez la formule générale, "
        "sans cas particulier en nu = 1/2.",
        "The value is right, its derivative is not: keep the general "
        "formula, with no special case at nu = 1/2.",
    )
    zero = tr(
        "En u = 0, R vaut 1 et ses dérivées 0 : il faut un `where` sur "
        "l'entrée et un autre sur la sortie.",
        "At u = 0, R is 1 and its derivatives are 0: use one `where` on the "
        "input and another on the output.",
    )
    with task("Juste, même en zéro.", "Right, even at zero."):
        require_x64()
        without_the_book(f)
        u, orders = _moved([0, 0.002, 0.7, 5], seed), ((0, 0), (1, 0), (0, 1))

        @jax.jit
        def table(nu: Any) -> Any:
            in_nu, in_u = jax.jacrev(f, (0, 1))(nu, u)
            return f(nu, u), in_nu, in_u.diagonal()

        for nu in _moved([3.7], seed) if seed else (0.5, 1.3, 2.5):
            with given(nu=nu, u=u):
                rows = np.array(table(np.float64(nu)))
                names = "R", "(∂R/∂nu)", "(∂R/∂u)"
                for name, got, order in zip(names, rows, orders, strict=True):
                    exact = [_exact(_matern, nu, v, *order) for v in u[1:]]
                    at_zero = 0 if any(order) else 1
                    compare(f"{name}[0]", got[0], at_zero, zero, 0, 1e-12)
                    hint = slope if any(order) else formula
                    hint = zero if np.isnan(got).any() else hint
                    compare(name, got, [at_zero, *exact], hint, 1e-8, 1e-10)


def loss(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)`, the negative log-likelihood of the Meuse data."""
    value = tr(
        "La pépite s'ajoute à la seule diagonale, et R s'évalue en d / phi.",
        "The nugget is added to the diagonal alone, and R takes d / phi.",
    )
    slope = tr(
        "La valeur est juste, pas le gradient : un paramètre sort du graphe.",
        "The value is right, the gradient is not: a parameter leaves the "
        "graph.",
    )
    with task("Valeur et gradient justes.", "Value and gradient are right."):
        require_x64()
        without_the_book(f)
        passes = jax.jit(jax.value_and_grad(f))
        for theta in _moved([_START, (5.5, 2, 1.5, 0.5, 0.03)], seed):
            with given(theta=theta):
                got, gradient = passes(theta)
                known = lab_mistakes.in_loss(_loss, theta, len(_meuse()[2]))
                name = "loss(theta)"
                compare(name, got, _loss(theta), value, 1e-9, mistakes=known)
                compare("gradient", gradient, _slope(theta), slope, atol=1e-5)


def fit(objective: Callable, f: Callable, seed: int = 0) -> None:
    """Check `objective(log_theta)`, then the fit `f(start, bounds)`."""
    point = tr(
        "Appelez `passes` en theta = exp(log_theta).",
        "Call `passes` at theta = exp(log_theta).",
    )
    chain = tr(
        "Dérivez par rapport à log(theta), avec la règle de la chaîne.",
        "Differentiate with respect to log(theta): apply the chain rule.",
    )
    search = tr(
        "Le point de départ et les bornes passent aussi au logarithme.",
        "Take the logarithm of the starting point and of the bounds too.",
    )
    sign = tr(
        "Renvoyez la log-vraisemblance au maximum, qui est l'opposé de la "
        "perte.",
        "Return the log-likelihood at the maximum, which is minus the loss.",
    )
    with task("Le maximum est atteint.", "The maximum is reached."):
        without_the_book([objective, f])
        start, bounds = _moved(_START, seed), np.array(_BOUNDS)
        nu = _smoothness(seed) if seed else None
        if nu:  # a bound that the maximum meets
            bounds[3, 1], start[3] = nu, 0.9 * nu
        with given(log_theta=f"np.log({start.tolist()})"):
            got = objective(np.log(start))
            value, gradient = unpack(got, "value, gradient")
            compare("value", value, _loss(start), point)
            exact = _slope(start) * start
            compare("gradient", gradient, exact, chain, atol=1e-5)
        with given(start=start, bounds=bounds):
            theta, top = unpack(f(start, bounds), "theta, top")
            known = lab_mistakes.in_estimate(_optimum(nu))
            compare("theta", theta, _optimum(nu), search, 0.02, mistakes=known)
            compare("top", top, -_loss(_optimum(nu)), sign, 0, 1e-4)


def standard_errors(f: Callable, seed: int = 0) -> None:
    """Check `f(theta)` at the maximum of the likelihood."""
    hint = tr(
        "Prenez la hessienne de `loss` par rapport à theta, et non à son "
        "logarithme.",
        "Take the Hessian of `loss` with respect to theta, not its logarithm.",
    )
    with task("Erreurs types justes.", "The standard errors are right."):
        without_the_book(f)
        theta = _moved(_optimum(), seed, 0.01)
        rows = [
            (_slope(theta + step) - _slope(theta - step)) / (2 * step.sum())
            for step in np.diag(1e-3 * theta)
        ]
        exact = np.sqrt(np.linalg.inv(rows).diagonal())
        known = wrong_errors(np.array(rows))
        with given(theta=theta):
            got = f(theta.copy())
            compare("errors", got, exact, hint, 2e-3, mistakes=known)


def profile(f: Callable, seed: int = 0) -> None:
    """Check `f(grid, start)`, the profile log-likelihood of nu."""
    hint = tr(
        "Fixez nu par ses deux bornes, et réajustez les quatre autres "
        "paramètres.",
        "Fix nu with both its bounds, and fit the other four parameters "
        "again.",
    )
    with task("Le profil est juste.", "The profile is right."):
        without_the_book(f)
        grid = np.array([_smoothness(seed)] if seed else [0.8, 2.5])
        start = np.array(_START)
        exact = np.array([-_loss(_optimum(nu)) for nu in grid])
        known = lab_mistakes.in_profile(exact, -_loss(_optimum()))
        with given(grid=grid, start=start):
            got = f(grid, start)
            compare("profile(grid, start)", got, exact, hint, 0, 1e-3, known)
