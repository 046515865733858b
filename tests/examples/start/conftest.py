import ast
from types import SimpleNamespace

import pytest

from publishing.source import templates

PRELUDE = """
import numpy as np
from scipy import linalg, optimize, sparse, special
"""


def defined(statement):
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
            return name
        case ast.AnnAssign(ast.Name(name)):
            return name


@pytest.fixture(scope="module")
def copy(root, framework):
    """Run a template's copy, with a reader's own statements put in."""

    def run(name, edits="", module="copy"):
        address = f"book/start/{framework.name}_{name}.py#imports+template"
        new = {defined(s): s for s in ast.parse(edits).body}
        tree = ast.parse(templates.copy(root, address, "en"))
        tree.body = [new.pop(defined(s), s) for s in tree.body]
        tree.body[:0] = new.values()
        names = {"__name__": module}
        if edits:
            names |= {"xp": framework.xp, "array": framework.array}
            exec(PRELUDE, names)
        exec(compile(tree, address, "exec"), names)
        return SimpleNamespace(**names)

    return run
