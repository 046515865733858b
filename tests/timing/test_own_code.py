"""The timing tool on what readers give it: any dtype, and large arrays."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch

from adbook.display.timings import timing_table
from adbook.timing import Contender, compare, measure, peak_memory

X = np.linspace(-2, 2, 1000)
MB = 8 * 2**17  # the bytes of LARGE
LARGE = np.ones(2**17)


@pytest.fixture(autouse=True)
def _single_calls(monkeypatch):
    monkeypatch.setattr(measure, "BLOCK", 0)


def cast(framework, dtype):
    if framework.name == "jax":
        return jnp.asarray(X, dtype)
    return torch.tensor(X).to(getattr(torch, dtype))


def slopes(xp, error=0.0):
    return [
        Contender("tanh", "`tanh`", lambda x: 1 - xp.tanh(x) ** 2),
        Contender("cosh", "cosh", lambda x: (1 + error) / xp.cosh(x) ** 2),
    ]


@pytest.mark.parametrize(
    ("dtype", "error"),
    [
        ("float64", 1e-7),
        ("float32", 1e-3),
        ("float16", 0.05),
        ("bfloat16", 0.2),
    ],
)
def test_the_default_tolerance_suits_the_dtype(framework, dtype, error):
    args = [cast(framework, dtype)]
    assert compare("", slopes(framework.xp), args, rounds=3).ratio("cosh") > 0
    with pytest.raises(ValueError, match="larger `tolerance`"):
        compare("", slopes(framework.xp, error), args, rounds=3)


def test_bfloat16_is_not_taken_for_float32(framework):
    narrow, wide = cast(framework, "bfloat16"), cast(framework, "float32")
    both = [
        Contender("a", "", lambda: wide),
        Contender("b", "", lambda: narrow),
    ]
    with pytest.raises(ValueError, match=r"is bfloat16.*not float32"):
        compare("", both, [])


def three_at_once(xp):
    return lambda x: xp.concatenate([x, x, x]).sum() + xp.sin(x).sum()


@pytest.mark.parametrize("xp", [np, torch])
def test_the_peak_is_the_most_that_lives_at_one_time(xp):
    peak = peak_memory(three_at_once(xp), xp.asarray(LARGE))
    assert peak == pytest.approx(3 * MB, rel=0.01)


def test_a_training_step_that_returns_nothing_is_weighed():
    weight = torch.tensor(LARGE, requires_grad=True)
    assert peak_memory(lambda: weight.exp().sum().backward()) >= 2 * MB


def test_jax_is_weighed_under_jit_only():
    x = jnp.asarray(LARGE)
    assert peak_memory(jax.jit(lambda x: jnp.tile(x, 3)), x) == 3 * MB
    assert peak_memory(jnp.zeros_like, x) is None


def test_a_comparison_prints_the_table_of_the_book():
    found = compare("", slopes(np), [LARGE], rounds=3)
    header, first, _ = str(found).splitlines()
    assert header.split() == ["Method", "Time", "Ratio", "Peak", "memory"]
    assert first.startswith("tanh ")
    assert first.endswith(" MB")
    assert found._repr_markdown_() == timing_table(found).data
    assert "Peak" not in str(compare("", slopes(np), [X], memory=False))


@pytest.mark.parametrize("progress", [True, False])
def test_long_work_shows_progress(progress, monkeypatch, capsys):
    monkeypatch.setattr(measure, "PATIENCE", 0)
    compare("slopes", slopes(np), [X], rounds=3, progress=progress)
    assert ("slopes: " in capsys.readouterr().err) == progress


def test_gradients_that_share_storage_are_not_taken_for_equal():
    def gradient(k):
        def run(w):
            (k * w).sum().backward()
            return w.grad

        return Contender(f"{k}", "", run)

    with pytest.raises(ValueError, match="accumulating a gradient"):
        compare(
            "", [gradient(1), gradient(5)], [torch.ones(3).requires_grad_()]
        )


def test_a_function_is_compiled_again_for_each_comparison():
    traced = []
    both = [
        Contender("a", "", lambda x: traced.append(x) or x, compiler=jax.jit)
    ]
    for _ in range(2):
        compare("", both, [jnp.ones(2)], rounds=3, memory=False)
    assert len(traced) == 2


def test_numpy_is_weighed_inside_pytorch():
    def at_once(x):
        kept = x.repeat(2)
        return torch.tensor(np.ones(3 * len(x)).sum()) + kept[0]

    def in_turn(x):
        return x.repeat(2).sum() + np.ones(3 * len(x)).sum()

    x = torch.tensor(LARGE)
    assert peak_memory(at_once, x) == pytest.approx(5 * MB, rel=0.01)
    assert peak_memory(in_turn, x) == pytest.approx(3 * MB, rel=0.01)
    alone = peak_memory(lambda x: torch.from_numpy(np.ones(2**17)), x)
    assert alone == pytest.approx(MB, rel=0.01)


def test_pytorch_is_weighed_inside_numpy():
    peak = peak_memory(lambda x: torch.tensor(x).repeat(2).sum().item(), LARGE)
    assert peak == pytest.approx(3 * MB, rel=0.01)


def test_a_compiled_function_is_weighed():
    f = torch.compile(lambda x: x.repeat(3), fullgraph=True, backend="eager")
    x = torch.tensor(LARGE)
    f(x)
    assert peak_memory(f, x) == pytest.approx(3 * MB, rel=0.01)


def test_numpy_is_weighed_inside_a_callback():
    def f(x):
        return jax.pure_callback(lambda x: np.ones(3 * 2**17).sum(), x, x)

    peak = peak_memory(jax.jit(f), jnp.ones(()))
    assert peak == pytest.approx(3 * MB, rel=0.02)
