"""A question as data. Papers, keys, marking, the site and the exports read this, whoever wrote it.

`exam.json` stores these structs by the names of their fields. A new field needs a default, and any other
change needs a migration.
"""

from fractions import Fraction
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from byhand.documents.blocks import AnswerGrid, Block
from byhand.maths.numbers import as_decimal, fraction
from byhand.prose import Prose
from byhand.questions.accepted import Accepted, Range, Rounding, Tolerance

Kind: TypeAlias = Literal["number", "label", "sequence", "set", "choice", "by-hand"]
QuestionStyle: TypeAlias = Literal["written", "multiple-choice", "faded"]


class _Stored(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class Box(_Stored, frozen=True, kw_only=True):
    """The place for one answer. `position` is where the working finds it, counted in steps.

    A number in `near` is not right, but is what coarser rounding gives. A label is one of the `choices`,
    if there are any, and is `cased` if only letter case tells it from another.
    """

    name: str
    label: Prose
    right: Accepted
    position: int = 0
    near: Range | None = None
    choices: tuple[str, ...] = ()
    cased: bool = False


class Option(_Stored, frozen=True, kw_only=True):
    """An option of a choice. `key` is its value as a key would hold it, and `slip` is what gives it."""

    letter: str
    key: str
    text: Prose
    right: bool = False
    slip: str | None = None


class Part(_Stored, frozen=True, kw_only=True):
    """What earns marks, wholly or not at all: one box, a row of a grid, a choice, or what a person marks.

    `column` is the same on every paper. It is the part's name or, where that holds a drawn word, its
    position in its `group`: `idf#2`. `about` says in words what that group is, and it `is_picked` if only
    some of the group is asked for. A choice has the box that its right option would fill, if there is one.
    """

    name: str
    column: str
    group: str
    kind: Kind
    label: Prose
    about: Prose = ()
    marks: Fraction = Fraction(1)
    boxes: tuple[Box, ...] = ()
    in_grid: bool = False
    is_picked: bool = False
    options: tuple[Option, ...] = ()
    tolerance: Tolerance | None = None

    @property
    def key(self) -> str:
        """What earns full marks, as a student or a marker would write it."""
        if self.kind == "choice":
            return ", ".join(option.letter for option in self.options if option.right)
        if self.kind == "by-hand":
            return as_decimal(fraction(*self.marks.as_integer_ratio())) or str(self.marks)
        return "; ".join(box.right.key for box in self.boxes)

    def accepted(self, box: Box) -> Accepted:
        """All that is right in one of its boxes."""
        return self.tolerance.widened(box.right) if self.tolerance else box.right


class Slip(_Stored, frozen=True, kw_only=True):
    """A common mistake, with what it `gives` in each box that it changes, by the box's name.

    `wording` completes "You …". `position` is the first step that it changes.
    """

    id: str
    wording: str
    gives: dict[str, Accepted]
    position: int = 0


class Stage(_Stored, frozen=True, kw_only=True):
    """One titled stage of a solution. `position` is that of its first step."""

    title: str
    blocks: tuple[Block, ...]
    position: int = 0


class Origin(_Stored, frozen=True, kw_only=True):
    """The problem of a topic that a question was made from, so that it can be worked again.

    `story` is an id or, in a topic whose stories have none, a position. `fading` is a faded question's place
    in its run, from 0, and the length of that run. With `fades_all`, the parts were named, so none may
    be left filled in.
    """

    topic: str
    given: dict[str, Any]
    conventions: dict[str, str | int | bool]
    story: str | int = 0
    style: QuestionStyle = "written"
    fading: tuple[int, int] = (0, 1)
    fades_all: bool = False


class Question(_Stored, frozen=True, kw_only=True):
    """A numbered question.

    A student sees the `wording` (story and data), what is `wanted` under which `rules`, any `start` of the
    working, the `grids`, and the labels and options of the `parts`. `formulas` and `symbols` are for a
    formula sheet, and `method` introduces the `solution` where there is none.
    """

    number: int
    title: str
    rounding: Rounding
    parts: tuple[Part, ...]
    wording: tuple[Block, ...] = ()
    wanted: Prose = ()
    rules: tuple[Prose, ...] = ()
    start: tuple[Block, ...] = ()
    grids: tuple[AnswerGrid, ...] = ()
    formulas: tuple[str, ...] = ()
    symbols: tuple[tuple[str, Prose], ...] = ()
    method: tuple[Block, ...] = ()
    solution: tuple[Stage, ...] = ()
    slips: tuple[Slip, ...] = ()
    origin: Origin | None = None

    @property
    def marks(self) -> Fraction:
        """The marks for all its parts."""
        return sum((part.marks for part in self.parts), Fraction())

    def column(self, part: Part) -> str:
        """The header of a part's column: `1.precision`."""
        return f"{self.number}.{part.column}"

    def slip(self, id: str | None) -> Slip | None:
        """The slip with this id."""
        return next((slip for slip in self.slips if slip.id == id), None)
