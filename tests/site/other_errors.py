"""Mistakes whose errors the book does not index, many of them lookalikes."""

import functools
import traceback

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch

from adbook.pitfalls import torch_rules as pt
from tests.claims.test_pitfalls import T, V, X


@functools.cache
def error_of(mistake):
    with pytest.raises(Exception, match=r".") as caught:
        mistake()
    return caught.value


def traceback_of(mistake):
    return "".join(traceback.format_exception(error_of(mistake)))


def backward_twice():
    y = (X * X).sum()
    y.backward()
    y.backward()


def with_rule(fwd, bwd):
    f = jax.custom_vjp(lambda x: x)
    f.defvjp(fwd, bwd)
    return jax.grad(lambda x: f(x).sum())(V)


def with_jvp(rule):
    f = jax.custom_jvp(lambda x: x)
    f.defjvp(rule)
    return jax.jvp(f, (V,), (V,))


class NoBackward(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: x.clone())


class SavesNumber(pt.Cube):
    setup_context = staticmethod(lambda ctx, *_: ctx.save_for_backward(2.0))


class ReturnsArray(pt.Cube):
    backward = staticmethod(lambda ctx, y_bar: y_bar.numpy())


def after_an_indexed_error():
    try:
        X.numpy()
    except RuntimeError:
        X.detach().numpy().reshape(3)


OTHER_MISTAKES = [
    backward_twice,
    lambda: (2 * X).backward(),
    lambda: X.add_(1),
    lambda: X @ torch.ones(3, 3).double(),
    lambda: X @ torch.ones(2, 2).float(),
    lambda: X + torch.ones(3),
    lambda: X.T.view(4),
    lambda: X[5],
    lambda: torch.arange(3).requires_grad_(),
    lambda: torch.autograd.grad(X.sum(), T.clone().requires_grad_()),
    lambda: torch.autograd.grad(2 * X, X, torch.ones(3)),
    lambda: torch.linalg.cholesky(-X),
    lambda: torch.func.vmap(lambda x: x.item())(torch.ones(3)),
    lambda: torch.func.vmap(lambda x: x + torch.rand(()))(X),
    lambda: torch.func.grad(torch.sin)(X),
    lambda: torch.igamma(X, X).sum().backward(),
    lambda: NoBackward.apply(X).sum().backward(),
    lambda: SavesNumber.apply(X),
    lambda: ReturnsArray.apply(X).sum().backward(),
    lambda: pt.Cube.apply(X, X),
    lambda: jax.grad(jnp.sin)(V),
    lambda: jax.grad(jnp.sin)(1),
    lambda: jax.jit(lambda x: x if x > 0 else -x)(1.0),
    lambda: jax.jit(lambda x: float(x))(1.0),
    lambda: jax.jit(lambda n: range(n))(3),
    lambda: jax.jit(lambda x: x[x > 0])(V),
    lambda: jax.jit(jnp.sin)("one"),
    lambda: V.__setitem__(0, 1.0),
    lambda: V + jnp.ones(2),
    lambda: jax.vmap(jnp.add)(V, V[:2]),
    lambda: jax.jvp(jnp.sin, (V,), (V[:2],)),
    lambda: jax.lax.scan(lambda c, x: ((c, c), x), 0.0, V),
    lambda: jax.custom_vjp(lambda x: x)(V),
    lambda: with_rule(lambda x: x, lambda _, y_bar: (y_bar,)),
    lambda: with_jvp(lambda xs, dots: xs[0]),
    lambda: with_jvp(lambda xs, dots: (xs[0], dots[0][:2])),
    lambda: with_jvp(lambda xs, dots: (xs[0], [dots[0]])),
    lambda: np.linalg.inv(np.zeros((2, 2))),
    lambda: (lambda x, y: x)(1, 2, 3),
    after_an_indexed_error,
]
