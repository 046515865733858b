"""What the chapter on checking says of the frameworks' own checkers."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.test_util import check_grads
from torch.autograd import gradgradcheck

from adbook import check_rule
from adbook.book.checking import variants

# Who accepts each variant: gradcheck, check_grads, check_rule.
ACCEPTED = {
    "wrong_rounded": (True, False, False),
    "wrong_doubled": (True, True, False),
    "wrong_clipped": (True, False, False),
    "wrong_detached": (True, False, False),
    "correct": (False, True, True),  # in float32
}


def test_the_central_difference_of_erf_differs_from_the_rounded_rule():
    difference = (math.erf(0.3 + 1e-5) - math.erf(0.3 - 1e-5)) / 2e-5
    assert f"{difference:.5f}" == f"{variants.correct(0.3, 1):.5f}"
    assert f"{difference:.5f}" == "1.03126"
    assert f"{variants.wrong_rounded(0.3, 1):.5f}" == "1.03091"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Input #0 requires gradient")
@pytest.mark.parametrize("vjp", variants.VJPS)
def test_check_rule_alone_judges_every_variant_rightly(vjp):
    dtype = "float32" if vjp is variants.correct else "float64"
    problems = variants.variant(vjp, dtype)
    (ours,) = {check_rule(*problem).ok for problem in problems}
    assert (*variants.accepted(*problems), ours) == ACCEPTED[vjp.__name__]


def test_gradgradcheck_catches_a_slope_cut_off_from_the_graph():
    in_torch, _ = variants.variant(variants.wrong_detached)
    assert not gradgradcheck(*in_torch, raise_exception=False)


def test_check_grads_raises_on_a_right_custom_vjp_at_its_defaults():
    _, in_jax = variants.variant(variants.correct)
    with pytest.raises(TypeError, match="forward-mode"):
        check_grads(*in_jax, order=1)


@pytest.mark.parametrize(("n", "accepted"), [(3, False), (2000, True)])
def test_check_grads_grows_lenient_with_the_size_of_the_output(n, accepted):
    c, x = 1.01 * 2 / np.pi**0.5, np.linspace(-1, 1, n)
    erf = jax.custom_jvp(jax.lax.erf)
    erf.defjvps(lambda x_dot, y, x: c * jnp.exp(-(x**2)) * x_dot)
    assert variants.check_grads_accepts(erf, (x,), 1, ["fwd"]) == accepted
