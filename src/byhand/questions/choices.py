"""The options of a multiple-choice question.

The right option's rank by size is drawn first. Slips, and what a miscopied number gives, fill the places on
either side of it. Of several such fillings, the one is taken that keeps the rules in `giveaways` at chance.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from string import ascii_uppercase
from typing import NamedTuple

from gmpy2 import mpq
from msgspec import structs

from byhand.chance import Chance
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.inputs.values import identity
from byhand.maths.numbers import (
    Value,
    as_decimal,
    fraction,
    from_decimal,
    is_whole,
    last_place,
    trimmed,
)
from byhand.questions.giveaways import Tally, gains
from byhand.questions.results import reworked
from byhand.questions.scheme import Scheme
from byhand.questions.sources import is_possible, sources
from byhand.trace.run import Trace
from byhand.trace.steps import Given, Step
from byhand.trace.targets import Target

MISCOPIES = 5  # tried before numbers are simply made up
FILLINGS = 14
WORTH_OF_A_SLIP = 0.3  # against the cost in a `Tally`; an option that names its mistake is the better one
APART = 3  # units in the last place between any two options, so that no near miss hits one
FILLERS_APART = mpq(1, 200)  # as a share of their size


class Offered(NamedTuple):
    """An option as a key would hold it, with the id of the slip that gives it."""

    key: str
    slip: str | None = None


class Choices(NamedTuple):
    """The options in order, and the right one's place. Numbers have its `rank`, and the rules' `gains`."""

    options: list[Offered]
    right: int
    rank: int | None = None
    gains: dict[str, float] = {}  # noqa: RUF012 (a tuple's default, which nothing changes)


def choices(scheme: Scheme, wanted: int, rank: int, chance: Chance, tally: Tally) -> Choices:
    """The options for a scheme's one part, of which `rank` are below the right one if that can be.

    A label may have fewer than `wanted`, as there may be only two classes.
    """
    (part,) = scheme.asked
    right, below = scheme.right[part.name].key, None
    gained: dict[str, float] = {}
    if scheme.right[part.name].numbers is None:
        wrong = list(islice(_wrong_words(scheme, chance), wanted - 1))
    else:
        numbers = _Numbers(scheme, chance)
        right = numbers.right
        wrong, gained = numbers.best({True: rank, False: wanted - 1 - rank}, tally)
        below = numbers.rank(wrong)
    shuffled = chance.shuffled([Offered(right), *wrong])
    if {option.key for option in shuffled} == set(ascii_uppercase[: len(shuffled)]):
        shuffled.sort()  # so that class B is option B
    return Choices(shuffled, shuffled.index(Offered(right)), below, gained)


def rivals(trace: Trace, target: Target) -> list[str]:
    """The labels that the answer was chosen from, or that stand where it does. It is among them."""
    step = target.quantity
    assert isinstance(step, Step) and target.label is not None
    if step.candidates and len(step.candidates) > 1:
        return list(map(str, step.candidates))
    steps = trace.work.steps
    kin = [other.label for other in steps if other.family == step.family and other.label is not None]
    groups = [list(other.candidates or ()) for other in steps]
    for name, data in trace.problem.given.items():
        if isinstance(trace.problem.topic.inputs[name], kinds.Labels):
            groups.append(data)
    related = next((group for group in groups if target.label in group), [])
    return list({identity(label): str(label) for label in (*related, *kin)}.values())


def _wrong_words(scheme: Scheme, chance: Chance) -> Iterator[Offered]:
    """The wrong options for a label, a sequence, a set, or a number that is undefined."""
    (part,) = scheme.asked
    right = scheme.right[part.name].key
    others: Iterable[str]
    if part.is_list:
        others = _altered(right.split(", ") if "{" not in right else [], part.kind == "sequence", chance)
    elif part.kind == "label":
        others = chance.shuffled(rivals(scheme.trace, part.targets[0]))
    else:
        others = (scheme.rounding.key(mpq(top, 4)) for top in (0, 4, 2, 1, 3))
    seen = {identity(right)}
    slips = (Offered(slip.gives[part.name].key, slip.id) for slip in scheme.slips)
    for option in chain(slips, map(Offered, others)):
        if identity(option.key) not in seen:
            seen.add(identity(option.key))
            yield option


def _altered(members: list[str], ordered: bool, chance: Chance) -> list[str]:
    """A list with one member left out or, where order counts, with two neighbours swapped."""
    places = range(len(members))
    altered = [members[:n] + members[n + 1 :] for n in places]
    if ordered:
        altered += ([*members[: n - 1], members[n], members[n - 1], *members[n + 1 :]] for n in places[1:])
    return [", ".join(some) for some in chance.shuffled(altered) if some]


class _Numbers:
    """The wrong options for a number."""

    def __init__(self, scheme: Scheme, chance: Chance) -> None:
        (target,) = scheme.asked[0].targets
        self._scheme, self._target, self._chance = scheme, target, chance
        slips = [(slip.gives[target.name], slip.id) for slip in scheme.slips]
        slips = [(gives, slip) for gives, slip in slips if gives.numbers and self._is_possible(gives.key)]
        self._value: Value = target.value
        if is_whole(self._value) and any("." in gives.key for gives, _ in slips):
            self._value = mpq(self._value)  # the only option without decimals would stand out
        self.right = scheme.rounding.key(self._value)
        self._slips = [[Offered(self._like(from_decimal(gives.key)), slip)] for gives, slip in slips]
        self._miscopies = [self._fillers(values) for values in _miscopied(scheme, target, chance)]

    def rank(self, wrong: list[Offered]) -> int:
        """How many are below the right one."""
        return sum(from_decimal(option.key) < from_decimal(self.right) for option in wrong)

    def best(self, room: dict[bool, int], tally: Tally) -> tuple[list[Offered], dict[str, float]]:
        """`room` says how many are wanted below the right value (True) and above it (False)."""
        fillings = {
            tuple(sorted(self._filling(dict(room), attempt), key=str)): 0 for attempt in range(FILLINGS)
        }
        judged = [(list(wrong), gains(self.right, [option.key for option in wrong])) for wrong in fillings]

        def flaws(filling: tuple[list[Offered], dict[str, float]]) -> tuple[bool, float]:
            wrong, gained = filling
            slips = sum(option.slip is not None for option in wrong)
            return self.rank(wrong) != room[True], tally.cost(gained) - WORTH_OF_A_SLIP * slips

        return min(judged, key=flaws)

    def _filling(self, room: dict[bool, int], attempt: int) -> list[Offered]:
        chance, wanted, right = self._chance, sum(room.values()), from_decimal(self.right)
        slips = chance.shuffled(self._slips)[: wanted - attempt % (wanted + 1)]
        groups = (*slips, *chance.shuffled(self._miscopies)[: MISCOPIES * (attempt % 3 < 2)])
        made_up = (
            one for value in _made_up(self._value, self.right, chance) for one in self._fillers([value])
        )
        taken: list[Offered] = []
        spare: list[Offered] = []
        for option in chain(*groups, made_up):
            if self._stands_apart(option, taken):
                is_below = bool(from_decimal(option.key) < right)
                (taken if room[is_below] else spare).append(option)
                room[is_below] = max(0, room[is_below] - 1)
            if len(taken) == wanted:
                return taken
        # One side has no room, as below a count of 0. With few places, even 0 to 1 is too small a range.
        stride = max(5 * last_place(self.right), abs(right) // 10)
        beyond = (Offered(self._like(right + step * stride)) for step in range(1, 99))
        for option in chain(spare, beyond):
            if len(taken) < wanted and self._stands_apart(option, taken):
                taken.append(option)
        return taken

    def _stands_apart(self, option: Offered, taken: list[Offered]) -> bool:
        number, scheme = from_decimal(option.key), self._scheme
        gap = last_place(option.key) * (1 if is_whole(self._value) or scheme.rounding.places < 3 else APART)
        gap = gap if option.slip else max(gap, abs(number) * FILLERS_APART)
        others = (self.right, *(other.key for other in taken))
        is_right = scheme.right[self._target.name].holds(number)
        return not is_right and all(abs(number - from_decimal(other)) >= gap for other in others)

    def _like(self, other: Value) -> str:
        """A wrong value, printed in the manner of the right one."""
        if is_whole(self._value) and other == int(other):
            return str(int(other))
        return self._scheme.rounding.key(mpq(other) if is_whole(other) else other)

    def _is_possible(self, key: str) -> bool:
        return is_possible(self._scheme.trace.problem.topic, self._target.quantity, from_decimal(key))

    def _fillers(self, values: Iterable[Value]) -> list[Offered]:
        keys = (self._like(value) for value in values if _is_plausible(value, self._value))
        return [Offered(key) for key in keys if self._is_possible(key)]


def _is_plausible(other: Value, right: Value) -> bool:
    """Nobody would pick a count that is negative or not whole, or a probability above 1."""
    if is_whole(right):
        return bool(other == int(other) and (other >= 0 or right < 0))
    return bool((0 <= other <= 1) if 0 <= right <= 1 else other * right > 0)


def _replaced(data: Data, place: tuple[int | str, ...], value: Value) -> Data:
    if not place:
        return value
    copy = data.copy()
    copy[place[0]] = _replaced(data[place[0]], place[1:], value)
    return copy


def _miscopied(scheme: Scheme, target: Target, chance: Chance) -> Iterator[list[Value]]:
    """The answer when one given or count is a little out, by itself and with a slip too.

    Such a pair looks just as the right option does beside its own slip.
    """
    trace, found = scheme.trace, [one for one in sources(target.quantity) if one is not target.quantity]
    for _ in range(max(1, MISCOPIES // (1 + len(trace.work.steps) // 100)) if found else 0):
        source, problem = chance.choice(found), trace.problem
        unit = last_place(as_decimal(source.value) or "0.1")
        value = source.value + chance.choice((-3, -2, -1, 1, 2, 3)) * unit
        value = fraction(value.numerator, value.denominator)
        if value * source.value < 0:
            continue
        carried = {source.key: value}
        if isinstance(source, Given):
            given = _replaced(problem.given, (source.name, *source.place), value)
            problem, carried = structs.replace(problem, given=given), {}
        slips = [None, chance.choice(scheme.slips).id] if scheme.slips else [None]
        others = filter(None, (reworked(problem, carried, slip) for slip in slips))
        results = filter(None, (other.target(target.name) for other in others))
        yield [result.value for result in results if result.value is not None]


def _made_up(right: Value, key: str, chance: Chance) -> Iterator[Value]:
    """Numbers on both sides, no longer than the right one, and nearer ones first."""
    near, unit = from_decimal(key), last_place(trimmed(key))
    if not is_whole(right) and abs(near) <= 1:
        unit = min(unit, mpq(1, 10))
    stride = max(1, int(abs(near) / unit / 8))
    for reach in range(1, 13):
        for sign in (-1, 1):
            yield near + sign * unit * chance.integer((reach - 1) * stride + 1, (reach + 1) * stride)
    if 0 < near < 1:
        yield from (near + (bound - near) * chance.decimal(0.05, 0.95, 2) for bound in (0, 1) * 10)
