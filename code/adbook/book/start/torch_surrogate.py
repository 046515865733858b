"""Template 5: a surrogate gradient, in PyTorch."""

import torch
from torch import Tensor
from torch.func import grad

from adbook import check_rule
from adbook.examples.common.torch_plumbing import (
    floating,
)


# region template
def value(x: Tensor) -> Tensor:  # <1>
    return x.sign()


def surrogate(x: Tensor) -> Tensor:  # <2>
    return x.tanh()


def f(x: Tensor) -> Tensor:
    (x,) = floating(x)
    s = surrogate(x)
    return value(x.detach()) + (s - s.detach())  # <3>


if __name__ == "__main__":
    x = torch.tensor([-1.0, 0.5, 2.0], dtype=torch.float64)  # <4>
    print("value:", f(x))
    print("grad:", grad(lambda x: f(x).sum())(x))
    check_rule(f, (x,), reference=surrogate).assert_ok()  # <5>
# endregion
