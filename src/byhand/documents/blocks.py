"""The blocks that every document is made of. They know no topic and no format."""

from typing import Literal, TypeAlias

from msgspec import Struct

from byhand.figures.kinds import Figure
from byhand.prose import Prose
from byhand.trace.events import Event as Event
from byhand.trace.events import Replay as Replay


class Heading(Struct, frozen=True):
    """A heading. Level 1 is the document's title."""

    level: int
    text: Prose


class Label(Struct, frozen=True):
    """A bold line that belongs to the block after it: Given, To find."""

    text: str


class Paragraph(Struct, frozen=True):
    """Running text."""

    text: Prose


class Bullets(Struct, frozen=True):
    """An unnumbered list."""

    items: tuple[Prose, ...]


class Equation(Struct, frozen=True):
    """Displayed maths. A long one may be broken after any operator outside braces and `\\left`.

    `key` names the step that it shows. `text` is the line as plain text, where that is not simply `latex`
    read out. If it shows a matrix, `cells` names the step in each entry, row by row.
    """

    latex: str
    key: str | None = None
    text: str | None = None
    cells: tuple[tuple[str | None, ...], ...] = ()


class Cell(Struct, frozen=True):
    """A table cell. A marked one is a winner, or lies on a path."""

    text: Prose
    marked: bool = False


class Table(Struct, frozen=True):
    """A table with one header row. With `row_headers`, the first cell of each row is a header too."""

    caption: Prose
    header: tuple[Prose, ...]
    rows: tuple[tuple[Cell, ...], ...]
    row_headers: bool = True


class Picture(Struct, frozen=True):
    """A figure, with its caption."""

    figure: Figure


class Listing(Struct, frozen=True):
    """Python source, or what it printed."""

    code: str
    language: Literal["python", "text"] = "python"


Block: TypeAlias = Heading | Label | Paragraph | Bullets | Equation | Table | Picture | Listing | Replay


class Document(Struct, frozen=True):
    """What a writer turns into a file. `title` is metadata: a visible title is a level 1 heading."""

    title: str
    blocks: tuple[Block, ...]
    paper_size: Literal["a4", "letter"] = "a4"
