"""One archive with all that a teacher needs in a language."""

import re
import tomllib
import zipfile
from pathlib import Path

from adbook.language import tr
from publishing.project import course, read_yaml, site_url
from publishing.site import citation, wheel
from publishing.teaching import marking, plans, slides
from publishing.teaching.markdown import Writer

# What the archive takes of a built edition, as it is.
_TAKEN = "*.pdf", "exam/*.pdf", "exam/*.typ", "notebooks/*", "slides/**/*"
_TO_A_CHAPTER = re.compile(rb"\.\./(chapters/[\w-]+\.html[#\w-]*)")


def name(language: str) -> str:
    return f"adbook-teaching-{language}.zip"


def offer(language: str) -> str:
    """Link to the archive from a chapter, in Markdown."""
    text = tr("Télécharger l’archive", "Download the archive", language)
    return f"**[{text}](../{name(language)})**"


def _requirements(root: Path) -> str:
    """Pin the package's libraries as the book has them, and add nbgrader."""
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    needed = project["project"]["dependencies"] + ["ipykernel", "jaxlib"]
    needed += project["project"]["optional-dependencies"]["notebooks"]
    names = {re.split(r"[<>=]", one)[0] for one in needed}
    book, marker = (
        re.findall(r"(?m)^([\w-]+)(==\S+)$", (root / file).read_text("utf-8"))
        for file in ("requirements.txt", "requirements-marking.txt")
    )
    pins = [pin for pin in book if pin[0] in names] + marker
    lines = [f"./{wheel.name(root)}", *map("".join, pins)]
    return "\n".join(lines) + "\n"


def _readme(root: Path, language: str) -> str:
    writer = Writer(root, language, Path("chapters/teachers.qmd"))
    tables = {
        plan: writer.prose(plans.plan(root, plan))
        for plan in read_yaml(root / plans.PLANS)
    }
    beside = re.compile(r"\.\./(?=slides/|notebooks/)")
    tables = {plan: beside.sub("", text) for plan, text in tables.items()}
    book = citation.read(root, language)
    text = (Path(__file__).parent / "readme" / f"{language}.md").read_text(
        "utf-8"
    )
    return text.format(title=book.title, version=book.version, **tables)


def _files(root: Path, site: Path, language: str) -> dict[str, bytes]:
    edition = site / language
    files = {
        path.relative_to(edition).as_posix(): path.read_bytes()
        for pattern in _TAKEN
        for path in edition.glob(pattern)
        if path.is_file() and not path.stem.endswith("-teacher")
    }
    folders = {
        "slides-source": slides.sources(root, course(root), language),
        "marking": marking.course(edition),
    }
    for folder, more in folders.items():
        files |= {f"{folder}/{path}": more[path] for path in more}
    files["README.md"] = _readme(root, language).encode()
    files["requirements.txt"] = _requirements(root).encode()
    for path in site / wheel.name(root), *root.glob("LICENSE*"):
        files[path.name] = path.read_bytes()
    return files


def _relinked(path: str, content: bytes, language: str) -> bytes:
    """Lead a link to the site, or else to the PDF: no chapter is archived."""
    if not path.endswith((".html", ".md", ".qmd")):
        return content
    target = "../" * path.count("/") + f"adbook-{language}.pdf"
    if site_url():
        target = rf"{site_url()}/{language}/\1"
    return _TO_A_CHAPTER.sub(target.encode(), content)


def write(root: Path, site: Path, language: str) -> None:
    """Write the archive in a finished edition, with the edition's date."""
    date = citation.read(root, language).date.timetuple()[:6]
    path = site / language / name(language)
    with zipfile.ZipFile(path, "w") as archive:
        for file, content in sorted(_files(root, site, language).items()):
            entry = zipfile.ZipInfo(f"{path.stem}/{file}", date)
            entry.external_attr = 0o100644 << 16  # a plain file, editable
            content = _relinked(file, content, language)
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
