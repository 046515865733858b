"""Each entry is right, and would be caught if it were not."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, special

from adbook.book.rules import tables
from adbook.book.rules.entries import ENTRIES, SECTIONS
from adbook.book.rules.verify import SIZES, Trial, WrongFormula, verify

every_entry = pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)

# What each title promises, where the value is more than a call of that name.
REFERENCES = {
    "sigmoid": special.expit,
    "softplus": lambda x: np.logaddexp(x, 0),
    "broadcast": np.add,
    "max": np.max,
    "quadratic": lambda a, x: np.einsum("i,ij,j", x, a, x),
    "normalise": lambda x: x / np.sqrt(x @ x),
    "layer-norm": lambda x, eps: (x - x.mean()) / np.sqrt(x.var() + eps),
    "logsumexp": special.logsumexp,
    "softmax": special.softmax,
    "log-softmax": special.log_softmax,
    "cross-entropy": lambda x, k: -special.log_softmax(x)[k],
    "logdet": lambda a: np.linalg.slogdet(a)[1],
    "singular-values": linalg.svdvals,
    "matrix-sqrt": linalg.sqrtm,
}


@every_entry
@settings(max_examples=10, deadline=None, derandomize=True)
@given(seed=st.integers(0, 2**32))
def test_the_rules_hold_at_other_points(entry, seed):
    verify(entry, seed)


@pytest.mark.parametrize("key", REFERENCES)
def test_the_value_is_the_operation_named(key):
    entry = ENTRIES[key]
    values = Trial(entry, SIZES[0]).forward
    expected = REFERENCES[key](*(values[x] for x in entry.inputs))
    np.testing.assert_allclose(values[entry.outputs[0]], expected, atol=1e-12)


def misprints(formulas):
    """Yield the formulas with one small mistake each."""
    for pattern, wrong in (
        (r"\.T\b", ""),
        (r" \+ ", " - "),
        (r" - ", " + "),
        (r"= -", "= "),
        (r" / ", " * "),
        (r" @ ", " * "),
        (r"\b(sym|Phi|flip)\(", "("),
        (r" = ", " = 1.00001 * "),
    ):
        for found in re.finditer(pattern, formulas):
            yield formulas[: found.start()] + wrong + formulas[found.end() :]


@every_entry
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_planted_misprint_is_caught(entry):
    for part in ("shared", "jvp", "vjp"):
        for wrong in misprints(getattr(entry, part)):
            # NumPy raises the second, on shapes that no longer match.
            with pytest.raises((WrongFormula, ValueError)):
                verify(replace(entry, **{part: wrong}))


@pytest.mark.parametrize(
    ("key", "changes", "message"),
    [
        (
            "exp",
            {"jvp": "y_dot = x * x_dot", "vjp": "x_bar = x * y_bar"},
            "exp: y_dot against finite differences",
        ),
        ("exp", {"vjp": "x_bar = y_bar * (y * 1e999 * 0)"}, "off by nan"),
        ("exp", {"jvp": "z_dot = y * x_dot"}, "must define `y_dot`"),
        ("sum", {"vjp": "x_bar = y_bar"}, "with the shape of x"),
        ("multiply", {"vjp": "u_bar = y_bar * v"}, "v_bar must be defined"),
        ("inverse", {"vjp": "A_bar = -Y @ Y_bar @ Y"}, "adjoint identity"),
        (
            "cholesky",
            {"vjp": "A_bar = inv(L.T) @ Phi(L.T @ L_bar) @ inv(L)"},
            "against its transpose",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_wrong_entry_stops_the_page(monkeypatch, key, changes, message):
    monkeypatch.setitem(SECTIONS, "sums", [replace(ENTRIES[key], **changes)])
    with pytest.raises(WrongFormula, match=message):
        tables.section("sums")


def test_what_to_save_is_what_the_vjp_reads():
    saved = {key: entry.saved for key, entry in ENTRIES.items()}
    assert saved["cumsum"] == []
    assert saved["solve"] == ["A", "y"]
    assert saved["eigenvectors"] == ["lam", "U"]


def test_the_page_shows_every_section_under_its_own_anchor(root):
    page = (root / "chapters" / "rules.qmd").read_text("utf-8")
    assert re.findall(r'tables\.section\("(\w+)"\)', page) == list(SECTIONS)
    assert len(ENTRIES) == sum(map(len, SECTIONS.values()))
    assert not set(ENTRIES) & set(re.findall(r"\{#sec-rules-(\w+)", page))
