"""What the tests that open many pages have in common."""

from itertools import cycle, product

import pytest

from adbook.language import LANGUAGES
from publishing.project import chapters

# Wait with this, and not with `wait_for_load_state`, which in Playwright 1.66
# misses an event that arrives during the call.
SETTLE = """async () => {
  document.body.offsetHeight; // a layout starts the loading of fonts
  await document.fonts.ready;
  await Promise.allSettled([...document.images].map((one) => one.decode()));
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  document.getAnimations().forEach((one) => one.finish());
}"""
UNFOLD = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  for (const pane of document.querySelectorAll(".tab-pane"))
    pane.classList.add("active");
}"""
_AXE = """async (scope) => {
  const values = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const found = await axe.run(scope ?? document,
    {runOnly: {type: "tag", values}, resultTypes: ["violations"]});
  return found.violations.flatMap(
    (rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`));
}"""


def violations(root, page, scope=None):
    """List what breaks WCAG 2.1 AA in a page, or in a part of it."""
    if not page.evaluate("'axe' in window"):
        axe = root / ".tools/node_modules/axe-core/axe.min.js"
        page.add_script_tag(path=axe)
    return page.evaluate(_AXE, scope)


def by_turns(addresses):
    """Choose these pages, in each edition by turns."""
    return set(zip(cycle(("en", "fr")), addresses))


def on_every_page(metafunc, sample):
    """Run a test on each page. `make test` keeps to `sample(addresses)`."""
    if "address" in metafunc.fixturenames:
        names = chapters(metafunc.config.rootpath)
        addresses = [name.with_suffix(".html").as_posix() for name in names]
        usual, rarely = sample(addresses), pytest.mark.exhaustive
        pages = [
            pytest.param(*page, marks=() if page in usual else rarely)
            for page in product(LANGUAGES, addresses)
        ]
        metafunc.parametrize(("language", "address"), pages)
