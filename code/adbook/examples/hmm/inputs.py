"""What both frameworks ask of the arguments."""

from collections.abc import Callable, Sequence
from typing import Any

NEGATIVE = (
    "A probability is negative. Give initial and transition as "
    "probabilities, not logarithms; to optimise them freely, use a softmax."
)
THIRD_ORDER = (
    "The C++ kernel has first and second derivatives only. For a higher "
    "order, call log_likelihood."
)


def check_arrays(arrays: Sequence[Any]) -> None:
    """Check the three arguments, and their tangents if they follow."""
    kinds = {str(x.dtype).removeprefix("torch.") for x in arrays}
    if kinds not in ({"float32"}, {"float64"}):
        raise TypeError(
            "Give initial, transition and log_emission one dtype, float32 or "
            f"float64, not {' and '.join(sorted(kinds))}."
        )
    shapes = [tuple(x.shape) for x in arrays]
    t, k = shapes[2] if shapes[2:] and len(shapes[2]) == 2 else (0, 0)
    wanted = [(k,), (k, k), (t, k)]
    if t < 1 or k < 1 or shapes not in (wanted, wanted + wanted):
        raise ValueError(
            "Give initial, transition and log_emission the shapes (K,), "
            f"(K, K) and (T, K), with T, K ≥ 1, not {shapes}. For a batch, "
            "use vmap."
        )


def without_negatives(
    xp: Any, freeze: Callable, initial: Any, transition: Any
) -> tuple:
    """Say whether the probabilities are valid, and raise to 0 those below it.

    Rounding alone can make one negative, as in 1 - 0.9 - 0.1.
    """
    lowest = -16 * xp.finfo(initial.dtype).eps
    ok = ~((initial < lowest).any() | (transition < lowest).any())
    lifted = [x - xp.clip(freeze(x), None, 0) for x in (initial, transition)]
    return ok, *lifted


def output_shapes(log_emission: Any) -> list[tuple]:
    """Give the shapes of ell, of its gradients and of the work array."""
    t, k = log_emission.shape
    return [(), (k,), (k, k), (t, k), (t, k)]


def scaling_suffices(
    xp: Any, initial: Any, transition: Any, log_emission: Any
) -> Any:
    """Say whether all that can underflow would be lost in the rounding."""
    floor = 1e-15 if xp.finfo(initial.dtype).bits == 32 else 1e-100
    floor *= xp.clip(xp.maximum(initial.max(), transition.max()), 1, None) ** 2
    possible = xp.isfinite(xp.amax(log_emission, 1)).all()
    return (initial >= floor).all() & (transition >= floor).all() & possible
