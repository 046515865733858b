import subprocess
import sys

import pytest

from adbook.version import EDITION, version
from publishing.render import stage
from publishing.site import citation, wheel

RUN_A_RULE = {
    "torch": """
import torch
from adbook.examples.neuron.torch_rules import neuron
x, a, b = (torch.tensor(v) for v in ([2.0, 3.0], [1.0, 1.0], -2.0))
slope = torch.func.grad(neuron, 2)(x, a, b)
""",
    "jax": """
import jax, jax.numpy as jnp
from adbook.examples.neuron.jax_rules import neuron
slope = jax.grad(neuron, 2)(jnp.array([2.0, 3.0]), jnp.ones(2), -2.0)
""",
}
CHECK = """
import importlib.metadata, importlib.util, pathlib, adbook
assert importlib.util.find_spec("{other}") is None
package = pathlib.Path(adbook.__file__).parent
assert "site-packages" in package.parts
for path in package.glob("examples/*/{framework}_rules.py"):
    importlib.import_module(f"adbook.examples.{{path.parent.name}}.{{path.stem}}")
assert "{framework}" != "jax" or not jax.config.jax_enable_x64
assert (package / "timing/recorded/gelu.json").is_file()
assert importlib.metadata.version("adbook") == "{expected}"
print(float(slope))
"""


def from_wheel(copy):
    wheel.build(copy, copy / "dist")
    return copy / "dist" / wheel.name(copy)


def from_git(copy):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run(git + step, cwd=copy, check=True)
    return f"git+{copy.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "framework", "other"),
    [(from_wheel, "torch", "jax"), (from_git, "jax", "torch")],
)
def test_installed_rules_run_with_one_framework(
    root, tmp_path, isolated_python, route, framework, other
):
    stage.copy_sources(root, tmp_path / "copy")
    python = isolated_python(
        route(tmp_path / "copy"), [framework, "scipy", "tqdm"]
    )
    expected = version(root)
    script = RUN_A_RULE[framework] + CHECK.format(**locals())
    printed = subprocess.check_output(
        [python, "-c", script], cwd=tmp_path, env={"HOME": str(tmp_path)}
    )
    assert float(printed) == pytest.approx(0.0098660371654401913, rel=1e-4)


def test_importing_the_package_loads_no_framework():
    script = (
        "import sys, adbook.scratch.dual, adbook.scratch.tape;"
        "assert 'numpy' not in sys.modules;"
        "from adbook import check_rule;"
        "print({'torch', 'jax'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script])
    assert printed.strip() == b"set()"


def test_the_package_has_the_version_of_the_book(root):
    assert citation.read(root, "en").version == EDITION
