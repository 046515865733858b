"""The command `python -m adbook.problems`."""

import argparse
import secrets
from collections.abc import Sequence
from pathlib import Path

from adbook.book.rules.verify import WrongFormula
from adbook.language import LANGUAGES
from adbook.problems import document, printing, students
from adbook.problems.families import LEVELS
from adbook.problems.sheets import KINDS, deal

MOST = 60  # problems on a sheet: each level has more of each kind


def papers(
    seed: int,
    count: int,
    level: int,
    language: str,
    kinds: Sequence[str] = tuple(KINDS),
    names: Sequence[str] = ("",),
) -> list[document.Paper]:
    """Draw, check and word a paper for each name."""
    sheets = deal(seed, count, level, kinds, len(names))
    return [
        document.Paper(
            [problem.text(language) for problem in sheet],
            document.reference([problem.identity for problem in sheet]),
            name,
        )
        for name, sheet in zip(names, sheets, strict=True)
    ]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m adbook.problems",
        description="Write a sheet of problems and its key, each as a PDF "
        "and as a Typst source to edit.",
    )
    add = parser.add_argument
    add(
        "--seed",
        type=int,
        metavar="N",
        help="the same seed gives the same sheet and its key, so keep it "
        "secret (default: a random one, written in the key)",
    )
    add(
        "--count",
        type=int,
        default=3,
        metavar="K",
        help=f"problems on a sheet, from 1 to {MOST} (default: 3)",
    )
    add("--language", choices=LANGUAGES, default="en", help="(default: en)")
    add("--output", type=Path, required=True, metavar="FOLDER")
    add("--level", type=int, choices=LEVELS, default=2, help="(default: 2)")
    add(
        "--kinds",
        nargs="+",
        choices=list(KINDS),
        default=list(KINDS),
        help="the kinds of problem, taken in turn (default: all three)",
    )
    add(
        "--students",
        type=Path,
        metavar="FILE",
        help="a class list, one student a line: each gets a different sheet",
    )
    add("--overwrite", action="store_true", help="replace existing files")
    return parser


def _again(options: argparse.Namespace) -> str:
    """Write the command that gives the same files."""
    words = [
        f"--{name} {getattr(options, name)}"
        for name in ("seed", "count", "level", "language")
    ]
    if options.kinds != list(KINDS):
        words.append(f"--kinds {' '.join(options.kinds)}")
    if options.students:
        words.append("--students FILE")
    return f"python -m adbook.problems {' '.join(words)} --output FOLDER"


def parse(arguments: list[str] | None) -> argparse.Namespace:
    options = _parser().parse_args(arguments)
    if options.seed is None:
        options.seed = secrets.randbelow(10**12)
    return options


def generate(options: argparse.Namespace) -> list[Path]:
    """Write all the files, or none, and return their paths."""
    if not 1 <= options.count <= MOST:
        raise ValueError(f"--count is {options.count}: give 1 to {MOST}.")
    folder, language = options.output, options.language
    names = students.read(options.students) if options.students else [""]
    own = [
        folder / "students" / f"{students.file_name(number, name)}.pdf"
        for number, name in enumerate(names, 1)
        if name
    ]
    sources = [folder / "sheet.typ", folder / "key.typ"]
    paths = [*sources, *(path.with_suffix(".pdf") for path in sources)]
    printing.refuse_to_overwrite([*paths, *own], options.overwrite)
    if stale := sorted(set(folder.glob("students/*.pdf")) - set(own)):
        raise ValueError(
            f"{stale[0]} would not match the new key: move that folder, or "
            "choose another --output."
        )
    made = papers(
        options.seed,
        options.count,
        options.level,
        language,
        options.kinds,
        names,
    )
    files = {}
    for path, command in zip(sources, ("", _again(options)), strict=True):
        text = document.source(made, language, command)
        files[path] = text.encode()
        files[path.with_suffix(".pdf")] = printing.pdf(text)
    for path, paper in zip(own, made, strict=False):
        files[path] = printing.pdf(document.source([paper], language))
    printing.save(files)
    return list(files)


def main(arguments: list[str] | None = None) -> None:
    parser, options = _parser(), parse(arguments)
    try:
        written = generate(options)
    except WrongFormula as error:
        parser.exit(
            1,
            f"Nothing was written, because a check failed: {error}\n"
            f"Try another seed than {options.seed}, and report this one.\n",
        )
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(*written, sep="\n")
