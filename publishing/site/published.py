"""The addresses and anchors that courses link to, which must not vanish.

`make published` adds the built site's new ones to published.txt.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import html

from adbook.language import LANGUAGES, tr

LIST, MOVED = "published.txt", "moved.txt"
_STUB = '<p class="moved" id="{anchor}"><a href="{link}">{text}</a></p>'
_KINDS = "answer|def|eq|exr|fig|prp|sec|tbl|term|thm"
_LABEL = re.compile(rf"({_KINDS})-(?!.*-caption-)")


def addresses(edition: Path) -> set[str]:
    """List an edition's pages, anchors, notebooks, PDFs and archive."""
    found = set()
    for path in edition.rglob("*"):
        name = path.relative_to(edition).as_posix()
        if path.suffix in (".html", ".ipynb", ".pdf", ".zip"):
            found.add(name.replace(f"-{edition.name}.", "-LANG."))
        if path.suffix == ".html":
            page = html.document_fromstring(path.read_text("utf-8"))
            found |= {
                f"{name}#{tag.get('id')}"
                for tag in page.xpath("//main//*[@id]")
                if tag.tag == "section"
                or tag.get("class") == "moved"
                or _LABEL.match(tag.get("id"))
            }
    return found


def listed(root: Path) -> set[str]:
    return set((root / LIST).read_text("utf-8").split())


def _destination(name: str, homes: dict, renamed: dict) -> str | None:
    """Return the address of an id, or of the one that took its place."""
    for _ in range(len(renamed) + 1):
        if name in homes:
            return homes[name]
        name = renamed.get(name, name)
    return None


def forward(root: Path, site: Path) -> None:
    """Leave a link at each published anchor whose subject has moved."""
    lines = (root / MOVED).read_text("utf-8").splitlines()
    renamed = dict(line.split() for line in lines if line.strip())
    for language in LANGUAGES:
        present = addresses(site / language)
        homes = {one.partition("#")[2]: one for one in sorted(present)}
        text = tr(
            "Ce passage a été déplacé.", "This passage has moved.", language
        )
        for address in sorted(listed(root) - present):
            name, _, anchor = address.partition("#")
            page = site / language / name
            if anchor and (new := _destination(anchor, homes, renamed)):
                link = "../" * name.count("/") + new
                stub = _STUB.format(anchor=anchor, link=link, text=text)
                if page.exists():
                    old = page.read_text("utf-8")
                    page.write_text(
                        old.replace("</main>", f"{stub}</main>"), "utf-8"
                    )


def vanished(root: Path, site: Path) -> Iterator[str]:
    for language in LANGUAGES:
        for address in sorted(listed(root) - addresses(site / language)):
            source = address.partition("#")[0].replace(".html", ".qmd")
            yield (
                f"{source}: {language}/{address} is in {LIST} but no longer "
                f"in the site. Restore it, or add 'old-id new-id' to {MOVED}."
            )


def record(root: Path) -> None:
    new = addresses(root / "_site" / LANGUAGES[0]) - listed(root)
    lines = [f"{address}\n" for address in sorted(listed(root) | new)]
    (root / LIST).write_text("".join(lines), "utf-8")
    print(f"Added {len(new)} addresses to {LIST}: commit it.")
