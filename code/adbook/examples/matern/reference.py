"""Bessel's K and the likelihood, in NumPy and SciPy."""

import numpy as np
from scipy import linalg, special

POSITIVE_ORDER = "The correlation needs nu > 0: bound nu in the optimiser."


# region family
def k_derivative(m: int, nu: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Differentiate K m times in nu, for |nu| <= 52, 1e-3 <= x <= 500."""
    nu, x = np.asarray(nu, float), np.asarray(x, float)
    if not np.all((abs(nu) <= 52) & (x >= 1e-3) & (x <= 500)):
        raise ValueError("Keep |nu| <= 52 and 1e-3 <= x <= 500.")
    if m == 0:
        return np.asarray(special.kv(nu, x))
    step = 0.65 / np.sqrt(8 + np.hypot(nu, x).max(initial=0))  # <1>
    end = np.arccosh(1 + (45 + 2 * abs(nu)) / x).max(initial=0)  # <2>
    t = np.arange(step, end + step, step)
    nu_t, decay = nu[..., None] * t, x[..., None] * np.cosh(t)  # <3>
    terms = np.exp(nu_t - decay) + (-1) ** m * np.exp(-nu_t - decay)
    return np.asarray(terms @ t**m * step / 2)


# endregion


def log_likelihood(
    theta: np.ndarray, d: np.ndarray, index: np.ndarray, z: np.ndarray
) -> float:
    """Return the log-likelihood of (mean, variance, range, nu, nugget).

    `d` and `index` come from `distinct_distances`, so `d[0]` is the only 0.
    """
    mean, variance, phi, nu, nugget = theta
    u = d[1:] / phi
    r = np.ones_like(d)
    r[1:] = 2 ** (1 - nu) / special.gamma(nu) * u**nu * special.kv(nu, u)
    covariance = (variance * r)[index] + nugget * np.eye(len(z))
    factor = linalg.cholesky(covariance, lower=True, check_finite=False)
    w = linalg.solve_triangular(
        factor, z - mean, lower=True, check_finite=False
    )
    log_det = 2 * np.log(factor.diagonal()).sum()
    return -(w @ w + log_det + len(z) * np.log(2 * np.pi)) / 2
