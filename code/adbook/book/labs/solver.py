"""Checks for the lab on differentiating a solver.

Each prints a line, or raises an `AssertionError` that says what to look at.
The reference is the complex step through the iteration, which uses no
implicit formula. The tolerance is too tight for finite differences.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from adbook.book.labs.own_work import by_hand, without_the_book
from adbook.display import tr
from adbook.display.grading import (
    Mistake,
    answer,
    compare,
    either,
    fd_along,
    given,
    require,
    require_x64,
    task,
    unpack,
)

_STEP = 1e-30
_exactly = partial(compare, rtol=1e-11, atol=1e-12)


def _update(R: Any, u: Any, z: Any) -> np.ndarray:
    return (1 - u) * (1 - np.exp(-R @ z))


def _size(R: np.ndarray, u: np.ndarray) -> np.ndarray:
    z = np.ones(len(u))
    for _ in range(400):  # each shrinks the error by a quarter or more
        z = _update(R, u, z)
    return z


def _jvp(R: Any, u: Any, R_dot: Any, u_dot: Any) -> np.ndarray:
    return _size(R + 1j * _STEP * R_dot, u + 1j * _STEP * u_dot).imag / _STEP


def _vjp(R: Any, u: Any, z_bar: Any) -> tuple[np.ndarray, np.ndarray]:
    n = len(u)
    in_R = [_jvp(R, u, e.reshape(n, n), 0) for e in np.eye(n * n)]
    in_u = [_jvp(R, u, 0, e) for e in np.eye(n)]
    return np.reshape(np.dot(in_R, z_bar), (n, n)), np.dot(in_u, z_bar)


def _problem(seed: int) -> tuple[np.ndarray, ...]:
    """Return an R and a u well above the threshold, and a vector."""
    rng, n = np.random.default_rng(seed), 4 if seed else 3
    R = rng.uniform(2, 4, (n, 1)) * rng.dirichlet(np.ones(n), n)
    u, v = rng.uniform(0.05, 0.25, n), rng.normal(size=n)
    return R.round(2), u.round(2), v.round(1)


def _signs(exact: np.ndarray) -> Iterator[Mistake]:
    yield (
        -exact,
        "Le signe est faux : les dérivées de F par rapport aux paramètres "
        "changent de signe en passant au second membre.",
        "The sign is wrong: the derivatives of F in the parameters change "
        "sign as they move to the right-hand side.",
    )


def slope(f: Callable, seed: int = 0) -> None:
    """Check `f(r, z)`, the derivative of the final size of one group."""
    hint = tr(
        "Dérivez les deux membres en r, sans oublier que z en dépend aussi "
        "dans l'exponentielle, puis isolez dz/dr.",
        "Differentiate both sides in r, remembering that z depends on it in "
        "the exponential too, then solve for dz/dr.",
    )
    drawn = np.random.default_rng(seed).uniform(1.5, 5, 3)
    with task("La pente est juste.", "The slope is right."):
        by_hand(f)
        for r in drawn if seed else (2.0, 1.5):
            R, u = np.array([[r]]), np.zeros(1)
            z, exact = _size(R, u)[0], _jvp(R, u, 1, 0)[0]
            with given(r=r, z=z):
                _exactly("dz/dr", f(r, z), exact, hint, mistakes=_signs(exact))


def jacobian(f: Callable, seed: int = 0) -> None:
    """Check `f(R, u, z)`, the Jacobian of the equation in z."""
    hint = tr(
        "Le coefficient (i, j) est ∂F[i]/∂z[j]. Le facteur qui vient de "
        "l'exponentielle dépend de la ligne i : pensez à `[:, None]`.",
        "Entry (i, j) is ∂F[i]/∂z[j]. The factor that comes from the "
        "exponential depends on the row i: think of `[:, None]`.",
    )
    R, u, _ = _problem(seed)
    z, eye = _size(R, u), np.eye(len(u))
    columns = [_update(R, u, z + 1j * _STEP * e).imag / _STEP for e in eye]
    exact = eye - np.transpose(columns)
    known: list[Mistake] = [
        (exact.T, "C'est la transposée.", "This is the transpose."),
        (exact - eye, "Il manque l'identité.", "The identity is missing."),
    ]
    with task("La jacobienne est juste.", "The Jacobian is right."):
        by_hand(f)
        with given(R=R, u=u, z=z):
            _exactly("A", f(R, u, z), exact, hint, mistakes=known)


def jvp(f: Callable, seed: int = 0) -> None:
    """Check `f(R, u, z, R_dot, u_dot)`, one argument at a time, then both."""
    hint = tr(
        "Le second membre est la variation de −F, à z fixé, quand R et u "
        "bougent. Résolvez ensuite le système de matrice A.",
        "The right-hand side is the change in −F, at fixed z, when R and u "
        "move. Then solve the system whose matrix is A.",
    )
    R, u, v = _problem(seed)
    z, M = _size(R, u), np.random.default_rng(seed).normal(size=R.shape)
    with task("Le JVP est juste.", "The JVP is right."):
        by_hand(f)
        for R_dot, u_dot in (0 * R, v), (M.round(1), 0 * v), (M, v):
            exact = _jvp(R, u, R_dot, u_dot)
            with given(R=R, u=u, z=z, R_dot=R_dot, u_dot=u_dot):
                got = f(*(x.copy() for x in (R, u, z, R_dot, u_dot)))
                _exactly("z_dot", got, exact, hint, mistakes=_signs(exact))


def _reverse(pull: Callable, seed: int) -> None:
    hint = tr(
        "Résolvez le système de matrice A.T, puis cherchez le coefficient de "
        "R_dot[i, j] et celui de u_dot[i] dans ⟨v, second membre⟩.",
        "Solve the system whose matrix is A.T, then look for the coefficients "
        "of R_dot[i, j] and of u_dot[i] in ⟨v, right-hand side⟩.",
    )
    R, u, z_bar = _problem(seed)
    R_bar, u_bar = _vjp(R, u, z_bar)
    swapped = R_bar.T, "C'est la transposée.", "This is the transpose."
    with given(R=R, u=u, z=_size(R, u), z_bar=z_bar):
        got = unpack(pull(R.copy(), u.copy(), z_bar.copy()), "R_bar, u_bar")
        _exactly("u_bar", got[1], u_bar, hint, mistakes=_signs(u_bar))
        known = [swapped, *_signs(R_bar)]
        _exactly("R_bar", got[0], R_bar, hint, mistakes=known)


def vjp(f: Callable, seed: int = 0) -> None:
    """Check `f(R, u, z, z_bar)`, which gives R_bar and u_bar."""
    with task("Le VJP est juste.", "The VJP is right."):
        by_hand(f)
        _reverse(lambda R, u, z_bar: f(R, u, _size(R, u), z_bar), seed)


def benefit(f: Callable, seed: int = 0) -> None:
    """Check `f(R, u, shares)`, the infections that one dose prevents."""
    hint = tr(
        "Le total des infections est ⟨shares, z⟩ : prenez z_bar = shares.",
        "Total infections are ⟨shares, z⟩: take z_bar = shares.",
    )
    R, u, v = _problem(seed)
    shares = (1 + abs(v)) / (1 + abs(v)).sum()
    u_bar = _vjp(R, u, shares)[1]
    known: list[Mistake] = [
        (
            u_bar / shares,
            "On compte les infections évitées : changez le signe.",
            "We count the infections prevented: change the sign.",
        ),
        (
            -u_bar,
            "Augmenter u[i] demande d'autant plus de doses que le groupe est "
            "grand : divisez par shares[i].",
            "The larger the group, the more doses it takes to raise u[i]: "
            "divide by shares[i].",
        ),
    ]
    with task("Le bénéfice est juste.", "The benefit is right."):
        by_hand(f)
        with given(R=R, u=u, shares=shares):
            got = f(R.copy(), u.copy(), shares.copy())
            _exactly("benefit", got, -u_bar / shares, hint, mistakes=known)


def _twice(pull_twice: Callable, seed: int) -> None:
    hint = tr(
        "Le premier ordre est juste, pas le second : une valeur dont se sert "
        "la règle est coupée du graphe.",
        "First order is right, second order is not: a value that the rule "
        "uses is cut off from the graph.",
    )
    R, u, v = _problem(seed)

    def stacked_vjp(both: np.ndarray) -> np.ndarray:
        return np.vstack(_vjp(both[:-1], both[-1], v))

    both = np.vstack([R, u])
    exact = fd_along(stacked_vjp, both, np.ones_like(both), 1e-4)
    with given(R=R, u=u, z_bar=v):
        in_R, in_u = pull_twice(R, u, v)
        compare("(∂(R_bar.sum() + u_bar.sum())/∂u)", in_u, exact[-1], hint)
        compare("(∂(R_bar.sum() + u_bar.sum())/∂R)", in_R, exact[:-1], hint)


def _in_torch(function: Any, seed: int) -> None:
    import torch

    def pull(R: Any, u: Any, z_bar: Any, twice: bool = False) -> Any:
        args = [torch.tensor(x, requires_grad=True) for x in (R, u)]
        z, v = function.apply(*args), torch.tensor(z_bar)
        bars = torch.autograd.grad(z, args, v, create_graph=twice)
        if twice:
            total = bars[0].sum() + bars[1].sum()
            if not total.requires_grad:
                return np.zeros_like(R), np.zeros_like(u)
            bars = torch.autograd.grad(total, args, materialize_grads=True)
        return [bar.detach().numpy() for bar in bars]

    without_the_book(function)
    _reverse(pull, seed)
    _twice(partial(pull, twice=True), seed)


def _in_jax(f: Any, seed: int) -> None:
    import jax

    def pull(R: Any, u: Any, z_bar: Any) -> Any:
        return jax.vjp(f, R, u)[1](z_bar)

    def pull_twice(R: Any, u: Any, z_bar: Any) -> Any:
        def total(R: Any, u: Any) -> Any:
            return sum(bar.sum() for bar in pull(R, u, z_bar))

        return jax.grad(total, (0, 1))(R, u)

    require_x64()
    without_the_book(f)
    require(
        isinstance(f, jax.custom_vjp),
        "Passez une fonction jax.custom_vjp.",
        "Pass a jax.custom_vjp function.",
    )
    hint = tr(
        "`forward` renvoie d'abord la solution, puis les résidus.",
        "`forward` returns the solution first, then the residuals.",
    )
    R, u, _ = _problem(seed)
    with given(R=R, u=u):
        compare("z", jax.vjp(f, R, u)[0], _size(R, u), hint)
    _reverse(jax.jit(pull), seed)
    try:
        _twice(jax.jit(pull_twice), seed)
    except ValueError as error:
        raise AssertionError(
            tr(
                "Le second ordre échoue : `forward` doit appeler `with_vjp`, "
                "et non `outside`.",
                "Second order fails: `forward` must call `with_vjp`, not "
                "`outside`.",
            )
        ) from error


def rule(notebook: dict[str, Any], seed: int = 0) -> None:
    """Check `FinalSize` or `with_vjp`, to second order."""
    find = partial(answer, notebook)
    with task("Juste aux ordres 1 et 2.", "Right to orders 1 and 2."):
        either(
            PyTorch=lambda: _in_torch(find("FinalSize"), seed),
            JAX=lambda: _in_jax(find("with_vjp"), seed),
        )
