"""Remove from a page what Quarto puts there and no reader gets."""

from publishing.site.page import Page

_UNUSED = (
    # Quarto's tooltips. Bootstrap's, on the copy button, need neither.
    'script[src$="/popper.min.js"]',
    'script[src$="/tippy.umd.min.js"]',
    'link[href$="/tippy.css"]',
    "#quarto-search-options",
    # Each page has a hidden bibliography.
    '#refs[style*="none"]',
    # An empty link on each line of a listing that has notes.
    'code a[aria-hidden][href^="#annotated-cell"]',
)


def remove(page: Page) -> None:
    for tag in page.html.select(", ".join(_UNUSED)):
        tag.decompose()
    # Quarto's English bibliography: see filters/bibliography.lua.
    for tag in page.html.select("#refs")[:-1]:
        tag.decompose()
