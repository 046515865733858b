"""Lay out a sheet and its key, as Typst sources that need no other file."""

from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from adbook.language import tr
from adbook.problems.notation import string
from adbook.problems.problem import Question, Text

PREAMBLE = """\
// {advice}
//   python -m adbook.problems.printing FILE.typ --overwrite
#set document(title: "{title}", date: none)
#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(lang: "{language}", size: 11pt, font: "New Computer Modern")
#set enum(numbering: "a)")
#set math.mat(align: right, column-gap: 0.9em)
#set table(stroke: 0.4pt)
#show title: set text(size: 16pt)
#show heading.where(level: 1): set text(size: 12pt)
#show heading.where(level: 1): set block(above: 1.8em, below: 0.9em)
#show heading.where(level: 2): set text(size: 11pt)
#show math.equation.where(block: false): box
#let marks(body) = text(size: 9.5pt, emph(body))
"""
# A sign that a formula may hold, and how to read it.
CONVENTIONS = {
    "RR^": (
        "Les vecteurs sont des colonnes. Le produit $⊙$, la division, le "
        "carré et les fonctions usuelles agissent terme à terme ; un scalaire "
        "ajouté à un tableau s’ajoute à chaque coefficient. Le produit "
        "scalaire $⟨u, v⟩$ de deux vecteurs, ou de deux matrices, est la "
        "somme des coefficients de $u ⊙ v$.",
        "Vectors are columns. The product $⊙$, division, squares and the "
        "usual functions act entry by entry; a scalar added to an array is "
        "added to every entry. The inner product $⟨u, v⟩$ of two vectors, or "
        "of two matrices, is the sum of the entries of $u ⊙ v$.",
    ),
    '"sum"': (
        'On note $op("sum")(u)$ la somme des coefficients de $u$.',
        'We write $op("sum")(u)$ for the sum of the entries of $u$.',
    ),
    '"mean"': (
        'On note $op("mean")(u)$ la moyenne des coefficients de $u$.',
        'We write $op("mean")(u)$ for the mean of the entries of $u$.',
    ),
    "norm(": ("La norme est euclidienne.", "The norm is Euclidean."),
    "> 0]": (
        "Le crochet $[u > 0]$ vaut 1 là où $u > 0$, et 0 ailleurs.",
        "The bracket $[u > 0]$ is 1 where $u > 0$, and 0 elsewhere.",
    ),
    "_(k)": (
        "On note $e_k$ le $k$-ième vecteur de la base canonique.",
        "We write $e_k$ for the $k$th vector of the standard basis.",
    ),
    "^(-⊤)": (
        "On note $A^(-⊤)$ la transposée de $A^(-1)$.",
        "We write $A^(-⊤)$ for the transpose of $A^(-1)$.",
    ),
}


@dataclass(frozen=True)
class Paper:
    """One student's problems. `reference` pairs a sheet with its key."""

    texts: list[Text]
    reference: str
    student: str = ""


def reference(identities: list[str]) -> str:
    """Name a sheet without its seed, from which anyone can print the key."""
    return sha256("\n".join(identities).encode()).hexdigest()[:6].upper()


def _marks(marks: float, language: str) -> str:
    return tr(
        f"{marks:g}~point{'s' * (marks >= 2)}".replace(".", ","),
        f"{marks:g}~mark{'s' * (marks != 1)}",
        language,
    )


def _asked(question: Question, language: str) -> str:
    return f"+ {question.text} #marks[({_marks(question.marks, language)})]"


def _answered(label: str, question: Question, language: str) -> str:
    blocks = [
        f"== {label}) {_marks(question.marks, language)}",
        f"#block(sticky: true, emph[{question.text}])",
    ]
    for part in question.answer:
        marks = _marks(part.marks, language)
        earned = f"{marks} {tr('pour', 'for', language)} {part.earned_by}."
        blocks.append(
            f"#block(breakable: false, width: 100%)[\n{part.text}\n\n"
            f"#marks[▸ {earned}]\n]"
        )
    return "\n\n".join(blocks)


def _problem(number: int, text: Text, language: str, is_key: bool) -> str:
    word = tr("Exercice", "Problem", language)
    marks = _marks(text.marks, language)
    head = f"= {word} {number}. {text.title} ({marks})\n\n{text.statement}\n\n"
    if is_key:
        whole = f"#block(breakable: false, width: 100%)[\n{head}]\n\n"
        return whole + "\n\n".join(
            _answered(label, question, language)
            for label, question in zip("abcd", text.questions, strict=False)
        )
    asked = "\n".join(_asked(one, language) for one in text.questions)
    return f"#block(breakable: false, width: 100%)[\n{head}{asked}\n]"


def _paper(paper: Paper, title: str, language: str, is_key: bool) -> str:
    t = partial(tr, asked=language)
    problems = "\n\n".join(
        _problem(number, text, language, is_key)
        for number, text in enumerate(paper.texts, 1)
    )
    total = _marks(sum(text.marks for text in paper.texts), language)
    facts = t(
        f"Sujet {paper.reference}, noté sur {total}.",
        f"Paper {paper.reference}, out of {total}.",
    )
    if paper.student or not is_key:
        name = f"#{string(paper.student)}" if paper.student else "…" * 14
        facts += f" \\\n{t('Nom :', 'Name:')} {name}"
    conventions = [
        t(
            "*Notations.* On note $dot(u)$ le vecteur tangent de $u$, et "
            "$macron(u)$ son vecteur cotangent.",
            "*Notation.* The tangent of $u$ is $dot(u)$, and its cotangent "
            "is $macron(u)$.",
        ),
        *(t(*told) for sign, told in CONVENTIONS.items() if sign in problems),
    ]
    return "\n\n".join(
        [f"#title[{title}]", facts, "\n".join(conventions), problems]
    )


def source(papers: list[Paper], language: str, command: str = "") -> str:
    """Write the sheets or, given the `command` that made them, the keys."""
    t = partial(tr, asked=language)
    title = t("Différentiation automatique", "Automatic differentiation")
    title += t(" : corrigé", ": key") if command else ""
    advice = t(
        "Source Typst. Après modification, refaites le PDF avec Typst ou :",
        "A Typst source. After an edit, make the PDF again with Typst, or:",
    )
    # Each student starts on a new leaf, when both sides are printed.
    between = '\n\n#pagebreak(to: "odd")\n#counter(page).update(1)\n\n'
    text = PREAMBLE.format(advice=advice, title=title, language=language)
    text += "\n" + between.join(
        _paper(paper, title, language, bool(command)) for paper in papers
    )
    if command:
        made = t("Pour refaire ce sujet :", "To make this paper again:")
        text += f"\n\n#marks[{made}] \\\n#text(9pt, raw({string(command)}))"
    return f"{text}\n"
