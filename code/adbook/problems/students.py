"""Read a class list, as a text editor or a spreadsheet saved it."""

import codecs
import csv
import re
import unicodedata
from pathlib import Path

# The titles of columns, without accents or punctuation.
HEADING = re.compile(
    "(first|last|full|family|given|student|sur)?name|student(id|number)?|id"
    "|nom(defamille|prenom|etprenom|complet)?|prenom|etudiante?|eleve"
    "|(numero|no?)(d?etudiant)?|matricule|groupe?|e?mail(address)?|courriel"
)


def _words(text: str) -> list[str]:
    """Return the words of a text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text).lower()
    plain = re.sub("[\u0300-\u036f]", "", letters)
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def _rows(text: str, is_table: bool) -> list[list[str]]:
    """Return the cells that are not blank, of the rows that have some."""
    lines = text.splitlines(keepends=True)
    rows = [[line] for line in lines]
    if is_table:
        delimiter = max(";\t,", key=text.count)
        if re.match(r"sep=.\r?\n", text):  # a line meant for Excel
            delimiter, lines = text[4], lines[1:]
        rows = list(csv.reader(lines, delimiter=delimiter))
    cells = ([cell for cell in row if cell.strip()] for row in rows)
    return [row for row in cells if row]


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read(path: Path) -> list[str]:
    """Return a name for each line but a header, with its cells joined."""
    if not path.is_file():
        raise ValueError(f"--students: there is no file {path}.")
    text = unicodedata.normalize("NFC", _decoded(path.read_bytes()))
    if re.search(r"[\x00-\x08\ufffd]", text):
        raise ValueError(
            f"{path} is not plain text: save it as CSV, in UTF-8, with one "
            "student a line."
        )
    rows = _rows(text, path.suffix.lower() in (".csv", ".tsv"))
    names = [" ".join(" ".join(row).split()) for row in rows]
    cells = re.split("[;,\t]", ";".join(rows[0])) if rows else []
    titles = [HEADING.fullmatch("".join(_words(cell))) for cell in cells]
    if any(titles):
        if not all(titles):
            raise ValueError(
                f"{path} starts with {names[0]!r}, which looks like a header: "
                "remove that line or, if it is a student, move it down."
            )
        del names[0]
    if not names:
        raise ValueError(f"{path} is empty: write one student a line.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"{path} lists {name!r} twice: remove one line or, if they "
                "are two students, add an initial or a student number."
            )
    return names


def file_name(number: int, name: str) -> str:
    """Return a name that every system accepts, like `03-zoe-martin`."""
    return "-".join([f"{number:02}", *_words(name)])[:60]
