"""The compositions that problems are drawn from, level by level."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from adbook.book.rules.entry import Domain, Kind
from adbook.problems.operations import Words
from adbook.problems.program import Program, Step

LEVELS = (1, 2, 3)
SMOOTH = "tanh|sigmoid|softplus"
UNIT = f"{SMOOTH}|relu|square"
SCALE = "exp|softplus|sigmoid"
NORM = "normalise|layer-norm|softmax"
HEAD = f"{NORM}|log-softmax|logsumexp|cross-entropy"
ERROR = "e subtract h t, o square e"

KINDS: dict[str, Kind] = {"": "real", "+": "positive", "!": "invertible"}
# The arguments that some operations take after those that a family gives.
SETTINGS = {"square": "2", "layer-norm": "eps", "cross-entropy": "k"}
CONSTANTS = {"eps": Domain("", "constant"), "k": Domain("", "index")}


@dataclass(frozen=True)
class Family:
    """A composition, in which `a|b` leaves a choice.

    Attributes:
        inputs: `W:mn` is an m × n matrix. `+` makes it positive, and `!`
            invertible. Matrices have capitals; c, r, s and k are taken.
        variables: The inputs to differentiate, one letter each.
        steps: The result, the operation and the arguments of each.
    """

    title: Words
    inputs: str
    variables: str
    steps: str

    def programs(self) -> Iterator[Program]:
        steps = [step.split() for step in self.steps.split(", ")]
        choices = [step[1].split("|") for step in steps]
        for variables, *keys in product(self.variables.split("|"), *choices):
            inputs, moving, made = self._domains(), set(variables), []
            for (result, _, *arguments), key in zip(steps, keys, strict=True):
                read = tuple(x for x in arguments if x in moving)
                if setting := SETTINGS.get(key):
                    arguments.append(setting)
                    if setting in CONSTANTS:
                        inputs[setting] = CONSTANTS[setting]
                made.append(Step(result, key, tuple(arguments), read))
                moving.add(result)
            words = (" ".join((s.result, s.key, *s.arguments)) for s in made)
            name = f"{variables}: {', '.join(words)}"
            yield Program(
                name, self.title, inputs, tuple(variables), tuple(made)
            )

    def _domains(self) -> dict[str, Domain]:
        domains = {}
        for word in self.inputs.split():
            name, _, shape = word.partition(":")
            axes = shape.rstrip("+!")
            domains[name] = Domain(axes, KINDS[shape[len(axes) :]])
        return domains


ARRAYS = {
    1: [
        Family(
            ("Une couche suivie d’un gain", "A layer with a gain"),
            "W:mn x:n g:m",
            "Wg|xg|Wx",
            f"z matmul W x, h {UNIT} z, y multiply g h",
        ),
        Family(
            ("Un réseau à deux couches", "A two-layer network"),
            "W:mn x:n V:pm",
            "WV|xV|Wx",
            f"z matmul W x, h {UNIT} z, y matmul V h",
        ),
        Family(
            ("Deux couches sur un lot", "Two layers on a batch"),
            "X:pn W:nm V:mn",
            "WV|XV|XW",
            "Z matmul X W, H tanh|relu Z, Y matmul H V",
        ),
        Family(
            ("Des entrées pondérées", "Weighted inputs"),
            "g:n x:n W:mn",
            "gW|xW|gx",
            f"z multiply g x, h {UNIT} z, y matmul W h",
        ),
        Family(
            ("Des entrées mises à l’échelle", "Rescaled inputs"),
            "x:n d:n+ W:mn",
            "dW|xW|xd",
            f"z divide x d, h {UNIT} z, y matmul W h",
        ),
        Family(
            ("Une échelle apprise", "A learned scale"),
            "W:mn x:n v:m",
            "Wv|xv|Wx",
            f"z matmul W x, d {SCALE} z, y divide v d",
        ),
        Family(
            ("Des activations masquées", "Masked activations"),
            "x:n g:n W:mn",
            "xW|xg",
            f"h {UNIT} x, u multiply g h, y matmul W u",
        ),
        Family(
            ("Une couche factorisée", "A factorised layer"),
            "V:pn x:n U:mp",
            "VU|xU|Vx",
            f"u matmul V x, z matmul U u, y {UNIT} z",
        ),
    ],
    2: [
        Family(
            ("Une porte sur l’entrée", "A gate on the input"),
            "W:nn x:n",
            "Wx",
            f"z matmul W x, g {SMOOTH} z, h multiply g x, y {HEAD} h",
        ),
        Family(
            ("Deux couches à poids partagés", "Two layers that share weights"),
            "W:nn x:n",
            "Wx",
            f"z matmul W x, h {SMOOTH}|square z, u matmul W h, y {HEAD} u",
        ),
        Family(
            ("Une couche qui règle sa porte", "A self-gated layer"),
            "W:nm x:m",
            "Wx",
            f"z matmul W x, g {SMOOTH} z, h multiply g z, y {HEAD} h",
        ),
        Family(
            ("Une entrée repondérée", "A reweighted input"),
            "W:nn x:n",
            "Wx",
            f"h {SMOOTH}|square x, z matmul W h, a {NORM} z, y multiply a x",
        ),
        Family(
            ("Normaliser avant la porte", "Normalising before a gate"),
            "W:nn x:n",
            "Wx",
            f"u {NORM} x, z matmul W u, g {SMOOTH} z, y multiply g x",
        ),
        Family(
            ("Une récurrence normalisée", "A normalised recurrence"),
            "W:nn x:n",
            "Wx",
            f"z matmul W x, u {NORM} z, h {SMOOTH} u, y matmul W h",
        ),
        Family(
            ("Des températures apprises", "Learned temperatures"),
            "W:nn x:n",
            "Wx",
            f"z matmul W x, t {SCALE} z, h divide x t, y {HEAD} h",
        ),
    ],
    3: [
        Family(
            ("Un pas semi-implicite", "A semi-implicit step"),
            "W:nn x:n A:nn!",
            "WxA",
            f"z matmul W x, h {SMOOTH} z, u solve A h, v add x u, y {HEAD} v",
        ),
        Family(
            ("Une solution corrigée", "A corrected solution"),
            "A:nn! b:n W:nn",
            "AbW",
            f"u solve A b, h {SMOOTH} u, z matmul W h, v add u z, y {HEAD} v",
        ),
        Family(
            ("Un écart au point fixe", "The distance from a fixed point"),
            "A:nn! b:n W:nn",
            "AbW",
            f"u solve A b, z matmul W u, h {SMOOTH} z, d subtract h u, "
            "y norm d",
        ),
        Family(
            ("Un bloc résiduel normalisé", "A normalised residual block"),
            "x:n W:nn A:nn!",
            "xWA",
            f"u {NORM} x, z matmul W u, h {SMOOTH} z, v solve A h, y add x v",
        ),
        Family(
            ("Une porte implicite", "An implicit gate"),
            "A:nn! x:n b:n",
            "Axb",
            f"u solve A x, g {SMOOTH} u, h multiply g x, v add h b, "
            f"y {HEAD} v",
        ),
        Family(
            ("Un second membre appris", "A learned right-hand side"),
            "W:nn x:n A:nn!",
            "WxA",
            f"z matmul W x, h {SMOOTH} z, b add x h, u solve A b, y {HEAD} u",
        ),
    ],
}

# Small models with a squared error. The target t is a constant.
SCALARS = {
    1: [
        Family(
            ("Un poids utilisé deux fois", "A weight used twice"),
            "w x b t",
            "wxb",
            f"u multiply w x, v add|subtract u b, h multiply w v, {ERROR}",
        ),
        Family(
            ("Une connexion résiduelle", "A skip connection"),
            "w x a t",
            "wxa",
            f"u multiply w x, v multiply a u, h add|subtract x v, {ERROR}",
        ),
        Family(
            ("Le schéma de Horner", "Horner’s scheme"),
            "a x b t",
            "axb",
            f"u multiply a x, v add|subtract u b, h multiply v x, {ERROR}",
        ),
    ],
    2: [
        Family(
            ("Un neurone à porte", "A gated neuron"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sigmoid z, h multiply g x, " + ERROR,
        ),
        Family(
            ("Un poids partagé", "A shared weight"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sigmoid|sqrt z, h multiply w g, "
            + ERROR,
        ),
        Family(
            ("Une entrée mise à l’échelle", "A rescaled input"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sqrt|sigmoid z, h divide x g, "
            + ERROR,
        ),
    ],
    3: [
        Family(
            ("Un neurone résiduel à porte", "A gated residual neuron"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sigmoid z, v multiply g x, "
            f"q multiply w v, h add q x, {ERROR}",
        ),
        Family(
            ("Des paramètres partagés", "Shared parameters"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sigmoid|sqrt z, v multiply w g, "
            f"q add v b, h multiply q x, {ERROR}",
        ),
        Family(
            ("Une échelle et un biais partagé", "A scale and a shared bias"),
            "w x b t",
            "wxb",
            "u multiply w x, z add u b, g sqrt|sigmoid z, v divide x g, "
            f"q multiply w v, h add q b, {ERROR}",
        ),
    ],
}


@cache
def programs(level: int, scalar: bool = False) -> tuple[Program, ...]:
    families = (SCALARS if scalar else ARRAYS)[level]
    return tuple(p for family in families for p in family.programs())
