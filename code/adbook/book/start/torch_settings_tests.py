"""The pytest file of template 9, in PyTorch."""

from functools import partial

import numpy as np
import torch

from adbook import check_rule
from adbook.book.start.torch_settings import f

# region template
SHAPES = [(4, 2), (4, 3), (2, 3)]  # <1>
SETTINGS = 0.3, 1.0


def draw(dtype: str) -> tuple:
    rng = np.random.default_rng(0)
    return tuple(
        torch.tensor(rng.normal(size=s).astype(dtype)) for s in SHAPES
    )


def test_the_value_is_that_of_a_plain_version() -> None:
    inputs = draw("float64")
    x, h, w = map(np.asarray, inputs)  # <2>
    s = np.tanh(x @ w + h)
    np.testing.assert_allclose(f(*inputs, setting=0.3), [0.7 * h + 0.3 * s, s])


def test_the_derivatives_are_right_for_each_setting() -> None:
    needed = "forward", "forward_over_reverse", "vmap"  # <3>
    for setting in SETTINGS:
        layer = partial(f, setting=setting)
        check_rule(layer, draw("float64"), require=needed).assert_ok()


def test_the_gradient_is_right_in_float32() -> None:
    layer = partial(f, setting=SETTINGS[0])
    check_rule(layer, draw("float32"), order=1).assert_ok()


# endregion
