"""The band of values that a correct method reaches, when any of its intermediate values are rounded.

This is interval arithmetic over the recorded expressions. After each operation, the interval grows to hold
what rounding makes of its ends. So one pass covers every choice of where to round.

Students also work the same formula in other orders. They take a logarithm through another base, and they
divide before they multiply or add, so the band allows for both.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import gmpy2

from byhand.maths.expression import Expr, Folded, Quantity, compare
from byhand.maths.numbers import ARITHMETIC, has_decimal, is_exact, is_whole
from byhand.questions.intervals import HAIR, Interval, Rounder, Unbounded, applied, hull
from byhand.trace.run import Trace
from byhand.trace.steps import Given, Step

_BASES = {"log2": 2, "log10": 10}


class Band:
    """What each step of a trace can come to. With `places` of None, nothing is rounded.

    `carried` gives, by key, the values that later steps use in place of a step or a given. `printed` is how
    many of the first steps the paper shows, and to how many places. A topic's other route is itself
    another order of working, so it needs no `regroups`.
    """

    def __init__(
        self,
        trace: Trace,
        places: int | None,
        carried: Mapping[str, Interval] | None = None,
        printed: tuple[int, int] = (0, 0),
        *,
        regroups: bool = True,
    ) -> None:
        self._trace, self._carried, self._regroups = trace, carried or {}, regroups
        self._round = None if places is None else Rounder(places)
        self._printed, self._as_printed = printed[0], Rounder(max(printed[1], 1))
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
                except Unbounded:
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
        if found[0] != found[1] or (has_moved and abs(found[0] - step.value) > abs(step.value) * HAIR):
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
            operands[:2] = [self._rounded(applied("*", operands[:2]))]
        result = applied(name, operands)
        return (
            self._regrouped(name, shapes, operands, result, self._round)
            if self._round and self._regroups
            else result
        )

    @staticmethod
    def _regrouped(
        name: str, shapes: list[Any], operands: list[Interval], result: Interval, rounded: Rounder
    ) -> Interval:
        """An operation's result, with what other orders of working it give."""
        if name in _BASES:
            for other in {"ln", "log10"} - {name}:
                logarithms = [rounded(applied(other, [side])) for side in (*operands, (_BASES[name],) * 2)]
                result = hull(result, applied("/", logarithms))
        elif name == "/" and (any(low != high for low, high in operands) or any(map(_has_product, shapes))):
            return result if rounded(result) == (result[0],) * 2 else rounded.loosened(result)
        return result

    def _leaf(self, leaf: Quantity) -> Interval:
        if leaf.key in self._used:
            return self._used[leaf.key]
        if type(leaf) is Folded:
            return self._rounded(self._unrounded(leaf.source))
        value = leaf.value
        if value is None:
            raise Unbounded
        is_recurring = type(leaf) is Given and is_exact(value) and not has_decimal(value)
        return self._rounded((value, value)) if is_recurring else (value, value)


def _has_product(shape: Any) -> bool:
    return shape is not None and (shape[0] in "*^" or any(map(_has_product, shape[1:])))
