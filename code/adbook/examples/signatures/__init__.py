"""Shapes, containers, integers and complex numbers.

`polar` and `top_k` broadcast their arrays against each other. `top_k` works
along the last axis, and keeps the entries where `mask` is true, or 1; it
refuses an additive mask. Integers are converted to floating point, and only
`kerr` takes complex numbers.

In PyTorch only `polar` has a forward mode. In JAX only `global_norm` and
`top_k` have one.
"""
