import os
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from adbook.fingerprint import PACKAGE
from adbook.timing import machine, results, store
from adbook.timing.command import discover, main

TOY = """
import itertools, os
import numpy as np
from adbook.timing import Contender, compare

OPTIONAL = ["toy-extra"]

def run():
    cores = getattr(os, "sched_getaffinity", lambda _: [0])(0)
    figures = {
        "process": os.getpid(),
        "cores": np.int64(len(cores)),
        "threads": int(os.environ["OMP_NUM_THREADS"]),
        "cached": len(os.listdir(os.environ["TORCHINDUCTOR_CACHE_DIR"])),
    }
    contenders = [
        Contender("plain", ("é", "e"), abs, figures=figures),
        Contender("extra", "extra", abs, needs=["toy-extra"]),
    ]
    yield compare("toy", contenders, [-1], clock=itertools.count().__next__)
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.setenv("ADBOOK_TIMINGS", str(tmp_path / "kept"))
    path = tmp_path / "toy" / "benchmark.py"
    path.parent.mkdir()
    path.write_text(TOY, "utf-8")
    return path


def figures(toy):
    module = SimpleNamespace(**runpy.run_path(str(toy)))
    return results(module)["toy"]["plain"].figures


def test_a_benchmark_runs_once_alone_on_one_thread(toy, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    first = figures(toy)
    assert first["process"] != os.getpid()
    assert (first["cores"], first["threads"], first["cached"]) == (1, 1, 0)
    assert figures(toy) == first
    assert os.listdir(toy.parents[1] / "kept") == ["toy.json"]


def test_a_corrupt_result_is_measured_again(toy):
    first = figures(toy)
    file = toy.parents[1] / "kept" / "toy.json"
    whole = file.read_bytes()
    renamed = whole.replace(b"samples", b"other")
    for damaged in (b"", b"[]", b"\xff", whole[:-9], renamed):
        file.write_bytes(damaged)
        assert store.stored(toy) is None
    assert figures(toy)["process"] != first["process"]


def test_code_and_versions_outdate_but_not_the_machine(toy, monkeypatch):
    store.measure(toy)
    monkeypatch.setattr(machine, "cpu", lambda: "another")
    monkeypatch.setenv("CXX", "not-a-compiler")
    assert store.stored(toy) is not None
    with monkeypatch.context() as patch:
        patch.setattr(store, "version", lambda _: "0")
        assert store.stored(toy) is None
    toy.write_text(TOY.replace("-1", "-2"), "utf-8")
    assert store.stored(toy) is None


def test_a_reader_gets_the_edition_s_figures_or_their_own(toy, monkeypatch):
    first = figures(toy)
    monkeypatch.setattr(store, "RECORDED", toy.parents[1] / "kept")
    monkeypatch.setenv("ADBOOK_TIMINGS", str(toy.parents[1] / "own"))
    with monkeypatch.context() as patch:
        patch.setattr(store, "version", lambda _: "0")
        assert figures(toy) == first
    monkeypatch.setenv("ADBOOK_MEASURE", "1")
    assert figures(toy)["process"] != first["process"]


def test_times_that_stay_scattered_are_not_kept(toy):
    clock = "(1.2**i for i in itertools.count()).__next__"
    toy.write_text(TOY.replace("itertools.count().__next__", clock), "utf-8")
    with pytest.raises(store.BenchmarkError, match=r"'plain'.*spread"):
        store.measure(toy)
    assert store.stored(toy) is None


def test_the_command_discovers_prints_and_skips_what_is_fresh(toy, capsys):
    assert main(toy.parents[1], ["--if-stale"]) == 0
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("Timing toy (1/1)")
    assert main(toy.parents[1], ["--if-stale"]) == 0
    assert capsys.readouterr().out == ""
    assert main(toy.parents[1], ["toy"]) == 0
    assert "toy-extra not installed" in capsys.readouterr().out


def test_a_failure_names_the_file_and_keeps_the_last_result(toy, capsys):
    store.measure(toy)
    toy.write_text(TOY.replace('OPTIONAL = ["toy-extra"]', ""), "utf-8")
    assert main(toy.parents[1], []) == 1
    assert "to OPTIONAL in benchmark.py" in capsys.readouterr().err
    toy.write_text(TOY, "utf-8")
    assert store.stored(toy) is not None


def test_unknown_benchmarks_are_refused(toy, capsys):
    with pytest.raises(SystemExit):
        main(toy.parents[1], ["tyo"])
    assert "no benchmark 'tyo': choose among toy" in capsys.readouterr().err
    with pytest.raises(TypeError, match="pass a module"):
        results("toy")


def test_checking_freshness_loads_no_framework(toy):
    toy.write_text(TOY + "def unused():\n    import jax, torch\n", "utf-8")
    store.measure(toy)
    script = (
        "import pathlib, sys; from adbook.timing.command import main;"
        "main(pathlib.Path(sys.argv[1]), ['--if-stale']);"
        "print({'jax', 'torch'} & set(sys.modules))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script, toy.parents[1]],
        env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)},
        text=True,
    )
    assert output == "set()\n"


def test_all_that_make_bench_finds_can_be_run():
    found = discover(PACKAGE / "examples").values()
    assert set(found) == set(PACKAGE.glob("examples/*/benchmark*.py"))
