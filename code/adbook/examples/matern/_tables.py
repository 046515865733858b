"""The value and derivatives of K and of the correlation, by quadrature.

A table holds f, f_nu, f_x, f_nu_nu, f_nu_x and f_x_x, in that order. `xp` is
`torch` or `jax.numpy`, and `ops` has what the two spell differently.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

BLOCK = 16  # the fewest nodes in one product
FAR = 1000.0  # beyond it the correlation underflows, whatever nu
THIRD_ORDER = (
    "bessel_k and matern_correlation have derivatives up to order 2. "
    "For higher orders, use scipy_k."
)
DOMAINS: dict[str, dict[str, tuple[float, float]]] = {
    "bessel_k": {"nu": (0, 50), "x": (1e-3, 500)},
    "matern_correlation": {"nu": (0.1, 50), "u": (0, math.inf)},
}


class Operations(NamedTuple):
    """A framework's arrays, special functions and loop."""

    xp: Any
    lgamma: Callable
    digamma: Callable
    exp2: Callable  # may overwrite its argument
    sum_blocks: Callable  # (f, step, count): f summed on count nodes or more


def require_domain(require: Callable, name: str, *arguments: Any) -> None:
    """Raise outside the domain. If traced, `tabulate` gives NaN there."""
    for v, (key, (low, high)) in zip(
        arguments, DOMAINS[name].items(), strict=True
    ):
        message = (
            f"{name} needs {low} <= {key} <= {high}, but {key} has an "
            f"entry outside, or NaN. Bound {key}, in the optimiser too."
        )
        require(((v >= low) & (v <= high)).all(), v, message)


# region factor
def factor(ops: Any, nu: Any, x: Any, shift: Any, t: Any) -> Any:
    """Return exp(shift + nu t - x cosh t). x has the shape of shift."""
    bits = math.log2(math.e)
    rise = 2 * bits * (ops.xp.sinh(t / 2) / 2.0**32) ** 2  # <1>
    exponent = -(2.0**64) * x * rise
    exponent += bits * (shift - x)  # <2>
    exponent += bits * nu * t
    return ops.exp2(exponent)  # <3>


# endregion


def block(ops: Operations, nu: Any, x: Any, shift: Any, t: Any) -> Any:
    """Sum the six integrands of `_integrals` over the nodes t."""
    xp, t = ops.xp, t.reshape(-1, *[1] * shift.ndim)
    odd = -xp.expm1(-2 * nu * t)  # exp(nu t) is left to `factor`
    even = 2 - odd
    down, up = xp.exp(-t), xp.exp(t - 2 * nu * t)
    at_nu = [even, t * odd, t * t * even]
    at_nu_minus_1 = [down + up, t * (down - up)]
    mixed = t * odd * xp.cosh(xp.clip(t, None, 20))  # used where t < 20
    weights = xp.stack([*at_nu, *at_nu_minus_1, mixed])
    e = factor(ops, nu, x, shift, t)
    return xp.einsum("cj...,j...->c...", weights, e)


def _integrals(ops: Operations, nu: Any, x: Any, shift: Any) -> Any:
    """Return exp(shift) times K, K_nu, K_nu_nu, then K, K_nu at nu - 1.

    A sixth sum is -K_nu_x in the domain of `bessel_k`, where t < 20: the
    other five would give it only through a cancellation at small nu.

    The nodes are the midpoints. The step follows the width of the peak,
    which a small x hardly narrows, and keeps the error below 1e-14.
    """
    xp, order, least, most = ops.xp, nu.max(), x.min(), x.max()
    step = 0.65 / xp.sqrt(8 + xp.hypot(order, most * most / (most + 30)))
    end = xp.log(2 * (least + 45 + 2 * order)) - xp.log(least)
    count, x = xp.ceil(end / step), xp.broadcast_to(x, shift.shape)
    total = ops.sum_blocks(lambda t: block(ops, nu, x, shift, t), step, count)
    total *= step / 2
    return total


def _bessel_k(ops: Operations, nu: Any, x: Any) -> list:
    k, k_nu, k_nu_nu, low, _, mixed = _integrals(ops, nu, x, 0 * nu * x)
    k_x = -low - nu / x * k
    return [k, k_nu, k_x, k_nu_nu, -mixed, (1 + (nu / x) ** 2) * k - k_x / x]


def _trigamma(xp: Any, nu: Any) -> Any:
    """Sum by recurrence and Stirling's series: torch's has nine digits."""
    v = 1 / (nu + 12)
    series = 0.0
    for bernoulli in (-691 / 2730, 5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6):
        series = (series + bernoulli) * v * v
    first = xp.stack([nu + k for k in range(12)]) ** -2
    return first.sum(0) + v * (1 + v / 2 + series)


def _correlation(ops: Operations, nu: Any, u: Any) -> list:
    xp = ops.xp
    zero = u == 0
    ends = zero | (u > FAR)
    x = xp.where(ends, 1.0, u)
    log_half = xp.log(x) - math.log(2)
    shift = nu * log_half + (math.log(2) - ops.lgamma(nu))
    shift = xp.where(ends, -math.inf, shift)  # all the integrals vanish there
    r, k_nu, k_nu_nu, low, low_nu, _ = _integrals(ops, nu, x, shift)
    slope, r_u = log_half - ops.digamma(nu), -low
    r_nu = slope * r + k_nu
    r_nu_nu = slope * (r_nu + k_nu) + k_nu_nu - _trigamma(xp, nu) * r
    r_u_u = r - (2 * nu - 1) * low / x  # Bessel's equation
    # Where 1 - r is far below rounding, the sums above hold only noise.
    flat = log_half < math.log(1e-22) / xp.clip(2 * nu, None, 2)
    return [
        xp.where(zero | flat, 1.0, xp.clip(r, None, 1)),
        xp.where(flat, 0.0, r_nu),
        r_u,
        xp.where(flat, 0.0, r_nu_nu),
        slope * r_u - low_nu,
        xp.where(zero, xp.where(nu > 1, -0.5 / (nu - 1), 0.0), r_u_u),
    ]


def tabulate(ops: Operations, name: str, nu: Any, x: Any) -> Any:
    """Stack the table on a first axis, with NaN outside the domain."""
    xp = ops.xp
    (nu_low, nu_high), (x_low, x_high) = DOMAINS[name].values()
    good_nu = (nu >= nu_low) & (nu <= nu_high)
    good_x = (x >= x_low) & (x <= x_high)
    formulas = _bessel_k if name == "bessel_k" else _correlation
    rows = formulas(ops, xp.where(good_nu, nu, 1.0), xp.where(good_x, x, 1.0))
    table = xp.stack(rows)
    table *= xp.where(good_nu & good_x, 1.0, math.nan)
    return table


def row(i: int, j: int) -> int:
    """Find the derivative of order i in nu and j in x, in a table."""
    if i + j > 2:
        raise NotImplementedError(THIRD_ORDER)
    return (i + j) * (i + j + 1) // 2 + j
