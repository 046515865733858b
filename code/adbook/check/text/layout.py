"""A report as text and as HTML."""

import html
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from adbook.check.checks.table import BY_NAME, HESSIAN, VJP, first_order_only
from adbook.check.finding import Finding
from adbook.check.text import words
from adbook.check.text.causes import Cause
from adbook.check.text.words import Text

WIDTH = 79
LONGEST_ERROR = 200
MORE_DIGITS = 2  # shown past the first that differs
# Rows with nothing to act on, which the summary leaves out.
ROUTINE = (
    "",
    Cause.FIRST_ORDER,
    Cause.FIRST_ORDER_ONLY,
    Cause.NOT_APPLICABLE,
    Cause.NOT_REQUESTED,
    Cause.NO_STRIDES,
)


@dataclass(frozen=True)
class Layout:
    findings: Mapping[str, Finding]
    unmet: Sequence[str]
    arguments: Sequence[str]
    unchecked: Sequence[str]
    explored: int
    language: str

    def _say(self, text: Text, **values: object) -> str:
        return text.say(self.language, **values)

    def _with(self, status: str) -> list[str]:
        return [
            n for n, found in self.findings.items() if found.status == status
        ]

    def _verdict(self) -> str:
        if not (failed := self._with("fail")):
            text = words.UNCONFIRMED if self.unmet else words.OK
            return self._say(text, names=", ".join(self.unmet))
        first = [
            self.findings[name]
            for name in failed
            if first_order_only not in BY_NAME[name].skips
        ]
        conditions = [found.condition for found in first]
        if first and all(conditions):
            said = words.listed(list(dict.fromkeys(conditions)), self.language)
            return self._say(words.WRONG_IF, condition=said)
        if not first and self.findings[VJP.name].status == "pass":
            return self._say(words.WRONG_SECOND)
        return self._say(words.WRONG)

    def _listing(self, text: Text, names: Iterable[str]) -> list[str]:
        # A lone position would read as a count.
        shown = [f"args[{n}]" if n.isdigit() else n for n in names]
        listed = ", ".join(dict.fromkeys(shown))
        return [self._say(text, names=listed)] if shown else []

    def caveats(self, excluded: Sequence[str] = ()) -> list[str]:
        """Say what a pass does not vouch for."""
        found = self.findings
        by_design = [
            f"{f.argument} {f.condition}"
            for f in (found[VJP.name],)
            if f.cause is Cause.BY_DESIGN
        ]
        unchecked = [name for name in self.unchecked if name not in excluded]
        risky = [n for n in found if found[n].cause is Cause.KERNEL]
        return [
            *self._listing(words.BEWARE, self._with("upstream")),
            *self._listing(words.UNCHECKED, unchecked + by_design),
            *self._listing(words.NOT_TRIED, risky),
        ]

    def _headline(self) -> str:
        said = [self._verdict(), *self._listing(words.CHECKED, self.arguments)]
        if self._with("fail"):
            said += self._listing(words.UNCHECKED, self.unchecked)
            said += [self._say(words.COUNTEREXAMPLE)] * bool(self.explored)
            return " ".join(said)
        limits = (
            self.findings[n].condition for n in self._with("unsupported")
        )
        said += self.caveats() + self._listing(
            words.LIMITS, filter(None, limits)
        )
        if resolution := self.findings[VJP.name].resolution:
            shown = (
                f"{resolution:.0%}"
                if resolution >= 0.01
                else f"{resolution:.0e}"
            )
            said.append(
                self._say(
                    words.RESOLUTION, error=words.number(shown, self.language)
                )
            )
        text = words.EXPLORED if self.explored else words.ONE_POINT
        return " ".join([*said, self._say(text, count=self.explored)])

    def _numbers(self, found: Finding) -> str:
        if found.got is None:
            return ""
        if found.expected is None:
            return self._say(words.GIVES, got=found.got)
        values = found.got, found.expected
        apart = (
            n for n in range(1, 16) if len({f"{v:.{n}g}" for v in values}) > 1
        )
        digits = next(apart, 15) + MORE_DIGITS
        got, expected = (
            words.number(f"{v + 0:.{digits}g}", self.language) for v in values
        )
        is_differenced = found.resolution is not None
        text = words.DIFFERENCES if is_differenced else words.INSTEAD
        said = self._say(text, got=got, expected=expected)
        if found.digits:
            said += self._say(words.DIGITS, digits=found.digits)
        return said

    def _details(self, name: str) -> str:
        found = self.findings[name]
        if found.status == "unsupported" and BY_NAME[name] is HESSIAN:
            return self._say(words.IS_HESSIAN)
        if not found.argument or (
            found.status == "unsupported" and not found.condition
        ):
            return ""
        is_argument = found.argument[0].isdigit()
        where = ["argument " * is_argument + found.argument]
        if self._with("fail") != [name]:  # else the headline gives it
            where.insert(0, found.condition)
        if found.expected is not None and found.resolution is not None:
            # Some consoles, as on Windows, cannot print ∂.
            where.append(
                found.entry.replace("∂", "d") or self._say(words.DIRECTION)
            )
        place = ", ".join(filter(None, where))
        error = textwrap.shorten(
            found.error.split("\n\n")[0], LONGEST_ERROR, placeholder="…"
        )
        what = self._numbers(found) or error
        return self._say(words.AT, where=place, what=what) if what else place

    def _table(self, names: list[str]) -> tuple[list[tuple], list[str]]:
        """Return the rows, and the numbered causes that they refer to."""
        chosen = [self.findings[name] for name in names]
        by_urgency = sorted(chosen, key=lambda found: found.status != "fail")
        causes = list(dict.fromkeys(f.cause for f in by_urgency if f.cause))
        rows: list[tuple] = []
        for name, found in zip(names, chosen, strict=True):
            status = self._say(words.STATUS[found.status])
            if found.cause:
                status += f" [{causes.index(found.cause) + 1}]"
            details = self._details(name)
            is_repeat = any(details == row[2] for row in rows)
            rows.append((name, status, "" if is_repeat else details))
        notes = [self._say(Cause(cause).text) for cause in causes]
        return rows, [f"[{i}] {note}" for i, note in enumerate(notes, 1)]

    def text(self, names: list[str]) -> str:
        def fill(text: str, first: str = "", rest: str = "") -> str:
            return textwrap.fill(
                text, WIDTH, initial_indent=first, subsequent_indent=rest
            )

        rows, notes = self._table(names)
        lines = [fill(self._headline())]
        for name, status, details in rows:
            lines.append(f"  {name:<22}{status}")
            if details:
                lines.append(fill(details, " " * 6, " " * 6))
        return "\n".join(lines + [fill(note, "", " " * 4) for note in notes])

    def summary(self) -> str:
        # One row stands for all the refusals or omissions of one cause.
        firsts = {
            f.cause: name for name, f in reversed(list(self.findings.items()))
        }
        return self.text(
            [
                name
                for name, found in self.findings.items()
                if name in self.unmet
                or found.status in ("fail", "upstream")
                or (
                    found.cause not in ROUTINE
                    and (
                        firsts[found.cause] == name or BY_NAME[name] is HESSIAN
                    )
                )
            ]
        )

    def html(self) -> str:
        def tag(name: str, text: str) -> str:
            return (
                f'<{name} style="text-align:left">{html.escape(text)}</{name}>'
            )

        rows, notes = self._table(list(self.findings))
        header = [
            tag("th", word) for word in self._say(words.HEADER).split("|")
        ]
        body = [[tag("td", cell) for cell in row] for row in rows]
        table = "".join(f"<tr>{''.join(row)}</tr>" for row in [header, *body])
        below = "".join(tag("p", note) for note in notes)
        return f"{tag('p', self._headline())}<table>{table}</table>{below}"
