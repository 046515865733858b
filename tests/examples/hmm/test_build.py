"""The build, on a one-line source so that each compilation is quick."""

import os
import subprocess
import sys
import tomllib

import pytest

from adbook.examples.hmm import build

LOAD = """
import pathlib, sys
from adbook.examples.hmm import build
build.source_folder = lambda: pathlib.Path(sys.argv[1])
print(build.library("tiny.cpp").answer())
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in build.HEADERS:
        (tmp_path / name).touch()
    write(tmp_path, 42)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    monkeypatch.setattr(build, "source_folder", lambda: tmp_path)
    return lambda: build.library.__wrapped__("tiny.cpp").answer()


def write(folder, answer):
    text = f'extern "C" int answer() {{ return {answer}; }}'
    (folder / "tiny.cpp").write_text(text)


def race(root, folder, count):
    command = [sys.executable, "-c", LOAD, folder]
    env = os.environ | {"PYTHONPATH": str(root / "code")}
    started = [
        subprocess.Popen(command, stdout=subprocess.PIPE, env=env)
        for _ in range(count)
    ]
    return [int(process.communicate()[0]) for process in started]


def test_racing_processes_leave_one_library_which_is_rebuilt_if_cut(
    load, root, tmp_path
):
    assert race(root, tmp_path, 3) == [42] * 3
    (kept,) = build.cache_folder().iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[:2000])  # loading this would kill the process
    assert race(root, tmp_path, 1) == [42]
    assert kept.read_bytes() == whole


@pytest.mark.skipif(sys.platform != "linux", reason="needs GNU's linker")
def test_a_compiler_newer_than_the_loaded_runtime_is_cured_or_named(
    load, tmp_path, monkeypatch
):
    def run(line):
        subprocess.run(line.split(), cwd=tmp_path, check=True)

    # A libstdc++ with one function, of a version that no system has.
    (tmp_path / "new.cpp").write_text('extern "C" int recent() { return 5; }')
    (tmp_path / "versions").write_text("GLIBCXX_99 { recent; };")
    run("g++ -c -fPIC new.cpp")
    run(
        "g++ -shared -nostdlib new.o -o libstdc++.so "
        "-Wl,-soname,libstdc++.so.6,--version-script,versions"
    )
    text = 'extern "C" { int recent(); int answer() { return recent(); } }'
    (tmp_path / "tiny.cpp").write_text(text)
    monkeypatch.setenv("CXX", f"g++ -L{tmp_path}")
    with pytest.raises(RuntimeError, match=r"(?s)GLIBCXX_99.*older compiler"):
        load()
    assert not list(build.cache_folder().iterdir())
    run("ar rc libstdc++.a new.o")
    assert load() == 5


def test_the_cache_serves_until_the_source_changes(
    load, tmp_path, monkeypatch
):
    assert load() == 42
    with monkeypatch.context() as patch:
        patch.setenv("CXX", "missing")
        assert load() == 42
    write(tmp_path, 7)
    assert load() == 7


def test_a_cache_that_cannot_be_written_is_done_without(load, tmp_path):
    (tmp_path / "a cache").touch()
    assert load() == 42


@pytest.mark.parametrize("compiler", ["missing", "false"])
def test_without_a_working_compiler_it_says_what_to_install(
    load, monkeypatch, compiler
):
    monkeypatch.setenv("CXX", compiler)
    with pytest.raises(RuntimeError, match=r"apt install g\+\+"):
        load()
    assert not list(build.cache_folder().iterdir())


def test_the_wheel_takes_every_source(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())
    patterns = project["tool"]["setuptools"]["package-data"]["*"]
    folder = build.source_folder()
    shipped = {path.name for p in patterns for path in folder.glob(p)}
    assert {*build.HEADERS, "kernel.cpp", "xla.cpp"} <= shipped
