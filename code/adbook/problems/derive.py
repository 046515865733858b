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

# By level: for each step of the JVP, each step of the VJP, and the result.
MARKS = {1: (1, 1, 1), 2: (0.5, 1, 1), 3: (0.5, 0.5, 2)}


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
        forward, backward, result = MARKS[self.level]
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
                backward,
                t(
                    f"avoir isolé {letters(step.moving, accent='_dot')}",
                    f"isolating {letters(step.moving, accent='_dot')}",
                ),
            )
            for step in program.steps[::-1]
        ]
        conclusion = t(
            "Ce qui fait face à un vecteur tangent est son cotangent.",
            "What stands opposite a tangent is its cotangent.",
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
                f"Les formules du VJP lisent {saved}.",
                f"The formulas of the VJP read {saved}.",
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
                [*vjp, Part(conclusion, result, earned_by)],
            ),
            Question(
                t(
                    "Quelles valeurs la passe avant doit-elle conserver pour "
                    "votre VJP, sans qu’aucune ligne soit recalculée ?",
                    "Which values must the forward pass save for your VJP, "
                    "if none of its lines is to be run again?",
                ),
                [saving],
            ),
        ]
        statement = definition(program, values, language)
        return Text(t(*program.title), statement, questions)
