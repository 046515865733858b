"""The examples' cases, as calls that a test can make in either framework."""

from importlib import import_module

import numpy as np
import pytest

from adbook.examples.contract import normal
from adbook.fingerprint import PACKAGE

EXAMPLES = PACKAGE / "examples"


def functions(example, framework):
    if not (EXAMPLES / example / f"{framework}_rules.py").exists():
        return set()
    module = import_module(f"adbook.examples.{example}.{framework}_rules")
    return {name for name in module.__all__ if callable(getattr(module, name))}


def cases(example, listed="CASES"):
    if not (EXAMPLES / example / "cases.py").exists():
        return []
    return getattr(
        import_module(f"adbook.examples.{example}.cases"), listed, []
    )


NAMES = sorted({path.parent.name for path in EXAMPLES.glob("*/*_rules.py")})


def every_case(where=lambda case, framework: True):
    chosen = [
        pytest.param(
            name,
            (example, case),
            id=f"{example}.{case.name}-{name}",
        )
        for name in ("torch", "jax")
        for example in NAMES
        for case in cases(example)
        if case.name in functions(example, name) and where(case, name)
    ]
    return pytest.mark.parametrize(
        ("framework", "subject"), chosen, indirect=True
    )


def supporting(check):
    return lambda case, name: check not in case.unsupported.get(name, ())


def is_inexact(x):
    return any(k in str(getattr(x, "dtype", "")) for k in ("float", "complex"))


def outputs(y):
    return [x for x in (y if isinstance(y, tuple) else [y]) if is_inexact(x)]


def differences(f, xs, h=1e-4):
    """Return the gradient of f by central differences of fourth order."""
    gradient = [np.zeros_like(x) for x in xs]
    for i, x in enumerate(xs):
        for index in np.ndindex(x.shape):
            for unit in (1, 1j) if np.iscomplexobj(x) else (1,):
                for step, weight in (-2, 1), (-1, -8), (1, 8), (2, -1):
                    moved = [np.array(x) for x in xs]
                    moved[i][index] += step * h * unit
                    gradient[i][index] += unit * weight * f(*moved) / (12 * h)
    return gradient


class Subject:
    """A case in one framework, and its loss ⟨y_bar, y⟩ for a random y_bar."""

    def __init__(self, framework, example, case):
        self.framework, self.example, self.case = framework, example, case
        rule = getattr(framework.module(example), case.name)
        wrap, xp = case.wrap, framework.xp
        self.f = self.eager = lambda *args: wrap(rule, xp, *args)
        if case.jit and framework.name == "jax":
            self.f = framework.compile(self.f)
        self.places = [i for i, x in enumerate(case.args) if is_inexact(x)]
        self.xs = [case.args[i] for i in self.places]
        self.all = tuple(range(len(self.xs)))
        self.value = case.value or (lambda *args: self.f(*self.arrays(args)))
        self.atol = case.tolerance[0] if case.vjp else 1e-7
        ys = [np.asarray(y) for y in outputs(self.value(*case.args))]
        draws = normal(*[(2, *y.shape) for y in ys], seed=1)
        self.y_bars = [
            u + 1j * v if np.iscomplexobj(y) else u
            for y, (u, v) in zip(ys, draws, strict=True)
        ]

    def arrays(self, args, single=False):
        def convert(x):
            narrow = {"f": "float32", "c": "complex64"} if single else {}
            return self.framework.array(x, narrow.get(x.dtype.kind))

        return tuple(convert(x) if hasattr(x, "dtype") else x for x in args)

    def loss_of(self, f, args, y_bars):
        places, weights = self.places, [y_bar.conj() for y_bar in y_bars]

        def loss(*xs):
            new = dict(zip(places, xs, strict=True))
            ys = outputs(f(*(new.get(i, x) for i, x in enumerate(args))))
            pairs = zip(ys, weights, strict=True)
            return sum((y * weight).real.sum() for y, weight in pairs)

        return loss

    def loss(self, single=False):
        args = self.arrays(self.case.args, single)
        return self.loss_of(self.f, args, self.arrays(self.y_bars, single))

    def gradient(self, xs):
        """Compute the gradient of the loss without the rule."""
        case, y_bars = self.case, self.y_bars
        if case.vjp:
            new = dict(zip(self.places, xs, strict=True))
            args = [new.get(i, x) for i, x in enumerate(case.args)]
            bars = case.vjp(y_bars if y_bars[1:] else y_bars[0], *args)
        else:
            f = case.surrogate or self.value

            def in_numpy(*args):
                return tuple(map(np.asarray, outputs(f(*args))))

            bars = differences(self.loss_of(in_numpy, case.args, y_bars), xs)
        is_jax = self.framework.name == "jax"  # its gradients are conjugated
        return [np.conj(bar) if is_jax else bar for bar in bars]

    def supports(self, check):
        return supporting(check)(self.case, self.framework.name)

    def modes(self):
        forward = self.supports("forward")
        if forward and not any(map(np.iscomplexobj, self.xs)):
            return self.framework.grad, self.framework.jacfwd
        return (self.framework.grad,)
