"""Scatters and curves on two axes, with the legend beside them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from byhand.figures.axes import Axis, around, power_for
from byhand.figures.drawing import (
    ACCENT,
    GRID,
    LINE_SPACING,
    MARGIN,
    RULE,
    SMALL_SIZE,
    TEXT_SIZE,
    Drawing,
    Point,
    rectangle,
    stroke,
    text,
    text_lines,
    through,
)
from byhand.figures.kinds import Plot, Series
from byhand.figures.labels import Space
from byhand.figures.lettering import shorten, width_of, wrap

_WIDTH, _HEIGHT, _SQUARE, _SHORTEST = 240, 175, 195, 110
_LEGEND_WIDTH, _LABEL_WIDTH = 90, 80
_MOST_LABELS = 60
_COLOURS = (ACCENT, "#d55e00", "#008060", "#a23b84", "#8a6d00", "#444444", "#2b9bd7")

# Path data from a marker's centre. Shapes and dashes tell series apart where colour is lost.
_MARKERS = (
    "m-2.8 0a2.8 2.8 0 1 0 5.6 0a2.8 2.8 0 1 0-5.6 0z",
    "m-2.5-2.5h5v5h-5z",
    "m0-3.6l3.3 5.8h-6.6z",
    "m0-3.6l3.2 3.6l-3.2 3.6l-3.2-3.6z",
    "m0 3.6l3.3-5.8h-6.6z",
)
_CROSSES = ("m-4.5-4.5l9 9m0-9l-9 9", "m-6 0h12m-6-6v12", "m0-6v12m-5.2-9l10.4 6m0-6l-10.4 6")
_SOLID = ("", "9 2 2 2", "12 3")
_DASHED = ("4 3", "1.2 2.2", "7 5")


class _Look(NamedTuple):
    colour: str
    dashes: str | None = None
    marker: str = ""
    hollow: bool = False
    cross: str = ""


def draw(plot: Plot) -> Drawing:
    across, up = _axes(plot)
    width, height = across.length, up.length
    x_ticks, y_ticks = across.ticks(), up.ticks()
    y_ticks_width = max((width_of(label, SMALL_SIZE) for _, label in y_ticks), default=0)
    left = MARGIN + 20 + y_ticks_width
    grid = [f"M{x:.1f} 0V{height:.1f}" for x, _ in x_ticks]
    grid += [f"M0 {height - y:.1f}H{width:.1f}" for y, _ in y_ticks]
    x_title = shorten(across.title(plot.x_label), width, TEXT_SIZE)
    y_title = shorten(up.title(plot.y_label), height, TEXT_SIZE)
    looks = _looks(plot.series)
    placed = [
        {n: (across.place(p[0]), height - up.place(p[1])) for n, p in enumerate(one.points) if _finite(p)}
        for one in plot.series
    ]
    legend = _legend(plot.series, looks, width + 12)
    elements = [
        f'<g transform="translate({left:.1f} {MARGIN})">',
        stroke("".join(grid), GRID, 0.5),
        rectangle(0, 0, width, height, "none", f' stroke="{RULE}" stroke-width="0.6"'),
        *(text(x, height + 10, label, SMALL_SIZE) for x, label in x_ticks),
        *(text(-5, height - y, label, SMALL_SIZE, "end") for y, label in y_ticks),
        text(width / 2, height + 23, x_title),
        text(-y_ticks_width - 14, height / 2, y_title, angle=-90),
        *(_line(list(points.values()), look) for points, look in zip(placed, looks, strict=True)),
        *_labels(plot.series, placed, looks, Space(width, height)),
        *(_markers(list(points.values()), look) for points, look in zip(placed, looks, strict=True)),
        *legend.elements,
        "</g>",
    ]
    overhang = max((x + width_of(label, SMALL_SIZE) / 2 - width for x, label in x_ticks), default=0)
    right = max(12 + legend.width if legend.elements else 0, overhang, 0)
    return Drawing(left + width + right + MARGIN, max(height + 27, legend.height) + 2 * MARGIN, elements)


def _finite(point: Point) -> bool:
    return math.isfinite(point[0]) and math.isfinite(point[1])


def _axes(plot: Plot) -> tuple[Axis, Axis]:
    points = [point for series in plot.series for point in series.points if _finite(point)]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if plot.unit and all(0 <= value <= 1 for value in xs + ys):
        # A curve along 0 or 1 must not vanish into the frame.
        return Axis(-0.06, 1.06, _SQUARE), Axis(-0.06, 1.06, _SQUARE)
    if not plot.same_scale:
        return around(xs, _WIDTH, power_for(xs)), around(ys, _HEIGHT, power_for(ys))
    power = power_for(xs + ys)
    across, up = around(xs, _WIDTH, power), around(ys, _SQUARE, power)
    per_point = max((axis.high - axis.low) / axis.length for axis in (across, up))
    return across.at_scale(per_point, _SHORTEST), up.at_scale(per_point, _SHORTEST)


def _looks(all_series: Sequence[Series]) -> list[_Look]:
    groups: dict[object, int] = {}
    drawn = dict.fromkeys(("crosses", "dashed", "line"), 0)

    def next_of(kind: str, choices: Sequence[str]) -> str:
        drawn[kind] += bool(series.name)  # Only series in the legend need telling apart.
        return choices[(drawn[kind] - bool(series.name)) % len(choices)]

    looks = []
    for position, series in enumerate(all_series):
        group = groups.setdefault(("alone", position) if series.group is None else series.group, len(groups))
        look = _Look(_COLOURS[group % len(_COLOURS)])
        if series.style in ("dots", "line-dots"):
            look = look._replace(marker=_MARKERS[group % len(_MARKERS)], hollow=group % 2 == 1)
        if series.style == "crosses":
            look = look._replace(cross=next_of("crosses", _CROSSES))
        elif series.style == "dashed":
            look = look._replace(dashes=next_of("dashed", _DASHED))
        elif series.style != "dots":
            look = look._replace(dashes=next_of("line", _SOLID))
        looks.append(look)
    return looks


def _line(points: Sequence[Point], look: _Look) -> str:
    if look.dashes is None or not points:
        return ""
    return stroke(through(*points), look.colour, 0.9 if look.dashes in _DASHED else 1.5, look.dashes)


def _markers(points: Sequence[Point], look: _Look) -> str:
    # A line that stays in one place would not show at all.
    shape = look.cross or look.marker or (_MARKERS[0] if len(set(points)) == 1 else "")
    if not shape or not points:
        return ""
    path = "".join([f"M{x:.1f} {y:.1f}{shape}" for x, y in points])
    if look.cross:
        return stroke(path, look.colour, 1.7)
    fill = "#fff" if look.hollow else look.colour
    return f'<path d="{path}" fill="{fill}" stroke="{look.colour}"/>'


def _labels(
    all_series: Sequence[Series], placed: Sequence[dict[int, Point]], looks: Sequence[_Look], space: Space
) -> list[str]:
    """The points' labels. Points that coincide share one, and a crowd of points gets none."""
    together: dict[tuple[int, int], list[str]] = {}
    for series, points in zip(all_series, placed, strict=True):
        for position, label in enumerate(series.labels):
            if label and position in points:
                x, y = points[position]
                together.setdefault((round(x), round(y)), []).append(label)
    if not 0 < len(together) <= _MOST_LABELS:
        return []
    for points, look in zip(placed, looks, strict=True):
        radius = 4.5 if look.cross else 2.2
        for x, y in points.values():
            space.take(x, y, radius, radius)
        if look.dashes is not None:
            space.take_line(list(points.values()))
    return [
        space.label(point, shorten(", ".join(labels), _LABEL_WIDTH, SMALL_SIZE))
        for point, labels in together.items()
    ]


def _legend(all_series: Sequence[Series], looks: Sequence[_Look], left: float) -> Drawing:
    elements: list[str] = []
    width = top = 0.0
    for series, look in zip(all_series, looks, strict=True):
        if lines := wrap(series.name, _LEGEND_WIDTH, SMALL_SIZE, 3):
            height = len(lines) * SMALL_SIZE * LINE_SPACING + 5
            y = top + height / 2
            elements.append(_line([(left, y), (left + 18, y)], look))
            if look.marker or look.cross:
                elements.append(_markers([(left + 9, y)], look))
            elements.append(text_lines(left + 22, y, lines, SMALL_SIZE, "start"))
            width = max(width, *(22 + width_of(line, SMALL_SIZE) for line in lines))
            top += height
    return Drawing(width, top, elements)
