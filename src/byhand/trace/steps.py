"""What a solver leaves behind: steps, and the remarks, tables and figures between them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct

from byhand.figures.kinds import Figure
from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, Quantity

# What can stand in a slot or a cell: an expression, a choice, a number, a user's text, a span, or a list.
Shown: TypeAlias = Any


class Given(Quantity):
    """A number that the problem gives: the input's name, and the place within it, as Python counts."""

    name: str
    place: tuple[int | str, ...]


class Step(Quantity):
    """One recorded result. It has no `expr` if it was read off the data, and a `label` if it is a choice."""

    title: str
    expr: Expr | None
    via: Expr | None = None
    spotlight: bool = False
    convention: str | None = None
    label: LabelValue | None = None
    candidates: Mapping[LabelValue, Expr] | None = None
    tied: Sequence[LabelValue] = ()
    said: bool = False  # a sentence of the working gives it, so it needs no line
    members: Sequence[LabelValue] | None = None  # of a label that is a set

    derived: ClassVar[bool] = True

    @property
    def family(self) -> str:
        """The key without its index, which repeated steps share."""
        return self.key.partition("[")[0]


def label_of(quantity: Quantity) -> LabelValue | None:
    """The label that a step arrived at. A number has none."""
    return quantity.label if isinstance(quantity, Step) else None


class Choice(Struct, frozen=True):
    """A label that the working arrived at."""

    label: LabelValue
    step: Step


class Section(Struct):
    """The start of a titled stage of the working."""

    title: str


class Remark(Struct):
    """A sentence in an author's markup, with what fills its slots."""

    markup: str
    slots: Mapping[str, Shown]


class TableEntry(Struct):
    """A table over recorded values. `marked` holds (row, column) positions, from 0."""

    caption: Remark
    header: Sequence[Shown]
    rows: Sequence[Sequence[Shown]]
    marked: Collection[tuple[int, int]]


class MatrixEntry(Struct):
    """Recorded values, set as a matrix."""

    symbol: str
    rows: Sequence[Sequence[Shown]]


class FigureEntry(Struct):
    """A figure, which is drawn only if a document shows it."""

    draw: Callable[[], Figure]


Entry: TypeAlias = Step | Section | Remark | TableEntry | MatrixEntry | FigureEntry
