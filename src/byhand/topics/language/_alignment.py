"""The alignment that a table of edit distances gives, and how such tables are shown."""

from collections.abc import Sequence
from typing import Any

from byhand.author import Board, Math

LONGEST = 130  # items in a sequence: the table has a step for each cell
_WIDEST = 66  # characters across a page, with the gaps between columns

Cell = tuple[int, int]
Table = dict[Cell, Any]
Edit = tuple[str, int, int]  # its kind, which is blank for a match, and the cell that it leads to


def align(d: Table, source: Sequence[str], target: Sequence[str], cost: int) -> list[Edit]:
    """The edits on one cheapest path through the table."""
    i, j, edits = len(source), len(target), []
    while i or j:
        change = 0 if source[i - 1 : i] == target[j - 1 : j] else cost
        if i and j and d[i, j] == d[i - 1, j - 1] + change:
            edits.append(("S" if change else "", i, j))
            i, j = i - 1, j - 1
        elif not i or (j and d[i, j] == d[i, j - 1] + 1):
            edits.append(("I", i, j))
            j -= 1
        else:
            edits.append(("D", i, j))
            i -= 1
    return edits[::-1]


def _visible(item: str) -> str:
    return "space" if item == " " else item


def _fits_across(items: Sequence[str]) -> bool:
    return sum(len(item) + 2 for item in items) <= _WIDEST


def show_table(
    board: Board, table: Table, rows: Sequence[str], columns: Sequence[str], marked: Sequence[Cell]
) -> None:
    """Show a table whose row 0 and column 0 stand for the empty sequence, after some of its cells in full."""
    examples: dict[bool, Cell] = {}  # the first match, and the first mismatch
    for i, row in enumerate(rows, 1):
        for j, column in enumerate(columns, 1):
            examples.setdefault(row == column, (i, j))
    if examples:
        board.say("for-example")
        board.spotlight([table[cell] for cell in (*examples.values(), (len(rows), len(columns)))])
    empty = Math(r"\varepsilon")
    cells = [
        [heading, *(table[i, j] for j in range(len(columns) + 1))]
        for i, heading in enumerate([empty, *map(_visible, rows)])
    ]
    headings: Sequence[str | int] = list(map(_visible, columns))
    caption, key = "", [f"{j} {word}" for j, word in enumerate(columns, 1)]
    widest_row = [max(["ε", *rows], key=len), "ε", *columns]
    if not _fits_across(widest_row) and any(len(word) > 2 for word in columns):
        caption, headings = "numbered", range(1, len(columns) + 1)
    board.table(caption, ["", empty, *headings], cells, [(i, j + 1) for i, j in marked], key=key)


def show_alignment(
    board: Board, d: Table, source: Sequence[str], target: Sequence[str], cost: int, names: tuple[str, str]
) -> None:
    """Show the table with a cheapest path, then the two sequences one above the other, with their edits."""
    edits = align(d, source, target, cost)
    board.stage("fill")
    board.say("borders")
    board.say("cells", cost=cost)
    show_table(board, d, source, target, [(0, 0), *((i, j) for _, i, j in edits)])
    board.stage("back")
    board.say("steps")
    lines = [(*names, "Edit")] + [
        (
            "–" if kind == "I" else _visible(source[i - 1]),
            "–" if kind == "D" else _visible(target[j - 1]),
            kind,
        )
        for kind, i, j in edits
    ]
    errors = [place for place, (kind, _, _) in enumerate(edits) if kind]
    if _fits_across([max(line, key=len) for line in lines]):
        header, *rows = zip(*lines, strict=True)
        board.table("", header, rows, [(1, place + 1) for place in errors])
    else:
        board.table("", lines[0], lines[1:], [(place, 2) for place in errors])
