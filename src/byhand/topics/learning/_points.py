"""What the topics about points share: their axes, scatters and draws."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from byhand.author import Draw, Expr, Plot, Series, as_float

Point: TypeAlias = list[Expr]

AXES = ("x", "y", "z", "w")
HOW_TO_TYPE = "Put a semicolon between points: 1,2;3,4 in a plane, or 1;2;3 on a line."


def scatter(
    caption: str, alt: str, points: list[Point], groups: Sequence[str], marks: Series, *lines: Series
) -> Plot:
    """Numbered points in a plane, with a marker for each group."""
    members: dict[str, list[int]] = {group: [] for group in sorted(set(groups))}
    for i, group in enumerate(groups):
        members[group].append(i)
    dots = [
        Series(group, plotted([points[i] for i in places]), labels=tuple(str(i + 1) for i in places))
        for group, places in members.items()
    ]
    return Plot(caption, alt, "x", "y", (*dots, marks, *lines), same_scale=True)


def plotted(points: Sequence[Point]) -> tuple[tuple[float, float], ...]:
    return tuple((as_float(x.value), as_float(y.value)) for x, y in points)


def draw_points(draw: Draw, count: int, dimensions: int) -> list[list[Any]]:
    """Different points with small whole coordinates, unless the points are fixed."""
    if "points" in draw.fixed or dimensions != 2:  # the stories are about small counts in a plane
        draw.setting = 0
    if "points" in draw.fixed:
        return list(draw.fixed["points"])
    largest = max(draw.level(8, 10, 15), count if dimensions == 1 else count // 4)
    points: dict[tuple[Any, ...], None] = {}
    while len(points) < count:
        points[tuple(draw.vector(dimensions, 0, largest))] = None
    return [list(point) for point in points]
