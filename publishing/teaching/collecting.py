"""Plugins that tell `nbgrader zip_collect` whose notebook each file is."""

import codecs
import re
import shutil
import unicodedata
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin

# Each finds a name and a number, which tells namesakes apart.
MOODLE = re.compile(r"([^/]+?)_assignsubmission_")
CANVAS = re.compile(
    r"(?:LATE_)?(anon|\w*?)(?:_LATE)?(_\d+|(?<=anon)_[^\W_]+)"
    r"_(?:\d+_|text\.html|link\.html)"
)
LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._)"
    r"|(^|/)(\.DS_Store|\.keep|Thumbs\.db|desktop\.ini)$"
)
# nbgrader searches for folders by pattern, and Windows forbids the others.
NOT_IN_A_FOLDER = re.compile(r'[][*?\\:"<>|\x00-\x1f]')


def platform_id(path: Path) -> str:
    """Return the student that Moodle or Canvas put in a path, if any."""
    text = unicodedata.normalize("NFC", path.as_posix())
    found = MOODLE.search(text) or CANVAS.match(Path(text).name)
    return "".join(found.groups()) if found else ""


def student_of(path: Path, lab: str) -> str:
    """Return the name of a student's folder, or "" if the path has none."""
    not_a_name = rf"(?i)^Cop(y of|ie de).|Untitled\d*|{lab}[ _-]*|\(\d+\)$"
    name = platform_id(path) or re.sub(not_a_name, "", path.stem)
    name = NOT_IN_A_FOLDER.sub("_", unicodedata.normalize("NFC", name))
    return name.lstrip(" ._").rstrip(" ._-")


def content(path: Path) -> bytes:
    return path.read_bytes().removeprefix(codecs.BOM_UTF8)


def open_zip(path: Path) -> ZipFile:
    """Open a zip, whose names may be in UTF-8 without its saying so."""
    try:
        return ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(path)


class Extractor(ExtractorPlugin):
    """Unpack the downloads, and choose at most one notebook a student."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.lab = self.parent.coursedir.assignment_id
        self.course = Path(self.parent.coursedir.root)
        self.origins: dict[Path, Path] = {}  # by extracted file
        self.students: dict[str, str] = {}  # by chosen file
        self.problems: list[str] = []
        folder = self.course / "downloaded" / self.lab
        found = (path for path in folder.rglob("*") if path.is_file())
        self.downloads = sorted(
            path for path in found if not LITTER.search(path.as_posix())
        )
        if not self.downloads:
            self.parent.fail(f"Nothing to collect: put the files in {folder}.")

    def extract(self, archive_path: str, extracted_path: str) -> None:
        by_student: dict[str, list[Path]] = {}
        self.unpack(Path(extracted_path))
        for file, name in self.origins.items():
            if student := student_of(name, self.lab):
                by_student.setdefault(student.casefold(), []).append(file)
            else:
                self.report(
                    [file],
                    "This file names no student. Save it under its author's "
                    f"name in downloaded/{self.lab}, and collect again.",
                )
        for own in by_student.values():
            self.choose(own)
        if self.problems:  # said last, once the other students are collected
            self.parent.process_extracted_files()
            self.parent.fail("Not collected:\n\n" + "\n\n".join(self.problems))

    def unpack(self, extracted: Path) -> None:
        """Give each file a numbered folder, so that none replaces another."""

        def copy_path(name: Path) -> Path:
            path = extracted / str(len(self.origins) + 1) / name.name
            path.parent.mkdir()
            self.origins[path] = name
            return path

        for path in self.downloads:
            name = path.relative_to(self.course)
            if path.suffix.lower() != ".zip" or platform_id(name):
                shutil.copyfile(path, copy_path(name))
                continue
            try:
                with open_zip(path) as packed:
                    for entry in packed.infolist():
                        inner = entry.filename.replace("\\", "/")
                        if not (inner.endswith("/") or LITTER.search(inner)):
                            data = packed.read(entry)
                            copy_path(name / inner).write_bytes(data)
            except (BadZipFile, RuntimeError, zlib.error) as error:
                self.parent.fail(
                    f"Cannot unpack {path}: {error}. Download it again, or "
                    "replace it by its files."
                )

    def choose(self, files: list[Path]) -> None:
        """Choose one student's notebook, or else report why not."""
        name = self.origins[files[0]]
        student = student_of(name, self.lab)
        place = Path("submitted", student, self.lab)
        notebooks = [file for file in files if file.suffix == ".ipynb"]
        if platform_id(name):  # one author, so equal files are one submission
            notebooks = list({content(n): n for n in notebooks}.values())
        there = list((self.course / place).glob("*"))
        remedy = f"Save the notebook to mark as {place / self.lab}.ipynb."
        if not notebooks:
            self.report(files, f"{student} has no notebook. {remedy}")
        elif len(notebooks) > 1:
            self.report(
                notebooks,
                f"{student} has {len(notebooks)} notebooks. {remedy} If they "
                "have different authors, give each a folder.",
            )
        elif not there:
            self.students[str(notebooks[0])] = student
        elif content(notebooks[0]) not in [
            content(file) for file in there if file.is_file()
        ]:
            self.report(
                notebooks,
                f"{place} holds other work, which was kept. To replace it, "
                f"delete that folder and autograded/{student}/{self.lab}, "
                "and collect again.",
            )

    def report(self, files: list[Path], message: str) -> None:
        for file in files:
            copy = file.relative_to(self.course)
            message += f"\n  {self.origins[file]}\n    copied to {copy}"
        self.problems.append(message)


class Collector(FileNameCollectorPlugin):
    """Give nbgrader the notebooks that the extractor chose."""

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        extractor = self.parent.extractor_plugin_inst
        if student := extractor.students.get(submitted_file):
            return {"student_id": student, "file_id": extractor.lab}
        return None
