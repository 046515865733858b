"""Build the package's wheel, which the site serves for the notebooks."""

import os
import subprocess
import sys
from pathlib import Path

from adbook.fingerprint import LIBRARIES
from adbook.language import tr
from adbook.version import version
from publishing.project import BuildError, commit, repository_url, site_url
from publishing.site import citation


def name(root: Path) -> str:
    return f"adbook-{version(root)}-py3-none-any.whl"


def address(root: Path) -> str:
    """Where pip finds this very code: in its commit, which outlives the site.

    Failing that, it is the served wheel, or a copy of it in the folder.
    """
    if repository_url() and commit(root):
        return f"git+{repository_url()}@{commit(root)}"
    return f"{site_url() or '.'}/{name(root)}"


def instructions(root: Path, language: str, pinned: bool = False) -> str:
    """Say in Markdown how to install the package, and maybe the versions."""
    found = address(root)
    words = f'"adbook[notebooks] @ {found}"'
    if "://" not in found:
        words = f'"{found}[notebooks]"'
    if pinned:
        lines = (root / "requirements.txt").read_text("utf-8").split("\n")
        pins = [line for line in lines if line.split("==")[0] in LIBRARIES]
        words = " ".join([words, *pins])
    command = f"```{{.bash .wrapped}}\npip install {words}\n```"
    needs_file = "://" not in found and not pinned
    return f"{command}\n\n{fetching(language)}" if needs_file else command


def fetching(language: str) -> str:
    """Say where the wheel is, when the site's address is not known."""
    return tr(
        "Téléchargez d’abord ce fichier dans votre dossier de travail, par le "
        "lien « Paquet Python » en haut de chaque page du site.",
        "First download that file into your working folder, from the “Python "
        "package” link at the top of each page of the site.",
        language,
    )


def build(copy: Path, folder: Path) -> None:
    """Build from a copy of the sources, as setuptools litters its folder."""
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    options = ["--no-build-isolation", "--wheel-dir", str(folder), str(copy)]
    dated = {"SOURCE_DATE_EPOCH": citation.read(copy, "en").timestamp}
    if subprocess.run(pip + options, env=os.environ | dated).returncode:
        raise BuildError("pyproject.toml: no wheel. Fix the error above.")
