"""Trees, trellises and networks, in layers from left to right.

A labelled edge runs level for a stretch, its lane, and its label stands on that. Edges cross only outside
the lanes, so a label never collides with anything and never seems to belong to another edge.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from byhand.figures.drawing import (
    ACCENT,
    INK,
    LINE_SPACING,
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
    text_lines,
    through,
)
from byhand.figures.kinds import Edge, Graph, Node
from byhand.figures.lettering import shorten, width_of, wrap

_TEXT_WIDTH, _NODE_HEIGHT, _NODE_GAP = 110, 22, 12
_LANE_HEIGHT, _FAN, _ARROW = 16, 7, 5
_ROOMY_WIDTH, _LEAST_RUN, _LONGEST_RUN = 400, 22, 56


class _Box(NamedTuple):
    """A node's lines of text, and the size that they need."""

    label: list[str]
    note: list[str]
    width: float
    height: float


class _Column(NamedTuple):
    """A layer's width, and that of the lanes after it. `branching` says that its edges never meet."""

    width: float
    lane: float
    branching: bool


def draw(graph: Graph) -> Drawing:
    boxes = {node.id: _box(node) for layer in graph.layers for node in layer}
    leaving: defaultdict[str, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        leaving[edge.source].append(edge)
    arriving = Counter(edge.target for edge in graph.edges)
    columns = [_column(layer, boxes, leaving, arriving) for layer in graph.layers]

    height = 0.0
    for layer, column in zip(graph.layers, columns, strict=True):
        for node in layer:
            lanes = len(leaving[node.id]) if column.lane and not column.branching else 0
            height = max(height, len(layer) * (max(boxes[node.id].height, lanes * _LANE_HEIGHT) + _NODE_GAP))

    # What the nodes and lanes leave of the width is shared among the slanting runs of the edges.
    spare = _ROOMY_WIDTH - 2 * MARGIN - sum(column.width + column.lane for column in columns)
    run = min(_LONGEST_RUN, max(_LEAST_RUN, spare / max(1, len(columns) - 1)))
    title_width = min((column.width + column.lane + run - 4 for column in columns[:-1]), default=_TEXT_WIDTH)
    titles = [wrap(title, title_width, SMALL_SIZE, 3) for title in graph.titles[: len(columns)]]
    top = MARGIN + max(map(len, titles), default=0) * SMALL_SIZE * LINE_SPACING
    widest_title = max((width_of(line, SMALL_SIZE) for title in titles for line in title), default=0)
    side = MARGIN + max([0, *((widest_title - column.width) / 2 for column in columns[:1] + columns[-1:])])

    starts: dict[str, Point] = {}
    ends: dict[str, Point] = {}
    elements = []
    left = right = side
    for position, (layer, column) in enumerate(zip(graph.layers, columns, strict=True)):
        right = left + column.width
        if position < len(titles):
            elements.append(text_lines((left + right) / 2, (MARGIN + top) / 2, titles[position], SMALL_SIZE))
        for row, node in enumerate(layer):
            y = top + (row + 0.5) * height / len(layer)
            ends[node.id], starts[node.id] = (left, y), (right, y)
            elements.append(_node(node, boxes[node.id], left, y, column.width))
        left = right + column.lane + run

    arrows = []
    for layer, column in zip(graph.layers, columns, strict=True):
        for node in layer:
            edges = sorted(leaving[node.id], key=lambda edge: ends[edge.target][1])
            for rank, edge in enumerate(edges):
                offset = (rank - (len(edges) - 1) / 2) * _LANE_HEIGHT
                arrow = _edge(edge, starts[node.id], ends[edge.target], column, offset, height)
                arrows.append((edge.marked, arrow))
    marked_last = [arrow for _, arrow in sorted(arrows)]
    return Drawing(right + side, top + height + MARGIN, marked_last + elements)


def _box(node: Node) -> _Box:
    label, note = wrap(node.label, _TEXT_WIDTH, TEXT_SIZE, 3), wrap(node.note, _TEXT_WIDTH, SMALL_SIZE, 3)
    widths = [width_of(line, TEXT_SIZE) for line in label] + [width_of(line, SMALL_SIZE) for line in note]
    height = (len(label) * TEXT_SIZE + len(note) * SMALL_SIZE) * LINE_SPACING + 7
    return _Box(label, note, max(_NODE_HEIGHT, max(widths, default=0) + 9), max(_NODE_HEIGHT, height))


def _column(
    layer: Sequence[Node], boxes: dict[str, _Box], leaving: dict[str, list[Edge]], arriving: Counter[str]
) -> _Column:
    edges = [edge for node in layer for edge in leaving[node.id]]
    widest = max((width_of(_label(edge), SMALL_SIZE) for edge in edges), default=0)
    return _Column(
        width=max((boxes[node.id].width for node in layer), default=0),
        lane=widest + _FAN + 3 if widest else 0,
        branching=all(arriving[edge.target] == 1 for edge in edges),
    )


def _label(edge: Edge) -> str:
    return shorten(edge.label, _TEXT_WIDTH, SMALL_SIZE)


def _node(node: Node, box: _Box, left: float, y: float, width: float) -> str:
    fill, colour, weight = (TINT, ACCENT, 1.8) if node.marked else ("#fff", RULE, 0.8)
    outline = (
        f' rx="{_NODE_HEIGHT / 2 if width == box.height else 6}" stroke="{colour}" stroke-width="{weight}"'
    )
    x = left + width / 2
    return (
        rectangle(left, y - box.height / 2, width, box.height, fill, outline)
        + text_lines(x, y - len(box.note) * SMALL_SIZE * LINE_SPACING / 2, box.label, TEXT_SIZE)
        + text_lines(x, y + len(box.label) * TEXT_SIZE * LINE_SPACING / 2, box.note, SMALL_SIZE)
    )


def _edge(edge: Edge, start: Point, end: Point, column: _Column, offset: float, height: float) -> str:
    """An arrow and its label. Lanes lie before the targets in a tree, else `offset` from the source."""
    (x0, y0), (x1, y1) = start, end
    if not column.lane:
        route, label_at = [start], start
    elif column.branching:
        route, label_at = [start, (x1 - column.lane, y1)], (x1 - (column.lane + _ARROW) / 2, y1)
    else:
        y = y0 + offset
        route = [(x0, y0 + offset / 4), (x0 + _FAN, y), (x0 + column.lane, y)]
        label_at = (x0 + (column.lane + _FAN) / 2, y)
    last_x, last_y = route[-1]
    if not column.branching:
        y1 += (y0 - y1) / height * _NODE_HEIGHT * 0.6  # Keeps the heads of arrows that meet apart.
    angle = math.atan2(y1 - last_y, x1 - last_x)
    colour, weight, size = (ACCENT, 2, _ARROW * 1.3) if edge.marked else (RULE, 0.7, _ARROW)
    barbs = [(x1 - size * math.cos(angle + turn), y1 - size * math.sin(angle + turn)) for turn in (-0.4, 0.4)]
    neck = (barbs[0][0] + barbs[1][0]) / 2, (barbs[0][1] + barbs[1][1]) / 2
    ink = ACCENT if edge.marked else INK
    return (
        stroke(through(*route, neck), colour, weight)
        + f'<path d="{through((x1, y1), *barbs)}z" fill="{colour}"/>'
        + text(label_at[0], label_at[1] - 5.5, _label(edge), SMALL_SIZE, fill=ink)
    )
