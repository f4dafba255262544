"""Faded questions: a worked solution whose steps are blank from some point to the end.

A cut is the number of steps that are shown. Past it, nothing is printed that could tell a blanked value: no
remark, figure, formula or highlight, and nothing at all beyond a blanked choice, which steers what follows.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from msgspec import structs

from byhand.documents import values, working
from byhand.documents.blocks import Blank, Block, Paragraph
from byhand.documents.working import Stage
from byhand.exams.layout import stepwise
from byhand.maths.expression import Expr
from byhand.prose import Math
from byhand.trace.run import Part, Trace
from byhand.trace.solution import Solution
from byhand.trace.steps import Array, Choice, Drawing, Entry, Grid, Remark, Section, Shown, Step

MOST_BLANKS = 12  # lines; working space stands in for any more

_GAP = Math(r"\ldots\ldots")


def _repeated(step: Step) -> Iterator[Step]:
    """The earlier steps from which this one could be read off: it copies one, or is the best of them."""
    expr = step.expr
    if expr is not None and (expr.shape is None or expr.shape[0] in ("min", "max")):
        for leaf in expr.leaves:
            if isinstance(leaf, Step):
                yield leaf
                yield from _repeated(leaf) if expr.shape is None else ()


def latest_cuts(trace: Trace, parts: Sequence[Part]) -> list[int]:
    """For each part, how many steps can be shown without giving it away."""
    steps = trace.work.steps
    position = {step.key: index for index, step in enumerate(steps)}
    cuts = []
    for part in parts:
        step = part.quantity
        if not isinstance(step, Step):
            cuts.append(len(steps))
            continue
        index = position[step.key]
        if step.label is not None and step.expr is None:  # read off the choices that led to it
            chosen = [other for other in steps[:index] if other.candidates]
            step = chosen[-1] if chosen else step
        cuts.append(min(position[source.key] for source in (step, *_repeated(step))))
    return cuts


def cut(latest: Sequence[int], every_part: bool, stage: int, stages: int) -> int:
    """The cut for one of a run of faded questions, counted from 0. It hides every part, or at least one."""
    most = min(latest) if every_part else max(latest)
    return min(most, (most + 1) * (stages - stage) // (stages + 1))


def _steps_in(cell: Shown) -> list[Step]:
    if isinstance(cell, list | tuple):
        return [step for item in cell for step in _steps_in(item)]
    if isinstance(cell, Choice):
        return [cell.step]
    return [leaf for leaf in cell.leaves if isinstance(leaf, Step)] if isinstance(cell, Expr) else []


def _is_given(cell: Shown) -> bool:
    if isinstance(cell, list | tuple):
        return all(map(_is_given, cell))
    return cell is None or (isinstance(cell, Expr) and values.key_of(cell) is not None)


def _masked(table: Grid | Array, position: dict[str, int], shown: int) -> Grid | Array | None:
    """A table with gaps for the blanked steps, unless its order or its headings could depend on them."""

    def is_blanked(cell: Shown) -> bool:
        return any(position[step.key] >= shown for step in _steps_in(cell))

    for column in zip(*table.rows, strict=False):
        order = [position[step.key] for cell in column for step in _steps_in(cell)[:1]]
        if order != sorted(order):
            return None
    if not any(_steps_in(row) for row in table.rows):
        return None
    if isinstance(table, Array):
        return Array(
            table.symbol, [[_GAP if is_blanked(cell) else cell for cell in row] for row in table.rows]
        )
    if is_blanked(list(table.header)):
        return None

    def masked(cell: Shown, is_heading: bool) -> Shown:
        return cell if not is_blanked(cell) and (is_heading or _is_given(cell)) else _GAP

    rows = [[masked(cell, not index) for index, cell in enumerate(row)] for row in table.rows]
    return Grid(Remark("", {}) if table.caption.slots else table.caption, table.header, rows, ())


def _written(solution: Solution, entries: list[Entry]) -> list[Stage]:
    work = copy(solution.trace.work)
    work.entries = entries
    trace = structs.replace(solution.trace, work=work)
    return working.stages(structs.replace(solution, trace=trace))


def _by_section(entries: Sequence[Entry]) -> list[list[Entry]]:
    sections: list[list[Entry]] = [] if isinstance(entries[0], Section) else [[Section("Working")]]
    for entry in entries:
        if isinstance(entry, Section):
            sections.append([])
        sections[-1].append(entry)
    return sections


def _keys_in(tables: Collection[Entry]) -> set[str]:
    rows = (row for table in tables if isinstance(table, Grid | Array) for row in table.rows)
    return {step.key for row in rows for step in _steps_in(row)}


def faded(solution: Solution, shown: int) -> list[Block]:
    """The working with only its first `shown` steps filled in."""
    steps = solution.trace.work.steps
    position = {step.key: index for index, step in enumerate(steps)}
    choice = next((index for index in range(shown, len(steps)) if steps[index].label is not None), len(steps))
    sections = _by_section([entry for entry in solution.trace.work.entries if not isinstance(entry, Drawing)])
    indices = [[position[entry.key] for entry in section if isinstance(entry, Step)] for section in sections]
    whole = max((number + 1 for number, own in enumerate(indices) if own and own[-1] < shown), default=0)
    stages = _written(solution, [entry for section in sections[:whole] for entry in section])
    blanks = 0
    is_complete = True
    for section, own in zip(sections[whole:], indices[whole:], strict=True):
        if not own:
            continue
        if own[0] > choice or not is_complete:
            is_complete = False
            break
        last = section.index(steps[shown - 1]) if own[0] < shown else 0
        tables = [
            (entry, masked)
            for entry in section[last + 1 :]
            if isinstance(entry, Grid | Array) and (masked := _masked(entry, position, shown))
        ]
        tabulated = _keys_in([entry for entry, _ in tables])
        lines = [index for index in own if index >= shown and steps[index].key not in tabulated]
        safe = [index for index in lines if index <= choice][: MOST_BLANKS - blanks]
        blanks, is_complete = blanks + len(safe), safe == lines
        written = _written(solution, [*section[: last + 1], *(masked for _, masked in tables)])
        title = section[0].title if isinstance(section[0], Section) else ""
        starts = [Blank((Math(steps[index].symbol + "="),)) for index in safe]
        stages.append(Stage(title, [*(written[0].blocks if written else ()), *starts], []))
    rest = [] if is_complete else [Paragraph(("Carry on from here in the space below.",))]
    return [*stepwise([stage for stage in stages if stage.blocks]), *rest]
