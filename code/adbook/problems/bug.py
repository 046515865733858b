"""Find the bug in this rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from adbook.book.rules.verify import WrongFormula
from adbook.language import tr
from adbook.problems import families, notation
from adbook.problems.algebra import Line, names
from adbook.problems.chance import Chance
from adbook.problems.checks import agree, check, cotangent, random_values, run
from adbook.problems.mistakes import Mistake, mistakes
from adbook.problems.problem import (
    Part,
    Question,
    Text,
    definition,
    isolation,
    sentence,
)
from adbook.problems.program import Program

SIZE = 3  # of every axis, so that no mistake shows in a shape
# The classes of step in which each level hides its mistake.
HIDDEN_IN = {
    1: ("elementwise", "product"),
    2: ("coupled", "product"),
    3: ("coupled", "system"),
}
# No round numbers, on which a rounding error could decide.
VISIBLE, LARGEST = 0.0517, 51.7


def _array(shape: tuple[int, ...], among: tuple, chance: Chance) -> Any:
    entries = [chance.pick(among) for _ in np.ndindex(shape)]
    return np.reshape(entries, shape).astype(float)[()]


def _point(program: Program, chance: Chance) -> dict[str, Any] | None:
    """Draw small integers, or return None if they make a poor test."""
    point: dict[str, Any] = {"n": SIZE}
    for x, domain in program.inputs.items():
        shape = (SIZE,) * len(domain.axes)
        if domain.kind == "index":
            point[x] = chance.pick(range(SIZE))
        elif domain.kind in ("positive", "constant"):
            point[x] = _array(shape, (1, 2, 3), chance)
        else:
            among = (-1, 0, 1) if len(shape) == 2 else (-2, -1, 1, 2)
            point[x] = _array(shape, among, chance)
        if len(shape) == 2 and (
            abs(np.linalg.det(point[x])) < 0.5
            or np.array_equal(point[x], point[x].T)  # it hides a transpose
        ):
            return None
    with np.errstate(all="ignore"):
        values = run(program.value, point)
    for step in program.steps:
        sizes = np.abs(values[step.arguments[0]])
        if step.operation.condition and not sizes.min() > VISIBLE:
            return None
        if not np.abs(values[step.result]).max() < LARGEST:
            return None
    y = program.output
    point[f"{y}_bar"] = _array(np.shape(values[y]), (-2, -1, 2, 3), chance)
    return point


@dataclass(frozen=True)
class Bug:
    level: int
    program: Program
    mistake: Mistake
    point: Mapping[str, Any]

    @classmethod
    def draw(cls, level: int, chance: Chance) -> "Bug":
        while True:
            program = chance.pick(families.programs(level))
            mistake = chance.pick(
                [
                    one
                    for one in mistakes(program)
                    if one.step.operation.kind in HIDDEN_IN[level]
                ]
            )
            for _ in range(50):
                if point := _point(program, chance):
                    bug = cls(level, program, mistake, point)
                    if bug.is_visible():
                        return bug

    @property
    def identity(self) -> str:
        return f"{self.program.name} with {self.mistake.wrong}"

    @property
    def rule(self) -> list[Line]:
        """The VJP that the sheet prints."""
        wrong = {f"{self.mistake.name}_bar": self.mistake.wrong}
        return list((dict(self.program.vjp) | wrong).items())

    @property
    def spoilt(self) -> list[str]:
        """The inputs whose cotangent depends on the wrong line."""
        bars = {f"{self.mistake.name}_bar"}
        for name, expression in self.rule:
            if names(expression) & bars:
                bars.add(name)
        return [x for x in self.program.variables if f"{x}_bar" in bars]

    def is_visible(self) -> bool:
        values = run(self.program.value, self.point)
        wrong, right = run(self.rule, values), run(self.program.vjp, values)
        gaps = (wrong[f"{x}_bar"] - right[f"{x}_bar"] for x in self.spoilt)
        sizes = (right[f"{x}_bar"] for x in self.program.variables)
        return all(VISIBLE < abs(a).max() < LARGEST for a in (*gaps, *sizes))

    def _symptom(self, language: str) -> str:
        """Tabulate, for each input, the entry that is furthest off."""
        t, program = partial(tr, asked=language), self.program
        values = run((*program.value, *self.rule), self.point)
        corrected = run(program.vjp, values)
        header = (
            t("Coefficient", "Entry"),
            t("Règle proposée", "Proposed rule"),
            t("Différences finies", "Finite differences"),
        )
        rows = [f"table.header{''.join(f'[{cell}]' for cell in header)}"]
        for x in program.variables:
            found, right = values[f"{x}_bar"], corrected[f"{x}_bar"]
            expected = cotangent(program, values, x)
            is_spoilt = x in self.spoilt
            if agree(found, expected) == is_spoilt or not agree(
                right, expected
            ):
                raise WrongFormula(f"{self.identity}: {x}_bar is misjudged.")
            size = abs(found - right) if is_spoilt else abs(right)
            at = np.unravel_index(size.round(6).argmax(), size.shape)
            index = " ".join(str(i + 1) for i in at)
            cells = (
                f"$macron({x})_({index})$",
                notation.decimal(found[at], language),
                # Checked just above, and free of the differences' noise.
                notation.decimal(right[at], language),
            )
            rows.append(", ".join(f"[{cell}]" for cell in cells))
        body = ",\n  ".join(rows)
        return f"#figure(table(columns: 3, align: right,\n  {body}))"

    def text(self, language: str) -> Text:
        t, program = partial(tr, asked=language), self.program
        letters = partial(notation.letters, language=language, accent="_bar")
        values = check(program, random_values(program))
        square = run((*program.value, *self.rule), self.point)
        numbered = notation.display(
            f'"({i})" & quad & {notation.equation(line, square, "&=")}'
            for i, line in enumerate(self.rule, 1)
        )
        given = ", quad ".join(
            f"{notation.letter(x)} = {notation.integers(v + (x == 'k'))}"
            for x, v in self.point.items()
            if x != "n"
        )
        statement = "\n".join(
            [
                definition(program, values, language, square=True),
                t(
                    "On propose le VJP suivant, dont une seule ligne est "
                    "fausse.",
                    "Here is a proposed VJP, in which exactly one line is "
                    "wrong.",
                ),
                numbered,
                t(
                    f"On le teste pour $n = {SIZE}$, avec",
                    f"It is tested for $n = {SIZE}$, with",
                ),
                f"$ {given}. $",
                t(
                    "Pour chaque entrée, le tableau compare un coefficient "
                    "du cotangent aux différences finies ; en cas de "
                    "désaccord, c’est celui où l’écart est le plus grand. "
                    "On ne demande pas de refaire ces calculs.",
                    "For each input, the table compares one entry of the "
                    "cotangent with finite differences. Where the two "
                    "disagree, it shows the entry with the largest gap. You "
                    "need not redo this arithmetic.",
                ),
                self._symptom(language),
            ]
        )
        mistake, bar = self.mistake, f"{self.mistake.name}_bar"
        line = list(dict(self.rule)).index(bar) + 1
        right = notation.equations([(bar, dict(program.vjp)[bar])], values)
        spared = [x for x in program.variables if x not in self.spoilt]
        spread = t(
            f"L’erreur naît dans {letters([mistake.name])}.",
            f"The error arises in {letters([mistake.name])}.",
        )
        if reached := [x for x in self.spoilt if x != mistake.name]:
            spread += t(
                f" Les lignes suivantes la transmettent à {letters(reached)}.",
                f" The later lines pass it on to {letters(reached)}.",
            )
        spread += (
            t(
                f" Le calcul de {letters(spared)} n’utilise pas la ligne "
                f"({line}), et reste donc juste.",
                f" The computation of {letters(spared)} does not use line "
                f"({line}), and so stays right.",
            )
            if spared
            else t(
                " Aucune entrée n’est donc épargnée.",
                " So no input is spared.",
            )
        )
        step = mistake.step
        derivation = "\n".join(
            [
                sentence(step.operation.why, step, language),
                notation.equations([*step.working, step.jvp], values),
                isolation(step, values, language),
            ]
        )
        questions = [
            Question(
                t(
                    "Quelle ligne est fausse ? Décrivez l’erreur en une "
                    "phrase.",
                    "Which line is wrong? Describe the mistake in one "
                    "sentence.",
                ),
                [
                    Part(
                        t(f"C’est la ligne ({line}). ", f"Line ({line}). ")
                        + sentence(mistake.cause, step, language),
                        2,
                        t(
                            "la ligne (1 point) et l’erreur (1 point)",
                            "the line (1 mark) and the mistake (1 mark)",
                        ),
                    )
                ],
            ),
            Question(
                t(
                    "Corrigez cette ligne. Justifiez la correction à partir "
                    "du JVP de l’opération en cause.",
                    "Correct that line. Justify the correction from the JVP "
                    "of the operation concerned.",
                ),
                [
                    Part(
                        derivation,
                        2,
                        t(
                            "le JVP (1 point) et sa transposition (1 point)",
                            "the JVP (1 mark) and transposing it (1 mark)",
                        ),
                    ),
                    Part(
                        t("La ligne devient :\n", "The line becomes:\n")
                        + right,
                        1,
                        t(
                            "la ligne entière, sous toute forme équivalente",
                            "the whole line, in any equivalent form",
                        ),
                    ),
                ],
            ),
            Question(
                t(
                    "Expliquez, pour chaque ligne du tableau, pourquoi le "
                    "test réussit ou échoue.",
                    "For each row of the table, explain why the test passes "
                    "or fails.",
                ),
                [
                    Part(
                        spread,
                        1,
                        t(
                            "le trajet de l’erreur jusqu’aux entrées",
                            "tracing the error to the inputs",
                        ),
                    )
                ],
            ),
        ]
        return Text(t(*program.title), statement, questions)
