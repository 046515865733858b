"""What `check_rule` found, as a value."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from adbook.check.checks.table import VJP
from adbook.check.finding import Finding, Status
from adbook.check.text.layout import Layout


@dataclass(frozen=True, repr=False)
class Report:
    """What `check_rule` found. It prints as a table, and is true if `ok`.

    Attributes:
        findings: A `Finding` for each check, by name.
        arguments: The arguments and parameters that were differentiated.
        required: The checks that must pass, besides `"reverse"`.
        language: The language in which it prints.
        unchecked: The floating inputs and outputs that were left out.
        explored: How many points were judged; 0 with `explore=False`.
        counterexample: The smallest `args` found at which a check fails, or
            `None`. Pass them back with the same options.
        counterexample_kwargs: The `kwargs` that go with them.
        excluded: Those of `unchecked` left out on purpose: by `argnums`, or as
            numbers bound in a `partial`.
    """

    findings: Mapping[str, Finding]
    arguments: tuple[str, ...]
    required: tuple[str, ...]
    language: str
    unchecked: tuple[str, ...] = ()
    explored: int = 0
    counterexample: tuple | None = field(default=None, compare=False)
    counterexample_kwargs: dict[str, Any] = field(
        default_factory=dict, compare=False
    )
    excluded: tuple[str, ...] = ()

    @property
    def status(self) -> dict[str, Status]:
        """The status of each check, by name."""
        return {name: found.status for name, found in self.findings.items()}

    @property
    def ok(self) -> bool:
        """Whether nothing fails, and reverse mode and all required pass."""
        return "fail" not in self.status.values() and not self._unmet

    @property
    def resolution(self) -> float | None:
        """About the least relative error in the gradient that would show."""
        return self.findings[VJP.name].resolution

    def assert_ok(self) -> None:
        """Raise unless `ok`. Warn of what is unchecked or wrong upstream."""
        __tracebackhide__ = True  # pytest then points at the caller's line
        if not self.ok:
            raise AssertionError(str(self))
        if caveats := self._layout.caveats(self.excluded):
            warnings.warn(" ".join(caveats), stacklevel=2)

    def summary(self) -> str:
        """Return the table without passes, routine skips or repeats."""
        return self._layout.summary()

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self._layout.text(list(self.findings))

    def _repr_html_(self) -> str:
        return self._layout.html()

    @property
    def _unmet(self) -> list[str]:
        needed = dict.fromkeys((VJP.name, *self.required))
        return [name for name in needed if self.status[name] != "pass"]

    @property
    def _layout(self) -> Layout:
        return Layout(
            self.findings,
            self._unmet,
            self.arguments,
            self.unchecked,
            self.explored,
            self.language,
        )
