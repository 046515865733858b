"""Where PyTorch returns a wrong derivative and raises nothing.

These tests pin the wrong values. When one fails after an upgrade, PyTorch
may have been fixed: update chapters/faults.qmd.
"""

import mpmath
import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.autograd.function import once_differentiable
from torch.func import grad, jacfwd, jvp

from adbook.examples.neuron.torch_mistakes import Undecorated
from adbook.examples.neuron.torch_operator import neuron_op
from adbook.examples.neuron.torch_rules import Neuron, neuron

X = torch.tensor([2.0, 3.0], dtype=torch.float64)
A = torch.ones_like(X)
B = X.new_tensor(-2.0)
SLOPE = pytest.approx(0.0098660371654401913, abs=1e-12)
CURVATURE = pytest.approx(-0.019634494363042436, abs=1e-12)


def in_b(f):
    return lambda b: f(X, A, b)


def compiled(f):
    torch.compiler.reset()
    return torch.compile(f, fullgraph=True, backend="aot_eager")


def test_a_saved_intermediate_zeroes_the_second_derivative():
    class SavedSlope(Neuron):
        @staticmethod
        def setup_context(ctx, inputs, y):
            ctx.save_for_backward(*inputs[:2], 1 - y**2)

        @staticmethod
        def backward(ctx, y_bar):
            x, a, s = ctx.saved_tensors
            return s * y_bar * a, s * y_bar * x, s * y_bar

    f, b = in_b(SavedSlope.apply), B.clone().requires_grad_()
    assert grad(f)(B).item() == SLOPE
    assert gradcheck(f, b)
    assert grad(grad(f))(B) == 0
    assert not gradgradcheck(f, b, raise_exception=False)
    assert grad(grad(in_b(neuron)))(B).item() == CURVATURE

    # In the exercise, it flips the curvature of a loss.
    y = float(mpmath.tanh(3))
    s = 1 - y**2
    true = float(mpmath.diff(lambda z: mpmath.tanh(z) ** 2 / 2, 3, 2))
    found = grad(grad(lambda b: f(b) ** 2 / 2))(B).item()
    assert true == pytest.approx(s**2 - 2 * y**2 * s)
    assert found == pytest.approx(s**2)
    assert (f"{true:.1e}", f"{found:.1e}") == ("-1.9e-02", "9.7e-05")
    assert round(true / found) == -200


def test_forward_over_forward_is_zero_without_nestable():
    # https://github.com/pytorch/pytorch/issues/197867
    assert jacfwd(jacfwd(in_b(Undecorated.apply)))(B) == 0
    primitives = jacfwd(jacfwd(lambda b: torch.tanh(A @ X + b)))
    assert primitives(B).item() == CURVATURE


def test_forward_mode_is_zero_through_an_operator_that_opcheck_passes():
    report = torch.library.opcheck(
        neuron_op, (X, A, B.clone().requires_grad_())
    )
    assert set(report.values()) == {"SUCCESS"}
    assert jvp(in_b(neuron_op), (B,), (torch.ones_like(B),))[1] == 0
    assert jacfwd(in_b(neuron_op))(B) == 0


@pytest.mark.parametrize(("allowed", "slope"), [(False, 0), (True, 1)])
def test_compiled_grad_ignores_backward_unless_allowed(allowed, slope):
    class Round(torch.autograd.Function):
        @staticmethod
        def forward(t):
            return t.round()

        @staticmethod
        def setup_context(ctx, inputs, y):
            pass

        @staticmethod
        def backward(ctx, y_bar):
            return y_bar

    if allowed:
        torch.compiler.allow_in_graph(Round)
    derivative = grad(lambda t: Round.apply(t))
    assert derivative(B) == 1
    assert compiled(derivative)(B) == slope


def test_once_differentiable_lets_grad_of_grad_return_zero():
    class Once(Neuron):
        backward = staticmethod(once_differentiable(Neuron.backward))

    assert grad(in_b(Once.apply))(B).item() == SLOPE
    assert grad(grad(in_b(Once.apply)))(B) == 0


@pytest.mark.parametrize(
    "f", [in_b(neuron), lambda b: torch.tanh(A @ X + b)], ids=["rule", "none"]
)
def test_a_second_backward_skips_a_compiled_function(f):
    def curvature(f):
        b = B.clone().requires_grad_()
        (slope,) = torch.autograd.grad(f(b) + b**2, b, create_graph=True)
        return torch.autograd.grad(slope, b)[0].item() - 2

    assert curvature(f) == CURVATURE
    assert curvature(compiled(f)) == 0


def test_a_function_with_a_jvp_does_not_compile_unless_allowed():
    class Unlisted(Neuron):
        pass

    with pytest.raises(RuntimeError, match="custom jvp"):
        compiled(in_b(Unlisted.apply))(B.clone().requires_grad_())
