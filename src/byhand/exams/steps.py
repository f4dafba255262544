"""A solution's working, as a paper and its solutions show it."""

from collections.abc import Iterable, Sequence
from copy import copy

from msgspec import structs

from byhand.documents.blocks import Block, Label
from byhand.documents.working import Stage
from byhand.trace.grading import Rule
from byhand.trace.solution import Solution
from byhand.trace.steps import Entry, Section, Step


def with_entries(solution: Solution, entries: Iterable[Entry]) -> Solution:
    """The solution with only these steps, tables and remarks to show."""
    work = copy(solution.trace.work)
    work.entries = list(entries)
    return structs.replace(solution, trace=structs.replace(solution.trace, work=work))


def as_far_as(solution: Solution, asked: Sequence[Rule]) -> Solution:
    """The solution without the stages that follow the last part that is asked for."""
    waiting = {rule.part.quantity.key for rule in asked}
    entries = solution.trace.work.entries
    for index, entry in enumerate(entries):
        if isinstance(entry, Section) and not waiting:
            return with_entries(solution, entries[:index])
        if isinstance(entry, Step):
            waiting.discard(entry.key)
    return solution


def stepwise(stages: Iterable[Stage]) -> list[Block]:
    """Working under labels, which leave the headings to the questions."""
    return [
        block
        for number, stage in enumerate(stages, 1)
        for block in (Label(f"Step {number}. {stage.title}"), *stage.blocks)
    ]
