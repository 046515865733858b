"""The build's one entry point: `python publishing COMMAND`.

The Makefile and Quarto call it. Each command imports only its own phase,
since `setup` and `pre-render` run where nothing may be installed.
"""

import json
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def _language(edition: str) -> str:
    from adbook.language import LANGUAGES

    if edition not in LANGUAGES:
        sys.exit(f"EDITION is {edition!r}: choose fr or en.")
    return edition


def book() -> None:
    from publishing.commands.book import build

    build(ROOT)


def freeze() -> None:
    from publishing.commands import results

    results.freeze(ROOT)


def verify() -> None:
    from publishing.commands import results
    from publishing.project import refuse

    refuse(results.stale(ROOT))


def afresh() -> None:
    from publishing.commands import results

    results.afresh(ROOT)


def bench(*names: str) -> None:
    from publishing.commands import results

    results.bench(ROOT, list(names))


def chapter(name: str, edition: str = "") -> None:
    from publishing.commands import draft

    if edition:
        made = draft.page(ROOT, name, _language(edition))
    else:
        made = draft.booklet(ROOT, name)
    print(f"Made {made.relative_to(ROOT)}")


def slides(name: str, edition: str = "") -> None:
    from adbook.language import LANGUAGES
    from publishing.commands import draft

    languages = [_language(edition)] if edition else LANGUAGES
    folder = draft.deck(ROOT, name, languages).relative_to(ROOT)
    for language in languages:
        print(f"Made {folder}/{language}/html/{name}.html")


def preview(edition: str = "fr", *options: str) -> None:
    from publishing.commands.preview import serve

    serve(ROOT, _language(edition), *options)


def published() -> None:
    from publishing.site.published import record

    record(ROOT)


def generate() -> None:
    """Answer a JSON list of [kind, argument], for filters/generated.lua."""
    from publishing.commands.generated import answer

    language, asked = os.environ["BOOK_LANG"], json.load(sys.stdin)
    json.dump([answer(ROOT, language, *one) for one in asked], sys.stdout)


def pre_render() -> None:
    from publishing.commands.plain import prepare

    prepare(ROOT)


def post_render() -> None:
    from publishing.commands.edition import finish

    output = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).resolve()
    finish(ROOT, output, os.environ["BOOK_LANG"])


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__.replace("_", "-"): command
    for command in (
        *(book, chapter, slides, preview, published),
        *(freeze, verify, afresh, bench),
        *(generate, pre_render, post_render),
    )
}


def main(command: str = "", *arguments: str) -> None:
    sys.path[:1] = [str(ROOT), str(ROOT / "code")]
    if command in ("setup", "setup-marking"):
        from publishing import bootstrap

        return bootstrap.main() if command == "setup" else bootstrap.marking()
    if command not in COMMANDS:
        sys.exit(
            f"Give a command: setup, setup-marking, {', '.join(COMMANDS)}."
        )
    if not (find_spec("nbclient") and (ROOT / ".tools/fonts").is_dir()):
        sys.exit(
            "\nERROR\nThe book's fonts and tools are not installed here. "
            "This one command installs them and builds it:\n\n    make book\n"
        )
    from publishing.project import reporting

    with reporting():
        COMMANDS[command](*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
