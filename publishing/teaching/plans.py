"""The tables of the course plans, timed from the slides.

They are Markdown in both languages, as a chapter would write them.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from publishing.project import BuildError, course, read_yaml
from publishing.source import manuscript
from publishing.source.manuscript import FRAMEWORKS, HEADING
from publishing.teaching import decks, numbers

PLANS = Path("chapters/slides/plans.yml")
SLACK = 10  # the minutes that a class may leave unplanned


def _pair(fr: str, en: str) -> str:
    return f"[{fr}]{{.fr}}[{en}]{{.en}}"


def _table(header: Sequence[str], rule: str, rows: Iterable[list[str]]) -> str:
    lines = [header, rule.split(), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _title(root: Path, source: Path) -> str:
    return HEADING.findall(manuscript.source(root, source))[0][1]


def _shown(step: dict[str, Any]) -> list[str]:
    """Name the decks of a step, of which the teacher shows one."""
    name = step.get("slides", step.get("short"))
    if name == "framework":
        return list(FRAMEWORKS.values())
    return [name] if name else []


def _either(choices: Iterable[str]) -> str:
    return f" {_pair('ou', 'or')} ".join(choices)


def _deck(root: Path, name: str, query: str = "") -> str:
    title = _title(root, Path("chapters", f"{name}.qmd"))
    return f"[{title}](../slides/{name}.html{query})"


def _lab(root: Path, name: str) -> str:
    title = _title(root, Path("chapters", "labs", f"{name}.qmd"))
    return f"[{title}](../notebooks/lab-{name}.ipynb)"


def _exercise(root: Path, label: str) -> tuple[str, int]:
    """Link to the slides that set and solve an exercise, and time them."""
    name = label.split("-")[1]
    found = [s for s in decks.read(root, name) if s.exercise == label]
    if not found:
        raise BuildError(
            f'{decks.source(name)}: add slides with of="{label}", which '
            f"{PLANS} has the class do."
        )
    number = numbers.places(root)[label].number
    text = f"{_pair('Exercice', 'Exercise')}\xa0{number}"
    link = f"[{text}](../slides/{name}.html#{decks.anchor(label)})"
    return link, sum(slide.minutes for slide in found)


def _step(root: Path, step: dict[str, Any]) -> tuple[str, int]:
    """Return what happens, and for how many minutes."""
    if names := _shown(step):
        is_short = "short" in step
        lengths = (decks.minutes(decks.read(root, n), is_short) for n in names)
        query = "?length=short" if is_short else ""
        text = _either(_deck(root, name, query) for name in names)
        if is_short:
            text += f", {_pair('version courte', 'short version')}"
        return text, max(lengths)
    if "pause" in step:
        return _pair("Pause", "Break"), step["pause"]
    if "lab" in step:
        labs = (_lab(root, name) for name in step["lab"])
        return _either(labs), step["minutes"]
    if "exercise" in step:
        return _exercise(root, step["exercise"])
    return step["do"], step["minutes"]


def _work(item: str | dict[str, int]) -> str:
    if isinstance(item, str):
        return item
    level = item["sheet"]
    return _pair(f"une feuille de niveau {level}", f"a sheet of level {level}")


def _class(root: Path, planned: dict[str, Any]) -> list[tuple[int, str]]:
    """Return each step, with the minute at which it starts."""
    steps, clock, length = [], 0, planned["minutes"]
    for step in planned["steps"]:
        text, minutes = _step(root, step)
        steps.append((clock, f"{text} ({minutes}\xa0min)"))
        clock += minutes
    if not length - SLACK <= clock <= length:
        raise BuildError(
            f"{PLANS}: {planned['steps']} take {clock} minutes, in a class of "
            f"{length}: change the steps, or the slides' minutes."
        )
    return steps


def _heading(rank: int, planned: dict[str, Any]) -> str:
    """Number a class, and give its length and the chapters to read."""
    shown = filter(None, map(_shown, planned["steps"]))
    reading = (_either(f"@sec-{name}" for name in names) for names in shown)
    length = f"**{rank}**\xa0({planned['minutes'] // 60}\xa0h)"
    return f"{length} {', '.join(reading)}"


def plan(root: Path, name: str) -> str:
    """Write what to read, show and set for each class of a plan."""
    found = read_yaml(root / PLANS)[name]
    classes = found["classes"]
    if sum(one["minutes"] for one in classes) != 60 * found["hours"]:
        raise BuildError(
            f"{PLANS}: make the classes of {name} fill its hours."
        )
    during = _pair("En séance", "In class")
    if not found.get("reading", True):
        steps = (step for one in classes for step in _class(root, one))
        rows = [[f"{at // 60}\xa0h\xa0{at % 60:02}", s] for at, s in steps]
        return _table(
            [_pair("Début", "Start"), during], ":-- :---------", rows
        )
    rows = [
        [
            _heading(rank, one),
            ". ".join(text for _, text in _class(root, one)),
            ", ".join(map(_work, one.get("set", []))),
        ]
        for rank, one in enumerate(classes, 1)
    ]
    header = [
        _pair("Séance et lecture", "Class and reading"),
        during,
        _pair("Travail à donner", "Work to set"),
    ]
    return _table(header, ":----- :------------ :-----", rows)


def slides(root: Path) -> str:
    """Write the table of the decks, with their lengths."""
    rows = []
    for name in course(root):
        deck = decks.read(root, name)
        lengths = (decks.minutes(deck, short) for short in (False, True))
        link = _deck(root, name)
        rows.append([f"@Sec-{name}", link, *(f"{n}\xa0min" for n in lengths)])
    header = [
        _pair("Chapitre", "Chapter"),
        _pair("Diapositives", "Slides"),
        _pair("Longue", "Full"),
        _pair("Courte", "Short"),
    ]
    return _table(header, ":--- :-------- --: --:", rows)
