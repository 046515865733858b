"""Each benchmark at a small size: `compare` raises if contenders differ."""

import pytest

from adbook.examples.neuron import benchmark_modes as modes
from adbook.examples.neuron import benchmark_vectorising as vectorising
from adbook.fingerprint import PACKAGE, dependencies
from adbook.timing import COMPILER, store
from adbook.timing.command import discover


@pytest.fixture(autouse=True)
def _no_compiler(monkeypatch):
    monkeypatch.setenv("CXX", "not-a-compiler")


def test_both_modes_give_the_closed_form():
    found = [(c.name, c.size, len(c.timings)) for c in modes.run([3])]
    assert found == [("inputs", 3, 4), ("outputs", 3, 4)]


def test_loops_and_their_vectorised_forms_agree():
    found = {c.name: c.size for c in vectorising.run(outputs=3, batch=2)}
    assert found == {
        "torch_outputs": 3,
        "jax_outputs": 3,
        "torch_batch": 2,
        "jax_batch": 2,
    }


def test_a_benchmark_depends_on_its_rules_and_on_no_other_benchmark():
    known = discover(PACKAGE / "examples")
    files = dependencies("import adbook.examples.neuron.benchmark_jax_neuron")
    assert PACKAGE / "examples/neuron/jax_rules.py" in files
    assert files & set(known.values()) == {known["jax_neuron"]}


@pytest.mark.slow
@pytest.mark.exhaustive
def test_without_a_compiler_only_the_compiled_rows_are_missing(monkeypatch):
    monkeypatch.setenv("CXX", "not-a-compiler")
    known, missing = discover(PACKAGE / "examples"), 0
    for name in "torch_neuron", "jax_neuron":
        comparison = store.run(known[name]).comparisons[0]
        missing += str(comparison).count("no C++ compiler")
        for timing in comparison.timings:
            compiled = timing.name.endswith("_compiled")
            assert timing.missing == (COMPILER if compiled else None)
            assert bool(timing.samples) != compiled
    assert missing == 3
