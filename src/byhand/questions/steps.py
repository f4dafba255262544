"""A solution's working, as a question shows it."""

from collections.abc import Iterable, Sequence
from copy import copy

from msgspec import structs

from byhand.checking.solution import Solution
from byhand.documents import working
from byhand.documents.blocks import Block, Label
from byhand.maths.expression import Expr
from byhand.questions.asking import Asked
from byhand.questions.model import Stage
from byhand.trace.steps import Choice, Entry, Section, Shown, Step


def steps_in(cell: Shown) -> list[Step]:
    """The steps that a table's cell, or a list of cells, shows or is worked from."""
    if isinstance(cell, list | tuple):
        return [step for item in cell for step in steps_in(item)]
    if isinstance(cell, Choice):
        return [cell.step]
    return [leaf for leaf in cell.leaves if isinstance(leaf, Step)] if isinstance(cell, Expr) else []


def with_entries(solution: Solution, entries: Iterable[Entry]) -> Solution:
    """The solution with only these steps, tables and remarks to show."""
    work = copy(solution.trace.work)
    work.entries = list(entries)
    return structs.replace(solution, trace=structs.replace(solution.trace, work=work))


def as_far_as(solution: Solution, asked: Sequence[Asked]) -> Solution:
    """The solution without the stages that follow the last part that is asked for."""
    if not all(part.targets for part in asked):  # only the whole working shows that a set is empty
        return solution
    waiting = {target.quantity.key for part in asked for target in part.targets}
    entries = solution.trace.work.entries
    for index, entry in enumerate(entries):
        if isinstance(entry, Section) and not waiting:
            return with_entries(solution, entries[:index])
        if isinstance(entry, Step):
            waiting.discard(entry.key)
    return solution


def stages_of(solution: Solution, *, as_text: bool = True) -> tuple[Stage, ...]:
    """The working in stages, each with the position of its first step."""
    sections, position = [], 0
    for entry in solution.trace.work.entries:
        if isinstance(entry, Section):
            sections.append((entry.title, position))
        position += isinstance(entry, Step)
    stages, position = [], 0
    for stage in working.stages(solution, as_text=as_text):
        if stage.title in (titles := [title for title, _ in sections]):
            (_, position), *sections = sections[titles.index(stage.title) :]
        stages.append(Stage(title=stage.title, blocks=tuple(stage.blocks), position=position))
    return tuple(stages)


def stepwise(stages: Iterable[Stage | working.WrittenStage]) -> list[Block]:
    """Working under labels, which leave the headings to the questions."""
    return [
        block
        for number, stage in enumerate(stages, 1)
        for block in (Label(f"Step {number}. {stage.title}"), *stage.blocks)
    ]
