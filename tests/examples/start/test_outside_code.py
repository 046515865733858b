"""What the templates make of a solver, a simulator or SciPy that fails."""

import mpmath
import numpy as np
import pytest
from scipy import linalg

MATRIX = np.array([[2.0, 0.5, 0.1], [-1.0, 3.0, 0.7], [0.3, -0.4, 1.5]])
B = np.array([1.0, -2.0, 0.5])


@pytest.fixture(scope="module")
def solver(copy):
    return copy("solve")


def fails(call, *args):
    """Say whether a call raises, or gives only NaN where it cannot."""
    try:
        return np.isnan(call(*args).tolist()).all()
    except ValueError as error:
        return "singular" in str(error)


def test_one_factorisation_serves_every_derivative(framework, solver):
    a, b = framework.array(MATRIX), framework.array(B)
    solver.cached.cache_clear()

    def loss(a):
        return (solver.f(a, b) ** 3).sum()

    framework.runs[-1](framework.hessian(loss))(a).tolist()
    framework.vmap(lambda b: solver.f(a, b))(a).tolist()
    counts = solver.cached.cache_info()
    assert counts.misses == 1 < counts.hits


def test_a_changed_matrix_is_factored_again(framework, solver, close):
    for a in MATRIX, MATRIX.T, MATRIX + 1e-9:
        z = solver.f(framework.array(a), framework.array(B))
        close(z, linalg.solve(a, B))


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_singular_system_is_refused(framework, solver, dtype):
    rng = np.random.default_rng(0)
    thin = [
        rng.normal(size=(3, 2)) @ rng.normal(size=(2, 3)) for _ in range(20)
    ]
    block = linalg.block_diag([[0.1, 0.7], [0.3, 2.1]], 1)
    for a in *thin, block, np.ones((3, 3)), np.arange(1, 10).reshape(3, 3):
        with pytest.raises(ValueError, match="singular"):
            solver.f(framework.array(a, dtype), framework.array(B, dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_badly_scaled_system_is_solved(framework, solver, close, dtype):
    scales, z = np.array([1e9, 1, 1e-9]), linalg.solve(MATRIX, B)
    for a, b, expected in (
        (scales[:, None] * MATRIX, scales * B, z),
        (MATRIX * scales, B, z / scales),
        (MATRIX, 0 * B, 0 * z),
    ):
        found = solver.f(framework.array(a, dtype), framework.array(b, dtype))
        close(found, expected, atol=0, rtol=1e-5)


def test_a_batch_of_matrices_needs_vmap(framework, solver, close):
    batch = np.stack([MATRIX, MATRIX.T, MATRIX + 1])
    a, b = framework.array(batch), framework.array(MATRIX)
    with pytest.raises(ValueError, match="vmap"):
        solver.f(a, b)
    found = framework.grad(lambda b: framework.vmap(solver.f)(a, b).sum())(b)
    close(found, np.linalg.inv(batch).sum(1))


def test_a_solver_is_judged_entry_by_entry(framework, copy):
    edits = "def solve(a, b): return linalg.solve(a, b) * [1, 1.1]"
    a, b = framework.array(np.eye(2)), framework.array([1e6, 1e-3])
    with pytest.raises(ValueError, match="stops too early"):
        copy("solve", edits).f(a, b)


def test_a_wrong_transposed_solver_gives_no_gradient(framework, copy):
    f = copy("solve", "def solve_transposed(a, b): return solve(a, b)").f
    a, b = framework.array(MATRIX), framework.array(B)
    assert fails(framework.grad(lambda b: f(a, b).sum()), b)


@pytest.mark.parametrize(
    ("equation", "found", "p"),
    [
        ("z**2 + p", "p", [1.0, 2.0]),  # has no root
        ("z - p", "p * [1, 1.1]", [1e6, 1e-6]),  # one small entry is wrong
        ("1e-20 * (z - p)", "2 * p", [1.0, 2.0]),  # the residual is small
        ("z.sum() * p - p", "0 * p + 0.5", [0.1, 0.7]),  # has a line of roots
    ],
)
def test_a_false_root_is_refused(framework, copy, equation, found, p):
    edits = f"""
def residual(z, p): return {equation}
def find_root(p): return {found}
"""
    f, p = copy("root", edits).f, framework.array(p)
    with pytest.raises(ValueError, match="no root"):
        f(p)
    assert fails(framework.runs[-1](framework.jacrev(f)), p)


def test_a_root_takes_any_scale_but_no_batch(framework, copy, close):
    template = copy("root")
    for scale in 0, 1e-12, 1, 1e3:
        p = framework.array(scale * B)
        close(template.residual(template.f(p), p), 0 * B, atol=1e-11 * scale)
    with pytest.raises(ValueError, match="vmap"):
        template.f(framework.array(MATRIX))


@pytest.mark.parametrize("framework", ["torch"], indirect=True)
def test_two_simulators_do_not_replace_each_other(framework, copy, close):
    p = framework.array([0.1, 0.3])
    first = copy("adjoint", module="first").f
    expected = first(p)
    copy("adjoint", "def simulate(p): return np.zeros(20)", "second")
    close(first(p), expected)


@pytest.mark.parametrize("framework", ["torch"], indirect=True)
def test_a_simulator_refuses_a_second_backward_pass(framework, copy):
    torch, p = framework.xp, framework.array([0.1, 0.3]).requires_grad_()
    loss = copy("adjoint").f(p).sum() + (p**3).sum()
    (gradient,) = torch.autograd.grad(loss, p, create_graph=True)
    with pytest.raises(NotImplementedError, match="second derivative"):
        torch.autograd.grad(gradient.sum(), p)


def test_a_complex_result_is_not_cut_to_its_real_part(framework, copy):
    f = copy("scipy", "f = wrap(special.lambertw, None)").f
    with pytest.raises(Exception, match="complex128"):
        f(framework.array([-1.0])).tolist()


def test_a_missing_partial_is_right_at_any_scale(framework, copy, close):
    a, x = [1e-4, 0.3, 1.7, 300.0], [1e-6, 2.0, 1e-30, 310.0]
    expected = [
        float(mpmath.diff(lambda t, x=x: mpmath.gammainc(t, 0, x, True), a))
        for a, x in zip(a, x, strict=True)
    ]
    f, x = copy("partials").f, framework.array(x)
    found = framework.grad(lambda a: f(a, x).sum())(framework.array(a))
    close(found, np.array(expected), atol=0, rtol=1e-6)


def test_differences_refuse_a_jump_and_spare_a_fixed_argument(framework, copy):
    edits = """
def value(a, x): return np.floor(a) * x
def in_x(a, x, y): return xp.floor(a)
"""
    f, two = copy("partials", edits).f, framework.array(2.0)
    for mode in framework.jacrev, framework.jacfwd:
        assert mode(f, 1)(two, two) == 2
        with pytest.raises(Exception, match="do not settle"):
            mode(f, 0)(two, two).tolist()
