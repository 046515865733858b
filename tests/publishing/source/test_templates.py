import re

import pytest

from publishing.project import BuildError
from publishing.source import manuscript, templates

MARKS = {"fr": "À remplacer :", "en": "Change:"}


@pytest.mark.parametrize("language", MARKS)
def test_a_copy_keeps_every_mark_of_the_page(root, language):
    chapter, mark = manuscript.read(root, templates.CHAPTER), MARKS[language]
    copies = [
        templates.copy(root, block.listing, language)
        for block in chapter.walk()
        if "template" in block.classes
    ]
    on_page = (root / templates.CHAPTER).read_text("utf-8").count(f"**{mark}")
    assert sum(copy.count(f"# {mark}") for copy in copies) == on_page > 50
    for copy in copies:
        assert not re.search(r"# <\d+>|@sec-|@eq-|\*\*(À|Change)", copy)
        assert max(map(len, copy.split("\n"))) <= 79
        assert re.findall(r"^.*(?:import|from) adbook.*$", copy, re.M) == [
            "from adbook import check_rule"
        ]


def test_the_lines_to_change_come_before_the_helpers(root):
    address = "book/start/torch_formula.py#imports+template"
    copy = templates.copy(root, address, "en")
    assert re.search(r"# Change: your function.*\n(#.*\n)*def value", copy)
    assert copy.index("def slope") < copy.index("class Live")


def test_a_template_without_notes_is_refused(root):
    with pytest.raises(BuildError, match="move it to"):
        templates.copy(root, "book/start/figures.py#tree", "en")
