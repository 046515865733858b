"""Explain an exception of the reader's code, in the reader's language.

`adbook.playground` shows this in place of a traceback.
"""

import difflib
import re
import sys
import traceback

from adbook.language import tr

FILE = "<your code>"  # the name under which the reader's code is compiled

# A pattern of "Type: message", then its meaning in French and in English.
# The first that matches is used, and {0}, {1} are the pattern's groups.
MEANINGS = [
    (
        r"^(?:Indentation|Tab)Error|'return' outside",
        "L’indentation est incorrecte. Décalez de quatre espaces le corps "
        "d’une fonction ou d’une boucle.",
        "The indentation is wrong. Indent the body of a function or a loop "
        "by four spaces.",
    ),
    (
        r"^SyntaxError: (?:.*never closed|unmatched|closing paren)",
        "Une parenthèse ou un crochet n’est pas apparié.",
        "A parenthesis or a bracket has no partner.",
    ),
    (
        r"^SyntaxError: expected ':'",
        "Il manque un deux-points.",
        "A colon is missing.",
    ),
    (
        r"^SyntaxError: invalid character '(.)'",
        "Python ne connaît pas le caractère {0}. Les opérations s’écrivent "
        "+, -, *, /, ** et @.",
        "Python does not know the character {0}. Operations are written "
        "+, -, *, /, ** and @.",
    ),
    (
        r"^SyntaxError: .*(?:decimal literal|forgot a comma)",
        "Python ne peut pas lire cette ligne. Il manque peut-être une "
        "virgule ou un opérateur, comme * dans 2 * x.",
        "Python cannot read this line. Perhaps a comma is missing, or an "
        "operator, like the * in 2 * x.",
    ),
    (
        r"^SyntaxError",
        "Python ne peut pas lire cette ligne : vérifiez sa syntaxe.",
        "Python cannot read this line: check its syntax.",
    ),
    (
        r"^ModuleNotFoundError: .*?'([\w.]+)'",
        "Le module {0} n’est pas disponible dans cette page.",
        "The module {0} is not available in this page.",
    ),
    (
        r"^UnboundLocalError: .*?'(\w+)'",
        "{0} est utilisé avant d’avoir reçu une valeur.",
        "{0} is used before it has been given a value.",
    ),
    (
        r"^AttributeError: module '([\w.]+)' has no attribute '(\w+)'",
        "Le module {0} ne contient pas {1}.",
        "The module {0} has no {1}.",
    ),
    (
        r"^AttributeError: '([\w.]+)' object has no attribute '(\w+)'",
        "Un objet de type {0} n’a pas d’attribut {1}.",
        "An object of type {0} has no attribute {1}.",
    ),
    (
        r"^ValueError: (?:operands|non-broad|could not broad|shape mismatch)"
        r".*?(\([\d, ]*\)).*?(\([\d, ]*\))",
        "Les formes {0} et {1} ne s’accordent pas terme à terme. NumPy "
        "aligne les axes en partant du dernier.",
        "The shapes {0} and {1} do not match entry by entry. NumPy lines up "
        "axes starting from the last.",
    ),
    (
        r"core dimension.*size (\d+) is different from (\d+)"
        r"|not aligned: (\d+) \(dim \d+\) != (\d+)",
        "Les formes ne conviennent pas à ce produit ou à ce système : un axe "
        "de longueur {0} rencontre un axe de longueur {1}.",
        "The shapes do not fit this product or system: an axis of length "
        "{0} meets an axis of length {1}.",
    ),
    (
        r"does not have enough dimensions",
        "Un opérande a trop peu d’axes. Pour multiplier par un nombre, "
        "écrivez * plutôt que @.",
        "An operand has too few axes. To multiply by a number, write * "
        "rather than @.",
    ),
    (
        r"axis (-?\d+) is out of bounds for array of dimension (\d+)",
        "L’axe {0} n’existe pas dans un tableau de dimension {1}. Les axes "
        "sont numérotés à partir de 0.",
        "An array of dimension {1} has no axis {0}. Axes are numbered from 0.",
    ),
    (
        r"^LinAlgError: .*(?:square|two-dimensional)",
        "Cette opération demande une matrice carrée.",
        "This operation needs a square matrix.",
    ),
    (
        r"^LinAlgError: .*(?:Singular|positive definite)",
        "Cette matrice est singulière, ou n’est pas définie positive.",
        "This matrix is singular, or is not positive definite.",
    ),
    (
        r"^ValueError: .*values to unpack",
        "Il n’y a pas autant de noms que de valeurs.",
        "There are not as many names as values.",
    ),
    (
        r"^ValueError: .*truth value",
        "Un if ne peut pas tester tout un tableau : utilisez np.where.",
        "An if cannot test a whole array: use np.where.",
    ),
    (
        r"^ValueError: .*(?:shape|dimension|broadcast|subscript|sequence)"
        r"|^ValueError: .*(?:Size of label|axes don't|-d\b)",
        "La forme d’un tableau ne convient pas à cette opération. Affichez "
        "les formes avec print(x.shape).",
        "An array has the wrong shape for this operation. Display the shapes "
        "with print(x.shape).",
    ),
    (
        r"^IndexError",
        "Cet indice ne convient pas : il doit être entier et rester dans le "
        "tableau, avec au plus un indice par axe.",
        "This index does not fit: it must be an integer and stay within the "
        "array, with at most one index for each axis.",
    ),
    (
        r"^TypeError: .*(?:bitwise_xor|for \^)",
        "Une puissance s’écrit **, et non ^.",
        "A power is written **, not ^.",
    ),
    (
        r"^TypeError: .*not callable",
        "Ce qui précède la parenthèse n’est pas une fonction. Il manque "
        "peut-être un *, ou les parenthèses sont de trop.",
        "What comes before the parenthesis is not a function. Perhaps a * is "
        "missing, or the parentheses should go.",
    ),
    (
        r"^TypeError: .*unexpected keyword argument '(\w+)'",
        "Cette fonction n’a pas d’argument nommé {0}.",
        "This function has no argument named {0}.",
    ),
    (
        r"^TypeError: .*(?:positional argument|required argument)",
        "Cet appel n’a pas le bon nombre d’arguments.",
        "This call has the wrong number of arguments.",
    ),
    (
        r"^TypeError: .*(?:'method'|_method'|'function'|'NoneType')",
        "Un opérande est une fonction, ou None. Il manque peut-être les "
        "parenthèses d’un appel, ou un return.",
        "An operand is a function, or None. Perhaps a call lacks its "
        "parentheses, or a return is missing.",
    ),
    (
        r"^TypeError: .*converted to Python scalars",
        "Cette fonction attend un nombre, et reçoit un tableau. Prenez celle "
        "de NumPy.",
        "This function expects a number, and receives an array. Use NumPy's.",
    ),
    (r"^ZeroDivisionError", "Division par zéro.", "Division by zero."),
    (
        r"^OverflowError",
        "Un nombre est devenu trop grand.",
        "A number has become too large.",
    ),
    (r"MemoryError:", "La mémoire est épuisée.", "Memory has run out."),
    (
        r"^RecursionError",
        "Une fonction s’appelle elle-même sans fin.",
        "A function keeps calling itself.",
    ),
    (
        r"^EndlessLoop",
        "Cette boucle semble sans fin, et a été arrêtée. Vérifiez sa "
        "condition d’arrêt.",
        "This loop seems endless, and was stopped. Check what ends it.",
    ),
    (
        r"^SystemExit",
        "Le code quitte Python. Renvoyez le résultat avec return.",
        "The code exits Python. Give the result back with return.",
    ),
]


def _unknown_name(error: NameError, name: str) -> str:
    known = {}
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == FILE:
            known = {**frame.f_globals, **frame.f_locals}
    fact = tr(f"Le nom {name} n’est pas défini.", f"{name} is not defined.")
    if "np" in known and name in ("numpy", "jnp", "jax", "torch", "scipy"):
        return fact + tr(" Utilisez NumPy : np.", " Use NumPy, as np.")
    guesses = difflib.get_close_matches(name, known, 1, cutoff=0.8)
    for module in ("numpy", "numpy.linalg") if "np" in known else ():
        if name in dir(sys.modules.get(module)):
            guesses.append(f"{module.replace('numpy', 'np')}.{name}")
    if not guesses:
        return fact
    return fact + tr(
        f" Vouliez-vous écrire {guesses[0]} ?", f" Did you mean {guesses[0]}?"
    )


def meaning(error: BaseException) -> str:
    """Return what the error means. An unforeseen one is quoted."""
    if type(error) is NameError and error.name:
        return _unknown_name(error, error.name)
    message = f"{type(error).__name__}: {error}"[:500]
    for pattern, fr, en in MEANINGS:
        if found := re.search(pattern, message):
            return tr(fr, en).format(*filter(None, found.groups()))
    return tr("Python signale, en anglais : ", "Python reports: ") + message


def place(error: BaseException, source: str) -> tuple[int, list[str]]:
    """Return the number of the line at fault, or 0, and that line in three
    parts: before the fault, the fault, and after it.
    """
    lines = source.split("\n")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == FILE]
    at = own[-1] if own else error
    if not isinstance(at, SyntaxError | traceback.FrameSummary):
        return 0, []
    number = min(at.lineno or 1, len(lines))
    line = lines[number - 1]
    if isinstance(at, SyntaxError):  # it counts characters, from 1
        start = max(min(at.offset or 1, len(line)) - 1, 0)
        end = max((at.end_offset or 0) - 1, start + 1)
    else:  # a frame counts bytes, from 0
        start, end = (
            len(line.encode()[:column].decode(errors="ignore"))
            for column in (at.colno or 0, at.end_colno)
        )
    if (at.end_lineno or 0) > number:
        end = len(line)
    return number, [line[:start], line[start:end], line[end:]]
