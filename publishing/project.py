"""What every step of the build needs to know about the book."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml


class BuildError(Exception):
    """A fault in the book. The message names the file and the remedy."""


def refuse(problems: Iterable[str]) -> None:
    """Raise all the problems at once, if there are any."""
    if message := "\n".join(dict.fromkeys(problems)):
        raise BuildError(message)


@contextmanager
def reporting() -> Iterator[None]:
    """Turn a BuildError into a message and an exit status."""
    try:
        yield
    except BuildError as error:
        sys.exit(f"\nERROR\n{error}")


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_text("utf-8"))
    except yaml.YAMLError as error:
        raise BuildError(f"{path.name}: fix its YAML. {error}") from error


def listed(config: Mapping[str, Any]) -> list[Path]:
    """List the sources of the pages that a configuration names, in order."""
    book = config["book"]
    return [
        Path(name).with_suffix(".qmd")
        for entry in book["chapters"] + book.get("appendices", [])
        for name in ([entry] if isinstance(entry, str) else entry["chapters"])
    ]


def chapters(root: Path) -> list[Path]:
    """List the book's pages in order, relative to its root."""
    return listed(read_yaml(root / "_quarto.yml"))


def course(root: Path) -> list[str]:
    """Name the chapters after the preface, to the end of the first part."""
    names: list[str] = []
    for entry in read_yaml(root / "_quarto.yml")["book"]["chapters"][1:]:
        if not isinstance(entry, str):
            return [Path(name).stem for name in names + entry["chapters"]]
        names.append(entry)
    return []


def _address(variable: str) -> str:
    value = os.environ.get(variable, "").rstrip("/")
    if value and not re.fullmatch(r"https?://[\w.:~%/@+-]+", value):
        raise BuildError(
            f"{variable} is {value!r}: give a plain address that starts with "
            "https://, or unset it."
        )
    return value


def site_url() -> str:
    """Where the site will be served; empty for a local build."""
    return _address("ADBOOK_SITE_URL")


def repository_url() -> str:
    """Where the sources are on GitHub; empty for a local build."""
    return _address("ADBOOK_REPO_URL")


@cache
def commit(root: Path) -> str:
    """Name the commit that holds the package as it is; empty if none does."""
    if not shutil.which("git"):
        return ""
    asked = ["git", "rev-parse", "--verify", "HEAD"]
    head = subprocess.run(asked, cwd=root, capture_output=True, text=True)
    if head.returncode:
        return ""
    package = "code", "pyproject.toml", "README.md", "_freeze/timings"
    status = ["git", "status", "--short", *(f":(top){p}" for p in package)]
    has_moved = subprocess.check_output(status, cwd=root)
    return "" if has_moved else head.stdout.strip()


def colab_url(language: str, notebook: str) -> str:
    """Where Colab opens a notebook; empty unless the sources are on GitHub.

    It reads the branch `notebooks`, which the Pages workflow fills.
    """
    host, _, name = repository_url().partition("://github.com/")
    if not (host and name):
        return ""
    colab = "https://colab.research.google.com/github"
    return f"{colab}/{name}/blob/notebooks/{language}/{notebook}"


def other(language: str) -> str:
    return "en" if language == "fr" else "fr"


def node(root: Path, script: Path, given: str) -> str:
    """Run a Node.js script on some input."""
    modules = str(root / ".tools" / "node_modules")
    return subprocess.check_output(
        ["node", script],
        input=given,
        encoding="utf-8",
        env=os.environ | {"NODE_PATH": modules},
    )
