"""Run this graph by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from adbook.language import tr
from adbook.problems import families, notation
from adbook.problems.algebra import Line
from adbook.problems.chance import Chance
from adbook.problems.checks import check, evaluate
from adbook.problems.drawing import drawing
from adbook.problems.notation import fraction
from adbook.problems.problem import Part, Question, Text
from adbook.problems.program import Program

INPUTS = (-4, -3, -2, 2, 3, 4)  # a factor of 1 would hide a forgotten one
BIASES = (*range(-12, 0), *range(1, 13))
MISSES = (-3, -2, -1, 1, 2, 3)  # the target minus the prediction
TANGENTS = (-1, 1, 2)
LARGEST, DENOMINATOR = 99, 4


def exact(value: float) -> Fraction | None:
    """Return a number as a fraction, if it is easy to handle on paper."""
    if not abs(value) < LARGEST + 0.1:  # NaN too
        return None
    near = Fraction(round(value * DENOMINATOR), DENOMINATOR)
    is_easy = abs(near - value) < 1e-9 and abs(near.numerator) <= LARGEST
    return near if is_easy else None


def _is_easy(lines: list[Line], values: dict[str, Any]) -> bool:
    """Run lines into `values`, for as long as their results are fit to set.

    Only z, on which the activation acts, may be 0. The activation itself
    is a factor, so it may not be 1.
    """
    for name, expression in lines:
        with np.errstate(all="ignore"):
            values[name] = evaluate(expression, values)
        number = exact(values[name])
        is_trivial = (number == 0 and name != "z") or (name, number) == (
            "g",
            1,
        )
        if number is None or is_trivial:
            return False
    return True


def _point(program: Program, chance: Chance) -> dict[str, Any] | None:
    """Draw the inputs, then the target, then the tangents, or give up."""
    point: dict[str, Any] = {"o_bar": 1}
    for x in program.variables:
        point[x] = chance.pick(BIASES if x == "b" else INPUTS)
    values: dict[str, Any] = {x: np.float64(v) for x, v in point.items()}
    if not _is_easy(program.value[:-2], values):
        return None
    prediction = exact(values["h"]) or 0
    point["t"] = values["t"] = round(prediction) + chance.pick(MISSES)
    terms = [("term", t) for s in program.steps for t in s.terms.values()]
    backward = [*program.value[-2:], *program.vjp, *terms]
    if not point["t"] or not _is_easy(backward, values):
        return None
    for x in program.variables:
        point[f"{x}_dot"] = values[f"{x}_dot"] = chance.pick(TANGENTS)
    return point if _is_easy(program.jvp, values) else None


@dataclass(frozen=True)
class Graph:
    """A scalar program, with its inputs, their tangents, and `o_bar`."""

    level: int
    program: Program
    point: Mapping[str, int]

    @classmethod
    def draw(cls, level: int, chance: Chance) -> "Graph":
        while True:
            program = chance.pick(families.programs(level, scalar=True))
            if point := _point(program, chance):
                return cls(level, program, point)

    @property
    def identity(self) -> str:
        inputs = [self.point[x] for x in self.program.inputs]
        return f"{self.program.name} at {inputs}"

    def text(self, language: str) -> Text:
        t, program = partial(tr, asked=language), self.program
        point = {x: np.float64(v) for x, v in self.point.items()}
        values = check(program, point)

        def number(expression: str, is_factor: bool = False) -> str:
            found = exact(evaluate(expression, values))
            assert found is not None  # `draw` saw to it
            is_bare = not is_factor or (found > 0 and found.denominator == 1)
            return fraction(found) if is_bare else f"({fraction(found)})"

        def worked(lines: list[Line]) -> str:
            rows = []
            for line in lines:
                row = notation.equation(line, values, "&=")
                node = line[0].removesuffix("_bar")
                if node != line[0] and node in program.shared:
                    terms = " + ".join(map(number, program.terms(node)))
                    row += f" = {terms.replace('+ -', '- ')}"
                rows.append(f"{row} = {number(line[0])}")
            return notation.display(rows)

        def given(accent: str) -> str:
            names = [x + accent for x in program.variables]
            left = ", ".join(map(notation.letter, names))
            return f"$({left}) = ({', '.join(map(number, names))})$"

        shared = notation.letters(program.shared, language)
        sums = notation.letters(program.shared, language, "_bar")
        carried = t(
            " ; une erreur de calcul n’est sanctionnée qu’une fois",
            "; an arithmetic slip is penalised only once",
        )
        statement = t(
            "Ce programme calcule l’erreur quadratique $o$ d’un petit modèle. "
            "Toutes les variables sont des nombres réels, et la cible "
            f"$t = {number('t')}$ est une constante.",
            "This program computes the squared error $o$ of a small model. "
            "Every variable is a real number, and the target "
            f"$t = {number('t')}$ is a constant.",
        )
        statement += f"\n{notation.equations(program.value, values)}\n"
        statement += t(
            f"On se place au point {given('')}. Donnez des valeurs exactes.",
            f"Work at the point {given('')}. Give exact values.",
        )
        pairs = [(f"{x}_bar", f"{x}_dot") for x in program.variables]
        pairing = " + ".join(f"{bar} * {dot}" for bar, dot in pairs)
        products = " + ".join(
            f"{number(bar, True)} × {number(dot, True)}" for bar, dot in pairs
        )
        questions = [
            Question(
                t(
                    "Dessinez le graphe de calcul, puis calculez la valeur "
                    "de chaque nœud.",
                    "Draw the computation graph, then compute the value of "
                    "each node.",
                ),
                [
                    Part(
                        drawing(program, language),
                        1,
                        t(
                            "toutes les flèches, avec ou sans la constante "
                            "$t$",
                            "all the arrows, with or without the constant $t$",
                        ),
                    ),
                    Part(
                        worked(program.value),
                        1,
                        t("toutes les valeurs", "all the values"),
                    ),
                ],
            ),
            Question(
                t(
                    f"Déroulez le mode direct avec {given('_dot')} : donnez "
                    "le tangent de chaque nœud.",
                    f"Run forward mode with {given('_dot')}: give the "
                    "tangent of each node.",
                ),
                [
                    Part(
                        t(
                            "Les tangents se calculent dans l’ordre des "
                            "valeurs.\n",
                            "Tangents are computed in the same order as "
                            "values.\n",
                        )
                        + worked(program.jvp),
                        1.5,
                        t(
                            "les formules (1 point) et les nombres (0,5)",
                            "the formulas (1 mark) and the numbers (0.5)",
                        ),
                    )
                ],
            ),
            Question(
                t(
                    "Déroulez la passe arrière à partir de $macron(o) = 1$ : "
                    "donnez le cotangent de chaque nœud, entrées comprises.",
                    "Run the backward pass from $macron(o) = 1$: give the "
                    "cotangent of each node, inputs included.",
                ),
                [
                    Part(
                        t(
                            "On remonte le programme. Chaque flèche qui part "
                            "d’un nœud apporte un terme à son cotangent : il "
                            f"y a donc une somme pour {shared}.",
                            "Read the program backwards. Each arrow that "
                            "leaves a node adds a term to its cotangent, so "
                            f"there is a sum for {shared}.",
                        )
                        + f"\n{worked(program.vjp)}",
                        2,
                        t(
                            f"tous les termes de {sums} (1 point) et les "
                            "autres cotangents (1 point)",
                            f"all the terms of {sums} (1 mark) and the other "
                            "cotangents (1 mark)",
                        )
                        + carried,
                    )
                ],
            ),
            Question(
                t(
                    "Vérifiez que les deux passes satisfont l’identité de "
                    "l’adjoint.",
                    "Check that the two passes satisfy the adjoint identity.",
                ),
                [
                    Part(
                        notation.display(
                            [
                                notation.expression(pairing, values)
                                + f" &= {products}",
                                f"&= {number('o_dot')} = macron(o) dot(o)",
                            ]
                        ),
                        0.5,
                        t(
                            "les deux membres, calculés et comparés",
                            "both sides, computed and compared",
                        ),
                    )
                ],
            ),
        ]
        return Text(t(*program.title), statement, questions)
