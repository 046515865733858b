"""Make a notebook from a chapter's source.

The prose is the source's; numbers, references and citations are read from
the rendered page, so that they agree with the book.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from adbook.language import french_spaces
from adbook.version import version
from publishing.notebooks import opening
from publishing.project import site_url
from publishing.site import wheel
from publishing.site.page import Page
from publishing.source import exercises, manuscript, templates
from publishing.source.listings import NOTE, Listing
from publishing.source.manuscript import HEADING, VALUE, Block, one_language


def _installing(page: Page) -> str:
    number = version(page.root)
    text = page.tr(
        f"La première cellule installe le code du livre, version {number}, "
        "et les bibliothèques qui manquent. Elle garde celles qui sont déjà "
        "là.",
        f"The first cell installs the book’s code, version {number}, and any "
        "library that is missing. It keeps those already there.",
    )
    is_remote = "://" in wheel.address(page.root)
    return text if is_remote else f"{text} {wheel.fetching(page.language)}"


def _offer_to_measure(page: Page, cells: list[NotebookNode]) -> None:
    """Put a switch before the first cell that shows a benchmark."""
    offer = page.tr(
        "Les durées qui suivent sont celles du livre. **Pour chronométrer "
        'votre machine**, remplacez `"0"` par `"1"` dans la cellule '
        "suivante, puis exécutez la suite. Comptez quelques minutes.",
        "The times below are the book’s. **To time your own machine**, change "
        '`"0"` to `"1"` in the next cell, then run the rest. Allow a few '
        "minutes.",
    )
    switch = new_code_cell('os.environ["ADBOOK_MEASURE"] = "0"')
    for at, cell in enumerate(cells):
        code = cell.source if cell.cell_type == "code" else ""
        used = opening.files(page.root, code) if code[:1] != "%" else set()
        if any(path.match("benchmark*.py") for path in used):
            cells[at:at] = [new_markdown_cell(offer), switch]
            return


def _editing(page: Page) -> str:
    return page.tr(
        "Une cellule qui commence par `%%module` contient le code source "
        "d’un module du livre. Modifiez-la, exécutez-la, et les cellules "
        "suivantes utiliseront votre version. Quand PyTorch et JAX emploient "
        "le même nom, il désigne la version exécutée en dernier.",
        "A cell that starts with `%%module` holds source code from one of the "
        "book’s modules. Edit it and run it, and the cells below will use "
        "your version. When PyTorch and JAX use the same name, it stands for "
        "the version that you ran last.",
    )


def _link(page: Page, text: str, href: str) -> str:
    """Link to the site if its address is known; else keep the text alone."""
    here = f"{site_url()}/{page.language}/{page.address}"
    href = href.replace(".qmd", ".html")
    if site_url() or "://" in href:
        return f"[{text}]({urljoin(here, href)})"
    return text


def _prose(page: Page, text: str) -> str:
    def value(match: re.Match[str]) -> str:
        span = page.html.select_one(f'.value[data-key="{match[1]}"]')
        return span.text if span else match[0]

    def reference(match: re.Match[str]) -> str:
        label = match[1]
        for link in page.html.select("main a.quarto-xref"):
            href = str(link["href"])
            # A link to a whole chapter has no anchor.
            if href.endswith((f"#{label}", f"{label[4:]}.html")):
                return _link(page, link.text, href)
        return match[0]

    def citation(match: re.Match[str]) -> str:
        keys = " ".join(re.findall(r"@([\w-]*\w)", match[0]))
        spans = page.html.select(f'.citation[data-cites="{keys}"]')
        bracketed = match[0].startswith("[")
        fitting = [s for s in spans if s.text.startswith("(") == bracketed]
        return next((span.text for span in fitting + spans), match[0])

    text = VALUE.sub(value, one_language(text, page.language))
    text = HEADING.sub(r"\1 \2", text)
    text = re.sub(
        r"\[([^\[\]]+)\]\(([^)\s]+)\)", lambda m: _link(page, m[1], m[2]), text
    )
    text = re.sub(r"@([a-z]{2,3}-[\w-]*\w)", reference, text)
    text = re.sub(r"\[[^\[\]]*@\w[^\[\]]*\]|(?<![\w`])@\w+", citation, text)
    text = re.sub(r"\$\$ *\{#(eq-[\w-]+)\}", lambda m: _tag(page, m[1]), text)
    text = re.sub(r" *\{(#|\.[a-z]|tbl-)[^{}]*\}", "", text)
    if page.language == "fr":
        parts = manuscript.UNTOUCHED.split(text)
        parts[::2] = map(french_spaces, parts[::2])
        text = "".join(parts)
    return re.sub(r"^: ", "", text)


def _tag(page: Page, label: str) -> str:
    equation = page.html.find(id=label)
    tag = re.search(r"\\tag\{.*?\}", equation.text if equation else "")
    return f"{tag[0]}\n$$" if tag else "$$"


def _without_checks(code: str) -> str:
    """Drop what serves the book's prose, and would fail on an edited rule."""

    def serves_prose(node: ast.stmt) -> bool:
        if isinstance(node, ast.For | ast.With):
            return all(map(serves_prose, node.body))
        return ast.unparse(node).startswith(("assert ", "remember("))

    lines = code.split("\n")
    for node in reversed(ast.parse(code).body):
        if serves_prose(node):
            del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines).strip()


def _cell(page: Page, block: Block) -> Iterator[NotebookNode]:
    options = block.options
    if block.is_visible_cell:
        yield new_code_cell(NOTE.sub(r"  # (\1)", block.code))
    elif code := _without_checks(block.code):
        folded = {"jupyter": {"source_hidden": True}}
        yield new_code_cell(code, metadata=folded)
    if caption := options.get("fig-cap", options.get("tbl-cap")):
        yield new_markdown_cell(_prose(page, caption))


def _title(page: Page, block: Block) -> str:
    numbered = page.html.select_one(f'[id="{block.label}"] .theorem-title')
    return numbered.text if numbered else block.attributes.get("title", "")


def _listing(page: Page, block: Block, is_exercise: bool) -> NotebookNode:
    """An exercise runs by itself; a rule replaces the one in its module."""
    listing = Listing(page.root, block.listing)
    if not listing.is_python:
        code = NOTE.sub(r"  // (\1)", listing.shown())
        return new_markdown_cell(f"```cpp\n{code}\n```")
    if "template" in block.classes:
        code = templates.copy(page.root, block.listing, page.language)
        return new_code_cell(code)
    if is_exercise:
        return new_code_cell(listing.standalone())
    mark = r"  # (\1)" if "notes" in block.classes else ""
    code = NOTE.sub(mark, listing.editable())
    return new_code_cell(f"%%module {listing.module}\n{code}")


def _folded(page: Page, answer: Block) -> NotebookNode:
    """Fold a solution, whose code is shown but does not run."""
    parts = [
        cell.source
        if cell.cell_type == "markdown"
        else f"```python\n{cell.source}\n```"
        for cell in _cells(page, answer, is_exercise=True)
    ]
    summary = "<details><summary>Solution</summary>"
    return new_markdown_cell("\n\n".join([summary, *parts, "</details>"]))


def _cells(
    page: Page, parent: Block, is_exercise: bool = False
) -> Iterator[NotebookNode]:
    for block in parent.children:
        if block.is_cell:
            yield from _cell(page, block)
        elif block.listing:
            yield _listing(page, block, is_exercise)
        elif exercises.is_answer(block):
            yield new_code_cell("")  # room for the reader's own
            yield _folded(page, block)
        elif block.head.startswith("{="):
            continue  # raw HTML or Typst
        elif block.kind == "code":
            name = next(iter(block.classes), block.head)
            yield new_markdown_cell(f"```{name}\n{block.text}\n```")
        elif block.kind == "text":
            yield new_markdown_cell(_prose(page, block.text))
        elif block.language in (None, page.language):
            if title := _title(page, block):
                yield new_markdown_cell(f"**{_prose(page, title)}**")
            inside = is_exercise or exercises.is_exercise(block)
            yield from _cells(page, block, inside)


def has_code(chapter: Block) -> bool:
    """Say whether a chapter runs anything that a reader would want to."""
    return any(
        cell.options.get("echo", True) or "label" in cell.options
        for cell in manuscript.cells(chapter)
    )


def from_chapter(page: Page, chapter: Block) -> NotebookNode:
    title, *rest = _cells(page, chapter)
    editable = any(cell.source.startswith("%%module") for cell in rest)
    title.source += "\n\n" + _installing(page)
    title.source += "\n\n" + _editing(page) if editable else ""
    code = "\n".join(c.source for c in rest if c.cell_type == "code")
    first = new_code_cell(opening.cell(page.root, page.language, code))
    _offer_to_measure(page, rest)
    cells = [title, first]
    for cell in rest:
        joins = cell.cell_type == cells[-1].cell_type == "markdown"
        if joins and not cell.source.startswith("#"):
            cells[-1].source += "\n\n" + cell.source
        else:
            cells.append(cell)
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    kernel = {"name": "python3", "display_name": "Python 3"}
    metadata = {"kernelspec": kernel | {"language": "python"}}
    return new_notebook(cells=cells, metadata=metadata)


def write(notebook: NotebookNode, edition: Path, name: str) -> None:
    (edition / "notebooks").mkdir(exist_ok=True)
    nbformat.write(notebook, edition / "notebooks" / f"{name}.ipynb")
