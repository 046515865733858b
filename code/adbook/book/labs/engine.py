"""Checks for the lab on building an engine.

Each prints a line, or raises an `AssertionError` that says what to look at.
The references are finite differences of NumPy. A check that needs a graph
builds it from the notebook's `Tensor`, with none of the student's rules.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from adbook.book.labs.own_work import by_hand
from adbook.display import tr
from adbook.display.grading import (
    compare,
    fd_gradient,
    given,
    require,
    task,
    unpack,
)

_DEPTH = 5000


def _draw(seed: int, *shapes: tuple) -> list[np.ndarray]:
    rng = np.random.default_rng(seed)
    return [np.array(np.round(rng.normal(size=s), 1)) for s in shapes]


def _gradients(f: Callable, args: list[np.ndarray]) -> list[np.ndarray]:
    def slope(i: int) -> np.ndarray:
        before, after = args[:i], args[i + 1 :]
        return fd_gradient(lambda x: f(*before, x, *after), args[i], 1e-3)

    return [slope(i) for i in range(len(args))]


def unbroadcast(f: Callable, seed: int = 0) -> None:
    """Check `f(bar, shape)`, the transpose of broadcasting."""
    hint = tr(
        "Sommez sur les axes ajoutés à gauche, puis sur ceux où `shape` vaut "
        "1, en conservant ces derniers.",
        "Sum over the axes added on the left, then over those where `shape` "
        "is 1, keeping the latter.",
    )
    cases = [((3,), (2, 3)), ((3, 1), (3, 3)), ((), (2,)), ((2,), (2,))]
    cases += [((1, 3), (2, 2, 3))]
    if seed:
        cases = [((4, 1, 2, 1), (3, 2, 4, 4, 2, 5)), ((1,), (1, 1)), ((), ())]
    with task("Les sommes sont justes.", "The sums are right."):
        by_hand(f)
        for shape, full in cases:
            (bar,) = _draw(seed, full)
            size = int(np.prod(shape))
            origin = np.broadcast_to(np.arange(size).reshape(shape), full)
            exact = np.bincount(origin.ravel(), bar.ravel()).reshape(shape)
            with given(bar=bar, shape=shape):
                got = f(bar.copy(), shape)
                compare("unbroadcast(bar, shape)", got, exact, hint)


def _primitive(
    f: Callable,
    tensor: Any,
    plain: Callable,
    args: list,
    hint: str,
    **options: Any,
) -> None:
    """Compare the node that `f` returns with the NumPy function `plain`."""
    names, inputs = "ab"[: len(args)], [tensor(x.copy()) for x in args]
    plain = partial(plain, **options)
    exact = plain(*args)
    y_bar = np.array(np.round(_draw(1, exact.shape)[0] + 0.05, 2))
    with given(**dict(zip(names, args, strict=True)), **options, y_bar=y_bar):
        node = f(*inputs, **options)
        require(
            isinstance(node, tensor) and list(node.parents) == inputs,
            "Renvoyez un `Tensor` dont les parents sont les arguments, "
            "dans l'ordre.",
            "Return a `Tensor` whose parents are the arguments, in order.",
        )
        value = tr("Calculez la valeur.", "Compute the value.")
        compare("y.value", node.value, exact, value)
        passed = y_bar.copy()
        shares = node.pullback(passed)
        require(
            isinstance(shares, tuple | list) and len(shares) == len(args),
            "`pullback` renvoie un tuple, avec un tableau par parent.",
            "`pullback` returns a tuple, with one array for each parent.",
        )
        bars = _gradients(lambda *xs: np.vdot(y_bar, plain(*xs)), args)
        for name, share, bar in zip(names, shares, bars, strict=True):
            compare(f"{name}_bar", share, bar, hint)
        require(
            np.array_equal(passed, y_bar),
            "`pullback` écrase y_bar : pas d'opération en place.",
            "`pullback` overwrites y_bar: avoid in-place operations.",
        )


def multiply(f: Callable, tensor: type, seed: int = 0) -> None:
    """Check `f(a, b)`, the entry-by-entry product."""
    hint = tr(
        "Multipliez y_bar par l'autre facteur, et appelez `unbroadcast` "
        "ensuite seulement.",
        "Multiply y_bar by the other factor, and only then call "
        "`unbroadcast`.",
    )
    cases: list[tuple] = [((3,), (3,)), ((2, 3), (3,)), ((2, 1), (1, 3))]
    if seed:
        cases = [((), (2, 2)), ((3, 1, 2), (4, 1))]
    with task("Le produit est juste.", "The product is right."):
        by_hand(f)
        for shapes in cases:
            _primitive(f, tensor, np.multiply, _draw(seed, *shapes), hint)


def matmul(f: Callable, tensor: type, seed: int = 0) -> None:
    """Check `f(a, b)`, the product of two stacks of matrices."""
    hint = tr(
        "Multipliez y_bar par la transposée de l'autre facteur, du bon côté. "
        "Sur une pile, n'échangez que les deux derniers axes, puis appelez "
        "`unbroadcast`.",
        "Multiply y_bar by the other factor's transpose, on the correct side. "
        "On a stack, swap only the last two axes, then call `unbroadcast`.",
    )
    cases: list[tuple] = [((2, 2), (2, 2)), ((2, 3), (3, 1))]
    cases += [((2, 2, 2), (2, 2)), ((2, 3), (2, 3, 2))]
    if seed:
        cases = [((2, 1, 3, 2), (3, 2, 4)), ((1, 2, 2), (2, 2, 2))]
    with task("Juste, même sur des piles.", "Right, even on stacks."):
        by_hand(f)
        for shapes in cases:
            _primitive(f, tensor, np.matmul, _draw(seed, *shapes), hint)


def mean(f: Callable, tensor: type, seed: int = 0) -> None:
    """Check `f(a, axis)`, the mean along one axis or all of them."""
    hint = tr(
        "Remettez dans y_bar l'axe disparu, étendez-le à la forme de a, et "
        "divisez par le nombre de termes de chaque moyenne.",
        "Put the lost axis back into y_bar, stretch it to the shape of a, "
        "and divide by the number of terms in each mean.",
    )
    cases: list[tuple] = [((2, 3), None), ((2, 3), 0), ((3, 3), 1), ((2,), -1)]
    if seed:
        cases = [((3, 3, 3), -2), ((2, 1, 4), 2), ((2, 3, 2), None)]
    with task("La moyenne est juste.", "The mean is right."):
        by_hand(f)
        for shape, axis in cases:
            _primitive(f, tensor, np.mean, _draw(seed, shape), hint, axis=axis)


def _graph(tensor: type, edges: list[list[int]]) -> list[Any]:
    """Make node i the child of the nodes `edges[i]`; fail if read too much."""
    reads = iter(range(20 * sum(map(len, edges)) + 20))

    def parents(node: Any) -> tuple:
        require(
            next(reads, None) is not None,
            "Vous repassez sans cesse par les mêmes nœuds : notez dans un "
            "ensemble ceux qui sont déjà vus.",
            "You keep going over the same nodes: keep a set of those already "
            "seen.",
        )
        return node.inputs

    def keep(node: Any, inputs: tuple) -> None:
        node.inputs = inputs

    counted = type("Tensor", (tensor,), {"parents": property(parents, keep)})
    nodes: list[Any] = []
    for places in edges:
        nodes.append(counted(0.0, tuple(nodes[j] for j in places)))
    return nodes


def order(f: Callable, tensor: type, seed: int = 0) -> None:
    """Check `f(output)`, which lists each node before its parents."""
    graphs: dict[str, list[list[int]]] = {
        "y = x * x": [[], [0, 0]],
        "a = tanh(x); y = x + a": [[], [0], [0, 1]],
        "a = tanh(x); y = a + x": [[], [0], [1, 0]],
        "a = tanh(x); b = tanh(a); y = a + b": [[], [0], [1], [1, 2]],
        "for _ in range(60): x = x + x": [[], *([i, i] for i in range(60))],
        f"for _ in range({_DEPTH}): x = tanh(x)": [
            [],
            *([i] for i in range(_DEPTH)),
        ],
    }
    if seed:
        rng = np.random.default_rng(seed)
        picks = [[i, *rng.integers(i + 1, size=2)] for i in range(2 * _DEPTH)]
        graphs = {"random": [[], *(list(rng.permutation(p)) for p in picks)]}
    with task("L'ordre est juste.", "The order is right."):
        by_hand(f)
        for name, edges in graphs.items():
            nodes = _graph(tensor, edges)
            with given(graph=repr(name)):
                try:
                    found = list(f(nodes[-1]))
                except RecursionError:
                    raise AssertionError(
                        tr(
                            "Ce graphe est trop profond pour une récursion : "
                            "employez une pile ou une file.",
                            "This graph is too deep for recursion: use a "
                            "stack or a queue.",
                        )
                    ) from None
                require(
                    Counter(found) == Counter(nodes),
                    "Chaque nœud doit figurer une fois, feuilles comprises.",
                    "Each node must appear once, leaves included.",
                )
                at = {node: place for place, node in enumerate(found)}
                require(
                    all(at[n] < at[p] for n in nodes for p in n.inputs),
                    "Un nœud doit attendre tous ceux qui l'emploient : "
                    "`output` vient en premier.",
                    "A node must wait for all the nodes that use it: "
                    "`output` comes first.",
                )


def gradient(f: Callable, tensor: type, seed: int = 0) -> None:
    """Check `f(output, leaves)` on a graph that shares nodes and arrays."""
    hint = tr(
        "Additionnez les contributions de tous les emplois d'un nœud, sans "
        "`+=` : deux nœuds peuvent avoir reçu le même tableau.",
        "Add up the shares from every use of a node, without `+=`: two nodes "
        "may have received the same array.",
    )
    unused = tr(
        "Une feuille inutilisée a un gradient nul, de sa forme.",
        "An unused leaf has a gradient of zeros, with its shape.",
    )
    again = tr(
        "Le premier appel est juste, pas le second : repartez de zéro à "
        "chaque appel.",
        "The first call is right, the second is not: start from zero on "
        "each call.",
    )
    calls: Counter[int] = Counter()

    def program(a: Any, b: Any, add: Callable, sin: Callable) -> Any:
        c = add(add(a, b), sin(a))
        for _ in range(1 + seed % 3):
            c = add(add(sin(c), b), add(c, c))
        return add(c, add(a, b))

    def add(a: Any, b: Any) -> Any:
        return tensor(a.value + b.value, (a, b), lambda bar: (bar, bar))

    def sin(a: Any) -> Any:
        slope = np.cos(a.value)

        def pullback(bar: Any) -> tuple:
            calls[id(pullback)] += 1
            return (slope * bar,)

        return tensor(np.sin(a.value), (a,), pullback)

    args = _draw(seed, *[(2, 2) if seed else (3,)] * 2)
    exact = _gradients(lambda a, b: program(a, b, np.add, np.sin).sum(), args)
    with task("Le gradient est juste.", "The gradient is right."):
        by_hand(f)
        a, b, c = map(tensor, [*args, np.ones(5)])
        y, ones = program(a, b, add, sin), np.ones_like(args[0])
        output = tensor(y.value.sum(), (y,), lambda bar: (bar * ones,))
        for advice in hint, again:
            calls.clear()
            got = unpack(f(output, [a, b, c]), "[a_bar, b_bar, c_bar]")
            compare("a_bar", got[0], exact[0], advice)
            compare("b_bar", got[1], exact[1], advice)
            compare("c_bar", got[2], np.zeros(5), unused)
            require(
                max(calls.values(), default=0) <= 1,
                "Les valeurs sont justes, mais suivre chaque chemin a un coût "
                "exponentiel : appelez chaque `pullback` une seule fois.",
                "The values are right, but following every path has an "
                "exponential cost: call each `pullback` only once.",
            )


def step(f: Callable, seed: int = 0) -> None:
    """Check `f(weights, points, labels, rate)`, a step of gradient descent."""
    value = tr(
        "La perte est la moyenne de softplus(−labels × scores), avant le pas.",
        "The loss is the mean of softplus(−labels × scores), before the step.",
    )
    move = tr(
        "Retranchez de chaque tableau `rate` fois son gradient.",
        "Subtract from each array `rate` times its gradient.",
    )
    n, h, rate = (7, 5, 0.7) if seed else (4, 3, 0.1)
    points, *weights = _draw(seed, (n, 2), (2, h), (h,), (h, 1), (1,))
    labels = np.resize([1.0, -1.0, -1.0], (n, 1))

    def loss(w1: Any, b1: Any, w2: Any, b2: Any) -> float:
        scores = np.tanh(points @ w1 + b1) @ w2 + b2
        return np.log1p(np.exp(-labels * scores)).mean()

    with task("Le pas est juste.", "The step is right."):
        by_hand(f)
        got = f([w.copy() for w in weights], points, labels, rate)
        before, moved = unpack(got, "loss, weights")
        require(
            np.asarray(before).dtype != object,
            "Renvoyez la valeur de la perte, et non son `Tensor`.",
            "Return the value of the loss, not its `Tensor`.",
        )
        compare("loss", before, loss(*weights), value)
        moved = unpack(moved, "[w1, b1, w2, b2]")
        for i, bar in enumerate(_gradients(loss, weights)):
            compare(f"weights[{i}]", moved[i], weights[i] - rate * bar, move)
