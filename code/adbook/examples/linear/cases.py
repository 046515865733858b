"""What the linear layer's rules promise, with a bias and without."""

from adbook.examples.contract import CUSTOM_VJP, Case, normal
from adbook.examples.linear.reference import linear, vjp

CASES = [
    Case(
        name,
        args,
        value=linear,
        vjp=lambda y_bar, *args: vjp(args[0], args[1], y_bar)[: len(args)],
        unsupported={framework: lost},
    )
    for name, args, framework, lost in [
        ("linear", normal((2, 4, 3), (5, 3), (5,)), "torch", ()),
        ("linear", normal((3,), (5, 3)), "torch", ()),
        ("linear_vjp", normal((2, 4, 3), (5, 3), (5,)), "jax", CUSTOM_VJP),
    ]
]
