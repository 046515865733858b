"""Reverse mode through layers tanh(Wx), in the wrong order and the right."""

import numpy as np
from numpy import ndarray


# region wrong
def slopes(weights: list[ndarray], x: ndarray) -> list[tuple]:
    saved = []
    for w in weights:
        x = np.tanh(w @ x)
        saved.append((w, 1 - x**2))
    return saved


def wrong_vjp(weights: list[ndarray], x: ndarray, bar: ndarray) -> ndarray:
    for w, s in slopes(weights, x):
        bar = w.T @ (s * bar)
    return bar


# endregion


# region right
def vjp(weights: list[ndarray], x: ndarray, bar: ndarray) -> ndarray:
    for w, s in reversed(slopes(weights, x)):
        bar = w.T @ (s * bar)
    return bar


# endregion
