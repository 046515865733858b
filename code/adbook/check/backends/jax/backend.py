"""JAX's arrays and transformations. `Backend` documents each method."""

import copy
import logging
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    suppress,
)
from types import FunctionType
from typing import Any
from unittest.mock import patch

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np
from jax.extend.core import primitives

from adbook.check.backends.base import (
    Arrays,
    Backend,
    Function,
    Modules,
    Pullback,
    under_test,
)
from adbook.check.backends.foreign import calls_foreign_code
from adbook.check.backends.jax import errors, programs
from adbook.check.subject import trees


def _conjugate(arrays: Arrays) -> list:
    return [a.conj() if jnp.iscomplexobj(a) else a for a in arrays]


def _is_nnx(value: Any, kind: str) -> bool:
    nnx = sys.modules.get("flax.nnx")
    return nnx is not None and isinstance(value, getattr(nnx, kind))


def _is_kernel(equation: Any) -> bool:
    name, options = equation.primitive.name, equation.params
    if name == "pallas_call":
        return not options["interpret"]  # the interpreter clamps its indices
    # Off the CPU a callback runs in a thread of its own, out of sight.
    is_hidden = "callback" in options and jax.default_backend() != "cpu"
    return name == "ffi_call" or is_hidden


class JaxBackend(Backend):
    ERRORS = errors.ERRORS
    TRACES = True

    def __init__(self) -> None:
        self._programs: dict[Hashable, Callable | None] = {}

    def _mesh(self, args: tuple) -> AbstractContextManager:
        """Enter the arguments' mesh, without which JAX refuses gradients."""
        for array in filter(self.is_array, jax.tree.leaves(args)):
            if self.has_values(array):
                mesh = getattr(array.sharding, "mesh", None)
                if mesh and mesh.explicit_axes:
                    return jax.set_mesh(mesh)
        return nullcontext()

    @contextmanager
    def isolated(self, args: tuple) -> Iterator[Modules]:
        filtering = jax.config.values["jax_traceback_filtering"]
        jax.config.update("jax_traceback_filtering", "off")
        # Outside its domain a callback raises. JAX would log each traceback.
        log = logging.getLogger("jax._src.callback")
        try:
            with (
                patch.object(log, "disabled", True),
                jax.debug_nans(False),
                jax.debug_infs(False),
                jax.default_matmul_precision("highest"),  # not TF32
                self._mesh(args),
            ):
                yield Modules()
        finally:
            jax.config.update("jax_traceback_filtering", filtering)

    # Containers

    def is_model(self, node: Any) -> bool:
        """Equinox's modules, and Flax's in NNX, are callable pytrees."""
        if not callable(node) or isinstance(node, jax.tree_util.Partial):
            return False
        return not jax.tree_util.all_leaves([node])

    def trains(self, leaf: Any, holder: Any) -> bool:
        if _is_nnx(holder, "Variable"):
            return _is_nnx(holder, "Param")
        return hasattr(leaf, "shape")

    @under_test
    def in_mode(self, model: Any, training: bool) -> Any:
        if _is_nnx(model, "Module"):
            model = copy.deepcopy(model)
            model.train() if training else model.eval()
        elif equinox := sys.modules.get("equinox"):
            model = equinox.nn.inference_mode(model, not training)
        return model

    def open_node(self, node: Any) -> trees.Opened | None:
        if isinstance(node, FunctionType):
            return trees.closure(node, self.is_model)
        if jax.tree_util.all_leaves([node]):
            return None
        found, structure = jax.tree.flatten_with_path(
            node, lambda child: child is not node
        )
        is_named = not _is_nnx(node, "Variable")
        children = [
            (jax.tree_util.keystr(path) * is_named, child)
            for path, child in found
        ]
        return children, lambda new: jax.tree.unflatten(structure, new)

    # Arrays

    def is_array(self, leaf: Any) -> bool:
        return isinstance(leaf, jax.Array)

    def is_inexact(self, leaf: Any) -> bool:
        return self.is_array(leaf) and jnp.issubdtype(leaf.dtype, jnp.inexact)

    def is_discrete(self, leaf: Any) -> bool:
        kinds = jnp.integer, jnp.bool_
        return self.is_array(leaf) and any(
            jnp.issubdtype(leaf.dtype, kind) for kind in kinds
        )

    def is_complex(self, array: Any) -> bool:
        return array.dtype.kind == "c"

    def has_values(self, array: Any) -> bool:
        return not isinstance(array, jax.core.Tracer)

    def epsilon(self, array: Any) -> float:
        return float(jnp.finfo(array.dtype).eps)

    def copy(self, array: Any) -> Any:
        # A function that donates its arguments would delete the caller's.
        return array.copy()

    def to_numpy(self, array: Any) -> np.ndarray:
        values = np.asarray(array)
        return values.astype("float32") if values.dtype.kind == "V" else values

    @under_test
    def _placed(self, values: np.ndarray, like: Any) -> Any:
        sharding = like.sharding if like.committed else None
        return jax.device_put(values, sharding)

    def from_numpy(self, values: np.ndarray, like: Any) -> Any:
        return self._placed(values.astype(like.dtype), like)

    def adopt(self, value: Any, peer: Any) -> Any:
        array = jnp.asarray(value)
        if array.weak_type and peer is not None and not self.is_complex(array):
            return array.astype(jnp.finfo(peer.dtype).dtype)  # as JAX would
        return array

    def cast(self, array: Any, dtype: str) -> Any:
        values = self.to_numpy(array).astype(jnp.dtype(dtype))
        return self._placed(values, array)

    def double_precision(self) -> AbstractContextManager:
        home: Any = jax if hasattr(jax, "enable_x64") else jax.experimental
        return home.enable_x64(True)  # JAX 0.7 has it in experimental

    def stack(self, arrays: Arrays, axis: int) -> Any:
        return jnp.stack(arrays, axis)

    # Transformations

    @under_test
    def quickly(self, key: Hashable, f: Function, *arrays: Any) -> Arrays:
        """Compile once what eager JAX may compile again at each call."""
        if key not in self._programs:
            self._programs[key] = programs.jitted(f, arrays)
        if program := self._programs[key]:
            with suppress(Exception):  # the eager call has the last word
                return jax.block_until_ready(program(*arrays))
        found = f(*arrays)
        self._programs[key] = None
        return found

    def cache_safe(self, f: Function) -> Function:
        def folded(*xs: Any) -> Arrays:
            # Not every constant can be computed while tracing: Pallas's and
            # `axis_index` cannot. An error of f's own is raised again below.
            with suppress(Exception), jax.ensure_compile_time_eval():
                return f(*xs)
            return f(*xs)

        return folded

    @under_test
    def pullback(
        self, f: Function, xs: Arrays
    ) -> tuple[Arrays, Arrays, Pullback]:
        ys, transpose = jax.vjp(f, *xs)

        def pull(us: Arrays) -> Arrays:
            # The adjoint of the real map conjugates on both sides.
            return _conjugate(self.run(lambda: transpose(_conjugate(us))))

        return xs, ys, pull

    @under_test
    def jvp(
        self, f: Function, xs: Arrays, vs: Arrays
    ) -> tuple[Arrays, Arrays]:
        return jax.jvp(f, tuple(xs), tuple(vs))

    @under_test
    def vmap(self, f: Function, xs: Arrays, axes: Sequence[int]) -> Arrays:
        return jax.vmap(f, tuple(axes))(*xs)

    @under_test
    def compiled(
        self, f: Function, xs: Arrays, us: Arrays, compiler: str
    ) -> list[Arrays]:
        def both(g: Function, xs: Arrays, us: Arrays) -> Arrays:
            return [*g(*xs), *self.vjp(g, xs, us)]

        outside = programs.jitted(lambda xs, us: both(f, xs, us), xs)
        return [outside(xs, us), both(jax.jit(f), xs, us)]

    def checkpointed(self, f: Function) -> Function:
        return jax.checkpoint(f)

    # What a derivative is made of

    @under_test
    def live_outputs(self, f: Function, xs: Arrays) -> list[bool]:
        live: list[bool] = []

        def watched(*xs: Any) -> Arrays:
            ys = f(*xs)
            live.extend(not self.has_values(y) for y in ys)
            return ys

        jax.vjp(watched, *xs)
        return live

    @under_test
    def rules(self, f: Function, xs: Arrays) -> set[Hashable]:
        found = map(programs.rule, programs.differentiated(f, xs))
        return set(filter(None, found))

    def branches(self, f: Function, xs: Arrays) -> bool:
        found = programs.differentiated(f, xs)
        return any(e.primitive is primitives.select_n_p for e in found)

    @under_test
    def departures(self, f: Function, xs: Arrays) -> list[str]:
        used = {e.primitive for e in programs.differentiated(f, xs)}
        return ["random.gamma"] * (primitives.random_gamma_p in used)

    @under_test
    def numbers(self, f: Function, xs: Arrays) -> list[np.ndarray]:
        return [
            self.to_numpy(x)
            for x in (*xs, *programs.constants(f, xs))
            if jnp.issubdtype(jnp.result_type(x), jnp.floating)
        ]

    def _both_passes(self, f: Function, xs: Arrays) -> list:
        def both(*xs: Any) -> Arrays:
            _, ys, pull = self.pullback(f, xs)
            return [*ys, *pull(ys)]

        return programs.equations(both, xs)

    @under_test
    def hands_addresses(self, f: Function, xs: Arrays, us: Arrays) -> bool:
        try:
            found = self._both_passes(f, xs)
        except jax.errors.JAXTypeError:  # it reads values: watch it do so
            found = None
        if found is not None:
            if any(map(_is_kernel, found)):
                return True
            if not any("callback" in e.params for e in found):
                return False
        with jax.disable_jit():  # so that callbacks run in this thread
            return calls_foreign_code(
                lambda: self.vjp(f, xs, us), lambda frame: False
            )

    @under_test
    def draws_from_other_keys(self, f: Function, xs: Arrays) -> bool:
        drawing, drawn = primitives.random_bits_p, []
        if not any(e.primitive is drawing for e in self._both_passes(f, xs)):
            return False
        draw = drawing.impl

        def recorded(key: Any, **options: Any) -> Any:
            drawn.append(np.asarray(jax.random.key_data(key)).tobytes())
            return draw(key, **options)

        with jax.disable_jit(), patch.object(drawing, "impl", recorded):
            _, ys, pull = self.pullback(f, xs)
            forward = set(drawn)
            pull(ys)
        return set(drawn) != forward

    @under_test
    def sums_in_half(self, f: Function, xs: Arrays) -> bool:
        # XLA widens a reduction, but not the transpose of an indexing.
        return any(
            e.primitive is primitives.scatter_add_p
            and e.outvars[0].aval.dtype == jnp.bfloat16
            for e in self._both_passes(f, xs)
        )
