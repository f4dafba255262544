"""A student's feedback. It is built from their script alone, so it can hold nothing about another student."""

from collections.abc import Sequence

from byhand.documents.blocks import Block, Bullets, Document, Heading, Paragraph
from byhand.errors import excerpt
from byhand.exams.record import Paper, Record
from byhand.marking.outcomes import Outcome
from byhand.marking.papers import MarkedPaper, MarkedPart, carried, earned, written
from byhand.maths.numerals import Style
from byhand.prose import Prose, Strong
from byhand.questions import printing
from byhand.questions.model import Part, Question

LONGEST_SHOWN = 40  # characters of an answer, for each box


def feedback(record: Record, paper: Paper, marked: MarkedPaper) -> Document:
    """The marks for each part and, where a question went wrong, the working from that step on."""
    title, style = f"Feedback: {record.title}", record.style
    who = (record.course, marked.name, marked.student, f"Paper {marked.paper}")
    total: Prose = (Strong(f"Total: {_score(marked.parts, style)}."),)
    if marked.unreadable:
        total += (" Your teacher has yet to mark the answers that are pending.",)
    blocks: list[Block] = [
        Heading(1, (title,)),
        Paragraph((" · ".join(filter(None, who)),)),
        Paragraph(total),
    ]
    for question, parts in zip(paper.questions, marked.questions().values(), strict=True):
        blocks.append(
            Heading(2, (f"Question {question.number} · {question.title} · {_score(parts, style)}",))
        )
        if all(part.outcome.result == "right" for part in parts):
            blocks.append(_verdicts(question, parts, style))
        else:
            blocks += (*question.wording, *printing.task(question), *printing.options(question))
            blocks += (_verdicts(question, parts, style), *_from_first_fault(question, parts))
    return Document(title, tuple(blocks))


def _marks(count: str) -> str:
    return f"{count} mark{'s' * (count != '1')}"


def _score(parts: Sequence[MarkedPart], style: Style) -> str:
    """`3 of 5 marks`. What is pending is on neither side of that."""
    settled = [part for part in parts if part.marks is not None]
    pending = [part for part in parts if part.marks is None]
    score = f"{style.text(written(earned(settled)))} of {_marks(style.text(written(carried(settled))))}"
    waiting = f"{_marks(style.text(written(carried(pending))))} pending"
    return score if not pending else f"{score} so far, and {waiting}" if settled else waiting


def comment_on(question: Question, part: Part, outcome: Outcome, style: Style) -> Prose:
    """What a student is told of one answer."""
    asked_for = question.rounding.asked_for(part.boxes[0].right.key) if outcome.near else ""
    return outcome.comment(printing.right_answer(part, style), asked_for)


def _comment(question: Question, part: Part, result: MarkedPart, style: Style) -> Prose:
    outcome = result.outcome
    if result.adjusted:
        outcome = Outcome(part.name, outcome.typed, "marked")
    own = (" Your teacher adds: ", result.comment) if result.comment else ()
    return (*comment_on(question, part, outcome, style), *own)


def _verdicts(question: Question, marked: Sequence[MarkedPart], style: Style) -> Bullets:
    """A line for each part. A table of such long comments would not fit a phone."""
    lines = []
    for part, result in zip(question.parts, marked, strict=True):
        typed = "" if part.kind == "by-hand" or result.outcome.result == "blank" else result.outcome.typed
        shown = f"“{typed}”" if len(typed) <= LONGEST_SHOWN * len(part.boxes or "1") else excerpt(typed)
        marks = style.text(
            f"{'?' if result.marks is None else written(result.marks)}/{written(result.out_of)}"
        )
        answer = f" You wrote {shown}." * bool(typed)
        lines.append(
            (*part.label, ": ", Strong(marks), f".{answer} ", *_comment(question, part, result, style))
        )
    return Bullets(tuple(lines))


def _position(part: Part) -> int:
    return max((box.position for box in part.boxes), default=0)


def _stage_at(question: Question, position: int) -> int:
    return max((n for n, stage in enumerate(question.solution) if stage.position <= position), default=0)


def _from_first_fault(question: Question, marked: Sequence[MarkedPart]) -> list[Block]:
    if not question.solution:
        return []
    pairs = sorted(zip(question.parts, marked, strict=True), key=lambda pair: _position(pair[0]))
    index = next(index for index, (_, result) in enumerate(pairs) if result.outcome.result != "right")
    part, outcome = pairs[index][0], pairs[index][1].outcome
    slip = next((slip for slip in question.slips if slip.wording == outcome.slip), None)
    if slip and outcome.certain:
        start = _stage_at(question, slip.position)
        lead: Prose = (f"In step {start + 1} you {slip.wording}. ",)
    else:  # the fault lies anywhere after the last right answer
        start = _stage_at(question, _position(pairs[index - 1][0]) + 1) if index and not outcome.unseen else 0
        lead = (
            ("The first answer that went wrong is: ", *part.label, ". ") if outcome.result == "wrong" else ()
        )
    onward = "Here is the working from there." if start else "Here is the whole working."
    return [
        Heading(3, ("Where it went wrong" if outcome.result == "wrong" else "The working",)),
        Paragraph((*lead, onward)),
        *printing.numbered(question.solution[start:], 4, first=start + 1),
    ]
