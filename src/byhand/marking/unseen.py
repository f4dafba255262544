"""One mistake in a step that has no box, such as a point put in the wrong cluster, which spoils several."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from gmpy2 import is_finite, mpq

from byhand.marking.evidence import TELLING, digits
from byhand.marking.reading import Read
from byhand.maths.expression import Quantity
from byhand.maths.latex import plain
from byhand.maths.numbers import Value, as_float, is_whole, last_place
from byhand.questions.accepted import Rounding
from byhand.questions.band import Band
from byhand.questions.intervals import Interval
from byhand.questions.results import Results, reworked
from byhand.questions.sources import ancestors, is_possible, is_source
from byhand.trace.run import Trace
from byhand.trace.steps import Step

MOST_STEPS_RERUN = 4000  # over all the other choices that are tried
MOST_SUSPECTS = 12
MOST_TO_MIX_UP = 5  # numbers, such as the four cells of a confusion matrix
MOST_ITERATIONS = 8


class Unseen(NamedTuple):
    """The step that went wrong, or two that were swapped.

    The answers are this paper's `own` if no other paper's numbers would explain them too.
    """

    symbol: str
    is_own: bool


def unseen_mistake(
    trace: Trace, rounding: Rounding, reads: Mapping[str, Read], lost: Sequence[str], right: Sequence[str]
) -> Unseen | None:
    """A mistake that gives every answer that was read. `lost` are those that nothing else explains."""
    if not any(digits(reads[name]) for name in lost):  # labels and noughts are too easily guessed
        return None
    for step, other in _other_choices(trace):
        results = Results(other, rounding)
        if all((gives := results.named(name)) and gives.holds(read.reply) for name, read in reads.items()):
            return Unseen(plain(step.symbol), True)
    return _wrong_value(trace, rounding, reads, lost, right)


def _other_choices(trace: Trace) -> Iterator[tuple[Step, Trace]]:
    steps = trace.work.steps
    flips = ((step, label) for step in steps for label in step.candidates or () if label != step.label)
    for step, label in islice(flips, MOST_STEPS_RERUN // len(steps)):
        if other := reworked(trace.problem, {step.key: label}):
            yield step, other


def _wrong_value(
    trace: Trace, rounding: Rounding, reads: Mapping[str, Read], lost: Sequence[str], right: Sequence[str]
) -> Unseen | None:
    """One answer settles the wrong value, and the others must then bear it out."""
    targets = {name: target for name in reads if (target := trace.target(name))}
    if any(name not in targets or not reads[name].is_number or targets[name].value is None for name in lost):
        return None
    boxes = {name: one.quantity for name, one in targets.items() if one.value is not None}
    histories = [ancestors(boxes[name]) for name in lost]
    cleared = {key for name in right if name in boxes for key in ancestors(boxes[name])}
    cleared |= {quantity.key for quantity in boxes.values()}
    suspects = [one for key, one in histories[0].items() if key not in cleared and one.value is not None]
    suspects = [one for one in suspects if all(one.key in history for history in histories)]
    numbers = {key: one for history in histories for key, one in history.items() if is_source(one)}
    fit = _Fit(trace, rounding, {name: reads[name] for name in boxes}, boxes, lost)
    for one, other in combinations(numbers.values(), 2) if len(numbers) <= MOST_TO_MIX_UP else ():
        if fit.is_borne_out({one.key: (other.value,) * 2, other.key: (one.value,) * 2}):
            return Unseen(f"swapping {plain(one.symbol)} and {plain(other.symbol)}", True)
    for suspect in sorted(suspects, key=lambda one: -trace.positions.get(one.key, -1))[:MOST_SUSPECTS]:
        if fit.explains(suspect, {}):
            decoy = {
                key: (one.value * mpq(53 + n % 7, 50),) * 2 for n, (key, one) in enumerate(numbers.items())
            }
            return Unseen(plain(suspect.symbol), not fit.explains(suspect, decoy))
    return None


class _Fit(NamedTuple):
    trace: Trace
    rounding: Rounding
    reads: Mapping[str, Read]
    boxes: Mapping[str, Quantity]
    lost: Sequence[str]

    def explains(self, suspect: Quantity, others: Mapping[str, Interval]) -> bool:
        """Whether some value of the suspect gives all the answers, with `others` for the paper's numbers."""
        topic = self.trace.problem.topic
        possible = (one for one in self._values(suspect, others) if is_possible(topic, suspect, one[0]))
        return any(self.is_borne_out({**others, suspect.key: interval}) for interval in possible)

    def is_borne_out(self, mistaken: Mapping[str, Interval]) -> bool:
        """Whether these values give all the answers, and two of the lost ones too closely for chance."""
        band, telling = Band(self.trace, self.rounding.working_places, mistaken), 0
        for name, box in self.boxes.items():
            low, high = map(self.rounding.agreeing, band.of(box) or (box.value, box.value))
            if not (low | high).holds(self.reads[name].reply):
                return False
            telling += (
                name in self.lost
                and digits(self.reads[name], low | high) >= min(2, digits(self.reads[name])) > 0
            )
        return telling >= 2 and sum(digits(self.reads[name]) for name in self.lost) >= TELLING

    def _values(self, suspect: Quantity, others: Mapping[str, Interval]) -> Iterator[Interval]:
        """The suspect with its sign changed, and the values of it that give the first wrong answer."""
        yield -suspect.value, -suspect.value
        box, reply = self.boxes[self.lost[0]], self.reads[self.lost[0]].reply
        if not is_finite(reply):
            return

        def miss(value: float) -> float:
            found = Band(self.trace, None, {**others, suspect.key: (mpq(value),) * 2}).of(box)
            return as_float((found[0] if found else box.value) - reply)

        half = as_float(last_place(self.rounding.key(mpq(reply)))) / 2
        if root := _root(miss, as_float(suspect.value), half):
            value, slope = root
            is_count = is_whole(suspect.value) and abs(value - round(value)) < 2 * half / slope
            middle, reach = (round(value), 0) if is_count else (value, 2 * half / slope)
            yield mpq(middle - reach), mpq(middle + reach)


def _root(miss: Callable[[float], float], start: float, within: float) -> tuple[Value, float] | None:
    """Where a function is near 0, with the size of its slope there, by the secant method."""
    a, b = start, start * 1.05 or 0.05
    at_a = miss(a)
    for _ in range(MOST_ITERATIONS):
        slope = ((at_b := miss(b)) - at_a) / (b - a) if a != b else 0
        if not slope or not abs(at_b / slope) < 1e12:
            return None
        if abs(at_b) < within / 4:
            return b, abs(slope)
        a, at_a, b = b, at_b, b - at_b / slope
    return None
