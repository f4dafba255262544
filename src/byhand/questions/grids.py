"""A family of steps as a grid to fill in."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from byhand.documents import values
from byhand.documents.blocks import AnswerGrid, GridCell
from byhand.maths.numerals import Style
from byhand.prose import Math, Prose, prose
from byhand.questions.asking import Asked, is_symbol_reused, is_worked, stage_title
from byhand.questions.steps import steps_in
from byhand.trace.run import Trace
from byhand.trace.steps import Shown, TableEntry
from byhand.trace.targets import Target

_BOX, _NOTHING = GridCell((), blank=True), GridCell(())


def answer_grids(trace: Trace, parts: Sequence[Asked], style: Style) -> tuple[AnswerGrid, ...]:
    """A grid for each family that is asked for by row. A family with more indices has one for each round."""
    rows = (part for part in parts if part.in_grid)
    grids = []
    for (_, round_), members in groupby(rows, lambda row: (row.group, row.targets[0].place[:-2])):
        some = list(members)
        caption = values.capitalised(prose(some[0].wording))
        if round_:
            caption += (f", in “{stage_title(trace, some[0].targets[0]).partition(':')[0]}”",)
        tables = (entry for entry in trace.work.entries if isinstance(entry, TableEntry))
        like_a_table = (_like(table, some, caption, style) for table in tables)
        grids.append(next(filter(None, like_a_table), None) or _by_symbols(trace, some, caption))
    return tuple(grids)


def _like(table: TableEntry, rows: Sequence[Asked], caption: Prose, style: Style) -> AnswerGrid | None:
    """The grid under the headings of a table in the solution, if that has the same rows in the same order."""
    wanted = [[target.quantity.key for target in row.targets] for row in rows]
    blank = {key for keys in wanted for key in keys}
    held = [[key for key in map(values.key_of, row) if key in blank] for row in table.rows]
    if list(filter(None, held)) != wanted or steps_in(list(table.header)):
        return None
    family = rows[0].targets[0].family

    def is_kin(cell: Shown) -> bool:
        return (values.key_of(cell) or "").partition("[")[0] == family

    def is_start(cell: Shown) -> bool:
        return is_kin(cell) and not any(map(is_worked, steps_in(cell)))

    def written(cell: Shown, is_heading: bool) -> GridCell:
        if values.key_of(cell) in blank:
            return _BOX
        return GridCell(values.shown(cell, style)) if is_heading or is_start(cell) else _NOTHING

    columns = list(zip(*table.rows, strict=False))
    headings = len(list(takewhile(lambda column: not steps_in(list(column)), columns)))
    kept = [n for n, column in enumerate(columns) if n < headings or any(map(is_kin, column))]
    shown = table.rows[
        : max(n for n, keys in enumerate(held) if keys) + 1
    ]  # so that each row is in its place
    if not headings:
        return None
    if table.caption.slots and not steps_in(list(table.caption.slots.values())):  # it explains the headings
        caption += (". ", *values.sentence(table.caption.markup, table.caption.slots, style))
    return AnswerGrid(
        caption,
        tuple(values.shown(table.header[n], style) for n in kept),
        tuple(tuple(written(row[n], n < headings) for n in kept) for row in shown),
    )


def _by_symbols(trace: Trace, rows: Sequence[Asked], caption: Prose) -> AnswerGrid:
    def heading(first: Target) -> str:
        is_round = len(first.place) == 2 and is_symbol_reused(trace, first)
        return stage_title(trace, first).partition(":")[0] if is_round else f"Row {first.place[-2]}"

    width = max(len(row.targets) for row in rows)
    cells = (
        (
            GridCell((heading(row.targets[0]),)),
            *(GridCell((Math(target.quantity.symbol),), blank=True) for target in row.targets),
            *[_NOTHING] * (width - len(row.targets)),
        )
        for row in rows
    )
    return AnswerGrid(caption, (), tuple(cells))
