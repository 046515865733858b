"""Surrogate gradients.

No rule here is the true derivative. `clip_gradient` and `add_penalty` have no
forward mode. They act once for each call, and `vmap` makes one call: on a
weight that its samples share, they act once, on the sum of the samples'
gradients. A loop makes one call for each sample. To act on each sample's
gradient, put `grad` inside `vmap`.

In PyTorch, `scale`, `bound` and `weight` are Python numbers, and are not
differentiated. The rules stay in force under `torch.compile`.

In JAX they are scalars, and may be traced. A bad one raises a `ValueError` or,
if it is traced, makes the value and the gradient NaN.
"""
