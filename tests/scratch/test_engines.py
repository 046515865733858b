"""What dual numbers and the tape must both get right."""

import math
import sys

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adbook.scratch import dual, tape

# (x, a, b), f, s and ∂²f/∂b², from mpmath.
POINTS = [
    (
        [2.0, 3.0, 1.0, 1.0, -2.0],
        0.99505475368673045,
        0.0098660371654401913,
        -0.019634494363042436,
    ),
    (
        [(i - 37) / 1000 for i in range(100)]
        + [i / 1000 for i in range(100)]
        + [0.5],
        0.56842977126446576,
        0.67688759514022714,
        -0.76952612175462723,
    ),
]
reals = st.floats(-2, 2)
both = pytest.mark.parametrize("engine", [dual, tape], ids=["dual", "tape"])


def close(expected):
    return pytest.approx(expected, rel=1e-12, abs=1e-12)


def partial(engine, f, i=0):
    if engine is tape:
        return lambda *args: tape.grad(f, *args)[i]
    return lambda *args: dual.jvp(
        f, args, [float(j == i) for j in range(len(args))]
    )[1]


def neuron(engine):
    def f(*args):
        p = len(args) // 2
        pairs = zip(args[:p], args[p:-1], strict=True)
        return engine.tanh(sum(x * a for x, a in pairs) + args[-1])

    return f


def inner_gradient(args):
    p = len(args) // 2
    return [*args[p:-1], *args[:p], 1.0]


@both
@pytest.mark.parametrize(("args", "y", "s", "second"), POINTS)
def test_neuron_matches_its_reference_values(engine, args, y, s, second):
    f, last = neuron(engine), len(args) - 1
    if engine is tape:
        nodes, output = tape.trace(f, *args)
        assert nodes[output].value == close(y)
    else:
        assert dual.jvp(f, args, args)[0] == close(y)
    gradient = [partial(engine, f, i)(*args) for i in range(len(args))]
    assert gradient == close([s * g for g in inner_gradient(args)])
    twice = partial(engine, partial(engine, f, last), last)
    assert twice(*args) == close(second)


@both
@given(args=st.lists(reals, min_size=5, max_size=5))
def test_neuron_hessian_matches_its_closed_form(engine, args):
    z = args[0] * args[2] + args[1] * args[3] + args[4]
    y, s, g = math.tanh(z), math.cosh(z) ** -2, inner_gradient(args)
    for i in range(5):
        for j in range(5):
            paired = {i, j} in ({0, 2}, {1, 3})
            entry = partial(engine, partial(engine, neuron(engine), i), j)
            assert entry(*args) == close(s * paired - 2 * y * s * g[i] * g[j])


@both
@given(x=reals)
def test_every_operator_matches_mpmath_to_third_order(engine, x):
    def program(tanh):
        return lambda t: 2 - tanh(-t * t + 1) * (t - 3) + (1 + 2 * t) - t

    f = program(engine.tanh)
    for order in (1, 2, 3):
        f = partial(engine, f)
        with mpmath.workdps(40):
            expected = mpmath.diff(program(mpmath.tanh), x, order)
        assert f(x) == close(float(expected))


@both
def test_nested_derivatives_keep_their_perturbations_apart(engine):
    def d(f, x):
        return partial(engine, f)(x)

    assert d(lambda x: x * d(lambda y: x + y, 1.0), 1.0) == 1
    assert d(lambda x: x * d(lambda y: y * x, 2.0), 3.0) == 6
    assert d(lambda x: x * d(lambda y: x, x), 3.0) == 0


@both
def test_a_variable_that_outlives_an_inner_call_is_refused(engine):
    def f(x):
        kept = []
        partial(engine, lambda y: kept.append(x * y) or y)(1.0)
        return kept[0]

    with pytest.raises(TypeError, match="running"):
        partial(engine, f)(2.0)


@pytest.mark.parametrize(("outer", "inner"), [(dual, tape), (tape, dual)])
@pytest.mark.parametrize("g", [lambda x, y: x * y, lambda x, y: y * x])
def test_an_operation_across_engines_is_refused(outer, inner, g):
    with pytest.raises(TypeError, match="use a number"):
        partial(outer, lambda x: partial(inner, lambda y: g(x, y))(1.0))(2.0)


@pytest.mark.parametrize(
    ("engine", "rule"),
    [
        (dual, lambda dots, y, u: 7 * dots[0]),
        (tape, lambda y_bar, y, u: (7 * y_bar,)),
    ],
)
def test_a_rule_added_to_the_table_is_the_one_called(
    engine, rule, monkeypatch
):
    monkeypatch.setitem(engine.RULES, "sin", (math.sin, rule))
    derivative = partial(engine, lambda x: x * engine.apply("sin", x))
    assert derivative(2.0) == close(math.sin(2.0) + 14)


@both
def test_deep_programs_need_no_recursion(engine):
    depth = 20 * sys.getrecursionlimit()

    def f(x):
        y = x
        for _ in range(depth):
            y = y + x
        return y

    assert partial(engine, f)(1.0) == depth + 1


@both
def test_shared_nodes_are_not_walked_once_a_path(engine):
    def f(x):
        for _ in range(200):
            x = x + x
        return x

    assert partial(engine, f)(1.0) == 2.0**200


@both
def test_unused_work_and_unused_inputs_contribute_nothing(engine):
    def f(x, unused):
        y = 3 * x
        y * math.inf
        return y

    assert [partial(engine, f, i)(1.0, 1.0) for i in (0, 1)] == [3, 0]
    assert partial(engine, lambda x: 5.0)(1.0) == 0
    assert partial(engine, lambda x: x)(4.0) == 1


@both
@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: [x, x], "use a number"),
        (lambda x: x + "1", "use a number"),
        (lambda x: x if x else -x, "test its .value"),
        (lambda x: x if x == 1 else -x, "test its .value"),
        (lambda x: x if x != 1 else -x, "test its .value"),
        (math.sin, "real number"),
    ],
)
def test_what_cannot_be_differentiated_raises(engine, f, message):
    with pytest.raises(TypeError, match=message):
        partial(engine, f)(1.0)


@both
def test_a_missing_rule_is_named(engine):
    with pytest.raises(KeyError, match="'exp': add one to RULES"):
        engine.apply("exp", 1.0)


def test_a_missing_tangent_is_refused():
    with pytest.raises(ValueError, match="one tangent for each"):
        dual.jvp(lambda x, y: x * y, (1.0, 2.0), (1.0,))


@pytest.mark.parametrize("shares", [1.0, (1.0, 1.0)])
def test_a_rule_must_return_one_cotangent_an_argument(shares, monkeypatch):
    monkeypatch.setitem(tape.RULES, "tanh", (math.tanh, lambda *_: shares))
    with pytest.raises(TypeError, match="'tanh' must return a 1-tuple"):
        tape.grad(tape.tanh, 1.0)


@both
def test_a_primitive_that_captures_a_variable_is_refused(engine, monkeypatch):
    def f(x):
        monkeypatch.setitem(engine.RULES, "times_x", (lambda u: u * x, None))
        return engine.apply("times_x", x)

    with pytest.raises(TypeError, match="pass it as an argument"):
        partial(engine, f)(1.0)
