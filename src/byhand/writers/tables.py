"""Lays tables out: how columns align, and how one that is too wide for the page is split."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from byhand.documents.blocks import Cell, Table
from byhand.maths.latex import bare_number
from byhand.prose import Math, Prose
from byhand.writers.wrapping import INLINE, LINE, maths_width, text_width

PADDING = 1.1
_NARROWEST_TEXT = 9.0
_BOLD = 1.15


class Panel(Struct, frozen=True):
    """Columns that fit the page side by side. `widths` are in ems; with `wraps`, cells must keep to them."""

    header: tuple[Prose, ...]
    rows: tuple[tuple[Cell, ...], ...]
    alignments: tuple[str, ...]
    widths: tuple[float, ...]
    wraps: bool


def _columns(table: Table) -> list[list[Cell]]:
    rows = [tuple(map(Cell, table.header)), *table.rows]
    return [[row[i] if i < len(row) else Cell(()) for row in rows] for i in range(max(map(len, rows)))]


def _has_words(cell: Cell) -> bool:
    return any(
        any(map(str.isalpha, span if isinstance(span, str) else span.text))
        for span in cell.text
        if not isinstance(span, Math)
    )


def alignments(table: Table) -> list[Literal["left", "right"]]:
    """Words go to the left, and numbers to the right."""
    return [
        "left" if (index == 0 and table.row_headers) or any(map(_has_words, column[1:])) else "right"
        for index, column in enumerate(_columns(table))
    ]


@lru_cache(maxsize=8192)
def extent(cell: Cell, bold: bool) -> tuple[float, float]:
    """A cell's width on one line, and the least width that it can wrap to."""
    whole = least = 0.0
    for span in cell.text:
        if isinstance(span, Math):
            width = len(span.latex) * 0.55 if bare_number(span.latex) else maths_width(span.latex)
            least = max(least, min(width, INLINE + 3))
        else:
            text = span if isinstance(span, str) else span.text
            width = text_width(text)
            least = max([least, *(text_width(word[:30]) for word in text.split())])
        whole += width
    weight = _BOLD if bold or cell.marked else 1.0
    return whole * weight, max(least, min(whole, _NARROWEST_TEXT)) * weight


def _extents(table: Table) -> list[tuple[float, float]]:
    sizes = ([extent(cell, row == 0) for row, cell in enumerate(column)] for column in _columns(table))
    return [(max(s[0] for s in size) + PADDING, max(s[1] for s in size) + PADDING) for size in sizes]


def least_width(table: Table) -> float:
    """How narrow a table can be, with its words wrapped."""
    return sum(least for _, least in _extents(table))


def shrinkage(table: Table) -> float:
    """The scale at which a whole table fits the page."""
    return min(1.0, LINE / least_width(table))


def panels(table: Table) -> list[Panel]:
    """A table as panels, one under another. Each repeats the row headers."""
    columns, extents, aligned = _columns(table), _extents(table), alignments(table)
    repeated = [0] * table.row_headers
    groups = [repeated.copy()]
    for index in range(len(repeated), len(columns)):
        if groups[-1] != repeated and sum(extents[i][1] for i in (*groups[-1], index)) > LINE:
            groups.append(repeated.copy())
        groups[-1].append(index)
    laid_out = []
    for group in groups:
        whole, least = (sum(extents[i][side] for i in group) for side in (0, 1))
        share = min(1.0, max(0.0, LINE - least) / (whole - least or 1))
        widths = [extents[i][1] + share * (extents[i][0] - extents[i][1]) for i in group]
        head, *rows = zip(*(columns[i] for i in group), strict=True)
        laid_out.append(
            Panel(
                tuple(cell.text for cell in head),
                tuple(rows),
                tuple(aligned[i] for i in group),
                tuple(round(width * min(1.0, LINE / least), 2) for width in widths),
                wraps=whole > LINE,
            )
        )
    return laid_out
