"""What the neuron's rules promise."""

import numpy as np

from adbook.examples.contract import (
    CUSTOM_VJP,
    NO_JVP,
    Case,
    Refusal,
    normal,
)
from adbook.examples.neuron.reference import gradient, neuron

X, A, B = normal((3,), (3,), ())
SCALES = np.array([1e-100, 1, 1e100])

CASES = [
    Case(
        name,
        (X, A, B),
        value=neuron,
        vjp=lambda y_bar, *args: tuple(y_bar * g for g in gradient(*args)),
        unsupported={framework: lost},
        hard={"mixed scales": (X * SCALES, A / SCALES, B)},
    )
    for name, framework, lost in [
        ("neuron", "torch", ()),
        ("neuron_vjp", "jax", CUSTOM_VJP),
        ("reverse_neuron", "jax", NO_JVP),
    ]
]

REFUSALS = [
    Refusal(case.name, args, cause)
    for case in CASES
    for args, cause in [
        ((np.outer(X, A), A, B), "vmap"),  # a square batch
        ((X, A, B * X), "vmap"),
        ((X, 1j * A, B), "complex"),
    ]
]
