"""Read a class list, as a text editor or a spreadsheet saved it."""

import codecs
import csv
import re
import unicodedata
from pathlib import Path


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read(path: Path) -> list[str]:
    """Return a name for each line. The cells of a line are joined."""
    if not path.is_file():
        raise ValueError(f"--students: there is no file {path}.")
    text = unicodedata.normalize("NFC", _decoded(path.read_bytes()))
    if re.search(r"[\x00-\x08\ufffd]", text):
        raise ValueError(
            f"{path} is not plain text: save it as CSV, in UTF-8, with one "
            "student a line."
        )
    rows = text.splitlines()
    if path.suffix.lower() in (".csv", ".tsv"):
        delimiter = max(",;\t", key=text.count)
        rows = list(map(" ".join, csv.reader(rows, delimiter=delimiter)))
    names = [" ".join(row.split()) for row in rows if row.strip()]
    if not names:
        raise ValueError(f"{path} is empty: write one student a line.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"{path} lists {name!r} twice: remove one, or tell them apart."
            )
    return names


def file_name(number: int, name: str) -> str:
    """Return a name that every system accepts, like `03-zoe-martin`."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore")
    words = re.findall("[a-z0-9]+", plain.decode().lower())
    return "-".join([f"{number:02}", *words])[:60]
