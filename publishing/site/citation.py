"""Everything that says how to cite the book, from CITATION.cff."""

import calendar
import datetime
import re
from dataclasses import dataclass
from pathlib import Path

from adbook.language import tr
from publishing.project import read_yaml, site_url

_MONTHS = {
    "fr": "janvier février mars avril mai juin juillet août septembre octobre "
    "novembre décembre",
    "en": "January February March April May June July August September "
    "October November December",
}


@dataclass(frozen=True)
class Citation:
    language: str
    title: str
    author: str
    version: str
    date: datetime.date
    doi: str

    @property
    def url(self) -> str:
        return site_url() and f"{site_url()}/{self.language}/"

    @property
    def publisher(self) -> str:
        """There is none, but BibTeX's standard styles require the field."""
        return tr("Autoédition", "Self-published", self.language)

    @property
    def written_date(self) -> str:
        month = _MONTHS[self.language].split()[self.date.month - 1]
        first = "er" if (self.language, self.date.day) == ("fr", 1) else ""
        return f"{self.date.day}{first} {month} {self.date.year}"

    @property
    def timestamp(self) -> str:
        """The edition's date, which its PDFs and wheel bear as their own."""
        return str(calendar.timegm(self.date.timetuple()))

    @property
    def key(self) -> str:
        return f"adbook{self.date.year}{self.language}"

    def bibtex(self) -> str:
        fields = {
            "author": f"{{{self.author}}}",
            "title": re.sub(r"\b(PyTorch|JAX)\b", r"{\1}", self.title),
            "publisher": self.publisher,
            "year": self.date.year,
            "note": f"Version {self.version}",
            "doi": self.doi,
            "url": self.url,
        }
        lines = [f"  {k} = {{{v}}}," for k, v in fields.items() if v]
        return "\n".join([f"@book{{{self.key},", *lines, "}"])

    def markdown(self) -> str:
        address = f"https://doi.org/{self.doi}" if self.doi else self.url
        section = tr(
            "Pour citer une section, donnez son numéro et la version du "
            "livre, car la numérotation peut changer : "
            f"`\\cite[section~2.1]{{{self.key}}}`. Pour un lien, prenez "
            "l’adresse de la section sur le site : elle ne changera pas.",
            "To cite a section, give its number and the book’s version, since "
            f"numbers can change: `\\cite[Section~2.1]{{{self.key}}}`. For a "
            "link, take the address of its heading on the site, which will "
            "not change.",
            self.language,
        )
        return (
            f"> {self.author} ({self.date.year}). *{self.title}*. Version "
            f"{self.version}. {address and f'<{address}>'}\n\n"
            f"```{{.bibtex .wrapped}}\n{self.bibtex()}\n```\n\n{section}\n"
        )

    def tags(self, pdf: str) -> dict[str, str]:
        """The tags that Zotero and Google Scholar read."""
        tags = {
            "citation_title": self.title,
            "citation_author": self.author,
            "citation_publication_date": f"{self.date:%Y/%m/%d}",
            "citation_language": self.language,
            "citation_pdf_url": pdf,
            "citation_public_url": self.url,
            "citation_doi": self.doi,
            "DC.type": "book",
        }
        return {name: value for name, value in tags.items() if value}


def read(root: Path, language: str) -> Citation:
    cff = read_yaml(root / "CITATION.cff")
    editions = [cff["preferred-citation"], *cff["references"]]
    return Citation(
        language,
        next(e["title"] for e in editions if e["languages"] == [language]),
        " and ".join(author["name"] for author in cff["authors"]),
        str(cff["version"]),
        datetime.date.fromisoformat(str(cff["date-released"])),
        cff.get("doi", ""),
    )
