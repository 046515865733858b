"""What each wrong PyTorch rule does, and its cure, against closed forms."""

import mpmath
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.autograd import grad
from torch.testing import assert_close

from adbook.pitfalls import torch_rules as rules


@pytest.fixture
def x():
    return torch.tensor([[1.0, 2.0], [3.0, 4.0]]).double().requires_grad_()


def test_writing_into_the_cotangent_spoils_a_skip_connection(x):
    def gradient(rule):
        return grad(rule.apply(x) + x, x, torch.ones_like(x))[0]

    assert_close(gradient(rules.WrongInPlace), 6 * x**2)
    assert_close(gradient(rules.Cube), 3 * x**2 + 1)


def test_reading_raw_memory_undoes_a_transposition(x):
    weights = x.detach() - 2

    def gradient(rule):
        return grad(rule.apply(x).T, x, weights)[0]

    assert_close(gradient(rules.WrongStrides), 3 * x**2 * weights)
    assert_close(gradient(rules.ContiguousCube), 3 * x**2 * weights.T)


def test_ignoring_the_cotangent_cancels_the_weight_of_a_loss(x):
    def gradient(rule):
        return grad(0.5 * rule.apply(x).sum(), x)[0]

    assert_close(gradient(rules.WrongNoCotangent), 3 * x**2)
    assert_close(gradient(rules.Cube), 1.5 * x**2)


def test_leaving_the_graph_drops_a_second_order_term(x):
    def curvature(rule):
        (slope,) = grad((rule.apply(x) + x**2).sum(), x, create_graph=True)
        return grad(slope.sum(), x)[0]

    assert_close(curvature(rules.WrongDetached), torch.full_like(x, 2))
    assert_close(curvature(rules.Cube), 6 * x + 2)


@given(st.floats(-100, 100))
def test_stable_tanh_keeps_its_digits_in_saturation(point):
    z = torch.tensor(point, dtype=torch.float64, requires_grad=True)
    (slope,) = grad(rules.StableTanh.apply(z), z, create_graph=True)
    (curvature,) = grad(slope, z)
    exact = float(mpmath.sech(point) ** 2)
    assert slope.item() == pytest.approx(exact, rel=1e-14, abs=0)
    assert curvature.item() == pytest.approx(
        -2 * float(mpmath.tanh(point)) * exact, rel=0, abs=1e-14 * exact
    )


def test_a_differentiated_factor_is_refused(x):
    with pytest.raises(TypeError, match="plain number"):
        rules.Scale.apply(x, x[0, 0]).sum().backward()


def test_the_product_transposes_each_matrix_of_a_batch(x):
    batch = torch.stack([x, x**2])
    assert_close(
        grad(rules.Product.apply(batch, x), (batch, x), batch, True),
        grad(batch @ x, (batch, x), batch),
    )


def test_dropout_hands_its_mask_to_autograd(x):
    y = rules.Dropout.apply(x)
    assert_close(x * y.grad_fn.saved_tensors[0], y)
