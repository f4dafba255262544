"""Plain Unicode text, for a terminal."""

from pathlib import Path
from unicodedata import category, east_asian_width

from byhand.documents.blocks import Document, Table
from byhand.maths.latex import one_line
from byhand.prose import Prose, text_of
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


DIALECT = Dialect("text", {"prose": _prose, "grid": _grid, "columns": columns})


def write(document: Document, templates: Path | None, side: SideFiles | None) -> str:
    """A document as text."""
    return DIALECT.macros(templates).page(document)
