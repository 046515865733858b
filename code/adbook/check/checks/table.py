"""Every check, in the order in which they run and are reported."""

from functools import partial

from adbook.check.checks import arguments, batching, shapes, training, values
from adbook.check.checks.accuracy import derivative
from adbook.check.checks.check import Check
from adbook.check.checks.consistency import (
    adjoint,
    finite,
    jit,
    linear_cotangent,
    linear_tangent,
    mutation,
    strides,
)
from adbook.check.subject.modes import FORWARD, REVERSE
from adbook.check.subject.problem import Problem
from adbook.check.text.causes import Cause

FEW = 16  # with more arrays, only reverse mode looks at each alone


def first_order_only(problem: Problem) -> Cause | None:
    return Cause.FIRST_ORDER_ONLY if problem.options.order == 1 else None


def is_random(problem: Problem) -> Cause | None:
    return Cause.NOT_REPLAYED if problem.call.is_random else None


def not_compiled(problem: Problem) -> Cause | None:
    return None if problem.options.compiler else Cause.NOT_REQUESTED


def no_strides(problem: Problem) -> Cause | None:
    return None if problem.call.backend.LAYOUTS else Cause.NO_STRIDES


def on_several_ranks(problem: Problem) -> Cause | None:
    return Cause.RANKS if problem.call.backend.ranks > 1 else None


VJP = Check(
    "reverse",
    derivative,
    modes=(REVERSE,),
    alone=float("inf"),
    explained_by=(mutation, linear_cotangent),
)
JVP = Check(
    "forward",
    derivative,
    modes=(FORWARD,),
    alone=FEW,
    transforms=True,
    explained_by=(linear_tangent,),
)
nested = partial(Check, skips=(first_order_only,), alone=FEW, transforms=True)
HESSIAN = nested(
    "forward_over_reverse", derivative, (FORWARD, REVERSE), (VJP,)
)
VMAP = Check(
    "vmap",
    batching.vmap,
    needs=(VJP,),
    skips=(is_random, on_several_ranks),
    alone=FEW,
    transforms=True,
    may_overrun=True,
    raised=Cause.BATCHING,
    explained_by=(mutation, linear_cotangent, strides),
)
# Exploring: at the caller's own sizes, dtypes and indices, then at others.
explores = partial(Check, needs=(VJP,), explores=True)
varies = partial(explores, skips=(on_several_ranks,), may_overrun=True)
SHAPES = varies("shapes", shapes.other_shapes)

CHECKS = (
    VJP,
    JVP,
    Check("finite", finite, needs=(VJP,), alone=FEW),
    Check("adjoint", adjoint, needs=(JVP, VJP), transforms=True),
    Check("linear_cotangent", linear_cotangent, needs=(VJP,), alone=FEW),
    Check(
        "linear_tangent",
        linear_tangent,
        needs=(JVP,),
        alone=FEW,
        transforms=True,
    ),
    Check("mutation", mutation, needs=(VJP,)),
    Check(
        "strides",
        strides,
        needs=(VJP,),
        skips=(no_strides,),
        raised=Cause.STRIDES,
        explained_by=(mutation,),
    ),
    nested("reverse_over_reverse", derivative, (REVERSE, REVERSE), (VJP,)),
    HESSIAN,
    nested("reverse_over_forward", derivative, (REVERSE, FORWARD), (JVP, VJP)),
    nested("forward_over_forward", derivative, (FORWARD, FORWARD), (JVP,)),
    VMAP,
    Check(
        "jit",
        jit,
        needs=(VJP,),
        skips=(not_compiled, is_random, on_several_ranks),
        transforms=True,
    ),
    SHAPES,
    varies("empty", shapes.empty_batch, needs=(VJP, SHAPES)),
    explores("values", values.other_values),
    varies("integers", values.other_integers),
    varies("defaults", arguments.defaults),
    varies("settings", arguments.other_settings),
    explores("train_eval", arguments.other_mode, skips=(on_several_ranks,)),
    varies("gradient_dtype", training.gradient_dtype),
    varies("long_sum", training.long_sum),
    varies("autocast", training.autocast),
    explores("checkpoint", training.checkpoint, skips=(is_random,)),
    explores("in_place", training.in_place),
    explores("memory", training.memory),
    varies("vmap_inside", batching.vmap_inside, needs=(VJP, VMAP)),
    varies(
        "vmap_hessian",
        batching.vmap_hessian,
        needs=(VJP, VMAP, HESSIAN),
        skips=(first_order_only,),
    ),
    explores("fake_kernels", training.fake_kernels, skips=(not_compiled,)),
)
BY_NAME = {check.name: check for check in CHECKS}
