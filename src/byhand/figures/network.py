"""Small graphs whose edges may join any two nodes. The nodes stand in the columns that they are given."""

import math

from byhand.figures.drawing import (
    ACCENT,
    INK,
    MARGIN,
    RULE,
    SMALL_SIZE,
    TEXT_SIZE,
    TINT,
    Drawing,
    Point,
    rectangle,
    stroke,
    text,
    through,
)
from byhand.figures.kinds import Edge, Network, Node
from byhand.figures.lettering import shorten, width_of

_RADIUS, _ACROSS, _DOWN, _BEND, _ARROW, _WIDEST = 11, 62, 62, 44, 6, 70


def _half_width(node: Node) -> float:
    return max(_RADIUS, width_of(shorten(node.label, _WIDEST, TEXT_SIZE), TEXT_SIZE) / 2 + 5)


def _along(start: Point, control: Point, end: Point, t: float) -> Point:
    x, y = (
        (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for a, b, c in zip(start, control, end, strict=True)
    )
    return x, y


def _is_inside(point: Point, centre: Point, half: float, gap: float = 0) -> bool:
    sideways = max(0, abs(point[0] - centre[0]) - half + _RADIUS)
    return math.hypot(sideways, point[1] - centre[1]) < _RADIUS + gap


def _route(edge: Edge, places: dict[str, Point], halves: dict[str, float], has_twin: bool) -> list[Point]:
    """Points along an edge: straight if the way is clear, and otherwise bent round what is in it."""
    start, end = places[edge.source], places[edge.target]
    length = math.dist(start, end)
    for bend in (_BEND / 2,) if has_twin else (0, _BEND, -_BEND, 2 * _BEND, -2 * _BEND):
        x = (start[0] + end[0]) / 2 + bend * (end[1] - start[1]) / length
        y = (start[1] + end[1]) / 2 - bend * (end[0] - start[0]) / length
        points = [_along(start, (x, y), end, step / 60) for step in range(61)]
        others = places.keys() - {edge.source, edge.target}
        if not any(
            _is_inside(point, places[node], halves[node], 5) for node in others for point in points[::3]
        ):
            break
    ends = (edge.source, edge.target)
    return [
        point for point in points if not any(_is_inside(point, places[node], halves[node]) for node in ends)
    ]


def _label_place(route: list[Point], others: list[Point]) -> Point:
    """The point near the middle of an edge that is furthest from the other edges."""
    middle = len(route) // 2
    near = sorted(
        range(len(route) // 5, len(route) - len(route) // 4, 2), key=lambda place: abs(place - middle)
    )
    return max((route[place] for place in near), key=lambda p: min([14, *(math.dist(p, q) for q in others)]))


def draw(network: Network) -> Drawing:
    nodes = {node.id: node for layer in network.layers for node in layer}
    halves = {name: _half_width(node) for name, node in nodes.items()}
    across = _ACROSS + 2 * max(halves.values())
    places = {
        node.id: (column * across, (row - (len(layer) - 1) / 2) * _DOWN)
        for column, layer in enumerate(network.layers)
        for row, node in enumerate(layer)
    }
    edges = [edge for edge in network.edges if edge.source != edge.target]
    pairs = {(edge.source, edge.target) for edge in edges}
    routes = [_route(edge, places, halves, (edge.target, edge.source) in pairs) for edge in edges]

    lines, labels = [], []
    for edge, route in zip(edges, routes, strict=True):
        colour, weight = (ACCENT, 2) if edge.marked else (RULE, 0.8)
        lines.append(stroke(through(*route[:-2:2], route[-2 if network.directed else -1]), colour, weight))
        if network.directed:
            (x0, y0), (x, y) = route[-3], route[-1]
            angle = math.atan2(y - y0, x - x0)
            barbs = [
                (x - _ARROW * math.cos(angle + t), y - _ARROW * math.sin(angle + t)) for t in (-0.4, 0.4)
            ]
            lines.append(f'<path d="{through((x, y), *barbs)}z" fill="{colour}"/>')
        if edge.label:
            x, y = _label_place(route, [p for other in routes if other is not route for p in other[::2]])
            width = width_of(edge.label, SMALL_SIZE) + 4
            labels.append(rectangle(x - width / 2, y - 5.5, width, 11, "#fff"))
            labels.append(text(x, y, edge.label, SMALL_SIZE, fill=ACCENT if edge.marked else INK))
    for name, (x, y) in places.items():
        fill, colour, weight = (TINT, ACCENT, 1.8) if nodes[name].marked else ("#fff", RULE, 0.8)
        outline = f' rx="{_RADIUS}" stroke="{colour}" stroke-width="{weight}"'
        labels.append(rectangle(x - halves[name], y - _RADIUS, 2 * halves[name], 2 * _RADIUS, fill, outline))
        labels.append(text(x, y, shorten(nodes[name].label, _WIDEST, TEXT_SIZE)))

    xs, ys = zip(*places.values(), *(point for route in routes for point in route), strict=True)
    side, top = MARGIN + max(halves.values()), MARGIN + _RADIUS
    shift = f'<g transform="translate({side - min(xs):.1f} {top - min(ys):.1f})">'
    return Drawing(
        max(xs) - min(xs) + 2 * side, max(ys) - min(ys) + 2 * top, [shift, *lines, *labels, "</g>"]
    )
