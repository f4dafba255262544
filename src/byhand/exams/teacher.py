"""What holds answers: worked solutions, the key, and the back of a practice sheet."""

from collections.abc import Iterator, Sequence

from byhand.documents.blocks import (
    Block,
    Bullets,
    Cell,
    Document,
    Heading,
    Label,
    Masthead,
    NewPage,
    Paragraph,
    Table,
)
from byhand.documents.values import separator
from byhand.exams.cells import csv_bytes, is_number
from byhand.exams.file import Exam
from byhand.exams.layout import side_by_side, together
from byhand.exams.paper import footer, masthead, statement
from byhand.exams.record import Paper, Record, code_column
from byhand.maths.numerals import Style
from byhand.prose import Prose, Strong, joined
from byhand.questions import printing
from byhand.questions.model import Question, Slip
from byhand.questions.steps import stepwise
from byhand.writers.tables import PADDING
from byhand.writers.wrapping import LINE, text_width

MOST_CHANGES = 8  # of the boxes that a slip changes, so many are listed


def _slip(slip: Slip, question: Question, style: Style) -> Prose:
    """A slip, with the answers that it changes."""
    items = []
    for part in question.parts:
        letters = [f" (option {option.letter})" for option in part.options if option.slip == slip.id]
        for box in (box for box in part.boxes if box.name in slip.gives):
            items.append(
                (*box.label, "\u00a0=\u00a0", *printing.result(slip.gives[box.name], style), *letters)
            )
    more = ", and so on" * (len(items) > MOST_CHANGES)
    return (
        slip.wording[:1].upper() + slip.wording[1:] + ": ",
        *joined(items[:MOST_CHANGES], "; "),
        f"{more}.",
    )


def _accepted(question: Question, style: Style) -> list[Block]:
    """The boxes in which more is right than what rounds to the key, for one who marks by eye."""
    items = []
    for part in question.parts:
        for box in part.boxes if part.kind == "number" else ():
            least, most = (printing.printed(end, True, style) for end in part.accepted(box).ends())
            if least != most:
                items.append((*box.label, " from ", *least, " to ", *most))
    return [Paragraph(("Accept ", *joined(items, "; "), "."))] if items else []


def _marking(question: Question, style: Style) -> list[Block]:
    answers = printing.answers(question, style, with_marks=True)
    blocks: list[Block] = [Label("Answers [marks]"), *printing.filled_grids(question, style)]
    blocks += (*[Paragraph(answers)] * bool(answers), *_accepted(question, style))
    if slips := tuple(_slip(slip, question, style) for slip in question.slips):
        blocks += [Label("What common slips give"), Bullets(slips)]
    return blocks


def solutions_document(exam: Exam, paper: Paper, code: str) -> Document:
    """One paper's questions, each with its working, marks and slips."""
    title = f"{exam.title}: solutions"
    blocks: list[Block] = [masthead(exam, paper, title)]
    for question in paper.questions:
        above = together(side_by_side(statement(question, exam)))
        blocks += [above, *stepwise(question.solution), *_marking(question, exam.style)]
    return Document(title, tuple(blocks), exam.paper_size, footer(title, f"Paper {paper.code}", code))


def back_pages(exam: Exam, questions: Sequence[Question]) -> list[Block]:
    """The answers or the solutions that a practice sheet carries, if it carries any."""
    if exam.back == "nothing":
        return []
    blocks: list[Block] = [NewPage()]
    lines = []
    for question in questions:
        line = printing.answers(question, exam.style)
        lines.append(Paragraph((Strong(f"Question {question.number}."), " ", *line)))
        if exam.back == "solutions":
            heading = Heading(2, (f"Solution to question {question.number}",))
            blocks += [heading, *stepwise(question.solution), Paragraph((Strong("Answer."), " ", *line))]
    return blocks if exam.back == "solutions" else [*blocks, Heading(2, ("Answers",)), *lines]


def _key_row(paper: Paper, style: Style) -> dict[str, str]:
    """A paper's answers by column. The parts of one answer share a cell, but a grid's rows do not."""
    cells: dict[str, list[str]] = {}
    for question in paper.questions:
        for part in question.parts:
            keys = [box.right.key for box in part.boxes] if part.in_grid else [part.key]
            column = question.column(part) if part.in_grid else f"{question.number}.{part.group}"
            shown = (style.text(key).replace("-", "−") if is_number(key) else key for key in keys)
            cells.setdefault(column, []).extend(shown)
    return {column: separator(style).join(texts) for column, texts in cells.items()}


def _key_groups(rows: Sequence[dict[str, str]], room: float) -> Iterator[list[str]]:
    """The columns, in groups that fit side by side."""
    group: list[str] = []
    used = 0.0
    for column in dict.fromkeys(column for row in rows for column in row):
        width = max(1.15 * text_width(column), *(text_width(row.get(column, "")) for row in rows)) + PADDING
        if group and used + width > room:
            yield group
            group, used = [], 0.0
        group.append(column)
        used += width
    yield group


def key_document(exam: Exam, papers: Sequence[Paper], code: str) -> Document:
    """The answers of these papers, a row each."""
    title = f"{exam.title}: key"
    codes = sorted((paper.code for paper in papers), key=lambda code: (len(code), code))
    which = f"Papers {codes[0]} to {codes[-1]}" if len(codes) > 1 else f"Paper {codes[0]}"
    names = [" · ".join(filter(None, (paper.code, paper.student))) for paper in papers]
    topics = {str(question.number): question.title for question in papers[0].questions}
    rows = [_key_row(paper, exam.style) for paper in papers]
    blocks: list[Block] = [Masthead(exam.course, title, " · ".join(filter(None, (exam.date, which))), ())]
    for columns in _key_groups(rows, LINE - max(map(text_width, ("Paper", *names))) - 2 * PADDING):
        numbers = dict.fromkeys(column.partition(".")[0] for column in columns)
        caption = " · ".join(f"{number}.\u00a0{topics[number]}" for number in numbers)
        cells = tuple(
            (Cell((name,)), *(Cell((row.get(column, ""),)) for column in columns))
            for name, row in zip(names, rows, strict=True)
        )
        blocks.append(Table((caption,), tuple((text,) for text in ("Paper", *columns)), cells))
    return Document(title, tuple(blocks), exam.paper_size, footer(title, which, code))


def answer_table(record: Record, *, filled: bool) -> bytes:
    """`key.csv`, or the blank `answers.csv`."""
    columns = record.columns()
    keys = ((paper, paper.key() if filled else {}) for paper in record.papers)
    rows = (
        [paper.code, paper.student, *(key.get(column, "") for column in columns[2:]), ""]
        for paper, key in keys
    )
    return csv_bytes([[*columns, code_column(record.code)], *rows])
