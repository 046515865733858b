"""The entries of the table that problems use, and what a key says of them.

Formulas are in the entry's own names. In a sentence, `{x}` stands for the
name that `x` takes in the problem.
"""

from dataclasses import dataclass, replace

from adbook.book.rules.entries import ENTRIES, VECTOR
from adbook.book.rules.entry import Entry

Words = tuple[str, str]  # in French, then in English


@dataclass(frozen=True)
class Operation:
    """An entry, with the steps of its derivation.

    Attributes:
        kind: Its class of difficulty.
        why: How to differentiate it.
        move: How to isolate the tangent.
        working: The formulas that lead to the JVP.
        middle: The inner product, halfway to the VJP.
        condition: What the point must satisfy.
    """

    entry: Entry
    kind: str
    why: Words
    move: Words
    working: str = ""
    middle: str = ""
    condition: Words | None = None


DIAGONAL = (
    "Un facteur terme à terme passe tel quel de l’autre côté de la virgule.",
    "An elementwise factor crosses the comma unchanged.",
)
SCALAR_OUT = (
    "On développe, puis on sort le facteur scalaire du second terme.",
    "Expand, then take the scalar factor out of the second term.",
)
SCALAR_IN = (
    "Le scalaire $macron({y})$ entre dans le produit scalaire.",
    "The scalar $macron({y})$ goes inside the inner product.",
)
LOG_OF_SUM = (
    "La dérivée du logarithme de la somme fait apparaître le softmax.",
    "Differentiating the logarithm of the sum brings out the softmax.",
)
NOT_ZERO = ("${x} ≠ 0$", "${x} ≠ 0$")
LAYER_NORM = ENTRIES["layer-norm"]


def _elementwise(
    entry: Entry, working: str = "", condition: Words | None = None
) -> Operation:
    why = (
        "On multiplie le tangent, terme à terme, par la pente de la fonction.",
        "Multiply the tangent, entry by entry, by the slope of the function.",
    )
    return Operation(
        entry, "elementwise", why, DIAGONAL, working, "", condition
    )


def _sum(key: str, sign: str) -> Operation:
    """Make an addition or a subtraction, which the table leaves out."""
    entry = Entry(
        key,
        ("Somme", "Sum"),
        {"u": VECTOR, "v": VECTOR},
        value=f"y = u {sign} v",
        jvp=f"y_dot = u_dot {sign} v_dot",
        vjp=f"u_bar = y_bar; v_bar = {sign.strip('+')}y_bar",
        fails=("", ""),
    )
    why = "L’opération est linéaire.", "The operation is linear."
    move = "On sépare les deux termes.", "Separate the two terms."
    return Operation(entry, "sum", why, move)


# On paper nothing overflows, so no value is shifted by its maximum.
OPERATIONS = {
    "add": _sum("add", "+"),
    "subtract": _sum("subtract", "-"),
    "exp": _elementwise(ENTRIES["exp"]),
    "sqrt": _elementwise(ENTRIES["sqrt"]),
    "square": _elementwise(ENTRIES["power"]),
    "tanh": _elementwise(ENTRIES["tanh"]),
    "sigmoid": _elementwise(
        ENTRIES["sigmoid"], "y_dot = (exp(-x) / (1 + exp(-x))**2) * x_dot"
    ),
    "softplus": _elementwise(
        ENTRIES["softplus"], "y_dot = (exp(x) / (1 + exp(x))) * x_dot"
    ),
    "relu": _elementwise(
        ENTRIES["relu"],
        condition=(
            "aucun coefficient de ${x}$ n’est nul",
            "no entry of ${x}$ is zero",
        ),
    ),
    "matmul": Operation(
        ENTRIES["matmul"],
        "product",
        (
            "On dérive un produit, sans changer l’ordre des facteurs.",
            "Differentiate the product, keeping the factors in order.",
        ),
        (
            "Un facteur passe la virgule en se transposant, et multiplie "
            "toujours du même côté.",
            "A factor is transposed as it crosses the comma, and still "
            "multiplies on the same side.",
        ),
    ),
    "multiply": Operation(
        ENTRIES["multiply"],
        "product",
        (
            "On dérive un produit, coefficient par coefficient.",
            "Differentiate the product, entry by entry.",
        ),
        DIAGONAL,
    ),
    "divide": Operation(
        ENTRIES["divide"],
        "product",
        (
            "On dérive l’égalité ${v} ⊙ {y} = {u}$.",
            "Differentiate the equation ${v} ⊙ {y} = {u}$.",
        ),
        DIAGONAL,
    ),
    "norm": Operation(
        ENTRIES["norm"],
        "coupled",
        (
            "On dérive l’égalité ${y}^2 = ⟨{x}, {x}⟩$.",
            "Differentiate the equation ${y}^2 = ⟨{x}, {x}⟩$.",
        ),
        SCALAR_IN,
        condition=NOT_ZERO,
    ),
    "normalise": Operation(
        ENTRIES["normalise"],
        "coupled",
        (
            "On dérive $r^2 = ⟨{x}, {x}⟩$, puis $r {y} = {x}$.",
            "Differentiate $r^2 = ⟨{x}, {x}⟩$, then $r {y} = {x}$.",
        ),
        SCALAR_OUT,
        "r_dot = inner(y, x_dot); y_dot = (x_dot - r_dot * y) / r",
        "(inner(y_bar, x_dot) - inner(y, y_bar) * inner(y, x_dot)) / r",
        NOT_ZERO,
    ),
    "layer-norm": Operation(
        replace(  # y has mean zero, so its factor need not be centred
            LAYER_NORM,
            jvp=LAYER_NORM.jvp.replace("y * u", "y * x_dot"),
            vjp=LAYER_NORM.vjp.replace("y * v", "y * y_bar"),
        ),
        "coupled",
        (
            "On dérive $c$, puis $s^2$, puis $s {y} = c$ ; la moyenne de "
            "${y}$ est nulle.",
            "Differentiate $c$, then $s^2$, then $s {y} = c$; the mean of "
            "${y}$ is zero.",
        ),
        (
            "On développe : une moyenne est un scalaire, qui sort du produit "
            "scalaire.",
            "Expand: a mean is a scalar, which comes out of the inner "
            "product.",
        ),
        "c_dot = x_dot - mean(x_dot); s_dot = mean(y * c_dot);"
        "y_dot = (c_dot - s_dot * y) / s",
        "(inner(y_bar, x_dot) - mean(y_bar) * sum(x_dot)"
        " - mean(y * y_bar) * inner(y, x_dot)) / s",
    ),
    "softmax": Operation(
        replace(ENTRIES["softmax"], value="y = exp(x) / sum(exp(x))"),
        "coupled",
        (
            "On dérive un quotient, et l’on y reconnaît ${y}$.",
            "Differentiate the quotient, and recognise ${y}$ in it.",
        ),
        SCALAR_OUT,
        "y_dot = y * x_dot - (inner(exp(x), x_dot) / sum(exp(x))) * y",
        "inner(y * y_bar, x_dot) - inner(y, y_bar) * inner(y, x_dot)",
    ),
    "log-softmax": Operation(
        replace(ENTRIES["log-softmax"], value="y = x - log(sum(exp(x)))"),
        "coupled",
        LOG_OF_SUM,
        SCALAR_OUT,
        "y_dot = x_dot - inner(exp(x), x_dot) / sum(exp(x))",
        "inner(y_bar, x_dot) - sum(y_bar) * inner(exp(y), x_dot)",
    ),
    "logsumexp": Operation(
        replace(ENTRIES["logsumexp"], value="y = log(sum(exp(x)))"),
        "coupled",
        LOG_OF_SUM,
        SCALAR_IN,
        "y_dot = inner(exp(x), x_dot) / sum(exp(x))",
    ),
    "cross-entropy": Operation(
        replace(
            ENTRIES["cross-entropy"],
            value="y = log(sum(exp(x))) - x[k]",
            shared="g = exp(x) / sum(exp(x)) - unit(k, n)",
        ),
        "coupled",
        LOG_OF_SUM,
        SCALAR_IN,
        "y_dot = inner(exp(x), x_dot) / sum(exp(x)) - x_dot[k]",
    ),
    "solve": Operation(
        ENTRIES["solve"],
        "system",
        (
            "On dérive l’équation ${A} {y} = {b}$.",
            "Differentiate the equation ${A} {y} = {b}$.",
        ),
        (
            "On fait passer de l’autre côté de la virgule ${A}^(-1)$, puis "
            "le facteur de droite ${y}$.",
            "Move ${A}^(-1)$ across the comma, then the right factor ${y}$.",
        ),
        middle="inner(solve(A.T, y_bar), b_dot - A_dot @ y)",
    ),
}
