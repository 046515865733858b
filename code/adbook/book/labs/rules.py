"""Checks for the lab on writing and checking rules.

Each prints a line, or raises an `AssertionError` that says what to look at.
The reference is the complex step through the function's definition.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from adbook.book.labs import rules_mistakes as lab_mistakes
from adbook.book.labs.own_work import by_hand, without_the_book
from adbook.display import tr
from adbook.display.grading import (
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

_f = partial(np.logaddexp.accumulate, axis=-1)


def _jvp(x: np.ndarray, x_dot: np.ndarray) -> np.ndarray:
    y_dot = np.empty(x.shape)
    for i in range(1, x.shape[-1] + 1):
        start = x[..., :i] - x[..., :i].max(-1, keepdims=True)
        total = np.exp(start + 1e-30j * x_dot[..., :i]).sum(-1)
        y_dot[..., i - 1] = np.log(total).imag / 1e-30
    return y_dot


def _vjp(x: np.ndarray, y_bar: np.ndarray) -> np.ndarray:
    columns = [_jvp(x, e) for e in np.eye(x.shape[-1])]
    return np.stack([(y_bar * column).sum(-1) for column in columns], -1)


def _second(x: np.ndarray, y_bar: np.ndarray) -> np.ndarray:
    """The gradient in x of <vjp(x, y_bar), y_bar>."""
    return fd_along(lambda x: _vjp(x, y_bar), x, y_bar, 1e-3)


def _agree(
    rule: Callable,
    reference: Callable,
    names: tuple[str, str],
    hint: str,
    seed: int,
    mistakes: Callable = lambda x, v: (),
    gap: float = 0,
) -> None:
    """Try a vector, batches and large scores; `names` are v and the result."""
    batch = tr(
        "Juste sur un vecteur, faux sur un lot. Les lignes sont indépendantes "
        ": n'agissez que sur le dernier axe.",
        "Right on a vector, wrong on a batch. The rows are independent: work "
        "along the last axis alone.",
    )
    overflow = tr(
        "exp(x) déborde près de 1000 : retranchez d'abord à x et à y un même "
        "nombre, propre à chaque ligne.",
        "exp(x) overflows near 1000: first subtract from x and y the same "
        "number, one for each row.",
    )
    rng = np.random.default_rng(seed)
    cases: list[tuple] = [((4,), 0, hint), ((3, 3), 0, batch)]
    cases += [((2, 3, 4), 0, batch), ((2, 4), [[1000], [-1000]], overflow)]
    if seed:
        cases = [((1,), 0, hint), ((2, 1, 7), [[[900]], [[-2000]]], overflow)]
    # Too tight for finite differences, which the second reference is.
    tolerance = 1e-6 if reference is _second else 1e-10
    for shape, shift, advice in cases:
        x = rng.normal(shift, size=shape).round(1)
        x[..., 1::2] += gap * np.arange(1, shape[-1] // 2 + 1)
        v = rng.normal(size=shape).round(1)
        args = x.copy(), v.copy()
        with given(x=x, **{names[0]: v}):
            got = rule(*args)
            known = mistakes(x, v) if x.ndim == 1 else ()
            exact = reference(x, v)
            advice = hint if gap and advice is overflow else advice
            compare(names[1], got, exact, advice, tolerance, tolerance, known)
            require(
                np.array_equal(args, (x, v)),
                "La règle écrase un argument : pas d'opération en place.",
                "The rule overwrites an argument: avoid in-place operations.",
            )


def _without_the_matrix(rule: Callable, n: int = 1000) -> None:
    """Fail if `rule` needs memory for n² entries on a vector of n scores."""
    x, v = np.random.default_rng(0).normal(size=(2, n))
    tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        rule(x, v)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        if not tracing:
            tracemalloc.stop()
    require(
        peak - before < n * x.nbytes // 2,
        "Les valeurs sont justes, mais la mémoire employée est celle d'une "
        "matrice n × n : ne formez pas J.",
        "The values are right, but the memory used is that of an n × n "
        "matrix: do not form J.",
    )


def _forward(rule: Callable, seed: int) -> None:
    hint = tr(
        "y_dot[i] est une moyenne pondérée des x_dot[j], pour j ≤ i : avec "
        "quels poids ?",
        "y_dot[i] is a weighted mean of the x_dot[j], for j ≤ i: with which "
        "weights?",
    )
    _agree(rule, _jvp, ("x_dot", "y_dot"), hint, seed, lab_mistakes.in_jvp)


def _reverse(rule: Callable, seed: int) -> None:
    hint = tr(
        "x_bar[j] est la somme sur i de y_bar[i] × ∂y[i]/∂x[j].",
        "x_bar[j] is the sum over i of y_bar[i] × ∂y[i]/∂x[j].",
    )
    _agree(rule, _vjp, ("y_bar", "x_bar"), hint, seed, lab_mistakes.in_vjp)


def _twice(rule: Callable, seed: int) -> None:
    hint = tr(
        "Le premier ordre est juste, pas le second : une valeur dont se sert "
        "la règle est coupée du graphe.",
        "First order is right, second order is not: a value that the rule "
        "uses is cut off from the graph.",
    )
    _agree(rule, _second, ("y_bar", "∇ₓ⟨x_bar, y_bar⟩"), hint, seed)


def jvp(rule: Callable, seed: int = 0) -> None:
    """Check `rule(x, x_dot)`, the JVP in NumPy."""
    with task("Le JVP est juste.", "The JVP is right."):
        by_hand(rule)
        _forward(rule, seed)
        _without_the_matrix(rule)


def vjp(rule: Callable, seed: int = 0) -> None:
    """Check `rule(x, y_bar)`, the VJP in NumPy."""
    with task("Le VJP est juste.", "The VJP is right."):
        by_hand(rule)
        _reverse(rule, seed)
        _without_the_matrix(rule)


def adjoint_gap(gap: Callable, seed: int = 0) -> None:
    """Check `gap(jvp, vjp, x, x_dot, y_bar)` on right and wrong pairs."""
    hint = tr(
        "Renvoyez |a − b| / (|a| + |b|), avec les règles reçues en argument.",
        "Return |a − b| / (|a| + |b|), using the rules passed as arguments.",
    )
    with task("Le test de l'adjoint fonctionne.", "The adjoint test works."):
        without_the_book(gap)
        rng = np.random.default_rng(seed)
        for shape in (4,), (2, 3):
            x, x_dot, y_bar = rng.normal(size=(3, *shape)).round(
                9 if seed else 1
            )
            a = np.vdot(y_bar, _jvp(x, x_dot))
            for c in rng.normal(size=4) if seed else (1, 3, 1 / 3, -1):
                expected = abs(1 - c) / (1 + abs(c))
                scaled = f"lambda x, y_bar: {c} * vjp(x, y_bar)"
                with given(scaled_vjp=scaled, x=x, x_dot=x_dot, y_bar=y_bar):
                    pair = _jvp, lambda x, v, c=c: c * _vjp(x, v)
                    got = gap(*pair, x, x_dot, y_bar)
                    known = lab_mistakes.in_gap(a, c * a)
                    name = "adjoint_gap(jvp, scaled_vjp, x, x_dot, y_bar)"
                    compare(name, got, expected, hint, mistakes=known)


def taylor_order(order: Callable, seed: int = 0) -> None:
    """Check `order(f, jvp, x, x_dot, h)` on remainders of known order."""
    hint = tr(
        "Le reste est la norme de f(x + h x_dot) − f(x) − h jvp(x, x_dot) ; "
        "comparez h et h / 2, en base 2.",
        "The remainder is the norm of f(x + h x_dot) − f(x) − h jvp(x, "
        "x_dot); compare h with h / 2, in base 2.",
    )
    with task("Le test de Taylor fonctionne.", "The Taylor test works."):
        without_the_book(order)
        x, v = np.random.default_rng(seed).normal(size=(2, 2, 3)).round(1)
        sine = "np.sin, lambda x, v: np.cos(x) * v"
        for code, f, rule, at, expected in (
            ("logcumsumexp, jvp", _f, _jvp, x, 2),
            ("logcumsumexp, vjp", _f, _vjp, x, 1),
            (sine, np.sin, lambda x, v: np.cos(x) * v, np.zeros_like(x), 3),
        ):
            with given(x=at, x_dot=v, h=1e-3):
                name = f"taylor_order({code}, x, x_dot, h)"
                got = order(f, rule, at, v, 1e-3)
                known = lab_mistakes.in_order(got, expected)
                compare(name, got, expected, hint, atol=0.02, mistakes=known)
        if seed:  # the remainder of x ** p at zero has order p, whatever h
            p, v = 1.5 + abs(x[0, 0]), 1 + abs(v)
            got = order(lambda x: x**p, lambda x, v: 0 * v, 0 * v, v, 0.3)
            compare(f"taylor_order(x ** {p})", got, p, hint)


def counterexample(find: Callable) -> None:
    """Check that `find()` gives an x and a y_bar that expose the suspect."""
    with task("La règle est démasquée.", "The rule is exposed."):
        found = find()
        if isinstance(found, np.ndarray):
            found = list(found)
        found = unpack(found, "x, y_bar")
        x, y_bar = (np.asarray(v, float) for v in found)
        require(
            x.ndim == 1 and x.shape == y_bar.shape,
            "Renvoyez deux vecteurs de même longueur.",
            "Return two vectors of the same length.",
        )
        require(
            np.all(abs(np.r_[x, y_bar]) <= 100),
            "Gardez toutes les composantes entre −100 et 100.",
            "Keep every entry between −100 and 100.",
        )
        w = np.exp(x - x.max())
        suspect = w * (y_bar / (w.cumsum() + 1e-12))[::-1].cumsum()[::-1]
        require(
            abs(suspect - _vjp(x, y_bar)).max() > 1e-3,
            "La règle suspecte est juste en ce point. Quand une somme "
            "partielle devient-elle plus petite que 1e-12 ?",
            "The suspect rule is right at this point. When does a partial "
            "sum fall below 1e-12?",
        )


def stable_vjp(rule: Callable, seed: int = 0) -> None:
    """Check `rule(x, y_bar)` on scores that are thousands apart."""
    hint = tr(
        "Faux quand les scores sont très éloignés : ne prenez l'exponentielle "
        "que de x[j] − y[j] et de y[j] − y[j + 1], négatifs ou nuls.",
        "Wrong when the scores are far apart: take the exponential only of "
        "x[j] − y[j] and y[j] − y[j + 1], which are never positive.",
    )
    with task("Juste à toute échelle.", "Right at any scale."):
        by_hand(rule)
        _reverse(rule, seed)
        _agree(rule, _vjp, ("y_bar", "x_bar"), hint, seed, gap=2000)
        _without_the_matrix(rule)


def _torch_apply(function: Any) -> Callable:
    import torch

    require(
        isinstance(function, type)
        and issubclass(function, torch.autograd.Function),
        "Passez une sous-classe de torch.autograd.Function.",
        "Pass a subclass of torch.autograd.Function.",
    )
    by_hand(function)
    return function.apply


def _torch_reverse(function: Any, seed: int) -> None:
    import torch

    def pull(x: Any, y_bar: Any, twice: bool = False) -> np.ndarray:
        x, y_bar = torch.from_numpy(x).requires_grad_(), torch.as_tensor(y_bar)
        (x_bar,) = torch.autograd.grad(f(x), x, y_bar, create_graph=twice)
        if twice and not x_bar.requires_grad:
            return np.zeros(x.shape)
        if twice:
            (x_bar,) = torch.autograd.grad(x_bar, x, y_bar)
        return x_bar.numpy()

    f = _torch_apply(function)
    _reverse(pull, seed)
    _twice(partial(pull, twice=True), seed)


def _torch_both(function: Any, seed: int) -> None:
    import torch

    def push(x: np.ndarray, x_dot: np.ndarray) -> np.ndarray:
        primal, tangent = torch.from_numpy(x), torch.from_numpy(x_dot)
        return torch.func.jvp(f, (primal,), (tangent,))[1].numpy()

    f = _torch_apply(function)
    _forward(push, seed)
    _torch_reverse(function, seed)


def _jax_reverse(f: Any, kind_name: str, seed: int) -> None:
    import jax

    def pull(x: Any, y_bar: Any) -> Any:
        return jax.vjp(f, x)[1](y_bar)[0]

    def pull_twice(x: Any, y_bar: Any) -> Any:
        return jax.grad(lambda x: (pull(x, y_bar) * y_bar).sum())(x)

    require_x64()
    by_hand(f)
    require(
        isinstance(f, getattr(jax, kind_name)),
        f"Passez une fonction jax.{kind_name}.",
        f"Pass a jax.{kind_name} function.",
    )
    hint = tr(
        "La règle doit aussi renvoyer la valeur de la fonction.",
        "The rule must also return the function's value.",
    )
    x = np.array([0.3, -1.0, 2.0])
    with given(x=x):
        compare("y", jax.vjp(f, x)[0], _f(x), hint)
    _reverse(jax.jit(pull), seed)
    try:
        _twice(jax.jit(pull_twice), seed)
    except ValueError as error:
        raise AssertionError(
            tr(
                "Le second ordre échoue : la règle doit appeler la fonction "
                "munie de sa règle, et non `outside`.",
                "Second order fails: the rule must call the function that "
                "has the rule, not `outside`.",
            )
        ) from error


def _jax_both(f: Any, seed: int) -> None:
    import jax

    require_x64()
    _forward(jax.jit(lambda x, x_dot: jax.jvp(f, (x,), (x_dot,))[1]), seed)
    _jax_reverse(f, "custom_jvp", seed)


def reverse_mode(notebook: dict[str, Any], seed: int = 0) -> None:
    """Check `LogCumSumExp` or `with_vjp`, to second order."""
    find = partial(answer, notebook)
    with task("Juste aux ordres 1 et 2.", "Right to orders 1 and 2."):
        either(
            PyTorch=lambda: _torch_reverse(find("LogCumSumExp"), seed),
            JAX=lambda: _jax_reverse(find("with_vjp"), "custom_vjp", seed),
        )


def both_modes(notebook: dict[str, Any], seed: int = 0) -> None:
    """Check `BothModes` or `with_jvp`, in both modes and to second order."""
    find = partial(answer, notebook)
    with task("Les deux modes sont justes.", "Both modes are right."):
        either(
            PyTorch=lambda: _torch_both(find("BothModes"), seed),
            JAX=lambda: _jax_both(find("with_jvp"), seed),
        )
