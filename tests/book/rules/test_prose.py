"""The appendix's definitions, and the limits that its entries state."""

import numpy as np
import pytest
from scipy import linalg, special

from adbook.book.rules.entries import ENTRIES
from adbook.book.rules.formulas import FUNCTIONS, run
from adbook.examples.contract import normal

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def reverse(key, **values):
    entry = ENTRIES[key]
    for formulas in (entry.value, entry.shared, entry.vjp):
        values = run(formulas, values)
    return values


def test_helpers_are_what_the_text_defines():
    a, e, wide, u, v = normal((3, 3), (3, 3), (2, 3), (4,), (2,))
    f, close = FUNCTIONS, np.testing.assert_allclose
    conv = np.zeros(5)
    for i, j in np.ndindex(4, 2):
        conv[i + j] += u[i] * v[j]
    close(f["conv"](u, v), conv)
    close(f["corr"](u, v), [u[i : i + 2] @ v for i in range(3)])
    close(f["scatter"]([1.0, 2, 4], [2, 0, 2], 4), [2, 0, 5, 0])
    close(f["Phi"](np.array([[2, 3], [4, 6]])), [[1, 0], [4, 3]])
    close(
        f["dexpm"](a, e), linalg.expm(np.block([[a, e], [0 * a, a]]))[:3, 3:]
    )
    p = f["lyap"](a / 4, e)
    close(p, a @ p @ a.T / 16 + e)
    lam, vectors = f["eigh"](f["sym"](a))
    close(vectors * lam @ vectors.T, (a + a.T) / 2)
    left, s, right = f["svd"](wide)
    close(left * s @ right.T, wide)


@pytest.mark.parametrize(
    ("key", "x", "y_bar", "expected"),
    [
        ("exp", np.float32(89), 1, np.inf),
        ("exp", np.float64(710), 1, np.inf),
        ("log", np.zeros(1), 0, np.nan),
        ("sqrt", np.zeros(1), 1, np.inf),
        ("tanh", np.float32(10.5), 1, 0),
        ("sigmoid", np.float32(17), 1, 0),
        ("relu", np.zeros(1), 1, 0),
        ("max", np.ones(2), 1, [1, 0]),
        ("prod", np.array([0.0, 2]), 1, [np.nan, 0]),
        ("norm", np.zeros(2), 1, np.nan),
        ("logsumexp", np.full(2, -np.inf), 1, np.nan),
    ],
)
def test_a_rule_fails_where_its_entry_says(key, x, y_bar, expected):
    x_bar = reverse(key, x=x, y_bar=y_bar, n=2)["x_bar"]
    np.testing.assert_array_equal(x_bar, expected)


def test_the_thresholds_are_tight():
    assert np.isfinite([np.exp(np.float32(88)), np.exp(709.0)]).all()
    assert reverse("tanh", x=np.float32(8), y_bar=1)["x_bar"] > 0
    assert reverse("sigmoid", x=np.float32(16), y_bar=1)["x_bar"] > 0


def test_large_scores_do_not_overflow():
    x = np.array([1000.0, 999, -1000])
    found = reverse("cross-entropy", x=x, k=2, n=3, y_bar=1)["x_bar"]
    np.testing.assert_allclose(found, special.softmax(x) - [0, 0, 1])


def test_only_eigenvectors_fail_at_repeated_eigenvalues():
    a, bar = np.eye(3) + 1, normal((3, 3))[0]
    # The sum of the squared eigenvalues is that of the squared entries.
    found = reverse("eigenvalues", A=a, lam_bar=2 * linalg.eigvalsh(a))
    np.testing.assert_allclose(found["A_bar"], 2 * a)
    root = linalg.sqrtm(a)
    np.testing.assert_allclose(
        reverse("matrix-sqrt", A=a, Y_bar=bar, n=3)["A_bar"],
        linalg.solve_sylvester(root, root, (bar + bar.T) / 2),
    )
    found = reverse("eigenvectors", A=np.eye(3), lam_bar=a[0], U_bar=bar, n=3)
    assert not np.isfinite(found["A_bar"]).any()


def test_scipy_behaves_as_the_entries_warn():
    assert linalg.solve_discrete_lyapunov([[2.0]], [[1.0]]) < 0
    assert linalg.cholesky(np.eye(2) + 1)[1, 0] == 0


def test_the_fourier_rule_is_pytorchs_and_the_conjugate_of_jaxs():
    torch, jax = pytest.importorskip("torch"), pytest.importorskip("jax")
    x, real, imaginary = normal((4,), (4,), (4,))
    y_bar = real + 1j * imaginary
    expected = reverse("fft", x=x, y_bar=y_bar, n=4)["x_bar"]
    leaf = torch.tensor(x, requires_grad=True)
    torch.fft.fft(leaf).backward(torch.tensor(y_bar))
    np.testing.assert_allclose(leaf.grad, expected)
    _, pullback = jax.vjp(jax.numpy.fft.fft, x.astype("float32"))
    (found,) = pullback(y_bar.conj().astype("complex64"))
    np.testing.assert_allclose(found, expected, atol=1e-5)
