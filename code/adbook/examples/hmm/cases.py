"""What the two log-likelihoods promise."""

from adbook.examples.contract import Case
from adbook.examples.hmm.data import random_model
from adbook.examples.hmm.reference import by_paths

CASES = [
    Case(
        name,
        random_model(3, 2),
        value=by_paths,
        unsupported={"torch": tuple(more)},
    )
    for name, more in (
        ("log_likelihood", ["jit"]),  # its loop is kept out of the graph
        ("compiled_log_likelihood", []),
    )
]
