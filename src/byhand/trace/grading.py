"""The one rule for what is right, shared by marking, multiple choice, the site and the exports.

An answer is right if it agrees with the exact value at the places asked for, or with what carrying correctly
rounded earlier answers gives, by any of the topic's equivalent routes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from msgspec import Struct, structs

from byhand.errors import TopicError
from byhand.inputs.values import Label, identity
from byhand.maths.expression import named_leaves
from byhand.maths.numbers import Value, from_decimal, is_whole, last_place, rounded
from byhand.trace.drawing import slipped
from byhand.trace.problem import Problem
from byhand.trace.run import Target, Trace, run
from byhand.trace.solution import shown

Answer: TypeAlias = Value | Label | None  # None stands for `undefined`

LONGEST_CHAIN = 4  # of answers, each worked from the rounded one before it


class Range(Struct, frozen=True, gc=False):
    """The numbers from `low` to `high`, which are exact decimals. An open end is itself left out."""

    low: Value
    high: Value
    low_open: bool = False
    high_open: bool = False

    def __contains__(self, value: Value) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        return bool(above and (value < self.high if self.high_open else value <= self.high))

    def precedes(self, other: "Range") -> bool:
        """Whether every number in this range is below every number in the other."""
        return bool(self.high < other.low or (self.high == other.low and (self.high_open or other.low_open)))


class Agreeing(Struct, frozen=True):
    """The answers that count as one result: a label, numbers in some ranges or, with neither, `undefined`.

    `shown` is the result as a key holds it, and `value` is its exact number. The ranges ascend.
    """

    shown: str
    label: Label | None = None
    ranges: tuple[Range, ...] = ()
    value: Value | None = None

    def accepts(self, answer: Answer) -> bool:
        """Whether an answer, from `read_number` or `read_label` as the part needs, is this result."""
        if answer is None:
            return self.label is None and not self.ranges
        if self.label is not None:
            return identity(answer) == identity(self.label)
        return not isinstance(answer, str) and any(answer in numbers for numbers in self.ranges)

    def overlaps(self, other: "Agreeing") -> bool:
        """Whether some answer would count as both."""
        if not self.ranges:
            return other.accepts(self.label)
        return any(not (a.precedes(b) or b.precedes(a)) for a in self.ranges for b in other.ranges)


class Rule(Struct, frozen=True):
    """What is right for one part, and what each slip that changes it gives. Two slips may give the same."""

    part: Target
    right: Agreeing
    slips: dict[str, Agreeing]


def rules(trace: Trace, parts: Sequence[Target], places: int, *, slips: bool = False) -> list[Rule]:
    """The rule for each of the parts that are asked. Slips are tried only if they are wanted."""
    carrying = list(_with_rounding(trace, parts, places))
    mistaken = {
        name: other.targets()
        for name in (trace.slips if slips else ())
        if (other := slipped(trace.problem, name))
    }
    found = []
    for part in parts:
        right = target(part, places)
        name, value, label = part.name, part.value, part.label
        others = {other[name].value for other in carrying if name in other} - {None, value}
        # Rounding excuses other digits. It never excuses another label, `undefined`, or 0 for a small value.
        if right.ranges and others:
            excused = [near for other in others for near in _number(other, places).ranges if 0 not in near]
            right = structs.replace(right, ranges=_merged((*right.ranges, *excused)))
        wrong = {
            slip: gives
            for slip, other in mistaken.items()
            if (made := other.get(name)) and (made.value != value or made.label != label)
            if not (gives := target(made, places)).overlaps(right)
        }
        found.append(Rule(part, right, wrong))
    return found


def target(part: Target, places: int) -> Agreeing:
    """The answers that agree with this one result at so many places."""
    value = part.value
    return Agreeing(shown(part.quantity, places), part.label) if value is None else _number(value, places)


@lru_cache(maxsize=8192, typed=True)
def _number(value: Value, places: int) -> Agreeing:
    decimal = rounded(value, places)
    return Agreeing(decimal, None, (_around(value, places, decimal),), value)


def routes(problem: Problem) -> list[Problem]:
    """The problem by each of its topic's equivalent routes."""
    choices = {name: rule.options for name, rule in problem.topic.conventions.items() if rule.route}
    return [
        structs.replace(problem, conventions=problem.conventions | dict(zip(choices, options, strict=True)))
        for options in product(*choices.values())
    ]


def reworked(problem: Problem, carried: Mapping[str, Value | Label], slip: str | None = None) -> Trace | None:
    """The working that follows from values carried for some steps' keys, unless they lead nowhere."""
    try:
        return run(problem, slip=slip, carried=carried)
    except (ArithmeticError, LookupError, TypeError, ValueError, TopicError):
        return None  # a solver expects only its own values


def _with_rounding(trace: Trace, asked: Sequence[Target], places: int) -> Iterator[dict[str, Target]]:
    """The answers of a student who rounds and carries the parts asked for, or all the topic's answers."""
    every = trace.targets()
    for names in {frozenset(part.name for part in asked), frozenset(every)}:
        first = _rounded_away(every, names, places)
        for problem in routes(trace.problem) if first else ():
            if problem.conventions == trace.problem.conventions and not _uses_any(trace, first):
                continue
            carried = first
            for _ in range(LONGEST_CHAIN):
                if (other := reworked(problem, carried)) is None:
                    break
                parts = other.targets()
                yield parts
                before, carried = carried, _rounded_away(parts, names, places)
                if carried == before:
                    break


def _uses_any(trace: Trace, keys: Mapping[str, Value]) -> bool:
    exprs = (step.expr for step in trace.work.steps if step.expr is not None)
    return any(quantity.key in keys for expr in exprs for quantity in named_leaves(expr))


def _rounded_away(parts: Mapping[str, Target], names: frozenset[str], places: int) -> dict[str, Value]:
    """The named answers that rounding changes, by their steps' keys. Nobody carries one that becomes 0."""
    return {
        part.quantity.key: near
        for name, part in parts.items()
        if name in names and (value := part.value) and (near := _nearest(value, places)) and near != value
    }


@lru_cache(maxsize=4096, typed=True)
def _nearest(value: Value, places: int) -> Value:
    return from_decimal(rounded(value, places))


def _around(value: Value, places: int, decimal: str) -> Range:
    """The numbers that round as this value does. A whole number stands alone, and so does 0."""
    if is_whole(value) or not value:
        return Range(int(value), int(value))
    size, inner, outer = _bounds(decimal.lstrip("-"))
    # 0.71499 is 0.71 to two places, and one who gives three writes 0.715.
    outer_open = abs(_nearest(value, places + 1)) != outer
    if not size:
        return Range(-outer, outer, outer_open or value > 0, outer_open or value < 0)
    return Range(inner, outer, False, outer_open) if value > 0 else Range(-outer, -inner, outer_open, False)


@lru_cache(maxsize=4096)
def _bounds(decimal: str) -> tuple[Value, Value, Value]:
    size, half = from_decimal(decimal), last_place(decimal) / 2
    finer_below = "e" in decimal and decimal.partition("e")[0].rstrip("0.") == "1"  # 9.999e-5, then 1.000e-4
    return size, size - (half / 10 if finer_below else half), size + half


def _merged(ranges: Iterable[Range]) -> tuple[Range, ...]:
    first, *rest = sorted(ranges, key=lambda numbers: (numbers.low, numbers.low_open))
    merged = [first]
    for numbers in rest:
        last = merged[-1]
        if last.high < numbers.low or (last.high == numbers.low and last.high_open and numbers.low_open):
            merged.append(numbers)
        elif (numbers.high, not numbers.high_open) > (last.high, not last.high_open):
            merged[-1] = Range(last.low, numbers.high, last.low_open, numbers.high_open)
    return tuple(merged)
