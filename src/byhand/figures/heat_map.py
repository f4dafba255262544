"""A matrix shaded by value."""

import math

from byhand.figures.drawing import MARGIN, RULE, TEXT_SIZE, Drawing, rectangle, text
from byhand.figures.kinds import HeatMap
from byhand.figures.lettering import number, shorten, width_of

_GRID_WIDTH, _LARGEST_CELL, _LABEL_WIDTH = 330, 42, 90
_TITLE_ROOM = 16
_PALEST, _DARKEST = (247, 251, 255), (8, 64, 129)


def draw(heat_map: HeatMap) -> Drawing:
    rows, columns = max(1, len(heat_map.rows)), max(1, len(heat_map.columns))
    values = {value for row in heat_map.values for value in row if math.isfinite(value)}
    shown = {value: number(value, 3 if columns <= 8 else 2) for value in values}
    widest_ems = max((width_of(words, 1) for words in shown.values()), default=1)
    roomy = max(_LARGEST_CELL, widest_ems * TEXT_SIZE + 8)
    cell_width = round(max(min(roomy, _GRID_WIDTH / columns), 14))
    cell_height = round(max(min(cell_width * 0.75, _GRID_WIDTH / rows), 12))
    label_size = min(TEXT_SIZE, cell_height * 0.7)
    value_size = min(label_size, (cell_width - 2) / widest_ems)
    width, height = columns * cell_width, rows * cell_height

    row_labels = [shorten(label, _LABEL_WIDTH, label_size) for label in heat_map.rows]
    column_labels = [shorten(label, _LABEL_WIDTH, label_size) for label in heat_map.columns]
    row_room = max((width_of(label, label_size) for label in row_labels), default=0) + 5
    widest_column = max((width_of(label, label_size) for label in column_labels), default=0)
    turned = widest_column > cell_width - 2
    column_room = (widest_column if turned else label_size) + 5

    # A title longer than a small grid overhangs it on both sides.
    column_title = shorten(heat_map.column_title, max(width, 160), TEXT_SIZE)
    row_title = shorten(heat_map.row_title, max(height, 160), TEXT_SIZE)
    beside = max(0, width_of(column_title, TEXT_SIZE) * 1.1 - width) / 2
    below = max(0, width_of(row_title, TEXT_SIZE) * 1.1 - height) / 2
    left = MARGIN + max(_TITLE_ROOM + row_room, beside)
    top = MARGIN + max(_TITLE_ROOM + column_room, below)

    elements = [
        text(left + width / 2, top - column_room - 10, column_title, bold=True),
        text(left - row_room - 10, top + height / 2, row_title, angle=-90, bold=True),
    ]
    for row, label in enumerate(row_labels):
        elements.append(text(left - 5, top + (row + 0.5) * cell_height, label, label_size, "end"))
    for column, label in enumerate(column_labels):
        x = left + (column + 0.5) * cell_width
        if turned:
            elements.append(text(x, top - 4, label, label_size, "start", angle=-90))
        else:
            elements.append(text(x, top - 3 - label_size / 2, label, label_size))

    # Halved, so that the range of the largest floats does not overflow.
    low, high = min([0, *values]) / 2, max([0, *values]) / 2
    paints = {value: _paint((value / 2 - low) / (high - low or 1)) for value in values}
    for row, row_values in enumerate(heat_map.values):
        for column, value in enumerate(row_values):
            x, y = left + column * cell_width, top + row * cell_height
            shade, ink = paints.get(value, ("#fff", "#000"))
            elements += (
                rectangle(x, y, cell_width, cell_height, shade, ' stroke="#fff" stroke-width="0.6"'),
                text(x + cell_width / 2, y + cell_height / 2, shown.get(value, "–"), value_size, fill=ink),
            )
    elements.append(rectangle(left, top, width, height, "none", f' stroke="{RULE}" stroke-width="0.6"'))
    return Drawing(left + width + beside + MARGIN, top + height + below + MARGIN, elements)


def _paint(depth: float) -> tuple[str, str]:
    """A cell's colour, and the ink that shows on it."""
    channels = (round(pale + (dark - pale) * depth) for pale, dark in zip(_PALEST, _DARKEST, strict=True))
    return f"#{bytes(channels).hex()}", "#fff" if depth > 0.68 else "#000"
