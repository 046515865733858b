"""PyTorch's tensors and transformations. `Backend` documents each method."""

import types
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.utils import _pytree as pytree
from torch.utils.checkpoint import checkpoint

from adbook.check.backends.base import (
    Arrays,
    Backend,
    Function,
    Modules,
    Pullback,
    View,
    under_test,
)
from adbook.check.backends.foreign import calls_foreign_code
from adbook.check.backends.pytorch import controls, errors, graph, state, views
from adbook.check.backends.pytorch.modules import TorchModules
from adbook.check.subject.trees import Opened

FILLER = 7  # for memory that a rule should not read


def _gapped(x: Tensor) -> Tensor:
    return torch.stack([x, torch.full_like(x, FILLER)], -1)[..., 0]


def _column_major(x: Tensor) -> Tensor:
    backwards = tuple(reversed(range(x.ndim)))
    return x.permute(backwards).contiguous().permute(backwards)


def _accumulated(ys: Arrays, xs: Arrays, us: Arrays) -> Arrays:
    """Go through `.grad`, since reentrant checkpointing knows no other way."""
    torch.autograd.backward(ys, us, retain_graph=True)
    found = [torch.zeros_like(x) if x.grad is None else x.grad for x in xs]
    for x in xs:
        x.grad = None
    return found


def _classic_jvp(f: Function, xs: Arrays, vs: Arrays) -> tuple[Arrays, Arrays]:
    with forward_ad.dual_level():
        duals = f(*map(forward_ad.make_dual, xs, vs))
        pairs = list(map(forward_ad.unpack_dual, duals))
    tangents = [torch.zeros_like(y) if t is None else t for y, t in pairs]
    return [y for y, _ in pairs], tangents


def _vjp(f: Function, xs: Arrays, us: Arrays) -> Arrays:
    return list(torch.func.vjp(f, *xs)[1](list(us)))


def _compile(f: Any, compiler: str) -> Function:
    # The compiler counts recompilations by code object: give it a new one.
    fresh = types.FunctionType(
        f.__code__.replace(), f.__globals__, closure=f.__closure__
    )
    return torch.compile(fresh, backend=compiler, fullgraph=True)


class TorchBackend(Backend):
    ERRORS = errors.ERRORS
    LAYOUTS = _gapped, _column_major
    GENERATORS = (torch.Generator,)
    MARKS = True

    @contextmanager
    def isolated(self, args: tuple) -> Iterator[Modules]:
        modules = TorchModules()
        try:
            with state.checking():
                yield modules
        finally:
            modules.restore()

    def random_state(self) -> Any:
        on_gpu = torch.cuda.is_initialized()
        others = torch.cuda.get_rng_state_all() if on_gpu else []
        return [found.numpy() for found in (torch.get_rng_state(), *others)]

    def set_random_state(self, state: Any) -> None:
        first, *others = map(torch.from_numpy, state)
        torch.set_rng_state(first)
        torch.cuda.set_rng_state_all(others)

    # Containers

    def is_own(self, value: Any) -> bool:
        return isinstance(value, Tensor | torch.nn.Module)

    def open_node(self, node: Any) -> Opened | None:
        if node is None or pytree.tree_is_leaf(node):
            return None
        found, structure = pytree.tree_flatten_with_path(
            node, lambda child: child is not node
        )
        children = [(pytree.keystr(path), child) for path, child in found]
        return children, structure.unflatten

    def views(self, leaves: Sequence) -> dict[int, View]:
        inexact = ((i, x) for i, x in enumerate(leaves) if self.is_inexact(x))
        return {i: found for i, x in inexact if (found := views.view(x))}

    def dense(self, output: Any) -> Any:
        if views.is_distributed(output):
            return output.full_tensor()
        return output if output.layout == torch.strided else output.to_dense()

    # Arrays

    def is_array(self, leaf: Any) -> bool:
        return isinstance(leaf, Tensor)

    def is_inexact(self, leaf: Any) -> bool:
        return isinstance(leaf, Tensor) and (
            leaf.is_floating_point() or leaf.is_complex()
        )

    def is_discrete(self, leaf: Any) -> bool:
        is_exact = self.is_array(leaf) and not self.is_inexact(leaf)
        return is_exact and self.is_dense(leaf)

    def is_complex(self, array: Any) -> bool:
        return array.is_complex()

    def is_dense(self, array: Any) -> bool:
        is_strided = array.layout == torch.strided
        return is_strided and not views.is_distributed(array)

    def has_values(self, array: Any) -> bool:
        return not (array.is_meta or torch.nn.parameter.is_lazy(array))

    def is_marked(self, array: Any) -> bool:
        return array.requires_grad

    def marked_like(self, array: Any, like: Any) -> Any:
        is_marked = self.is_array(like) and like.requires_grad
        return self.copy(array).requires_grad_(is_marked)

    def epsilon(self, array: Any) -> float:
        return torch.finfo(array.dtype).eps

    def copy(self, array: Any) -> Any:
        return array.detach().clone()

    def to_numpy(self, array: Any) -> np.ndarray:
        array = array.detach()
        if array.layout != torch.strided:
            array = array.to_dense()
        if array.is_floating_point() and array.element_size() < 4:
            array = array.float()
        if array._is_zerotensor():  # has no memory: NumPy would read garbage
            array = array.clone()
        return array.numpy(force=True)

    def from_numpy(self, values: np.ndarray, like: Any) -> Any:
        array = torch.from_numpy(values).to(like.dtype, copy=True)
        return array.to(like.device)

    def adopt(self, value: Any, peer: Any) -> Any:
        array = torch.tensor(np.asarray(value))
        if peer is not None and np.isscalar(value) and not array.is_complex():
            array = array.to(peer.dtype.to_real())
        return array if peer is None else array.to(peer.device)

    @under_test
    def cast(self, array: Any, dtype: str) -> Any:
        return array.detach().to(getattr(torch, dtype))

    def double_precision(self) -> AbstractContextManager:
        return state.Widening()

    def broadcast_one(self, like: Any) -> Any:
        # A rule that ignores strides must still read inside this buffer.
        buffer = like.new_full((like.numel() + 1,), FILLER)
        buffer[0] = 1
        return buffer[0].expand(like.shape)

    def stack(self, arrays: Arrays, axis: int) -> Any:
        return torch.stack(list(arrays), axis)

    # Transformations

    @under_test
    def pullback(
        self, f: Function, xs: Arrays, once: bool = False
    ) -> tuple[Arrays, Arrays, Pullback]:
        """Use the classic interface, which every style of rule supports."""
        nested = any(x.requires_grad for x in xs)
        sources = xs if nested else [x.detach().requires_grad_() for x in xs]
        inputs = [x.clone() for x in sources]  # a leaf cannot be written to
        origins = [x.grad_fn for x in inputs]
        ys = f(*inputs)
        # A change that autograd has recorded, as in relu_, hides nothing.
        rows = zip(inputs, origins, sources, strict=True)
        inputs = [x if x.grad_fn is node else old for x, node, old in rows]

        def pull(us: Arrays) -> Arrays:
            pairs = zip(ys, us, strict=True)
            if not (live := [(y, u) for y, u in pairs if y.requires_grad]):
                return [torch.zeros_like(x) for x in xs]
            outputs, cotangents = zip(*live, strict=True)
            if not nested and graph.is_reentrant(outputs):
                return _accumulated(outputs, sources, cotangents)
            return torch.autograd.grad(
                outputs,
                sources,
                cotangents,
                retain_graph=not once,
                create_graph=nested,
                materialize_grads=True,
            )

        return inputs, ys, lambda us: self.run(partial(pull, us))

    @under_test
    def vjp(self, f: Function, xs: Arrays, us: Arrays) -> Arrays:
        return _vjp(f, xs, us)

    @under_test
    def jvp(
        self, f: Function, xs: Arrays, vs: Arrays
    ) -> tuple[Arrays, Arrays]:
        try:
            return torch.func.jvp(f, tuple(xs), tuple(vs))[:2]
        except RuntimeError as refusal:
            if torch._C._are_functorch_transforms_active():
                raise
            try:
                return _classic_jvp(f, xs, vs)
            except RuntimeError as error:
                older = "setup_context" in str(refusal)
                is_nested = "nested forward" in str(error).lower()
                raise (error if older and not is_nested else refusal) from None

    @under_test
    def vmap(self, f: Function, xs: Arrays, axes: Sequence[int]) -> Arrays:
        return torch.func.vmap(f, tuple(axes))(*xs)

    @under_test
    def compiled(
        self, f: Function, xs: Arrays, us: Arrays, compiler: str
    ) -> list[Arrays]:
        _, ys, pull = self.pullback(_compile(f, compiler), xs, True)
        found: list[Arrays] = [[*ys, *pull(us)]]
        with suppress(RuntimeError):  # only a silently wrong answer matters
            inside = _compile(lambda *xs: _vjp(f, xs, us), compiler)
            found.append([*ys, *inside(*xs)])
        return found

    def checkpointed(self, f: Function) -> Function:
        return partial(checkpoint, f, use_reentrant=False)

    def autocast(self, f: Function) -> Function | None:
        def mixed(*xs: Any) -> Arrays:
            with torch.autocast(xs[0].device.type, torch.bfloat16):
                return f(*xs)

        return mixed

    def shifted_in_place(self, f: Function) -> Function | None:
        return lambda *xs: [y.add_(1) for y in f(*xs)]

    @under_test
    def check_fake_kernels(self, f: Function, xs: Arrays, us: Arrays) -> int:
        with graph.Operators() as used:
            self.pullback(f, xs)[2](us)
        for operator, (args, kwargs) in used.calls.items():
            torch.library.opcheck(
                operator, args, kwargs, test_utils="test_faketensor"
            )
        return len(used.calls)

    # What a derivative is made of

    def live_outputs(self, f: Function, xs: Arrays) -> list[bool]:
        return [y.requires_grad for y in self.pullback(f, xs)[1]]

    def needs_every_input(self, f: Function, xs: Arrays) -> bool:
        return graph.is_reentrant(self.pullback(f, xs)[1])

    def rules(self, f: Function, xs: Arrays) -> set[Hashable]:
        nodes = graph.custom_nodes(self.pullback(f, xs)[1])
        return set(map(graph.rule, nodes))

    def is_built_in(self, f: Function, xs: Arrays) -> bool:
        return not self.rules(f, xs)

    def _nests(self, f: Function, xs: Arrays) -> bool:
        """Say whether each `jvp` computes inside a `Function`, as it must."""
        try:
            found = graph.operations(
                _classic_jvp, f, xs, list(map(self.copy, xs))
            )
        except Exception:  # then there is no forward mode to nest
            return False
        return not any(
            done.is_in_bare_jvp and self.is_inexact(done.result)
            for done in found
        )

    def branches(self, f: Function, xs: Arrays) -> bool:
        nodes = graph.nodes(self.pullback(f, xs)[1])
        return any(n.name().startswith(("Where", "MaskedFill")) for n in nodes)

    def controls(self, f: Function, xs: Arrays) -> Sequence[tuple]:
        return controls.like(self.pullback(f, xs)[1], self._nests(f, xs))

    def departures(self, f: Function, xs: Arrays) -> list[str]:
        return list(graph.departures(f, xs))

    def padding_rows(self, f: Function, xs: Arrays) -> dict[int, int]:
        return {
            i: done.padding_row
            for done in graph.operations(f, *xs)
            if done.padding_row is not None
            for i, x in enumerate(xs)
            if done.args[1] is x
        }

    def numbers(self, f: Function, xs: Arrays) -> list[np.ndarray]:
        return [
            self.to_numpy(x)
            for done in graph.operations(f, *xs)
            for x in done.tensors
            if x.is_floating_point() and self.is_dense(x)
        ]

    @under_test
    def hands_addresses(self, f: Function, xs: Arrays, us: Arrays) -> bool:
        return calls_foreign_code(
            lambda: self.pullback(f, xs)[2](us), graph.is_compiled_operator
        )

    def rule_gradients(self, f: Function, xs: Arrays, us: Arrays) -> Arrays:
        _, ys, pull = self.pullback(f, xs)
        found: list[Tensor] = []
        for node in graph.custom_nodes(ys):
            node.register_hook(
                lambda bars, _: found.extend(filter(self.is_array, bars))
            )
        pull(us)
        return found

    def outliving(self, f: Function, xs: Arrays, us: Arrays) -> list | None:
        _, ys, pull = self.pullback(f, xs, True)
        if not (nodes := graph.custom_nodes(ys)):
            return None
        pull(us)
        return [
            f"ctx.{name}"
            for node in nodes
            for name, value in vars(node).items()
            if any(
                self.is_array(x) and x.numel() > 1
                for x in pytree.tree_leaves(value)
            )
        ]
