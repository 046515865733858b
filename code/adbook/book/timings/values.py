"""The measurements that the chapter's prose quotes."""

from typing import Any

import numpy as np

from adbook.book.timings.tables import times
from adbook.display import number, tr
from adbook.display.timings import duration, machine, memory
from adbook.examples.neuron import (
    benchmark_jax_neuron,
    benchmark_modes,
    benchmark_torch_neuron,
    benchmark_vectorising,
)
from adbook.examples.sinkhorn import benchmark as sinkhorn
from adbook.examples.timings import benchmark_gelu, benchmark_gradient_cost
from adbook.timing import Comparison, Timing, results


def _compilation(timing: Timing) -> str:
    assert timing.compilation is not None
    return duration(timing.compilation)


def _startup(compiled: Timing) -> str:
    if compiled.missing:
        return tr(
            "Faute de compilateur, il n’a pas pu être chronométré ici.",
            "With no compiler available, it could not be timed here.",
        )
    seconds = duration(compiled.figures["startup_seconds"])
    return tr(
        f"Son démarrage, payé une fois et compté à part, a pris {seconds}.",
        f"Its start-up, paid once and counted separately, took {seconds}.",
    )


def _cost(timed: Comparison, side: str) -> float:
    """Take the median of each round's ratio, as the plot does."""
    both, value = timed[f"{side}_both"], timed[f"{side}_value"]
    return float(np.median(np.divide(both.samples, value.samples)))


def _prediction(costs: list[float]) -> str:
    printed = (float(f"{cost:.2g}") for cost in costs)
    percent = round(100 * max(abs(cost / 3 - 1) for cost in printed))
    return tr(
        f"Ces mesures s’écartent d’au plus {percent} % de la prévision, 3.",
        f"These are within {percent}% of the predicted 3.",
    )


def _less_memory(timed: Comparison) -> str:
    unrolled, rule = timed["tuned_unrolled"], timed["tuned"]
    return number(
        unrolled.figures["bytes_kept"] / rule.figures["bytes_kept"], 2
    )


def quoted() -> dict[str, Any]:
    in_torch = results(benchmark_torch_neuron)["gradient"]
    neuron = results(benchmark_jax_neuron)
    in_jax, modes = neuron["gradient"], results(benchmark_modes)
    inputs, outputs = modes.sweep("inputs")[-1], modes.sweep("outputs")[-1]
    loops, gelu = results(benchmark_vectorising), results(benchmark_gelu)
    perceptron = results(benchmark_gradient_cost).sweep("perceptron")[-1]
    costs = [_cost(perceptron, side) for side in ("torch", "jax")]
    return {
        "machine": machine(neuron),
        "p": in_jax.size,
        "eager": duration(in_jax["grad"].median),
        "first": _compilation(in_jax["grad_jit"]),
        "jitted": duration(in_jax["grad_jit"].median),
        "empty": duration(in_jax["empty_jit"].median),
        "jit_gain": times(in_jax, "grad", "grad_jit"),
        "torch_func": times(in_torch, "jacrev"),
        "torch_rule": times(in_torch, "rule_backward"),
        "traced": duration(in_torch["jacrev_traced"].median),
        "startup": _startup(in_torch["jacrev_compiled"]),
        "largest": inputs.size,
        "wrong_inputs_torch": times(inputs, "torch_jacfwd", "torch_jacrev"),
        "wrong_inputs_jax": times(inputs, "jax_jacfwd", "jax_jacrev"),
        "wrong_outputs_torch": times(outputs, "torch_jacrev", "torch_jacfwd"),
        "wrong_outputs_jax": times(outputs, "jax_jacrev", "jax_jacfwd"),
        "identity": memory(8 * 100_000**2),
        "d": loops["jax_outputs"].size,
        "list_compilation": _compilation(loops["jax_outputs"]["list_jit"]),
        "array_compilation": _compilation(loops["jax_outputs"]["array_jit"]),
        "batch": loops["jax_batch"].size,
        "vmap_torch": times(loops["torch_batch"], "loop"),
        "vmap_jax": times(loops["jax_batch"], "loop_jit"),
        "layers": benchmark_gradient_cost.LAYERS,
        "examples": benchmark_gradient_cost.BATCH,
        "weights": perceptron.size,
        "cost_torch": number(costs[0], 2),
        "cost_jax": number(costs[1], 2),
        "prediction": _prediction(costs),
        "sinkhorn_memory": _less_memory(results(sinkhorn)["torch"]),
        "gelu_builtin": times(gelu["torch"], "rule"),
        "gelu_autodiff": times(gelu["torch"], "rule", "autodiff"),
        "gelu_jax": times(gelu["jax"], "rule_jit"),
        "kept_rule": memory(gelu["torch"]["rule"].figures["bytes_kept"]),
        "kept_autodiff": memory(
            gelu["torch"]["autodiff"].figures["bytes_kept"]
        ),
    }
