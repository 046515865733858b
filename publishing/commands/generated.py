"""Answer filters/generated.lua, which asks for text that code writes."""

import re
from pathlib import Path

from adbook.language import LANGUAGES, tr
from publishing.project import BuildError, repository_url, site_url
from publishing.site import citation, wheel
from publishing.source import (
    api,
    exercises,
    index,
    manuscript,
    playgrounds,
    templates,
)
from publishing.source.listings import NOTE, Listing
from publishing.teaching import archive, plans


def _reporting(language: str) -> str:
    if repository_url():
        issues = f"<{repository_url()}/issues>"
        return tr(
            f"Ouvrez un ticket à l’adresse {issues}.",
            f"Open an issue at {issues}.",
            language,
        )
    return tr(
        "Écrivez à la personne qui vous a fourni ce livre.",
        "Write to the person who gave you this book.",
        language,
    )


def _addresses(root: Path, language: str) -> str:
    """Spell out where things are, for a reader who has only the PDF."""
    site, folder = site_url(), f"{language}/"
    places = {
        tr("Le site :", "The site:", language): folder,
        tr("Le paquet :", "The package:", language): wheel.name(root),
        tr("Les travaux pratiques :", "The labs:", language): (
            f"{folder}chapters/teachers.html"
        ),
    }
    lines = [
        f"- {name} <{site}/{path}>" if site else f"- {name} `_site/{path}`"
        for name, path in places.items()
    ]
    if repository_url():
        sources = tr("Les sources :", "The sources:", language)
        lines.append(f"- {sources} <{repository_url()}>")
    return "\n".join(lines)


def _changes(root: Path, language: str) -> str:
    """Return the changelog under its title, with headings that stay put."""
    name = "CHANGELOG.fr.md" if language == "fr" else "CHANGELOG.md"
    text = (root / name).read_text("utf-8")
    text = re.sub(r"(?m)^### (.*)", r"**\1**", text[text.index("\n## ") :])
    heading = r"\g<0> {#sec-changes-\1-\2-\3 .unnumbered}"
    return re.sub(r"(?m)^## (\d+)\.(\d+)\.(\d+).*", heading, text)


def answer(root: Path, language: str, kind: str, argument: str) -> str:
    match kind:
        case "listing":
            return NOTE.sub("", Listing(root, argument).shown())
        case "annotated":
            return Listing(root, argument).shown()
        case "standalone":
            return Listing(root, argument).standalone()
        case "template":
            return templates.copy(root, argument, language)
        case "examples":
            return api.examples(root, language)
        case "api":
            return api.entry(root, language, argument)
        case "drill":
            return playgrounds.drill(root, language, argument)
        case "engines":
            return playgrounds.engines(language)
        case "reporting":
            return _reporting(language)
        case "installation":
            return wheel.instructions(root, language)
        case "pinned":
            return wheel.instructions(root, language, pinned=True)
        case "addresses":
            return _addresses(root, language)
        case "changes":
            return _changes(root, language)
        case "solutions":
            return exercises.gathered(root, language)
        case "plan":
            return plans.plan(root, argument)
        case "decks":
            return plans.slides(root)
        case "kit":
            return archive.offer(language)
        case "index":
            return index.typst(root, language)
        case "citation":
            return citation.read(root, language).markdown()
        case "edition":
            edition = citation.read(root, language)
            facts = f"Version {edition.version}", edition.written_date
            return " · ".join(filter(None, [*facts, edition.url]))
    raise BuildError(f'generated="{kind}" is unknown: see {__file__}.')


def rehearse(root: Path, names: list[Path]) -> None:
    """Write each generated block, so that a fault shows before the render."""
    for name in names:
        for block in manuscript.read(root, name).walk():
            if kind := block.attributes.get("generated"):
                for language in LANGUAGES:
                    answer(
                        root, language, kind, block.attributes.get("of", "")
                    )
