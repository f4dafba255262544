"""Lays out a grid to fill in: how large its boxes are, and how one that is too large for a page is split."""

from math import ceil
from typing import TypeVar

from msgspec import Struct, structs

from byhand.documents.blocks import AnswerGrid, Cell, GridCell
from byhand.prose import Prose
from byhand.writers.tables import PADDING, extent
from byhand.writers.wrapping import LINE

_Item = TypeVar("_Item")

# In ems. Every width is fixed, so a grid needs less room for a poor estimate than a table does.
_PAGE_WIDTH, _PAGE_HEIGHT = LINE + 2, 54.0
_NARROWEST_BOX, _WIDEST_BOX, _BOX_HEIGHT = 2.3, 6.9, 2.2  # the widest is an ordinary answer box
_LINE_HEIGHT, _CAPTION_HEIGHT = 1.25, 3.5  # the latter with the space round a panel
_LABEL_SCALE = 0.7


class GridPanel(Struct, frozen=True):
    """Rows and columns that fit one page. Sizes are in ems, and a cell may narrow to `least_cell_width`."""

    caption: Prose
    header: tuple[Prose, ...]
    rows: tuple[tuple[GridCell, ...], ...]
    heading_width: float
    cell_width: float
    least_cell_width: float
    row_height: float
    height: float
    stays_with_next: bool = False


def squared(grid: AnswerGrid) -> AnswerGrid:
    """The grid with its rows, and any header, filled out to one length."""
    length = max(1, len(grid.header), *map(len, grid.rows))
    return AnswerGrid(
        grid.caption,
        grid.header and grid.header + ((),) * (length - len(grid.header)),
        tuple(row + (GridCell(()),) * (length - len(row)) for row in grid.rows),
    )


def _extent(cell: GridCell, bold: bool = False) -> tuple[float, float]:
    """The width of a cell's text on one line, and the least width that it can wrap to."""
    whole, least = extent(Cell(cell.text), bold)
    return (whole * _LABEL_SCALE, least * _LABEL_SCALE) if cell.blank else (whole, least)


def _height(cell: GridCell, width: float, bold: bool = False) -> float:
    share = round(_extent(cell, bold)[0] / (width - PADDING), 2)
    lines = ceil(share if share <= 1 else 1.2 * share)  # wrapped lines are not full
    if cell.blank:
        return _BOX_HEIGHT + lines * _LABEL_SCALE
    return lines * _LINE_HEIGHT + 0.5


def _shared_out(items: tuple[_Item, ...], most: float) -> list[tuple[_Item, ...]]:
    """The fewest runs of at most so many items, as even as runs of one length can be."""
    if not items:
        return [()]
    length = ceil(len(items) / ceil(len(items) / max(1, int(most))))
    return [items[start : start + length] for start in range(0, len(items), length)]


def grid_panels(grid: AnswerGrid) -> list[GridPanel]:
    """A grid as panels, one under another. Each repeats its headings, and all cells have one size."""
    grid = squared(grid)
    if not grid.rows:
        return []
    header = [GridCell(text) for text in grid.header]
    headings = [_extent(cell, bold=True) for cell in (*header[:1], *(row[0] for row in grid.rows))]
    cells = [_extent(cell) for row in grid.rows for cell in row[1:]]
    cells += [_extent(cell, bold=True) for cell in header[1:]]

    heading_width = min(_PAGE_WIDTH / 2, max(0.1, *(least for _, least in headings)) + PADDING)
    room = _PAGE_WIDTH - heading_width
    least_width = min(room, max([_NARROWEST_BOX, *(least + PADDING for _, least in cells)]))
    groups = _shared_out(tuple(range(1, len(grid.rows[0]))), room / least_width)
    width = min(room / (len(groups[0]) or 1), max([_WIDEST_BOX, *(whole + PADDING for whole, _ in cells)]))

    def tallest(row: tuple[GridCell, ...], bold: bool) -> float:
        return max([_height(row[0], heading_width, True), *(_height(cell, width, bold) for cell in row[1:])])

    row_height = max(_BOX_HEIGHT, *(tallest(row, False) for row in grid.rows))
    above = _CAPTION_HEIGHT + (tallest(tuple(header), True) if header else 0)
    continued = grid.caption and (*grid.caption, " (continued)")
    panels = [
        GridPanel(
            continued if down or across else grid.caption,
            grid.header and tuple(grid.header[i] for i in (0, *group)),
            tuple(tuple(row[i] for i in (0, *group)) for row in rows),
            round(heading_width, 2),
            round(width, 2),
            round(least_width, 2),
            round(row_height, 2),
            above + len(rows) * row_height,
        )
        for down, rows in enumerate(_shared_out(grid.rows, (_PAGE_HEIGHT - above) / row_height))
        for across, group in enumerate(groups)
    ]
    fits_a_page = sum(panel.height for panel in panels) <= _PAGE_HEIGHT
    return [*(structs.replace(panel, stays_with_next=fits_a_page) for panel in panels[:-1]), panels[-1]]
