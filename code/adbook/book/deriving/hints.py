"""What the page says of a wrong VJP, in the reader's language."""

from functools import partial

from adbook.language import tr

SHAPE = partial(
    tr,
    "Indice : la forme. Un vecteur cotangent a celle de son entrée ; il faut "
    "peut-être recopier y_bar le long d’un axe, ou former un produit externe.",
    "Hint: shape. A cotangent has the shape of its input; you may need to "
    "copy y_bar along an axis, or to form an outer product.",
)
TRANSPOSE = partial(
    tr,
    "Indice : une transposition. Un facteur se transpose en traversant le "
    "produit scalaire, et aucune matrice n’est supposée symétrique.",
    "Hint: a transpose. A factor is transposed as it crosses the inner "
    "product, and no matrix is assumed to be symmetric.",
)
SIGN = partial(
    tr,
    "Indice : un signe. Les termes ont la bonne taille, mais l’un au moins a "
    "le mauvais signe.",
    "Hint: a sign. The terms have the right size, but at least one has the "
    "wrong sign.",
)
SUM = partial(
    tr,
    "Indice : il manque une somme. Une entrée utilisée plusieurs fois reçoit "
    "la somme de toutes ses contributions.",
    "Hint: a missing sum. An input that is used several times receives the "
    "sum of all its contributions.",
)
NOT_LINEAR = partial(
    tr,
    "Indice : doubler y_bar doit doubler le résultat. Chaque terme doit "
    "contenir y_bar une fois et une seule.",
    "Hint: doubling y_bar must double the result. Each term must contain "
    "y_bar exactly once.",
)
NOT_FINITE = partial(
    tr,
    "Indice : cherchez une division par zéro, ou le logarithme ou la racine "
    "d’un nombre négatif.",
    "Hint: look for a division by zero, or the logarithm or square root of a "
    "negative number.",
)
TERM = partial(
    tr,
    "Indice : la forme est bonne. Reprenez la différentielle, puis vérifiez "
    "la présence et le signe de chaque terme.",
    "Hint: the shape is right. Go back to the differential, then check that "
    "each term is there, with its sign.",
)


def factor(value: str) -> str:
    return tr(
        f"Indice : un facteur constant. Votre résultat vaut {value} fois le "
        "bon.",
        f"Hint: a constant factor. Your result is {value} times the right "
        "one.",
    )


def returning(names: str) -> str:
    return tr(
        f"Faux. La fonction doit renvoyer {names} : un tableau réel par "
        "entrée dérivée.",
        f"Wrong. The function must return {names}: one real array for each "
        "differentiated input.",
    )


def shapes(name: str, found: tuple, expected: tuple) -> str:
    return tr(
        f"Faux. {name} a la forme {found}, au lieu de {expected}.",
        f"Wrong. {name} has shape {found}, not {expected}.",
    )


def entries(entry: str, found: str, expected: str) -> str:
    return tr(
        f"Faux. {entry} vaut {found}, alors que les différences finies "
        f"donnent {expected}.",
        f"Wrong. {entry} is {found}, but finite differences give {expected}.",
    )
