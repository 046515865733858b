"""Build the package's wheel, which the site serves for the notebooks."""

import subprocess
import sys
import tomllib
from pathlib import Path

from adbook.language import tr
from publishing.project import BuildError, site_url


def name(root: Path) -> str:
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    return f"adbook-{project['project']['version']}-py3-none-any.whl"


def requirement(root: Path) -> str:
    """What to give pip: the served wheel, or a copy of it in the folder."""
    if site_url():
        return f"adbook[notebooks] @ {site_url()}/{name(root)}"
    return f"./{name(root)}[notebooks]"


def instructions(root: Path, language: str) -> str:
    """Say in Markdown how to install the package."""
    command = f'```{{.bash .wrapped}}\npip install "{requirement(root)}"\n```'
    return command if site_url() else f"{command}\n\n{fetching(language)}"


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
    if subprocess.run(pip + options).returncode:
        raise BuildError("pyproject.toml: no wheel. Fix the error above.")
