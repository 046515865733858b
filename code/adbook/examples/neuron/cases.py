"""What the neuron's rules promise."""

from adbook.examples.contract import (
    CUSTOM_VJP,
    NO_JVP,
    Case,
    normal,
)
from adbook.examples.neuron.reference import gradient, neuron

CASES = [
    Case(
        name,
        normal((3,), (3,), ()),
        value=neuron,
        vjp=lambda y_bar, *args: tuple(y_bar * g for g in gradient(*args)),
        unsupported={framework: lost},
    )
    for name, framework, lost in [
        ("neuron", "torch", ()),
        ("neuron_vjp", "jax", CUSTOM_VJP),
        ("reverse_neuron", "jax", NO_JVP),
    ]
]
