import pytest

from adbook.timing import Comparison, Result, Timing
from publishing.freeze import comparison


@pytest.mark.parametrize(
    ("kept", "found", "agree"),
    [
        ("error: 2.2e-16", "error: 0.0", True),
        ("2,2 × 10⁻¹⁶", "8,9 × 10⁻¹⁵", True),
        ("[ 0.3 -0. ]", "[0.4 0. ]", True),
        ("95,9 %", "95,6 %", True),
        ("slope: 2.00", "slope: -2.00", False),
        ("2,2 × 10⁻¹⁶", "2,2 × 10⁻²", False),
        ("3 calls", "4 calls", False),
        ("ok: True", "ok: False", False),
        ("1.0", "nan", False),
    ],
)
def test_texts_agree_up_to_rounding_alone(kept, found, agree):
    assert comparison.agree(kept, found) == agree


def result(baseline, rule, peak=100):
    timings = [
        Timing("plain", "", [baseline] * 3),
        Timing("rule", "", [rule] * 3, peak=peak),
    ]
    return Result([Comparison("c", timings)], {})


def test_a_slower_machine_agrees_but_a_lost_gain_does_not():
    kept = result(10, 1)
    assert not list(comparison.of_timings(kept, result(100, 20)))
    assert "ratio" in next(comparison.of_timings(kept, result(10, 9)))
    assert "peak" in next(comparison.of_timings(kept, result(10, 1, 200)))
