"""On input as people give it, every rule is right or names what is wrong.

Each kind of input is made from a case's own arguments. What both frameworks
offer, they must accept and refuse alike.
"""

import re
import traceback
import warnings
from dataclasses import replace

import ml_dtypes
import numpy as np
import pytest

from adbook.examples.contract import normal
from tests.examples.contract.subjects import (
    NAMES,
    Subject,
    cases,
    every_case,
    functions,
    is_inexact,
    outputs,
)

REFUSED = "refused"


def is_ours(error):
    """Say whether a rule raised it on purpose, rather than the framework."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return "adbook" in last.filename and last.line.startswith("raise ")


def to_framework(framework, x):
    if not hasattr(x, "dtype"):
        return x
    if x.dtype == ml_dtypes.bfloat16 and framework.name == "torch":
        return framework.array(x, "float32").bfloat16()
    return framework.array(x)


def to_numpy(y):
    if hasattr(y, "detach"):
        y = y.detach().resolve_conj()
        y = (y.double() if y.is_floating_point() else y).numpy()
    y = np.asarray(y)
    return y.astype(complex if np.iscomplexobj(y) else float)


def as_tuple(y):
    return y if isinstance(y, tuple) else (y,)


def value(subject, args):
    """Return the outputs in float64, or REFUSED."""
    try:
        y = subject.eager(*(to_framework(subject.framework, x) for x in args))
        return [to_numpy(part) for part in as_tuple(y)]
    except (TypeError, ValueError) as error:
        if is_ours(error):
            return REFUSED
        raise


def gradient(subject, args, shapes):
    """Return that of a weighted sum of the outputs, or REFUSED."""
    framework = subject.framework
    arrays = [to_framework(framework, x) for x in args]
    places = [i for i, x in enumerate(args) if is_inexact(x)]
    # These weights are exact in any dtype, so only the rule can round.
    weights = [np.rint(4 * w) / 4 + 0.125 for w in normal(*shapes, seed=4)]

    def loss(*xs):
        new = dict(zip(places, xs, strict=True))
        ys = subject.eager(*(new.get(i, x) for i, x in enumerate(arrays)))
        pairs = zip(as_tuple(ys), map(framework.array, weights), strict=True)
        return sum((y.real * w).sum() for y, w in pairs if is_inexact(y))

    try:
        bars = places and framework.backward(loss)(
            *(arrays[i] for i in places)
        )
    except ValueError as error:
        if is_ours(error):
            return REFUSED
        raise
    return dict(zip(places, map(to_numpy, bars), strict=True))


def reference(subject, args):
    """Return the outputs by NumPy, or None if it has no answer."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return [to_numpy(y) for y in as_tuple(subject.case.value(*args))]
        except (ValueError, IndexError, np.linalg.LinAlgError):
            return None


def agree(found, expected, rtol, floor=0.0):
    return len(found) == len(expected) and all(
        a.shape == b.shape and np.allclose(a, b, rtol, floor, equal_nan=True)
        for a, b in zip(found, expected, strict=True)
    )


def changed(subject, change, together=False):
    """Yield the arguments with one array changed, or with all of them."""
    args, places = subject.case.args, subject.places
    groups = [places] if together else [[i] for i in places]
    for group in groups:
        yield [
            np.asarray(change(x)) if i in group else x
            for i, x in enumerate(args)
        ]


def widened(args):
    def wide(x):
        return x.astype(complex if np.iscomplexobj(x) else float)

    return [wide(x) if is_inexact(x) else x for x in args]


def integers(subject):
    """An integer gives what the same number gives as a float."""

    def whole(x):
        return (np.sign(x.real) * np.ceil(abs(x.real))).astype(int)

    for together in False, True:
        given = changed(subject, whole, together)
        floats = changed(subject, lambda x: whole(x) * 1.0, together)
        for args, clean in zip(given, floats, strict=True):
            if (found := value(subject, args)) != REFUSED:
                expected = value(subject, clean)
                assert expected != REFUSED, args
                assert agree(found, expected, 1e-4, 1e-6), args
                shapes = [y.shape for y in found]
                bars, right = (
                    gradient(subject, a, shapes) for a in (args, clean)
                )
                if bars != REFUSED:
                    wanted = [right[i] for i in bars]
                    assert agree(list(bars.values()), wanted, 1e-6, 1e-9), args
            yield found == REFUSED


def batches(subject):
    """A leading axis is a batch. As long as the next, it broadcasts badly."""
    sizes = [x.shape[0] for x in subject.xs if x.ndim]
    factors = 0.9 ** np.arange(max(sizes[0], 2))
    for together in False, True:
        each = [
            changed(subject, lambda x, c=c: c * x, together) for c in factors
        ]
        given = changed(
            subject, lambda x: np.multiply.outer(factors, x), together
        )
        for args, *members in zip(given, *each, strict=True):
            if (found := value(subject, args)) != REFUSED:
                if subject.case.whole:
                    expected = reference(subject, args)
                else:
                    rows = [reference(subject, member) for member in members]
                    expected = list(map(np.stack, zip(*rows, strict=True)))
                assert expected, args
                assert agree(found, expected, 1e-7, 1e-9), args
                bars = gradient(subject, args, [y.shape for y in found])
                assert all(bars[i].shape == args[i].shape for i in bars)
                if subject.case.linear and not subject.case.surrogate:
                    assert_slope(subject, args, bars)
            yield found == REFUSED


def assert_slope(subject, args, bars):
    """Compare the gradient along one direction with a central difference."""
    dots = {i: args[i] * normal(args[i].shape, seed=i)[0] for i in bars}

    def at(h):
        moved = [
            x + h * dots[i] if i in dots else x for i, x in enumerate(args)
        ]
        ys = value(subject, moved)
        weights = normal(*(y.shape for y in ys), seed=4)
        pairs = zip(ys, weights, strict=True)
        return sum(
            (y.real * (np.rint(4 * w) / 4 + 0.125)).sum() for y, w in pairs
        )

    turn = np.conj if subject.framework.name == "torch" else np.asarray
    slope = sum((turn(bars[i]) * dots[i]).real.sum() for i in bars)
    assert slope == pytest.approx((at(1e-5) - at(-1e-5)) / 2e-5, 1e-5, 1e-6)


def rounded(subject, dtype, scales):
    """A narrow dtype errs no more than rounding the arguments would."""
    info = ml_dtypes.finfo(dtype)
    eps, tiny, huge = float(info.eps), float(info.tiny), float(info.max)

    def everything(args):
        if (ys := value(subject, args)) == REFUSED:
            return None
        bars = gradient(subject, args, [y.shape for y in ys])
        return None if bars == REFUSED else [*ys, *bars.values()]

    def narrow(x):
        return x.astype("complex64" if np.iscomplexobj(x) else dtype)

    for scale in scales:
        (args,) = changed(subject, lambda x, s=scale: narrow(s * x), True)
        found = everything(args)
        if found:
            expected = everything(widened(args))
            assert expected, f"scale {scale}: refused in float64 alone"
            shaken = [
                everything(shake(widened(args), eps, s)) for s in range(3)
            ]
            for k, (a, b) in enumerate(zip(found, expected, strict=True)):
                moves = [abs(other[k] - b) for other in shaken if other]
                room = 16 * (
                    np.max([0 * b.real, *moves], 0) + eps * abs(b).max()
                )
                is_right = (abs(a - b) <= room + tiny) | (abs(b) > huge)
                assert is_right.all(), (
                    f"scale {scale}, result {k}: {a} for {b}"
                )
        yield not found


def shake(args, eps, seed):
    return [
        np.asarray(x * (1 + eps * normal(x.shape, seed=seed)[0]))
        if is_inexact(x)
        else x
        for x in args
    ]


def float16(subject):
    return rounded(subject, np.float16, [1, 300, 1e-3])


def bfloat16(subject):
    return rounded(subject, ml_dtypes.bfloat16, [1])


def scales(subject):
    """The squares of these overflow and underflow float32."""
    return rounded(subject, np.float32, [1e20, 1e-25])


def outside(subject):
    """Where NumPy has no finite answer, the rule gives none either."""

    def with_nan(x):
        x = x.copy()
        x.flat[0] = np.nan
        return x

    def singular(x):
        return np.ones_like(x)

    for change in with_nan, np.negative, np.zeros_like, singular:
        for args in changed(subject, change):
            if (found := value(subject, args)) != REFUSED:
                expected = reference(subject, args)
                if expected and all(np.isfinite(y).all() for y in expected):
                    assert agree(found, expected, 1e-7, 1e-9), (change, args)
                else:
                    assert not all(np.isfinite(y).all() for y in found), args
            yield found == REFUSED


def frameworks_of(example, name):
    return [f for f in ("torch", "jax") if name in functions(example, f)]


@pytest.mark.parametrize(
    ("example", "case"),
    [
        pytest.param(example, one, id=f"{example}.{one.name}")
        for example in NAMES
        for one in cases(example)
    ],
)
@pytest.mark.parametrize(
    "kind", [integers, batches, float16, bfloat16, scales, outside]
)
def test_each_kind_of_input_is_right_or_refused_by_both(
    frameworks, example, case, kind
):
    first, *others = (
        list(kind(Subject(frameworks[name], example, case)))
        for name in frameworks_of(example, case.name)
    )
    assert others in ([], [first]), "PyTorch and JAX refuse different inputs"


@every_case(lambda case, _: case.hard)
def test_hard_arguments_are_right_entry_by_entry(framework, subject, close):
    for args in subject.case.hard.values():
        hard = Subject(
            framework, subject.example, replace(subject.case, args=args)
        )
        close(hard.f(*hard.arrays(args)), hard.value(*args), 0, 1e-6)
        bars = framework.backward(hard.loss())(*hard.arrays(hard.xs))
        close(bars, hard.gradient(hard.xs), 0 if hard.case.vjp else 1e-7, 1e-5)


@pytest.mark.parametrize(
    ("framework", "example", "case"),
    [
        pytest.param(name, example, one, id=f"{example}.{one.name}-{name}")
        for example in NAMES
        for one in cases(example, "REFUSALS")
        for name in frameworks_of(example, one.name)
    ],
    indirect=["framework"],
)
def test_a_refusal_raises_or_is_nan_when_traced(framework, example, case):
    rule = getattr(framework.module(example), case.name)
    args = [to_framework(framework, x) for x in case.args]
    place = next(i for i, x in enumerate(args) if is_inexact(x))

    def total(x):
        y = case.wrap(rule, framework.xp, *args[:place], x, *args[place + 1 :])
        return sum(part.real.sum() for part in outputs(y))

    with pytest.raises((TypeError, ValueError), match=case.cause):
        total(args[place])
    for f in total, framework.grad(total):
        try:
            found = to_numpy(framework.vmap(f)(args[place][None]))
        except Exception as error:
            assert re.search(case.cause, str(error))  # noqa: PT017
        else:
            assert np.isnan(found).any()
