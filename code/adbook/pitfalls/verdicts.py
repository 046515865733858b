"""What the frameworks' checkers and `check_rule` say of each wrong rule."""

import sys
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from adbook.check import check_rule
from adbook.check.text.causes import Cause
from adbook.display import tr


def _ask_framework(f: Callable, args: tuple) -> tuple[str, str]:
    # The reader may have only the framework that the arguments come from.
    torch = sys.modules.get("torch")
    if torch and isinstance(args[0], torch.Tensor):
        checker, check = "gradcheck", torch.autograd.gradcheck
    else:
        from jax.test_util import check_grads

        checker, check = "check_grads", partial(check_grads, order=1)
    try:
        check(f, args)
    except Exception as error:
        return checker, type(error).__name__
    return checker, "pass"


def _print(label: str, text: str) -> None:
    print(textwrap.fill(f"{label:12}{text}", 79, subsequent_indent=" " * 12))


def examine(f: Callable, *args: Any) -> None:
    """Print the framework's verdict on a rule, then ours."""
    checker, verdict = _ask_framework(f, args)
    report = check_rule(f, args, explore=False)
    failed = [name for name, s in report.status.items() if s == "fail"]
    _print(checker, verdict)
    if failed:
        _print("check_rule", "fail: " + ", ".join(failed))
        _print("", tr(*Cause(report.findings[failed[0]].cause).text))
    else:
        _print("check_rule", report.status["reverse"])
