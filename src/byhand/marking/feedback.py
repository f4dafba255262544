"""A student's feedback. It is built from their script alone, so it can hold nothing about another student."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from byhand.documents import values, working
from byhand.documents.blocks import Block, Cell, Document, Heading, Paragraph, Table
from byhand.documents.question import asking_for, part_label
from byhand.errors import excerpt
from byhand.exams.record import Record
from byhand.marking.judging import Outcome, in_working_order
from byhand.marking.papers import MarkedPaper, MarkedPart, Printed, written
from byhand.marking.scripts import Script
from byhand.prose import Prose, Strong
from byhand.trace.drawing import slipped
from byhand.trace.run import Target
from byhand.trace.steps import Step

_HEADER = tuple((text,) for text in ("Part", "Your answer", "Marks", "Comment"))


def feedback(record: Record, script: Script, questions: Sequence[Printed], marked: MarkedPaper) -> Document:
    """The marks for each part and, where a question went wrong, the working from that step on."""
    title = f"Feedback: {record.title}"
    who = (record.course, script.name, script.student, f"Paper {script.paper.code}")
    total: Prose = (Strong(f"Total: {_score(marked.parts, record)}."),)
    if marked.unreadable:
        total += (" Answers that could not be read are not counted yet: your teacher marks them.",)
    blocks: list[Block] = [
        Heading(1, (title,)),
        Paragraph((" · ".join(filter(None, who)),)),
        Paragraph(total),
    ]
    for printed in questions:
        number, topic = printed.question.number, printed.trace.problem.topic
        parts = [part for part in marked.parts if part.question == number]
        blocks.append(Heading(2, (f"Question {number} · {topic.title} · {_score(parts, record)}",)))
        outcomes = {part.outcome.part: part.outcome for part in parts}
        if all(outcome.result == "right" for outcome in outcomes.values()):
            blocks.append(_table(printed, parts))
        else:
            blocks += asking_for(printed.trace, printed.parts, printed.style)
            blocks += (_table(printed, parts), *_from_first_fault(printed, outcomes))
    return Document(title, tuple(blocks))


def _score(parts: Sequence[MarkedPart], record: Record) -> str:
    earned = sum((part.marks for part in parts if part.marks), Fraction())
    out_of = sum((part.out_of for part in parts), Fraction())
    return record.style.text(f"{written(earned)} of {written(out_of)}") + (
        " mark" if out_of == 1 else " marks"
    )


def _table(printed: Printed, marked: Sequence[MarkedPart]) -> Table:
    letter = (f"{printed.question.right}: ",) if printed.question.right else ()
    rows = []
    for part, result in zip(printed.parts, marked, strict=True):
        outcome = result.outcome
        marks = "?" if result.marks is None else written(result.marks)
        cells = (
            part_label(part),
            (outcome.typed if len(outcome.typed) <= 40 else excerpt(outcome.typed),),
            (printed.style.text(f"{marks}/{written(result.out_of)}"),),
            outcome.comment((*letter, values.answer(part, printed.style))),
        )
        rows.append(tuple(map(Cell, cells)))
    return Table((), _HEADER, tuple(rows))


def _from_first_fault(printed: Printed, outcomes: dict[str, Outcome]) -> list[Block]:
    order = in_working_order(printed.trace, printed.parts)
    index, part = next((i, part) for i, part in enumerate(order) if outcomes[part.name].result != "right")
    outcome = outcomes[part.name]
    if outcome.slip and not outcome.other_slips and (step := _where_made(printed, outcome.slip)):
        start = _stage_of(printed, step)
        lead: Prose = (f"In step {start + 1} you {outcome.slip}.",)
    else:  # the fault lies anywhere after the last right answer
        pairs = pairwise(printed.trace.work.steps) if index else ()
        start = next((_stage_of(printed, b) for a, b in pairs if a is order[index - 1].quantity), 0)
        lead = _without_slip(part, outcome)
    onward = " Here is the working from there." if start else " Here is the whole working."
    return [
        Heading(3, ("Where it went wrong" if outcome.result == "wrong" else "The working",)),
        Paragraph((*lead, onward)),
        *working.numbered(printed.stages[start:], first=start + 1),
    ]


def _without_slip(part: Target, outcome: Outcome) -> Prose:
    if outcome.result == "wrong":
        return ("Your first wrong answer is ", *part.title, ".")
    if outcome.result == "blank":
        return ("You gave no answer for ", *part.title, ".")
    return ("Your answer for ", *part.title, " could not be read.")


def _where_made(printed: Printed, slip: str) -> Step | None:
    """The first step that the slip changes."""
    other = slipped(printed.trace.problem, slip)
    pairs = zip(printed.trace.work.steps, other.work.steps if other else (), strict=False)
    return next((a for a, b in pairs if (a.key, a.value, a.label) != (b.key, b.value, b.label)), None)


def _stage_of(printed: Printed, step: Step) -> int:
    """Where a step stands in the working. One that only a table shows is found by its stage's title."""
    by_step = (i for i, stage in enumerate(printed.stages) if any(other is step for other in stage.steps))
    by_title = (i for i, stage in enumerate(printed.stages) if stage.title == step.title)
    return next(by_step, next(by_title, 0))
