"""What both frameworks say of bad input."""

SHAPES = (
    "draws has the shape {} and concentration {}, which do not broadcast. "
    "Put the axis of the repeated draws first."
)
CONCENTRATION = (
    "concentration must be finite and >= 0. To optimise it, write it as the "
    "exponential of a free parameter."
)
