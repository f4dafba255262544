"""Marking one script against the paper that was printed."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial

from msgspec import Struct, structs

from byhand.catalogue import Catalogue
from byhand.errors import InputError, TopicError
from byhand.exams.record import Paper, Record
from byhand.marking.adjustments import Adjustment, read_marks
from byhand.marking.judging import judge, settled
from byhand.marking.outcomes import Outcome
from byhand.marking.reading import read_items
from byhand.marking.scripts import Script, columns_of
from byhand.maths.numbers import fraction, rounded, trimmed
from byhand.questions.again import recomposed, reproduced
from byhand.questions.model import Part, Question
from byhand.trace.run import Trace
from byhand.trace.topic import Topic


class MarkedPart(Struct, frozen=True):
    """`marks` is None while the part is pending. A row of a grid has the outcome of its first fault.

    `comment` is the marker's, and the marks are too if they are `adjusted`.
    """

    question: int
    column: str
    outcome: Outcome
    marks: Fraction | None
    out_of: Fraction
    adjusted: bool = False
    comment: str = ""


class MarkedPaper(Struct, frozen=True):
    """A student's marks. `row` is where their answers stand in the table."""

    paper: str
    student: str
    name: str
    row: int
    parts: tuple[MarkedPart, ...]

    @property
    def total(self) -> Fraction:
        """The marks earned so far. It is not final while any part is `unreadable`."""
        return earned(self.parts)

    @property
    def out_of(self) -> Fraction:
        """The marks that the paper carries."""
        return carried(self.parts)

    @property
    def unreadable(self) -> list[MarkedPart]:
        """The parts that are pending: left for the teacher to mark."""
        return [part for part in self.parts if part.marks is None]

    @property
    def is_blank(self) -> bool:
        """Whether nothing was answered."""
        return not any(
            part.adjusted or (part.outcome.typed and part.outcome.result != "blank") for part in self.parts
        )

    def questions(self) -> dict[int, list[MarkedPart]]:
        """The parts of each question, by its number."""
        found: dict[int, list[MarkedPart]] = {}
        for part in self.parts:
            found.setdefault(part.question, []).append(part)
        return found


def earned(parts: Iterable[MarkedPart]) -> Fraction:
    """The marks of those that have been marked."""
    return sum((part.marks for part in parts if part.marks), Fraction())


def carried(parts: Iterable[MarkedPart]) -> Fraction:
    """The marks that they could earn."""
    return sum((part.out_of for part in parts), Fraction())


def written(marks: Fraction, places: int = 2) -> str:
    """Marks as a short decimal."""
    return trimmed(rounded(fraction(marks.numerator, marks.denominator), places))


class Marker:
    """Marks scripts by the record. A topic is asked for follow-through only while it reproduces the key."""

    def __init__(self, record: Record, catalogue: Catalogue) -> None:
        self._record, self._catalogue = record, catalogue
        self._topics: dict[str, Topic | None] = {}
        self._without_topic: dict[str, set[int]] = {}
        for question in record.papers[0].questions:  # so that a change is reported even if all are right
            self._working(question)

    def _topic(self, name: str) -> Topic | None:
        if name not in self._topics:
            try:
                self._topics[name] = self._catalogue.get(name)
            except (InputError, TopicError):
                self._topics[name] = None
        return self._topics[name]

    def _working(self, question: Question) -> Trace | None:
        if question.origin is None:
            return None
        topic = self._topic(question.origin.topic)
        trace = reproduced(question, topic) if topic else None
        if not trace:
            self._without_topic.setdefault(question.origin.topic, set()).add(question.number)
        return trace

    def notices(self) -> list[str]:
        """Where marking had only the record to go by."""
        return [
            f"Question {', '.join(map(str, sorted(numbers)))} was marked by the printed key alone, with no "
            f"follow-through, because its topic {name} "
            + (
                "no longer gives that key."
                if self._topics[name]
                else "was not found. Name its file with --topics."
            )
            for name, numbers in self._without_topic.items()
        ]

    def completed(self, paper: Paper) -> Paper:
        """A paper with the wording and the bands that a record of version 1 lacks."""
        questions = (
            recomposed(one, trace, self._record.style)
            if not one.solution and (trace := self._working(one))
            else one
            for one in paper.questions
        )
        return structs.replace(paper, questions=tuple(questions))

    def marked(self, script: Script, adjustments: Mapping[str, Adjustment]) -> MarkedPaper:
        """The marks for each part. A part earns all of its marks or none, unless a person gives them."""
        questions, judgements = script.paper.questions, []
        for question in questions:
            typed, unreadable = _typed(question, script.cells)
            judgement = judge(
                question, typed, self._record.style.decimal_comma, partial(self._working, question)
            )
            judgement.outcomes |= unreadable
            judgements.append(judgement)
        parts = (
            _adjusted(self._marked(question, part, outcomes), adjustments.get(question.column(part)))
            for question, outcomes in zip(questions, settled(judgements), strict=True)
            for part in question.parts
        )
        return MarkedPaper(script.paper.code, script.student, script.name, script.row, tuple(parts))

    def _marked(self, question: Question, part: Part, outcomes: Mapping[str, Outcome]) -> MarkedPart:
        outcome = (
            _of_row(part, [outcomes[box.name] for box in part.boxes]) if part.in_grid else outcomes[part.name]
        )
        earns = outcome.result == "right" or (outcome.result == "follows" and self._record.follow_through)
        marks = None if outcome.result == "unreadable" else part.marks * earns
        if outcome.result == "marked":
            try:
                marks = read_marks(outcome.typed, part)
            except InputError as error:
                outcome, marks = Outcome(part.name, outcome.typed, "unreadable", reason=str(error)), None
        return MarkedPart(question.number, question.column(part), outcome, marks, part.marks)


def _adjusted(part: MarkedPart, adjustment: Adjustment | None) -> MarkedPart:
    if adjustment is None:
        return part
    marks = part.marks if adjustment.marks is None else adjustment.marks
    return structs.replace(
        part, marks=marks, adjusted=adjustment.marks is not None, comment=adjustment.comment
    )


def _of_row(part: Part, cells: Sequence[Outcome]) -> Outcome:
    """A row's outcome is that of its worst cell, and of those the first."""
    order = ("unreadable", "wrong", "blank", "follows", "right")
    worst = min(cells, key=lambda cell: order.index(cell.result))
    texts = [cell.typed for cell in cells]
    is_whole = len(set(texts)) == 1 and worst.result in ("unreadable", "blank")
    if worst.result == "blank" and not is_whole:  # a row with a gap has been attempted
        worst = structs.replace(worst, result="wrong")
    return structs.replace(worst, part=part.name, typed=texts[0] if is_whole else "; ".join(texts))


def _typed(question: Question, cells: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Outcome]]:
    """Each box's own cell, or else its item of a list; and the boxes of the lists that are unreadable."""
    typed: dict[str, str] = {}
    unreadable: dict[str, Outcome] = {}
    for column, names in columns_of(question).items():
        if column not in cells:
            continue
        try:
            items = read_items(cells[column], len(names))
        except InputError as error:
            fault = partial(Outcome, typed=cells[column], result="unreadable", reason=str(error))
            unreadable |= {name: fault(name) for name in names if name not in typed}
        else:
            typed = dict(zip(names, items, strict=True)) | typed
    return typed, {name: outcome for name, outcome in unreadable.items() if name not in typed}
