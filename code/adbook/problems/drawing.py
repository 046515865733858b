"""Draw a program's graph, with its nodes in the order of the tape."""

from adbook.language import tr
from adbook.problems.notation import string
from adbook.problems.program import Program

GAP, RADIUS, HEIGHT = 44, 10, 124
ARROWHEAD = (
    "<marker id='a' markerWidth='7' markerHeight='6' refX='7' refY='3' "
    "orient='auto'><path d='M0 0L7 3L0 6z'/></marker>"
)


def drawing(program: Program, language: str) -> str:
    """Return a Typst image. Long arrows pass above and below in turn."""
    nodes = [*program.variables, *(step.result for step in program.steps)]
    at = {name: GAP * i + GAP // 2 for i, name in enumerate(nodes)}
    arrows = [(x, step.result) for step in program.steps for x in step.moving]
    y, shapes = HEIGHT // 2, [ARROWHEAD]
    for source, target in arrows:
        a, b = at[source], at[target]
        path = f"M{a + RADIUS} {y}H{b - RADIUS}"
        if b - a > GAP:
            side = 1 if nodes.index(source) % 2 else -1
            edge, top = y + side * RADIUS, y + side * (24 + (b - a) // 5)
            path = f"M{a} {edge}Q{(a + b) // 2} {top} {b - 2} {edge}"
        shapes.append(
            f"<path d='{path}' fill='none' stroke='black' "
            "marker-end='url(#a)'/>"
        )
    for name, x in at.items():
        shapes.append(
            f"<circle cx='{x}' cy='{y}' r='{RADIUS}' fill='white' "
            f"stroke='black'/><text x='{x}' y='{y + 4}' text-anchor='middle' "
            "font-family='New Computer Modern, serif' font-size='14' "
            f"font-style='italic'>{name}</text>"
        )
    svg = (
        "<svg xmlns='http://www.w3.org/2000/svg' "
        f"width='{GAP * len(nodes)}' height='{HEIGHT}'>{''.join(shapes)}</svg>"
    )
    alt = tr("Flèches : ", "Arrows: ", language)
    alt += ", ".join(f"{a} → {b}" for a, b in arrows)
    size = f"width: {GAP * len(nodes) * 3 // 4}pt"
    return f"#figure(image(bytes({string(svg)}), {size}, alt: {string(alt)}))"
