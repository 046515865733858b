"""`make preview`: serve one edition, follow edits, and time nothing."""

import sys
import time
from pathlib import Path

from publishing.commands import results
from publishing.freeze import timings
from publishing.project import BuildError, chapters, refuse
from publishing.render import quarto, stage
from publishing.source import checks

NOTICE = """
::: {.callout-important}
[Ce chapitre affiche des temps qui ne sont pas à jour : il n'a pas été exécuté. Lancez `make chapter NAME=%s`.]{.fr}[This chapter shows timings that are not up to date, so it has not been run. Run `make chapter NAME=%s`.]{.en}
:::
"""  # noqa: E501


def update(root: Path, copy: Path, language: str) -> None:
    """Copy the sources, so that Quarto renders the chapters that changed."""
    texts = {}
    for name in chapters(root):
        refuse(checks.check_chapter(root, name))
        if timings.stale(root, [name]):
            title, _, rest = (root / name).read_text("utf-8").partition("\n")
            texts[name] = f"{title}\n{NOTICE.replace('%s', name.stem)}{rest}"
        else:
            results.refresh(root, [name], language)
    files = stage.edition(root, stage.configuration(root), language, texts)
    stage.copy_sources(root, copy, files)


def _state(root: Path) -> list[tuple[Path, int]]:
    files = stage.sources(root)
    return [(name, (root / name).stat().st_mtime_ns) for name in files]


def serve(root: Path, language: str, *options: str) -> None:
    copy, seen = root / "_build" / "preview" / language, _state(root)
    update(root, copy, language)
    with quarto.start(root, copy, language, "preview", *options) as server:
        try:
            while server.poll() is None:
                time.sleep(0.3)
                try:
                    if seen != (seen := _state(root)):
                        update(root, copy, language)
                except (BuildError, OSError, SyntaxError) as error:
                    print(f"\nERROR\n{error}", file=sys.stderr, flush=True)
        except KeyboardInterrupt:
            server.terminate()
