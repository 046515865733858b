"""The value of each surrogate rule, and the cotangent that it declares."""

import numpy as np

from adbook.examples.contract import CUSTOM_VJP, NO_JVP, Case, Refusal

X = np.array([-1.7, -0.4, 0.3, 2.2])

CASES = [
    Case(
        "straight_through_round",
        (X,),
        value=np.round,
        vjp=lambda y_bar, x: (y_bar,),
        surrogate=lambda x: x,
        hard={"ties and extremes": (np.array([0.5, -1.5, 1e300, 1e-300]),)},
    ),
    Case(
        "straight_through_sign",
        (X,),
        value=np.sign,
        vjp=lambda y_bar, x: (np.where(abs(x) <= 1, y_bar, 0),),
        surrogate=lambda x: x.clip(-1, 1),
        hard={"edges": (np.array([-1.001, -1, 0, 1e-300, 1, 1.001, 1e300]),)},
    ),
    Case(
        "reverse_gradient",
        (X, 0.5),
        value=lambda x, scale: x,
        vjp=lambda y_bar, x, scale: (-scale * y_bar,),
        surrogate=lambda x, scale: -scale * x,
    ),
    Case(
        "clip_gradient",
        (X, 0.5),
        value=lambda x, bound: x,
        vjp=lambda y_bar, x, bound: (y_bar.clip(-bound, bound),),
        unsupported={"torch": NO_JVP, "jax": CUSTOM_VJP},
        linear=False,
    ),
    Case(
        "add_penalty",
        (X, 0.25),
        value=lambda x, weight: x,
        vjp=lambda y_bar, x, weight: (y_bar + weight * x,),
        unsupported={"torch": NO_JVP, "jax": CUSTOM_VJP},
        linear=False,
    ),
]

REFUSALS = [
    Refusal(name, (X, c), word)
    for name, word, bad in [
        ("reverse_gradient", "scale", [np.nan, np.inf, -np.inf]),
        ("clip_gradient", "bound", [np.nan, -1.0]),
        ("add_penalty", "weight", [np.nan, -1.0, np.inf]),
    ]
    for c in [*bad, abs(X)]
]
