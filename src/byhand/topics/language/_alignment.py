"""The table of edit distances between two sequences, and the alignment that its path gives."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from byhand.author import Expr, Math, Work, minimum, sub

LONGEST = 130  # items in a sequence: the table has a step for each cell
_WIDEST = 66  # characters across a page, with the gaps between columns

Cell = tuple[int, int]
Table = dict[Cell, Expr]

RECURRENCE = r"D_{i,j}=\min(D_{i-1,j}+1,\ D_{i,j-1}+1,\ D_{i-1,j-1}+c_{i,j})"
BY_POSITION = "compared the two position by position, without aligning them"


class Edit(NamedTuple):
    """Part of an alignment: a substitution (S), a deletion (D), an insertion (I) or, if blank, a match."""

    kind: str
    old: str
    new: str


def _visible(item: str) -> str:
    return "space" if item == " " else item


def _fits_across(items: Sequence[str]) -> bool:
    return sum(len(item) + 2 for item in items) <= _WIDEST


def show_table(
    work: Work, rows: Sequence[str], columns: Sequence[str], table: Table, marked: Sequence[Cell]
) -> None:
    """Show a table whose row 0 and column 0 stand for the empty sequence."""
    empty = Math(r"\varepsilon")
    cells = [
        [heading, *(table[i, j] for j in range(len(columns) + 1))]
        for i, heading in enumerate([empty, *map(_visible, rows)])
    ]
    headings: Sequence[str | int] = list(map(_visible, columns))
    caption, key = "", [f"{j} {word}" for j, word in enumerate(columns, 1)]
    widest_row = [max(["ε", *rows], key=len), "ε", *columns]
    if not _fits_across(widest_row) and any(len(word) > 2 for word in columns):
        caption, headings = "The columns are numbered: {key}.", range(1, len(columns) + 1)
    work.table(caption, ["", empty, *headings], cells, [(i, j + 1) for i, j in marked], key=key)


def align(
    work: Work, source: Sequence[str], target: Sequence[str], substitution_cost: int = 1
) -> tuple[Expr, list[Edit]]:
    """Fill in the table, and return its last cell with the edits on one cheapest path."""
    work.begin("Fill in the table")
    work.say(
        r"Row 0 and column 0 stand for the empty text $\varepsilon$, so they count up from 0. Every other "
        "cell is the least of three: the cell above plus 1 (delete), the cell to the left plus 1 (insert), "
        "and the cell above and to the left plus 0 for a match or {cost} for a substitution. For example:",
        cost=substitution_cost,
    )
    last = len(source), len(target)
    table: Table = {}
    came_from: dict[Cell, Cell] = {}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            key, symbol = f"d[{i},{j}]", sub("D", i, j)
            if not (i and j):
                table[i, j] = work.count(key, symbol, i + j)
                came_from[i, j] = max(i - 1, 0), max(j - 1, 0)
                continue
            change = 0 if source[i - 1] == target[j - 1] else substitution_cost
            costs = {(i - 1, j): 1, (i, j - 1): 1, (i - 1, j - 1): change}
            routes = {cell: table[cell] + cost for cell, cost in costs.items()}
            in_full = (i, j) in ((1, 1), (1, 2), last)
            table[i, j] = work.step(key, symbol, minimum(routes.values()), spotlight=in_full)
            came_from[i, j] = min(reversed(routes), key=lambda cell: routes[cell].value)

    path = [last]
    while path[-1] != (0, 0):
        path.append(came_from[path[-1]])
    show_table(work, source, target, table, path)
    path.reverse()
    return table[last], [_edit(source[a:i], target[b:j]) for (a, b), (i, j) in pairwise(path)]


def _edit(old: Sequence[str], new: Sequence[str]) -> Edit:
    """The edit that turns one item, or none, into one item, or none."""
    kind = "I" if not old else "D" if not new else "S" if old != new else ""
    return Edit(kind, _visible("".join(old)) or "–", _visible("".join(new)) or "–")


def show_alignment(work: Work, edits: list[Edit], source_name: str, target_name: str) -> None:
    """Show the two sequences one above the other, with the edits marked."""
    work.begin("Follow the path back")
    work.say(
        "From the last cell, step back each time to the cell that gave the minimum, as marked in the table. "
        "A diagonal step is a match or a substitution (S), a step up is a deletion (D), and a step left is "
        "an insertion (I). Where steps tie, any of them gives the same total."
    )
    lines = [(source_name, target_name, "Edit"), *((edit.old, edit.new, edit.kind) for edit in edits)]
    errors = [place for place, edit in enumerate(edits) if edit.kind]
    if _fits_across([max(line, key=len) for line in lines]):
        header, *rows = zip(*lines, strict=True)
        work.table("", header, rows, [(1, place + 1) for place in errors])
    else:
        work.table("", lines[0], lines[1:], [(place, 2) for place in errors])


def cost_by_position(source: Sequence[str], target: Sequence[str], substitution_cost: int = 1) -> int:
    """What a student gets who lets nothing shift."""
    return sum(
        1 if None in pair else substitution_cost for pair in zip_longest(source, target) if len({*pair}) > 1
    )
