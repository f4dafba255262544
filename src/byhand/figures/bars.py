"""Bar charts, across the page or upright."""

import math

from byhand.figures.axes import Axis, power_for
from byhand.figures.drawing import (
    GRID,
    LINE_SPACING,
    MARGIN,
    RULE,
    SMALL_SIZE,
    TEXT_SIZE,
    Drawing,
    rectangle,
    stroke,
    text,
    text_lines,
    through,
)
from byhand.figures.kinds import Bars
from byhand.figures.lettering import number, shorten, width_of, wrap

_FILL = "#5b8fc0"
_LENGTH, _THICKNESS, _LABEL_WIDTH = 170, 10, 170
_UPRIGHT_HEIGHT, _UPRIGHT_WIDTH, _WIDEST_SLOT = 120, 340, 44


def draw(bars: Bars) -> Drawing:
    values = [max(0, value) if math.isfinite(value) else 0 for value in bars.values]
    texts = [shorten(words, 70, SMALL_SIZE) for words in bars.texts] or [
        number(value) if math.isfinite(value) else "–" for value in bars.values
    ]
    power = power_for([bars.maximum, *values])
    high = max([bars.maximum, *values]) / 10.0**power or 1
    axis = Axis(0, high, _UPRIGHT_HEIGHT if bars.upright else _LENGTH, power)
    ticks = axis.ticks(whole=not bars.maximum and all(value % 1 == 0 for value in values))
    lengths = [axis.place(value) for value in values]
    return (_upright if bars.upright else _across)(bars, axis, ticks, lengths, texts)


def _across(
    bars: Bars, axis: Axis, ticks: list[tuple[float, str]], lengths: list[float], texts: list[str]
) -> Drawing:
    labels = [wrap(label, _LABEL_WIDTH, SMALL_SIZE, 4) for label in bars.labels]
    title = shorten(bars.label_title, _LABEL_WIDTH, SMALL_SIZE)
    widths = [width_of(line, SMALL_SIZE) for lines in labels for line in lines]
    left = MARGIN + 5 + max([width_of(title, SMALL_SIZE) * 1.1, *widths])
    top = bottom = MARGIN + (12.0 if title else 0)
    elements = [text(left - 5, MARGIN + 4, title, SMALL_SIZE, "end", bold=True)]
    for lines, length, words in zip(labels, lengths, texts, strict=True):
        slot = max(1, len(lines)) * SMALL_SIZE * LINE_SPACING + 6
        y = bottom + slot / 2
        elements += (
            text_lines(left - 5, y, lines, SMALL_SIZE, "end"),
            rectangle(left, y - _THICKNESS / 2, length, _THICKNESS, _FILL),
            text(left + length + 3, y, words, SMALL_SIZE, "start"),
        )
        bottom += slot
    elements = [
        stroke("".join(through((left + x, top), (left + x, bottom)) for x, _ in ticks), GRID, 0.5),
        *elements,
        stroke(through((left, top), (left, bottom), (left + _LENGTH, bottom)), RULE, 0.6),
        *(text(left + x, bottom + 8, label, SMALL_SIZE) for x, label in ticks),
        text(left + _LENGTH / 2, bottom + 22, shorten(axis.title(bars.value_title), _LENGTH, TEXT_SIZE)),
    ]
    right = 3 + max([12, *(width_of(words, SMALL_SIZE) for words in texts)])
    return Drawing(left + _LENGTH + right + MARGIN, bottom + 27 + MARGIN, elements)


def _upright(
    bars: Bars, axis: Axis, ticks: list[tuple[float, str]], lengths: list[float], texts: list[str]
) -> Drawing:
    count = max(1, len(lengths))
    slot = min(max(_WIDEST_SLOT, _LENGTH / count), _UPRIGHT_WIDTH / count)
    width, bottom = slot * count, MARGIN + 12 + _UPRIGHT_HEIGHT
    left = MARGIN + 20 + max(width_of(label, SMALL_SIZE) for _, label in ticks)
    labels = [shorten(label, 90, SMALL_SIZE) for label in bars.labels]
    widest = max((width_of(label, SMALL_SIZE) for label in labels), default=0)
    turned = widest > slot - 2
    every = math.ceil(SMALL_SIZE / slot) if turned else 1
    room_for_texts = all(width_of(words, SMALL_SIZE) <= slot for words in texts)
    elements = [
        stroke("".join(through((left, bottom - y), (left + width, bottom - y)) for y, _ in ticks), GRID, 0.5),
        *(text(left - 4, bottom - y, label, SMALL_SIZE, "end") for y, label in ticks),
    ]
    for position, (label, length, words) in enumerate(zip(labels, lengths, texts, strict=True)):
        x = left + (position + 0.5) * slot
        elements.append(rectangle(x - slot * 0.44, bottom - length, slot * 0.88, length, _FILL))
        if room_for_texts:
            elements.append(text(x, bottom - length - 6, words, SMALL_SIZE))
        if not turned:
            elements.append(text(x, bottom + 8, label, SMALL_SIZE))
        elif position % every == 0:
            elements.append(text(x, bottom + 4, label, SMALL_SIZE, "end", angle=-90))
    title_y = bottom + 13 + (widest if turned else SMALL_SIZE)
    value_title = shorten(axis.title(bars.value_title), _UPRIGHT_HEIGHT + 24, TEXT_SIZE)
    elements += (
        stroke(through((left, MARGIN), (left, bottom), (left + width, bottom)), RULE, 0.6),
        text(left + width / 2, title_y, shorten(bars.label_title, width, TEXT_SIZE)),
        text(MARGIN + 5, bottom - _UPRIGHT_HEIGHT / 2, value_title, angle=-90),
    )
    return Drawing(left + width + MARGIN, title_y + 5 + MARGIN, elements)
