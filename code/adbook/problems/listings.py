"""Write a program, and its VJP, as the NumPy code that a reader would."""

import re

from adbook.language import tr
from adbook.problems.algebra import Line
from adbook.problems.program import Program

NUMPY = {
    r"\b(exp|log|maximum|mean|outer|sqrt|sum|tanh)\(": r"np.\1(",
    r"\b(norm|solve)\(": r"np.linalg.\1(",
    r"\binner\(": "np.vdot(",
    r"\(np.exp\((\w)\)\) - unit\(k, n\)": (
        r"(np.exp(\1)) - np.eye(len(\1))[k]"
    ),
    r" \*\* ": "**",
}


def _code(line: Line) -> str:
    text = " = ".join(line)
    for pattern, replacement in NUMPY.items():
        text = re.sub(pattern, replacement, text)
    return text


def _function(head: str, body: list[str]) -> str:
    return "\n    ".join([f"def {head}:", *body])


def parameters(program: Program) -> list[str]:
    """The differentiated inputs, then the others."""
    others = [x for x in program.inputs if x not in program.variables]
    return [*program.variables, *others]


def _vjp_head(program: Program) -> str:
    return f"f_vjp({program.output}_bar, {', '.join(parameters(program))})"


def function(program: Program) -> str:
    body = [*map(_code, program.value), f"return {program.output}"]
    return _function(f"f({', '.join(parameters(program))})", body)


def start(program: Program) -> str:
    """The forward pass, for the reader to continue."""
    body = [*map(_code, program.value), "return ..."]
    return _function(_vjp_head(program), body)


def solution(program: Program, language: str) -> str:
    """The VJP, each line under the JVPs that it transposes."""
    body = list(map(_code, program.value))
    for line in program.vjp:
        for step in program.consumers(line[0].removesuffix("_bar")):
            body.append(f"# {tr('JVP :', 'JVP:', language)} {_code(step.jvp)}")
        body.append(_code(line))
    bars = ", ".join(f"{x}_bar" for x in program.variables)
    return _function(_vjp_head(program), [*body, f"return {bars}"])
