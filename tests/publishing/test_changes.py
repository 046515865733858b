import re

from adbook.version import EDITION


def outline(text):
    """Keep each line's kind, and the versions that it names."""
    return [
        (re.match(r"[#|-]*", line)[0], re.findall(r"\d+\.\d+\.\d+", line))
        for line in text.splitlines()
    ]


def test_both_changelogs_have_the_same_entries_and_open_on_this_edition(root):
    english, french = (
        (root / name).read_text("utf-8")
        for name in ("CHANGELOG.md", "CHANGELOG.fr.md")
    )
    assert outline(english) == outline(french)
    assert re.search(r"^## (\S+)", english, re.M)[1] == EDITION
