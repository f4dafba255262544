"""What can be asked for in a working: its answers and its steps, by the names that people type."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from byhand.inputs.values import LabelValue
from byhand.maths.expression import Quantity
from byhand.maths.numbers import Value
from byhand.prose import Math, Prose, prose
from byhand.trace.answers import flattened
from byhand.trace.steps import Step, label_of
from byhand.trace.topic import Answers, Topic


class Target(Struct, frozen=True):
    """One number or one label that a student can be asked for: `f1`, `w1[2,1]`, `scores[spam]`, `d[2,3]`.

    `group` is the answer or the family of steps that it is in, and `wording` is the author's for that.
    """

    name: str
    group: str
    place: tuple[str, ...]
    wording: str
    quantity: Quantity

    @property
    def label(self) -> LabelValue | None:
        """The answer, if it is a label."""
        return label_of(self.quantity)

    @property
    def value(self) -> Value | None:
        """The answer, if it is a number and is defined."""
        return self.quantity.value if label_of(self.quantity) is None else None

    @property
    def family(self) -> str:
        """The family of the step that finds it, which an answer may name otherwise."""
        return self.quantity.key.partition("[")[0]

    @property
    def title(self) -> Prose:
        """What to call it in a question. This tells nothing of its value."""
        return (Math(self.quantity.symbol),) if self.place else prose(self.wording)


def indexed(group: str, place: Iterable[object]) -> str:
    """`d[2,3]`, or the group's own name where there is no index."""
    return f"{group}[{indices}]" if (indices := ",".join(map(str, place))) else group


def answer_targets(topic: Topic, answers: Answers) -> dict[str, Target]:
    """Every answer, split into single numbers and labels."""
    targets = (
        Target(indexed(answer, place), answer, tuple(map(str, place)), topic.answers[answer], quantity)
        for answer, result in answers.items()
        for place, quantity in flattened(result)
    )
    return {target.name: target for target in targets}


def step_target(topic: Topic, step: Step) -> Target:
    """A step, worded as its variable is declared or else by its symbol."""
    family, _, indices = step.key.partition("[")
    variable = topic.variables.get(family)
    undeclared = f"the values of `{family}`" if indices else f"${step.symbol}$"
    wording = (variable and variable.meaning) or topic.answers.get(family) or undeclared
    return Target(step.key, family, tuple(indices[:-1].split(",")) if indices else (), wording, step)


def matching(typed: str, targets: Mapping[str, Target]) -> list[Target]:
    """The targets that a name stands for: one, a whole group, or a row such as `d[2]`."""
    if typed in targets:
        return [targets[typed]]
    if whole := [target for target in targets.values() if target.group == typed]:
        return whole
    return [target for target in targets.values() if is_under(target.name, typed)]


def is_under(name: str, typed: str) -> bool:
    """Whether what was typed is this name, or that of its row or its group."""
    name, typed = loosely(name), loosely(typed)
    return name == typed or name.startswith(f"{typed[:-1]}," if typed.endswith("]") else f"{typed}[")


def loosely(name: str) -> str:
    """What is compared of a name that was typed."""
    return name.casefold().replace(" ", "")
