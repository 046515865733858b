import itertools

import jax
import jax.numpy as jnp
import mpmath
import numpy as np
import pytest
import torch
from jax.test_util import check_grads
from torch.func import grad

from adbook.pitfalls import jax_exercises as pitfalls_jax
from adbook.pitfalls import torch_exercises as pitfalls_torch
from adbook.pitfalls.torch_rules import Cube, WrongNoCotangent


def tensor(x):
    return torch.tensor(x, dtype=torch.float64, requires_grad=True)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [(WrongNoCotangent, [12, 12, 12]), (Cube, [12, -12, 192])],
)
def test_a_rule_without_its_cotangent_ignores_the_loss(rule, expected):
    def gradient(loss):
        return grad(lambda x: loss(rule.apply(x)))(tensor(2)).item()

    losses = torch.clone, torch.neg, torch.square
    assert [gradient(loss) for loss in losses] == expected


def test_only_independent_vectors_reveal_the_missing_transpose():
    a = np.roll(np.eye(3), 1, axis=0)
    assert not (a - a.T).sum(1).any()
    # Random signs have the two moments that the solution uses.
    signs = np.array(list(itertools.product([-1, 1], repeat=3)))
    gaps = signs @ a @ signs.T - (signs @ a.T) @ signs.T
    assert not gaps.diagonal().any()
    assert gaps.mean() == 0
    assert gaps.var() == ((a - a.T) ** 2).sum() == 6


@pytest.mark.parametrize("x", [0.0, 1e-8, 0.05, 0.999, 1.0, -1.001])
def test_sinc_is_right_to_second_order(x):
    f, g = pitfalls_torch.sinc, pitfalls_jax.sinc
    for order in range(3):
        with mpmath.workdps(40):
            exact = float(mpmath.diff(mpmath.sinc, x, order))
        assert abs(f(tensor(x)).item() - exact) < 1e-10
        assert abs(g(x) - exact) < 1e-10
        f, g = grad(f), jax.grad(g)


def test_sinc_keeps_huge_inputs_from_its_series():
    x, exact = 1e200, pytest.approx(np.cos(1e200) / 1e200, abs=0, rel=1e-9)
    assert grad(pitfalls_torch.sinc)(tensor(x)).item() == exact
    assert jax.grad(pitfalls_jax.sinc)(x) == exact
    unguarded = jax.grad(lambda x: jnp.where(x < 0.05, x**6, 1.0))
    assert jnp.isnan(unguarded(x))


def test_the_shared_slope_passes_the_frameworks_checks():
    assert torch.autograd.gradcheck(pitfalls_torch.WrongCube.apply, tensor(2))
    check_grads(pitfalls_jax.wrong_cube, (jnp.array(2.0),), 1, modes=["rev"])


@pytest.mark.parametrize(
    ("rule", "f", "slope"),
    [
        (pitfalls_torch.WrongCube, pitfalls_jax.wrong_cube, 36864),
        (pitfalls_torch.Cube, pitfalls_jax.cube, 9 * 2**8),
    ],
)
def test_only_a_slope_kept_for_each_call_composes(rule, f, slope):
    x = tensor(2)
    rule.apply(rule.apply(x)).backward()
    assert x.grad == slope
    assert jax.grad(lambda x: f(f(x)))(2.0) == slope
