"""The solutions on the digits and on attention."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from scipy.special import softmax

from adbook.examples.contract import normal


def test_over_95_percent_of_held_out_digits_are_recognised(framework):
    assert framework.module("fused", "exercises").held_out_accuracy() > 0.95


def test_the_jvp_of_attention_matches_differences(framework, close):
    def exact(q, k, v):
        return softmax(q @ k.T / np.sqrt(3), 1) @ v

    x, dot = normal((3, 130, 3), (3, 130, 3))
    slope = (exact(*(x + 1e-6 * dot)) - exact(*(x - 1e-6 * dot))) / 2e-6
    module = framework.module("fused", "exercises")

    def f(*args):
        if framework.name == "jax":
            return module.attention(*args)
        return module.Attention.apply(*(a[None, None] for a in args))[0, 0]

    args = [tuple(map(framework.array, a)) for a in (x, dot)]
    close(framework.jvp(f, *args), (exact(*x), slope), 1e-8)


def test_forward_mode_nests_in_attention(close):
    from adbook.examples.fused.torch_exercises import Attention

    x, jacfwd = torch.tensor(normal((1, 1, 3, 2))[0]), torch.func.jacfwd
    found = jacfwd(jacfwd(lambda x: Attention.apply(x, x, x)))(x)
    exact = jacfwd(jacfwd(lambda x: (x @ x.mT / 2**0.5).softmax(-1) @ x))(x)
    close(found, exact)


def test_the_default_kernel_refuses_forward_mode():
    args = (torch.ones(1, 2, 8, 4),) * 3
    with pytest.raises(NotImplementedError, match="forward AD"):
        torch.func.jvp(F.scaled_dot_product_attention, args, args)
