"""What the topics about points share: their symbols, distances, scatters and draws."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from byhand.author import Draw, Expr, Plot, Series, as_float, renamed, sub, total

Point: TypeAlias = list[Expr]

HOW_TO_TYPE = "Put a semicolon between points: 1,2;3,4 in a plane, or 1;2;3 on a line."


def axes(point: Sequence[object]) -> list[Any]:
    """What the coordinates are called: x, y and z while those last, and otherwise 1, 2, 3 and so on."""
    return list("xyz"[: len(point)]) if len(point) <= 3 else list(range(1, len(point) + 1))


def coordinate(symbol: str, axis: str | int) -> str:
    """The symbol for one coordinate of the point with this symbol: q_x, or c_{2,x}."""
    return sub(symbol, axis) if isinstance(axis, int) else sub(symbol, 0).removesuffix("0}") + axis + "}"


def named(point: Point, symbol: str) -> Point:
    """A given point, with the axes in its subscripts."""
    return [renamed(x, coordinate(symbol, axis)) for x, axis in zip(point, axes(point), strict=True)]


def each_named(points: list[Point], symbol: str) -> list[Point]:
    """The same for several, counted from 1."""
    return [named(point, sub(symbol, i)) for i, point in enumerate(points, 1)]


def values(point: Point) -> list[Any]:
    return [x.value for x in point]


def gaps(point: Point, other: Point) -> list[Expr]:
    return [a - b for a, b in zip(point, other, strict=True)]


def squared_distance(point: Point, other: Point) -> Expr:
    return total(gap**2 for gap in gaps(point, other))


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
