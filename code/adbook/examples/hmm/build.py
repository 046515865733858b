"""Compile the C++ kernel at first use, and keep the library in a cache."""

import ctypes
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

# With -O3, GCC 12 vectorises the wrong loop, and 16 states take twice as long.
FLAGS = ("-O2", "-ftree-vectorize", "-std=c++17", "-shared", "-fPIC")
HEADERS = ("arithmetic.h", "kernel.h", "recursions.h")
INSTALL = (
    "Install a C++17 compiler: `sudo apt install g++` on Debian or Ubuntu, "
    "`xcode-select --install` on macOS, g++ inside WSL on Windows. Or set "
    "CXX to one that you have, or call log_likelihood, which needs none."
)
# A library that carries its own C++ runtime does not need the process's.
OWN_RUNTIME = ("-static-libstdc++", "-Wl,--exclude-libs,ALL")
UNLOADABLE = (
    "If that names GLIBCXX or CXXABI, the compiler is newer than the "
    "libstdc++ that Python has loaded, and could not link its own instead. "
    "Set CXX to an older compiler, or update that libstdc++ (with conda: "
    "`conda install -c conda-forge libstdcxx-ng`). Otherwise, set "
    "XDG_CACHE_HOME to a folder from which programs may run. Or call "
    "log_likelihood, which needs no library."
)


def source_folder() -> Path:
    return Path(str(files("adbook.examples.hmm")))


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(base, "adbook")


def instruction_sets() -> str:
    """List what an x86 processor can run, if the system says so."""
    with suppress(OSError):
        text = Path("/proc/cpuinfo").read_text()
        if platform.machine() == "x86_64":
            return "".join(re.findall(r"^flags.*", text, re.M)[:1])
    return ""


def find_compiler() -> list[str]:
    chosen = shlex.split(os.environ.get("CXX", ""))
    commands = [chosen] if chosen else [["g++"], ["clang++"], ["c++"]]
    for command in commands:
        if shutil.which(command[0]):
            return command
    tried = ", ".join(command[0] for command in commands)
    raise RuntimeError(f"No C++ compiler was found ({tried}). {INSTALL}")


def compile_to(target: Path, arguments: list[str]) -> None:
    command = [*find_compiler(), *FLAGS, *arguments, "-o", str(target)]
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise RuntimeError(
            f"{shlex.join(command)} failed.\n{done.stderr[-2000:]}\n{INSTALL}"
        )


def compile_and_load(target: Path, arguments: list[str]) -> ctypes.CDLL:
    compile_to(target, arguments)
    try:
        return ctypes.CDLL(str(target))
    except OSError as error:
        with suppress(OSError, RuntimeError):
            compile_to(target, [*arguments, *OWN_RUNTIME])
            return ctypes.CDLL(str(target))
        raise RuntimeError(
            f"The kernel was compiled, but does not load: {error}\n"
            + UNLOADABLE
        ) from error


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def load_cached(stem: str) -> ctypes.CDLL | None:
    """Load a library only if it is intact: a truncated one kills Python."""
    with suppress(OSError):
        for path in cache_folder().glob(f"{stem}-*.so"):
            with suppress(OSError):
                if path.stem == f"{stem}-{digest(path.read_bytes())}":
                    return ctypes.CDLL(str(path))
    return None


@cache
def library(*sources: str, include: str = "", tag: str = "") -> ctypes.CDLL:
    """Load the library made of `sources`, compiling it if need be.

    Its name holds a digest of what it depends on, such as a version in `tag`,
    and one of its bytes. It is built under a private name and then renamed,
    so that another process finds either no library or a whole one.
    """
    folder = source_folder()
    texts = [(folder / name).read_bytes() for name in (*HEADERS, *sources)]
    native = instruction_sets()  # a cluster's nodes may share one cache
    key = texts, FLAGS, tag, native, platform.machine(), platform.libc_ver()
    stem = f"libhmm-{digest(repr(key).encode())}"
    if loaded := load_cached(stem):
        return loaded
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=cache_folder())
    except OSError:  # a read-only home: compile for this process alone
        scratch = tempfile.TemporaryDirectory()
    with scratch:
        draft = Path(scratch.name, "draft.so")
        arguments = [str(folder / name) for name in sources]
        arguments += [f"-I{include}"] if include else []
        arguments += ["-march=native"] if native else []
        loaded = compile_and_load(draft, arguments)
        name = f"{stem}-{digest(draft.read_bytes())}.so"
        with suppress(OSError):
            draft.replace(cache_folder() / name)
        return loaded
