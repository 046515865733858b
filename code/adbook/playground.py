"""Run what a reader typed in a page of the site, and say what happened.

The site calls `answer` in Pyodide. It needs the standard library alone.
"""

import __future__

import ast
import importlib
import io
import json
import os
import textwrap
import warnings
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from typing import Any

from adbook.explanations import FILE, meaning, place
from adbook.language import tr

LIMIT = 4000  # characters of printed text
TURNS = 200_000  # of all the reader's loops together
# What a phone's keyboard, or a copy from the PDF, puts in place of ASCII.
TYPED = str.maketrans("‘’“”−\xa0\u202f", "''\"\"-  ", "\ufeff\u200b\0")


class Refusal(Exception):
    """The code runs, but is not what the exercise asks for."""


class Explained(Exception):
    """Say this of the reader's error, which is the `__cause__`."""


class EndlessLoop(BaseException):
    """The reader's loops have used up their turns."""


class _Screen(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(LIMIT - self.tell(), 0)])
        return len(text)


def cleaned(source: str) -> str:
    typed = source.translate(TYPED).replace("\r\n", "\n").expandtabs(4)
    return textwrap.dedent(typed)


def parse(source: str) -> ast.Module:
    """Parse the reader's code, and make each loop count its turns."""
    tree = ast.parse(cleaned(source), FILE)
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While | ast.For):
            turn = ast.parse("__turn__()").body[0]
            head = loop.test if isinstance(loop, ast.While) else loop.iter
            for node in ast.walk(turn):
                ast.copy_location(node, head)
            loop.body.insert(0, turn)
    return tree


def load(tree: ast.Module, name: str, given: dict, turns: int = TURNS) -> Any:
    """Run what `parse` returned, and return the function of this name."""
    taken = count()

    def turn() -> None:
        if next(taken) > turns:
            raise EndlessLoop

    scope = given | {"__turn__": turn}
    # Annotations are not evaluated, so they may name what is not imported.
    flags = __future__.annotations.compiler_flag
    exec(compile(tree, FILE, "exec", flags), scope)
    if not callable(scope.get(name)):
        raise Refusal(
            tr(
                f"Votre code doit définir une fonction nommée {name}.",
                f"Your code must define a function named {name}.",
            )
        )
    return scope[name]


def define(source: str, name: str, **given: Any) -> Any:
    """Run the reader's code, and return the function that it must define."""
    return load(parse(source), name, given)


def _failure(error: BaseException, source: str) -> dict[str, Any]:
    if isinstance(error, Explained) and error.__cause__:
        text, error = str(error), error.__cause__
    else:
        text = meaning(error)
    line, excerpt = place(error, cleaned(source))
    head = tr(f"Erreur à la ligne {line}.", f"Error on line {line}.")
    text = f"{head if line else tr('Erreur.', 'Error.')} {text}"
    return {"verdict": "error", "text": text, "excerpt": excerpt}


def answer(module: str, name: str, source: str, language: str) -> str:
    """Call the module's `respond(name, source)`, and return JSON.

    It has a `verdict` (right, wrong, error, or empty), a `text`, and what the
    code `printed`. An error has an `excerpt`: see `explanations.place`.
    """
    os.environ["BOOK_LANG"] = language
    respond, screen = importlib.import_module(module).respond, _Screen()
    try:
        with (
            redirect_stdout(screen),
            redirect_stderr(screen),
            warnings.catch_warnings(action="ignore"),
        ):
            verdict, text = respond(name, source)
        reply = {"verdict": verdict, "text": text}
    except Refusal as refusal:
        reply = {"verdict": "wrong", "text": str(refusal)}
    except BaseException as error:  # exit() too
        reply = _failure(error, source)
    return json.dumps(reply | {"printed": screen.getvalue().rstrip()})
