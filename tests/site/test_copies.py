"""Press every copy button, and run what it gives in an empty file."""

import ast
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

from adbook.language import LANGUAGES
from publishing.source.slicing import frameworks

CLIPBOARD = ["clipboard-read", "clipboard-write"]
READER = {
    "BOOK_LANG": "en",
    "JAX_ENABLE_X64": "0",  # the other tests turn it on
    "JAX_PLATFORMS": "cpu",
    "OMP_NUM_THREADS": "1",
}
SAMPLE = ["index.html", "chapters/graph.html", "chapters/api.html"]
# A hidden page is not laid out again at each press.
HIDE = """() => {
  document.getElementById("quarto-content").style.display = "none";
  return document.querySelectorAll(".code-copy-button").length;
}"""
# One call a button: a browser lets a script copy only just after a gesture.
PRESS = """async (k) => {
  const button = document.querySelectorAll(".code-copy-button")[k];
  const box = button.parentElement;
  const pane = box.closest(".tab-pane");
  const tab = document.querySelector(`[aria-controls="${pane?.id}"]`);
  const code = box.querySelector("code").cloneNode(true);
  for (const mark of code.querySelectorAll("a")) mark.remove();
  const outputs = box.querySelector(".cell-code")
    && box.closest(".cell").querySelectorAll(".cell-output-stdout");
  await navigator.clipboard.writeText("");
  button.click();
  return {
    copy: await navigator.clipboard.readText(),
    shown: code.textContent,
    is_python: code.matches(".python"),
    tab: tab?.textContent ?? "",
    output: outputs && [...outputs].map((one) => one.textContent).join(" "),
  };
}"""
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


def is_alike(printed, shown):
    """Allow for another processor's rounding errors, and nothing more."""
    ours, theirs = (
        NUMBER.split(" ".join(t.split())) for t in (printed, shown)
    )
    return ours[::2] == theirs[::2] and all(
        float(a) == pytest.approx(float(b), rel=1e-6, abs=1e-9)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def run(programs, allowed, folder):
    folder.mkdir()
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("run_copies.py"), *allowed],
        input=json.dumps(programs).encode(),
        cwd=folder,
        env=os.environ | READER,
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def pressed(visit, base, addresses):
    page = visit("en/index.html", permissions=CLIPBOARD)
    for language in LANGUAGES:
        for address in addresses:
            page.goto(f"{base}{language}/{address}")
            for k in range(page.evaluate(HIDE)):
                block = page.evaluate(PRESS, k)
                yield block | {"page": f"{language}/{address}"}


def faults(blocks, folder):
    """Run the copies, once for those that differ only by their comments."""
    groups = defaultdict(lambda: defaultdict(list))
    for block in blocks:
        lines = {line.strip() for line in block["copy"].split("\n")}
        for line in map(str.strip, block["shown"].split("\n")):
            is_import = re.match(r"(import|from) |\w+,$|\)$", line)
            assert is_import or line in lines, (block["page"], line)
        if block["is_python"]:
            needed = frameworks(block["copy"])
            other = {"PyTorch": "jax", "JAX": "torch"}.get(block["tab"])
            assert other not in needed, block
            program = ast.dump(ast.parse(block["copy"]))
            groups[tuple(sorted(needed))][program].append(block)
        else:
            assert block["copy"].strip() == block["shown"].strip()
    assert {("jax",), ("torch",)} <= groups.keys()
    for k, (allowed, programs) in enumerate(groups.items()):
        copies = [same[0]["copy"] for same in programs.values()]
        results = run(copies, allowed, folder / str(k))
        for same, result in zip(programs.values(), results, strict=True):
            status, printed, errors = result
            # What a tool reports is in the edition's language.
            block = next(b for b in same if b["page"].startswith("en/"))
            where = f"{block['page']}:\n{block['shown'][:200]}\n"
            shown = block["output"]
            if status:
                yield f"{where}fails:\n{errors[-600:]}"
            elif shown is not None and not is_alike(printed, shown):
                yield f"{where}prints:\n{printed}and not:\n{shown}"


@pytest.mark.parametrize(
    "is_sample", [True, pytest.param(False, marks=pytest.mark.exhaustive)]
)
def test_a_copy_runs_alone_and_prints_what_the_page_shows(
    visit, base, addresses, tmp_path, is_sample
):
    chosen = [one for one in addresses if (one in SAMPLE) == is_sample]
    blocks = list(pressed(visit, base, chosen))
    assert sum(bool(block["output"]) for block in blocks) > len(chosen)
    found = list(faults(blocks, tmp_path))
    assert not found, "\n\n".join(found)


def test_cells_and_listings_have_a_button_and_signatures_none(
    html, addresses, language
):
    for address in addresses:
        for code in html(language, address).select("pre > code.python"):
            box = code.find_parent(class_="code-copy-outer-scaffold")
            is_program = bool(box.select(".cell-code, .listing"))
            assert bool(box.select(".code-copy-button")) == is_program, address


@pytest.mark.parametrize("has_touch", [True, False])
def test_the_button_shows_without_a_mouse_and_keeps_the_focus(
    visit, has_touch
):
    page = visit("en/index.html", has_touch=has_touch, permissions=CLIPBOARD)
    button = page.locator("[data-copy] .code-copy-button").first
    icon = button.locator("i").evaluate(
        """(one) => {
          const style = getComputedStyle(one, "::before");
          return [style.width, style.maskImage, style.backgroundColor];
        }"""
    )
    assert float(icon[0].removesuffix("px")) >= 14
    assert "svg" in icon[1]
    assert icon[2].startswith("rgb(")
    button.press("Enter")
    assert "class Cube" in page.evaluate("navigator.clipboard.readText()")
    expect(button).to_be_focused()
