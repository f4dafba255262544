"""What a working gives for each box: the right working, one with a slip, or one from a student's values."""

from collections.abc import Mapping
from itertools import product

from gmpy2 import mpq
from msgspec import structs

from byhand.errors import TopicError
from byhand.inputs.values import LabelValue
from byhand.maths.expression import Quantity
from byhand.maths.numbers import Value, is_whole
from byhand.questions.accepted import UNDEFINED, Accepted, Rounding
from byhand.questions.asking import as_list
from byhand.questions.band import Band
from byhand.questions.intervals import Interval
from byhand.questions.members import compared
from byhand.trace.problem import Problem
from byhand.trace.run import Trace, run
from byhand.trace.steps import label_of


def routes(problem: Problem) -> list[Problem]:
    """The problem by each of its topic's equivalent routes, its own first."""
    choices = {name: rule.options for name, rule in problem.topic.conventions.items() if rule.route}
    each = (dict(zip(choices, options, strict=True)) for options in product(*choices.values()))
    others = (problem.conventions | chosen for chosen in each)
    return [problem, *(structs.replace(problem, conventions=c) for c in others if c != problem.conventions)]


def reworked(
    problem: Problem, carried: Mapping[str, Value | LabelValue] | None = None, slip: str | None = None
) -> Trace | None:
    """The working with a slip, or from values carried for some steps' keys, unless it leads nowhere."""
    try:
        return run(problem, slip=slip, carried=carried)
    except (ArithmeticError, LookupError, TypeError, ValueError, TopicError):
        return None  # a solver expects only its own values


def _result_of(quantity: Quantity, rounding: Rounding) -> Accepted:
    if (label := label_of(quantity)) is not None:
        return Accepted(str(label))
    return Accepted(UNDEFINED) if quantity.value is None else rounding.agreeing(quantity.value)


def exact_result(trace: Trace, name: str, rounding: Rounding) -> Accepted | None:
    """The result for the box of this name with nothing rounded on the way, if the working has that box."""
    if target := trace.target(name):
        return _result_of(target.quantity, rounding)
    if not (whole := as_list(trace, name)):
        return None
    members = [_result_of(target.quantity, rounding).key for target in whole.targets]
    return Accepted(", ".join(members) or "none", members=compared(members, ordered=whole.kind == "sequence"))


class Results:
    """The results of one working, each with all that rounding on the way can make of it."""

    def __init__(
        self,
        trace: Trace,
        rounding: Rounding,
        carried: Mapping[str, Interval] | None = None,
        printed: tuple[int, int] = (0, 0),
        *,
        regroups: bool = True,
    ) -> None:
        self.trace, self._rounding = trace, rounding
        self.band = Band(trace, rounding.working_places, carried, printed, regroups=regroups)

    def named(self, name: str) -> Accepted | None:
        """The result for the box of this name, if the working has it."""
        target = self.trace.target(name)
        return self.of(target.quantity) if target else exact_result(self.trace, name, self._rounding)

    def of(self, quantity: Quantity) -> Accepted:
        """The result of one step."""
        value, result = quantity.value, _result_of(quantity, self._rounding)
        if result.numbers is None or is_whole(value) or not (interval := self.band.of(quantity)):
            return result
        low, high = map(self._rounding.agreeing, interval)
        numbers, own = (result | low | high).numbers, result.numbers
        assert numbers is not None
        if 0 in own:
            return Accepted(result.key, numbers)
        least = mpq(1, 10 ** (self._rounding.working_places + 1))  # what rounded working leaves, if anything
        return Accepted(
            result.key, numbers.beside_zero(min(own.low, least) if value > 0 else max(own.high, -least))
        )
