"""The linear layer, against closed forms and PyTorch's own."""

import jax
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn
from torch.func import jacfwd, jacrev, jvp, vjp
from torch.utils.flop_counter import FlopCounterMode

from adbook.examples.contract import normal
from adbook.examples.linear import jax_rules, reference
from adbook.examples.linear.torch_module import Layer
from adbook.examples.linear.torch_rules import linear

ALL = (0, 1, 2)
builtin = nn.functional.linear
biases = pytest.mark.parametrize("count", [2, 3], ids=["no-bias", "bias"])
jax_styles = pytest.mark.parametrize(
    "f", [jax_rules.linear, jax_rules.linear_vjp], ids=["jvp", "vjp"]
)
in_jax = pytest.mark.parametrize("framework", ["jax"], indirect=True)


def arrays(batch=(3,), inputs=3, outputs=2, seed=0):
    return normal((*batch, inputs), (outputs, inputs), (outputs,), seed=seed)


def draw(*args, **options):
    return tuple(map(torch.from_numpy, arrays(*args, **options)))


def loss(f):
    return lambda *args: (f(*args) ** 3).sum() / 30


@given(
    batch=st.lists(st.integers(0, 3), max_size=3),
    inputs=st.integers(0, 3),
    outputs=st.integers(0, 3),
    seed=st.integers(0, 2**32 - 1),
)
def test_value_and_vjp_match_the_closed_form(
    close, batch, inputs, outputs, seed
):
    point = draw(batch, inputs, outputs, seed)
    y, pullback = vjp(linear, *point)
    y_bar = y.cos()
    bars = reference.vjp(*point[:2], y_bar)
    close(y, reference.linear(*point))
    close(pullback(y_bar), bars)
    close(vjp(builtin, *point)[1](y_bar), bars)


@biases
@pytest.mark.parametrize("batch", [(), (3,), (2, 3)])
def test_both_modes_match_the_builtin_and_finite_differences(
    batch, count, close
):
    point, dots = draw(batch)[:count], draw(batch, seed=1)[:count]
    close(jvp(linear, point, dots), jvp(builtin, point, dots))
    for i in range(count):
        for mode in jacrev, jacfwd:
            close(mode(linear, i)(*point), jacrev(builtin, i)(*point))
    point = [t.requires_grad_() for t in point]
    assert torch.autograd.gradcheck(linear, point, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(linear, point, check_fwd_over_rev=True)


@in_jax
@jax_styles
@pytest.mark.parametrize("batch", [(), (3,), (3, 3), (0,)], ids=str)
def test_parameter_gradients_sum_over_every_batch_axis(
    framework, f, batch, close
):
    x, weight, bias = arrays(batch, 3, 3)  # square, to hide no transpose
    y_bar = np.cos(x)
    for run in framework.runs:
        y, pullback = jax.vjp(run(f), x, weight, bias)
        close(y, x @ weight.T + bias)
        close(pullback(y_bar), reference.vjp(x, weight, y_bar))


@settings(max_examples=6)
@given(
    batch=st.lists(st.integers(1, 3), max_size=3),
    m=st.integers(1, 3),
    n=st.integers(1, 3),
    seed=st.integers(0, 1000),
)
def test_jvp_matches_the_closed_form_and_is_adjoint_to_vjp(
    close, batch, m, n, seed
):
    @jax.jit
    def products(point, dots, y_bar):
        bars = jax.vjp(jax_rules.linear_vjp, *point)[1](y_bar)
        return jax.jvp(jax_rules.linear, point, dots)[1], bars

    point, dots = arrays(batch, n, m, seed), arrays(batch, n, m, seed + 1)
    (y_bar,) = normal((*batch, m), seed=seed + 2)
    y_dot, bars = products(point, dots, y_bar)
    close(y_dot, dots[0] @ point[1].T + point[0] @ dots[1].T + dots[2])
    close(np.vdot(y_bar, y_dot), sum(map(np.vdot, bars, dots)))


@in_jax
@jax_styles
def test_the_bias_is_optional_and_may_be_named(framework, f, close):
    x, weight, bias = arrays()
    expected = jacrev(builtin, (0, 1))(*draw()[:2])
    for run in framework.runs:
        close(run(f)(x, weight), x @ weight.T)
        close(run(f)(x, weight, bias=bias), x @ weight.T + bias)
        close(run(jax.jacrev(f, (0, 1)))(x, weight), expected)


@pytest.mark.parametrize(
    ("framework", "name", "count", "nestings"),
    [
        ("torch", "linear", 2, "rr fr rf ff"),
        ("torch", "linear", 3, "rr fr rf ff"),
        ("jax", "linear", 3, "rr fr rf ff"),
        ("jax", "linear_vjp", 3, "rr fr"),
    ],
    indirect=["framework"],
)
def test_nested_modes_give_the_hessian(
    framework, name, count, nestings, close
):
    def of_one_vector(f):
        return lambda v: loss(f)(
            *(v[:9].reshape(3, 3), v[9:15].reshape(2, 3), v[15:])[:count]
        )

    v = np.concatenate(arrays(), None)
    expected = torch.func.hessian(of_one_vector(builtin))(torch.tensor(v))
    f = of_one_vector(getattr(framework.module("linear"), name))
    modes = {"r": framework.jacrev, "f": framework.jacfwd}
    for run in framework.runs:
        for outer, inner in nestings.split():
            hessian = modes[outer](modes[inner](f))
            close(run(hessian)(framework.array(v)), expected)


@in_jax
def test_custom_vjp_refuses_forward_mode(framework):
    for run in framework.runs:
        with pytest.raises(TypeError, match="forward-mode"):
            run(jax.jacfwd(jax_rules.linear_vjp))(*arrays())


def test_integer_data_is_promoted_in_both_modes(framework, close):
    x, (_, weight, bias) = np.array([[200, 0, 7]], "uint8"), arrays()
    f = framework.module("linear").linear
    args = [*map(framework.array, (x, weight, bias))]
    close(f(*args), reference.linear(x, weight, bias))
    for mode in framework.grad, framework.jacfwd:
        bars = mode(lambda *args: f(*args).sum(), (1, 2))(*args)
        close(bars, reference.vjp(x, weight, np.ones((1, 2)))[1:])
    close(f(args[0], args[0]), np.array([[200**2 + 7**2]]))


def test_a_gradient_that_nobody_needs_is_not_computed():
    def operations(x_needs_one):
        x, weight, _ = draw()
        y = linear(x.requires_grad_(x_needs_one), weight.requires_grad_())
        with FlopCounterMode(display=False) as counter:
            y.sum().backward()
        return counter.get_total_flops()

    assert operations(True) == 2 * operations(False) > 0


@pytest.mark.parametrize("f", [linear, reference.linear])
@pytest.mark.parametrize(
    "shapes",
    [
        ((3,), (3,)),
        ((), (1, 1)),
        ((2, 3), (3, 2)),
        ((3, 3), (3, 3, 3)),
        ((3, 3), (3, 3), ()),
        ((3, 3), (3, 3), (3, 1)),
        ((3, 3), (3, 3), (3, 3)),
    ],
)
def test_wrong_shapes_are_refused(f, shapes):
    with pytest.raises(ValueError, match="output"):
        f(*map(torch.ones, shapes))


@pytest.mark.parametrize("bias", [True, False])
def test_the_module_trains_step_for_step_like_the_builtin(bias, close):
    torch.manual_seed(0)
    ours, theirs = Layer(3, 2, bias).double(), nn.Linear(3, 2, bias).double()
    theirs.load_state_dict(ours.state_dict())
    x, weight, _ = draw((20,))
    for model in (ours, theirs):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.3)
        for _ in range(200):
            optimizer.zero_grad()
            (model(x) - x @ weight.T).square().mean().backward()
            optimizer.step()
    close(ours.state_dict(), theirs.state_dict())
    assert torch.allclose(ours.weight, weight, atol=1e-6)


@biases
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_backward_works_after_autocast(count, dtype):
    x, *parameters = (t.float() for t in draw()[:count])
    inputs = [t.requires_grad_() for t in (x.to(dtype), *parameters)]
    bars = []
    for f in linear, builtin:
        with torch.autocast("cpu", torch.bfloat16):
            y = f(*inputs)
        bars.append(torch.autograd.grad(y.float().sin().sum(), inputs))
    torch.testing.assert_close(*bars, rtol=0.02, atol=0.02)


@jax_styles
@pytest.mark.parametrize(
    ("shapes", "culprit"),
    [
        (((4, 3), (3, 2), (2,)), "and weight"),
        (((3,), (3,), ()), "and weight"),
        (((3, 3), (3, 3, 3), (3,)), "and weight"),
        (((), (2, 1), (2,)), "and weight"),
        (((4, 3), (2, 3), ()), "bias"),
        (((4, 3), (2, 3), (1,)), "bias"),
        (((2, 3), (2, 3), (2, 1)), "bias"),
        (((4, 3), (2, 3), (4, 2)), "bias"),
    ],
    ids=str,
)
def test_wrong_shapes_are_refused_by_name(f, shapes, culprit):
    args = [np.ones(shape) for shape in shapes]
    for call in (f, jax.jacrev(f, ALL)):
        with pytest.raises(ValueError, match=culprit):
            call(*args)
