"""Placing the labels of points where they cover nothing."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from byhand.figures.drawing import RULE, SMALL_SIZE, Point, stroke, text, through
from byhand.figures.lettering import width_of

_DIRECTIONS = ((1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
_NEAR, _FAR = (4, 7), (14, 24)
_BAND = 2


class Space:
    """The taken parts of a plot's area: for each thin horizontal band, one bit a point."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._taken: defaultdict[int, int] = defaultdict(int)

    def take(self, x: float, y: float, half_width: float, half_height: float) -> None:
        bands, bits = _cover(x, y, half_width, half_height)
        for band in bands:
            self._taken[band] |= bits

    def take_line(self, points: Sequence[Point]) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            pieces = 1 + int(min(abs(x1 - x0), abs(y1 - y0)) / 3)
            dx, dy = (x1 - x0) / pieces, (y1 - y0) / pieces
            for piece in range(pieces):
                self.take(x0 + dx * (piece + 0.5), y0 + dy * (piece + 0.5), abs(dx) / 2, abs(dy) / 2)

    def label(self, point: Point, words: str) -> str:
        """A label beside the point, else further off with a leader line; nothing if there is no room."""
        half_width, half_height = width_of(words, SMALL_SIZE) / 2 + 0.5, SMALL_SIZE / 2
        for distance in _NEAR + _FAR:
            for across, down in _DIRECTIONS:
                corner = point[0] + across * distance, point[1] + down * distance
                x, y = corner[0] + across * half_width, corner[1] + down * half_height
                if self._is_free(x, y, half_width, half_height):
                    self.take(x, y, half_width, half_height)
                    if distance in _NEAR:
                        return text(x, y, words, SMALL_SIZE)
                    self.take_line((point, corner))
                    return stroke(through(point, corner), RULE, 0.4) + text(x, y, words, SMALL_SIZE)
        return ""

    def _is_free(self, x: float, y: float, half_width: float, half_height: float) -> bool:
        if not (half_width < x < self._width - half_width and half_height < y < self._height - half_height):
            return False
        bands, bits = _cover(x, y, half_width, half_height)
        return not any(self._taken[band] & bits for band in bands)


def _cover(x: float, y: float, half_width: float, half_height: float) -> tuple[range, int]:
    bands = range(int((y - half_height) / _BAND), int((y + half_height) / _BAND) + 1)
    return bands, ((2 << math.ceil(2 * half_width)) - 1) << max(0, int(x - half_width))
