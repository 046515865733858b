"""What `transport_plan` says when it refuses, in either framework."""

__all__: list[str] = []

SHAPES = (
    "Give cost, a, b and epsilon the shapes (n, m), (n,), (m,) and (), "
    "with n, m ≥ 1. For a batch, use vmap."
)
DTYPE = "Half precision is too coarse: give the cost in float32 or float64."
WEIGHTS = (
    "The weights a and b must be positive and finite: remove the points "
    "that have no mass."
)
UNEQUAL = (
    "A normalised weight is below 1e-19 in float32, or 1e-154 in float64: "
    "remove that point, or use float64."
)
EPSILON = "epsilon must be positive and finite."
COST = (
    "cost / epsilon must be finite: to forbid a pair, give it a large "
    "finite cost."
)
SETTINGS = (
    "Give max_iterations ≥ 1, and a tolerance below 1 and above the "
    "dtype's precision (1.2e-7 in float32, 2.2e-16 in float64)."
)
CONVERGENCE = (
    "Sinkhorn's iteration did not converge: raise epsilon, max_iterations "
    "or tolerance."
)
ROUNDING = (
    "cost / epsilon is so large that rounding spoils the plan: subtract "
    "any constant from the cost, raise epsilon, or use float64."
)
