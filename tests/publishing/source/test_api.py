import ast
import importlib
import inspect
import re
import subprocess
import sys

import pytest

from adbook.language import LANGUAGES
from publishing.commands import generated
from publishing.project import BuildError, read_yaml
from publishing.source import api

RULE = '''
def f(x: Array, /, y=2, *rest, scale: float = 1.0, **more) -> Array:
    """Return x * y. Mind {0}.

    Args:
        x: A first line,
            and: a second.
        y: Some `a_b`.
    """
'''
NAME = "adbook.toy.*.f"


@pytest.fixture
def toy(tmp_path):
    folder = tmp_path / "code/adbook/toy"
    folder.mkdir(parents=True)
    for rules in api.RULES:
        (folder / f"{rules}.py").write_text(RULE.format("zero"))
    digest = api.digest(api.english(api.sources(tmp_path, NAME)))
    entry = f'{NAME}:\n  digest: "{digest}"\n  text: Un produit.\n'
    (folder / api.TRANSLATIONS).write_text(entry)
    return tmp_path


def rewrite_jax(toy, text):
    (toy / "code/adbook/toy/jax_rules.py").write_text(text)


@pytest.fixture(scope="module")
def names(root):
    page = (root / "chapters/api.qmd").read_text("utf-8")
    found = re.findall(r'generated="api" of="([^"]+)"', page)
    for folder in root.glob("code/adbook/examples/*/"):
        if exported := api.exported(root, folder.name):
            found += [f"adbook.examples.{folder.name}", *exported]
    return found


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_entry_has_its_own_id_and_code_that_fits(root, names, language):
    page = "".join(generated.answer(root, language, "api", n) for n in names)
    ids = re.findall(r"^### .* \{#(sec-api-[a-z-]+)\}$", page, re.M)
    blocks = re.findall(r"```python\n(.*?)```", page, re.S)
    assert len(set(ids)) == len(blocks) > 0
    assert max(map(len, "".join(blocks).splitlines())) <= 79


def test_the_french_lists_the_same_items_and_no_other_entry(root, names):
    files = root.glob(f"code/**/{api.TRANSLATIONS}")
    assert {name for file in files for name in read_yaml(file)} == set(names)
    for name in names:
        french, english = (
            re.findall(r"^- (`[^`]+`|)", api.entry(root, one, name), re.M)
            for one in LANGUAGES
        )
        assert french == english, name


def test_what_is_shown_imports_and_has_those_parameters(root, names):
    for source in (s for name in names for s in api.sources(root, name)):
        module = importlib.import_module(source.module)
        if not isinstance(source.node, ast.Module):
            real = inspect.signature(getattr(module, source.node.name))
            shown = ast.parse(f"def {api.signature(source.node)}: ...")
            arguments = (n for n in ast.walk(shown) if isinstance(n, ast.arg))
            assert {a.arg for a in arguments} == set(real.parameters)


def test_every_exported_rule_is_on_the_page(root):
    page = api.examples(root, "en")
    for path in root.glob("code/adbook/examples/*/*_rules.py"):
        module = f"adbook.examples.{path.parent.name}.{path.stem}"
        rules = importlib.import_module(module)
        for name in rules.__all__:
            if callable(getattr(rules, name)):
                assert f"from {module} import {name}\n" in page


def test_writing_an_entry_loads_neither_framework(root):
    script = (
        "import sys, pathlib; from publishing.source import api;"
        "api.entry(pathlib.Path(), 'fr', 'adbook.examples.neuron.*.neuron');"
        "assert not {'torch', 'jax'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=root, check=True)


def test_a_shared_contract_appears_once_with_its_sections_as_lists(toy):
    text = api.entry(toy, "en", NAME)
    call = "f(x: Array, /, y=2, *rest, scale: float = 1.0, **more) -> Array"
    assert text.count(call) == text.count("Mind zero") == 1
    assert text.count("import f") == 2
    assert text.replace("\\", "").endswith(
        "- `x`: A first line, and: a second.\n- `y`: Some `a_b`.\n"
    )


def test_what_differs_between_frameworks_is_labelled(toy):
    rewrite_jax(toy, RULE.format("NaN"))
    text = api.english(api.sources(toy, NAME))
    assert text.startswith("Return x * y. PyTorch: Mind zero. JAX: Mind NaN.")


def test_markdown_in_a_docstring_stays_text():
    text = api.markdown("# *a* @b $c$ <d> [e] `f_*`", "en")
    assert text == r"\# \*a\* \@b \$c\$ \<d\> \[e\] `f_*`"


def test_rewrapping_a_docstring_keeps_its_translation(toy):
    rewrite_jax(toy, RULE.format("zero").replace("Mind ", "Mind\n    "))
    assert "Un produit" in api.entry(toy, "fr", NAME)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (RULE.format("NaN"), r"api-fr\.yml: .* outdated: .* digest"),
        ("def g(): ...", r"api\.qmd: .*jax_rules\.f does not exist"),
        ("def f(): ...", "give .* a docstring"),
        (RULE.format("zero").replace("y=2", "y=3"), "other parameters"),
    ],
)
def test_a_change_in_the_code_stops_the_build(toy, source, message):
    rewrite_jax(toy, source)
    with pytest.raises(BuildError, match=message):
        api.entry(toy, "fr", NAME)


def test_a_missing_translation_stops_the_build(toy):
    with pytest.raises(BuildError, match=r"api-fr\.yml: .* is missing"):
        api.entry(toy, "fr", "adbook.toy.jax_rules.f")
