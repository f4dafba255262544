"""Axes with round ticks, for values of any size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from byhand.figures.drawing import SMALL_SIZE
from byhand.figures.lettering import width_of

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TICK_SPACING = 26


class Axis(NamedTuple):
    """The range `low` to `high`, in units of 10^`power`, drawn `length` points long."""

    low: float
    high: float
    length: float
    power: int = 0

    def place(self, value: float) -> float:
        """How far along the axis a value lies."""
        return (value / 10.0**self.power - self.low) / (self.high - self.low) * self.length

    def title(self, words: str) -> str:
        return f"{words} (× 10{str(self.power).translate(_SUPERSCRIPTS)})" if self.power else words

    def ticks(self, *, whole: bool = False) -> list[tuple[float, str]]:
        """The place and label of each tick: multiples of 1, 2 or 5, as close as their labels allow."""
        per_unit = self.length / (self.high - self.low)
        least = max(_TICK_SPACING / per_unit, 1 if whole and not self.power else 0)
        exponent = math.floor(math.log10(least))
        for factor, shift in ((1, 0), (2, 0), (5, 0), (1, 1), (2, 1), (5, 1)):
            step, places = factor * 10.0 ** (exponent + shift), max(0, -exponent - shift)
            widest = width_of(f"{-max(abs(self.low), abs(self.high)):.{places}f}", SMALL_SIZE)
            if step >= least and step * per_unit >= widest + 6:
                break
        multiples = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [
            ((n * step - self.low) * per_unit, f"{n * step:.{places}f}".replace("-", "−")) for n in multiples
        ]

    def at_scale(self, per_point: float, shortest: float) -> "Axis":
        """This axis about the same middle, with a point standing for `per_point` units."""
        length = max(shortest, (self.high - self.low) / per_point)
        middle, half = (self.low + self.high) / 2, length * per_point / 2
        return Axis(middle - half, middle + half, length, self.power)


def power_for(values: Sequence[float]) -> int:
    """The power of ten to take out of the tick labels: none for everyday sizes."""
    largest = max(map(abs, values), default=0)
    return 0 if largest == 0 or 1e-3 <= largest < 1e6 else max(-300, math.floor(math.log10(largest)))


def around(values: Sequence[float], length: float, power: int) -> Axis:
    """An axis that holds the values with room to spare."""
    low, high = min(values, default=0) / 10.0**power, max(values, default=1) / 10.0**power
    size = max(abs(low), abs(high))
    all_equal = high - low <= 1e-9 * max(size, 1e-3)
    room = (size / 2 if size >= 1e-3 else 1) if all_equal else (high - low) / 10
    return Axis(low - room, high + room, length, power)
