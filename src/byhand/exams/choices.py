"""The options of a multiple-choice question.

The right option's rank by size is drawn first. Slips fill the places on either side of it, and the places
that are left go to what a miscopied number gives, so that all the options look alike.
"""

from collections.abc import Iterator
from itertools import chain, islice
from string import ascii_uppercase
from typing import NamedTuple

from gmpy2 import mpq
from msgspec import structs

from byhand.exams.record import Option
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.inputs.values import Label, identity
from byhand.maths.expression import Quantity
from byhand.maths.numbers import (
    Value,
    as_decimal,
    fraction,
    from_decimal,
    is_whole,
    last_place,
    rounded,
    trimmed,
)
from byhand.trace.chance import Chance
from byhand.trace.grading import Rule, reworked
from byhand.trace.run import Target, Trace
from byhand.trace.steps import Given, Step

MISCOPIES = 24  # tried before numbers are simply made up
APART = 3  # units in the last place between any two options, so that no near miss hits one
FILLERS_APART = mpq(1, 200)  # as a share of their size

_Wrong = tuple[str, str | None]  # as printed, with its slip


class Choices(NamedTuple):
    """The options, the right one's letter and, if they are numbers, how many are below it."""

    options: tuple[Option, ...] = ()
    right: str | None = None
    rank: int | None = None


def choices(trace: Trace, rule: Rule, places: int, wanted: int, rank: int, chance: Chance) -> Choices:
    """The options in random order, of which `rank` are below the right one if that can be.

    A label may have fewer than `wanted`, as there may be only two classes.
    """
    value, right, below = rule.part.value, rule.right.shown, None
    if value is None:
        wrong = list(islice(_wrong_labels(trace, rule, places, chance), wanted - 1))
    else:
        if is_whole(value) and any("." in gives.shown for gives in rule.slips.values()):
            value = mpq(value)  # the only option without decimals would stand out
            right = rounded(value, places)
        wrong = _wrong_numbers(trace, rule, value, places, {True: rank, False: wanted - 1 - rank}, chance)
        below = sum(from_decimal(shown) < from_decimal(right) for shown, _ in wrong)
    shuffled = chance.shuffled([(right, None), *wrong])
    if {shown for shown, _ in shuffled} == set(ascii_uppercase[: len(shuffled)]):
        shuffled.sort()  # so that class B is option B
    options = tuple(
        Option(letter, *option) for letter, option in zip(ascii_uppercase, shuffled, strict=False)
    )
    return Choices(options, ascii_uppercase[shuffled.index((right, None))], below)


def rivals(trace: Trace, part: Target) -> list[Label]:
    """The labels that the answer was chosen from, or that stand where it does. It is among them."""
    step = part.quantity
    assert isinstance(step, Step) and part.label is not None
    if step.candidates and len(step.candidates) > 1:
        return list(step.candidates)
    steps = trace.work.steps
    kin = [other.label for other in steps if other.family == step.family and other.label is not None]
    groups = [list(other.candidates or ()) for other in steps]
    for name, data in trace.problem.given.items():
        if isinstance(trace.problem.topic.inputs[name], kinds.Labels):
            groups.append(data)
    related = next((group for group in groups if part.label in group), [])
    return list({identity(label): label for label in (*related, *kin)}.values())


def _wrong_labels(trace: Trace, rule: Rule, places: int, chance: Chance) -> Iterator[_Wrong]:
    slips = [(gives.shown, name) for name, gives in rule.slips.items()]
    if rule.part.label is None:  # undefined
        others = [rounded(mpq(top, 4), places) for top in (0, 4, 2, 1, 3)]
    else:
        others = [str(label) for label in chance.shuffled(rivals(trace, rule.part))]
    seen = {identity(rule.right.shown)}
    for shown, slip in (*slips, *((other, None) for other in others)):
        if identity(shown) not in seen:
            seen.add(identity(shown))
            yield shown, slip


def _wrong_numbers(
    trace: Trace, rule: Rule, value: Value, places: int, room: dict[bool, int], chance: Chance
) -> list[_Wrong]:
    """`room` says how many are wanted below the right value (True) and above it (False)."""
    decimal, wanted = rounded(value, places), sum(room.values())
    right = from_decimal(decimal)
    slips = [(from_decimal(gives.shown), name) for name, gives in rule.slips.items() if gives.ranges]
    fillers = chain(_miscopied(trace, rule, chance), _made_up(value, places, chance))
    plausible = ((other, None) for other in fillers if _is_plausible(other, value))
    taken: list[_Wrong] = []
    spare: list[_Wrong] = []

    def stands_apart(shown: str, slip: str | None) -> bool:
        number = from_decimal(shown)
        gap = last_place(shown) * (1 if is_whole(value) or places < 3 else APART)
        gap = gap if slip else max(gap, abs(number) * FILLERS_APART)
        others = (right, *(from_decimal(other) for other, _ in taken))
        return all(abs(number - other) >= gap for other in others) and not rule.right.accepts(number)

    for other, slip in chain(chance.shuffled(slips), plausible):
        if stands_apart(shown := _like(value, other, places), slip):
            is_below = from_decimal(shown) < right
            (taken if room[is_below] else spare).append((shown, slip))
            room[is_below] = max(0, room[is_below] - 1)
        if len(taken) == wanted:
            return taken
    # One side has no room, as below a count of 0. With few places, even the range from 0 to 1 is too small.
    stride = max(5 * last_place(decimal), abs(right) // 10)
    beyond = ((_like(value, right + step * stride, places), None) for step in range(1, 99))
    for shown, slip in chain(spare, beyond):
        if len(taken) < wanted and stands_apart(shown, slip):
            taken.append((shown, slip))
    return taken


def _like(right: Value, other: Value, places: int) -> str:
    """A wrong value, printed in the manner of the right one."""
    if is_whole(right) and other == int(other):
        return str(int(other))
    return rounded(mpq(other) if is_whole(other) else other, places)


def _is_plausible(other: Value, right: Value) -> bool:
    """Nobody would pick a count that is negative or not whole, or a probability above 1."""
    if is_whole(right):
        return bool(other == int(other) and (other >= 0 or right < 0))
    return bool((0 <= other <= 1) if 0 <= right <= 1 else other * right > 0)


def _unit(value: Value) -> Value:
    """What the last digit of a short number is worth."""
    return last_place(as_decimal(value) or "0.1")


def _sources(quantity: Quantity) -> list[Quantity]:
    """The givens and counts that a result was worked from."""
    found: dict[str, Quantity] = {}
    waiting = [quantity]
    while waiting:
        if (item := waiting.pop()).key not in found:
            found[item.key] = item
            waiting += item.expr.leaves if isinstance(item, Step) and item.expr is not None else ()
    return [
        item
        for item in found.values()
        if isinstance(item, Given)
        or (isinstance(item, Step) and item.expr is None and item.value is not None and item is not quantity)
    ]


def _replaced(data: Data, place: tuple[int | str, ...], value: Value) -> Data:
    if not place:
        return value
    copy = data.copy()
    copy[place[0]] = _replaced(data[place[0]], place[1:], value)
    return copy


def _miscopied(trace: Trace, rule: Rule, chance: Chance) -> Iterator[Value]:
    """The answer when one given or count is a little out.

    Some also make a slip, or the right option would be known by its close neighbours.
    """
    problem, part, sources = trace.problem, rule.part, _sources(rule.part.quantity)
    for _ in range(MISCOPIES // (1 + len(trace.work.steps) // 100) if sources else 0):
        source, slip = chance.choice(sources), chance.choice([None, *rule.slips])
        value = source.value + chance.choice((-3, -2, -1, 1, 2, 3)) * _unit(source.value)
        value = fraction(value.numerator, value.denominator)
        if value * source.value < 0:
            continue
        if isinstance(source, Given):
            given = _replaced(problem.given, (source.name, *source.place), value)
            other = reworked(structs.replace(problem, given=given), {}, slip)
        else:
            other = reworked(problem, {source.key: value}, slip)
        if other and (same := other.targets().get(part.name)) and same.value is not None:
            yield same.value


def _made_up(right: Value, places: int, chance: Chance) -> Iterator[Value]:
    """Numbers on both sides, no longer than the right one, and nearer ones first."""
    shown = rounded(right, places)
    near, unit = from_decimal(shown), last_place(trimmed(shown))
    if not is_whole(right) and abs(near) <= 1:
        unit = min(unit, mpq(1, 10))
    stride = max(1, int(abs(near) / unit / 8))
    for reach in range(1, 13):
        for sign in (-1, 1):
            yield near + sign * unit * chance.integer((reach - 1) * stride + 1, reach * stride)
    if 0 < near < 1:
        yield from (near + (bound - near) * chance.decimal(0.05, 0.95, 2) for bound in (0, 1) * 10)
