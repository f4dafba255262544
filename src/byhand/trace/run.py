"""Running a topic's solver on a problem."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from byhand.errors import unknown
from byhand.inputs.values import Label
from byhand.maths.expression import Quantity
from byhand.maths.numbers import Value
from byhand.prose import Math, Prose, prose
from byhand.trace.answers import flattened
from byhand.trace.givens import traced
from byhand.trace.problem import Problem
from byhand.trace.steps import label_of
from byhand.trace.topic import Answers
from byhand.trace.work import Work


class Target(Struct, frozen=True):
    """One number or one label that a student can be asked for: `f1`, `w1[2,1]`, `scores[spam]`."""

    name: str
    answer: str
    wording: str
    quantity: Quantity

    @property
    def label(self) -> Label | None:
        """The answer, if it is a label."""
        return label_of(self.quantity)

    @property
    def value(self) -> Value | None:
        """The answer, if it is a number and is defined."""
        return self.quantity.value if label_of(self.quantity) is None else None

    @property
    def title(self) -> Prose:
        """What to call it in a question. This tells nothing of its value."""
        return prose(self.wording) if self.name == self.answer else (Math(self.quantity.symbol),)


class Trace(Struct, eq=False, dict=True):
    """All that a solver recorded. Nothing in it has been printed or checked yet."""

    problem: Problem
    work: Work
    answers: Answers

    @property
    def slips(self) -> list[str]:
        """The names of the mistakes that can be made in this problem."""
        if self.work.review:
            return list(self.work.review.slips())
        at_steps = (name for _, slips in self.work.step_slips for name in slips)
        return list(dict.fromkeys((*at_steps, *self.work.method_slips)))

    def slip_wording(self, slip: str) -> str:
        """What a student who makes this slip did, in words that follow "You"."""
        return self.problem.topic.slips.get(slip, slip)

    def targets(self) -> dict[str, Target]:
        """Every answer, split into single numbers and labels."""
        return self._targets

    @cached_property
    def _targets(self) -> dict[str, Target]:
        return {
            name: Target(name, answer, self.problem.topic.answers[answer], quantity)
            for answer, result in self.answers.items()
            for place, quantity in flattened(result)
            for name in [f"{answer}[{','.join(map(str, place))}]" if place else answer]
        }

    def asked(self, ask: Sequence[str] = ()) -> list[Target]:
        """The parts with these names, or the topic's usual ones. An answer's name means all its parts."""
        parts = self.targets()
        found: dict[str, Target] = {}
        for typed in ask or self.problem.topic.ask or self.answers:
            if typed in parts:
                found[typed] = parts[typed]
                continue
            named = [part for part in parts.values() if typed == part.answer] or [
                part for part in parts.values() if _loosely(typed) in map(_loosely, (part.name, part.answer))
            ]
            if ask and not named:
                raise unknown(f"part of {self.problem.topic.id}", typed, [*self.answers, *parts])
            found.update((part.name, part) for part in named)
        first = next(iter(self.answers), None)
        # None of the usual parts exists if they all need an optional input that is left out.
        return list(found.values()) or [part for part in parts.values() if part.answer == first]


def _loosely(name: str) -> str:
    return name.casefold().replace(" ", "")


def run(
    problem: Problem, *, slip: str | None = None, carried: Mapping[str, Value | Label] | None = None
) -> Trace:
    """Solve a problem: rightly, or making one slip, or carrying a student's values for some steps' keys."""
    arguments: dict[str, Any] = dict(problem.conventions)
    work = Work(arguments.pop("zero_division", None), slip, carried)
    for name, kind in problem.topic.inputs.items():
        data = problem.given.get(name)
        arguments[name] = traced(name, kind, problem.given) if kind.traced and data is not None else data
    return Trace(problem, work, problem.topic.solve(work, **arguments))
