"""Tables, numbers for the prose, and errors shown on purpose."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from IPython import get_ipython
from IPython.display import Markdown, display

from adbook.language import tr
from adbook.typeset import Cell, as_markdown, written


def table(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], align: str = ""
) -> Markdown:
    """Make a table of Markdown strings and numbers.

    `align` has one letter a column, l, c or r. By default the first column
    is aligned left and the others right.
    """
    return Markdown(as_markdown(header, rows, align))


def remember(**values: Cell) -> None:
    """Hand values to the chapter's prose, which shows `[key]{.value}`.

    They travel in the cell's output, so they are cached with it.
    """
    texts = {key: written(value) for key, value in values.items()}
    display(Markdown(f"```{{.values}}\n{json.dumps(texts)}\n```"))


def _is_in_a_notebook() -> bool:
    """Say whether one of the book's notebooks has run its first cell."""
    shell = get_ipython()
    return bool(shell and shell.find_cell_magic("module"))


def fault(is_present: object) -> None:
    """Say so if the framework has mended the fault that a cell shows."""
    if not is_present:
        print(tr("Corrigé dans cette version.", "Fixed in this version."))


@contextmanager
def raises(kind: type[Exception] = Exception) -> Iterator[None]:
    """Print the first sentences of an expected error.

    Without one, a build fails, whereas a reader's notebook goes on.
    """
    try:
        yield
    except kind as error:
        first = str(error).strip().split("\n\n")[0]
        first = re.sub(r" at 0x[0-9a-f]+", "", first)
        message = f"{type(error).__name__}: {first}"
        print(textwrap.fill(textwrap.shorten(message, 300), 79))
    else:
        if _is_in_a_notebook():
            print(
                tr(
                    "Aucune erreur : corrigé dans cette version, ou par vous.",
                    "No error: fixed in this version, or by your edit.",
                )
            )
            return
        raise AssertionError(
            f"The text announces a {kind.__name__}, but nothing was raised: "
            "update the text."
        )
