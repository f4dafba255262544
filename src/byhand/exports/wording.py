"""What an exported question says, before it is answered and after."""

from collections.abc import Callable, Iterator, Sequence

from byhand.documents.blocks import Block, Cell, GridCell, Heading, Paragraph, Table
from byhand.exports import lists
from byhand.maths.numerals import Style
from byhand.prose import Prose, Strong
from byhand.questions import printing
from byhand.questions.accepted import Rounding
from byhand.questions.model import Box, Part, Question, Slip

_SOLUTION = Heading(4, ("Solution",))


def statement(
    question: Question, parts: Sequence[Part], style: Style, *, typed: bool, wanted: Prose | None = None
) -> list[Block]:
    """All that a student sees before answering some parts, but for the grids, boxes and options.

    Another `wanted` asks for only some of the question. Answers that are `typed` need a certain form.
    """
    remarks = []
    if any(part.kind == "number" for part in parts):
        remarks += [_rounding(question.rounding, style), printing.tolerances(parts, style)]
        remarks.append("Enter decimals, not fractions or percentages." * typed)
    if typed:
        remarks += lists.instructions(parts)
    if any(map(has_several_right, parts)):
        remarks.append("Where several options are right, choose them all.")
    blocks = [*question.wording, *printing.task(question, wanted), *question.start]
    return [*blocks, Paragraph((" ".join(filter(None, remarks)),))] if remarks else blocks


def _rounding(rounding: Rounding, style: Style) -> str:
    return rounding.instruction(style)


def has_several_right(part: Part) -> bool:
    """Whether it is a choice of more than one option."""
    return sum(option.right for option in part.options) > 1


def only(part: Part) -> Paragraph:
    """Says which part to answer, where a question is split up."""
    return Paragraph((Strong("Answer only this part:"), " ", *part.label))


def grid_boxes(question: Question) -> Iterator[tuple[Part, Box]]:
    """The boxes of the grids, in the order of their blank cells."""
    return ((part, box) for part in question.parts if part.in_grid for box in part.boxes)


def grids(question: Question, filling: Callable[[Box], Prose]) -> list[Table]:
    """The grids as tables, with what `filling` gives for each box."""
    boxes = grid_boxes(question)

    def filled(cell: GridCell) -> Cell:
        text = filling(next(boxes)[1]) if cell.blank else ()
        return Cell((*cell.text, "\u00a0=\u00a0", *text) if cell.text and text else cell.text or text)

    return [
        Table(
            grid.caption,
            grid.header or ((),) * len(grid.rows[0]),
            tuple(tuple(map(filled, row)) for row in grid.rows),
        )
        for grid in question.grids
    ]


def working(question: Question, style: Style) -> list[Block]:
    """The worked solution."""
    blocks = [_SOLUTION, *question.method, *printing.numbered(question.solution, 5)]
    if all(part.kind == "by-hand" for part in question.parts):
        return blocks if len(blocks) > 1 else []
    return [*blocks, Paragraph(printing.answers(question, style))]


def slip_remark(slip: Slip | None) -> str:
    """What to tell a student whose answer a slip gives. One box alone cannot prove that it was made."""
    return f"Perhaps you {slip.wording}: that slip gives this answer." if slip else ""
