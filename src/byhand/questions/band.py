"""The band of values that a correct method reaches, when any of its intermediate values are rounded.

This is interval arithmetic over the recorded expressions. After each operation, the interval grows to hold
what rounding makes of its ends. So one pass covers every choice of where to round.
"""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq

from byhand.maths.expression import Expr, Folded, Quantity, compare
from byhand.maths.numbers import ARITHMETIC, SMALL, Value, has_decimal, is_exact, is_whole
from byhand.maths.operators import OPERATORS
from byhand.trace.run import Trace
from byhand.trace.steps import Given, Step

Interval: TypeAlias = tuple[Value, Value]

_HAIR = mpfr(2) ** -150  # of a last place; what is nearer than this to a decimal is that decimal
_ONE_MORE_PLACE = mpq(1, 20)  # of a last place; how far keeping more places than asked can move a value
_RISING = frozenset(("+", "min", "max"))


class _Unbounded(Exception):
    """Rounding can make a value undefined, as when a denominator becomes 0."""


def hull(first: Interval, second: Interval) -> Interval:
    """The least interval that holds both."""
    return min(first[0], second[0]), max(first[1], second[1])


class _Rounder:
    """Widens an interval by rounding to so many places, or to as many figures where little would be left."""

    def __init__(self, places: int) -> None:
        self._places, self._scale = places, mpfr(10**places, context=ARITHMETIC)
        self._least = min(SMALL, mpq(10, 10**places))

    def __call__(self, interval: Interval) -> Interval:
        low, high = interval
        return -self._raised(-low), self._raised(high)

    def _raised(self, value: Value) -> Value:
        if not value or not gmpy2.is_finite(value):
            return value
        scale = self._scale
        if abs(value) < self._least:
            scale *= gmpy2.exp10(-1 - gmpy2.floor(gmpy2.log10(abs(value))))
        scaled = value * scale
        nearest = gmpy2.rint(scaled + _HAIR)
        return value if abs(nearest - scaled) < _HAIR else max(nearest, scaled + _ONE_MORE_PLACE) / scale


def _applied(name: str, operands: list[Interval]) -> Interval:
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
            raise _Unbounded
        corners = [evaluate(a, b) for a in firsts for b in ((least,) if least == most else (least, most))]
    if any(corner is None for corner in corners):
        raise _Unbounded
    return min(corners), max(corners)


class Band:
    """What each step of a trace can come to. With `places` of None, nothing is rounded.

    `carried` gives, by key, the values that later steps use in place of a step or a given. `printed` is how
    many of the first steps the paper shows, and to how many places.
    """

    def __init__(
        self,
        trace: Trace,
        places: int | None,
        carried: Mapping[str, Interval] | None = None,
        printed: tuple[int, int] = (0, 0),
    ) -> None:
        self._trace, self._carried = trace, carried or {}
        self._round = None if places is None else _Rounder(places)
        self._printed, self._as_printed = printed[0], _Rounder(max(printed[1], 1))
        self._done = 0
        # Both hold only the steps that can differ from their recorded values.
        self._found: dict[str, Interval] = {}
        self._used: dict[str, Interval] = dict(self._carried)
        self._is_steady = True

    def of(self, quantity: Quantity) -> Interval | None:
        """What a step comes to before it is itself rounded, or None if only its recorded value."""
        self._work_up_to(self._trace.positions.get(quantity.key, -1) + 1)
        return self._found.get(quantity.key)

    def is_steady_up_to(self, position: int) -> bool:
        """Whether no rounding can change a choice or make a value undefined, up to the step at a position."""
        self._work_up_to(position + 1)
        return self._is_steady

    def _work_up_to(self, count: int) -> None:
        if count <= self._done:
            return
        with gmpy2.context(ARITHMETIC):
            for position in range(self._done, count):
                step = self._trace.work.steps[position]
                try:
                    self._work(step, is_printed=position < self._printed)
                except _Unbounded:
                    self._is_steady = False
        self._done = count

    def _work(self, step: Step, *, is_printed: bool) -> None:
        expr = step.expr
        if expr is None or step.value is None or step.convention:
            return
        has_moved = self._has_moved(expr)
        if not has_moved and (self._round is None or is_whole(step.value)):
            return
        if step.candidates and step.label is not None:
            self._weigh(step.candidates[step.label], step)
            return
        if expr.shape is None and (source := expr.leaves[0]).key and source.key not in self._carried:
            found = self._found.get(source.key, (step.value, step.value))  # a copy is not rounded twice
        else:
            found = self._unrounded(expr)
        if step.via is not None and not compare(step.via, expr):  # a slip replaces the expression alone
            found = hull(found, self._unrounded(step.via))
        if found[0] != found[1] or (has_moved and abs(found[0] - step.value) > abs(step.value) * _HAIR):
            self._found[step.key] = found
        used = self._rounded(found)
        if is_printed:
            used = hull(used, self._as_printed((step.value, step.value)))
        if step.key not in self._carried and (used[0] != used[1] or step.key in self._found):
            self._used[step.key] = used

    def _has_moved(self, expr: Expr) -> bool:
        used = self._used
        return any(
            self._has_moved(leaf.source) if type(leaf) is Folded else leaf.key in used for leaf in expr.leaves
        )

    def _weigh(self, winner: Expr, step: Step) -> None:
        """A choice is unsteady if rounding can take another candidate level with the winner."""
        low, high = self._rounded(self._unrounded(winner))
        for label, rival in (step.candidates or {}).items():
            if rival is not winner:
                least, most = self._rounded(self._unrounded(rival))
                is_exact_tie = label in step.tied and low == high == least == most
                self._is_steady &= is_exact_tie or most < low or high < least

    def _rounded(self, interval: Interval) -> Interval:
        return self._round(interval) if self._round else interval

    def _unrounded(self, expr: Expr) -> Interval:
        leaves = iter(expr.leaves)
        return self._leaf(next(leaves)) if expr.shape is None else self._node(expr.shape, leaves)

    def _node(self, shape: Any, leaves: Iterator[Quantity]) -> Interval:
        name, *shapes = shape
        operands = [
            self._leaf(next(leaves)) if one is None else self._rounded(self._node(one, leaves))
            for one in shapes
        ]
        while name == "*" and len(operands) > 2:  # a long product is worked a factor at a time
            operands[:2] = [self._rounded(_applied("*", operands[:2]))]
        return _applied(name, operands)

    def _leaf(self, leaf: Quantity) -> Interval:
        if leaf.key in self._used:
            return self._used[leaf.key]
        if type(leaf) is Folded:
            return self._rounded(self._unrounded(leaf.source))
        value = leaf.value
        if value is None:
            raise _Unbounded
        is_recurring = type(leaf) is Given and is_exact(value) and not has_decimal(value)
        return self._rounded((value, value)) if is_recurring else (value, value)
