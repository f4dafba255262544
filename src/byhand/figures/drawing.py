"""What the drawings of all kinds share: colours, and the SVG elements. Lengths are points, y runs down."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from byhand.figures.lettering import escape

Point: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]

TEXT_SIZE, SMALL_SIZE = 10, 8.5
LINE_SPACING = 1.15
MARGIN = 7

INK, RULE, GRID = "#1a1a1a", "#666666", "#e4e4e4"
ACCENT, TINT = "#0b5394", "#dbe9f6"


class Drawing(NamedTuple):
    width: float
    height: float
    elements: list[str]


def text(
    x: float,
    y: float,
    words: str,
    size: float = TEXT_SIZE,
    anchor: Anchor = "middle",
    *,
    fill: str = INK,
    angle: float = 0,
    bold: bool = False,
) -> str:
    """One line of text, centred vertically on `y` and turned about (x, y)."""
    if not words:
        return ""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.32:.1f}"'
        + (f' font-size="{size:.3g}"' if size != TEXT_SIZE else "")
        + (f' text-anchor="{anchor}"' if anchor != "middle" else "")
        + (f' fill="{fill}"' if fill != INK else "")
        + (f' transform="rotate({angle} {x:.1f} {y:.1f})"' if angle else "")
        + (' font-weight="bold"' if bold else "")
        + f">{escape(words)}</text>"
    )


def text_lines(x: float, y: float, lines: Sequence[str], size: float, anchor: Anchor = "middle") -> str:
    """Several lines, centred vertically on `y`."""
    step = size * LINE_SPACING
    top = y - step * (len(lines) - 1) / 2
    return "".join(text(x, top + step * row, words, size, anchor) for row, words in enumerate(lines))


def through(*points: Point) -> str:
    """Path data for straight lines through the points."""
    return "M" + " ".join([f"{x:.1f} {y:.1f}" for x, y in points])


def stroke(path: str, colour: str, width: float, dashes: str = "") -> str:
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashed}/>' if path else ""


def rectangle(x: float, y: float, width: float, height: float, fill: str, attributes: str = "") -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}"{attributes}/>'
    )
