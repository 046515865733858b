import gc
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adbook.timing import COMPILER, Contender, Result, Timing, compare


class Clock:
    """Time passes only when a contender spends it."""

    def __init__(self):
        self.now, self.calls = 0.0, []

    def __call__(self):
        return self.now

    def contender(self, name, cost, first=0.0, output=1.0, **options):
        def function(*args):
            self.now += cost + (0 if name in self.calls else first)
            self.calls.append(name)
            return output

        return Contender(name, name, function, **options)

    def compare(self, *contenders, args=(), **options):
        return compare("test", contenders, args, clock=self, **options)


@given(st.floats(1e-4, 5), st.floats(1e-4, 5))
def test_medians_and_ratios_are_the_true_costs(a, b):
    clock = Clock()
    found = clock.compare(clock.contender("a", a), clock.contender("b", b))
    assert found["a"].median == pytest.approx(a)
    assert found.ratio("b") == pytest.approx(b / a)
    assert found.ratio("a", "b") == pytest.approx(a / b)
    assert gc.isenabled()


def test_compilation_is_reported_apart_and_repaid_by_the_time_saved():
    clock = Clock()

    def compiler(f):
        clock.now += 2
        return f

    found = clock.compare(
        clock.contender("eager", 0.003, first=1),
        clock.contender("fast", 0.001, first=4, compiler=compiler),
        clock.contender("slow", 0.004, compiler=compiler),
    )
    assert found["eager"].compilation is None
    assert max(found["eager"].samples) == pytest.approx(0.003)
    assert max(found["fast"].samples) == pytest.approx(0.001)
    assert found["fast"].compilation == pytest.approx(6)
    assert found.break_even("fast", "eager") == pytest.approx(3000)
    assert found.break_even("slow", "eager") == float("inf")


def test_asynchronous_results_are_waited_for():
    clock = Clock()

    class Future(float):
        def block_until_ready(self):
            clock.now += 0.005

    output = {"y": [Future(1)]}
    found = clock.compare(clock.contender("a", 0.001, output=output))
    assert found["a"].median == pytest.approx(0.006)


def test_rounds_are_interleaved_in_changing_order():
    clock = Clock()
    clock.compare(*(clock.contender(n, 0.01) for n in "abc"), rounds=10)
    calls = clock.calls[-60:]  # an untimed call, then a timed one
    rounds = [calls[i : i + 6] for i in range(0, 60, 6)]
    for order in rounds:
        assert sorted(name for name, _ in groupby(order)) == list("abc")
    assert len(set(map(tuple, rounds))) > 1


def test_contenders_get_the_same_arguments_and_conversion_is_untimed():
    clock = Clock()

    def convert(x):
        clock.now += 100
        return np.array(x)

    def total(x):
        clock.now += 0.001
        return np.sum(x)

    found = clock.compare(
        Contender("a", "a", total, convert=convert, compiler=lambda f: f),
        args=[[1.0, 2.0]],
        expected=3.0,
    )
    assert found["a"].compilation == pytest.approx(0, abs=1e-9)
    assert found["a"].median == pytest.approx(0.001)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (np.full(2, 1.0001e-20), "off by"),
        (np.full(2, 1e-20, "float32"), "float32"),
        (np.full(1, 1e-20), r"\(1,\)"),
        (np.full(2, np.nan), "not finite"),
        (None, "0 arrays"),
    ],
)
def test_a_contender_with_another_result_is_refused(output, message):
    clock = Clock()
    right = clock.contender("right", 1, output=np.full(2, 1e-20))
    with pytest.raises(ValueError, match=f"'wrong'.*{message}"):
        clock.compare(right, clock.contender("wrong", 1, output=output))


def test_contenders_that_agree_on_a_wrong_result_are_refused():
    clock = Clock()
    with pytest.raises(ValueError, match="off by 1"):
        clock.compare(*(clock.contender(n, 1) for n in "ab"), expected=2.0)


def test_a_gradient_that_accumulates_between_calls_is_refused():
    total = np.zeros(1)
    adding = Contender("adding", "", lambda: np.add(total, 1, out=total))
    with pytest.raises(ValueError, match="adding"):
        Clock().compare(adding, expected=np.ones(1))


def test_a_partial_contender_is_checked_on_what_it_returns():
    clock = Clock()
    both = clock.contender("both", 3, output=(1.0, 2.0))
    value = clock.contender("value", 1, output=1.0, partial=True)
    assert clock.compare(value, both).ratio("both") == 3
    wrong = clock.contender("wrong", 1, output=2.0, partial=True)
    with pytest.raises(ValueError, match="'wrong'"):
        clock.compare(wrong, both)


@pytest.mark.parametrize("need", [COMPILER, "not-a-distribution"])
def test_a_contender_that_lacks_a_need_is_never_called(need, monkeypatch):
    monkeypatch.setenv("CXX", "not-a-compiler")
    clock = Clock()
    absent = clock.contender("absent", 1, needs=[need])
    found = clock.compare(clock.contender("a", 1, needs=["numpy"]), absent)
    assert found["absent"].missing == need
    assert set(clock.calls) == {"a"}
    with pytest.raises(ValueError, match="not timed"):
        found.ratio("absent")
    with pytest.raises(ValueError, match="baseline"):
        clock.compare(absent)


def test_bad_requests_name_their_remedy():
    clock = Clock()
    one = clock.contender("a", 1)
    with pytest.raises(ValueError, match="its own name"):
        clock.compare(one, one)
    with pytest.raises(ValueError, match="3 or more"):
        clock.compare(one, rounds=1)
    with pytest.raises(TypeError, match="return numbers"):
        clock.compare(clock.contender("a", 1, output=object()))
    result = Result([clock.compare(one, size=n) for n in (2, 1)], {})
    assert [c.size for c in result.sweep("test")] == [1, 2]
    with pytest.raises(KeyError, match="sweep"):
        result["test"]
    with pytest.raises(KeyError, match="among test"):
        result["other"]
    with pytest.raises(KeyError, match="among a"):
        result.sweep("test")[0]["b"]


def test_one_outlier_moves_neither_median_nor_spread():
    timing = Timing("a", "a", [8, 9, 10, 11, 1000])
    assert (timing.median, timing.spread) == (10, 0.1)


def test_a_disagreement_is_told_in_the_reader_s_language(monkeypatch):
    monkeypatch.setenv("BOOK_LANG", "fr")
    contenders = [Contender("a", "a", np.sin), Contender("b", "b", np.cos)]
    with pytest.raises(ValueError, match=r"concurrent 'b'.*s’écarte de 1"):
        compare("trigonometry", contenders, [np.zeros(2)])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (np.array([1e10, 1]), np.array([1e10, 2])),
        (np.float32([1e5, 1, 0]), np.float32([1e5, 1.5, 0])),
        (np.array([2**60]), np.array([2**60 + 1])),
        ((np.float16(1), 1.0), (np.float16(1), 1.001)),
        ({"loss": 1.0}, {"gradient": 1.0}),
        (None, None),
    ],
    ids=["small", "small32", "integer", "beside-half", "keys", "nothing"],
)
def test_results_that_only_look_equal_are_refused(right, wrong):
    clock = Clock()
    both = [
        clock.contender("a", 1, output=right),
        clock.contender("b", 1, output=wrong),
    ]
    with pytest.raises(ValueError, match="The contender"):
        clock.compare(*both)


def test_rounding_errors_where_zero_is_meant_are_accepted():
    q = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 5)))[0]
    clock = Clock()
    both = [
        clock.contender("a", 1, output=q @ q.T),
        clock.contender("b", 1, output=np.eye(5)),
    ]
    assert clock.compare(*both).ratio("b") == 1


def test_contenders_that_write_into_one_buffer_are_told_apart():
    out = np.zeros(1)
    both = [
        Contender(f"{k}", "", lambda k=k: np.add(k, 0, out=out))
        for k in (1, 2)
    ]
    with pytest.raises(ValueError, match="off by 1"):
        Clock().compare(*both)


def test_a_contender_that_changes_its_argument_is_refused():
    halving = Contender("halving", "", lambda x: np.divide(x, 2, out=x))
    with pytest.raises(ValueError, match="changing its arguments"):
        Clock().compare(halving, args=[np.ones(1)])


def scattered(clock, calls):
    """Take 1 s or 3 s by turns during so many calls, and 1 s after."""

    def function():
        clock.calls.append("b")
        count = clock.calls.count("b")
        clock.now += 3 if count % 2 and count < calls else 1
        return 1.0

    return Contender("b", "b", function)


def test_scattered_rounds_are_taken_again():
    clock = Clock()
    found = clock.compare(clock.contender("a", 2), scattered(clock, 25))
    assert found["b"].is_steady
    assert len(found["a"].samples) == len(found["b"].samples) == 15
    assert found.ratio("b") == 0.5


def test_times_that_stay_scattered_get_no_ratio():
    clock = Clock()
    found = clock.compare(clock.contender("a", 2), scattered(clock, 1000))
    assert str(found).splitlines()[2].split()[5:7] == ["too", "noisy"]
    with pytest.warns(UserWarning, match="spread"):
        found.ratio("b")


def test_a_compilation_that_did_not_happen_gets_no_figure():
    clock = Clock()
    found = clock.compare(clock.contender("a", 1, compiler=lambda f: f))
    assert "not seen" in str(found)


def test_an_optional_library_that_raises_loses_only_its_row():
    clock = Clock()
    peer = Contender("peer", "peer", lambda: 1 / 0, needs=["numpy"])
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        found = clock.compare(clock.contender("a", 1), peer)
    assert "numpy failed (ZeroDivisionError)" in str(found)
    with pytest.raises(ZeroDivisionError):
        clock.compare(
            clock.contender("a", 1), Contender("b", "", peer.function)
        )
