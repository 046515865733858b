"""Each style of the neuron, beyond what the contract asks of two of them."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from adbook.examples.contract import normal
from adbook.examples.neuron import jax_rules, reference
from adbook.examples.neuron.torch_classic import ClassicNeuron
from adbook.examples.neuron.torch_numpy import NumpyNeuron
from adbook.examples.neuron.torch_operator import OperatorNeuron, neuron_op
from adbook.examples.neuron.torch_outputs import NeuronAndSlope
from adbook.examples.neuron.torch_rules import neuron

ALL = (0, 1, 2)
POINT = np.array([0.3, -1.2]), np.array([0.7, 0.4]), np.array(-0.2)
GRADIENT, HESSIAN = reference.gradient(*POINT), reference.hessian(*POINT)
INDEX = np.arange(100)
# (x, a, b), then f, s = ∂f/∂b and ∂²f/∂b², computed with mpmath.
KNOWN = [
    (
        (np.array([2.0, 3.0]), np.ones(2), -2.0),
        (0.99505475368673045, 0.0098660371654401913, -0.019634494363042436),
    ),
    (
        ((INDEX - 37) / 1000, INDEX / 1000, 0.5),
        (0.56842977126446576, 0.67688759514022714, -0.76952612175462723),
    ),
]
STYLES = {
    "function": ("torch", neuron),
    "numpy": ("torch", NumpyNeuron.apply),
    "classic": ("torch", ClassicNeuron.apply),
    "operator": ("torch", neuron_op),
    "jvp": ("jax", jax_rules.neuron),
    "vjp": ("jax", jax_rules.neuron_vjp),
}


def styles(*names):
    chosen = [pytest.param(*STYLES[name], id=name) for name in names]
    return pytest.mark.parametrize(
        ("framework", "f"), chosen, indirect=["framework"]
    )


torch_styles = styles("function", "numpy", "classic", "operator")
jax_styles = styles("jvp", "vjp")
known = pytest.mark.parametrize(("point", "known"), KNOWN, ids=["2", "100"])
seeds = st.integers(0, 2**32 - 1)


def tensors(point=POINT, requires_grad=False):
    return tuple(
        torch.tensor(v, dtype=torch.float64, requires_grad=requires_grad)
        for v in point
    )


def packed(f):
    return lambda v: f(v[:2], v[2:4], v[4])


@known
def test_the_reference_matches_mpmath(point, known, close):
    (x, a, _), (y, s, curvature) = point, known
    found = (
        reference.neuron(*point),
        reference.gradient(*point),
        reference.hessian(*point)[-1, -1],
    )
    close(found, (y, (s * a, s * x, s), curvature), atol=0, rtol=1e-12)


@styles(*STYLES)
@known
def test_value_and_two_derivatives_match_mpmath(
    framework, f, point, known, close
):
    (x, a, _), (y, s, curvature) = point, known
    for run in framework.runs:
        if framework.name == "jax":
            fs = f, jax.grad(f, ALL), jax.grad(jax.grad(f, 2), 2)
            found = [run(g)(*point) for g in fs]
        else:
            args = tensors(point, requires_grad=True)
            bars = torch.autograd.grad(f(*args), args, create_graph=True)
            found = f(*args), bars, *torch.autograd.grad(bars[2], args[2])
        close(found, (y, (s * a, s * x, s), curvature))


@torch_styles
@given(seed=seeds, p=st.integers(0, 5))
def test_backward_scales_the_gradient_by_the_cotangent(
    framework, f, close, seed, p
):
    *point, y_bar = normal((p,), (p,), (), (), seed=seed)
    args = tensors(point, requires_grad=True)
    bars = torch.autograd.grad(f(*args), args, tensors([y_bar]))
    close(bars, [y_bar * slope for slope in reference.gradient(*point)])


@styles("function", "numpy", "jvp", "vjp")
@given(seed=seeds)
def test_jvp_and_vjp_match_the_closed_form_and_are_adjoint(
    framework, f, close, seed
):
    draws = normal(*[(3,), (3,), ()] * 2, (), seed=seed)
    *arrays, y_bar = map(framework.array, draws)
    point, dots = tuple(arrays[:3]), tuple(arrays[3:])
    slopes = reference.gradient(*draws[:3])
    forward = jax_rules.neuron if framework.name == "jax" else f
    _, y_dot = framework.jvp(forward, point, dots)
    bars = framework.vjp(f, *point)[1](y_bar)
    close(y_dot, np.hstack(slopes) @ np.hstack(dots))
    close(bars, [draws[-1] * slope for slope in slopes])
    close(y_bar * y_dot, np.hstack(bars) @ np.hstack(dots))


@styles("function", "numpy", "jvp", "vjp")
def test_nested_modes_give_the_hessian(framework, f, close):
    forward, reverse = framework.jacfwd, framework.jacrev
    nestings = [(reverse, reverse), (forward, reverse)]
    if f is not jax_rules.neuron_vjp:
        nestings += [(reverse, forward), (forward, forward)]
    v = framework.array(np.hstack(POINT))
    for run in framework.runs:
        for outer, inner in nestings:
            close(run(outer(inner(packed(f))))(v), HESSIAN)


@torch_styles
def test_backward_twice_gives_the_hessian(framework, f, close):
    v = framework.array(np.hstack(POINT))
    close(torch.autograd.functional.hessian(packed(f), v), HESSIAN)


@styles("function")
def test_compiled_hessian_gives_the_hessian(framework, f, close):
    hessian = framework.compile(framework.hessian(packed(f)))
    close(hessian(framework.array(np.hstack(POINT))), HESSIAN)


@styles("function", "numpy")
def test_gradcheck_agrees_in_both_modes_and_at_second_order(framework, f):
    inputs = tensors(requires_grad=True)
    assert torch.autograd.gradcheck(f, inputs, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(f, inputs, check_fwd_over_rev=True)


@styles("function", "numpy")
@pytest.mark.parametrize("mode", ["grad", "jacrev", "jacfwd"])
def test_each_argument_alone_has_its_derivative(framework, f, mode, close):
    close([getattr(framework, mode)(f, i)(*tensors()) for i in ALL], GRADIENT)


@styles("numpy")
@pytest.mark.parametrize(
    "dims", [(0, 0, 0), (1, None, None), (None, 0, None), (None, None, 0)]
)
def test_a_written_vmap_gives_one_gradient_an_example(
    framework, f, dims, close
):
    inputs, columns = [], []
    for v, dim in zip(normal((3, 2), (3, 2), (3,)), dims, strict=True):
        inputs.append(v[0] if dim is None else np.moveaxis(v, 0, dim))
        columns.append([v[0]] * 3 if dim is None else v)
    expected = [np.hstack(g) for g in map(reference.gradient, *columns)]
    for mode in framework.grad, framework.jacfwd:
        bars = framework.vmap(mode(f, ALL), dims)(*tensors(inputs))
        close(torch.column_stack(bars), expected)


@styles("classic", "operator")
def test_the_other_styles_compile_but_torch_func_refuses_them(
    framework, f, close
):
    compiled = framework.compile(lambda *v: f(*v))
    close(framework.backward(compiled)(*tensors()), GRADIENT)
    with pytest.raises(RuntimeError, match="setup_context"):
        framework.grad(f)(*tensors())


@styles("numpy")
def test_a_function_around_numpy_does_not_compile_in_one_piece(framework, f):
    with pytest.raises(RuntimeError, match="custom jvp"):
        framework.backward(framework.compile(lambda *v: f(*v)))(*tensors())


@styles("vjp")
def test_custom_vjp_refuses_forward_mode(framework, f):
    for run in framework.runs:
        for outer in (lambda g: g), jax.jacfwd, jax.jacrev:
            with pytest.raises(TypeError, match="forward-mode"):
                run(outer(jax.jacfwd(f)))(*POINT)


@jax_styles
def test_float32_stays_float32_beside_a_python_float(framework, f, close):
    x, a = map(jnp.float32, POINT[:2])
    for run in framework.runs:
        y, bars = run(jax.value_and_grad(f, ALL))(x, a, float(POINT[2]))
        assert y.dtype == bars[0].dtype == bars[1].dtype == jnp.float32
        close(bars, GRADIENT, 1e-6)


@styles("function", "jvp")
def test_integer_data_is_promoted_in_both_modes(framework, f, close):
    point = np.array([2, -1]), *POINT[1:]
    args = [*map(framework.array, point)]
    close(f(*args), reference.neuron(*point))
    for mode in framework.grad, framework.jacfwd:
        close(mode(f, (1, 2))(*args), reference.gradient(*point)[1:])


@pytest.mark.parametrize("rule", [NumpyNeuron, OperatorNeuron])
def test_outside_code_does_not_truncate_on_integer_data(rule, close):
    x, (_, a, b) = torch.tensor([2, -1]), tensors()
    close(rule.apply(x, a, b), reference.neuron(x, a, b))
    a_bar = torch.func.grad(rule.apply, 1)(x, a, b)
    close(a_bar, reference.gradient(x, a, b)[1])


def test_the_extra_output_refuses_a_vector_of_biases():
    x, a, _ = tensors()
    with pytest.raises(RuntimeError, match="shape"):
        NeuronAndSlope.apply(x, a, x)


@jax_styles
@pytest.mark.parametrize("length", [1, 2])
def test_vectors_of_different_lengths_are_refused(framework, f, length):
    with pytest.raises((TypeError, ValueError), match="shape"):
        jax.grad(f)(jnp.ones(3), jnp.ones(length), 0.0)


@torch_styles
@pytest.mark.parametrize(
    "shapes",
    [
        ((2, 2), (2,), ()),
        ((2,), (2, 2), ()),
        ((2, 2), (2, 2), ()),
        ((2,), (3,), ()),
        ((2,), (2,), (2,)),
        ((2,), (2,), (1,)),
        ((), (), ()),
    ],
)
def test_wrong_shapes_never_yield_a_gradient(framework, f, shapes):
    inputs = tensors(map(np.ones, shapes), requires_grad=True)
    error = RuntimeError if f == ClassicNeuron.apply else ValueError
    with pytest.raises(error):
        f(*inputs).sum().backward()


@torch_styles
def test_float32_stays_float32(framework, f):
    assert f(*(t.float() for t in tensors())).dtype == torch.float32


def test_a_saved_tensor_changed_in_place_is_detected():
    x, a, b = tensors()
    y = neuron(x, a.requires_grad_(), b)
    x.add_(1)
    with pytest.raises(RuntimeError, match="inplace operation"):
        y.backward()
