"""What every reader of a question prints of it in the same words."""

from collections.abc import Sequence
from fractions import Fraction

from byhand.documents import working
from byhand.documents.blocks import Block, Cell, Options, Paragraph, Table
from byhand.maths.numbers import as_decimal, fraction
from byhand.maths.numerals import Style, typeset
from byhand.prose import Math, Prose, Strong, joined
from byhand.questions.accepted import Accepted
from byhand.questions.model import Part, Question, Stage


def marks_figure(marks: Fraction, style: Style) -> str:
    """`2`, `1.5` or `4/3`."""
    decimal = as_decimal(fraction(marks.numerator, marks.denominator))
    return style.text(decimal) if decimal and len(decimal) < 9 else str(marks)


def marks_text(marks: Fraction, style: Style) -> str:
    """`1 mark`, `4 marks`."""
    return f"{marks_figure(marks, style)} mark{'s' * (marks != 1)}"


def printed(key: str, is_number: bool, style: Style) -> Prose:
    """An answer that a key holds as text."""
    return (Math(style.latex(typeset(key))),) if is_number else (key,)


def result(accepted: Accepted, style: Style) -> Prose:
    """One result, as its key has it."""
    return printed(accepted.key, accepted.numbers is not None, style)


def right_answer(part: Part, style: Style) -> Prose:
    """The answer to a part: its value, the values of its row, or its right options with their letters."""
    if part.options:
        return joined(((f"{one.letter}: ", *one.text) for one in part.options if one.right), "; ")
    return joined((result(box.right, style) for box in part.boxes), "; " if style.decimal_comma else ", ")


def answers(question: Question, style: Style, *, with_marks: bool = False) -> Prose:
    """The answers to all the parts, as a sentence. `with_marks`, it goes beside the filled grids."""
    items = []
    for part in question.parts:
        if with_marks and part.in_grid:
            continue
        letter = (Strong(part.key), ", ") if part.options else ()
        values = [one.text for one in part.options if one.right] or [right_answer(part, style)]
        answer = ("\u00a0=\u00a0", *joined(values, "; ")) if any(values) else ()
        marks = (f"\u00a0[{marks_figure(part.marks, style)}]",) if with_marks else ()
        items.append((*letter, *part.label, *answer, *marks))
    return (*joined(items, "; "), ".") if items else ()


def filled_grids(question: Question, style: Style) -> list[Block]:
    """The grids with the answers in their boxes."""
    keys = (result(box.right, style) for part in question.parts if part.in_grid for box in part.boxes)
    return [
        Table(
            grid.caption,
            grid.header or ((), *((str(column),) for column in range(1, len(grid.rows[0])))),
            tuple(tuple(Cell(next(keys) if cell.blank else cell.text) for cell in row) for row in grid.rows),
        )
        for grid in question.grids
    ]


def task(question: Question, wanted: Prose | None = None) -> list[Block]:
    """What to find, and under which rules. Another `wanted` asks for only some of it."""
    wanted = question.wanted if wanted is None else wanted
    verb = "Complete the working to find " if question.start else "Find "
    sentences = [*([(verb, *wanted, ".")] if wanted else []), *question.rules]
    return [Paragraph(joined(sentences, " "))] if sentences else []


def options(question: Question) -> list[Block]:
    """The options of each part that is a choice."""
    lists = (tuple((one.letter, one.text) for one in part.options) for part in question.parts)
    return [Options(items) for items in lists if items]


def tolerances(parts: Sequence[Part], style: Style) -> str:
    """The sentence that states any tolerance, or nothing."""
    found = [part.tolerance for part in parts if part.tolerance and part.tolerance.amount]
    if not found:
        return ""
    has_counts = any(part.kind == "number" and not part.tolerance for part in parts)
    return f"An answer{', other than a count,' * has_counts} is accepted within {found[0].text(style)}."


def numbered(stages: Sequence[Stage], level: int, *, first: int = 1) -> list[Block]:
    """Stages under the headings `Step 1. Title`."""
    return working.numbered(
        [working.WrittenStage(one.title, list(one.blocks), []) for one in stages], level, first=first
    )
