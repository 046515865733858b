"""The fused loss, beyond what the contract test asks of every rule."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from torch.utils.flop_counter import FlopCounterMode

from adbook.examples.contract import normal
from adbook.examples.fused import benchmark, jax_plain, jax_rules, torch_plain
from adbook.examples.fused.cases import value
from adbook.examples.fused.torch_mixed import MixedProduct
from adbook.examples.fused.torch_rules import linear_cross_entropy
from adbook.timing import peak_memory

H, W = normal((5, 2), (3, 2))
Y = np.array([2, 0, -100, 1, 2])


def closed_form(h, w, y):
    kept = y != -100
    e = softmax(h @ w.T, 1) - (y[:, None] == np.arange(len(w)))
    e *= kept[:, None] / kept.sum()
    return value(h, w, y), e @ w, e.T @ h


def passes(f, h, w, y):
    leaves = [x.detach().requires_grad_() for x in (h, w)]
    loss = f(*leaves, y)
    return loss, *torch.autograd.grad(loss, leaves)


def in_jax(h, w, y, chunk=3):
    f = partial(jax_rules.linear_cross_entropy, chunk=chunk)
    loss, bars = jax.value_and_grad(f, (0, 1))(h, w, y)
    return loss, *bars


def in_torch(h, w, y, chunk=3):
    f = partial(linear_cross_entropy, chunk=chunk)
    return passes(f, *map(torch.tensor, (h, w, y)))


both = pytest.mark.parametrize("run", [in_torch, in_jax])


@given(st.integers(1, 9), st.integers(1, 10), st.integers(0, 99))
def test_any_chunk_size_gives_the_closed_form(close, n, chunk, seed):
    h, w = normal((n, 3), (4, 3), seed=seed)
    y = np.random.default_rng(seed).choice([-100, 0, 1, 2, 3], n)
    y[seed % n] = 1
    close(in_torch(h, w, y, chunk), closed_form(h, w, y))


@both
@given(st.integers(0, 99), st.sampled_from([1e-3, 1, 1e4]))
def test_logits_of_any_size_give_the_closed_form(run, close, seed, scale):
    h, w = normal((5, 2), (3, 2), seed=seed)
    y = np.random.default_rng(seed).permutation(Y)
    close(run(scale * h, w, y), closed_form(scale * h, w, y), 1e-11 * scale)


@both
def test_an_ignored_row_may_hold_nan(run, close):
    h = np.where(Y[:, None] < 0, np.nan, H)
    close(run(h, W, Y), closed_form(H, W, Y))


@both
@pytest.mark.parametrize("n", [0, 5])
def test_with_no_label_left_the_loss_is_nan_and_moves_nothing(run, n):
    loss, *bars = run(H[:n], W, np.full(n, -100))
    assert loss != loss
    assert not any(bar.any() for bar in bars)


@both
def test_leading_axes_and_narrow_labels_are_accepted(run, close):
    h, w = normal((2, 2, 2), (200, 2))
    y = np.array([[156, 0], [199, 3]], np.uint8)  # 156 is -100 modulo 256
    loss, h_bar, w_bar = closed_form(h.reshape(4, 2), w, y.ravel())
    close(run(h, w, y), (loss, h_bar.reshape(h.shape), w_bar))


@both
@pytest.mark.parametrize(
    ("args", "error", "words"),
    [
        ((H, W, Y - (Y == 0)), ValueError, "from 0 to 2"),
        ((H, W, Y + 2**32 * (Y == 0)), ValueError, "from 0 to 2"),
        ((H, W, Y * 1.0), TypeError, "integer"),
        ((H, W, Y > 0), TypeError, "integer"),
        ((H, W.T, Y), ValueError, "shapes"),
        ((H, W, Y[:, None]), ValueError, "shapes"),
        ((H, W, Y, 0), ValueError, "chunk"),
    ],
)
def test_bad_input_is_refused(run, args, error, words):
    with pytest.raises(error, match=words):
        run(*args)


def test_a_bad_label_gives_nan_where_nothing_can_raise(framework):
    f = framework.module("fused").linear_cross_entropy
    h, w = map(framework.array, (H, W))
    ys = framework.array([Y, Y - (Y == 0), Y + 3 * (Y == 0)])

    def totals(y):
        return f(h, w, y), framework.grad(f, 1)(h, w, y).sum()

    compiled = framework.compile(f)
    for found in *framework.vmap(totals)(ys), [compiled(h, w, y) for y in ys]:
        assert [bool(x != x) for x in found] == [False, True, True]


def test_every_nesting_gives_the_plain_hessian_and_third_order(close):
    h, w, y = map(torch.tensor, (H, W, Y))
    rev, fwd = torch.func.jacrev, torch.func.jacfwd
    ours = partial(linear_cross_entropy, chunk=3)

    def every(f):
        pairs = [(a, b) for a in (rev, fwd) for b in (rev, fwd)]
        mixed = [a(b(f, 0), 1)(h, w, y) for a, b in pairs]
        batched = torch.vmap(fwd(fwd(f)), (0, None, None))(h[None], w, y)
        return *mixed, batched, rev(rev(rev(f, 1), 1), 0)(h, w, y)

    close(every(ours), every(torch_plain.plain))


def test_backward_can_be_scaled_and_repeated(close):
    h, w = (torch.tensor(x, requires_grad=True) for x in (H, W))
    loss = 3 * linear_cross_entropy(h, w, Y.tolist())
    for _ in range(2):
        loss.backward(retain_graph=True)
    close([h.grad / 6, w.grad / 6], closed_form(H, W, Y)[1:])


@pytest.mark.parametrize("wanted", [(), (0,), (1,), (0, 1)])
def test_a_frozen_argument_costs_no_product(wanted):
    h, w = (
        torch.tensor(x, requires_grad=i in wanted)
        for i, x in enumerate((H, W))
    )
    with FlopCounterMode(
        display=False,
        custom_mapping={torch.ops.aten.addmm_: lambda *_, **__: 60},
    ) as counter:
        loss = linear_cross_entropy(h, w, Y)
        if wanted:
            loss.backward()
    assert counter.get_total_flops() == 60 * (1 + len(wanted))
    f = jax_rules.linear_cross_entropy
    f = jax.jit(jax.value_and_grad(f, wanted) if wanted else f)
    assert f.lower(H, W, Y).as_text().count("dot_general") == 1 + len(wanted)


def test_autocast_multiplies_in_bfloat16_and_sums_in_float32(close):
    h, w = normal((1200, 4), (7, 4))
    y = np.zeros(1200, int)
    h = abs(h)  # terms of one sign, which a sum in bfloat16 would drop

    def mixed(*args):
        with torch.autocast("cpu", torch.bfloat16):
            return linear_cross_entropy(*args, chunk=2)

    single = [torch.tensor(x).float() for x in (h, w)]
    found = passes(mixed, *single, torch.tensor(y))
    assert {x.dtype for x in found} == {torch.float32}
    assert found[0] != linear_cross_entropy(*single, y, chunk=2)
    half = in_jax(*(jnp.asarray(x, jnp.bfloat16) for x in (h, w)), y, 2)
    assert [x.dtype for x in half] == ["float32", "bfloat16", "bfloat16"]
    for a, b, exact in zip(found, half, closed_form(h, w, y), strict=True):
        close([a, b.astype(float)], [exact] * 2, 0.03 * abs(exact).max())


def test_loss_scaling_rescues_a_float16_gradient(close):
    h, w = np.ones((2048, 1), "float16"), np.zeros((32_000, 1), "float16")
    y = np.zeros(2048, int)

    def scaled(f):
        return lambda *args: 2.0**15 * f(*args)

    bars = (
        passes(scaled(linear_cross_entropy), *map(torch.tensor, (h, w, y)))[2],
        jax.grad(scaled(jax_rules.linear_cross_entropy), 1)(h, w, y),
    )
    close([bar[1, 0] for bar in bars], [2**15 / 32_000] * 2, 1e-3)


def test_the_decorators_carry_autocast_into_backward(close):
    x, w = (torch.tensor(a).float().requires_grad_() for a in (H, W.T))
    with torch.autocast("cpu", torch.bfloat16):
        theirs, ours = x @ w, MixedProduct.apply(x, w)
    assert ours.dtype == torch.bfloat16
    close(*(torch.autograd.grad(y.sum(), (x, w)) for y in (ours, theirs)))


def test_the_mixed_product_takes_a_batch():
    x, w = (torch.tensor(a).requires_grad_() for a in normal((2,) * 3, (2, 2)))
    assert torch.autograd.gradcheck(MixedProduct.apply, (x, w))


def test_the_plain_loss_of_jax_ignores_a_row_too(close):
    (w,) = normal((101, 2))
    close(jax_plain.plain(H, w, Y), value(H, w, Y))


def test_the_peak_is_an_eighth_in_pytorch_and_a_third_in_jax():
    # The chapter's proportions, with every size divided by eight.
    args = torch.ones(256, 32), torch.ones(4000, 32), torch.zeros(256).long()
    rule, plain = (
        peak_memory(partial(passes, f), *args)
        for f in (partial(linear_cross_entropy, chunk=32), torch_plain.plain)
    )
    assert rule < plain / 8
    ours = partial(jax_rules.linear_cross_entropy, chunk=32)
    rule, plain = (
        peak_memory(jax.jit(jax.grad(f, (0, 1))), *(x.numpy() for x in args))
        for f in (ours, jax_plain.plain)
    )
    assert rule < plain / 3


@pytest.mark.usefixtures("recent_torch")
def test_the_benchmark_agrees_with_every_alternative():
    timings = [t for c in benchmark.run(300, 4, 9) for t in c.timings]
    assert [t.missing for t in timings] == [None] * 6
