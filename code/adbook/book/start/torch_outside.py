"""Call NumPy code from a PyTorch template."""

from collections.abc import Callable

import numpy as np
from torch import Tensor


# region outside
def outside(f: Callable, shape: tuple | None, *xs: Tensor) -> Tensor:
    """Return f of float64 NumPy copies of xs, in the dtype of the first."""
    copies = (x.cpu().double().numpy(force=True).copy() for x in xs)
    y = np.asarray(f(*copies))
    if shape is not None and y.shape != shape:
        raise ValueError(
            f"The result has shape {y.shape}, not {tuple(shape)}. "
            "For a batch, use vmap."
        )
    return xs[0].new_tensor(y.astype(float, "C", casting="same_kind"))


# endregion
