"""What the matrix functions say when they refuse, in either framework."""

__all__: list[str] = []

MATRIX = "Give the matrix the shape (n, n), with n ≥ 1. For a batch, use vmap."
VECTOR = (
    "Give y the shape (n,) and covariance the shape (n, n). For several "
    "observations, use vmap."
)
DTYPE = "Half precision is too coarse: give the matrix in float32 or float64."
SYMMETRIC = (
    "The matrix is not symmetric. If you mean its symmetric part, or to test "
    "by finite differences, pass (a + a.T) / 2."
)
DEFINITE = (
    "The matrix is not finite and positive definite, or is singular up to "
    "rounding: check its entries, add a small multiple of the identity, or "
    "use float64."
)
SCALES = (
    "The diagonal entries are too unequal for the small eigenvalues to be "
    "found: give the variables closer units, or use float64."
)
