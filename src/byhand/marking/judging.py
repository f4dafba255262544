"""Judging one student's answers to one problem, with follow-through and diagnosis."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from byhand.errors import InputError, excerpt
from byhand.marking.reading import is_blank, may_be_shortened, read_answer
from byhand.prose import Prose, Strong
from byhand.trace.grading import Answer, Rule, reworked, routes, rules, target
from byhand.trace.problem import Problem
from byhand.trace.run import Target, Trace
from byhand.trace.steps import Step

Result: TypeAlias = Literal["right", "follows", "wrong", "blank", "unreadable"]

_VERDICTS = {
    "right": "Right.",
    "follows": "Follows from your earlier answers.",
    "wrong": "Wrong.",
    "blank": "No answer.",
    "unreadable": "Could not be read.",
}


class Outcome(Struct, frozen=True):
    """What became of the answer to one part. One that `follows` is right given the student's earlier answers.

    `slip` names the mistake that gives a wrong answer, and `other_slips` those that would explain it as well.
    `reason` says why an answer is unreadable.
    """

    part: str
    typed: str
    result: Result
    slip: str | None = None
    other_slips: tuple[str, ...] = ()
    reason: str | None = None

    def comment(self, right_answer: Prose) -> Prose:
        """What the student is told."""
        slips = (f" You {', or '.join((self.slip, *self.other_slips))}.",) if self.slip else ()
        correction = () if self.result == "right" else (" The right answer is ", *right_answer, ".")
        return (Strong(_VERDICTS[self.result]), *slips, *correction)


def judge(trace: Trace, parts: Sequence[Target], typed: Sequence[str], places: int) -> list[Outcome]:
    """The outcome of what was typed for each part."""
    outcomes: dict[str, Outcome] = {}
    answers: dict[str, Answer] = {}
    for part, text in zip(parts, typed, strict=True):
        try:
            if is_blank(text, part.label):
                outcomes[part.name] = Outcome(part.name, text, "blank")
                continue
            answer = answers[part.name] = read_answer(text, trace, part)
            outcomes[part.name] = Outcome(
                part.name, text, "right" if target(part, places).accepts(answer) else "wrong"
            )
        except InputError as error:
            outcomes[part.name] = Outcome(part.name, text, "unreadable", reason=str(error))
    # The problem is worked again only for answers that do not plainly agree.
    if any(outcome.result == "wrong" for outcome in outcomes.values()):
        script = _Script(trace, rules(trace, parts, places, slips=True), answers, places)
        for rule in script.answered:
            outcomes[rule.part.name] = script.judge(rule, outcomes[rule.part.name].typed)
    return list(outcomes.values())


def in_working_order(trace: Trace, parts: Sequence[Target]) -> list[Target]:
    """Parts in the order in which the working finds them."""
    position = {step.key: index for index, step in enumerate(trace.work.steps)}
    return sorted(parts, key=lambda part: position.get(part.quantity.key, -1))


class _Script:
    """A student's answers to one problem, which must be judged in the order of `answered`."""

    def __init__(
        self, trace: Trace, found: Sequence[Rule], answers: Mapping[str, Answer], places: int
    ) -> None:
        self._problem, self._answers, self._places = trace.problem, answers, places
        by_name = {rule.part.name: rule for rule in found if rule.part.name in answers}
        order = in_working_order(trace, [rule.part for rule in by_name.values()])
        self.answered = [by_name[part.name] for part in order]
        # What the student may have carried: the answers as typed, or the values that those were rounded from.
        self._typed = {
            part.quantity.key: answers[part.name] for part in order if answers[part.name] is not None
        }
        self._exact = dict(self._typed)
        self._earlier: list[Target] = []
        self._unexplained: list[Target] = []
        self._has_erred = False
        self._workings: dict[object, dict[str, Step]] = {}

    def judge(self, rule: Rule, typed: str) -> Outcome:
        part, answer = rule.part, self._answers[rule.part.name]
        outcome, exact = self._verdict(rule, answer, typed)
        if exact is not None:
            self._exact[part.quantity.key] = exact
        self._earlier.append(part)
        self._has_erred |= outcome.result == "wrong"
        if outcome.result == "wrong" and not outcome.slip:
            self._unexplained.append(part)
        return outcome

    def _verdict(self, rule: Rule, answer: Answer, typed: str) -> tuple[Outcome, Answer]:
        """The outcome, and the unrounded number that the answer stands for, if that is known."""
        part = rule.part
        if rule.right.accepts(answer):
            return Outcome(part.name, typed, "right"), part.value
        if part.value is not None and may_be_shortened(typed, answer, part.value):
            reason = f"{excerpt(typed)} is right as far as it goes, and a spreadsheet may have cut it short."
            return Outcome(part.name, typed, "unreadable", reason=reason), part.value
        followed = [other for other in self._followed(part) if target(other, self._places).accepts(answer)]
        for other in followed:
            if not self._is_trivial(part, other, answer):
                return Outcome(part.name, typed, "follows" if self._has_erred else "right"), other.value
        if fits := {
            name: self._explains(name) for name, gives in rule.slips.items() if gives.accepts(answer)
        }:
            slip, *others = (name for name, fit in fits.items() if fit == max(fits.values()))
            return Outcome(part.name, typed, "wrong", slip, tuple(others)), rule.slips[slip].value
        for slip in rule.slips if self._earlier and not followed else ():
            made = self._reworked(part, self._problem, self._typed, slip)
            if (
                made
                and target(made, self._places).accepts(answer)
                and not self._is_trivial(part, made, answer)
            ):
                return Outcome(part.name, typed, "wrong", slip), made.value
        return Outcome(part.name, typed, "wrong"), None

    def _followed(self, part: Target) -> Iterator[Target]:
        """What the part comes to from the student's earlier answers, by each route."""
        for problem in routes(self._problem) if self._earlier else ():
            for carried in (self._typed, self._exact) if self._has_erred else (self._typed,):
                if other := self._reworked(part, problem, carried):
                    yield other

    def _reworked(
        self, part: Target, problem: Problem, carried: Mapping[str, Answer], slip: str | None = None
    ) -> Target | None:
        """The part's own step in another working. What it records rests only on the steps before it."""
        key = (*problem.conventions.values(), *carried.values(), slip)
        if key not in self._workings:
            trace = reworked(problem, carried, slip)
            self._workings[key] = {step.key: step for step in trace.work.steps} if trace else {}
        step = self._workings[key].get(part.quantity.key)
        return None if step is None else structs.replace(part, quantity=step)

    def _explains(self, slip: str) -> int:
        """How many of the student's answers a slip gives."""
        return sum(
            slip in rule.slips and rule.slips[slip].accepts(self._answers[rule.part.name])
            for rule in self.answered
        )

    def _is_trivial(self, part: Target, followed: Target, answer: Answer) -> bool:
        """Whether the earlier answers left nothing to work out, as when every box is filled with 0 or 1."""
        step = followed.quantity
        assert isinstance(step, Step)
        if answer is None or step.tied or (step.convention and step.expr is not None):
            return True
        if part.label is not None:
            return False
        numbers = ((self._answers[other.name], other.value) for other in self._earlier if other.label is None)
        if answer == 0 and any(given in (0, 1) and given != right for given, right in numbers):
            return True
        repeated = [other for other in self._unexplained if self._answers[other.name] == answer]
        return any(answer == 1 or other.value != part.value for other in repeated)
