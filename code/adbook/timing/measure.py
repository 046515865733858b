"""Check that contenders agree, then time them in interleaved rounds."""

import gc
import random
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from tqdm import tqdm

from adbook.language import tr
from adbook.timing.agreement import Snapshot, difference
from adbook.timing.machine import available
from adbook.timing.memory import peak_memory
from adbook.timing.outputs import wait
from adbook.timing.records import COMPILER, Comparison, Label, Timing

Function = Callable[..., Any]
Clock = Callable[[], float]

ATTEMPTS = 4  # times the rounds asked for, at most, while the times scatter
BLOCK = 0.01  # seconds: a round times this much of each contender
LONG = 0.2  # seconds: a call this long gains nothing from warm caches
PATIENCE = 2  # seconds before a progress bar appears
WARM_UP = 3  # calls: TorchScript optimises during the first ones


@dataclass(frozen=True)
class Contender:
    """One way of computing a result.

    `label` is a text, or a French and an English one. `convert` is applied
    to each argument, untimed. `compiler` is applied to `function`, like
    `jax.jit`, and timed apart with the first call. `needs` lists optional
    distributions, or `COMPILER`. A `partial` contender returns only the
    first arrays of the result, such as a value without its gradient.
    `figures` holds numbers other than times, to be stored with them.
    """

    name: str
    label: Label
    function: Function
    _: KW_ONLY
    convert: Function | None = None
    compiler: Callable[[Function], Function] | None = None
    needs: Sequence[str] = ()
    partial: bool = False
    figures: Mapping[str, float] = field(default_factory=dict)


class _Runner:
    """A contender on its arguments, from its first call to its samples."""

    def __init__(
        self, contender: Contender, args: Sequence[Any], clock: Clock
    ) -> None:
        self.contender, self.clock = contender, clock
        convert, compiler = contender.convert, contender.compiler
        self.args = [convert(x) for x in args] if convert else args
        wait(self.args)
        start = clock()
        self.function = contender.function
        if compiler:
            self.function = compiler(self.function)
        output = self.function(*self.args)
        wait(output)
        self.first_call = clock() - start
        self.first_result = Snapshot(output)
        self.estimate = self.first_call
        self.samples: list[float] = []
        self.peak: int | None = None

    def time(self, calls: int) -> float:
        function, args = self.function, self.args
        collecting = gc.isenabled()
        gc.disable()
        try:
            start = self.clock()
            for _ in range(calls):
                wait(function(*args))
            return (self.clock() - start) / calls
        finally:
            if collecting:
                gc.enable()

    def warm_up(self) -> None:
        for _ in range(WARM_UP):
            self.estimate = min(self.estimate, self.time(1))
            if self.estimate > LONG:
                break

    def round(self) -> None:
        if self.estimate <= LONG:
            self.time(1)  # the previous contender has filled the caches
        calls = round(BLOCK / max(self.estimate, 1e-7))
        self.samples.append(self.time(max(calls, 1)))

    def compilation(self) -> float | None:
        if self.contender.compiler is None:
            return None
        return max(self.first_call - statistics.median(self.samples), 0.0)


def _refuse(name: str, fr: str, en: str) -> None:
    raise ValueError(
        tr(f"Le concurrent {name!r} {fr}", f"The contender {name!r} {en}")
    )


def _confirm(
    runners: list[_Runner], expected: Any, tolerance: float | None
) -> None:
    """Raise unless all return one result, on a first call and on a second."""
    firsts = [runner.first_result for runner in runners]
    reference = max(firsts, key=lambda result: len(result.arrays))
    if expected is not None:
        reference = Snapshot(expected)
    for runner in runners:
        name, partial = runner.contender.name, runner.contender.partial
        first, terms = runner.first_result, (tolerance, runner.args)
        if runners[1:] and not reference.arrays:
            _refuse(
                name,
                "ne renvoie rien à comparer : renvoyez son résultat.",
                "returns nothing to compare: return its result.",
            )
        again = Snapshot(runner.function(*runner.args))
        fault = difference(first, reference, *terms, partial)
        if fault := fault or difference(again, reference, *terms, partial):
            _refuse(
                name,
                f"renvoie un autre résultat : {fault}. Chaque appel doit "
                "calculer la même chose, sans modifier ses arguments ni "
                "accumuler de gradient. Si ce n’est qu’un arrondi, augmentez "
                "`tolerance`.",
                f"returns another result: {fault}. Every call must compute "
                "the same thing, without changing its arguments or "
                "accumulating a gradient. If this is only rounding, pass a "
                "larger `tolerance`.",
            )


def _race(runners: list[_Runner], rounds: int, bar: tqdm) -> None:
    """Run rounds until the last ones are steady, and keep only those."""
    shuffler = random.Random(0)
    for done in range(1, ATTEMPTS * rounds + 1):
        for runner in shuffler.sample(runners, len(runners)):
            runner.round()
            del runner.samples[:-rounds]
            bar.update(done <= rounds)
        timings = (Timing("", "", runner.samples) for runner in runners)
        if done >= rounds and all(timing.is_steady for timing in timings):
            return


def compare(
    name: str,
    contenders: Sequence[Contender],
    args: Sequence[Any],
    *,
    size: int | None = None,
    expected: Any = None,
    tolerance: float | None = None,
    rounds: int = 15,
    memory: bool = True,
    progress: bool = True,
    clock: Clock = time.perf_counter,
) -> Comparison:
    """Time contenders on the same arguments. The first is the baseline.

    Each is called twice, and must agree with `expected`, or else with the
    others, in dtype, shape and value. Integers must be equal. A real entry
    may be off by a fraction of its size, or of the array's median if that
    is larger: 1e-9 in float64, 1e-4 in float32, 0.01 in float16 and 0.05 in
    bfloat16, whichever is the narrowest among it and the arguments. A
    `tolerance` replaces this by a fraction of each array's largest entry.

    While a spread exceeds 10 %, further rounds replace the first ones. If it
    stays so, the table gives no ratio. To time a compilation, JAX's caches
    are emptied first.

    With `memory`, one more call gives each contender's `peak_memory`. With
    `progress`, a bar appears if the work takes over two seconds. Print the
    result to see its table. Comparisons that share a `name` and differ in
    `size` make a sweep.
    """
    names = [contender.name for contender in contenders]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"Contenders {names}: give each its own name.")
    if rounds < 3:
        raise ValueError(f"{rounds} rounds give no spread: ask for 3 or more.")
    missing = {
        c.name: next((need for need in c.needs if not available(need)), None)
        for c in contenders
    }
    if missing[names[0]]:
        raise ValueError(
            f"The baseline {names[0]!r} needs {missing[names[0]]}: "
            "put first a contender that always runs."
        )
    present = [c for c in contenders if not missing[c.name]]
    if "jax" in sys.modules and any(c.compiler for c in present):
        sys.modules["jax"].clear_caches()  # or no compilation would be seen
    with tqdm(
        desc=name,
        total=len(present) * (rounds + 2),
        delay=PATIENCE,
        leave=False,
        disable=not progress,
    ) as bar:
        runners, failures = {}, {}
        for c in present:
            try:
                runners[c.name] = _Runner(c, args, clock)
            except Exception as error:
                peers = [need for need in c.needs if need != COMPILER]
                if c is present[0] or not peers:
                    raise
                missing[c.name] = peers[0]
                failures[c.name] = type(error).__name__
                warnings.warn(f"{c.name!r} raised {error!r}", stacklevel=2)
            bar.update()
        order = list(runners.values())
        _confirm(order, expected, tolerance)
        for runner in order:
            if memory:
                runner.peak = peak_memory(runner.function, *runner.args)
            runner.warm_up()
            bar.update()
        _race(order, rounds, bar)

    def timing(c: Contender) -> Timing:
        if missing[c.name]:
            return Timing(
                c.name,
                c.label,
                needs=c.needs,
                missing=missing[c.name],
                failure=failures.get(c.name),
            )
        runner = runners[c.name]
        figures = {key: _plain(value) for key, value in c.figures.items()}
        measured = runner.samples, runner.compilation(), figures, c.needs
        return Timing(c.name, c.label, *measured, peak=runner.peak)

    return Comparison(name, [timing(c) for c in contenders], size)


def _plain(value: Any) -> float:
    """Turn an array's scalar into a number that JSON can hold."""
    return value.item() if hasattr(value, "item") else value
