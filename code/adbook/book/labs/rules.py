"""Self-checks for the lab on writing and checking rules.

Each prints a line, or raises an `AssertionError` that says what to look at.
The reference is always finite differences of SciPy's `log_softmax`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from adbook.book.labs import rules_mistakes as lab_mistakes
from adbook.display import tr
from adbook.display.grading import (
    compare,
    fd_along,
    fd_gradient,
    given,
    require,
    require_x64,
    task,
    unpack,
)

_log_softmax = partial(log_softmax, axis=-1)


def _jvp(x: np.ndarray, x_dot: np.ndarray) -> np.ndarray:
    return fd_along(_log_softmax, x, x_dot)


def _vjp(x: np.ndarray, y_bar: np.ndarray) -> np.ndarray:
    return fd_gradient(lambda x: np.vdot(y_bar, _log_softmax(x)), x)


def _second(x: np.ndarray, y_bar: np.ndarray) -> np.ndarray:
    """The gradient in x of <vjp(x, y_bar), y_bar>."""
    return fd_along(lambda x: _vjp(x, y_bar), x, y_bar)


def _agree(
    rule: Callable,
    reference: Callable,
    names: tuple[str, str],
    hint: str,
    mistakes: Callable = lambda x, v: (),
) -> None:
    """Try a vector, batches and large scores; `names` are v and the result."""
    batch = tr(
        "Juste sur un vecteur, faux sur un lot. Les lignes sont indépendantes "
        ": sommez sur le dernier axe, et conservez-le.",
        "Right on a vector, wrong on a batch. The rows are independent: sum "
        "over the last axis, and keep it.",
    )
    overflow = tr(
        "exp(x) déborde près de 1000 : partez de exp(y).",
        "exp(x) overflows near 1000: start from exp(y).",
    )
    rng = np.random.default_rng(0)
    for shape, shift, advice in (
        ((4,), 0, hint),
        ((3, 3), 0, batch),
        ((2, 3, 4), 0, batch),
        ((4,), 1000, overflow),
    ):
        x = rng.normal(shift, size=shape).round(1)
        v = rng.normal(size=shape).round(1)
        args = x.copy(), v.copy()
        with given(x=x, **{names[0]: v}):
            got, known = rule(*args), mistakes(x, v)
            compare(names[1], got, reference(x, v), advice, mistakes=known)
            require(
                np.array_equal(args, (x, v)),
                "La règle écrase un argument : pas d'opération en place.",
                "The rule overwrites an argument: avoid in-place operations.",
            )


def _forward(rule: Callable) -> None:
    hint = tr(
        "Un même nombre est retranché à chaque composante de x_dot : lequel ?",
        "The same number is subtracted from every entry of x_dot: which?",
    )
    _agree(rule, _jvp, ("x_dot", "y_dot"), hint, lab_mistakes.in_jvp)


def _reverse(rule: Callable) -> None:
    hint = tr(
        "x_bar[j] est la somme sur i de y_bar[i] × ∂y[i]/∂x[j].",
        "x_bar[j] is the sum over i of y_bar[i] × ∂y[i]/∂x[j].",
    )
    _agree(rule, _vjp, ("y_bar", "x_bar"), hint, lab_mistakes.in_vjp)


def _twice(rule: Callable) -> None:
    hint = tr(
        "Le premier ordre est juste, pas le second : une valeur dont se sert "
        "la règle est coupée du graphe.",
        "First order is right, second order is not: a value that the rule "
        "uses is cut off from the graph.",
    )
    _agree(rule, _second, ("y_bar", "∇ₓ⟨x_bar, y_bar⟩"), hint)


def jvp(rule: Callable) -> None:
    """Check `rule(x, x_dot)`, the JVP in NumPy."""
    with task("Le JVP est juste.", "The JVP is right."):
        _forward(rule)


def vjp(rule: Callable) -> None:
    """Check `rule(x, y_bar)`, the VJP in NumPy."""
    with task("Le VJP est juste.", "The VJP is right."):
        _reverse(rule)


def adjoint_gap(gap: Callable) -> None:
    """Check `gap(jvp, vjp, x, x_dot, y_bar)` on right and wrong pairs."""
    hint = tr(
        "Renvoyez |a − b| / (|a| + |b|), avec les règles reçues en argument.",
        "Return |a − b| / (|a| + |b|), using the rules passed as arguments.",
    )
    with task("Le test de l'adjoint fonctionne.", "The adjoint test works."):
        rng = np.random.default_rng(0)
        for shape in (4,), (2, 3):
            x, x_dot, y_bar = rng.normal(size=(3, *shape)).round(1)
            a = np.vdot(y_bar, _jvp(x, x_dot))
            for c, expected in (1, 0), (3, 0.5), (1 / 3, 0.5), (-1, 1):
                scaled = f"lambda x, y_bar: {c} * vjp(x, y_bar)"
                with given(scaled_vjp=scaled, x=x, x_dot=x_dot, y_bar=y_bar):
                    pair = _jvp, lambda x, v, c=c: c * _vjp(x, v)
                    got = gap(*pair, x, x_dot, y_bar)
                    known = lab_mistakes.in_gap(a, c * a)
                    name = "adjoint_gap(jvp, scaled_vjp, x, x_dot, y_bar)"
                    compare(name, got, expected, hint, mistakes=known)


def taylor_order(order: Callable) -> None:
    """Check `order(f, jvp, x, x_dot, h)` on remainders of known order."""
    hint = tr(
        "Le reste est la norme de f(x + h x_dot) − f(x) − h jvp(x, x_dot) ; "
        "comparez h et h / 2, en base 2.",
        "The remainder is the norm of f(x + h x_dot) − f(x) − h jvp(x, "
        "x_dot); compare h with h / 2, in base 2.",
    )
    with task("Le test de Taylor fonctionne.", "The Taylor test works."):
        x, v = np.random.default_rng(0).normal(size=(2, 2, 3)).round(1)
        sine = "np.sin, lambda x, v: np.cos(x) * v"
        for code, f, rule, at, expected in (
            ("log_softmax, jvp", _log_softmax, _jvp, x, 2),
            ("log_softmax, vjp", _log_softmax, _vjp, x, 1),
            (sine, np.sin, lambda x, v: np.cos(x) * v, np.zeros_like(x), 3),
        ):
            with given(x=at, x_dot=v, h=1e-3):
                name = f"taylor_order({code}, x, x_dot, h)"
                got = order(f, rule, at, v, 1e-3)
                known = lab_mistakes.in_order(got, expected)
                compare(name, got, expected, hint, atol=0.02, mistakes=known)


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
        require(
            abs(y_bar - softmax(x) - _vjp(x, y_bar)).max() > 1e-3,
            "La règle suspecte est juste en ce point. Qu'ont en commun les "
            "lignes de la matrice identité ?",
            "The suspect rule is right at this point. What do the rows of "
            "the identity matrix have in common?",
        )


def _torch_apply(function: Any) -> Callable:
    import torch

    require(
        isinstance(function, type)
        and issubclass(function, torch.autograd.Function),
        "Passez une sous-classe de torch.autograd.Function.",
        "Pass a subclass of torch.autograd.Function.",
    )
    return function.apply


def torch_reverse(function: Any) -> None:
    """Check the `backward` of an `autograd.Function`, to second order."""
    import torch

    def pull(x: Any, y_bar: Any, twice: bool = False) -> np.ndarray:
        x, y_bar = torch.from_numpy(x).requires_grad_(), torch.as_tensor(y_bar)
        (x_bar,) = torch.autograd.grad(f(x), x, y_bar, create_graph=twice)
        if twice and not x_bar.requires_grad:
            return np.zeros(x.shape)
        if twice:
            (x_bar,) = torch.autograd.grad(x_bar, x, y_bar)
        return x_bar.numpy()

    with task("Juste aux ordres 1 et 2.", "Right to orders 1 and 2."):
        f = _torch_apply(function)
        _reverse(pull)
        _twice(partial(pull, twice=True))


def torch_forward(function: Any) -> None:
    """Check the `jvp` of an `autograd.Function`, and its `backward` again."""
    import torch

    def push(x: np.ndarray, x_dot: np.ndarray) -> np.ndarray:
        primal, tangent = torch.from_numpy(x), torch.from_numpy(x_dot)
        return torch.func.jvp(f, (primal,), (tangent,))[1].numpy()

    def pull(x: np.ndarray, y_bar: np.ndarray) -> np.ndarray:
        back = torch.func.vjp(f, torch.from_numpy(x))[1]
        return back(torch.from_numpy(y_bar))[0].numpy()

    with task("Les deux modes sont justes.", "Both modes are right."):
        f = _torch_apply(function)
        _forward(push)
        _reverse(pull)


def _jax_reverse(f: Any, kind: type) -> None:
    import jax

    def pull(x: Any, y_bar: Any) -> Any:
        return jax.vjp(f, x)[1](y_bar)[0]

    def pull_twice(x: Any, y_bar: Any) -> Any:
        return jax.grad(lambda x: (pull(x, y_bar) * y_bar).sum())(x)

    require_x64()
    require(
        isinstance(f, kind),
        f"Passez une fonction jax.{kind.__name__}.",
        f"Pass a jax.{kind.__name__} function.",
    )
    hint = tr(
        "La règle doit aussi renvoyer la valeur de la fonction.",
        "The rule must also return the function's value.",
    )
    x = np.array([0.3, -1.0, 2.0])
    with given(x=x):
        compare("y", jax.vjp(f, x)[0], _log_softmax(x), hint)
    _reverse(jax.jit(pull))
    try:
        _twice(jax.jit(pull_twice))
    except ValueError as error:
        raise AssertionError(
            tr(
                "Le second ordre échoue : la règle doit appeler la fonction "
                "munie de sa règle, et non `outside`.",
                "Second order fails: the rule must call the function that "
                "has the rule, not `outside`.",
            )
        ) from error


def jax_forward(f: Any) -> None:
    """Check a `custom_jvp` function, in both modes and to second order."""
    import jax

    with task("Une règle, deux modes justes.", "One rule, both modes right."):
        require_x64()
        _forward(jax.jit(lambda x, x_dot: jax.jvp(f, (x,), (x_dot,))[1]))
        _jax_reverse(f, jax.custom_jvp)


def jax_reverse(f: Any) -> None:
    """Check a `custom_vjp` function, to second order."""
    import jax

    with task("Juste aux ordres 1 et 2.", "Right to orders 1 and 2."):
        _jax_reverse(f, jax.custom_vjp)
