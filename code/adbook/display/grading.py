"""What the labs' checks share: comparisons that explain a failure.

A check takes a `seed`. The student's has none, and uses short numbers. A
hidden test gives one, for other inputs and, where it can, a tighter tolerance.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from adbook.display import number, tr

# What a known mistake would return, then its hint in French and in English.
Mistake = tuple[Any, str, str]


def _with_notes(message: str, error: Exception) -> AssertionError:
    notes = getattr(error, "__notes__", ())
    return AssertionError("\n".join([message, *notes]))


@contextmanager
def task(fr: str, en: str) -> Iterator[None]:
    """Print the success line, or turn any error into an AssertionError."""
    try:
        yield
    except AssertionError as error:
        raise _with_notes(str(error), error) from error.__cause__
    except NotImplementedError as error:
        raise AssertionError(
            tr(
                "À faire : remplacez `raise NotImplementedError`, ici ou "
                "plus haut, puis exécutez de nouveau la cellule.",
                "To do: replace `raise NotImplementedError`, here or "
                "further up, then run the cell again.",
            )
            + f" {error}".rstrip()
        ) from None
    except Exception as error:
        opening = tr("Votre code échoue :", "Your code fails:")
        message = f"{opening} {type(error).__name__}: {error}"
        raise _with_notes(message, error) from error
    print("✓", tr(fr, en))


def either(**checks: Callable[[], None]) -> None:
    """Pass if one of these checks does, each named after its framework.

    If none does, report on the frameworks in which the task was attempted.
    """
    failures = []
    for framework, check in checks.items():
        try:
            return check()
        except Exception as error:
            if str(error) or not isinstance(error, NotImplementedError):
                error.add_note(f"({framework})")
                failures.append(error)
    for other in failures[1:]:
        failures[0].add_note(str(_with_notes(f"\n{other}", other)))
    raise failures[0] if failures else NotImplementedError


def answer(notebook: dict[str, Any], name: str) -> Any:
    """Return what the notebook calls `name`, if its cell has been run."""
    if name not in notebook:
        raise NotImplementedError
    return notebook[name]


def _as_code(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return str(value)


@contextmanager
def given(**inputs: Any) -> Iterator[None]:
    """Add the inputs to any failure, as code that the student can paste."""
    lines = [f"{name} = {_as_code(value)}" for name, value in inputs.items()]
    try:
        yield
    except Exception as error:
        error.add_note("\n".join([tr("Entrées :", "Inputs:"), *lines]))
        raise


def require(condition: object, fr: str, en: str) -> None:
    if not condition:
        raise AssertionError(tr(fr, en))


def _diagnose(
    got: np.ndarray, right: np.ndarray, known: Iterable[Mistake], rtol: float
) -> str | None:
    def resembles(a: Any, b: Any) -> bool:
        close = max(10 * rtol, 1e-3), 1e-9
        return np.shape(a) == np.shape(b) and np.allclose(a, b, *close)

    for result, fr, en in known:
        if resembles(got, result) and not resembles(right, result):
            return tr(fr, en)
    return None


def compare(
    name: str,
    got: Any,
    expected: Any,
    hint: str,
    rtol: float = 1e-6,
    atol: float = 1e-6,
    mistakes: Iterable[Mistake] = (),
) -> None:
    """Fail on the first wrong entry of the array called `name`.

    The hint is that of the first of `mistakes` that gives the same result as
    the student's code, or else `hint`.
    """
    require(got is not None, "Il manque un `return`.", "Missing `return`.")
    got, expected = np.asarray(got), np.asarray(expected)
    if got.shape != expected.shape:
        found = tr(
            f"{name} a la forme {got.shape} au lieu de {expected.shape}",
            f"{name} has shape {got.shape} instead of {expected.shape}",
        )
    else:
        wrong = ~np.isclose(got, expected, rtol=rtol, atol=atol)
        if not wrong.any():
            return
        index = np.argwhere(wrong)[0].tolist()
        pair = got[tuple(index)], expected[tuple(index)]
        digits = 4 if number(pair[0], 3) != number(pair[1], 3) else 11
        yours, right = (number(float(value), digits) for value in pair)
        entry = f"{name}{index or ''}"
        found = tr(
            f"{entry} vaut {yours} au lieu de {right}",
            f"{entry} is {yours} instead of {right}",
        )
    hint = _diagnose(got, expected, mistakes, rtol) or hint
    raise AssertionError(f"{found}.\n{hint}")


def unpack(got: Any, names: str) -> tuple:
    """Check that a function returned one result for each of `names`."""
    require(
        isinstance(got, (tuple, list)) and len(got) == len(names.split(",")),
        f"Terminez par `return {names}`.",
        f"End with `return {names}`.",
    )
    return tuple(got)


def wrong_errors(hessian: np.ndarray) -> Iterator[Mistake]:
    """Yield the usual ways of getting standard errors wrong."""
    variances = np.linalg.inv(hessian).diagonal()
    yield (
        variances,
        "Ce sont les variances : prenez leur racine carrée.",
        "These are the variances: take their square root.",
    )
    for power in 0.5, -0.5:
        yield (
            hessian.diagonal() ** power,
            "Inversez la hessienne entière avant de prendre sa diagonale.",
            "Invert the whole Hessian before taking its diagonal.",
        )


def require_x64() -> None:
    import jax.numpy as jnp

    require(
        jnp.zeros(1).dtype == np.float64,
        "JAX est en 32 bits : exécutez la cellule qui active jax_enable_x64.",
        "JAX is in 32-bit mode: run the cell that sets jax_enable_x64.",
    )


def fd_along(
    f: Callable, x: np.ndarray, v: np.ndarray, h: float = 1e-2
) -> Any:
    """Differentiate f along v, with a five-point stencil."""
    near, far = (f(x + s * v) - f(x - s * v) for s in (h, 2 * h))
    return (8 * near - far) / (12 * h)


def fd_gradient(f: Callable, x: np.ndarray, h: float = 1e-2) -> np.ndarray:
    basis = np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([fd_along(f, x, e, h) for e in basis], x.shape)
