"""What the three kinds of problem have in common."""

from dataclasses import dataclass

import numpy as np

from adbook.book.rules.formulas import Values
from adbook.language import tr
from adbook.problems import notation
from adbook.problems.checks import evaluate, require
from adbook.problems.program import Program, Step


@dataclass(frozen=True)
class Part:
    """A piece of an answer, with its marks and what earns them."""

    text: str
    marks: float
    earned_by: str


@dataclass(frozen=True)
class Question:
    text: str
    answer: list[Part]

    @property
    def marks(self) -> float:
        return sum(part.marks for part in self.answer)


@dataclass(frozen=True)
class Text:
    """A problem in one language, as Typst markup."""

    title: str
    statement: str
    questions: list[Question]

    @property
    def marks(self) -> float:
        return sum(question.marks for question in self.questions)


def sentence(words: tuple[str, str], step: Step, language: str) -> str:
    return tr(*words, language).format(**step.names)


def _domain(program: Program, x: str, language: str, square: bool) -> str:
    domain = program.inputs[x]
    if domain.kind == "constant":
        return tr("une constante $ε > 0$", "a constant $ε > 0$", language)
    if domain.kind == "index":
        index = tr("un indice fixé", "a fixed index", language)
        return f"{index} $k ∈ {{1, …, n}}$"
    axes = "n" * len(domain.axes) if square else domain.axes
    condition = {
        "real": ("", ""),
        "invertible": (" (inversible)", " (invertible)"),
        "positive": (
            " (à coefficients strictement positifs)",
            " (with positive entries)",
        ),
    }[domain.kind]
    return f"${x} ∈ RR^({' × '.join(axes)})${tr(*condition, language)}"


def definition(
    program: Program, values: Values, language: str, square: bool = False
) -> str:
    """State the inputs, the steps, and where they can be differentiated."""
    domains = (_domain(program, x, language, square) for x in program.inputs)
    inputs = notation.listed(domains, language)
    variables = notation.letters(program.variables, language)
    y = program.output
    nature = tr(
        ("le scalaire", "le vecteur", "la matrice")[np.ndim(values[y])],
        ("the scalar", "the vector", "the matrix")[np.ndim(values[y])],
        language,
    )
    text = tr(
        f"On se donne {inputs}. On calcule {nature} ${y}$ comme suit :",
        f"Given {inputs}, {nature} ${y}$ is computed as follows:",
        language,
    )
    text += f"\n{notation.equations(program.value, values)}\n"
    others = any(
        domain.is_differentiated and x not in program.variables
        for x, domain in program.inputs.items()
    )
    text += tr(
        f"On dérive par rapport à {variables}{' seulement' * others}",
        f"Derivatives are taken with respect to {variables}{' only' * others}",
        language,
    )
    conditions = [
        sentence(step.operation.condition, step, language)
        for step in program.steps
        if step.operation.condition
    ]
    if conditions:
        text += tr(", en un point où ", ", at a point where ", language)
        text += notation.listed(conditions, language)
    return f"{text}."


def _paired(left: str, right: str, values: Values) -> str:
    if np.ndim(evaluate(right, values)):
        return f"inner({left}, {right})"
    return f"({left}) * ({right})"


def isolation(step: Step, values: Values, language: str) -> str:
    """Isolate a step's tangents in its inner product. Check each line."""
    (y_dot, jvp), y_bar = step.jvp, f"{step.result}_bar"
    first = _paired(y_bar, y_dot, values)
    chain = [_paired(y_bar, jvp, values)]
    if step.operation.middle:
        chain.append(step.renamed(step.operation.middle))
    pairs = (_paired(t, f"{x}_dot", values) for x, t in step.terms.items())
    chain.append(" + ".join(pairs))
    for line in chain:
        require(evaluate(line, values), evaluate(first, values), line)
    rows = [f"&= {notation.expression(line, values)}" for line in chain]
    rows[0] = f"{notation.expression(first, values)} {rows[0]}"
    move = sentence(step.operation.move, step, language)
    return f"{move}\n{notation.display(rows)}"
