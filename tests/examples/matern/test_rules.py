"""Both frameworks' rules, against mpmath and closed forms.

bessel_k.csv was computed for this book with mpmath, at 50 digits.
"""

from functools import cache
from pathlib import Path
from types import SimpleNamespace

import jax
import mpmath as mp
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from adbook.examples.matern.data import distinct_distances, load_meuse
from adbook.examples.matern.reference import k_derivative

ORDERS = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
NAMES = ["bessel_k", "matern_correlation"]


@pytest.fixture(scope="module")
def fw(framework):
    names = {}
    for part in ("scipy", "model", "rules"):
        names |= vars(framework.module("matern", part))
    return SimpleNamespace(**names | vars(framework))


def derivative(fw, f, i, j):
    for argument in [0] * i + [1] * j:
        f = fw.grad(f, argument)
    return lambda *args: np.asarray(fw.vmap(f)(*map(fw.array, args)))


def mp_correlation(nu, u):
    return 2 * (u / 2) ** nu / mp.gamma(nu) * mp.besselk(nu, u)


@cache
def exact(f, nu, x, order):
    with mp.workdps(30):
        return float(mp.diff(f, (nu, x), order, h=mp.mpf("1e-12")))


@pytest.mark.parametrize("name", ["bessel_k", "scipy_k"])
def test_k_matches_the_reference_table(fw, name):
    path = Path(__file__).with_name("bessel_k.csv")
    nu, x, *columns = np.loadtxt(path, delimiter=",", skiprows=1).T
    orders = [(0, 0), (0, 1), (1, 0), (2, 0)]
    for order, column in zip(orders, columns, strict=True):
        found = derivative(fw, getattr(fw, name), *order)(nu, x)
        assert_allclose(found, column, rtol=1e-12)


@pytest.mark.parametrize("order", ORDERS)
def test_k_matches_mpmath_to_the_edges_of_its_domain(fw, order):
    nu = np.repeat([1e-6, 2.3, 29.9, 49.9], 3)
    x = np.tile([1e-3, 9.0, 500.0], 4)
    expected = [exact(mp.besselk, *p, order) for p in zip(nu, x, strict=True)]
    found = derivative(fw, fw.bessel_k, *order)(nu, x)
    assert_allclose(found, expected, rtol=1e-12)


@given(nu=st.floats(0, 50), power=st.floats(-2.99, 2.69))
def test_k_matches_mpmath_anywhere(fw, nu, power):
    nu = round(nu, 6)
    found = float(fw.bessel_k(fw.array(nu), 10**power))
    assert_allclose(found, float(mp.besselk(nu, 10**power)), rtol=1e-12)


@pytest.mark.parametrize("order", ORDERS)
def test_correlation_matches_mpmath_at_half_integers_too(fw, order):
    nu = np.repeat([0.1, 0.5, 1.5, 49.9], 3)
    u = np.tile([1e-3, 0.7, 40.0], 4)
    points = zip(nu, u, strict=True)
    expected = [exact(mp_correlation, *p, order) for p in points]
    found = derivative(fw, fw.matern_correlation, *order)(nu, u)
    assert_allclose(found, expected, rtol=1e-11, atol=1e-12)


@pytest.mark.slow
def test_correlation_is_right_from_tiny_to_huge_distances(fw):
    u = np.array([1e-307, 1e-300, 1e-30, 1e-8, 1.0, 600.0, 1e4, 1e300])
    for nu in (0.1, 0.5, 1.0, 2.5, 50.0):
        r = np.array([mp_correlation(nu, mp.mpf(v)) for v in u])
        ratio = [mp.besselk(nu - 1, v) / mp.besselk(nu, v) for v in u]
        found = fw.matern_correlation(nu, fw.array(u))
        assert_allclose(found, r.astype(float), rtol=1e-12)
        slope = derivative(fw, fw.matern_correlation, 0, 1)(0 * u + nu, u)
        assert_allclose(slope, (-r * ratio).astype(float), 1e-11, 1e-290)


def test_derivatives_at_zero_follow_the_convention(fw):
    nu, u = np.array([0.3, 0.5, 3.0]), np.zeros(3)
    found = [derivative(fw, fw.matern_correlation, *o)(nu, u) for o in ORDERS]
    assert_allclose(found, [[1] * 3, *[[0] * 3] * 4, [0, 0, -0.25]])


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_either_argument_can_be_batched_alone(fw, name):
    f, nu, x = getattr(fw, name), fw.array([0.5, 2.2]), fw.array([0.3, 1, 4])
    assert_allclose(fw.vmap(f, (0, None))(nu, x), f(nu[:, None], x))
    assert_allclose(fw.vmap(f, (None, 0))(nu, x), f(nu, x[:, None]))
    assert f(1.5, x[:0]).shape == (0,)


@pytest.mark.parametrize("name", NAMES)
def test_float32_stays_float32(enable_x64, fw, name):
    f, x = getattr(fw, name), np.array([0.002, 1.0, 50.0])
    with enable_x64(False):
        found = np.asarray(f(1.7, fw.array(x.astype("float32"))))
    assert found.dtype == np.float32
    assert_allclose(found, f(1.7, fw.array(x)), rtol=3e-5)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("bad", [(51.0, 1.0), (1.0, -1.0), (np.nan, 1.0)])
def test_bad_input_raises_or_gives_nan_when_traced(fw, name, bad):
    f = getattr(fw, name)
    for g in (f, fw.grad(f)):
        with pytest.raises(ValueError, match=f"{name} needs"):
            g(*map(fw.array, bad))
    for order in ORDERS:
        found = derivative(fw, f, *order)([bad[0], 1.0], [bad[1], 1.0])
        assert np.isnan(found).tolist() == [True, False]


def test_forward_mode_goes_over_vmap(fw):
    x = np.array([1.0, 2.0])
    f = fw.vmap(lambda x: fw.bessel_k(0.5, x))
    slope = -np.sqrt(np.pi / (2 * x)) * np.exp(-x) * (1 + 0.5 / x)
    assert_allclose(fw.jacfwd(f)(fw.array(x)), np.diag(slope), rtol=1e-12)


def test_forward_mode_nests_through_scipy(fw):
    f = fw.jacfwd(fw.jacfwd(fw.scipy_k), 1)
    found = fw.runs[-1](f)(fw.array(1.2), fw.array(0.7))
    assert_allclose(found, exact(mp.besselk, 1.2, 0.7, (1, 1)), rtol=1e-12)


def test_scipy_correlation_refuses_a_negative_order(fw):
    nu, u = fw.array([-0.5, 0.5]), fw.array(0.7)
    with pytest.raises(ValueError, match="nu > 0"):
        fw.scipy_correlation(nu, u)
    found = fw.vmap(fw.scipy_correlation, (0, None))(nu, u)
    assert_allclose(found, [np.nan, np.exp(-0.7)])


def test_the_family_takes_integers():
    expected = exact(mp.besselk, 1, 2, (1, 0))
    assert_allclose(k_derivative(1, np.array(1), np.array(2)), expected)


def test_a_site_given_twice_without_a_nugget_is_refused(fw):
    sites = np.array([[0.0, 0], [1, 0], [0, 0]])
    args = [0, 0.7, 1, 1.5, 0], *distinct_distances(sites), [0.1, 0.2, 0.3]
    with pytest.raises(ValueError, match="definite"):
        fw.log_likelihood(*map(fw.array, args))


def test_torch_allocates_the_shared_matrix_once():
    from adbook.examples.matern.torch_rules import matern_correlation

    u = torch.linspace(0.07, 7, 10_000, dtype=torch.float64)
    with torch.profiler.profile(profile_memory=True) as profile:
        matern_correlation(1.2, u)
    sizes = [event.self_cpu_memory_usage for event in profile.events()]
    assert sum(size > 10 * u.nbytes for size in sizes) == 1


def test_third_order_is_refused(fw):
    with pytest.raises(NotImplementedError, match="order 2"):
        derivative(fw, fw.bessel_k, 3, 0)([1.0], [1.0])


@pytest.mark.slow
def test_meuse_estimates_and_standard_errors(fw):
    sites, z = load_meuse()
    data = [fw.array(v) for v in (*distinct_distances(sites), z)]

    def loss(theta):
        return -fw.log_likelihood(theta, *data)

    jit = fw.runs[-1]
    gradient = fw.grad(loss)
    value, slope = jit(loss), jit(gradient)
    fit = minimize(
        lambda t: float(value(fw.array(t))),
        [6.0, 1.0, 0.5, 1.0, 0.1],
        jac=lambda t: np.asarray(slope(fw.array(t))),
        bounds=[(0, 10), (0.01, 10), (0.01, 10), (0.1, 50), (0.01, 1)],
        tol=1e-13,
    )
    hessian = np.asarray(jit(fw.jacfwd(gradient))(fw.array(fit.x)))
    errors = np.sqrt(np.linalg.inv(hessian).diagonal())
    estimates = [6.565106, 1.610728, 0.594717, 1.192841, 0.088569]
    assert_allclose(fit.x, estimates, rtol=5e-5)
    expected = [0.755193, 1.400719, 0.549775, 0.666036, 0.025145]
    assert_allclose(errors, expected, rtol=5e-5)


def test_torch_compiles_whole_with_a_python_order():
    from adbook.examples.matern.torch_rules import matern_correlation

    f = torch.compile(matern_correlation, fullgraph=True, backend="aot_eager")
    u = torch.tensor([0.5, 2.0, -1.0], requires_grad=True)
    y = f(0.5, u)
    y.sum().backward()
    expected = np.exp([-0.5, -2.0, np.nan])
    assert_allclose(y.detach(), expected, rtol=1e-6)
    assert_allclose(u.grad, -expected, rtol=1e-6)


@pytest.mark.parametrize("name", ["bessel_k", "scipy_k"])
def test_an_integer_argument_is_not_truncated(fw, name):
    found = getattr(fw, name)(fw.array(0.5), fw.array([1, 2]))
    x = np.array([1.0, 2.0])
    assert_allclose(found, np.sqrt(np.pi / (2 * x)) * np.exp(-x), rtol=1e-6)


# K overflows float32 at the first two, and its factor at the third.
BEYOND_FLOAT32 = [(20.0, 0.01), (50.0, 0.001), (50.0, 400.0)]


@pytest.mark.parametrize("point", BEYOND_FLOAT32)
def test_scipy_correlation_is_right_where_float32_overflows(fw, point):
    point = np.float32(point)
    f, args = fw.scipy_correlation, [fw.array(v) for v in point]
    found = [np.asarray(v) for v in (f(*args), *fw.backward(f)(*args))]
    assert {v.dtype.name for v in found} == {"float32"}
    expected = [exact(mp_correlation, *point.tolist(), o) for o in ORDERS[:3]]
    assert_allclose(found, expected, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("framework", ["jax"], indirect=True)
def test_without_64_bit_mode_scipy_correlation_is_right_or_says_why(
    enable_x64, fw
):
    both = jax.jit(jax.value_and_grad(fw.scipy_correlation, 1))
    with enable_x64(False):
        for point in BEYOND_FLOAT32:
            with pytest.raises(Exception, match="jax_enable_x64"):
                jax.block_until_ready(both(*point))
        found = both(1.5, 0.7)
    assert_allclose(found, np.exp(-0.7) * np.array([1.7, -0.7]), rtol=1e-5)


def test_scipy_correlation_does_not_round_a_python_order(fw):
    found = float(fw.scipy_correlation(1.2, fw.array(0.7)))
    assert_allclose(found, exact(mp_correlation, 1.2, 0.7, (0, 0)), 1e-13)
