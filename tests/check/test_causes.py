"""Each cause, on a rule that has it, beside the rule that its advice gives."""

import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from torch.autograd.function import once_differentiable

from adbook import check_rule
from adbook.check.text.causes import Cause
from adbook.examples.common.torch_plumbing import nestable

V = [0.3, -1.1, 2.0]
M = np.array([[2.0, 0.4, -0.3], [0.1, 1.5, 0.6], [-0.2, 0.3, 1.8]])
CASES = {}


def case(cause, check, **options):
    """Register `make(advised)`, which gives f or (f, args)."""

    def register(make):
        CASES[f"{cause}: {make.__name__}"] = cause, check, make, options
        return make

    return register


def classic(forward, backward, **more):
    methods = {"forward": forward, "backward": backward, **more}
    body = {name: staticmethod(method) for name, method in methods.items()}
    return type("Classic", (torch.autograd.Function,), body).apply


def sine(backward=None, jvp=None, forward=lambda x: x.sin(), **more):
    """A sine in PyTorch, right except for what is given."""

    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)

    def method(rule):
        rule = rule or (lambda g, x: g * x.cos())
        return staticmethod(lambda ctx, g: rule(g, *ctx.saved_tensors))

    body = {
        "forward": staticmethod(forward),
        "setup_context": staticmethod(setup_context),
        "backward": method(backward),
        "jvp": method(jvp),
        "generate_vmap_rule": "vmap" not in more,
    }
    return type("Sine", (torch.autograd.Function,), body | more)


def in_jax(f, *more):
    return f, (jnp.array(V), *more)


def with_jvp(f, jvp):
    g = jax.custom_jvp(lambda x: f(x))
    g.defjvps(lambda t, y, x: jvp(t, x))
    return g


def with_vjp(f, vjp):
    g = jax.custom_vjp(lambda x: f(x))
    g.defvjp(lambda x: (g(x), x), lambda x, u: (vjp(u, x),))
    return g


def outside(f, x, vmap_method="sequential"):
    return jax.pure_callback(f, jax.typeof(x), x, vmap_method=vmap_method)


for _cause, _check, _method, _wrong in [
    ("formula", "reverse", "backward", lambda g, x: g * x.sin()),
    ("near_miss", "reverse", "backward", lambda g, x: g * x.cos() * 1.00002),
    ("sign", "reverse", "backward", lambda g, x: -g * x.cos()),
    ("zero", "reverse", "backward", lambda g, x: None),
    ("not_finite", "reverse", "backward", lambda g, x: g * 0 / 0),
    ("raised", "reverse", "backward", lambda g, x: g * x.cosine()),
    ("gradient_structure", "reverse", "backward", lambda g, x: (g, g)),
    ("unused_cotangent", "reverse", "backward", lambda g, x: x.cos()),
    ("nonlinear_cotangent", "reverse", "backward", lambda g, x: g.abs()),
    (
        "mutated_cotangent",
        "mutation",
        "backward",
        lambda g, x: g.mul_(x.cos()),
    ),
    ("mutated_saved", "mutation", "backward", lambda g, x: g * x.data.cos_()),
    (
        "cut_graph",
        "reverse_over_reverse",
        "backward",
        lambda g, x: g * x.detach().cos(),
    ),
    (
        "gradient_dtype",
        "gradient_dtype",
        "backward",
        lambda g, x: x.cos().double().diag() @ g,
    ),
    ("forward_formula", "forward", "jvp", lambda t, x: t * x.sin()),
    ("modes_differ", "adjoint", "jvp", lambda t, x: t * x.sin()),
    ("unused_tangent", "forward", "jvp", lambda t, x: x.cos()),
    ("mutated_tangent", "mutation", "jvp", lambda t, x: t.mul_(x.cos())),
    ("tangent_structure", "forward", "jvp", lambda t, x: (t, t)),
    ("mutated_input", "mutation", "forward", lambda x: x.data.sin_().clone()),
]:

    @case(_cause, _check)
    def one_method(advised, fault={_method: _wrong}):  # noqa: B006
        return sine(**({} if advised else fault)).apply


@case("conjugate", "reverse")
def complex_sine(advised):
    f = sine(lambda g, x: g * (x.cos().conj() if advised else x.cos())).apply
    return f, (torch.tensor(V, dtype=torch.complex128) + 0.5j,)


@case("surrogate", "reverse", advice={"reference": torch.sin})
def staircase(advised):
    return sine(forward=lambda x: x.sin().round()).apply


@case("near_miss", "reverse", advice={"tolerance": 1e-4})
def declared(advised):
    return sine(lambda g, x: g * x.cos() * 1.00002).apply


@case("cut_graph", "reverse_over_reverse", advice={"order": 1}, then="skipped")
def first_order_is_enough(advised):
    return sine(lambda g, x: g * x.detach().cos()).apply


@case("cut_graph", "forward_over_reverse")
def root_by_a_loop(advised):
    def root(x):
        return jax.lax.stop_gradient(x + 2) ** 0.5

    f = jax.custom_jvp(root)

    @f.defjvp
    def jvp(xs, ts):
        y = (f if advised else root)(*xs)
        return y, ts[0] / (2 * y)

    return in_jax(f)


@case("shared_state", "mutation")
def slope_in_a_global(advised):
    kept = {}

    def forward(ctx, x):
        kept["x"] = ctx.x = x
        return x.sin()

    return classic(
        forward, lambda c, g: g * (c.x if advised else kept["x"]).cos()
    )


@case("strides", "strides")
def raw_access(advised):
    def backward(g, x):
        return (g.contiguous() if advised else g).as_strided(
            (3,), (1,)
        ) * x.cos()

    return sine(backward).apply


@case("batching", "vmap")
def batch_axis(advised):
    def vmap(info, axes, x):
        return f(x), axes[0] if advised else 0

    f = sine(vmap=staticmethod(vmap)).apply
    return f


@case("compiled", "jit")
def python_state(advised):
    def f(x):
        is_traced = isinstance(jnp.ones(()) + 0, jax.core.Tracer)
        return x * (2 if is_traced and not advised else 1)

    return in_jax(f)


@case("nonlinear_tangent", "reverse")
def clipped_tangent(advised):
    def jvp(t, x):
        return (
            jnp.nan_to_num(jnp.cos(x)) * t
            if advised
            else jnp.nan_to_num(jnp.cos(x) * t)
        )

    return in_jax(with_jvp(jnp.sin, jvp))


@case("integer_tangent", "reverse")
def integer_input(advised):
    f = jax.custom_jvp(lambda x, n: x * n)
    f.defjvp(
        lambda xs, ts: (
            f(*xs),
            ts[0] * xs[1] + (0 if advised else ts[1] * xs[0]),
        )
    )
    return in_jax(f, jnp.arange(3))


@case("captured", "reverse")
def closure(advised):
    def f(x):
        if advised:
            g = jax.custom_jvp(lambda a, b: a * b)
            g.defjvps(lambda t, y, a, b: t * b, lambda t, y, a, b: t * a)
            return g(x, x)
        return with_vjp(lambda a: a * x, lambda u, a: u * x)(x)

    return in_jax(f)


@case("tangent_callback", "reverse")
def coefficient_outside(advised):
    def jvp(t, x):
        return (
            outside(np.cos, x) * t
            if advised
            else outside(np.copy, t) * jnp.cos(x)
        )

    return in_jax(with_jvp(jnp.sin, jvp))


def product(x):
    return outside(lambda v: M @ v, x)


def transposed(x):
    return outside(lambda v: M.T @ v, x)


def linear(f, f_transposed):
    return with_vjp(f, lambda u, x: f_transposed(u))


@case("upstream_nested", "forward_over_forward")
def forward_twice(advised):
    return (nestable(sine()) if advised else sine()).apply


@case("tangent_callback", "reverse", advice={"require": "vmap"})
def linear_map_outside(advised):
    f = (
        linear(product, transposed)
        if advised
        else with_jvp(product, lambda t, x: product(t))
    )
    return in_jax(lambda x: f(x) ** 2)


@case("opaque", "reverse_over_reverse")
def cotangent_outside(advised):
    vjp = linear(transposed, product) if advised else transposed
    return in_jax(lambda x: with_vjp(product, lambda u, x: vjp(u))(x) ** 2)


@case("opaque", "reverse", advice={"require": "forward_over_reverse"})
def solve_outside(advised):
    def solver(matrix):
        return lambda _, b: outside(lambda v: np.linalg.solve(matrix, v), b)

    def f(b):
        if not advised:
            return solver(M)(None, b)
        return jax.lax.custom_linear_solve(
            lambda v: M @ v, b, solver(M), solver(M.T)
        )

    return in_jax(f)


@case("opaque", "reverse")
def value_outside(advised):
    def f(x):
        return outside(np.sin, x)

    return in_jax(with_jvp(f, lambda t, x: t * jnp.cos(x)) if advised else f)


def solved_by_lapack(b):
    """One of the FFI calls that come with JAX."""
    jnp.linalg.solve(M, np.ones(3))  # which registers it
    call = jax.ffi.ffi_call(
        "lapack_dtrsm_ffi",
        jax.ShapeDtypeStruct((3, 1), float),
        input_layouts=[(1, 0)] * 2,
        output_layouts=(1, 0),
        input_output_aliases={1: 0},
        vmap_method="sequential",
    )
    flags = {"side": "L", "uplo": "L", "trans_x": "N", "diag": "N"}
    flags = {key: np.uint8(ord(flag)) for key, flag in flags.items()}
    return call(jnp.array(M), b[:, None], **flags)[:, 0]


@case("tangent_callback", "reverse")
def tangent_in_an_ffi_call(advised):
    f = solved_by_lapack
    back = np.linalg.inv(np.tril(M)).T
    return in_jax(
        linear(f, lambda u: back @ u)
        if advised
        else with_jvp(f, lambda t, x: f(t))
    )


@case("other_draws", "reverse")
def another_key(advised):
    def noise(seed):
        return jax.random.normal(jax.random.key(seed), (3,))

    return in_jax(
        with_vjp(
            lambda x: x * noise(0), lambda u, x: u * noise(0 if advised else 1)
        )
    )


@case("unsaved_output", "in_place")
def output_in_ctx(advised):
    def forward(ctx, x):
        y = x.exp()
        ctx.save_for_backward(y)
        ctx.y = y.detach()
        return y

    def backward(ctx, g):
        return g * (ctx.saved_tensors[0] if advised else ctx.y)

    f = classic(forward, backward)
    return (lambda x: f(x).clone()) if advised else f


@case("output_in_use", "in_place")
def exponential(advised):
    return lambda x: x.exp().clone() if advised else x.exp()


@case("no_rule", "reverse")
def no_backward(advised):
    return (
        sine().apply
        if advised
        else classic(lambda c, x: x.sin(), torch.autograd.Function.backward)
    )


@case("no_forward_rule", "forward")
def only_a_vjp(advised):
    attach = with_jvp if advised else with_vjp
    return in_jax(attach(jnp.sin, lambda t, x: t * jnp.cos(x)))


@case("compiled_jvp", "jit", compile="aot_eager")
def jvp_compiled(advised):
    rule = torch.compiler.allow_in_graph(sine()) if advised else sine()
    return lambda x: rule.apply(x)


@case("older_style", "vmap")
def context_in_forward(advised):
    return (
        sine().apply
        if advised
        else classic(lambda c, x: 2 * x, lambda c, g: 2 * g)
    )


@case("no_vmap_rule", "vmap")
def no_method(advised):
    method = "sequential" if advised else None
    return in_jax(
        with_jvp(
            lambda x: outside(np.sin, x, method), lambda t, x: t * jnp.cos(x)
        )
    )


@case("loop", "reverse")
def iterated(advised):
    def f(x):
        if advised:
            return jax.lax.scan(lambda z, _: (jnp.sin(z), None), x, length=2)[
                0
            ]
        step = lambda s: (s[0] + 1, jnp.sin(s[1]))  # noqa: E731
        return jax.lax.while_loop(lambda s: s[0] < 2, step, (0, x))[1]

    return in_jax(jax.jit(f))


@case("concrete", "vmap")
def branch(advised):
    if advised:
        return lambda x: torch.where(x[0] > 0, x, -x)
    return lambda x: x if x[0] > 0 else -x


@case("kink", "reverse")
def corner(advised):
    return lambda x: (x - 2 + advised / 2).abs()


@case("edge", "reverse")
def boundary(advised):
    return lambda x: (2 + advised - x) ** 1.5


@case("noise", "reverse", advice={"tolerance": 1e-2})
def noisy(advised):
    return sine(forward=lambda x: x.sin() + 1e-4 * (1e15 * x).sin()).apply


@case("precision", "reverse")
def drowned(advised):
    def f(x):
        if x.dtype != dtype:
            raise TypeError("one dtype only")
        return 1e6 + x / 10

    dtype = torch.float64 if advised else torch.float32
    return f, (torch.tensor(V, dtype=dtype),)


@case("random", "reverse")
def own_generator(advised):
    rng = np.random.default_rng(0)
    f = lambda x, rng=rng: x * rng.random()  # noqa: E731
    return f, (torch.tensor(V), *[rng] * advised)


@case("first_order", "reverse_over_reverse")
def wrong_from_the_start(advised):
    return sine(None if advised else lambda g, x: g).apply


@case("first_order_only", "reverse_over_reverse", order=1, advice={"order": 2})
def not_asked(advised):
    return torch.sin


@case("not_requested", "jit", advice={"compile": "aot_eager"})
def not_compiled(advised):
    return torch.sin


@case("upstream_once", "reverse_over_reverse")
def once(advised):
    rule = sine()
    if not advised:
        rule.backward = staticmethod(once_differentiable(rule.backward))
    return lambda x: rule.apply(x) * x


def operator(name):
    @torch.library.custom_op(f"causes::{name}", mutates_args=())
    def op(x: torch.Tensor) -> torch.Tensor:
        return x.sin()

    op.register_fake(torch.empty_like)
    rule = sine()
    op.register_autograd(
        rule.backward,
        setup_context=lambda ctx, inputs, output: ctx.save_for_backward(
            *inputs
        ),
    )
    return op


@case("upstream_operator", "forward")
def bare_operator(advised):
    op = operator("wrapped" if advised else "bare")
    return sine(forward=lambda x: op(x)).apply if advised else op


class Opaque(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x):
        return x.detach().sin()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(*inputs)

    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[0].cos()


@torch.compiler.allow_in_graph
class Allowed(Opaque):
    pass


@case("upstream_compile", "jit", compile="aot_eager")
def compiled_transformation(advised):
    return (
        (lambda x: Allowed.apply(x)) if advised else lambda x: Opaque.apply(x)
    )


@case("second_formula", "reverse_over_reverse")
def wrong_inner_rule(advised):
    slope = sine(
        lambda g, x: (-1 if advised else 2) * g * x.sin(),
        forward=lambda x: x.cos(),
    )
    slope.jvp = torch.autograd.Function.jvp
    return sine(lambda g, x: g * slope.apply(x)).apply


@case("half_only", "reverse")
def another_path_in_half(advised):
    def backward(g, x):
        is_off = x.dtype == torch.bfloat16 and not advised
        return g * x.cos() * (1.1 if is_off else 1)

    return sine(backward).apply, (torch.tensor(V).bfloat16(),)


@case("not_transposable", "reverse")
def tangent_under_custom_vmap(advised):
    double = jax.custom_batching.sequential_vmap(lambda t: 2 * t)
    attach = with_vjp if advised else with_jvp
    return in_jax(attach(lambda x: 2 * x, lambda t, x: double(t)))


def call(make, advised, options):
    made = make(advised)
    f, args = (
        made
        if isinstance(made, tuple)
        else (made, (torch.tensor(V).double(),))
    )
    return check_rule(f, args, **options)


@pytest.mark.parametrize("name", CASES)
def test_the_cause_is_named_and_its_advice_leads_to_a_right_rule(name):
    cause, check, make, options = CASES[name]
    options = dict(options, explore=check in ("gradient_dtype", "in_place"))
    advice, then = options.pop("advice", {}), options.pop("then", "pass")
    report = call(make, False, options)
    assert report.findings[check].cause == cause, str(report)
    advised = call(make, True, options | advice)
    advised.assert_ok()
    assert advised.status[check] == then, str(advised)


# Nothing in the rule can change these: what passes instead, if anything.
LIMITS = {
    "upstream_built_in": (
        lambda x: torch.linalg.solve(
            x.diag() + 3 * x.new_ones(3, 3).triu(), x
        ),
        "vmap_hessian",
        "reverse_over_reverse",
    ),
    "not_implemented": (
        lambda x: torch.special.zeta(2, x + 2).histc(2) * x[0],
        "forward",
        "reverse",
    ),
    "low_precision": (
        lambda x: x.float().sin().double(),
        "reverse",
        "reverse",
    ),
    "upstream_point": (torch.sinc, "values", "reverse"),
    "by_design": (
        lambda x: torch.distributions.Gamma(x.exp(), 1).rsample(),
        "reverse",
        "reverse",
    ),
    "not_replayed": (torch.nn.functional.dropout, "vmap", "reverse"),
    "not_applicable": (torch.sin, "integers", "values"),
    "no_other_point": (
        lambda x: (0.01 - (x - x.new_tensor(V)) ** 2).log(),
        "values",
        "reverse",
    ),
    "no_strides": (in_jax(jnp.sin), "strides", "reverse"),
    "upstream_sum": (
        in_jax(lambda w, rows: w[rows], jnp.array([0, 1, 1, 2])),
        "long_sum",
        "reverse",
    ),
}


@pytest.mark.parametrize("cause", LIMITS)
def test_a_limit_is_named_and_is_no_fault(cause):
    made, check, instead = LIMITS[cause]
    report = call(
        lambda _: made,
        False,
        {"require": instead, "explore": cause != "no_strides"},
    )
    report.assert_ok()
    assert report.findings[check].cause == cause, str(report)


@pytest.mark.parametrize(
    ("jvp", "check", "cause"),
    [
        (lambda g, x: g * x.sin(), "forward", "forward_formula"),
        (
            lambda g, x: g * x.detach().cos(),
            "forward_over_forward",
            "cut_graph",
        ),
    ],
)
def test_a_wrong_jvp_under_nestable_is_the_rules_fault(jvp, check, cause):
    found = call(lambda _: nestable(sine(jvp=jvp)).apply, False, {}).findings
    assert (found[check].status, found[check].cause) == ("fail", cause)


def test_every_cause_has_a_test(root):
    files = "hidden_faults", "conditions", "kernels", "ranks"
    elsewhere = "".join(
        (root / f"tests/check/test_{name}.py").read_text("utf-8")
        for name in files
    )
    tested = {cause for cause, *_ in CASES.values()} | set(LIMITS)
    assert {
        c for c in Cause if not re.search(rf'[,=]\s+"{c}"', elsewhere)
    } <= tested


def test_a_near_miss_gives_its_digits():
    report = call(
        lambda _: sine(lambda g, x: g * x.cos() * 1.000004).apply, False, {}
    )
    assert report.findings["reverse"].digits == 5
    assert "agrees to 5 digits" in " ".join(str(report).split())
    assert "formula" not in str(report)
