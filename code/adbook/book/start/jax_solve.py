"""Template 3: an external linear solver, in JAX."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy import ndarray
from scipy import linalg

from adbook import check_rule
from adbook.book.start.jax_judges import is_solution
from adbook.book.start.jax_outside import outside
from adbook.examples.common.jax_plumbing import (
    at_least_float32,
    floating,
    require,
)


# region template
def product(a: Array, z: Array) -> Array:  # <1>
    return a @ z


def factor(a: ndarray) -> Any:  # <2>
    return linalg.lu_factor(a)


def solve(a: ndarray, b: ndarray) -> ndarray:  # <3>
    return linalg.lu_solve(factors(a), b, check_finite=False)


def solve_transposed(a: ndarray, b: ndarray) -> ndarray:  # <4>
    return linalg.lu_solve(factors(a), b, trans=1, check_finite=False)


def factors(a: ndarray) -> Any:
    return cached(a.tobytes(), a.shape)


@lru_cache(maxsize=8)  # <5>
def cached(data: bytes, shape: tuple) -> Any:
    return factor(np.frombuffer(data).reshape(shape).copy())


UNSOLVED = "The system is singular, or a solver is wrong or stops too early."
SHAPES = "product(a, b) must have the shape of b. For a batch, use vmap."


@jax.jit
def rule(a: Array, b: Array) -> Array:
    def wrap(chosen: Callable, left: Callable, b: Array) -> Array:
        solver = partial(outside, chosen, b.shape, a)
        z = solver(b)
        return require(is_solution(left, solver, z, b), z, UNSOLVED)  # <6>

    solvers = partial(wrap, solve), partial(wrap, solve_transposed)
    return jax.lax.custom_linear_solve(partial(product, a), b, *solvers)  # <7>


def f(a: Array, b: Array) -> Array:
    given = floating(a, b)
    a, b = map(at_least_float32, given)
    if jax.eval_shape(product, a, b).shape != b.shape:
        raise ValueError(SHAPES)
    with jax.default_matmul_precision("highest"):
        z = rule(a, b)
    return require(jnp.isfinite(z).all(), z, UNSOLVED).astype(given[1].dtype)


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    a = jnp.array([[2.0, 0.5], [-1.0, 3.0]])  # <8>
    b = jnp.array([1.0, -2.0])
    print("grad:", jax.grad(lambda b: f(a, b).sum())(b))
    check_rule(f, (a, b)).assert_ok()
# endregion
