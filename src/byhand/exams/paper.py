"""A student's paper. It prints nothing of a question's parts but their labels, marks and options."""

from collections.abc import Sequence
from fractions import Fraction

from byhand.documents.blocks import (
    Blank,
    Block,
    Bullets,
    Document,
    Equation,
    Heading,
    Label,
    Masthead,
    NewPage,
    Paragraph,
    QuestionHeading,
)
from byhand.exams import layout
from byhand.exams.file import Exam
from byhand.exams.record import Paper
from byhand.prose import Math, Prose, joined, text_of
from byhand.questions import printing
from byhand.questions.accepted import Rounding
from byhand.questions.fading import CARRY_ON
from byhand.questions.model import Part, Question
from byhand.questions.printing import marks_figure, marks_text

LIST_LINES = {"sequence": 1, "set": 3}
BY_HAND_LINES = 3  # of space, for each mark of a part that a person marks


def statement(question: Question, exam: Exam) -> list[Block]:
    """A question as far as its options, under its heading."""
    style = exam.style
    has_numbers = any(part.kind == "number" for part in question.parts)
    is_own = has_numbers and question.rounding.places != exam.places
    remarks = [
        f"For this question: {question.rounding.instruction(style)}" * is_own,
        printing.tolerances(question.parts, style),
        _by_row(question.parts, exam),
    ]
    return [
        QuestionHeading(f"Question {question.number}", marks_text(question.marks, style)),
        *question.wording,
        *printing.task(question),
        *([Paragraph((" ".join(filter(None, remarks)),))] if any(remarks) else []),
        *printing.options(question),
    ]


def _by_row(parts: Sequence[Part], exam: Exam) -> str:
    shares = {part.marks for part in parts if part.in_grid}
    if len(shares) != 1:
        each = {part.about: part.marks for part in parts if part.in_grid}
        rows = (f"{marks_text(marks, exam.style)} in {text_of(about)}" for about, marks in each.items())
        return f"Each row to fill in is worth {', and '.join(rows)}." * bool(shares)
    return f"Each row to fill in is worth {marks_text(shares.pop(), exam.style)}."


def _label(part: Part, question: Question, exam: Exam) -> Prose:
    """A part's label, with its marks if those differ from part to part."""
    if len(question.parts) == 1 and part.options:
        return ("Your choice",)
    is_even = len({other.marks for other in question.parts}) == 1
    return part.label if is_even else (*part.label, f" [{marks_figure(part.marks, exam.style)}]")


def _boxes(question: Question, exam: Exam) -> list[Prose]:
    """The labels of the boxes outside any grid."""
    boxed = (
        part for part in question.parts if part.kind in ("number", "label", "choice") and not part.in_grid
    )
    return [_label(part, question, exam) for part in boxed]


def _lines(question: Question, exam: Exam) -> list[Block]:
    """Ruled lines for the lists, which no box would hold. Their number tells nothing of a list's length."""
    lines: list[Block] = []
    for part in question.parts:
        if part.kind in LIST_LINES:
            lines += (Blank((*_label(part, question, exam), ":")), *[Blank(())] * (LIST_LINES[part.kind] - 1))
    return lines


def formula_sheet(questions: Sequence[Question]) -> list[Block]:
    """The formulas of each topic on the paper, with what their symbols mean."""
    by_title: dict[str, list[Question]] = {}
    for question in questions:
        by_title.setdefault(question.title, []).append(question)
    blocks: list[Block] = []
    explained: set[tuple[str, Prose]] = set()
    for title, group in by_title.items():
        if own := dict.fromkeys(latex for question in group for latex in question.formulas):
            pairs = dict.fromkeys(pair for question in group for pair in question.symbols)
            symbols = [(Math(pair[0]), ": ", *pair[1]) for pair in pairs if pair not in explained]
            explained.update(pairs)
            heading, equations = Heading(3, (title,)), list(map(Equation, own))
            if symbols:
                blocks += [layout.together([heading, *equations]), Paragraph((*joined(symbols, "; "), "."))]
            else:
                blocks += [heading, *equations]
    return [NewPage(), Heading(2, ("Formula sheet",)), *blocks] if blocks else []


def _instructions(exam: Exam, paper: Paper) -> Bullets:
    has_choices = any(part.options for question in paper.questions for part in question.parts)
    once = " A mistake that you carry on from correctly costs you only once." * exam.follow_through
    items = [
        *exam.instructions,
        "Show your working in the space given, and write each answer in its box."
        + " For multiple choice, write one letter." * has_choices
        + once,
        Rounding(exam.places, paper.questions[0].rounding.per_small).instruction(exam.style),
    ]
    return Bullets(tuple((item,) for item in items))


def masthead(exam: Exam, paper: Paper, title: str) -> Masthead:
    """The head of a paper or of its solutions."""
    total = marks_text(sum((question.marks for question in paper.questions), Fraction()), exam.style)
    details = [exam.date, exam.time and f"Time allowed: {exam.time}", f"Total: {total}"]
    fields = (("Name", paper.name), ("Student ID", paper.student), ("Paper code", paper.code))[
        : 2 + bool(paper.code)
    ]
    return Masthead(exam.course, title, " · ".join(filter(None, details)), fields)


def footer(title: str, which: str, code: str) -> str:
    """What each page says of itself. A sheet that is never marked has no codes."""
    return " · ".join(filter(None, (title, code and f"Exam {code}", which)))


def working_space(question: Question) -> float:
    """The lines that a student needs to answer a question."""
    lines = layout.working_lines(block for stage in question.solution for block in stage.blocks)
    lines += layout.HANDWRITING * layout.height([Label("")]) * len(question.solution)
    if question.start:
        rest = max(layout.LEAST_SPACE, lines - layout.working_lines(question.start) / 2)
        return rest if question.start[-1] == CARRY_ON else 2  # the blanks are the working space
    if question.grids or all(part.options for part in question.parts):  # little is written outside these
        return max(layout.LEAST_SPACE, lines / 3)
    return lines + BY_HAND_LINES * float(sum(part.marks for part in question.parts if part.kind == "by-hand"))


def paper_document(
    exam: Exam, paper: Paper, code: str, spaces: Sequence[float], back: Sequence[Block], has_pages: bool
) -> Document:
    """The paper. `spaces` are the lines of working that each question gets, and `back` follows the last."""
    blocks: list[Block] = [
        masthead(exam, paper, exam.title),
        Label("Instructions"),
        _instructions(exam, paper),
    ]
    used = layout.height(blocks) if has_pages else 0
    for question, space in zip(paper.questions, spaces, strict=True):
        above = layout.side_by_side(statement(question, exam))
        page, boxes = layout.PAGE[exam.paper_size], _boxes(question, exam)
        to_fill = (*question.grids, *_lines(question, exam))
        blocks += layout.with_space(above, question.start, to_fill, boxes, space, page, used)
        used = 0
    if exam.formula_sheet:
        blocks += formula_sheet(paper.questions)
    return Document(
        exam.title,
        (*blocks, *back),
        exam.paper_size,
        footer(exam.title, paper.code and f"Paper {paper.code}", code),
    )
