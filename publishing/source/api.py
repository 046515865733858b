"""Write the api page's entries from the package's docstrings.

The source is read, never imported. French comes from the api-fr.yml beside it,
where each translation bears a digest of the English that it translates.
"""

import ast
import hashlib
import re
import string
import textwrap
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from pathlib import Path

from publishing.project import BuildError, chapters, read_yaml
from publishing.source import manuscript
from publishing.source.manuscript import FRAMEWORKS

TRANSLATIONS = "api-fr.yml"
WIDTH = 79
RULES = [f"{prefix}_rules" for prefix in FRAMEWORKS.values()]
SECTIONS = {
    "Args": {"fr": "Arguments", "en": "Arguments"},
    "Returns": {"fr": "Résultat", "en": "Returns"},
    "Raises": {"fr": "Exceptions", "en": "Raises"},
    "Attributes": {"fr": "Attributs", "en": "Attributes"},
    "Members": {
        "fr": "Propriétés et méthodes",
        "en": "Properties and methods",
    },
}
# Published sections that held several examples, and where each now leads.
OLD_ANCHORS = {"neuron": ["sec-api-layers"], "matern": ["sec-api-problems"]}
_PUNCTUATION = re.escape(string.punctuation.replace("'", ""))

Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Source:
    """A module or a definition, and the module to import it from."""

    module: str
    node: ast.Module | Definition


def _parse(root: Path, module: str) -> ast.Module | None:
    stem = root.joinpath("code", *module.split("."))
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            return ast.parse(path.read_text("utf-8"))
    return None


def _definition(root: Path, module: str, name: str) -> Definition | None:
    tree = _parse(root, module) or ast.Module([], [])
    for top in tree.body:
        if isinstance(top, Definition) and top.name == name:
            return top
    for node in ast.walk(tree):  # a lazy import is under `if TYPE_CHECKING`
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    return _definition(root, node.module or "", alias.name)
    return None


def _source(root: Path, path: str) -> Source:
    module, _, name = path.rpartition(".")
    if tree := _parse(root, path):
        found = Source(path, tree)
    elif module and (node := _definition(root, module, name)):
        found = Source(module, node)
    else:
        raise BuildError(
            f"chapters/api.qmd: {path} does not exist: correct its block, "
            f"or remove it there and in {TRANSLATIONS}."
        )
    if not ast.get_docstring(found.node):
        raise BuildError(f"chapters/api.qmd: give {path} a docstring.")
    return found


def sources(root: Path, name: str) -> list[Source]:
    """Find a dotted name, in which `*` stands for both frameworks' rules."""
    paths = dict.fromkeys(name.replace("*", rules) for rules in RULES)
    return [_source(root, path) for path in paths]


def _default(value: ast.expr | None) -> ast.expr | None:
    """Show `field(default=1)` as `1`, and a factory as a call."""
    match value:
        case ast.Call(ast.Name("field"), _, keywords):
            given = {keyword.arg: keyword.value for keyword in keywords}
            if factory := given.get("default_factory"):
                return ast.Call(factory, [], [])
            return given.get("default")
    return value


def _parameters(node: Definition, typed: bool) -> list[str]:
    def one(name: str, kind: ast.expr | None, value: ast.expr | None) -> str:
        equals, value = "=", _default(value)
        if typed and kind:
            name, equals = f"{name}: {ast.unparse(kind)}", " = "
        return name + equals + ast.unparse(value) if value else name

    if isinstance(node, ast.ClassDef):
        return [
            "*"
            if ast.unparse(field.annotation) == "KW_ONLY"
            else one(ast.unparse(field.target), field.annotation, field.value)
            for field in node.body
            if isinstance(field, ast.AnnAssign)
        ]
    given = node.args
    positional = given.posonlyargs + given.args
    pairs = zip_longest(positional[::-1], given.defaults[::-1])
    shown = [one(a.arg, a.annotation, value) for a, value in pairs][::-1]
    if given.posonlyargs:
        shown.insert(len(given.posonlyargs), "/")
    if rest := given.vararg:
        shown.append(one("*" + rest.arg, rest.annotation, None))
    elif given.kwonlyargs:
        shown.append("*")
    for a, value in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        shown.append(one(a.arg, a.annotation, value))
    if rest := given.kwarg:
        shown.append(one("**" + rest.arg, rest.annotation, None))
    return shown


def signature(node: Definition, typed: bool = True) -> str:
    """Write a function's parameters, or a dataclass's fields, to fit."""
    parameters, end = _parameters(node, typed), ")"
    if typed and isinstance(node, ast.FunctionDef) and node.returns:
        end += f" -> {ast.unparse(node.returns)}"
    whole = f"{node.name}({', '.join(parameters)}{end}"
    if len(whole) <= WIDTH:
        return whole
    lines = [f"{node.name}("]
    for parameter in parameters:
        if len(lines) == 1 or len(f"{lines[-1]} {parameter},") > WIDTH:
            lines.append("   ")
        lines[-1] += f" {parameter},"
    return "\n".join([*lines, end])


def _docstring(node: ast.Module | Definition) -> str:
    text = ast.get_docstring(node) or ""
    members = []
    for member in node.body if isinstance(node, ast.ClassDef) else []:
        if isinstance(member, ast.FunctionDef) and member.name[0] != "_":
            label = member.name
            if "property" not in map(ast.unparse, member.decorator_list):
                label += f"({', '.join(_parameters(member, False)[1:])})"
            summary = (ast.get_docstring(member) or "").partition("\n")[0]
            members.append(f"\n    {label}: {summary}")
    return text + "\n\nMembers:" + "".join(members) if members else text


def _paragraphs(text: str) -> list[str]:
    """Split a docstring, leaving one line to a paragraph or a list item."""
    return [
        re.sub(r"\n(?! {4}\S) *", " ", paragraph)
        for paragraph in text.strip().split("\n\n")
    ]


def _merge(versions: tuple[str, ...]) -> str:
    """Say once the sentences that open both versions, then each one's rest."""
    sentences = [re.split(r"(?<=\.) ", version) for version in versions]
    rows = zip(*sentences, strict=False)
    shared = [row[0] for row in takewhile(lambda r: len(set(r)) == 1, rows)]
    rests = [
        f"{framework}: {' '.join(own[len(shared) :])}"
        for framework, own in zip(FRAMEWORKS, sentences, strict=False)
        if any(own[len(shared) :])
    ]
    return " ".join(shared + rests)


def english(found: list[Source]) -> str:
    """Give the text of an entry, as one docstring."""
    texts = [_paragraphs(_docstring(source.node)) for source in found]
    return "\n\n".join(map(_merge, zip_longest(*texts, fillvalue="")))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _translations(root: Path, name: str) -> Path:
    """Find the nearest file of translations above a dotted name."""
    path = root.joinpath("code", *name.split("."))
    found = [p / TRANSLATIONS for p in (path, *path.parents) if p.is_dir()]
    return found[0]


def french(root: Path, name: str, original: str) -> str:
    """Give the translation, provided that it is of this very text."""
    file = _translations(root, name)
    entry = ((file.exists() and read_yaml(file)) or {}).get(name) or {}
    if entry.get("text") and str(entry.get("digest")) == digest(original):
        return entry["text"]
    fault = "is outdated" if entry.get("text") else "is missing"
    raise BuildError(
        f"{file.relative_to(root)}: the French for {name} {fault}: translate "
        f'the text below, and set digest: "{digest(original)}".\n\n'
        + textwrap.indent(original, "    ")
    )


def _escape(text: str) -> str:
    """Keep `code`, and take all else literally."""
    return re.sub(rf"(`[^`]+`)|[{_PUNCTUATION}]", _escaped, text)


def _escaped(match: re.Match[str]) -> str:
    return match[1] or "\\" + match[0]


def markdown(text: str, language: str) -> str:
    """Turn a docstring into paragraphs, and its sections into lists."""
    blocks = []
    for paragraph in _paragraphs(text):
        head, *items = paragraph.split("\n    ")
        section = head.removesuffix(":")
        if section not in SECTIONS:
            blocks.append(_escape(" ".join(paragraph.split())))
            continue
        if section == "Returns":
            items = [" ".join(items)]
        else:
            colon = " : " if language == "fr" else ": "
            named = (item.partition(": ") for item in items)
            items = [f"`{key.strip()}`{colon}{rest}" for key, _, rest in named]
        blocks.append(f"**{SECTIONS[section][language]}**")
        blocks.append("\n".join(f"- {_escape(item)}" for item in items))
    return "\n\n".join(blocks)


def anchor(name: str) -> str:
    plain = {"adbook", "examples", "*", *RULES}
    parts = [part for part in name.split(".") if part not in plain]
    return "-".join(["sec-api", *parts]).replace("_", "-").lower()


def _header(name: str, found: list[Source]) -> str:
    nodes = [s.node for s in found if isinstance(s.node, Definition)]
    if not nodes:
        return ""
    typed = len({signature(node) for node in nodes}) == 1
    calls = dict.fromkeys(signature(node, typed) for node in nodes)
    if len(calls) > 1:
        raise BuildError(
            f"chapters/api.qmd: {name} has other parameters in PyTorch than "
            "in JAX: align them, or give each its own block."
        )
    short = nodes[0].name
    imports = [f"from {source.module} import {short}" for source in found]
    code = "\n".join([*imports, *calls])
    return f"### `{short}` {{#{anchor(name)}}}\n\n```python\n{code}\n```\n\n"


def entry(root: Path, language: str, name: str) -> str:
    """Document a definition under a heading, or a module without one."""
    found = sources(root, name)
    text = english(found)
    if language == "fr":
        text = french(root, name, text)
    return _header(name, found) + markdown(text, language) + "\n"


def _exported(root: Path, module: str) -> list[str]:
    tree = _parse(root, module)
    for node in tree.body if tree else []:
        match node:
            case ast.Assign([ast.Name("__all__")], value):
                names = ast.literal_eval(value)
                return [n for n in names if _definition(root, module, n)]
    return []


def exported(root: Path, example: str) -> list[str]:
    """Name the functions that an example's rules list in `__all__`."""
    package = f"adbook.examples.{example}"
    lists = {rules: _exported(root, f"{package}.{rules}") for rules in RULES}
    found = []
    for name in dict.fromkeys(n for names in lists.values() for n in names):
        homes = [rules for rules in RULES if name in lists[rules]]
        found.append(f"{package}.{'*' if homes == RULES else homes[0]}.{name}")
    return found


def examples(root: Path, language: str) -> str:
    """Give each example a section, in the order of the book."""
    text = "".join(manuscript.source(root, name) for name in chapters(root))
    folders = sorted(path.name for path in root.glob("code/adbook/examples/*"))
    folders.sort(key=lambda name: text.rfind(f'"examples/{name}/'))
    parts = []
    for example in folders:
        if not (names := exported(root, example)):
            continue
        package = f"adbook.examples.{example}"
        title, _, rest = entry(root, language, package).partition("\n")
        heading = title.removesuffix("\\.")
        parts += [f"## {heading} {{#{anchor(package)}}}", rest]
        parts += [f"[]{{#{old}}}" for old in OLD_ANCHORS.get(example, ())]
        parts += [entry(root, language, name) for name in names]
    return "\n\n".join(parts)
