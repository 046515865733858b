"""Which of JAX's transformations each rule of the neuron accepts."""

from collections.abc import Callable
from functools import partial

import jax
import numpy as np
from IPython.display import Markdown

from adbook.display import table, tr
from adbook.examples.neuron import reference

POINT = np.array([2.0, 3.0]), np.array([1.0, 1.0]), -2.0
EXPRESSIONS = (
    "grad(f)",
    "jacfwd(f)",
    "jit(grad(f))",
    "vmap(grad(f))",
    "jacrev(jacrev(f))",
    "jacfwd(jacrev(f))",
    "jacrev(jacfwd(f))",
    "jacfwd(jacfwd(f))",
)


def accepts(rule: Callable, expression: str) -> bool:
    """Tell a right derivative in b from a refusal; a wrong one raises."""
    x, a, b = POINT
    f: Callable = partial(rule, x, a)
    for name in reversed(expression.split("(")[:-1]):
        f = getattr(jax, name)(f)
    try:
        found = f(np.full(2, b) if "vmap" in expression else b)
    except TypeError as error:
        if "forward-mode" not in str(error):
            raise
        return False
    slope = reference.gradient(*POINT)[2]
    curvature = reference.hessian(*POINT)[-1, -1]
    exact = curvature if expression.count("jac") == 2 else slope
    np.testing.assert_allclose(found, exact, rtol=0, atol=1e-12)
    return True


def transformations(jvp_rule: Callable, vjp_rule: Callable) -> Markdown:
    words = {True: tr("juste", "correct"), False: tr("erreur", "error")}
    rows = [
        [f"`{e}`", words[accepts(jvp_rule, e)], words[accepts(vjp_rule, e)]]
        for e in EXPRESSIONS
    ]
    return table(
        ["Transformation", "`custom_jvp`", "`custom_vjp`"], rows, "lcc"
    )
