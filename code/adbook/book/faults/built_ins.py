"""Which transformations go wrong through some of PyTorch's primitives."""

from collections.abc import Callable
from contextlib import suppress

import torch
from IPython.display import Markdown
from torch import Tensor, linalg
from torch.func import grad, hessian, jacfwd, jacrev, vmap
from torch.nn.functional import batch_norm, layer_norm

from adbook.display import table, tr

ROWS = [[2.0, 0.3, -0.4], [0.7, 1.4, -0.5], [-0.9, 0.2, 1.6]]
STEP, TOLERANCE = 1e-5, 1e-6
PRIMITIVES: dict[str, Callable] = {
    "solve": lambda m: linalg.solve(m, m.new_ones(3)),
    "det": linalg.det,
    "slogdet": lambda m: linalg.slogdet(m).logabsdet,
    "layer_norm": lambda m: layer_norm(m, (3,)),
    "batch_norm": lambda m: batch_norm(m, None, None, training=True),
    "eigh": lambda m: linalg.eigh(m + m.T).eigenvectors ** 2,
    "cholesky_inverse": lambda m: torch.cholesky_inverse(m.tril()),
    "cholesky_solve": lambda m: torch.cholesky_solve(
        m, torch.stack([m, 2 * m, m.T]).tril()
    ),
    "inv": linalg.inv,
    "cholesky": lambda m: linalg.cholesky(m @ m.T),
    "solve_triangular": lambda m: linalg.solve_triangular(
        torch.stack([m, 2 * m, m.T]).tril(), m, upper=False
    ),
}
# Each transformation, with the order of the derivative that it gives.
TRANSFORMATIONS: dict[str, tuple[int, Callable]] = {
    "jacrev": (1, jacrev),
    "jacfwd": (1, jacfwd),
    "jacrev(jacrev)": (2, lambda f: jacrev(jacrev(f))),
    "hessian": (2, hessian),
    "jacrev(jacfwd)": (2, lambda f: jacrev(jacfwd(f))),
    "jacfwd(jacfwd)": (2, lambda f: jacfwd(jacfwd(f))),
}


def _differences(f: Callable, m: Tensor) -> Tensor:
    """Differentiate f along each entry of m, by central differences."""
    steps = STEP * torch.eye(m.numel(), dtype=m.dtype).reshape(-1, *m.shape)
    slopes = [(f(m + step) - f(m - step)) / (2 * STEP) for step in steps]
    return torch.stack(slopes).unflatten(0, m.shape)


def failures(primitive: Callable) -> list[str]:
    """Name what goes wrong alone, or else only once under `vmap`."""

    def f(m: Tensor) -> Tensor:
        return (primitive(m) + 0.3).sin().sum()

    m = torch.tensor(ROWS, dtype=torch.float64)
    batch = torch.stack([m, m.T])
    exact = {
        order: torch.stack([_differences(g, m) for m in batch])
        for order, g in [(1, f), (2, grad(f))]
    }
    wrong = []
    for name, (order, transform) in TRANSFORMATIONS.items():
        if not transform(f)(m).allclose(exact[order][0], atol=TOLERANCE):
            wrong.append(name)
            continue
        with suppress(RuntimeError):  # a refusal is no silent error
            found = vmap(transform(f))(batch)
            if not found.allclose(exact[order], atol=TOLERANCE):
                wrong.append(f"vmap({name})")
    return wrong


def wrong_transformations() -> Markdown:
    """Tabulate the failures, with one row for primitives that share them."""
    groups: dict[str, list[str]] = {}
    for name, primitive in PRIMITIVES.items():
        wrong = ", ".join(f"`{t}`" for t in failures(primitive))
        groups.setdefault(wrong or tr("aucune", "none"), []).append(
            f"`{name}`"
        )
    header = ["Primitives", tr("Résultat faux ou NaN", "Wrong result, or NaN")]
    rows = [[", ".join(names), wrong] for wrong, names in groups.items()]
    return table(header, rows, "ll")
