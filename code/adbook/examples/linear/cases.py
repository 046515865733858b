"""What the linear layer's rules promise, with a bias and without."""

import numpy as np

from adbook.examples.contract import CUSTOM_VJP, Case, Refusal, normal
from adbook.examples.linear.reference import linear, vjp

X, WEIGHT, BIAS = normal((3, 3), (3, 3), (3,))
SCALES = np.array([1e-100, 1, 1e100])
SCALED = X * SCALES, WEIGHT / SCALES, BIAS

CASES = [
    Case(
        name,
        args,
        value=linear,
        vjp=lambda y_bar, *args: vjp(args[0], args[1], y_bar)[: len(args)],
        unsupported={framework: lost},
        hard={"mixed scales": SCALED[: len(args)]},
    )
    for name, args, framework, lost in [
        ("linear", normal((2, 4, 3), (5, 3), (5,)), "torch", ()),
        ("linear", normal((3,), (5, 3)), "torch", ()),
        ("linear_vjp", normal((2, 4, 3), (5, 3), (5,)), "jax", CUSTOM_VJP),
    ]
]

REFUSALS = [
    Refusal(name, args, cause)
    for name in ("linear", "linear_vjp")
    for args, cause in [
        ((X, WEIGHT[None]), "weight"),
        ((X, WEIGHT, BIAS[:, None]), "bias"),
        ((X, WEIGHT, 1j * BIAS), "complex"),
    ]
]
