"""Every template's copy, as it is and with a reader's own function put in."""

from itertools import product

import numpy as np
import pytest
from jax import lax

from adbook import check_rule

torch_only = pytest.mark.parametrize("framework", ["torch"], indirect=True)

# What a reader writes in place of the marked lines. Then `mine` takes a vector
# through the template, and `plain` computes the same with no rule. Autodiff
# gets a wrong derivative through a bisection, and cannot enter NumPy.
EDITS = {
    "formula": """
def value(x):
    y = 0 * x
    for k in range(50):
        y = y + xp.sign(x - y - y**3) * xp.abs(x) * 0.5**k
    return y
def slope(x, y): return 1 / (1 + 3 * y**2)
def mine(x): return f(x)
def plain(x): return 2 / 3**0.5 * xp.sinh(xp.arcsinh(27**0.5 / 2 * x) / 3)
""",
    "scipy": """
f = wrap(lambda x: special.spherical_jn(0, x), lambda x, y: -g(x))
g = wrap(lambda x: special.spherical_jn(1, x), lambda x, y: f(x) - 2 * y / x)
def mine(x): return f(x)
def plain(x): return xp.sin(x) / x
""",
    "solve": """
def product(a, z): return 3 * a * z - xp.roll(z, 1)
def factor(a): return linalg.inv(3 * np.diag(a) - np.roll(np.eye(3), 1, 0))
def solve(a, b): return factors(a) @ b
def solve_transposed(a, b): return b @ factors(a)
def mine(x): return f(x, x * x)
def plain(x):
    u, v = xp.roll(x, 1), xp.roll(x, 2)
    return (9 * u * v * x**2 + 3 * v * u**2 + v**2) / (27 * x * u * v - 1)
""",
    "root": """
def residual(z, p):
    return xp.stack([z[0] * z[1] - p[0], z[1]**2 - p[1:].sum()])
def find_root(p):
    z = optimize.brentq(lambda z: z * z - p[1:].sum(), 0, 9, xtol=1e-15)
    return np.array([p[0] / z, z])
def root_shape(p): return (2,)
def mine(x): return f(x)
def plain(x): return xp.stack([x[0], x[1:].sum()]) / x[1:].sum() ** 0.5
""",
    "surrogate": """
def value(x): return (xp.exp(x) - xp.exp(-x)) / 2
def surrogate(x): return xp.sinh(x)
def mine(x): return f(x)
def plain(x): return xp.sinh(x)
""",
    "layer": """
def value(x, w): return xp.arctan(x * w).cumsum(0)
def tangent(x, w, y, x_dot, w_dot):
    return ((x_dot * w + x * w_dot) / (1 + (x * w) ** 2)).cumsum(0)
def mine(x):
    if xp.__name__ != "torch":
        return layer({"w": x[0]}, x)
    return xp.func.functional_call(Layer(xp.ones(())), {"w": x[0]}, x)
def plain(x): return value(x, x[0])
""",
    "adjoint": """
def simulate(p): return np.cumprod(p)[1:]
def adjoint(p, y_bar):
    return np.cumsum((np.r_[0, y_bar] * np.cumprod(p))[::-1])[::-1] / p
def output_shape(p): return (len(p) - 1,)
def mine(x): return f(x)
def plain(x): return xp.stack([x[0] * x[1], x[0] * x[1] * x[2]])
""",
    "partials": """
def value(a, x): return special.boxcox(x, a)
def in_x(a, x, y): return x ** (a - 1)
def mine(x): return f(x[0], x)
def plain(x): return (x ** x[0] - 1) / x[0]
""",
    "settings": """
def value(inputs, power):
    a, b = inputs
    return a**power / b, xp.hypot(a, b), (a * b).sum()
def tangent(inputs, outputs, power, dots):
    (a, b), (y, r, _), (u, v) = inputs, outputs, dots
    y_dot = y * (power * u / a - v / b)
    return y_dot, (a * u + b * v) / r, (u * b + a * v).sum()
def mine(x): return sum(f(x, x[1], setting=3)[::2])
def plain(x): return sum(value((x, x[1]), 3)[::2])
""",
}
POINT = [0.7, 1.3, 2.1]


@pytest.fixture(scope="module", params=EDITS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def edited(copy, name):
    return copy(name, EDITS[name])


@pytest.fixture
def agree(framework, edited, name, close):
    """Compare a transformation of the template with that of its plain twin."""

    def agree(transform):
        def both(x):
            return transform(edited.mine)(x), transform(edited.plain)(x)

        found = framework.runs[-1](both)(framework.array(POINT))
        close(*found, atol=1e-6 if name == "partials" else 1e-10)

    return agree


LONGEST = ("jax", "partials"), ("jax", "settings")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("framework", "template"),
    [
        pytest.param(*c, marks=[pytest.mark.exhaustive] * (c in LONGEST))
        for c in product(["torch", "jax"], EDITS)
    ],
    indirect=["framework"],
    scope="module",
)
def test_a_copy_runs_and_passes_its_check(copy, template, capsys):
    copy(template, module="__main__")
    assert "grad:" in capsys.readouterr().out


@pytest.mark.slow
def test_the_pytest_file_passes(copy):
    found = vars(copy("settings_tests"))
    tests = [f for name, f in found.items() if name.startswith("test_")]
    assert len(tests) == 3
    for test in tests:
        test()


def test_batches_are_right_inside_and_outside_a_gradient(framework, agree):
    xp, vmap, jacrev = framework.xp, framework.vmap, framework.jacrev

    def transform(f):
        def run(x):
            xs = xp.stack([x, x * x], 1)
            inside = jacrev(vmap(f, 1))(xs)
            return f(x), inside, vmap(jacrev(f), 1)(xs)

        return run

    agree(transform)


@pytest.mark.parametrize("framework", ["jax"], indirect=True)
def test_a_hessian_through_scan_keeps_the_rule(framework, name, agree):
    def transform(f):
        def loss(x):
            return (lax.map(f, x[None]) ** 2).sum()

        return framework.jacrev(framework.grad(loss))

    if name == "adjoint":
        with pytest.raises(NotImplementedError, match="finite differences"):
            agree(transform)
    else:
        agree(transform)


@pytest.mark.parametrize(
    "order",
    [
        "jacfwd jacfwd",
        *(
            pytest.param(order, marks=pytest.mark.exhaustive)
            for order in (
                "jacrev jacfwd",
                "jacfwd jacrev",
                "jacrev jacrev",
                "jacfwd vmap jacfwd",
                "vmap jacfwd jacrev",
            )
        ),
    ],
)
def test_nested_derivatives_are_right_or_refused(
    framework, name, agree, order
):
    def transform(f):
        for step in reversed(order.split()):
            f = getattr(framework, step)(f)
        if "vmap" in order:
            return lambda x: f(framework.xp.stack([x, x + 1]))
        return f

    if name == "adjoint":
        with pytest.raises(NotImplementedError, match="finite differences"):
            agree(transform)
    else:
        agree(transform)


@pytest.mark.parametrize(
    "dtype",
    [
        "int32",
        "bfloat16",
        pytest.param("float16", marks=pytest.mark.exhaustive),
    ],
)
def test_integers_and_half_precision_are_right(framework, edited, dtype):
    xp, x = framework.xp, framework.array([1.0, 3.0, 2.0])
    dtype = getattr(xp, dtype)
    given = x.to(dtype) if framework.name == "torch" else x.astype(dtype)
    whole, run = "int" in str(dtype), framework.runs[-1]
    pairs = [(run(edited.mine)(given), run(edited.plain)(x))]
    if not whole:
        assert pairs[0][0].dtype == dtype
        mine, plain = map(framework.jacrev, (edited.mine, edited.plain))
        pairs.append((run(mine)(given), run(plain)(x)))
    for found, expected in pairs:
        error = 1e-6 if whole else 4 * float(xp.finfo(dtype).eps)
        size = float(abs(expected).max())
        np.testing.assert_allclose(
            found.tolist(), expected.tolist(), 0, error * size
        )


def test_complex_numbers_are_refused(framework, edited):
    with pytest.raises(TypeError, match="real"):
        edited.mine(framework.array([1j, 2, 3]))


@torch_only
def test_dual_tensors_are_right_or_refused(framework, name, agree):
    ad = framework.xp.autograd.forward_ad

    def transform(f):
        def run(x):
            with ad.dual_level():
                return ad.unpack_dual(f(ad.make_dual(x, x.cos()))).tangent

        return run

    if name == "adjoint":
        with pytest.raises(NotImplementedError, match="forward mode"):
            agree(transform)
    else:
        agree(transform)


@torch_only
@pytest.mark.exhaustive
def test_a_template_compiles_as_the_page_says(framework, copy, name, close):
    torch, template = framework.xp, copy(name)
    x, w = framework.array([0.4, 0.3]), framework.array([[1.0, 2], [-3, 0.5]])
    f = {
        "solve": lambda x: template.f(w, x),
        "partials": lambda x: template.f(x, x + 1),
        "settings": lambda x: template.f(x, x, w, setting=0.3)[0],
    }.get(name) or (template.Layer(w) if name == "layer" else template.f)
    is_whole = name not in ("scipy", "solve", "root", "partials")

    def loss(x):
        return f(x).sin().sum()

    def compiled(g):
        torch.compiler.reset()
        return torch.compile(g, backend="aot_eager", fullgraph=is_whole)

    gradient = framework.grad(loss)
    close(framework.backward(compiled(loss))(x)[0], gradient(x))
    close(compiled(gradient)(x), gradient(x))
    second = framework.vmap(gradient) if name == "adjoint" else None
    g, at = (second, w.abs() / 9) if second else (framework.hessian(loss), x)
    close(compiled(g)(at), g(at))


def test_a_wrong_slope_stops_the_template(copy):
    with pytest.raises(AssertionError, match="WRONG"):
        copy("formula", "def slope(x, y): return y", "__main__")


def test_what_a_loop_rules_out_raises(framework, copy):
    edits = """
def value(x):
    y = 0 * x
    # Relative, since exploring tries values where 1e-14 is below rounding.
    eps = xp.finfo(x.dtype).eps
    while (xp.abs(y + y**3 - x) > 16 * eps * xp.abs(x)).any():
        y = y - (y + y**3 - x) / (1 + 3 * y**2)
    return y
def slope(x, y): return 1 / (1 + 3 * y**2)
"""
    report = check_rule(copy("formula", edits).f, (framework.array(POINT),))
    report.assert_ok()
    assert report.status["vmap"] == "unsupported"


@pytest.mark.slow
def test_the_layer_takes_a_value_computed_by_scipy(framework, copy):
    call = {
        "torch": "x.new_tensor(mine(x.numpy(force=True), "
        "w.numpy(force=True)))",
        "jax": 'jax.pure_callback(mine, x, x, w, vmap_method="sequential")',
    }[framework.name]
    edits = f"""
def mine(x, w): return special.softmax(np.array(x) * np.array(w), -1)
def value(x, w): return {call}
def tangent(x, w, y, x_dot, w_dot):
    z_dot = x_dot * w + x * w_dot
    return y * (z_dot - (y * z_dot).sum(-1)[:, None])
"""
    copy("layer", edits, "__main__")


def test_a_setting_that_is_an_array_is_refused(framework, copy):
    x = framework.array([[1.0]])
    with pytest.raises(TypeError, match="no derivative"):
        copy("settings").f(x, x, x, setting=x)
