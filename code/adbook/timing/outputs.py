"""Wait for what a contender returns, and copy it."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def leaves(tree: Any) -> list[Any]:
    """List what nested containers hold, in order."""
    if isinstance(tree, Mapping):
        tree = [tree[key] for key in sorted(tree, key=str)]
    if isinstance(tree, (tuple, list)):
        return [leaf for part in tree for leaf in leaves(part)]
    return [] if tree is None else [tree]


def wait(output: Any) -> None:
    """Return once every array in nested containers has been computed."""
    if isinstance(output, (tuple, list)):
        for part in output:
            wait(part)
    elif hasattr(output, "block_until_ready"):
        output.block_until_ready()
    elif not getattr(output, "is_cpu", True):
        import torch

        torch.accelerator.synchronize(output.device)
    elif isinstance(output, Mapping):
        wait(list(output.values()))


def dtype_name(x: Any) -> str:
    """Name an array's dtype, or the one that it was copied from."""
    dtype = getattr(x, "dtype", "")
    noted = getattr(dtype, "metadata", None) or {}
    return noted.get("was", str(dtype).removeprefix("torch."))


def _copy(x: Any) -> np.ndarray:
    dtype = None
    if dtype_name(x).startswith(("bfloat", "float8")):  # NumPy lacks these
        dtype = np.dtype("float32", metadata={"was": dtype_name(x)})
    if hasattr(x, "detach"):
        x = (x if dtype is None else x.float()).numpy(force=True)
    array = np.array(x, dtype)
    if array.dtype.kind not in "biufc":
        raise TypeError(
            f"A contender returns a {type(x).__name__}: return numbers "
            "or arrays, in tuples, lists or dictionaries."
        )
    return array if dtype is None else array.view(dtype)


def arrays(output: Any) -> list[np.ndarray]:
    """Copy the arrays out of nested containers, in order."""
    return [_copy(x) for x in leaves(output)]
