"""The two solvers judge each entry of their result at its own scale."""

import numpy as np
import pytest
import torch
from scipy.linalg import block_diag

from adbook.examples.contract import normal
from adbook.examples.implicit.outside import scipy_solve
from adbook.examples.implicit.torch_rules import fixed_point

ROTATION = 0.9 * torch.tensor([[0.8, -0.6], [0.6, 0.8]])
CENTRED = torch.tensor([-0.7, 0.1, 0.6])


def solve(step, start, **options):
    start = torch.tensor(start)
    return fixed_point(lambda z, _: step(z), (), start, **options)


@pytest.mark.parametrize(
    ("step", "start", "solution"),
    [
        pytest.param(lambda z: 0.5 * z + 1e-25, 1.0, 2e-25, id="tiny"),
        pytest.param(lambda z: 0.99 * z + 0.01, 1.0002, 1.0, id="warm"),
        pytest.param(lambda z: (z + 1e-24 / z) / 2, 1.0, 1e-12, id="heron"),
        pytest.param(lambda z: 1e-10 * z.sqrt(), 1.0, 1e-20, id="false zero"),
        pytest.param(
            lambda z: torch.cat([z[:1] / 2 + 1, ROTATION @ z[1:]]),
            [0.0, 1, 1],
            np.array([2.0, 0, 0]),
            id="spiral to zero",
        ),
    ],
)
def test_every_entry_has_a_small_relative_error(step, start, solution, close):
    close(solve(step, start), solution, 0, 1e-5)


@pytest.mark.parametrize(
    "step",
    [lambda z: z - (z.exp() - 1) / 3, lambda z: z + (CENTRED - z).mean()],
)
def test_a_zero_hidden_by_rounding_is_accepted(step):
    assert abs(solve(step, 0.001)) < 3e-7


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(lambda z: z - 1e-9 * (z - 2), id="stalls"),
        pytest.param(lambda z: z * torch.tensor([0, -1]) + 1e3, id="cycles"),
    ],
)
def test_a_step_that_does_not_contract_is_refused(step):
    with pytest.raises(ValueError, match="did not converge"):
        solve(step, [1.0, 500.001], max_iterations=100)


def test_an_equilibrium_layer_works_in_float32(close):
    w, x, z_bar = map(torch.tensor, normal((32, 32), (8, 32), (8, 32)))

    def step(z, params):
        return torch.tanh(z @ params[0] / 6 + params[1])

    def unrolled(w, x):
        z = 0 * x
        for _ in range(150):
            z = step(z, (w, x))
        return z

    expected, pull = torch.func.vjp(unrolled, w, x)
    z, found = torch.func.vjp(
        lambda w, x: fixed_point(step, (w, x), 0 * x), w.float(), x.float()
    )
    close((z, *found(z_bar.float())), (expected, *pull(z_bar)), 2e-5)


def test_lyapunov_is_right_in_its_smallest_entries(close):
    (a,) = normal((12, 12))
    a, units = a / 6, np.logspace(-9, 9, 12)
    mixed = np.ix_(*[np.random.default_rng(0).permutation(12)] * 2)
    blocks = block_diag(a[:6, :6], a[6:, 6:])[mixed]
    for matrix, q in (
        (a * units[:, None] / units, np.diag(units**2)),
        (blocks, np.diag([1] * 6 + [1e-30] * 6)[mixed]),
    ):
        series = q
        for _ in range(300):
            series = q + matrix @ series @ matrix.T
        close(scipy_solve(matrix, q), series, 0, 1e-9)
