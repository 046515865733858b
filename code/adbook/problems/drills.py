"""The drills' "another problem": see `site/web/another.js`.

It runs in the browser, with NumPy alone.
"""

import json
import secrets
from collections.abc import Callable
from functools import partial

import numpy as np

from adbook.book.deriving.drills import Drill
from adbook.book.deriving.grading import Question, Trial, mark
from adbook.language import LANGUAGES, NBSP, tr
from adbook.playground import Refusal, define
from adbook.problems import families, listings
from adbook.problems.checks import check, random_values
from adbook.problems.program import Program

# The level offered under each drill of the book. It is 1 under the others.
LEVELS = {"gram": 2, "log_softmax": 2, "normalise": 2, "design": 3}
# The lengths m, n and p of the axes, in each trial of an answer.
SIZES = [(5, 4, 3), (4, 6, 5), (7, 5, 6)]


def _described(program: Program, x: str, language: str) -> str:
    domain = program.inputs[x]
    axes = f",{NBSP}".join(domain.axes) + "," * (len(domain.axes) == 1)
    fr, en = f"de forme ({axes})", f"has shape ({axes})"
    words = {
        "real": (fr, en),
        "positive": (f"{fr} et > 0", f"{en} and is > 0"),
        "invertible": (f"{fr} et inversible", f"{en} and is invertible"),
        "constant": ("un nombre > 0", "is a number > 0"),
        "index": ("un indice", "is an index"),
    }[domain.kind]
    return f"{x} {tr(f'est {words[0]}', words[1], language)}"


def _texts(program: Program, language: str) -> dict[str, str]:
    t = partial(tr, asked=language)
    inputs = t(" ; ", "; ").join(
        _described(program, x, language) for x in listings.parameters(program)
    )
    bars = ", ".join(f"{x}_bar" for x in program.variables)
    return {
        "title": t("Autre exercice : ", "Another problem: ")
        + t(*(title[0].lower() + title[1:] + "." for title in program.title)),
        "statement": t(
            f"Complétez f_vjp, le VJP de la fonction f ci-dessous, pour qu’il "
            f"renvoie {bars}. Ici, {inputs}.",
            f"Complete f_vjp, the VJP of the function f below, so that it "
            f"returns {bars}. Here {inputs}.",
        ),
        "solution": listings.solution(program, language),
    }


def describe(program: Program) -> dict:
    """Return what the page shows, in both languages: they share storage."""
    check(program, random_values(program))
    return {
        "module": __name__,
        "name": program.name,
        "code": listings.function(program),
        "start": listings.start(program),
        "texts": {lang: _texts(program, lang) for lang in LANGUAGES},
    }


def another(drill: str, after: str) -> str:
    """Return as JSON a problem for this drill, not the one named `after`."""
    programs = families.programs(LEVELS.get(drill, 1))
    program = secrets.choice([p for p in programs if p.name != after])
    return json.dumps({"problem": describe(program)})


def _drill(program: Program, f: Callable, seed: int) -> Drill:
    sizes = dict(zip("mnp", SIZES[seed], strict=True))
    rng, arguments = np.random.default_rng(seed), []
    for x in listings.parameters(program):
        value = np.asarray(program.inputs[x].draw(sizes, rng))
        is_weight = x.isupper() and program.inputs[x].kind == "real"
        arguments.append(value / 2 if is_weight else value)  # or it saturates
    count = len(program.variables)
    xs, extra = tuple(arguments[:count]), tuple(arguments[count:])
    return Drill(lambda *moved: f(*moved, *extra), xs, extra)


def respond(name: str, source: str) -> tuple[str, str]:
    """Mark the source of `f_vjp`: see `adbook.playground.answer`."""
    known = {p.name: p for n in families.LEVELS for p in families.programs(n)}
    if name not in known:
        raise Refusal(
            tr(
                "Cet exercice n’existe plus : demandez-en un autre.",
                "This problem no longer exists: ask for another.",
            )
        )
    program = known[name]
    f = define(listings.function(program), "f", np=np)
    trials = [Trial(_drill(program, f, seed)) for seed in range(len(SIZES))]
    parameters = [f"{program.output}_bar", *listings.parameters(program)]
    given = {"np": np, "f": f}
    return mark(Question("f_vjp", parameters, trials, given), source)
