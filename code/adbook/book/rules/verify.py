"""Check a JVP by finite differences, and a VJP by the adjoint identity."""

from typing import Any, NamedTuple

import numpy as np

from adbook.book.rules.entry import Entry
from adbook.book.rules.formulas import Values, run

# Tall, then wide. In the second, p indices among n must repeat.
SIZES = ({"m": 5, "n": 4, "p": 3}, {"m": 2, "n": 3, "p": 6})
STEP = 1e-5


class Errors(NamedTuple):
    """Differences, each over 1 + the size of what is compared."""

    jvp: float
    vjp: float


TOLERANCE = Errors(jvp=1e-7, vjp=1e-12)


class WrongFormula(Exception):
    """A formula of the table failed its check."""


class Trial:
    """An entry's formulas, run at a random point."""

    def __init__(self, entry: Entry, sizes: Values, seed: int = 0) -> None:
        self.entry = entry
        rng = np.random.default_rng(seed)
        self.point = dict(sizes)
        self.tangents = {}
        for x, domain in entry.inputs.items():
            self.point[x] = domain.draw(sizes, rng)
            if domain.is_differentiated:
                dot = rng.normal(size=np.shape(self.point[x]))
                self.tangents[x] = dot + dot.T if domain.is_symmetric else dot
        self.forward = run(entry.shared, run(entry.value, self.point))
        cotangents = {}
        for y in entry.outputs:
            real, imaginary = rng.normal(size=(2, *np.shape(self.forward[y])))
            is_complex = np.iscomplexobj(self.forward[y])
            bar = real + 1j * imaginary if is_complex else real
            cotangents[f"{y}_bar"] = bar
        saved = {name: self.forward[name] for name in entry.saved}
        kept = run(entry.shared, {**sizes, **saved})
        self.backward = run(entry.vjp, kept | cotangents)

    def jvp(self, x: str) -> dict[str, Any]:
        """Run the JVP with every input at rest but `x`."""
        dots = {f"{z}_dot": (z == x) * v for z, v in self.tangents.items()}
        return run(self.entry.jvp, self.forward | dots)

    def difference(self, x: str, y: str) -> np.ndarray:
        """Estimate the tangent of `y` when `x` moves."""
        after, before = (
            run(self.entry.value, self.point | {x: self.point[x] + step})[y]
            for step in (STEP * self.tangents[x], -STEP * self.tangents[x])
        )
        return (after - before) / (2 * STEP)


def _error(found: Any, expected: Any, tolerance: float, what: str) -> float:
    if np.shape(found) != np.shape(expected):
        shapes = f"shape {np.shape(found)} for {np.shape(expected)}"
        raise WrongFormula(f"{what}: {shapes}. Correct the formula.")
    error = np.max(abs(found - expected)) / (1 + np.max(abs(expected)))
    if not error <= tolerance:  # NaN fails too
        raise WrongFormula(f"{what}: off by {error:.1e}. Correct the formula.")
    return float(error)


def _errors(trial: Trial, x: str) -> Errors:
    entry, moved = trial.entry, trial.jvp(x)
    jvp = max(
        _error(
            moved[f"{y}_dot"],
            trial.difference(x, y),
            TOLERANCE.jvp,
            f"{entry.key}: {y}_dot against finite differences in {x}",
        )
        for y in entry.outputs
    )
    x_bar, x_dot = trial.backward.get(f"{x}_bar"), trial.tangents[x]
    what = f"{entry.key}: {x}_bar"
    if x_bar is None or np.shape(x_bar) != np.shape(x_dot):
        raise WrongFormula(f"{what} must be defined, with the shape of {x}.")
    if entry.inputs[x].is_symmetric:
        # Symmetric tangents cannot see an antisymmetric part.
        _error(x_bar, x_bar.T, TOLERANCE.vjp, f"{what} against its transpose")
    paired = sum(
        np.vdot(trial.backward[f"{y}_bar"], moved[f"{y}_dot"]).real
        for y in entry.outputs
    )
    what += " in the adjoint identity"
    vjp = _error(np.vdot(x_bar, x_dot), paired, TOLERANCE.vjp, what)
    return Errors(jvp, vjp)


def verify(entry: Entry, seed: int = 0) -> Errors:
    """Return an entry's largest errors, or raise `WrongFormula`."""
    if not entry.outputs:
        raise WrongFormula(f"{entry.key}: the JVP must define `y_dot`.")
    trials = [Trial(entry, sizes, seed) for sizes in SIZES]
    errors = [_errors(trial, x) for trial in trials for x in trial.tangents]
    return Errors(*map(max, zip(*errors, strict=True)))
