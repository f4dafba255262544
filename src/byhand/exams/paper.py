"""A student's paper. It is made from `Prompt`s, which hold no answer."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from msgspec import Struct, structs

from byhand.documents import example, question, values
from byhand.documents.blocks import (
    Block,
    Bullets,
    Document,
    Equation,
    Heading,
    Label,
    Masthead,
    NewPage,
    Options,
    Paragraph,
    QuestionHeading,
)
from byhand.exams import layout
from byhand.exams.fading import CARRY_ON, faded
from byhand.exams.file import Exam
from byhand.exams.questions import Posed
from byhand.exams.record import Paper
from byhand.exams.steps import as_far_as
from byhand.maths.numbers import as_decimal, fraction
from byhand.maths.numerals import Style
from byhand.prose import Math, Prose, joined, prose
from byhand.trace.problem import Problem
from byhand.trace.solution import Solution
from byhand.trace.topic import Exhibit


class Prompt(Struct, frozen=True):
    """What a student sees of a question: its statement, any working that is given, and the boxes' labels."""

    statement: list[Block]
    start: list[Block]
    boxes: list[Prose]


def marks_figure(marks: Fraction, style: Style) -> str:
    """`2`, `1.5` or `4/3`."""
    decimal = as_decimal(fraction(marks.numerator, marks.denominator))
    return style.text(decimal) if decimal and len(decimal) < 9 else str(marks)


def marks_text(marks: Fraction, style: Style) -> str:
    """`1 mark`, `4 marks`."""
    return f"{marks_figure(marks, style)} mark{'s' * (marks != 1)}"


def _unabridged(problem: Problem) -> Problem:
    """A topic may show only the start of a long list. A student needs all of it, so it gets plain lists."""
    topic = problem.topic
    for exhibit in topic.display(problem.given | problem.conventions) if topic.display else ():
        if isinstance(exhibit, Exhibit):
            lists = [data for name in exhibit.inputs if isinstance(data := problem.given.get(name), list)]
            if max(map(len, lists), default=0) > (len(exhibit.rows) + 1) * len(exhibit.header):
                return structs.replace(problem, topic=replace(topic, display=None))
    return problem


def _story_and_data(problem: Problem, style: Style) -> list[Block]:
    """The story, and the givens without their label or a line of numbers that the story has just told."""
    story = question.story(problem, style)
    data = question.given(_unabridged(problem), style)[1:]
    if data and isinstance(data[-1], Paragraph):
        keys = {span.key for span in data[-1].text if isinstance(span, Math)} - {None}
        if keys and keys <= {span.key for span in story if isinstance(span, Math)}:
            data.pop()
    return [Paragraph(story), *data]


def prompt(posed: Posed, solution: Solution) -> Prompt:
    """The part of a question that may be shown."""
    record, trace, style = posed.record, posed.trace, solution.style
    parts = [rule.part for rule in posed.rules]
    wanted = question.wanted_parts(trace, parts)
    verb = "Complete the working to find " if record.style == "faded" else "Find "
    task = [(verb, *wanted, "."), *question.conventions(trace)]
    if len({part.marks for part in record.parts}) == 1:
        boxes = [question.part_label(part) for part in parts]
    else:
        shares = [f" [{marks_figure(part.marks, style)}]" for part in record.parts]
        boxes = [(*question.part_label(part), share) for part, share in zip(parts, shares, strict=True)]
    statement = [
        QuestionHeading(f"Question {record.number}", marks_text(record.marks, style)),
        *_story_and_data(trace.problem, style),
        Paragraph(joined(task, " ")),
    ]
    if record.options:
        is_number = parts[0].label is None
        items = tuple(
            (option.letter, values.printed(option.shown, is_number, style)) for option in record.options
        )
        return Prompt([*statement, Options(items)], [], [("Your choice",)])
    if posed.cut is None:
        return Prompt(statement, [], boxes)
    return Prompt(
        statement,
        [*map(Equation, formulas(solution)), *faded(as_far_as(solution, posed.rules), posed.cut)],
        boxes,
    )


def formulas(solution: Solution) -> list[str]:
    """The topic's own formulas. Those made up from steps can tell which way the working went."""
    return example.formulas(solution) if solution.topic.formulas else []


def formula_sheet(solutions: Sequence[Solution]) -> list[Block]:
    """The formulas of each topic on the paper, with what their symbols mean."""
    by_topic: dict[str, list[Solution]] = {}
    for solution in solutions:
        by_topic.setdefault(solution.topic.id, []).append(solution)
    blocks: list[Block] = []
    explained: set[tuple[str, str]] = set()
    for group in by_topic.values():
        topic = group[0].topic
        if own := dict.fromkeys(latex for solution in group for latex in formulas(solution)):
            new = [pair for pair in topic.symbols.items() if pair not in explained]
            explained.update(new)
            symbols = [(Math(symbol), ": ", *prose(meaning)) for symbol, meaning in new]
            heading, equations = Heading(3, (topic.title,)), list(map(Equation, own))
            if symbols:
                blocks += [layout.together([heading, *equations]), Paragraph((*joined(symbols, "; "), "."))]
            else:
                blocks += [heading, *equations]
    return [NewPage(), Heading(2, ("Formula sheet",)), *blocks] if blocks else []


def _instructions(exam: Exam, paper: Paper) -> Bullets:
    choice = " For multiple choice, write one letter." * any(question.options for question in paper.questions)
    items = [
        *exam.instructions,
        f"Show your working in the space given, and write each answer in its box.{choice}",
        question.rounding(exam.style),
    ]
    return Bullets(tuple((item,) for item in items))


def masthead(exam: Exam, paper: Paper, title: str) -> Masthead:
    """The head of a paper or of its solutions."""
    total = marks_text(sum((question.marks for question in paper.questions), Fraction()), exam.style)
    details = [exam.date, exam.time and f"Time allowed: {exam.time}", f"Total: {total}"]
    fields = (("Name", paper.name), ("Student ID", paper.student), ("Paper code", paper.code))
    return Masthead(exam.course, title, " · ".join(filter(None, details)), fields)


def paper_document(
    exam: Exam,
    paper: Paper,
    prompts: Sequence[Prompt],
    spaces: Sequence[float],
    back: Sequence[Block],
    has_pages: bool,
) -> Document:
    """The paper. `spaces` are the lines of working that each question needs, and `back` follows the last."""
    blocks: list[Block] = [
        masthead(exam, paper, exam.title),
        Label("Instructions"),
        _instructions(exam, paper),
    ]
    used = layout.height(blocks) if has_pages else 0
    for one, space in zip(prompts, spaces, strict=True):
        if one.start:
            rest = max(layout.LEAST_SPACE, space - layout.working_lines(one.start) / 2)
            space = rest if one.start[-1] == CARRY_ON else 2  # the blanks are the working space
        elif isinstance(one.statement[-1], Options):  # it asks for one part, and only the letter is marked
            space = max(layout.LEAST_SPACE, space / 3)
        page = layout.PAGE[exam.paper_size]
        blocks += layout.with_space(
            layout.side_by_side(one.statement), one.start, one.boxes, space, page, used
        )
        used = 0
    return Document(exam.title, (*blocks, *back), exam.paper_size, f"{exam.title} · Paper {paper.code}")
