"""Set up `.venv/` and `.tools/`. Uses the standard library alone."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools"
WHEELS = TOOLS / "wheels"
MARKING = TOOLS / "marking"
PYTHON = VENV / "bin" / "python"
QUARTO = VENV / "bin" / "quarto"
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# PyTorch warns that `jit.trace`, which the book times, may break from 3.14,
# and the pinned frameworks have no wheels for 3.15.
OLDEST, NEWEST = (3, 11), (3, 13)
# NumPy for Pyodide. Only a pre-release has a wheel for this platform, which
# must be that of the Pyodide in publishing/package.json.
BROWSER_NUMPY = (
    "numpy==2.6.0rc1",
    "--platform=pyemscripten_2026_0_wasm32",
    "--python-version=3.14",
)
FONTS = {
    "source-serif/TTF/SourceSerif4": "Regular It Semibold SemiboldIt",
    "source-sans/TTF/SourceSans3": "Regular It Semibold",
    "source-code-pro/TTF/SourceCodePro": "Regular It Semibold",
}


def succeeds(*command: object) -> bool:
    return subprocess.run(list(map(str, command)), cwd=ROOT).returncode == 0


def require(condition: object, message: str) -> None:
    if not condition:
        raise SystemExit(f"Set-up stopped. {message}")


def pip(*arguments: object) -> bool:
    return succeeds(PYTHON, "-m", "pip", "install", "--quiet", *arguments)


def pins() -> dict[str, str]:
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    wanted = filter(None, (line.split("#")[0].strip() for line in lines))
    return {line.split("==")[0]: line for line in wanted}


def check_prerequisites() -> None:
    require(
        OLDEST <= sys.version_info[:2] <= NEWEST,
        f"This is Python {sys.version.split()[0]}, and the pinned PyTorch and "
        "JAX need 3.11, 3.12 or 3.13: install one, then run make "
        "PYTHON=python3.13.",
    )
    for program in ("node", "npm"):
        require(
            shutil.which(program),
            f"{program} is missing; it brings KaTeX and the fonts. Install "
            "Node.js 20 or later (Debian: apt install npm; macOS: brew "
            "install node).",
        )


def install_cpu_torch(pin: str) -> None:
    """Spare Linux the default wheel, which brings gigabytes of CUDA.

    A wheel that pip already has comes first. If neither is found, the main
    installation takes the default one.
    """
    if sys.platform == "linux":
        command = [str(PYTHON), "-m", "pip", "install", "--no-deps", pin]
        for source in ("--no-index", f"--index-url={TORCH_INDEX}"):
            tried = [*command, "--retries=1", source]
            if subprocess.run(tried, capture_output=True).returncode == 0:
                return


def install_python_packages() -> None:
    require(
        (VENV / "bin" / "pip").exists()
        or succeeds(sys.executable, "-m", "venv", VENV),
        "Python cannot make a virtual environment. On Debian or Ubuntu: "
        "apt install python3-venv.",
    )
    packages = pins()
    del packages["quarto-cli"]  # see install_quarto
    install_cpu_torch(packages["torch"])
    require(
        pip(*packages.values())
        and pip("--no-deps", "--no-build-isolation", "--editable", "."),
        "pip could not install requirements.txt. Read its message above, "
        "check the network, and run make again.",
    )


def quarto_version(program: object) -> str | None:
    try:
        command = [str(program), "--version"]
        return subprocess.run(
            command, capture_output=True, text=True
        ).stdout.strip()
    except OSError:
        return None


def write_launcher(program: object, prelude: str = "") -> None:
    QUARTO.unlink(missing_ok=True)
    QUARTO.write_text(
        f"#!/bin/sh\n{prelude}"
        f"export QUARTO_PYTHON={shlex.quote(str(PYTHON))}\n"
        f'exec {shlex.quote(str(program))} "$@"\n'
    )
    QUARTO.chmod(0o755)


def quarto_from_path(version: str) -> bool:
    for folder in os.get_exec_path():
        program = Path(folder, "quarto").absolute()
        if program != QUARTO and quarto_version(program) == version:
            write_launcher(program)
            return True
    return False


def quarto_from_conda(version: str) -> bool:
    prefix = TOOLS / "quarto"
    found = filter(None, map(shutil.which, ("micromamba", "mamba", "conda")))
    conda = next(found, None)
    if not any(prefix.glob(f"conda-meta/quarto-{version}-*")):
        shutil.rmtree(prefix, ignore_errors=True)
        channel = ("--override-channels", "-c", "conda-forge")
        create = ("create", "-qy", "-p", prefix, *channel, f"quarto={version}")
        if not (conda and succeeds(conda, *create)):
            return False
    # This build finds its parts only once activated, and its activation
    # script has a wrong path for the native HTML parser.
    write_launcher(
        prefix / "bin" / "quarto",
        f"CONDA_PREFIX={shlex.quote(str(prefix))}\n"
        'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do\n'
        '  . "$script"\ndone\n'
        'export QUARTO_DENO_DOM="$DENO_DOM_PLUGIN"\n',
    )
    return True


def quarto_from_pip(version: str) -> bool:
    return pip("--force-reinstall", "--no-deps", f"quarto-cli=={version}")


def install_quarto() -> None:
    version = pins()["quarto-cli"].split("==")[1]
    routes = (quarto_from_path, quarto_from_conda, quarto_from_pip)
    require(
        any(
            route(version) and quarto_version(QUARTO) == version
            for route in routes
        ),
        f"Quarto {version} could not be had from the PATH, conda-forge or pip "
        "(which downloads it from GitHub). Install that version from "
        "quarto.org, or install micromamba, and run make again.",
    )


def install_assets() -> None:
    for name in ("package.json", "package-lock.json"):
        shutil.copy(ROOT / "publishing" / name, TOOLS)
    require(
        succeeds("npm", "ci", "--prefix", TOOLS, "--no-audit", "--no-fund"),
        "npm could not install the scripts and fonts. Read its message above, "
        "check the network, and run make again.",
    )
    fonts = TOOLS / "fonts"
    fonts.mkdir(exist_ok=True)
    for family, styles in FONTS.items():
        for style in styles.split():
            shutil.copy(TOOLS / f"node_modules/{family}-{style}.ttf", fonts)
    # The plots' font, which also has the symbols that the others lack.
    for font in VENV.glob("lib/*/site-packages/matplotlib/**/DejaVuSans*.ttf"):
        shutil.copy(font, fonts)


def install_browser_numpy() -> None:
    shutil.rmtree(WHEELS, ignore_errors=True)
    download = "download", "--quiet", "--no-deps", "--dest", WHEELS
    require(
        succeeds(PYTHON, "-m", "pip", *download, *BROWSER_NUMPY),
        "pip could not download NumPy for the browser. Read its message "
        "above, check the network, and run make again.",
    )


def install_nbgrader() -> None:
    folder = MARKING.resolve()
    own_pip = folder / "bin" / "pip"
    require(
        (own_pip.exists() or succeeds(sys.executable, "-m", "venv", folder))
        and succeeds(own_pip, "install", "-qr", "requirements-marking.txt"),
        "pip could not install requirements-marking.txt. Read its message "
        "above, check the network, and run make again.",
    )
    # An optional parser, which adds over a second to each command.
    succeeds(own_pip, "uninstall", "-qy", "rfc3987-syntax")


def once(title: str, step: Callable[[], None], made: Path, *uses: str) -> None:
    """Run a step unless what it made is there and what it uses is the same."""
    stamp = TOOLS / f"{step.__name__}.stamp"
    content = b"".join((ROOT / name).read_bytes() for name in uses)
    digest = hashlib.sha256(bytes(ROOT) + content).hexdigest()
    if not (made.exists() and stamp.exists() and stamp.read_text() == digest):
        print(f"Installing {title}…", flush=True)
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(digest)


def marking() -> None:
    program = MARKING / "bin" / "nbgrader"
    once("nbgrader", install_nbgrader, program, "requirements-marking.txt")


def main() -> None:
    check_prerequisites()
    TOOLS.mkdir(exist_ok=True)
    pinned, locked = "requirements.txt", "publishing/package-lock.json"
    once("Python packages", install_python_packages, PYTHON, pinned)
    once("Quarto", install_quarto, QUARTO, pinned)
    once("scripts and fonts", install_assets, TOOLS / "fonts", locked)
    here = "publishing/bootstrap.py"
    once("NumPy for the browser", install_browser_numpy, WHEELS, here)
