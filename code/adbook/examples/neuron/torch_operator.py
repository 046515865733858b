"""The neuron as an operator that `torch.compile` does not look into.

Importing this module registers `torch.ops.adbook.neuron`. The bare operator
shows a fault of PyTorch, whose forward mode gives 0 through it.
`OperatorNeuron` is the rule to use.
"""

from typing import Any

import torch
from torch import Tensor

from adbook.examples.common.torch_plumbing import floating
from adbook.examples.neuron.reference import neuron as numpy_neuron
from adbook.examples.neuron.torch_rules import Neuron


# region operator
@torch.library.custom_op("adbook::neuron", mutates_args=())  # <1>
def neuron_op(x: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """Return tanh(aᵀx + b), computed outside PyTorch."""
    x, a, b = floating(x, a, b)
    arrays = [t.numpy(force=True) for t in (x, a, b)]
    return x.new_tensor(numpy_neuron(*arrays))


def save(ctx: Any, inputs: tuple, output: Tensor) -> None:
    x, a, _ = inputs
    ctx.save_for_backward(x, a, output)


neuron_op.register_fake(lambda *xs: floating(*xs)[0].new_empty(()))  # <2>
neuron_op.register_autograd(Neuron.backward, setup_context=save)  # <3>
# endregion


# region both
@torch.compiler.allow_in_graph
class OperatorNeuron(Neuron):
    @staticmethod
    def forward(x: Tensor, a: Tensor, b: Tensor) -> Tensor:
        return neuron_op(x, a, b)


# endregion
