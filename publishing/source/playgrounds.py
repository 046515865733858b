"""The boxes in which a reader runs Python: see `site/web/playground.js`.

They are hidden until that script shows them, and absent from the PDF.
"""

import ast
import html
import json
from pathlib import Path

from adbook.language import tr
from publishing.project import BuildError

SOLUTIONS = "code/adbook/examples/matrices/exercises.py"


def _box(**settings: object) -> str:
    data = html.escape(json.dumps(settings, ensure_ascii=False))
    box = f'<div class="playground" data-playground="{data}" hidden></div>'
    return f"```{{=html}}\n{box}\n```"


def drill(root: Path, language: str, name: str) -> str:
    """Ask for the function whose solution is `NAME_vjp`."""
    function = f"{name}_vjp"
    for node in ast.parse((root / SOLUTIONS).read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef) and node.name == function:
            parameters = ", ".join(a.arg for a in node.args.args)
            return _box(
                needs=["adbook", "numpy"],
                module="adbook.book.deriving.grading",
                name=name,
                another="adbook.problems.drills",
                start=f"def {function}({parameters}):\n    return ...",
                label=tr(
                    "Votre VJP, avec NumPy sous le nom np",
                    "Your VJP, with NumPy as np",
                    language,
                ),
                action=tr("Vérifier", "Check", language),
            )
    raise BuildError(f"{SOLUTIONS}: write {function}, for its drill.")


def engines(language: str) -> str:
    """Offer a function to run through the book's two engines."""
    from adbook.book.graph.playground import START

    return _box(
        needs=["adbook"],
        module="adbook.book.graph.playground",
        name="engines",
        start=START.strip(),
        label=tr(
            "Modifiez cette fonction, faite de +, −, × et tanh, puis "
            "passez-la aux deux moteurs",
            "Edit this function, made of +, −, × and tanh, then run both "
            "engines on it",
            language,
        ),
        action=tr("Exécuter", "Run", language),
    )
