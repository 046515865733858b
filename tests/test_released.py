"""The package keeps the interface that released.txt records."""

import importlib
import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest

TEXT = Path(__file__).with_name("released.txt").read_text("utf-8")
RELEASED = {
    module: names.split()
    for module, names in re.findall(r"^(adbook\S*)(.*(?:\n .*)*)", TEXT, re.M)
}


def accepts(function, released):
    """Old parameters keep their names and places; new ones are optional."""
    positional, _, keywords = (
        re.findall(r"\w+", part) for part in released.partition("*")
    )
    signature = inspect.signature(function)
    signature.bind(*positional, **dict.fromkeys(keywords))
    return list(signature.parameters)[: len(positional)] == positional


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_module_keeps_its_names(path):
    module = importlib.import_module(path)
    for entry in RELEASED[path]:
        name, is_called, parameters = entry.partition("(")
        found = attrgetter(name)(module)
        assert not is_called or accepts(found, parameters), entry


def test_the_released_make_targets_remain(root):
    targets = re.findall(r"^([\w-]+):", (root / "Makefile").read_text(), re.M)
    assert set(targets) >= {
        *("book", "test", "test-code", "lint", "bench", "preview"),
        *("chapter", "published", "setup", "setup-bench", "clean"),
    }
