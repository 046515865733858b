"""What an example promises of its rules, as data that the tests check.

A folder with a `torch_rules.py` or a `jax_rules.py` lists its `CASES` in
`cases.py`, with NumPy alone, and in `REFUSALS` the calls that must raise. The
tests in `tests/examples/contract/` find them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

# What is lost with a `jax.custom_vjp`, and with an `autograd.Function` that
# has no `jvp`.
CUSTOM_VJP = (
    "forward",
    "adjoint",
    "linear_tangent",
    "reverse_over_forward",
    "forward_over_forward",
)
NO_JVP = (*CUSTOM_VJP, "forward_over_reverse")


@dataclass(frozen=True)
class Case:
    """One call of a function, in each framework whose `__all__` names it.

    Attributes:
        name: The function's name.
        args: NumPy arrays and Python constants. Floating and complex arrays
            are differentiated, and must stay valid when multiplied by 0.9.
        value: `value(*args)` computes the outputs in NumPy.
        vjp: `vjp(y_bar, *args)` gives, in NumPy, a tuple of the cotangents
            of the differentiated arguments. Without it, finite differences
            of `surrogate`, `value` or the function itself stand in.
        surrogate: `surrogate(*args)` is what the rule differentiates in place
            of the function. It must accept the arrays of any library.
        wrap: `wrap(f, xp, *args)` calls the function `f`, where `xp` is
            `torch` or `jax.numpy`. It may fix a keyword, pass a callable or
            symmetrise a matrix. The other fields describe the wrapped call.
        unsupported: For `"torch"` and `"jax"`, the checks of `check_rule`
            that raise an error. All others must pass.
        order: The highest order of derivative that is tested, at most 3.
            Beyond it, the function may raise.
        whole: True if `value` says what an extra leading axis means. If not,
            the function must treat that axis as a batch, or raise.
        hard: Other valid arguments, by name: badly scaled, nearly singular,
            on the domain's edge. The value and the gradient must be right
            there entry by entry, against `value` and `vjp`.
        linear: False if the rule is, by design, not linear in the cotangent.
        tolerance: The absolute errors allowed in float64 and in float32.
        jit: True if JAX is to call it under `jit`, because each eager call
            would compile a loop again.
    """

    name: str
    args: tuple
    value: Callable | None = None
    vjp: Callable | None = None
    surrogate: Callable | None = None
    wrap: Callable = lambda f, xp, *args: f(*args)
    unsupported: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    order: int = 3
    whole: bool = False
    hard: Mapping[str, tuple] = field(default_factory=dict)
    linear: bool = True
    tolerance: tuple[float, float] = (1e-12, 1e-5)
    jit: bool = False


@dataclass(frozen=True)
class Refusal:
    """A call that has no right answer, such as one on a singular matrix.

    It must raise in both frameworks, or give NaN where values are traced.

    Attributes:
        name: The function's name.
        args: As in `Case`.
        cause: A pattern that the error's message contains.
        wrap: As in `Case`.
    """

    name: str
    args: tuple
    cause: str
    wrap: Callable = lambda f, xp, *args: f(*args)


def normal(*shapes: tuple[int, ...], seed: int = 0) -> tuple[np.ndarray, ...]:
    """Draw a standard normal array of each shape."""
    rng = np.random.default_rng(seed)
    return tuple(np.asarray(rng.normal(size=shape)) for shape in shapes)
