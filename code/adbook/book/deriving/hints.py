"""What the page says of a VJP, in the reader's language.

A hint states what a test has shown. A guess begins with "A guess".
"""

from functools import partial

from adbook.language import tr

# For each kind of change in `repairs.py`, what to say when it works.
REPAIRED = {
    "axis": (
        "l’axe. Ligne {}, une somme ou une moyenne porte sur le mauvais axe. "
        "Demandez-vous quel axe doit disparaître.",
        "the axis. On line {}, a sum or a mean runs along the wrong axis. Ask "
        "yourself which axis must disappear.",
    ),
    "in place": (
        "une modification en place. À cause de la ligne {}, un tableau est "
        "écrasé alors qu’il sert encore. Travaillez sur une copie.",
        "an in-place change. Because of line {}, an array is overwritten "
        "while it is still needed. Work on a copy.",
    ),
    "accumulation": (
        "il manque une somme. Ligne {}, une contribution en écrase une "
        "autre. Elles doivent s’ajouter, même quand un indice se répète.",
        "a missing sum. On line {}, one contribution overwrites another. "
        "They must add up, even when an index is repeated.",
    ),
    "transpose": (
        "une transposition. Ligne {}, il en manque une, ou il y en a une de "
        "trop. Un facteur se transpose en traversant le produit scalaire, et "
        "aucune matrice n’est supposée symétrique.",
        "a transpose. Line {} has one too few, or one too many. A factor is "
        "transposed as it crosses the inner product, and no matrix is assumed "
        "to be symmetric.",
    ),
    "sign": (
        "un signe. Il suffit d’en changer un, ligne {}.",
        "a sign. It is enough to change one, on line {}.",
    ),
    "scale": (
        "somme ou moyenne ? La ligne {} prend l’une pour l’autre.",
        "sum or mean? Line {} takes one for the other.",
    ),
    "sum": (
        "il manque une somme, ligne {}. Une valeur utilisée plusieurs fois "
        "reçoit la somme de toutes ses contributions.",
        "a missing sum, on line {}. A value that is used several times "
        "receives the sum of all its contributions.",
    ),
    "mean": (
        "il manque une moyenne, ligne {}.",
        "a missing mean, on line {}.",
    ),
    "column": (
        "il manque un axe. Ligne {}, un vecteur doit devenir une colonne : "
        "v[:, None].",
        "a missing axis. On line {}, a vector must become a column: "
        "v[:, None].",
    ),
    "product": (
        "un produit. Ligne {}, vérifiez l’ordre des facteurs et la nature du "
        "produit : terme à terme (*), matriciel (@) ou externe (np.outer).",
        "a product. On line {}, check the order of the factors and the kind "
        "of product: entry by entry (*), matrix (@) or outer (np.outer).",
    ),
}

RIGHT = partial(
    tr,
    "Juste. Tous les coefficients s’accordent avec les différences finies.",
    "Right. Every entry agrees with finite differences.",
)
SHAPE = partial(
    tr,
    "Un vecteur cotangent a la forme de son entrée.",
    "A cotangent has the shape of its input.",
)
RESHAPE = partial(
    tr,
    "Indice : les valeurs sont bonnes. Seule la forme est à changer.",
    "Hint: the values are right. Only the shape needs changing.",
)
COPY = partial(
    tr,
    "Indice : les valeurs sont bonnes, mais il faut les recopier le long "
    "d’un axe.",
    "Hint: the values are right, but they must be copied along an axis.",
)
JVP = partial(
    tr,
    "Indice : une transposition. Vous appliquez la jacobienne, alors que le "
    "VJP applique sa transposée.",
    "Hint: a transpose. You apply the Jacobian, and a VJP applies its "
    "transpose.",
)
SIGN = partial(
    tr,
    "Indice : un signe. Les termes ont la bonne taille, mais l’un au moins a "
    "le mauvais signe.",
    "Hint: a sign. The terms have the right size, but at least one has the "
    "wrong sign.",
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
MAYBE_TRANSPOSE = partial(
    tr,
    "Une hypothèse : des transpositions. Votre résultat est juste quand les "
    "matrices sont symétriques.",
    "A guess: transposes. Your result is right when the matrices are "
    "symmetric.",
)
MAYBE_SUM = partial(
    tr,
    "Une hypothèse : il manque une somme. Une entrée utilisée plusieurs fois "
    "reçoit la somme de toutes ses contributions.",
    "A guess: a missing sum. An input that is used several times receives "
    "the sum of all its contributions.",
)
UNKNOWN = partial(
    tr,
    "La forme est bonne, mais la cause de l’écart n’a pas été trouvée. "
    "Reprenez la différentielle, et vérifiez chaque terme.",
    "The shape is right, but the cause of the gap was not found. Go back to "
    "the differential, and check each term.",
)
OTHER_POINT = partial(
    tr,
    "Indice : votre fonction est juste sur un premier essai, mais pas sur "
    "d’autres valeurs et d’autres tailles. Elle doit valoir pour toutes.",
    "Hint: your function is right on a first trial, but not on other values "
    "and sizes. It must hold for all.",
)


def repaired(kind: str, line: int) -> str:
    return tr("Indice : ", "Hint: ") + tr(*REPAIRED[kind]).format(line)


def also(kind: str, line: int) -> str:
    return tr("\nOu bien : ", "\nOr else: ") + tr(*REPAIRED[kind]).format(line)


def factor(value: str) -> str:
    return tr(
        f"Indice : un facteur constant. Votre résultat vaut {value} fois le "
        "bon.",
        f"Hint: a constant factor. Your result is {value} times the right "
        "one.",
    )


def order(names: str) -> str:
    return tr(
        f"Indice : l’ordre. Les valeurs sont bonnes ; renvoyez {names}.",
        f"Hint: the order. The values are right; return {names}.",
    )


def overwritten(names: str) -> str:
    return tr(
        f"Attention : votre fonction modifie {names} en place, alors que "
        "l’appelant peut encore en avoir besoin. Travaillez sur une copie.",
        f"Beware: your function changes {names} in place, and its caller may "
        "still need the old values. Work on a copy.",
    )


def taking(names: str) -> str:
    return tr(
        f"Faux. La fonction doit prendre les arguments {names}.",
        f"Wrong. The function must take the arguments {names}.",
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
