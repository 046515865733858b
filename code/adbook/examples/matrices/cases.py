"""What the matrix functions promise, against SciPy."""

import numpy as np
from scipy.linalg import solve_sylvester, sqrtm
from scipy.stats import multivariate_normal

from adbook.examples.contract import Case, Refusal, normal


def sym(a: np.ndarray) -> np.ndarray:
    return (a + a.swapaxes(-1, -2)) / 2


def log_density(y: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """SciPy refuses very unequal variances, so standardise first."""
    s = np.sqrt(sigma.diagonal())
    standard = multivariate_normal.logpdf(
        y / s, cov=sym(sigma) / s / s[:, None]
    )
    return np.asarray(standard - np.log(s).sum())


def sqrt_vjp(s_bar: np.ndarray, a: np.ndarray) -> tuple:
    s = sqrtm(sym(a))
    return (sym(solve_sylvester(s, s, s_bar)),)


Y, B = normal((3,), (3, 3))
EQUICORRELATION = (np.eye(3) + 1) / 2  # its eigenvalues are 1/2, 1/2 and 2
UNITS = np.array([1, 1e10, 1e5])
PRODUCT = EQUICORRELATION @ np.diag([1.0, 4, 2])  # of two covariances
# Rounding leaves every pivot of this matrix of rank 4 well above zero.
(TALL,) = normal((5, 4), seed=108)

CASES = [
    Case(
        "gaussian_log_density",
        (Y, B @ B.T + np.eye(3)),
        value=log_density,
        wrap=lambda f, xp, y, sigma: f(y, sym(sigma)),
        hard={"units": (Y * UNITS, EQUICORRELATION * np.outer(UNITS, UNITS))},
    ),
    Case(
        "matrix_sqrt",
        (EQUICORRELATION,),
        value=lambda a: sqrtm(sym(a)),
        vjp=sqrt_vjp,
        wrap=lambda f, xp, a: f(sym(a)),
        hard={"nearly singular": (1 + np.diag([1e-7, 2e-7, 3e-7]),)},
    ),
]
REFUSALS = [
    Refusal("gaussian_log_density", (Y, PRODUCT), "not symmetric"),
    Refusal("gaussian_log_density", (np.ones(5), TALL @ TALL.T), "singular"),
    Refusal("matrix_sqrt", (PRODUCT,), "not symmetric"),
]
