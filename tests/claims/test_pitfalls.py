"""What the gallery of wrong rules says, and the errors that it quotes."""

import itertools
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from jax.test_util import check_grads
from torch.autograd import gradcheck, gradgradcheck

from adbook import check_rule
from adbook.book.pitfalls import figures
from adbook.pitfalls import jax_rules as jx
from adbook.pitfalls import torch_rules as pt
from adbook.pitfalls import verdicts
from adbook.pitfalls.jax_modules import WrongLayer
from adbook.pitfalls.jax_solvers import wrong_unblur
from adbook.pitfalls.torch_export import exported
from adbook.pitfalls.torch_recompute import WrongRecompute

X = torch.tensor([[1.0, 2.0], [3.0, 4.0]]).double().requires_grad_()
T = torch.tensor(1.0)
V = jnp.array([1.0, 2.0, 3.0])


def test_cat_sends_back_a_view_that_is_not_contiguous():
    cotangents = torch.cat([X, X], 1).grad_fn(torch.ones(2, 4))
    assert not cotangents[0].is_contiguous()


def test_differentiating_the_bisection_doubles_the_second_derivative():
    assert jax.grad(jx.bisect)(2.0) == pytest.approx(1 / 2)
    wrong, right = (jax.hessian(f)(2.0) for f in (jx.wrong_root, jx.root))
    assert wrong == pytest.approx(2 * right)


def test_tanh_of_ten_rounds_to_one_in_float32():
    assert torch.tensor(10, dtype=torch.float32).tanh() == 1
    assert f"{np.cosh(10) ** -2:.0e}" == "8e-09"


def test_where_gives_nan_in_pytorch_too():
    slope = torch.func.grad(lambda x: torch.where(x == 0, 1, x.expm1() / x))
    assert slope(torch.tensor(0.0)).isnan()


def test_the_error_for_a_captured_parameter_blames_a_side_effect():
    with pytest.raises(jax.errors.UnexpectedTracerError, match="side effect"):
        jax.grad(jx.wrong_decay, 1)(1.0, 0.5)


@pytest.mark.parametrize(
    ("dtype", "lost"), [(torch.float32, 10), (torch.float64, 20)]
)
def test_the_usual_slope_of_tanh_alone_loses_all_its_digits(dtype, lost):
    usual = figures.slope_error(torch.tanh, dtype)
    stable = figures.slope_error(pt.StableTanh.apply, dtype)
    assert (usual[lost <= figures.GRID] == 1).all()
    assert stable.max() < 4 * torch.finfo(dtype).eps


def test_no_checker_detects_saturation():
    z = torch.tensor(20.0, dtype=torch.float64, requires_grad=True)
    assert gradcheck(torch.tanh, (z,))
    assert "fail" not in check_rule(torch.tanh, (z,)).status.values()
    assert jax.grad(jnp.tanh)(20.0) == 0
    check_grads(jnp.tanh, (20.0,), order=1)


def test_the_cosh_formula_has_a_nan_derivative_far_out():
    z = torch.tensor(100.0, dtype=torch.float32)
    assert torch.func.grad(lambda z: 1 / z.cosh() ** 2)(z).isnan()


def test_the_frameworks_default_checks_miss_four_mistakes():
    for rule in pt.WrongInPlace, pt.WrongStrides, pt.WrongDetached:
        assert gradcheck(rule.apply, (X,))
    check_grads(jx.wrong_root, (V,), order=1)


def test_the_frameworks_catch_three_more_mistakes_if_asked():
    rule = pt.WrongDetached.apply
    assert not gradgradcheck(rule, (X,), raise_exception=False)
    with pytest.raises(AssertionError):
        check_grads(jx.wrong_root, (V,), order=2)
    with pytest.raises(AssertionError):
        check_grads(jx.wrong_roll, (V,), 1, modes=["rev"])
    check_grads(jx.roll, (V,), 1, modes=["rev"])


def test_examine_passes_a_rule_that_the_reader_has_mended(capsys):
    verdicts.examine(pt.Cube.apply, X)
    assert capsys.readouterr().out == "gradcheck   pass\ncheck_rule  pass\n"


def test_bfloat16_cannot_add_1_to_256():
    assert torch.tensor(256, dtype=torch.bfloat16) + 1 == 256


def test_gradcheck_can_allow_for_rounding_that_varies():
    errors = itertools.cycle([0, 1e-14, 2e-14, 3e-14, 4e-14])

    class Varying(pt.Cube):
        @staticmethod
        def backward(ctx, y_bar):
            return pt.Cube.backward(ctx, y_bar) * (1 + next(errors))

    with pytest.raises(RuntimeError, match="not reentrant"):
        gradcheck(Varying.apply, (X,))
    assert gradcheck(Varying.apply, (X,), nondet_tol=1e-10)


def test_under_torch_func_a_second_function_may_call_numpy():
    class Slope(pt.Cube):
        forward = staticmethod(lambda x: torch.tensor(3 * x.numpy() ** 2))
        backward = staticmethod(lambda ctx, s: 6 * ctx.saved_tensors[0] * s)

    class Cured(pt.Cube):
        @staticmethod
        def backward(ctx, y_bar):
            return y_bar * Slope.apply(*ctx.saved_tensors)

    assert torch.func.grad(Cured.apply)(T) == 3


class WrongShape(pt.Cube):
    backward = staticmethod(lambda ctx, y_bar: y_bar.flatten())


class Classic(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: x.clone())


class ReadsAddress(pt.Cube):
    forward = staticmethod(lambda x: x + x.data_ptr() % 1)


class TwoOutputs(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: (x + 1, x + 2))

    @staticmethod
    def backward(ctx, y_bar):
        return y_bar


def discard_a_root():
    with torch.autograd.set_detect_anomaly(True):
        y = torch.where(X > 1, (X - 1).sqrt(), 0).sum()
        with pytest.warns(UserWarning, match="Error detected"):
            y.backward()


def instantiate():
    with pytest.warns(DeprecationWarning, match="not be instantiated"):
        rule = pt.Cube()
    rule(X)


def overwrite_saved():
    x = X.clone()
    y = pt.Cube.apply(x)
    x += 1
    y.sum().backward()


def looping(x):
    return jax.lax.while_loop(lambda x: x < 9, lambda x: 2 * x, x)


in_numpy = jax.custom_jvp(lambda x: x)
in_numpy.defjvps(lambda x_dot, y, x: np.asarray(x_dot))
one_short = jax.custom_vjp(lambda x, p: x * p)
one_short.defvjp(lambda x, p: (x * p, p), lambda p, y_bar: (p * y_bar,))
not_summed = jax.custom_vjp(lambda x: x + jnp.ones((32, 3)))
not_summed.defvjp(lambda x: (not_summed(x), None), lambda _, y_bar: (y_bar,))

# One for each row of the index, in its order.
MISTAKES = [
    lambda: pt.WrongCount.apply(X, 2.0).sum().backward(),
    lambda: WrongShape.apply(X).sum().backward(),
    lambda: pt.WrongInPlace.apply(X).sum().backward(),
    lambda: pt.WrongStrides.apply(X).sum().backward(),
    overwrite_saved,
    lambda: np.sin(X.numpy()),
    lambda: torch.func.grad(Classic.apply)(T),
    lambda: torch.func.jvp(pt.Cube.apply, (T,), (T,)),
    lambda: torch.func.vmap(pt.Cube.apply)(X),
    instantiate,
    lambda: gradcheck(pt.WrongDropout.apply, (X.repeat(4, 4),)),
    lambda: WrongRecompute.apply(X).sum().backward(),
    lambda: torch.func.grad(pt.WrongDetached.apply)(T),
    lambda: exported(ReadsAddress.apply, T),
    lambda: jnp.from_dlpack(X),
    lambda: TwoOutputs.apply(X)[0].sum().backward(),
    discard_a_root,
    lambda: jax.jacfwd(jx.roll)(V),
    lambda: jax.grad(jx.wrong_relu)(1.0),
    lambda: jax.grad(lambda x: jax.pure_callback(np.sin, x, x))(V[0]),
    lambda: jax.grad(looping)(1.0),
    lambda: jax.grad(jx.wrong_dawson)(1.0),
    lambda: jax.grad(in_numpy)(1.0),
    lambda: jax.grad(jx.wrong_decay, 1)(1.0, 0.5),
    lambda: jax.grad(one_short)(1.0, 2.0),
    lambda: jax.jvp(jx.wrong_peak, (V,), (V,)),
    lambda: jax.grad(lambda x: wrong_unblur(x)[0])(V),
    lambda: WrongLayer(0.5)(1.0),
    lambda: jax.grad(lambda x: not_summed(x).sum())(V),
    lambda: jax.grad(jax.jit(jx.wrong_decay))(1.0, 0.5),
    lambda: jax.vmap(lambda x: jax.pure_callback(np.sin, x, x))(V),
]


def test_the_index_quotes_the_errors_that_the_frameworks_raise(root):
    chapter = (root / "chapters" / "pitfalls.qmd").read_text("utf-8")
    excerpts = re.findall(r"^\| `(.+?)` \|", chapter, re.M)
    for excerpt, mistake in zip(excerpts, MISTAKES, strict=True):
        words = r"\s+".join(map(re.escape, excerpt.split()))
        words = words.replace(r"…\s+", ".*")
        with pytest.raises(Exception, match=words):
            mistake()
