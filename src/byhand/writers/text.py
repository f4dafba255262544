"""Plain Unicode text, for a terminal."""

from pathlib import Path
from unicodedata import category, east_asian_width

from byhand.documents.blocks import Document, GridCell, Table
from byhand.maths.latex import one_line
from byhand.prose import Prose, text_of
from byhand.writers.grids import GridPanel
from byhand.writers.pictures import SideFiles
from byhand.writers.tables import alignments
from byhand.writers.templating import Dialect


def columns(text: str) -> int:
    """How many columns of a terminal a text fills."""
    if text.isascii():
        return len(text)
    return sum(0 if category(c) in ("Mn", "Me", "Cf") else 1 + (east_asian_width(c) in "WF") for c in text)


def _prose(spans: Prose) -> str:
    return one_line(text_of(spans))


def _grid(table: Table) -> list[str]:
    """A table's lines. A star follows a marked cell."""
    rows = [[(_prose(text), False) for text in table.header]]
    rows += [[(_prose(cell.text), cell.marked) for cell in row] for row in table.rows]
    laid_out = []
    for index, side in enumerate(alignments(table)):
        cells = [row[index] if index < len(row) else ("", False) for row in rows]
        unmarked = " " * any(marked for _, marked in cells)
        texts = [text + ("*" if marked else unmarked) for text, marked in cells]
        width = max(map(columns, texts))
        left = side == "left"
        gaps = [" " * (width - columns(text)) for text in texts]
        head, *body = (text + gap if left else gap + text for text, gap in zip(texts, gaps, strict=True))
        laid_out.append([head, "-" * width, *body])
    return ["  ".join(row).rstrip() for row in zip(*laid_out, strict=True)]


def _boxes(panel: GridPanel) -> list[str]:
    """The lines of a grid to fill in. A box is a pair of brackets, with any label at its start."""
    rows = [tuple(map(GridCell, panel.header))] * bool(panel.header) + list(panel.rows)
    heading = max(columns(_prose(row[0].text)) for row in rows)
    room = round(1.8 * panel.cell_width) - 2  # an em is nearly two columns
    needs = (
        columns(_prose(cell.text)) + 4 * cell.blank * bool(cell.text) for row in rows for cell in row[1:]
    )
    width = max([room, *needs])

    def shown(cell: GridCell) -> str:
        text = _prose(cell.text)
        gap = width - columns(text)
        return f"[{text}{' ' * gap}]" if cell.blank else f" {' ' * (gap // 2)}{text}{' ' * (gap - gap // 2)} "

    starts = (_prose(row[0].text) for row in rows)
    return [
        f"{start}{' ' * (heading - columns(start))} {''.join(map(shown, row[1:]))}".rstrip()
        for start, row in zip(starts, rows, strict=True)
    ]


DIALECT = Dialect("text", {"prose": _prose, "grid": _grid, "boxes": _boxes, "columns": columns})


def write(document: Document, templates: Path | None, side: SideFiles | None) -> str:
    """A document as text."""
    return DIALECT.macros(templates).page(document)
