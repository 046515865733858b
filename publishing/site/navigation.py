"""What a page offers around its text: search, downloads, its sections."""

import copy
from pathlib import Path
from urllib.parse import urlencode

from publishing.project import chapters, colab_url, course, repository_url
from publishing.site import wheel
from publishing.site.page import Page

START = Path("chapters/start.qmd")


def _add_search_button(page: Page) -> None:
    label = page.tr("Rechercher (Ctrl+K)", "Search (Ctrl+K)")
    button = page.tag(
        "button", id="search-button", type="button", title=label, hidden=""
    )
    button.append(page.tag("i", class_="bi bi-search", aria_hidden="true"))
    button.append(page.tag("span", page.tr("Rechercher", "Search")))
    page.one(".navbar-container").append(button)


def _source_and_report(page: Page) -> tuple[str, str, str]:
    """Link to GitHub if the repository is known, and else within the site."""
    source = page.source.as_posix()
    if not repository_url():
        report = f"{page.up}index.html#sec-preface-errors"
        return "Source", f"{page.up}sources/{source}.txt", report
    title = urlencode({"title": f"{page.language}/{page.address}: "})
    return (
        page.tr("Modifier cette page", "Edit this page"),
        f"{repository_url()}/edit/main/{source}",
        f"{repository_url()}/issues/new?{title}",
    )


def _add_tools(page: Page, has_notebook: bool) -> None:
    label = page.tr("Autour de cette page", "About this page")
    tools = page.tag("nav", class_="page-tools", aria_label=label)

    def link(text: str, href: str, **attributes: str) -> None:
        tools.append(page.tag("a", text, href=href, **attributes))

    if START in chapters(page.root):
        text = page.tr("Démarrage rapide", "Quick start")
        link(text, page.up + START.with_suffix(".html").as_posix())
    link(page.tr("Livre en PDF", "Book as PDF"), page.up + page.pdf)
    if has_notebook:
        name = f"{page.source.stem}.ipynb"
        link("Notebook", f"{page.up}notebooks/{name}", download=name)
        if colab := colab_url(page.language, name):
            link(page.tr("Ouvrir dans Colab", "Open in Colab"), colab)
    if page.source.stem in course(page.root):
        deck = f"{page.up}slides/{page.source.stem}.html"
        link(page.tr("Diapositives", "Slides"), deck, class_="slides")
    package = page.tr("Paquet Python", "Python package")
    link(package, f"{page.up}../{wheel.name(page.root)}", class_="wheel")
    text, source, report = _source_and_report(page)
    link(text, source, class_="source")
    text = page.tr("Signaler une erreur", "Report an error")
    link(text, report, class_="report")
    page.one("#title-block-header").append(tools)


def _link_labs_to_colab(page: Page) -> None:
    for link in page.html.select('main a[href*="notebooks/lab-"]'):
        name = str(link["href"]).rpartition("/")[2]
        if colab := colab_url(page.language, name):
            link.insert_after(" (", page.tag("a", "Colab", href=colab), ")")


def _link_courses(page: Page) -> None:
    """Make each `[…]{.course-pdf of="torch"}` a link to that PDF."""
    for span in page.html.select("span.course-pdf"):
        name = f"adbook-course-{span['data-of']}-{page.language}.pdf"
        span.replace_with(page.tag("a", span.text, href=page.up + name))


def _add_sections(page: Page) -> None:
    """List the sections where the screen is too narrow for Quarto's list."""
    links = page.html.select("#TOC > ul > li > a")
    if len(links) > 1:
        fold, items = page.tag("details", class_="sections"), page.tag("ul")
        fold.extend([page.tag("summary", page.one("#toc-title").text), items])
        for link in map(copy.copy, links):
            link.attrs = {"href": link["href"]}
            items.append(item := page.tag("li"))
            item.append(link)
        page.one("#title-block-header").append(fold)


def add(page: Page, has_notebook: bool) -> None:
    _add_search_button(page)
    _add_tools(page, has_notebook)
    _link_labs_to_colab(page)
    _link_courses(page)
    _add_sections(page)
