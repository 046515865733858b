"""The machine and its software, described without loading a framework."""

import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from adbook.fingerprint import version
from adbook.timing.records import COMPILER

METHOD = (
    "One thread. Each sample is the mean time of a call in one round, after a "
    "warm-up; the contenders take turns, in a shuffled order."
)
TIMED = "numpy", "scipy", "torch", "jax"


def _first_line(*command: str) -> str | None:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace"
        )
    except OSError:
        return None
    lines = (done.stdout or done.stderr).splitlines()
    return lines[0].strip() if lines and done.returncode == 0 else None


def cpu() -> str:
    """Name the processor."""
    name = None
    if sys.platform == "darwin":
        name = _first_line("sysctl", "-n", "machdep.cpu.brand_string")
    elif (info := Path("/proc/cpuinfo")).is_file():
        for line in info.read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return name or platform.processor() or platform.machine()


def compiler() -> str | None:
    """Name the C++ compiler that torch.compile would call, if it runs."""
    if sys.platform == "win32":
        return _first_line(os.environ.get("CXX", "cl"), "/help")
    default = "clang++" if sys.platform == "darwin" else "g++"
    return _first_line(os.environ.get("CXX", default), "--version")


def available(need: str) -> bool:
    """Tell whether a distribution, or `COMPILER`, is installed."""
    return (compiler() if need == COMPILER else version(need)) is not None


def describe(*optional: str) -> dict[str, Any]:
    """Describe the hardware, the method, and the versions of what is timed."""
    return {
        "cpu": cpu(),
        "system": f"{platform.system()} {platform.machine()}",
        "compiler": compiler(),
        "method": METHOD,
        "versions": {"python": platform.python_version()}
        | {library: version(library) for library in (*TIMED, *optional)},
    }
