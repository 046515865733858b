"""Prepare for `quarto render` or `quarto preview`, which run every cell."""

import os
from pathlib import Path

from publishing.project import BuildError, chapters, refuse
from publishing.source import checks


def prepare(root: Path) -> None:
    """Check the chapters to render."""
    language, names = os.environ["BOOK_LANG"], chapters(root)
    if language not in os.environ.get("QUARTO_PROFILE", language).split(","):
        raise BuildError(
            f"BOOK_LANG={language} is set in your shell and would mix the "
            "editions: unset it, and choose with --profile fr or en."
        )
    refuse(checks.unlisted(root, names))
    asked = os.environ.get("QUARTO_PROJECT_INPUT_FILES", "").splitlines()
    for name in [name for name in names if str(name) in asked] or names:
        refuse(checks.check_chapter(root, name))
