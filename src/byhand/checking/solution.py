"""A solution: a trace whose every step has been printed and checked."""

from msgspec import Struct

from byhand.checking.lines import Line, checked_answers, checked_lines
from byhand.maths.expression import Expr, Quantity
from byhand.maths.numbers import rounded
from byhand.maths.numerals import Style
from byhand.trace.answers import flattened
from byhand.trace.problem import Problem
from byhand.trace.run import Trace
from byhand.trace.steps import label_of
from byhand.trace.topic import Topic


class Solution(Struct, frozen=True, eq=False):
    """What every document is built from. Make one with `checked`."""

    trace: Trace
    style: Style
    lines: dict[str, Line]
    rounded: dict[str, str] = {}  # each answer that is a number, by its step's key

    @property
    def problem(self) -> Problem:
        """The problem that was solved."""
        return self.trace.problem

    @property
    def topic(self) -> Topic:
        """Its topic."""
        return self.trace.problem.topic


def checked(trace: Trace, style: Style) -> Solution:
    """Print every step and have sympy check it."""
    lines = checked_lines(trace.work.steps, style)
    answers: list[Quantity] = []
    for answer in trace.answers.values():
        answers += answer.leaves if type(answer) is Expr else [step for _, step in flattened(answer)]
    return Solution(trace, style, lines, checked_answers(answers, style))


def shown(quantity: Quantity, places: int) -> str:
    """An answer as a key holds it: a plain or scientific decimal, a label, or `undefined`."""
    if (label := label_of(quantity)) is not None:
        return str(label)
    return "undefined" if quantity.value is None else rounded(quantity.value, places)
