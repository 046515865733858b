"""The mechanisms that all rules share, on functions of their own."""

from itertools import product

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad
from torch.func import jacfwd, jacrev, vmap

from adbook.examples.common.torch_plumbing import free_name, looped, nestable


@nestable
class Picked(torch.autograd.Function):
    """exp(rate x[index] w) and index: a setting, integers, two outputs."""

    @staticmethod
    def forward(x, w, index, rate):
        return torch.tensor(np.exp(rate * (x[index] * w).numpy())), index + 0

    @staticmethod
    def setup_context(ctx, inputs, outputs):
        *tensors, ctx.rate = inputs
        ctx.save_for_backward(*tensors, outputs[0])
        ctx.save_for_forward(*tensors, outputs[0])

    @staticmethod
    def backward(ctx, y_bar, _):
        x, w, index, y = ctx.saved_tensors
        bar = ctx.rate * y * y_bar
        x_bar = torch.zeros_like(x).index_add(0, index, bar * w)
        return x_bar, bar * x[index], None, None

    @staticmethod
    def jvp(ctx, x_dot, w_dot, *_):
        x, w, index, y = ctx.saved_tensors
        return ctx.rate * y * (x_dot[index] * w + x[index] * w_dot), None

    @staticmethod
    def vmap(info, dims, *inputs):
        return looped(Picked.apply, info, dims, *inputs)


INDEX, X = torch.tensor([1, 1]), torch.tensor([0.3, -0.7]).double()


def rule(x):
    return Picked.apply(x.sin(), x[0].expand(2), INDEX, 0.5)[0]


def plain(x):
    return (0.5 * x.sin()[INDEX] * x[0]).exp()


def batched(f):
    return lambda x: vmap(f, 1)(torch.stack([x, x / 2], 1))


@pytest.mark.parametrize(
    "nesting",
    [*product([jacfwd, jacrev, batched], repeat=3), [jacfwd] * 4],
    ids=lambda nesting: "-".join(f.__name__ for f in nesting),
)
def test_a_nestable_rule_agrees_with_autodiff_however_nested(nesting, close):
    f, g = rule, plain
    for transformation in nesting:
        f, g = transformation(f), transformation(g)
    close(f(X), g(X))


def test_the_tangent_of_a_dual_tensor_can_be_backpropagated(close):
    def slope(f):
        x = X.clone().requires_grad_()
        with forward_ad.dual_level():
            y_dot = forward_ad.unpack_dual(f(forward_ad.make_dual(x, X)))[1]
        return y_dot, torch.autograd.grad(y_dot.sum(), x)[0]

    close(slope(rule), slope(plain))


def test_a_loop_refuses_an_empty_batch():
    with pytest.raises(ValueError, match="batch is empty"):
        vmap(rule)(torch.zeros(0, 2))


@pytest.fixture
def plumbing(framework):
    return framework.module("common", "plumbing")


def test_a_failed_requirement_raises_or_spoils_every_derivative(
    framework, plumbing
):
    def f(x):
        return plumbing.require(x > 0, x, "Give a positive x.") ** 2

    x = framework.array([-1.0, 3.0])
    for g, right in (f, 9), (framework.grad(f), 6), (framework.jacfwd(f), 6):
        np.testing.assert_array_equal(framework.vmap(g)(x), [np.nan, right])
    for g in f, framework.grad(f):
        with pytest.raises(ValueError, match="positive"):
            g(x[0])
    assert np.isnan(float(framework.compile(f)(x[0])))


@pytest.mark.parametrize(
    ("dtypes", "expected"),
    [
        (["int64", "float32"], "float32"),
        (["bool", "float16"], "float16"),
        (["float32", "float64"], "float64"),
    ],
)
def test_arguments_take_the_widest_floating_dtype(
    framework, plumbing, dtypes, expected
):
    found = plumbing.floating(*(framework.array([1], d) for d in dtypes), 0.1)
    assert {str(x.dtype).removeprefix("torch.") for x in found} == {expected}
    assert float(found[-1]) == float(np.dtype(expected).type(0.1))


def test_a_complex_argument_is_refused(framework, plumbing):
    with pytest.raises(TypeError, match="complex"):
        plumbing.floating(framework.array([1j]))


def test_an_operator_pasted_twice_does_not_replace_itself():
    def times(k):
        @torch.library.custom_op(free_name("times"), mutates_args=())
        def operator(x: torch.Tensor) -> torch.Tensor:
            return k * x

        return operator

    assert [float(f(torch.ones(()))) for f in (times(2), times(3))] == [2, 3]
