"""Derive this JVP and this VJP."""

from dataclasses import dataclass
from functools import partial

from adbook.language import tr
from adbook.problems import families, notation
from adbook.problems.algebra import names
from adbook.problems.chance import Chance
from adbook.problems.checks import check, random_values
from adbook.problems.problem import (
    Part,
    Question,
    Text,
    definition,
    isolation,
    sentence,
)
from adbook.problems.program import Program

# By level: for a step of the JVP, and for an easy step of the VJP.
MARKS = {1: (1, 1), 2: (0.5, 1), 3: (0.5, 0.5)}
HARD = ("coupled", "system")  # in the VJP, these steps earn a whole mark


@dataclass(frozen=True)
class Derivation:
    level: int
    program: Program

    @classmethod
    def draw(cls, level: int, chance: Chance) -> "Derivation":
        return cls(level, chance.pick(families.programs(level)))

    @property
    def identity(self) -> str:
        return self.program.name

    def text(self, language: str) -> Text:
        t, program = partial(tr, asked=language), self.program
        letters = partial(notation.letters, language=language)
        values = check(program, random_values(program))
        forward, backward = MARKS[self.level]
        jvp = [
            Part(
                sentence(step.operation.why, step, language)
                + "\n"
                + notation.equations([*step.working, step.jvp], values),
                forward,
                t(
                    f"$dot({step.result})$, sous toute forme équivalente",
                    f"$dot({step.result})$, in any equivalent form",
                ),
            )
            for step in program.steps
        ]
        vjp = [
            Part(
                isolation(step, values, language),
                1 if step.operation.kind in HARD else backward,
                t(
                    f"avoir isolé {letters(step.moving, accent='_dot')}",
                    f"isolating {letters(step.moving, accent='_dot')}",
                ),
            )
            for step in program.steps[::-1]
        ]
        conclusion = t(
            "Ces égalités valent pour tous les vecteurs tangents : on lit "
            "donc chaque cotangent à gauche de la virgule.",
            "These equalities hold for all tangents, so each cotangent can "
            "be read to the left of the comma.",
        )
        earned_by = t(
            "des cotangents calculés de la sortie vers les entrées, chacun "
            "de la forme de sa variable",
            "cotangents computed from the output to the inputs, each with "
            "the shape of its variable",
        )
        for x in program.shared:
            conclusion += t(
                f" Comme ${x}$ sert deux fois, ses deux termes s’ajoutent.",
                f" Since ${x}$ is used twice, its two terms add up.",
            )
            earned_by += t(
                f" ; rien s’il manque un terme à $macron({x})$",
                f"; none if $macron({x})$ lacks a term",
            )
        conclusion += f"\n{notation.equations(program.vjp, values)}"
        read = set().union(*(names(right) for _, right in program.vjp))
        known = (*program.inputs, *dict(program.value))
        saved = letters(x for x in known if x in read)
        saving = Part(
            t(
                f"Les formules du VJP font intervenir {saved}.",
                f"The formulas of the VJP use {saved}.",
            ),
            1,
            t(
                "la liste qui correspond aux formules de la copie",
                "the list that matches the student’s own formulas",
            ),
        )
        y = program.output
        dots = letters(program.variables, accent="_dot")
        bars = letters(program.variables, accent="_bar")
        questions = [
            Question(
                t(
                    f"Établissez le JVP : exprimez $dot({y})$ à partir de "
                    f"{dots}, en dérivant ligne par ligne.",
                    f"Derive the JVP: obtain $dot({y})$ from {dots}, by "
                    "differentiating line by line.",
                ),
                jvp,
            ),
            Question(
                t(
                    f"Déduisez-en le VJP : exprimez {bars} à partir de "
                    f"$macron({y})$. Justifiez chaque étape par un produit "
                    "scalaire, sans écrire de jacobienne.",
                    f"Deduce the VJP: obtain {bars} from $macron({y})$. "
                    "Justify each step with an inner product, without "
                    "writing a Jacobian.",
                ),
                [*vjp, Part(conclusion, 1, earned_by)],
            ),
            Question(
                t(
                    "Quelles valeurs, entrées comprises, la passe avant "
                    "doit-elle conserver pour que votre VJP n’ait à "
                    "recalculer aucune ligne du programme ?",
                    "Which values, inputs included, must the forward pass "
                    "save so that your VJP recomputes no line of the program?",
                ),
                [saving],
            ),
        ]
        statement = definition(program, values, language)
        return Text(t(*program.title), statement, questions)
