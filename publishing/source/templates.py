"""A template: a listing whose copy says, in comments, what to change."""

import re
import textwrap
from functools import cache
from itertools import takewhile
from pathlib import Path

from adbook.language import tr
from publishing.project import BuildError
from publishing.source import manuscript
from publishing.source.listings import NOTE, Listing
from publishing.source.names import statements

CHAPTER = Path("chapters/start.qmd")
_CHANGE = re.compile(r"^(\d+)\. (\*\*.*(?:\n +.*)*)", re.M)  # opens in bold


@cache
def _changes(chapter: str, address: str, language: str) -> dict[str, str]:
    """The notes that ask for a change, as plain text, by their numbers."""
    blocks = list(manuscript.parse(chapter, CHAPTER).walk())
    addresses = [block.listing for block in blocks]
    if address not in addresses:
        raise BuildError(f"{address} is a template: move it to {CHAPTER}.")
    after = blocks[addresses.index(address) :]
    notes = next(block for block in after if block.language == language)
    return {
        number: " ".join(text.replace("**", "", 2).replace("$", "").split())
        for number, text in _CHANGE.findall(notes.source)
    }


def _comment(text: str, indent: str = "") -> str:
    start = f"{indent}# "
    tied = re.sub(r" ([:;»])", "\0\\1", text).replace("« ", "«\0")
    lines = textwrap.wrap(tied, 79 - len(start), break_on_hyphens=False)
    return "\n".join(start + line for line in lines).replace("\0", " ")


def _commented(code: str, changes: dict[str, str]) -> str:
    lines = []
    for line in code.split("\n"):
        if (mark := NOTE.search(line)) and mark[1] in changes:
            indent = line.removesuffix(line.lstrip())
            lines.append(_comment(changes[mark[1]], indent))
        lines.append(NOTE.sub("", line))
    return "\n".join(lines)


def copy(root: Path, address: str, language: str) -> str:
    """The template with all that it needs, and the reader's part first."""
    changes = _changes(manuscript.source(root, CHAPTER), address, language)
    imports, helpers, own = Listing(root, address).pieces()
    borrowed = {n for h in helpers for s in statements(h) for n in s.defines}
    first = list(
        takewhile(lambda text: not statements(text)[0].uses & borrowed, own)
    )
    advice = tr(
        "Modifiez ce qui suit chaque commentaire « À remplacer », au début ou "
        "à la fin de ce fichier. Le reste sert tel quel.",
        'Edit what follows each "Change" comment, at the top or at the end of '
        "this file. The rest works as it is.",
        language,
    )
    return "\n\n\n".join(
        [
            f"{_comment(advice)}\n{imports}",
            *(_commented(text, changes) for text in first),
            *(NOTE.sub("", text) for text in helpers),
            *(_commented(text, changes) for text in own[len(first) :]),
        ]
    )
