"""Follow-through: what a box comes to from the student's own earlier answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from byhand.inputs.values import LabelValue, read_label
from byhand.marking.reading import Read
from byhand.maths.numbers import Value, from_decimal, is_whole, last_place
from byhand.questions.accepted import Accepted, Rounding
from byhand.questions.intervals import Interval, hull
from byhand.questions.results import Results, exact_result, reworked, routes
from byhand.questions.sources import ancestors, is_possible, sources
from byhand.trace.run import Trace
from byhand.trace.steps import Step

OWN_NUMBERS = 2  # a step that uses fewer of a paper's numbers comes out the same on many papers
FAR_FETCHED = 10  # times the size of the right value


class Followed(NamedTuple):
    """A box's result in the student's own working. It `is_own` if it needs this paper's numbers too."""

    result: Accepted
    is_own: bool
    is_far_fetched: bool


class Following:
    """A problem worked on from a student's answers. An impossible value is not carried, nor follows."""

    def __init__(self, trace: Trace, rounding: Rounding, reads: Mapping[str, Read], wrong: set[str]) -> None:
        self._trace, self._rounding = trace, rounding
        self._values: dict[str, Value | LabelValue] = {}
        self._intervals: dict[str, Interval] = {}
        self._mistaken: dict[str, bool] = {}  # whether each is far-fetched
        self._workings: dict[tuple[int, str | None], Results | None] = {}
        self._routes = routes(trace.problem)
        for name, read in reads.items():
            target = trace.target(name)
            if target is None or read.reply is None or not self.is_possible(name, read):
                continue
            key, right = target.quantity.key, target.value or 0
            if read.is_number:
                self._values[key] = read.reply
                self._intervals[key] = self._unrounded(read, None if name in wrong else right)
            else:
                self._values[key] = read_label(read.reply) if isinstance(target.label, int) else read.reply
            if name in wrong:
                self._mistaken[key] = read.is_number and abs(read.reply) > FAR_FETCHED * (abs(right) + 1)

    def is_possible(self, name: str, read: Read) -> bool:
        """Whether an answer is a value that its step could have: in its range, and whole if it is a count."""
        target = self._trace.target(name)
        if target is None or not read.is_number:
            return True
        if not is_possible(self._trace.problem.topic, target.quantity, read.reply):
            return False
        return not is_whole(target.value) or bool(read.reply == int(read.reply))

    def _unrounded(self, read: Read, right: Value | None) -> Interval:
        """What the student may have used: the answer, what it was rounded from, or what it rounds to."""
        value, key = read.reply, self._rounding.key(read.reply)
        interval = hull((value, value), (from_decimal(key),) * 2)
        if right is not None:
            return hull(interval, (right, right))
        if read.unit is not None and read.unit <= last_place(key) < 1:
            return hull(interval, (value - read.unit / 2, value + read.unit / 2))
        return interval

    def results(self, name: str, slip: str | None = None) -> Iterator[Followed]:
        """The box's result by each route. What a step records rests only on the steps before it."""
        target = self._trace.target(name)
        for route in range(len(self._routes)) if self._values else ():
            if not (working := self._working(route, slip)):
                continue
            if target is None:
                if whole := exact_result(working.trace, name, self._rounding):
                    yield Followed(whole, False, False)
                continue
            step = working.trace.step(target.quantity.key)
            if step and not _is_left_to_convention(step):
                own = len(sources(step, self._mistaken)) >= OWN_NUMBERS
                far = any(is_far for key, is_far in self._mistaken.items() if key != step.key)
                yield Followed(working.of(step), own, far)

    def first_used(self, name: str, others: Sequence[str]) -> str | None:
        """The first of some other boxes that this one is worked from, by any route."""
        for trace in filter(None, (self._trace, *map(reworked, self._routes[1:]))):
            used = ancestors(target.quantity) if (target := trace.target(name)) else {}
            for other in others:
                if (source := trace.target(other)) and source.quantity.key in used:
                    return other
        return None

    def _working(self, route: int, slip: str | None) -> Results | None:
        if (route, slip) not in self._workings:
            trace = reworked(self._routes[route], self._values, slip)
            self._workings[route, slip] = (
                Results(trace, self._rounding, self._intervals, regroups=not route) if trace else None
            )
        return self._workings[route, slip]


def _is_left_to_convention(step: Step) -> bool:
    """Whether the earlier answers left nothing to work out: a tie, or a division by zero."""
    return bool(step.tied or (step.convention and step.expr is not None))
