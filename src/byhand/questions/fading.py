"""Faded questions: a worked solution whose steps are blank from some point to the end.

A cut is the number of steps that are shown. Past it, nothing is printed that could tell a blanked value: no
remark, figure, formula or highlight, and nothing at all beyond a blanked choice, which steers what follows.
"""

from collections.abc import Collection, Iterator, Sequence

from byhand.checking.solution import Solution
from byhand.documents import values, working
from byhand.documents.blocks import Blank, Block, Paragraph
from byhand.documents.working import WrittenStage
from byhand.maths.expression import Quantity
from byhand.prose import Math
from byhand.questions.asking import Asked
from byhand.questions.steps import steps_in, stepwise, with_entries
from byhand.trace.run import Trace
from byhand.trace.steps import Entry, FigureEntry, MatrixEntry, Remark, Section, Shown, Step, TableEntry

MOST_BLANKS = 14  # lines; working space stands in for any more

CARRY_ON = Paragraph(("Carry on from here in the space below.",))

_GAP = Math(r"\ldots")


def _operands(step: Step) -> list[Step]:
    return [leaf for leaf in step.expr.leaves if isinstance(leaf, Step)] if step.expr is not None else []


def _giving_away(step: Step, choices: Sequence[Step]) -> Iterator[Step]:
    """A step, and those that it could be read off: one that it copies, or all that it is the best of."""
    yield step
    if step.expr is None:
        if step.label is not None and choices:
            yield from _giving_away(choices[-1], choices[:-1])
    elif step.expr.shape is None:
        for source in _operands(step):
            yield from _giving_away(source, choices)
            # Blanking only the winner of a choice would point at it.
            yield from (rival for c in choices[-1:] if source in _operands(c) for rival in _operands(c))
    elif step.expr.shape[0] in ("min", "max"):
        earlier = {used.key for other in choices if other.family == step.family for used in _operands(other)}
        yield from (operand for operand in _operands(step) if operand.key not in earlier)


def latest_cuts(trace: Trace, parts: Sequence[Asked]) -> list[int]:
    """For each part, how many steps can be shown without giving it away."""
    steps, position = trace.work.steps, trace.positions

    def latest(step: Quantity) -> int:
        if not isinstance(step, Step):  # an answer that is one of the givens
            return len(steps) - 1
        choices = [other for other in steps[: position[step.key]] if other.candidates]
        return min(position[source.key] for source in _giving_away(step, choices))

    return [min((latest(target.quantity) for target in part.targets), default=0) for part in parts]


def cut(latest: Sequence[int], every_part: bool, place: int, run: int) -> int:
    """The cut at a place, from 0, in a run of faded questions. It hides every part, or at least one."""
    most = min(latest) if every_part else max(latest)
    return min(most, (most + 1) * (run - place) // (run + 1))


def _is_traced(cell: Shown) -> bool:
    if isinstance(cell, list | tuple):
        return all(map(_is_traced, cell))
    return cell is None or values.key_of(cell) is not None


def _masked(
    table: TableEntry | MatrixEntry, position: dict[str, int], shown: int
) -> TableEntry | MatrixEntry | None:
    """A table that has been started, with gaps, unless its order or headings depend on the blanked steps."""

    def is_blanked(cell: Shown) -> bool:
        return any(position[step.key] >= shown for step in steps_in(cell))

    for column in zip(*table.rows, strict=False):
        order = [position[step.key] for cell in column for step in steps_in(cell)[:1]]
        if order != sorted(order):
            return None
    if not any(position[step.key] < shown for row in table.rows for step in steps_in(row)):
        return None
    if isinstance(table, MatrixEntry):
        return MatrixEntry(
            table.symbol, [[_GAP if is_blanked(cell) else cell for cell in row] for row in table.rows]
        )
    if is_blanked(list(table.header)):
        return None
    # Plain words and numbers may have been worked out from anything, so only the rows' headings stay.
    columns = zip(table.header, *table.rows, strict=False)
    header, *rows = zip(
        *(
            [
                head,
                *(
                    cell if not is_blanked(cell) and (not index or _is_traced(cell)) else _GAP
                    for cell in cells
                ),
            ]
            for index, (head, *cells) in enumerate(columns)
            if not index or any(cell is not None and _is_traced(cell) for cell in cells)
        ),
        strict=True,
    )
    return TableEntry(Remark("", {}) if table.caption.slots else table.caption, header, rows, ())


def _written(solution: Solution, entries: list[Entry]) -> list[WrittenStage]:
    return working.stages(with_entries(solution, entries))


def _by_section(entries: Sequence[Entry]) -> list[list[Entry]]:
    sections: list[list[Entry]] = [] if isinstance(entries[0], Section) else [[Section("Working")]]
    for entry in entries:
        if isinstance(entry, Section):
            sections.append([])
        sections[-1].append(entry)
    return sections


def _keys_in(tables: Collection[Entry]) -> set[str]:
    rows = (row for table in tables if isinstance(table, TableEntry | MatrixEntry) for row in table.rows)
    return {step.key for row in rows for step in steps_in(row)}


def faded(solution: Solution, shown: int, in_grids: Collection[str] = ()) -> list[Block]:
    """The working with only its first `shown` steps filled in. It stops where a family `in_grids` goes on."""
    steps, position = solution.trace.work.steps, solution.trace.positions
    later = range(shown, len(steps))
    choice = next((index for index in later if steps[index].label is not None), len(steps))
    choice = min([choice, *(index - 1 for index in later if steps[index].family in in_grids)])
    sections = _by_section(
        [entry for entry in solution.trace.work.entries if not isinstance(entry, FigureEntry)]
    )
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
            if isinstance(entry, TableEntry | MatrixEntry) and (masked := _masked(entry, position, shown))
        ]
        tabulated = _keys_in([entry for entry, _ in tables])
        lines = [index for index in own if index >= shown and steps[index].key not in tabulated]
        safe = [index for index in lines if index <= choice][: MOST_BLANKS - blanks]
        blanks, is_complete = blanks + len(safe), safe == lines
        written = _written(solution, [*section[: last + 1], *(masked for _, masked in tables)])
        title = section[0].title if isinstance(section[0], Section) else ""
        starts = [Blank((Math(steps[index].symbol), " =")) for index in safe]
        stages.append(WrittenStage(title, [*(written[0].blocks if written else ()), *starts], []))
    rest = [] if is_complete else [CARRY_ON]
    return [*stepwise([stage for stage in stages if stage.blocks]), *rest]
