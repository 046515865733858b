"""Code for the exercises on the computation graph."""

from collections.abc import Callable
from typing import Any

from adbook.scratch.tape import RULES, apply, grad, pullback, tanh, trace


# region checkpoint
def checkpoint(name: str, f: Callable) -> Callable:
    """Make f a primitive, whose rule runs f again."""

    def rule(y_bar: Any, y: Any, *args: Any) -> tuple:
        return tuple(y_bar * bar for bar in grad(f, *args))

    op = f"{name} {len(RULES)}"
    RULES[op] = (f, rule)
    return lambda *args: apply(op, *args)


def ten_tanh(x: Any) -> Any:
    for _ in range(10):
        x = tanh(x)
    return x


# endregion


# region wrong
def wrong_grad(f: Callable, *args: Any) -> list[Any]:
    nodes, output = trace(f, *args)
    bars, queue = {output: 1.0}, [output]
    while queue:
        i = queue.pop(0)
        queue += [j for j in dict.fromkeys(nodes[i].inputs) if j not in bars]
        pullback(nodes, i, bars)
    return [bars.get(i, 0.0) for i in range(len(args))]


# endregion


# region mended
def mended_grad(f: Callable, *args: Any) -> list[Any]:
    nodes, output = trace(f, *args)
    bars, queue = {output: 1.0}, [output]
    while queue:
        i = queue.pop(queue.index(max(queue)))
        queue += [j for j in dict.fromkeys(nodes[i].inputs) if j not in bars]
        pullback(nodes, i, bars)
    return [bars.get(i, 0.0) for i in range(len(args))]


# endregion
