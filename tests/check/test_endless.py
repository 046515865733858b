"""A point at which f does not return is abandoned, and named."""

import importlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch

from adbook import check_rule
from adbook.check.backends import watchdog

POINT = [0.3, -1.1, 2.0]
ON_IMPORT = """
import adbook, torch
def f(x):
    while x.max() > 500:
        pass
    return x.sin()
report = adbook.check_rule(f, (torch.ones(2),), order=1)
"""


@pytest.fixture(autouse=True)
def short_allowance(monkeypatch):
    monkeypatch.setattr(watchdog, "TICK", 0.02)
    monkeypatch.setattr(watchdog, "FLOOR", 0.5)
    monkeypatch.setattr(watchdog, "MULTIPLE", 2)


def newton(x):
    """Solve y + y³ = x, to a tolerance that rounding may put out of reach."""
    y = 0 * x
    while (abs(y + y**3 - x) > 1e-14).any():
        with suppress(Exception):
            y = y - (y + y**3 - x) / (1 + 3 * y**2)
    return y


def with_rule(rule, solve):
    return rule(solve, lambda g, x: g / (1 + 3 * solve(x) ** 2))


def stuck_if(condition):
    """Make a sine that waits for ever wherever `condition` holds."""

    def sine(x):
        while condition(x):
            time.sleep(0.001)
        return x.sin()

    return sine


def tensor(values=POINT):
    return torch.tensor(values, dtype=torch.float64)


def test_an_absolute_tolerance_does_not_hang_the_default_call(fw):
    report = check_rule(
        with_rule(fw.rule, newton), (fw.array(POINT),), order=1
    )
    with pytest.warns(UserWarning, match="f did not return in time when"):
        report.assert_ok()
    assert report.status["values"] == "pass"
    assert report.findings["values"].cause == "no_return"


def test_a_host_callback_is_interrupted():
    def on_host(x):
        while np.abs(x).max() > 500:
            time.sleep(0.001)
        return np.sin(x)

    @jax.custom_jvp
    def f(x):
        return jax.pure_callback(on_host, x, x * 1, vmap_method="expand_dims")

    f.defjvps(lambda t, y, x: t * jnp.cos(x))
    report = check_rule(jax.jit(f), (jnp.array(POINT),), order=1)
    assert report.ok
    assert report.abandoned == ("when an entry of x is 1000",)


def test_it_works_in_another_thread_and_leaves_nothing_behind():
    def check():
        f, before = stuck_if(lambda x: x.max() > 500), threading.enumerate()
        report = check_rule(f, (tensor(),), order=1, language="fr")
        assert set(threading.enumerate()) <= set(before)
        assert torch.is_grad_enabled()
        return report

    with ThreadPoolExecutor() as pool:
        report = pool.submit(check).result()
    assert report.ok
    assert report.abandoned == ("quand un coefficient de x vaut 1000",)
    assert "f n'a pas rendu la main à temps" in " ".join(str(report).split())


def test_it_works_while_a_module_is_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "checks_on_import.py").write_text(ON_IMPORT)
    assert importlib.import_module("checks_on_import").report.abandoned


def test_narrower_dtypes_are_waited_for_once():
    f = stuck_if(lambda x: x.dtype != torch.float64)
    report = check_rule(f, (tensor(),), order=1)
    assert report.abandoned == ("during the check gradient_dtype",)
    assert report.findings["autocast"].cause == "no_return"


def test_a_fault_is_still_found_at_another_kind_of_point(function):
    f = function(
        stuck_if(lambda x: x.max() > 500),
        lambda g, x: g * x.cos() * (1 if (x > 0).any() else 2),
    )
    report = check_rule(f, (tensor(),), order=1)
    assert report.abandoned
    assert report.status["values"] == "fail"


@pytest.mark.parametrize("factor", [1, 2])
def test_shorter_steps_decide_if_a_long_one_does_not_return(function, factor):
    sine = stuck_if(lambda x: x.min() < 0)
    f = function(sine, lambda g, x: factor * g * x.cos())
    report = check_rule(f, (tensor([0.1, 2.0]),), order=1, explore=False)
    assert report.abandoned == ("at a step of finite differences",)
    assert report.status["reverse"] == ("pass" if factor == 1 else "fail")


def test_a_fault_is_kept_if_shrinking_it_does_not_return(function):
    f = function(stuck_if(lambda x: len(x) == 1), lambda g, x: 2 * g)
    report = check_rule(f, (tensor(),), order=1)
    assert report.abandoned == ("at another size",)
    assert report.status["reverse"] == "fail"


def test_a_function_that_is_slow_at_args_is_given_longer(monkeypatch):
    monkeypatch.setattr(watchdog, "FLOOR", 0.05)
    monkeypatch.setattr(watchdog, "MULTIPLE", 100)
    pauses = {2.0: 0.3, 1000.0: 0.3}

    def f(x):
        time.sleep(pauses.pop(x.max().item(), 0) if pauses else 0)
        return x.sin()

    report = check_rule(f, (tensor(),), order=1)
    assert not pauses
    assert not report.abandoned


def test_compiling_is_not_counted(monkeypatch):
    monkeypatch.setattr(watchdog, "UNCOUNTED", (f"{__name__}.",))
    pauses = {1000.0: 1.0}

    def f(x):
        time.sleep(pauses.pop(x.max().item(), 0) if pauses else 0)
        return x.sin()

    assert not check_rule(f, (tensor(),), order=1).abandoned
    assert not pauses


@pytest.mark.parametrize("is_bounded", [False, True])
def test_a_compiled_loop_gets_far_values_only_if_it_counts(is_bounded):
    @jax.custom_jvp
    def f(x):
        def unfinished(state):
            y, count = state
            is_far = (abs(y + y**3 - x) > 1e-14).any()
            return is_far & (count < 99) if is_bounded else is_far

        def step(state):
            y, count = state
            return y - (y + y**3 - x) / (1 + 3 * y**2), count + 1

        return jax.lax.while_loop(unfinished, step, (0 * x, 0))[0]

    f.defjvps(lambda t, y, x: t / (1 + 3 * y**2))
    report = check_rule(f, (jnp.array(POINT),), order=1)
    assert report.ok
    for name in "values", "gradient_dtype":
        assert (report.findings[name].cause == "open_loop") != is_bounded
