"""What each drill asks: a function, and the points at which to test its VJP.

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


def _drills(m: int, n: int, seed: int) -> dict[str, Drill]:
    v, x, a = normal((n,), (m, n), (n, n), seed=seed)
    index = np.array([2, 0, 2, 4, 2, 0][: m - 1])
    return {
        "elementwise": Drill(lambda x: np.log(1 + x**2), (v,)),
        "mean": Drill(lambda x: x.mean(axis=1), (x,)),
        "scale": Drill(lambda x, w: x * w, (x, v)),
        "diff": Drill(np.diff, (v,)),
        "cumsum": Drill(np.cumsum, (v,)),
        "embedding": Drill(lambda x: x[index], (x,), (index,)),
        "quadratic": Drill(lambda a, x: x @ a @ x, (a, v)),
        "gram": Drill(lambda x: x.T @ x, (x,)),
        "log_softmax": Drill(lambda x: x - np.log(np.exp(x).sum()), (v,)),
        "normalise": Drill(lambda x: x / np.linalg.norm(x), (v,)),
        "design": Drill(lambda x: np.linalg.slogdet(x.T @ x)[1], (x,)),
        "cholesky": Drill(
            lambda a: np.linalg.cholesky((a + a.T) / 2),
            (x.T @ x + a - a.T,),
            (np.linalg.cholesky(x.T @ x),),
        ),
    }


# An answer must hold at every point: one alone can be passed by chance.
POINTS = [_drills(5, 3, seed=0), _drills(7, 4, seed=3), _drills(9, 6, seed=6)]
DRILLS = POINTS[0]
