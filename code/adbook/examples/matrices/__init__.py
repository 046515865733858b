"""The Gaussian log-density and the matrix square root.

Both functions take one symmetric positive definite matrix of shape (n, n); for
a batch, use `vmap`. They support both modes, to any order, even at repeated
eigenvalues. The gradient in the matrix is symmetric. Finite differences move
one entry at a time, so test `lambda a: f((a + a.T) / 2)`.

Integers are converted. Half precision raises TypeError, and a wrong shape
ValueError. A matrix also raises ValueError if it is not symmetric to half its
digits, if it is not positive definite, or if its correlation matrix is
singular up to rounding. Under `vmap`, `jit` and `torch.compile` it gives NaN
instead, in the value and its derivatives.
"""
