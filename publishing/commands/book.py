"""`make book`: check, render, check again, and only then replace `_site/`."""

import fcntl
import hashlib
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from adbook import fingerprint
from adbook.language import LANGUAGES
from publishing.commands import generated, results
from publishing.notebooks import labs
from publishing.project import (
    BuildError,
    chapters,
    course,
    refuse,
    repository_url,
    site_url,
)
from publishing.render import quarto, stage, volumes
from publishing.site import checks as site_checks
from publishing.site import landing, lighten, published, python, wheel
from publishing.source import checks
from publishing.teaching import archive, decks, exam, slides

STAMP = Path(".cache/site.stamp")


def _digest(files: Iterable[Path]) -> str:
    hashes = [hashlib.sha256(f.read_bytes()).digest() for f in sorted(files)]
    return fingerprint.digest([], hashes)


def _inputs(root: Path) -> str:
    names = [*stage.sources(root), Path(published.MOVED)]
    files = [root / name for name in names]
    settings = names, site_url(), repository_url(), wheel.address(root)
    return fingerprint.digest([], _digest(files), settings)


def _outputs(root: Path) -> str:
    return _digest(filter(Path.is_file, root.glob("_site/**/*")))


def is_up_to_date(root: Path) -> bool:
    """Say whether `_site/` is, untouched, what the present sources give."""
    stamp, expected = root / STAMP, _inputs(root) + _outputs(root)
    return stamp.exists() and stamp.read_text() == expected


def _replace(site: Path, new: Path, aside: Path) -> None:
    shutil.rmtree(aside, ignore_errors=True)
    try:
        if site.exists():
            site.rename(aside)
        new.rename(site)
    finally:
        if aside.exists() and not site.exists():
            aside.rename(site)


def _build(root: Path) -> None:
    names, work = chapters(root), root / "_build"
    refuse(checks.check_book(root, names + labs.sources(root)))
    taught = course(root)
    refuse(fault for name in taught for fault in decks.check(root, name))
    generated.rehearse(root, names)
    results.freeze(root)
    if is_up_to_date(root):
        refuse(published.vanished(root, root / "_site"))
        print("_site/ is up to date.")
        return
    started, inputs = time.monotonic(), _inputs(root)
    config = stage.configuration(root)
    config["format"]["typst"] |= volumes.CONVERT_ONLY
    for language in LANGUAGES:
        shutil.rmtree(work / language, ignore_errors=True)
        files = stage.edition(root, config, language)
        stage.copy_sources(root, work / language, files)

    def edition(language: str) -> Path:
        slides_work = work / "slides" / language
        if taught:
            slides.render(root, slides_work, taught, language)
        folder = quarto.render(root, work / language, language)
        volumes.typeset(root, work / language, language, folder)
        lighten.lighten(root, folder)  # before pages that use none of this
        if taught:
            (slides_work / slides.OUTPUT).rename(folder / "slides")
            exam.write(folder, language)
        return folder

    site = quarto.editions(work, edition)
    published.forward(root, site)
    print("Building the wheel and the teacher's archives…", flush=True)
    wheel.build(work / "en", site)
    for language in LANGUAGES if taught else ():
        archive.write(root, site, language)
    python.serve(root, site)
    landing.write(root, site)
    print("Checking links and published addresses…", flush=True)
    refuse([*site_checks.check(site, names), *published.vanished(root, site)])
    _replace(root / "_site", site, work / "previous")
    (root / STAMP).write_text(inputs + _outputs(root))
    print(f"Built _site/ in {time.monotonic() - started:.0f} s.")


def build(root: Path) -> None:
    (root / ".cache").mkdir(exist_ok=True)
    with (root / ".cache" / "build.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BuildError("Another build is running: let it end.") from None
        _build(root)
