"""Set the entries on the page. None is printed before it passes its check."""

import ast
from collections.abc import Iterator

from IPython.display import Markdown

from adbook.book.rules.entries import SECTIONS
from adbook.book.rules.entry import Domain, Entry
from adbook.book.rules.latex import latex, symbol
from adbook.book.rules.verify import SIZES, Trial, verify
from adbook.language import tr

CONDITIONS = {
    "positive": ("à coefficients > 0", "entries > 0"),
    "nonzero": ("à coefficients ≠ 0", "entries ≠ 0"),
    "invertible": ("inversible", "invertible"),
    "stable": ("stable", "stable"),
    "symmetric": ("symétrique", "symmetric"),
    "definite": ("symétrique définie positive", "symmetric positive definite"),
    "constant": ("constante > 0", "constant > 0"),
}
# Pandoc takes the widths of the columns from these dashes.
RULE = f"|:{'-' * 16}|:{'-' * 82}|"


def _domain(name: str, domain: Domain) -> str:
    space = r"\{0, \dots, n - 1\}" if domain.kind == "index" else r"\mathbb{R}"
    if domain.axes:
        space += "^{" + r" \times ".join(domain.axes) + "}"
    text = rf"${symbol(name)} \in {space}$"
    if domain.kind in CONDITIONS:
        text += f" ({tr(*CONDITIONS[domain.kind])})"
    return text


def _rows(entry: Entry) -> Iterator[tuple[str, str]]:
    trial = Trial(entry, SIZES[0])
    for label, formulas, values in (
        (tr("Valeur", "Value"), entry.value, trial.forward),
        (tr("Avec", "With"), entry.shared, trial.forward),
        ("JVP", entry.jvp, trial.jvp(next(iter(trial.tangents)))),
        ("VJP", entry.vjp, trial.backward),
    ):
        for line, formula in enumerate(latex(formulas, values)):
            yield "" if line else label, f"${formula}$"
    saved = ", ".join(map(symbol, entry.saved))
    nothing = tr("Aucun tableau", "No array")
    yield tr("Garder", "Save"), f"${saved}$" if saved else nothing
    yield tr("Limites", "Limits"), tr(*entry.fails)


def block(entry: Entry) -> str:
    """Check an entry, then write it as a heading and a table."""
    verify(entry)
    inputs = ", ".join(_domain(*item) for item in entry.inputs.items())
    return "\n".join(
        [
            f"### {tr(*entry.title)} {{#sec-rules-{entry.key}}}\n",
            "::: {.one-page}",
            f"| {tr('Entrée', 'Input')} | {inputs} |",
            RULE,
            *(f"| {label} | {text} |" for label, text in _rows(entry)),
            ":::\n",
        ]
    )


def section(name: str) -> Markdown:
    return Markdown("\n".join(map(block, SECTIONS[name])))


def contents() -> Markdown:
    """List a link to each entry, one item a section."""
    items = (
        ", ".join(f"[{tr(*e.title)}](#sec-rules-{e.key})" for e in entries)
        for entries in SECTIONS.values()
    )
    return Markdown("".join(f"- {item}\n" for item in items))


def code(entry: Entry) -> Markdown:
    """Show an entry's formulas as the NumPy code that they are."""
    parts = entry.value, entry.shared, entry.jvp, entry.vjp
    text = "\n\n".join(ast.unparse(ast.parse(part)) for part in parts if part)
    return Markdown(f"```python\n{text}\n```")
