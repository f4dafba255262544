"""The blocks that every document is made of. They know no topic and no format."""

from typing import Literal, TypeAlias

from msgspec import Struct

from byhand.figures.kinds import Figure
from byhand.listings.events import Event as Event
from byhand.listings.events import Replay as Replay
from byhand.prose import Prose


class _Tagged(Struct, frozen=True, tag=True, tag_field="block", omit_defaults=True):
    """`exam.json` stores blocks by the names of their classes and fields, so a change needs a migration."""


class Heading(_Tagged, frozen=True, cache_hash=True):
    """A heading. Level 1 is the document's title."""

    level: int
    text: Prose


class Label(_Tagged, frozen=True):
    """A bold line that belongs to the block after it: Given, To find."""

    text: str


class Paragraph(_Tagged, frozen=True, cache_hash=True):
    """Running text."""

    text: Prose


class Bullets(_Tagged, frozen=True):
    """An unnumbered list."""

    items: tuple[Prose, ...]


class Equation(_Tagged, frozen=True):
    """Displayed maths. A long one may be broken after any operator outside braces and `\\left`.

    `key` names the step that it shows. `text` is the line as plain text, where that is not simply `latex`
    read out. If it shows a matrix, `cells` names the step in each entry, row by row.
    """

    latex: str
    key: str | None = None
    text: str | None = None
    cells: tuple[tuple[str | None, ...], ...] = ()


class Cell(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A table cell. A marked one is a winner, or lies on a path."""

    text: Prose
    marked: bool = False


class Table(_Tagged, frozen=True):
    """A table with one header row. With `row_headers`, the first cell of each row is a header too."""

    caption: Prose
    header: tuple[Prose, ...]
    rows: tuple[tuple[Cell, ...], ...]
    row_headers: bool = True


class Picture(_Tagged, frozen=True):
    """A figure, with its caption."""

    figure: Figure


class Listing(_Tagged, frozen=True):
    """Python source, or what it printed."""

    code: str
    language: Literal["python", "text"] = "python"


class Masthead(_Tagged, frozen=True):
    """A paper's head, with its level 1 heading. `fields` are (name, value); an empty one is to fill in."""

    course: str
    title: str
    details: str
    fields: tuple[tuple[str, str], ...]


class QuestionHeading(_Tagged, frozen=True):
    """A level 2 heading, with the question's marks at the margin."""

    text: str
    marks: str


class Together(_Tagged, frozen=True):
    """Blocks that share a page with each other and with the next block. `long` ones may not fit on one."""

    blocks: tuple["Block", ...]
    long: bool = False


class Beside(_Tagged, frozen=True):
    """Small tables in a row, in the formats that have rows. They share the line in proportion to `widths`."""

    blocks: tuple["Block", ...]
    widths: tuple[float, ...]


class Options(_Tagged, frozen=True):
    """The options of a multiple-choice question, as (letter, text)."""

    items: tuple[tuple[str, Prose], ...]


class Blank(_Tagged, frozen=True):
    """The start of a line of working, for a student to finish."""

    start: Prose


class AnswerSpace(_Tagged, frozen=True):
    """Room for at least so many lines of working, then a labelled box for each answer, `across` to a row."""

    lines: int
    boxes: tuple[Prose, ...]
    across: int


class GridCell(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A cell of a grid. A `blank` one is a box to write in, and any text in it is a small label."""

    text: Prose
    blank: bool = False


class AnswerGrid(_Tagged, frozen=True):
    """A table to fill in. The first cell of each row is its heading, and `header` may be empty."""

    caption: Prose
    header: tuple[Prose, ...]
    rows: tuple[tuple[GridCell, ...], ...]


class NewPage(_Tagged, frozen=True):
    """What follows starts a page."""


_Text: TypeAlias = Heading | Label | Paragraph | Bullets | Equation | Table | Picture | Listing | Replay
_Paper: TypeAlias = Masthead | QuestionHeading | Together | Beside | NewPage
_Answering: TypeAlias = Options | Blank | AnswerSpace | AnswerGrid
Block: TypeAlias = _Text | _Paper | _Answering


class Document(Struct, frozen=True):
    """What a writer turns into a file. `title` is metadata: a visible title is a level 1 heading.

    With a `footer`, each page carries it and "Page x of y".
    """

    title: str
    blocks: tuple[Block, ...]
    paper_size: Literal["a4", "letter"] = "a4"
    footer: str = ""
