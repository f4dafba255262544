"""Ways to pick an option without doing the question. Over an exam, none of them should beat chance."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from math import isclose
from statistics import fmean

from byhand.chance import Chance
from byhand.maths.numbers import significant_digits

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "double": lambda a, b: _same(b, 2 * a),
    "multiple": lambda a, b: bool(a) and 2 < round(b / a) <= 12 and _same(b, round(b / a) * a),
    "square": lambda a, b: _same(b, a * a),
    "negative": lambda a, b: _same(b, -a),
    "complement": lambda a, b: _same(b, 1 - a),
    "reciprocal": lambda a, b: _same(a * b, 1),
    "next": lambda a, b: _same(b, a + 1),
}
_HEAD_START = 0.6  # the most, in questions, by which a rule starts as if it had gained or lost


def _same(a: float, b: float) -> bool:
    return isclose(a, b, rel_tol=1e-3)


def _least(scores: Sequence[float]) -> set[int]:
    least = min(scores)
    return {index for index, score in enumerate(scores) if isclose(score, least)}


def picks(keys: Sequence[str]) -> Iterator[tuple[str, set[int]]]:
    """Each rule, with the options that it would choose among."""
    numbers, every = [float(key) for key in keys], range(len(keys))
    related = {
        name: [(i, j) for i, j in permutations(every, 2) if holds(numbers[i], numbers[j])]
        for name, holds in _RELATIONS.items()
    }
    for name, pairs in related.items():
        yield f"has its {name}", {i for i, _ in pairs}
        yield f"is a {name}", {j for _, j in pairs}
    yield "scaled", {i for name in ("double", "square") for pair in related[name] for i in pair}
    links = Counter(i for pairs in related.values() for pair in pairs for i in pair)
    yield "related", set(links)
    yield "most related", _least([-links[i] for i in every])
    neighbours = list(combinations(every, 2))
    closest = _least([abs(numbers[i] - numbers[j]) for i, j in neighbours])
    yield "closest pair", {i for pair in closest for i in neighbours[pair]}
    distances = [abs(number - fmean(numbers)) for number in numbers]
    yield "nearest the mean", _least(distances)
    yield "outlier", _least([-distance for distance in distances])
    digits = list(map(significant_digits, keys))
    yield "shortest", _least(digits)
    yield "longest", _least([-count for count in digits])
    yield "usual sign", _least([-sum((a < 0) == (b < 0) for b in numbers) for a in numbers])


def gains(right: str, wrong: Sequence[str]) -> dict[str, float]:
    """How much better than chance each rule does on these options."""
    chance = 1 / (1 + len(wrong))
    return {rule: (0 in some) / len(some) - chance for rule, some in picks([right, *wrong]) if some}


class Tally:
    """How far each rule is ahead of chance, over the papers so far.

    Each starts from a random lead, or the first papers of every exam would share a bias.
    """

    def __init__(self, key: str) -> None:
        self._key = key
        self._leads: dict[str, float] = {}

    def _lead(self, rule: str) -> float:
        if rule not in self._leads:
            self._leads[rule] = Chance(f"{self._key}/{rule}").integer(-100, 100) * _HEAD_START / 100
        return self._leads[rule]

    def cost(self, gained: dict[str, float]) -> float:
        """How much further from chance some options would take the rules, as a sum of squares."""
        return sum(gain * (2 * self._lead(rule) + gain) for rule, gain in gained.items())

    def add(self, gained: dict[str, float]) -> None:
        """Count the options that a paper has been given."""
        for rule, gain in gained.items():
            self._leads[rule] = self._lead(rule) + gain
