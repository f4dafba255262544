"""Running a topic's solver on a problem."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from byhand.errors import unknown
from byhand.inputs.values import LabelValue
from byhand.maths.numbers import Value
from byhand.trace.givens import traced
from byhand.trace.problem import Problem
from byhand.trace.steps import Step
from byhand.trace.targets import Target, answer_targets, matching, step_target
from byhand.trace.topic import Answers
from byhand.trace.work import Work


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
        return answer_targets(self.problem.topic, self.answers)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each step stands in the working, by its key."""
        return {step.key: position for position, step in enumerate(self.work.steps)}

    def step(self, key: str) -> Step | None:
        """The step with this key, if there is one."""
        return self.work.steps[self.positions[key]] if key in self.positions else None

    def target(self, name: str) -> Target | None:
        """The answer or, failing that, the step of exactly this name."""
        if name in self._targets:
            return self._targets[name]
        return step_target(self.problem.topic, step) if (step := self.step(name)) else None

    @cached_property
    def _step_targets(self) -> dict[str, Target]:
        return {step.key: step_target(self.problem.topic, step) for step in self.work.steps}

    def named(self, typed: str) -> list[Target]:
        """What a typed name stands for, among the answers or else the steps. It may be nothing."""
        if typed not in self.answers and typed in self.positions and (exact := self.target(typed)):
            return [exact]
        return matching(typed, self._targets) or matching(typed, self._step_targets)

    def names_asked(self, ask: Sequence[str] = ()) -> list[str]:
        """These names, each of which must stand for something, or else the topic's usual ones."""
        topic = self.problem.topic
        for typed in ask:
            if typed not in self.answers and not self.named(typed):
                families = (step.family for step in self.work.steps)
                raise unknown(f"part of {topic.id}", typed, [*self.answers, *families, *self._targets])
        usual = (name for name in topic.ask or self.answers if name in self.answers or self.named(name))
        # None of the usual parts exists if they all need an optional input that is left out.
        return list(ask) or list(usual) or list(self.answers)[:1]

    def asked(self, ask: Sequence[str] = ()) -> list[Target]:
        """All that these names stand for, or the topic's usual ones."""
        return list({one.name: one for typed in self.names_asked(ask) for one in self.named(typed)}.values())


def run(
    problem: Problem, *, slip: str | None = None, carried: Mapping[str, Value | LabelValue] | None = None
) -> Trace:
    """Solve a problem: rightly, or making one slip, or carrying a student's values for some steps' keys."""
    arguments: dict[str, Any] = dict(problem.conventions)
    work = Work(arguments.pop("zero_division", None), slip, carried)
    for name, kind in problem.topic.inputs.items():
        data = problem.given.get(name)
        arguments[name] = traced(name, kind, problem.given) if kind.traced and data is not None else data
    return Trace(problem, work, problem.topic.solve(work, **arguments))
