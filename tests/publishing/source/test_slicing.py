"""A cell's copy has what the cell needs, and little else."""

from publishing.source import manuscript, slicing
from publishing.source.names import statements


def last_copy(root, *cells):
    text = "".join(f"```{{python}}\n{cell}\n```\n\n" for cell in cells)
    return slicing.copies(root, manuscript.parse(text, "chapter"))[-1]


def test_a_copy_follows_rebinding_and_changes_but_not_prints(root, capsys):
    code = last_copy(
        root,
        "import os\nn, unused = 1, 2\nseen = []\nother = 3",
        "for _ in range(2):\n    n = 2 * n\n    seen.append(n)\n    print(n)",
        "squares = [n**2 for n in range(9)]",
        "print(n, seen)",
    )
    exec(code, {})
    assert capsys.readouterr().out == "4 [2, 4]\n"
    assert not any(word in code for word in ("os", "other", "squares"))


def test_a_copy_takes_the_options_of_its_own_framework_alone(root):
    option = 'jax.config.update("jax_enable_x64", True)'
    hidden = f"#| echo: false\nimport jax\n{option}"
    assert option in last_copy(root, hidden, "import jax\njax.numpy.ones(1)")
    assert "jax" not in last_copy(root, hidden, "import torch\ntorch.ones(1)")


def test_a_function_uses_the_global_that_it_updates():
    (function,) = statements("def count():\n    global n\n    n += 1")
    assert function.uses == {"n"}
