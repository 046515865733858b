"""Double precision in JAX if it is enabled, or else a check of the range."""

from collections.abc import Callable
from functools import wraps

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from scipy.special import gammaln

from adbook.examples.common.jax_plumbing import floating, require
from adbook.examples.matern.reference import POSITIVE_ORDER


def require_range(nu: Array, u: Array) -> np.ndarray:
    """Return 0, or raise if K or its factor is near float32's limits."""
    order, x = np.asarray(nu), np.where(np.asarray(u) > 0, u, 1)
    # float32 ends at exp(88), and two derivatives in u can add exp(24).
    log_scale = order * np.log(x / 2) - gammaln(order)
    if ((order > 0) & (abs(log_scale) > 60)).any():
        raise ValueError(
            "scipy_correlation overflows float32 at this nu and u. Call "
            'jax.config.update("jax_enable_x64", True), or use '
            "matern_correlation."
        )
    return np.zeros((), np.float32)


def in_float64(f: Callable) -> Callable:
    """Run f(nu, u) for nu > 0, in float64 or else where float32 will do."""

    @wraps(f)
    def wide(nu: Array, u: Array) -> Array:
        dtype, widest = floating(nu, u)[1].dtype, jnp.result_type(float)
        nu, u = jnp.asarray(nu, widest), jnp.asarray(u, widest)
        if widest == jnp.float32:
            u += jax.pure_callback(
                require_range,
                jax.ShapeDtypeStruct((), widest),
                *jax.lax.stop_gradient((nu, u)),
                vmap_method="sequential",
            )
        return require((nu > 0).all(), f(nu, u), POSITIVE_ORDER).astype(dtype)

    return wide
