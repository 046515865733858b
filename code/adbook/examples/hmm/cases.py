"""What the two log-likelihoods promise."""

import numpy as np

from adbook.examples.contract import Case, Refusal
from adbook.examples.hmm.data import random_model
from adbook.examples.hmm.reference import by_paths

INITIAL, TRANSITION, E = random_model(3, 2)
HARD = {
    "unlikely data": (INITIAL, TRANSITION, E - 200),
    "weights that are not normalised": (3 * INITIAL, 50 * TRANSITION, E),
}

CASES = [
    Case(
        "log_likelihood",
        (INITIAL, TRANSITION, E),
        value=by_paths,
        unsupported={"torch": ("jit",)},  # its loop is kept out of the graph
        hard=HARD,
    ),
    Case(
        "compiled_log_likelihood",
        (INITIAL, TRANSITION, E),
        value=by_paths,
        order=2,
        hard=HARD,
    ),
]

REFUSALS = [
    Refusal(case.name, args, "probability is negative")
    for case in CASES
    for args in [
        (INITIAL, np.array([[1.2, -0.2], [0.4, 0.6]]), E),
        (np.array([1.1, -0.1]), TRANSITION, E),
    ]
]
