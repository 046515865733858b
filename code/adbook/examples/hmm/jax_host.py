"""The C++ kernel, for a JAX program that runs on another device."""

from collections.abc import Callable
from ctypes import c_int64, c_void_p
from typing import Any

import jax
import numpy as np

from adbook.examples.hmm.inputs import check_arrays, output_shapes


def through_host(hmm: Callable, out: list) -> Callable:
    """Return a function that copies its arrays to the CPU for `hmm`."""

    def pointers(arrays: list[np.ndarray]) -> Any:
        return (c_void_p * len(arrays))(*(x.ctypes.data for x in arrays))

    def in_numpy(*given: Any) -> list[np.ndarray]:
        arrays = [np.ascontiguousarray(x) for x in given]
        check_arrays(arrays)
        e, dual = arrays[2], len(arrays) == 6
        found = [np.empty(shape, e.dtype) for shape in output_shapes(e)]
        sizes = e.itemsize, *map(c_int64, e.shape)
        if hmm(*sizes, dual, pointers(arrays), pointers(found)):
            raise MemoryError
        return found

    return lambda *arrays: jax.pure_callback(
        in_numpy, out, *arrays, vmap_method="sequential"
    )
