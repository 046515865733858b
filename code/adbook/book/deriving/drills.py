"""What each drill asks: a function, and a point at which to test its VJP.

The drill NAME is the exercise `exr-deriving-NAME`, with hyphens, and its
solution is `NAME_vjp` in `exercises.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from adbook.examples.contract import normal
from adbook.examples.matrices.adjoint import adjoint_gap


@dataclass(frozen=True)
class Drill:
    """`f(*xs)`, whose VJP is called as `vjp(y_bar, *xs, *extra)`."""

    f: Callable
    xs: tuple
    extra: tuple = ()

    def gap(self, vjp: Callable) -> float:
        """Return the relative error of a VJP, by finite differences."""
        return adjoint_gap(self.f, partial(self._call, vjp), *self.xs)

    def _call(self, vjp: Callable, *args: np.ndarray) -> object:
        return vjp(*args, *self.extra)


V, X, A = normal((3,), (5, 3), (3, 3))
INDEX = np.array([2, 0, 2, 4])
DEFINITE = X.T @ X

DRILLS = {
    "elementwise": Drill(lambda x: np.log(1 + x**2), (V,)),
    "mean": Drill(lambda x: x.mean(axis=1), (X,)),
    "scale": Drill(lambda x, w: x * w, (X, V)),
    "diff": Drill(np.diff, (V,)),
    "cumsum": Drill(np.cumsum, (V,)),
    "embedding": Drill(lambda x: x[INDEX], (X,), (INDEX,)),
    "quadratic": Drill(lambda a, x: x @ a @ x, (A, V)),
    "gram": Drill(lambda x: x.T @ x, (X,)),
    "log_softmax": Drill(lambda x: x - np.log(np.exp(x).sum()), (V,)),
    "normalise": Drill(lambda x: x / np.linalg.norm(x), (V,)),
    "design": Drill(lambda x: np.linalg.slogdet(x.T @ x)[1], (X,)),
    "cholesky": Drill(
        lambda a: np.linalg.cholesky((a + a.T) / 2),
        (DEFINITE,),
        (np.linalg.cholesky(DEFINITE),),
    ),
}
