"""A plugin that makes the table of `nbgrader export` fit for a spreadsheet."""

import csv
import re
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin


def as_text(name: str) -> str:
    """Put an apostrophe before a name that would be read as a formula."""
    return f"'{name}" if re.match(r"\s*[-=+@]", name) else name


class Exporter(CsvExportPlugin):
    """Rewrite nbgrader's table, which quotes nothing, not even a comma."""

    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        people = {}
        for one in gradebook.students:
            names = one.id, one.last_name, one.first_name, one.email
            people[",".join(name or "" for name in names)] = one, names
        path = Path(self.to or "grades.csv")
        lines = path.read_text().splitlines()
        header, *rows = (line.split(",") for line in lines)
        # Excel needs the byte order mark to read accents.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(header)
            for row in rows:
                student, names = people[",".join(row[3:-4])]
                row[3:-4] = [as_text(name or "") for name in names]
                # Moodle numbers a student anew for each lab: under another
                # lab's number, everyone would have a zero.
                labs = [work.assignment.name for work in student.submissions]
                if row[0] in labs or not re.search(r"_\d+$", student.id):
                    table.writerow(row)
