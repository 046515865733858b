"""The sentences of a report, in French then in English."""

from typing import NamedTuple

from adbook.language import tr


class Text(NamedTuple):
    fr: str
    en: str

    def say(self, language: str, **values: object) -> str:
        return tr(self.fr, self.en, language).format(**values)


def listed(items: list[str], language: str) -> str:
    """Write "1, 7 or 9"."""
    return (
        Text(" ou ", " or ")
        .say(language)
        .join(filter(None, [", ".join(items[:-1]), items[-1]]))
    )


def number(text: str, language: str) -> str:
    """Write a formatted number as the language does."""
    french = text.replace(".", ",").replace("%", " %")
    return tr(french, text, language)


# The headline
OK = Text("Aucune erreur trouvée.", "No fault found.")
WRONG = Text("La règle est FAUSSE.", "The rule is WRONG.")
WRONG_IF = Text(
    "La règle est FAUSSE {condition}.", "The rule is WRONG {condition}."
)
WRONG_SECOND = Text(
    "Les dérivées premières sont justes, mais la règle est FAUSSE au second "
    "ordre.",
    "First derivatives are right, but the rule is WRONG at second order.",
)
UNCONFIRMED = Text("Non confirmé : {names}.", "Not confirmed: {names}.")
BEWARE = Text(
    "La bibliothèque se trompe sur : {names}.",
    "The framework gets these wrong: {names}.",
)
CHECKED = Text("Arguments vérifiés : {names}.", "Arguments checked: {names}.")
UNCHECKED = Text("Non vérifiés : {names}.", "Not checked: {names}.")
NOT_TRIED = Text(
    "Non essayés, car un noyau pourrait déborder : {names}.",
    "Not tried, since a kernel could overrun: {names}.",
)
LIMITS = Text("Limites : {names}.", "Limits: {names}.")
RESOLUTION = Text(
    "Une erreur relative d'environ {error} sur le gradient aurait été vue.",
    "A relative error of about {error} in the gradient would have shown.",
)
ONE_POINT = Text("Un seul point a été essayé.", "One point was tried.")
EXPLORED = Text("Points essayés : {count}.", "Points tried: {count}.")
COUNTEREXAMPLE = Text(
    "Pour reproduire l'échec, repassez report.counterexample.",
    "To reproduce the failure, pass report.counterexample back.",
)

# What is left unchecked
OUTPUT = Text(
    "sortie {path} (non dérivable)", "output {path} (not differentiable)"
)
CAPTURED = Text(
    "un tenseur de forme {shape} capturé par f",
    "a tensor of shape {shape} that f captures",
)
INFINITE = Text("les sorties infinies", "the infinite outputs")

# The table
HEADER = Text("Test|Résultat|Détail", "Check|Status|Detail")
STATUS = {
    "pass": Text("réussi", "pass"),
    "fail": Text("ÉCHEC", "FAIL"),
    "unsupported": Text("non pris en charge", "unsupported"),
    "upstream": Text("faux en amont", "upstream"),
    "skipped": Text("omis", "skipped"),
}
IS_HESSIAN = Text(
    "c'est le mode qu'emploie hessian", "this is the mode that hessian uses"
)
DIRECTION = Text("direction aléatoire", "random direction")
AT = Text("{where} : {what}", "{where}: {what}")
GIVES = Text("la règle donne {got}", "the rule gives {got}")
DIFFERENCES = Text(
    "la règle donne {got}, les différences finies {expected}",
    "the rule gives {got}, finite differences give {expected}",
)
INSTEAD = Text("{got} au lieu de {expected}", "{got} instead of {expected}")
DIGITS = Text(
    " ; la règle est juste à {digits} chiffres",
    "; the rule agrees to {digits} digits",
)
PROGRESS = Text("Vérification", "Checking")

# The conditions under which a rule fails
FROZEN = Text(
    "quand tout est gelé sauf {name}",
    "when everything but {name} is frozen",
)
SECOND_BACKWARD = Text("à la seconde passe arrière", "on a second backward")
AXIS = Text("l'axe {axis} de {name}", "axis {axis} of {name}")
SIZES = Text(
    "quand {axis} est de taille {sizes}", "when {axis} has size {sizes}"
)
UNEQUAL = Text(
    "quand {axis} n'a plus la même taille que {other}",
    "when {axis} no longer has the same size as {other}",
)
EVERY = Text("chaque argument", "every argument")
ENTRY = Text(
    "quand un coefficient de {name} vaut {value}",
    "when an entry of {name} is {value}",
)
SCALED = Text(
    "quand {name} est multiplié par {value}",
    "when {name} is multiplied by {value}",
)
ENTRIES = Text(
    "quand un coefficient de {a} vaut {x} et un de {b} vaut {y}",
    "when an entry of {a} is {x} and one of {b} is {y}",
)
EQUAL = Text("quand {a} est égal à {b}", "when {a} equals {b}")
SECOND_ORDER = Text("au second ordre", "at second order")
NEGATIVE = Text("quand {name} est négatif", "when {name} is negative")
REPEATED = Text(
    "quand {name} répète un indice", "when {name} repeats an index"
)
LABEL = Text(
    "quand {name} contient l'étiquette {value}",
    "when {name} holds the label {value}",
)
DEFAULT = Text(
    "quand {name} garde sa valeur par défaut", "when {name} keeps its default"
)
SETTING = Text("quand {name} vaut {value}", "when {name} is {value}")
TRAINING = Text("en mode entraînement", "in training mode")
EVAL = Text("en mode évaluation", "in eval mode")
THROUGH = Text("à travers {name}", "through {name}")
OUTLIVES = Text(
    "{name} survit à la passe arrière", "{name} outlives the backward pass"
)
IN_DTYPE = Text("en {dtype}", "in {dtype}")
LONG_SUM = Text(
    "en bfloat16, quand {axis} est de taille {size}",
    "in bfloat16, when {axis} has size {size}",
)
AUTOCAST = Text("sous autocast", "under autocast")
CHECKPOINT = Text("sous checkpointing", "under checkpointing")
IN_PLACE = Text(
    "quand sa sortie est modifiée en place",
    "when its output is changed in place",
)
VMAP_INSIDE = Text("quand on dérive un vmap", "when a vmap is differentiated")
VMAP_HESSIAN = Text("sous vmap d'une hessienne", "under vmap of a Hessian")
COMPILED = Text("à la compilation", "when compiled")
