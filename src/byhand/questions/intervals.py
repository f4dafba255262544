"""Interval arithmetic, with rounding. It must run under the `ARITHMETIC` context."""

from typing import TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq

from byhand.maths.numbers import ARITHMETIC, SMALL, Value
from byhand.maths.operators import OPERATORS

Interval: TypeAlias = tuple[Value, Value]

HAIR = mpfr(2) ** -150  # of a last place; what is nearer than this to a decimal is that decimal
_ONE_MORE_PLACE = mpq(1, 20)  # of a last place; how far keeping more places than asked can move a value
_RISING = frozenset(("+", "min", "max"))


class Unbounded(Exception):
    """Rounding can make a value undefined, as when a denominator becomes 0."""


def hull(first: Interval, second: Interval) -> Interval:
    """The least interval that holds both."""
    return min(first[0], second[0]), max(first[1], second[1])


class Rounder:
    """Widens an interval by rounding to so many places, or to as many figures where little would be left."""

    def __init__(self, places: int) -> None:
        self._places, self._scale = places, mpfr(10**places, context=ARITHMETIC)
        self._least = min(SMALL, mpq(10, 10**places))

    def __call__(self, interval: Interval) -> Interval:
        low, high = interval
        return -self._raised(-low), self._raised(high)

    def loosened(self, interval: Interval) -> Interval:
        """An interval with a last place more each side. Above 1 that grows, as a factor's error does."""
        low, high = interval
        size = max(abs(low), abs(high))
        is_small = 0 < size < SMALL
        unit = (gmpy2.exp10(1 + gmpy2.floor(gmpy2.log10(size))) if is_small else max(1, size)) / self._scale
        return low - unit, high + unit

    def _raised(self, value: Value) -> Value:
        if not value or not gmpy2.is_finite(value):
            return value
        scale = self._scale
        if abs(value) < self._least:
            scale *= gmpy2.exp10(-1 - gmpy2.floor(gmpy2.log10(abs(value))))
        scaled = value * scale
        nearest = gmpy2.rint(scaled + HAIR)
        return value if abs(nearest - scaled) < HAIR else max(nearest, scaled + _ONE_MORE_PLACE) / scale


def applied(name: str, operands: list[Interval]) -> Interval:
    """All that an operator makes of operands in these intervals."""
    evaluate = OPERATORS[name].evaluate
    if name in _RISING:
        lows, highs = zip(*operands, strict=True)
        return evaluate(*lows), evaluate(*highs)
    (low, high), *others = operands
    firsts = (low,) if low == high else (low, 0, high) if low < 0 < high else (low, high)
    corners: list[Value]
    if not others:
        corners = list(map(evaluate, firsts))
    else:
        ((least, most),) = others
        if name == "/" and least <= 0 <= most:
            raise Unbounded
        corners = [evaluate(a, b) for a in firsts for b in ((least,) if least == most else (least, most))]
    if any(corner is None for corner in corners):
        raise Unbounded
    return min(corners), max(corners)
