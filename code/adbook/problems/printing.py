"""Turn Typst sources into PDF files, and write files without losing any.

`python -m adbook.problems.printing sheet.typ` prints an edited source again.
"""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path

import typst


def pdf(source: str) -> bytes:
    return typst.compile(source.encode())


def refuse_to_overwrite(paths: Iterable[Path], overwrite: bool) -> None:
    for path in paths:
        for folder in path.parents:
            if folder.exists() and not folder.is_dir():
                raise ValueError(f"{folder} is a file: choose a folder.")
        if path.is_dir():
            raise ValueError(
                f"{path} is a folder: move it, or write elsewhere."
            )
        if (path.exists() or path.is_symlink()) and not overwrite:
            raise ValueError(f"{path} exists: add --overwrite to replace it.")


def save(files: Mapping[Path, bytes]) -> None:
    """Write every file aside first, so that a full disk spoils none."""
    drafts = {path: path.with_name(f".{path.name}.part") for path in files}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[path])
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m adbook.problems.printing",
        description="Make the PDF of a sheet or a key that you have edited.",
    )
    parser.add_argument("source", type=Path, help="a .typ file")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace its PDF"
    )
    options = parser.parse_args(arguments)
    if options.source.suffix != ".typ" or not options.source.is_file():
        parser.error(f"{options.source} is not a .typ file: give its path.")
    target = options.source.with_suffix(".pdf")
    try:
        refuse_to_overwrite([target], options.overwrite)
        save({target: typst.compile(str(options.source))})
    except typst.TypstError as error:
        told = getattr(error, "diagnostic", "") or error
        parser.error(
            f"correct {options.source}, and save it as UTF-8.\n{told}"
        )
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(target)


if __name__ == "__main__":
    main()
