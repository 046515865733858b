"""Checkpoints and the discrete adjoint give the simulation's gradient."""

from functools import partial

import numpy as np
import pytest
import torch
from torch.utils.checkpoint import checkpoint

from adbook import check_rule
from adbook.examples.memory import benchmark, torch_ode

U, RATE = np.random.default_rng(0).uniform(0.1, 0.9, (2, 4))


def population(u, rate):
    for _ in range(4):
        spread = np.roll(u, 1) - 2 * u + np.roll(u, -1)
        u = u + 0.2 * (spread + rate * u * (1 - u))
    return u.sum()


def test_both_methods_match_the_complex_step(framework, close):
    steps = 1e-30j * np.eye(4)
    expected = (
        np.imag([population(U + e, RATE) for e in steps]) * 1e30,
        np.imag([population(U, RATE + e) for e in steps]) * 1e30,
    )
    for f in (
        partial(
            framework.module("memory", "ode").in_blocks, blocks=2, length=2
        ),
        partial(framework.module("memory", "exercises").by_adjoint, steps=4),
    ):
        gradient = framework.backward(lambda *args, f=f: f(*args).sum())
        close(gradient(*map(framework.array, (U, RATE))), expected)


def test_a_batch_of_integer_states_is_a_batch_of_rings(framework, close):
    u, steps = np.array([[1, 0, 0, 0], [0, 0, 1, 1]]), 1e-30j * np.eye(4)
    totals = np.array([population(row, RATE) for row in u])
    slope = np.imag([sum(population(x, RATE + e) for x in u) for e in steps])
    ode, u = framework.module("memory", "ode"), framework.array(u)
    for f in (
        partial(ode.in_blocks, u, blocks=2, length=2),
        partial(
            framework.module("memory", "exercises").by_adjoint, u, steps=4
        ),
    ):
        close(f(framework.array(RATE)).sum(1), totals)
        gradient = framework.backward(lambda rate, f=f: f(rate).sum())
        close(gradient(framework.array(RATE)), [slope * 1e30])


@pytest.mark.slow
def test_the_adjoint_passes_the_checker(framework):
    f = partial(framework.module("memory", "exercises").by_adjoint, steps=3)
    f = framework.runs[-1](f)
    args = tuple(map(framework.array, (U, RATE)))
    check_rule(f, args, explore=True).assert_ok()


def test_what_refuses_a_checkpoint_in_pytorch():
    u, rate = (torch.tensor(x, requires_grad=True) for x in (U, RATE))

    def loss(u, reentrant):
        f = torch_ode.step
        return checkpoint(f, u, rate, use_reentrant=reentrant).sum()

    with pytest.raises(RuntimeError, match="use_reentrant"):
        torch.autograd.grad(loss(u, True), u)
    for reentrant in True, False:
        with pytest.raises(RuntimeError, match=r"setup_context|saved tensor"):
            torch.func.grad(loss)(u, reentrant)


def test_the_benchmark_agrees_across_methods():
    timings = [t for c in benchmark.run(2, 8) for t in c.timings]
    assert [t.missing for t in timings] == [None] * 8
