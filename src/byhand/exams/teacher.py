"""What holds answers: worked solutions, the key, and the back of a practice sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby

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
from byhand.exams.file import Exam
from byhand.exams.layout import side_by_side
from byhand.exams.paper import Prompt, marks_figure, marks_text, masthead, part_label, printed
from byhand.exams.questions import Posed
from byhand.exams.record import Paper, Record, csv_bytes
from byhand.maths.numerals import Style
from byhand.prose import Prose, Strong, joined
from byhand.trace.grading import Rule, Target

KEY_COLUMNS = 6  # parts side by side, unless one question has more


def _result(rule: Rule, target: Target, style: Style) -> Prose:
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
        blocks += [*side_by_side(prompt.statement), *working, *_marking(one, exam.style)]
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


def _column_groups(columns: Sequence[str]) -> Iterator[list[str]]:
    """The columns of whole questions, as many as fit side by side."""
    group: list[str] = []
    for _, same in groupby(columns, lambda column: column.partition(".")[0]):
        own = list(same)
        if group and len(group) + len(own) > KEY_COLUMNS:
            yield group
            group = []
        group += own
    yield group


def key_document(exam: Exam, record: Record, papers: Sequence[Paper]) -> Document:
    """The answers of these papers, a row each."""
    title = f"{exam.title}: key"
    span = " to ".join(dict.fromkeys((papers[0].code, papers[-1].code)))
    which = f"Paper{'s' * (len(papers) > 1)} {span}"
    named = any(paper.student for paper in papers)
    questions = {str(question.number): question for question in papers[0].questions}
    keys = [paper.key() for paper in papers]
    blocks: list[Block] = [Masthead(exam.course, title, " · ".join(filter(None, (exam.date, which))), ())]
    for columns in _column_groups(record.columns()[2:]):
        own = [questions[number] for number in dict.fromkeys(column.partition(".")[0] for column in columns)]
        about = [f"Question {q.number}: {q.topic}, {marks_text(q.marks, exam.style)}" for q in own]
        header = ["Paper · student" if named else "Paper", *columns]
        rows = [
            [
                " · ".join(filter(None, (paper.code, paper.student))),
                *(key.get(column, "") for column in columns),
            ]
            for paper, key in zip(papers, keys, strict=True)
        ]
        cells = tuple(tuple(Cell((text,)) for text in row) for row in rows)
        blocks.append(Table((" · ".join(about),), tuple((text,) for text in header), cells))
    if any("#" in column for column in record.columns()):
        blocks.append(
            Paragraph(("#1, #2 and so on count the boxes of an answer whose words differ by paper.",))
        )
    return Document(title, tuple(blocks), exam.paper_size, f"{title} · {which}")


def answer_table(record: Record, *, filled: bool) -> bytes:
    """`key.csv`, or the blank `answers.csv`."""
    columns = record.columns()
    keys = ((paper, paper.key() if filled else {}) for paper in record.papers)
    rows = (
        [paper.code, paper.student, *(key.get(column, "") for column in columns[2:])] for paper, key in keys
    )
    return csv_bytes([columns, *rows])
