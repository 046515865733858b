"""Finish a page that Quarto rendered: links, tags, one language only."""

import re
import textwrap

from adbook.language import LANGUAGES
from publishing.project import other, site_url
from publishing.site import (
    accessibility,
    citation,
    copies,
    formulas,
    navigation,
    search,
    unused,
)
from publishing.site.page import Page
from publishing.source.manuscript import one_language


def _keep_one_language(page: Page) -> None:
    """Quarto copies raw titles into attributes, out of the filter's reach."""
    for tag in page.html.find_all():
        for name, value in tag.attrs.items():
            if isinstance(value, str) and "{.fr}" in value:
                tag[name] = one_language(value, page.language)


def _capitalise_title(page: Page) -> None:
    """French says "l'annexe A" in a sentence, and Quarto reuses that word."""
    for title in page.html.select("title, h1.title"):
        first = next(
            text for text in title.find_all(string=True) if text.strip()
        )
        first.replace_with(re.sub(r"^(\s*)annexe", r"\1Annexe", first))


def _drop_line_anchors(page: Page) -> None:
    """Pandoc gives each line of code a link that nothing shows or follows."""
    for link in page.html.select('code > span[id^="cb"] > a[href^="#cb"]'):
        del link.find_parents("span", limit=1)[0]["id"]
        link.decompose()


def _name_chapters(page: Page) -> None:
    """On an unnumbered page, Quarto gives a chapter's title for its number."""
    for link in page.html.select("a.quarto-xref"):
        if found := re.match(r"(\d+|[A-Z])\xa0 ", link.text):
            kind = page.tr("chapitre", "Chapter")
            if found[1].isalpha():
                kind = page.tr("annexe", "Appendix")
            link.string = f"{kind} {found[1]}"
        elif found := re.match(r"(\w+\s[A-Z])\s— ", link.text):
            link.string = found[1]


def _stay_put_in_safari(page: Page) -> None:
    """There, Quarto scrolls to the top whenever it sets the theme."""
    for script in page.html.select("script"):
        if "quartoToggleColorScheme =" in script.text:
            script.string = re.sub(
                r"window\.scrollTo\(0, [01]\);", "", script.text
            )


def _link_editions(page: Page) -> None:
    switch = page.one('a[href$="#lang-switch"]')
    twin = other(page.language)
    switch["href"] = f"{page.up}../{twin}/{page.address}"
    switch.attrs.update(id="lang-switch", hreflang=twin, lang=twin)
    page.one('a[href$="#pdf-link"]')["href"] = page.up + page.pdf
    for language in LANGUAGES:
        href = f"{site_url() or page.up + '..'}/{language}/{page.address}"
        page.one("head").append(
            page.tag("link", rel="alternate", hreflang=language, href=href)
        )


def _add_tags(page: Page) -> None:
    """Describe the page to search engines and to reference managers."""
    book, head = citation.read(page.root, page.language), page.one("head")
    # Scholar wants the PDF in the folder of the page that names it.
    tags = book.tags("" if page.up else book.url + page.pdf)
    opening = page.html.select_one("main > p, main > section > p")
    summary = search.text(opening) if opening else book.title
    tags["description"] = textwrap.shorten(summary, 200, placeholder="…")
    for name, content in tags.items():
        head.append(page.tag("meta", name=name, content=content))
    if book.url:
        href = book.url + page.address
        head.append(page.tag("link", rel="canonical", href=href))


def _add_assets(page: Page) -> None:
    assets = f"{page.up}assets"
    sheets = ["fonts/fonts.css"]
    if page.html.select_one(".katex"):
        sheets.append("katex/katex.min.css")
    head = page.one("head")
    head.append(page.tag("link", rel="icon", href=f"{assets}/icon.svg"))
    for sheet in sheets:
        href = f"{assets}/{sheet}"
        head.append(page.tag("link", rel="stylesheet", href=href))
    scripts = ["book.js"] + ["sweep.js"] * bool(page.html.select(".sweep"))
    scripts += ["playground.js"] * bool(page.html.select(".playground"))
    scripts += ["adjoint.js"] * bool(page.html.select(".adjoint"))
    for script in scripts:
        page.one("body").append(page.tag("script", src=f"{assets}/{script}"))


def finish(page: Page, has_notebook: bool) -> None:
    unused.remove(page)
    _keep_one_language(page)
    _capitalise_title(page)
    _name_chapters(page)
    _drop_line_anchors(page)
    copies.add(page)
    formulas.typeset(page.root, page.html, page.source)
    _stay_put_in_safari(page)
    _link_editions(page)
    _add_tags(page)
    _add_assets(page)
    navigation.add(page, has_notebook)
    accessibility.mend(page)
