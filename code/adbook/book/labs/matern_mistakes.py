"""What the usual mistakes of the Matérn lab return, each with its own hint."""

from collections.abc import Callable, Iterator

import numpy as np

from adbook.display.grading import Mistake

STEP = 0.1  # of the lab's grid


def in_quadrature(
    m: int, nu: np.ndarray, x: np.ndarray, exact: np.ndarray
) -> Iterator[Mistake]:
    t = np.arange(0, 13, STEP)
    decay = STEP * np.exp(-np.minimum(x[..., None] * np.cosh(t), 500))
    angle = nu[..., None] * t
    yield (
        exact + (m == 0) * STEP / 2 * np.exp(-x),
        "Dans la méthode des trapèzes, le nœud t = 0 compte pour moitié.",
        "In the trapezoid rule, the node t = 0 has half weight.",
    )
    for total in exact, exact + (m == 0) * STEP / 2 * np.exp(-x):
        yield (
            total / STEP,
            "Multipliez la somme par le pas.",
            "Multiply the sum by the step.",
        )
    yield (
        (np.cosh(angle) * decay) @ t**m,
        "Pour m impair, cosh devient sinh.",
        "For odd m, cosh becomes sinh.",
    )
    yield (
        (np.sinh(angle) * decay).sum(-1),
        "Il manque le facteur t**m.",
        "The factor t**m is missing.",
    )


def in_term(exact: np.ndarray) -> Iterator[Mistake]:
    yield (
        0 * exact,
        "Ce terme manque. Il en faut deux, un en nu_dot et un en x_dot.",
        "This term is missing. Two terms are needed, in nu_dot and in x_dot.",
    )
    yield -exact, "Ce terme a le mauvais signe.", "This term's sign is wrong."
    for factor in 2, -2:
        yield (
            factor * exact,
            "Il manque un facteur : cosh a cosh b est une demi-somme.",
            "A factor is missing: cosh a cosh b is half a sum.",
        )


def in_loss(loss: Callable, theta: np.ndarray, n: int) -> Iterator[Mistake]:
    yield (
        -loss(theta),
        "C'est la log-vraisemblance : renvoyez son opposé.",
        "This is the log-likelihood: change its sign.",
    )
    yield (
        loss(theta) - n / 2 * np.log(2 * np.pi),
        "Il manque la constante n log(2π) / 2.",
        "The constant n log(2π) / 2 is missing.",
    )
    yield (
        loss(theta ** np.array([1, 2, 1, 1, 2])),
        "theta contient déjà des variances : ne les élevez pas au carré.",
        "theta already holds variances: do not square them.",
    )


def in_estimate(theta: np.ndarray) -> Iterator[Mistake]:
    yield (
        np.log(theta),
        "Renvoyez theta, et non son logarithme.",
        "Return theta, not its logarithm.",
    )


def in_profile(exact: np.ndarray, top: float) -> Iterator[Mistake]:
    yield (
        -exact,
        "Ce sont les pertes : renvoyez les log-vraisemblances.",
        "These are the losses: return the log-likelihoods.",
    )
    for shift in top, exact.max():
        yield (
            exact - shift,
            "Ne retranchez pas le maximum : le tracé s'en charge.",
            "Do not subtract the maximum: the plot does that.",
        )
