"""What holds answers: worked solutions, the key, and the back of a practice sheet."""

import re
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
from byhand.documents.question import part_label
from byhand.documents.values import printed, separator
from byhand.exams.cells import csv_bytes, is_number
from byhand.exams.file import Exam
from byhand.exams.layout import side_by_side, together
from byhand.exams.paper import Prompt, marks_figure, masthead
from byhand.exams.questions import Posed
from byhand.exams.record import Paper, Record
from byhand.maths.numerals import Style
from byhand.prose import Prose, Strong, joined
from byhand.trace.grading import Agreeing, Rule
from byhand.writers.tables import PADDING
from byhand.writers.wrapping import LINE, text_width


def _result(rule: Rule, target: Agreeing, style: Style) -> Prose:
    return (*part_label(rule.part), "\u00a0=\u00a0", *printed(target.shown, target.label is None, style))


def _slips(posed: Posed, style: Style) -> list[Prose]:
    """Each slip, with the answers that it changes."""
    letters = {option.shown: f" (option {option.letter})" for option in posed.record.options}
    gives: dict[str, list[Prose]] = {}
    for rule in posed.rules:
        for name, target in rule.slips.items():
            letter = [letters[target.shown]] if target.shown in letters else []
            gives.setdefault(name, []).append((*_result(rule, target, style), *letter))
    return [(name[:1].upper() + name[1:] + ": ", *joined(items, "; "), ".") for name, items in gives.items()]


def _answer_line(posed: Posed, style: Style, *, with_marks: bool) -> Prose:
    items = []
    for rule, part in zip(posed.rules, posed.record.parts, strict=True):
        letter = (Strong(posed.record.right), ", ") if posed.record.right else ()
        marks = (f"\u00a0[{marks_figure(part.marks, style)}]",) if with_marks else ()
        items.append((*letter, *_result(rule, rule.right, style), *marks))
    return (*joined(items, "; "), ".")


def _marking(posed: Posed, style: Style) -> list[Block]:
    blocks: list[Block] = [Label("Answers [marks]"), Paragraph(_answer_line(posed, style, with_marks=True))]
    if slips := _slips(posed, style):
        blocks += [Label("What common slips give"), Bullets(tuple(slips))]
    return blocks


def solutions_document(
    exam: Exam,
    paper: Paper,
    posed: Sequence[Posed],
    prompts: Sequence[Prompt],
    workings: Sequence[list[Block]],
) -> Document:
    """One paper's questions, each with its working, marks and slips."""
    title = f"{exam.title}: solutions"
    blocks: list[Block] = [masthead(exam, paper, title)]
    for one, prompt, working in zip(posed, prompts, workings, strict=True):
        blocks += [together(side_by_side(prompt.statement)), *working, *_marking(one, exam.style)]
    return Document(title, tuple(blocks), exam.paper_size, f"{title} · Paper {paper.code}")


def back_pages(exam: Exam, posed: Sequence[Posed], workings: Sequence[list[Block]]) -> list[Block]:
    """The answers or the solutions that a practice sheet carries, if it carries any."""
    if exam.back == "nothing":
        return []
    blocks: list[Block] = [NewPage()]
    lines = []
    for one, working in zip(posed, workings, strict=True):
        line = _answer_line(one, exam.style, with_marks=False)
        lines.append(Paragraph((Strong(f"Question {one.record.number}."), " ", *line)))
        if exam.back == "solutions":
            heading = Heading(2, (f"Solution to question {one.record.number}",))
            blocks += [heading, *working, Paragraph((Strong("Answer."), " ", *line))]
    return blocks if exam.back == "solutions" else [*blocks, Heading(2, ("Answers",)), *lines]


def _key_row(paper: Paper, style: Style) -> dict[str, str]:
    """A paper's answers by column. The parts of one answer share a cell, in the order of their boxes."""
    cells: dict[str, list[str]] = {}
    for question in paper.questions:
        for part in question.parts:
            text = question.right or part.key
            shown = style.text(text).replace("-", "−") if is_number(text) else text
            cells.setdefault(re.split(r"[\[#]", question.column(part))[0], []).append(shown)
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


def key_document(exam: Exam, papers: Sequence[Paper]) -> Document:
    """The answers of these papers, a row each."""
    title = f"{exam.title}: key"
    codes = sorted((paper.code for paper in papers), key=lambda code: (len(code), code))
    which = f"Papers {codes[0]} to {codes[-1]}" if len(codes) > 1 else f"Paper {codes[0]}"
    names = [" · ".join(filter(None, (paper.code, paper.student))) for paper in papers]
    topics = {str(question.number): question.topic for question in papers[0].questions}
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
    return Document(title, tuple(blocks), exam.paper_size, f"{title} · {which}")


def answer_table(record: Record, *, filled: bool) -> bytes:
    """`key.csv`, or the blank `answers.csv`."""
    columns = record.columns()
    keys = ((paper, paper.key() if filled else {}) for paper in record.papers)
    rows = (
        [paper.code, paper.student, *(key.get(column, "") for column in columns[2:])] for paper, key in keys
    )
    return csv_bytes([columns, *rows])
