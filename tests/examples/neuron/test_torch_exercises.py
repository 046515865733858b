import mpmath
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.autograd import gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, vmap

from adbook.examples.neuron.torch_exercises import (
    Cube,
    Lambert,
    Reciprocal,
    WrongCube,
    block,
    wrong_block,
)

lambert = Lambert.apply


def tensor(value):
    return torch.tensor(value, dtype=torch.float64, requires_grad=True)


@given(st.floats(0.1, 20))
@example(2.0)
def test_the_reciprocal_has_its_first_two_derivatives(x):
    slope = grad(Reciprocal.apply)
    assert slope(tensor(x)).item() == pytest.approx(-1 / x**2)
    assert grad(slope)(tensor(x)).item() == pytest.approx(2 / x**3)


@given(st.floats(-0.3, 20))
def test_lambert_has_the_derivatives_of_mpmath(x):
    for order, f in enumerate([lambert, grad(lambert), hessian(lambert)]):
        exact = float(mpmath.diff(mpmath.lambertw, x, order))
        assert f(tensor(x)).item() == pytest.approx(exact, rel=1e-9)


def test_lambert_meets_the_stated_checks():
    x = tensor([[-0.2, 0.0, 3.0], [0.5, 1.0, 7.0]])
    assert gradcheck(lambert, x, check_forward_ad=True)
    assert gradgradcheck(lambert, x)
    assert grad(lambert)(tensor(0.0)) == 1
    assert hessian(lambert)(tensor(0.0)) == -2
    assert jacfwd(jacfwd(lambert))(tensor(0.0)) == -2
    assert torch.equal(vmap(lambert, 1)(x), lambert(x).T)


def test_lambert_gives_no_number_outside_its_domain():
    assert lambert(tensor(-1.0)).isnan()
    assert grad(lambert)(tensor(-1.0)).isnan()


@pytest.mark.parametrize("dtype", [torch.int64, torch.bfloat16])
def test_lambert_takes_integers_and_half_precision(dtype):
    y = lambert(torch.ones((), dtype=dtype))
    exact = float(mpmath.lambertw(1))
    assert y.item() == pytest.approx(exact, rel=torch.finfo(y.dtype).eps)


def test_an_attribute_lets_an_overwritten_input_through():
    assert gradcheck(WrongCube.apply, tensor([2.0, -0.7]))
    for f, slope in [(wrong_block, 301), (block, 13)]:
        x = tensor(2.0)
        y = f(x)
        y.backward()
        assert (y, x.grad) == (10, slope)


def test_save_for_backward_notices_an_overwritten_input():
    h = tensor(2.0).clone()
    h += Cube.apply(h)
    with pytest.raises(RuntimeError, match="inplace operation"):
        h.backward()
