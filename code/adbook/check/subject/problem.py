"""The caller's function, seen as maps between flat real vectors."""

import gc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from adbook.check.backends.base import Arrays, Function, Pullback
from adbook.check.finding import Finding
from adbook.check.subject import modes, trees
from adbook.check.subject.call import Call
from adbook.check.subject.modes import FORWARD, REVERSE, Mode, Modes
from adbook.check.subject.randomness import private
from adbook.check.subject.space import Space
from adbook.check.text.words import Text

LARGE = 100_000  # entries, from which memory matters more than a pause


@dataclass
class Record:
    """What the checks have learnt so far, at any point.

    Attributes:
        by_modes: The findings on derivatives at the caller's own point.
        points: How many points were judged.
        failed_at: Where the current check failed, if at another point.
        links: The sets of axes that can be resized, once they are known.
    """

    by_modes: dict[Modes, Finding] = field(default_factory=dict)
    points: int = 1
    failed_at: "Problem | None" = None
    links: list | None = None


@dataclass(frozen=True)
class Options:
    """How to check, as the caller asked or as the point demands."""

    language: str = "en"
    seed: int = 0
    order: int = 2
    tolerance: float = 0
    compiler: str = ""
    argnums: Sequence[int] | None = None
    is_strict: bool = False  # explore=True
    may_overrun: bool = False  # f has a kernel, and the check is not strict
    is_extreme: bool = False  # the point is the checker's, and may be harsh
    least_slack: float = 0  # a relative error that the caller's dtype hides
    tick: Callable[[], object] = lambda: None  # at each plain call of f
    record: Record = field(default_factory=Record)


@dataclass(frozen=True, eq=False)
class Problem:
    """A call, a value for each of its leaves, and what to differentiate."""

    call: Call
    leaves: Sequence[Any]
    indices: Sequence[int]  # among the leaves
    options: Options
    left_out: Sequence[int] = ()  # among the outputs
    is_entangled: bool = False  # no array can be differentiated alone
    padding_rows: Mapping[int, int] = field(default_factory=dict)  # by leaf

    def say(self, text: Text, **values: object) -> str:
        return text.say(self.options.language, **values)

    def collect_garbage(self) -> None:
        """Free the arrays of past problems, which form cycles."""
        if self.whole.inputs.size + self.outputs.size > LARGE:
            gc.collect()

    def kept_outputs(self, leaves: Sequence, reference: bool) -> Arrays:
        ys = self.call.outputs(leaves, reference)
        return [y[0] for i, y in enumerate(ys) if i not in self.left_out]

    def quickly(
        self, key: tuple, f: Callable, leaves: Sequence, *arrays: Any
    ) -> Any:
        """Return f(leaves, *arrays), compiled once for `key` if possible."""
        call, backend = self.call, self.call.backend
        if not call.is_traceable:
            return f(leaves, *arrays)
        traced = {i: x for i, x in enumerate(leaves) if backend.is_array(x)}

        def program(traced: dict, *arrays: Any) -> Any:
            given = [traced.get(i, x) for i, x in enumerate(leaves)]
            return f(given, *arrays)

        key = *key, call, tuple(self.left_out)
        return backend.quickly(key, program, traced, *arrays)

    def value(self, leaves: Sequence, reference: bool = False) -> Arrays:
        """Return the outputs of f, or of its reference, at some leaves."""
        backend = self.call.backend

        def outputs(leaves: Sequence) -> Arrays:
            copies = [private(backend, leaf) for leaf in leaves]
            return self.kept_outputs(copies, reference)

        return self.quickly((reference,), backend.cache_safe(outputs), leaves)

    @cached_property
    def whole(self) -> "Part":
        return Part(self, self.indices)

    def parts(self) -> list["Part"]:
        """Each array alone, which names the culprit, if there are several."""
        alone = self.indices if len(self.indices) > 1 else ()
        return [Part(self, [i]) for i in alone]

    @cached_property
    def outputs(self) -> Space:
        space = Space(self.call.backend, self.value(self.leaves))
        space.ignore_infinities()
        return space

    @cached_property
    def epsilon(self) -> float:
        """The coarsest precision among the inputs and the outputs."""
        arrays = (*self.whole.inputs.like, *self.outputs.like)
        return max(map(self.call.backend.epsilon, arrays))


class Part:
    """The function of some of the arrays, the others being held fixed."""

    def __init__(self, problem: Problem, indices: Sequence[int]):
        self.problem, self.indices = problem, indices
        self.backend = problem.call.backend
        self.f = self._restricted(problem.leaves)
        self.is_whole = len(indices) == len(problem.indices)
        self.slots = [problem.call.slots[i] for i in indices]

    @property
    def label(self) -> str:
        if len(self.slots) == 1:
            return self.slots[0].label
        roots = (
            slot.name.split(".")[0] if slot.position is None else slot.position
            for slot in self.slots
        )
        return ", ".join(map(str, dict.fromkeys(roots)))

    @cached_property
    def inputs(self) -> Space:
        leaves = self.problem.leaves
        return Space(self.backend, [leaves[i] for i in self.indices])

    @property
    def x(self) -> np.ndarray:
        return self.inputs.point

    @property
    def outputs(self) -> Space:
        return self.problem.outputs

    def _restricted(self, leaves: Sequence) -> Function:
        def restricted(*xs: Any) -> Arrays:
            own = dict(zip(self.indices, xs, strict=True))
            given = [
                own[i] if i in own else private(self.backend, leaf)
                for i, leaf in enumerate(leaves)
            ]
            return self.problem.kept_outputs(given, False)

        return restricted

    def xs(self, x: np.ndarray | None = None) -> list:
        """Fresh copies of the arrays, which a faulty rule may overwrite."""
        return self.inputs.unpack(self.x if x is None else x)

    def random(self, space: Space, draw: int) -> np.ndarray:
        """A seeded vector with no small entry, so that none goes unseen."""
        seed = self.problem.options.seed
        key = [seed, draw, space is self.inputs, *self.indices]
        vector = np.random.default_rng(key).uniform(-1, 1, space.size)
        vector += np.copysign(0.5, vector)
        vector[space.ignored] = 0
        return vector

    def cotangent(self, draw: int) -> np.ndarray:
        return self.random(self.outputs, draw)

    def apply(self, transform: Callable, *arrays: Any, **settings: Any) -> Any:
        """Return transform(backend, f, *arrays, **settings)."""
        backend, problem = self.backend, self.problem

        def applied(leaves: Sequence, *arrays: Any) -> Any:
            f = self._restricted(leaves)
            return transform(backend, f, *arrays, **settings)

        key = transform, *self.indices, *settings.values()
        found = problem.quickly(key, applied, problem.leaves, *arrays)
        if problem.call.is_traceable:
            # Compiled code gives NaN where eager code may refuse aloud.
            results = trees.flatten(
                found, backend.open_node, backend.is_inexact
            )[0]
            if any(np.isnan(backend.to_numpy(y.value)).any() for y in results):
                return backend.run(lambda: applied(problem.leaves, *arrays))
        return found

    def pullback(
        self, xs: Arrays, f: Function | None = None
    ) -> tuple[Arrays, Arrays, Pullback]:
        """Start reverse mode, eagerly: inputs used, outputs, pullback."""
        used, ys, pull = self.backend.pullback(f or self.f, xs)
        modules = self.problem.call.modules
        installed = modules.installed

        def pull_later(us: Arrays) -> Arrays:
            modules.install(installed)  # checkpointing reads them again
            return pull(us)

        return used, ys, pull_later

    def own_share(self, x_bar: np.ndarray) -> np.ndarray:
        """Take a lone array's entries out of a vector of the whole."""
        whole = self.problem.whole
        piece = whole.inputs.split(x_bar)[whole.indices.index(self.indices[0])]
        return piece.ravel().view(float)

    def first(
        self, mode: Mode, vector: np.ndarray, x: np.ndarray | None = None
    ) -> tuple[Arrays, np.ndarray]:
        """Return the outputs, and the rule's JVP or VJP of a vector."""
        source, target = self.inputs, self.outputs
        if mode is REVERSE:
            source, target = target, source
        given = self.xs(x), source.unpack(vector)
        ys, found = self.apply(modes.first, *given, mode=mode)
        return ys, target.pack(found)

    def reverse(
        self, u: np.ndarray, x: np.ndarray | None = None
    ) -> np.ndarray:
        if self.problem.is_entangled and not self.is_whole:
            return self.own_share(self.problem.whole.reverse(u))
        return self.first(REVERSE, u, x)[1]

    def forward(
        self, v: np.ndarray, x: np.ndarray | None = None
    ) -> np.ndarray:
        return self.first(FORWARD, v, x)[1]

    def terms(
        self,
        how: Modes,
        u: np.ndarray,
        v: np.ndarray,
        x: np.ndarray | None = None,
    ) -> np.ndarray:
        """Return terms whose sum is ⟨u, J v⟩, or ⟨u, H[v, v]⟩, by the rule."""
        if how == (REVERSE,):
            return self.reverse(u, x) * v
        if how == (FORWARD,):
            return self.forward(v, x) * u
        vectors = self.outputs.unpack(u), self.inputs.unpack(v)
        found = self.apply(modes.second, self.xs(x), *vectors, modes=how)
        if REVERSE in how:
            return self.inputs.pack(found) * v
        return self.outputs.pack(found) * u
