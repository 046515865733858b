"""The mistakes that can be planted in a VJP."""

from collections.abc import Iterator
from dataclasses import dataclass

from adbook.problems.algebra import total
from adbook.problems.operations import Words
from adbook.problems.program import Program, Step

INPUT_FOR_OUTPUT = (
    "La pente est écrite avec l’entrée ${x}$ à la place de la sortie ${y}$.",
    "The slope is written with the input ${x}$ in place of the output ${y}$.",
)
OTHER_FACTOR = (
    "Chaque facteur doit recevoir le cotangent multiplié par l’autre "
    "facteur, et non par lui-même.",
    "Each factor must receive the cotangent times the other factor, not "
    "times itself.",
)
TRANSPOSE = (
    "Il manque une transposition. La matrice étant carrée, les formes ne le "
    "révèlent pas.",
    "A transpose is missing. The matrix is square, so the shapes do not give "
    "it away.",
)
SWAPPED = (
    "Le résultat est transposé. La matrice étant carrée, les formes ne le "
    "révèlent pas.",
    "The result is transposed. The matrix is square, so the shapes do not "
    "give it away.",
)
SIGN = "Un signe est faux.", "A sign is wrong."
CONSTANT_DIVISOR = (
    "Le dénominateur est traité comme une constante, alors qu’il dépend de "
    "${x}$.",
    "The denominator is treated as a constant, although it depends on ${x}$.",
)

# What is replaced in the entry's VJP, by what, and what the key says of it.
SLIPS: dict[str, list[tuple[str, str, Words]]] = {
    "exp": [("y *", "x *", INPUT_FOR_OUTPUT)],
    "tanh": [
        ("y**2", "x**2", INPUT_FOR_OUTPUT),
        ("1 - y**2", "1 + y**2", SIGN),
    ],
    "sigmoid": [("y * (1 - y)", "x * (1 - x)", INPUT_FOR_OUTPUT)],
    "softplus": [
        ("exp(-x)", "exp(x)", SIGN),
        (
            "exp(-x)",
            "exp(-y)",
            (
                "La pente est évaluée en la sortie ${y}$, et non en ${x}$.",
                "The slope is taken at the output ${y}$, not at ${x}$.",
            ),
        ),
    ],
    "square": [
        (
            "a * x**",
            "x**",
            ("Il manque le facteur 2.", "The factor 2 is missing."),
        )
    ],
    "relu": [
        (
            "(y > 0)",
            "(y_bar > 0)",
            (
                "Le masque teste le signe du cotangent, et non de la valeur.",
                "The mask tests the sign of the cotangent, not of the value.",
            ),
        )
    ],
    "matmul": [
        ("A.T @", "A @", TRANSPOSE),
        ("Y_bar @ B.T", "B @ Y_bar.T", SWAPPED),
    ],
    "multiply": [
        ("y_bar * v", "y_bar * u", OTHER_FACTOR),
        ("y_bar * u", "y_bar * v", OTHER_FACTOR),
    ],
    "divide": [("-(u_bar * y)", "u_bar * y", SIGN)],
    "subtract": [("-y_bar", "y_bar", SIGN)],
    "norm": [
        (
            "x / y",
            "x / (2 * y)",
            (
                "Le facteur 2 de la dérivée du carré a été oublié : il "
                "compense celui de la racine.",
                "The factor 2 from the square was forgotten: it cancels that "
                "of the square root.",
            ),
        )
    ],
    "normalise": [
        (" - inner(y, y_bar) * y", "", CONSTANT_DIVISOR),
        ("y_bar - inner", "y_bar + inner", SIGN),
    ],
    "layer-norm": [
        (" - mean(y * y_bar) * y", "", CONSTANT_DIVISOR),
        (
            " - mean(y_bar)",
            "",
            (
                "La moyenne de ${x}$ est traitée comme une constante.",
                "The mean of ${x}$ is treated as a constant.",
            ),
        ),
    ],
    "softmax": [
        (
            "(y_bar - inner(y, y_bar))",
            "(1 - y) * y_bar",
            (
                "Seule la diagonale de la jacobienne est prise en compte.",
                "Only the diagonal of the Jacobian is taken into account.",
            ),
        ),
        (" - inner(y, y_bar)", "", CONSTANT_DIVISOR),
    ],
    "log-softmax": [
        (
            "sum(y_bar) * exp(y)",
            "inner(exp(y), y_bar)",
            (
                "C’est la formule du JVP, or la jacobienne n’est pas "
                "symétrique.",
                "This is the formula of the JVP, but the Jacobian is not "
                "symmetric.",
            ),
        )
    ],
    "logsumexp": [
        (
            "exp(x - y)",
            "exp(x)",
            (
                "Les exponentielles ne sont pas divisées par leur somme.",
                "The exponentials are not divided by their sum.",
            ),
        )
    ],
    "cross-entropy": [
        (
            "* g",
            "* (exp(x) / sum(exp(x)))",
            (
                "Le terme $-{x}_k$ n’a pas été dérivé.",
                "The term $-{x}_k$ was not differentiated.",
            ),
        )
    ],
    "solve": [
        ("-outer(b_bar, y)", "outer(b_bar, y)", SIGN),
        ("outer(b_bar, y)", "outer(y, b_bar)", SWAPPED),
        ("b_bar = solve(A.T", "b_bar = solve(A", TRANSPOSE),
    ],
}


@dataclass(frozen=True)
class Mistake:
    """The cotangent of `name` is computed as `wrong`, because of `step`."""

    name: str
    wrong: str
    step: Step
    cause: Words


def mistakes(program: Program) -> Iterator[Mistake]:
    """Yield the mistakes that each change one line of the VJP."""
    for step in program.steps:
        for old, new, cause in SLIPS.get(step.key, []):
            terms = step.terms_of(step.operation.entry.vjp.replace(old, new))
            for x in step.moving:
                if terms[x] != step.terms[x]:
                    sent = [
                        terms[x] if other is step else other.terms[x]
                        for other in program.consumers(x)
                    ]
                    yield Mistake(x, total(sent), step, cause)
    for x in program.shared:
        lost, kept = program.consumers(x)
        cause = (
            f"La variable ${x}$ sert deux fois, mais le terme qui vient de "
            f"${lost.result}$ a été perdu.",
            f"The variable ${x}$ is used twice, but the term that comes from "
            f"${lost.result}$ was lost.",
        )
        yield Mistake(x, kept.terms[x], lost, cause)
