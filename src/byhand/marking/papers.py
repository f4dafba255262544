"""Marking one script against the paper that was printed."""

import re
from collections import defaultdict
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from byhand.catalogue import Catalogue
from byhand.documents.working import Stage, stages
from byhand.errors import InputError, excerpt
from byhand.exams.record import Record, SetQuestion
from byhand.marking.judging import Outcome, judge
from byhand.marking.reading import is_blank, read_items
from byhand.marking.scripts import Script, list_column
from byhand.maths.numbers import fraction, rounded, trimmed
from byhand.trace.run import run
from byhand.trace.solution import checked, shown

_LETTER = re.compile(r"(?:option )?[(\[]?([a-z])[)\].:]?", re.IGNORECASE | re.ASCII)


class Printed:
    """A question of a paper, solved again."""

    def __init__(self, question: SetQuestion, record: Record, catalogue: Catalogue) -> None:
        self.question, self.style = question, record.style
        try:
            topic = catalogue.get(question.topic)
        except InputError:
            raise InputError(
                f"These papers use the topic {excerpt(question.topic)}. Name its file with --topics."
            ) from None
        self.trace = run(question.problem(topic))
        found = self.trace.targets()
        for part in question.parts:
            if part.name not in found or shown(found[part.name].quantity, self.style.places) != part.key:
                raise InputError(
                    f"{question.topic} no longer gives the answer in the key for {question.column(part)}. "
                    "Mark with the topic files and the version of byhand that made the papers."
                )
        self.parts = [found[part.name] for part in question.parts]

    @cached_property
    def stages(self) -> list[Stage]:
        """Its working, checked."""
        return stages(checked(self.trace, self.style))

    def outcomes(self, script: Script) -> list[Outcome]:
        """What became of a student's answer to each part."""
        typed, unreadable = self._typed(script)
        if self.question.options:
            return [self._chosen(typed[0])]
        found = judge(self.trace, self.parts, typed, self.style.places)
        return [unreadable.get(outcome.part, outcome) for outcome in found]

    def _typed(self, script: Script) -> tuple[list[str], dict[str, Outcome]]:
        """Each part's own cell, or else its item of a list; and the parts of lists that are unreadable."""
        question = self.question
        typed = {part.name: script.cells.get(question.column(part), "") for part in question.parts}
        lists = defaultdict(list)
        for part in question.parts:
            if (column := list_column(question, part)) in script.cells:
                lists[column].append(part.name)
        unreadable: dict[str, Outcome] = {}
        for column, names in lists.items():
            cell = script.cells[column]
            try:
                items = read_items(cell, len(names))
            except InputError as error:
                empty = [name for name in names if not typed[name]]
                unreadable |= {name: Outcome(name, cell, "unreadable", reason=str(error)) for name in empty}
            else:
                typed |= {name: item for name, item in zip(names, items, strict=True) if not typed[name]}
        return list(typed.values()), unreadable

    def _chosen(self, typed: str) -> Outcome:
        name, options = self.parts[0].name, self.question.options
        if is_blank(typed):
            return Outcome(name, typed, "blank")
        letter = _LETTER.fullmatch(typed)
        for option in options:
            if letter and letter[1].upper() == option.letter.upper():
                is_right = option.letter == self.question.right
                return Outcome(name, typed, "right" if is_right else "wrong", option.slip)
        reason = f"{excerpt(typed)} is not one of the letters {options[0].letter} to {options[-1].letter}."
        return Outcome(name, typed, "unreadable", reason=reason)


class MarkedPart(Struct, frozen=True):
    """`marks` is None while the answer is unreadable."""

    question: int
    column: str
    outcome: Outcome
    marks: Fraction | None
    out_of: Fraction


class MarkedPaper(Struct, frozen=True):
    """A student's marks. `row` is where their answers stand in the table."""

    paper: str
    student: str
    row: int
    parts: tuple[MarkedPart, ...]

    @property
    def total(self) -> Fraction:
        """The marks earned, with none yet for unreadable answers."""
        return sum((part.marks for part in self.parts if part.marks), Fraction())

    @property
    def out_of(self) -> Fraction:
        """The marks that the paper carries."""
        return sum((part.out_of for part in self.parts), Fraction())

    @property
    def unreadable(self) -> list[MarkedPart]:
        """The parts that are left for the teacher to mark."""
        return [part for part in self.parts if part.marks is None]

    @property
    def is_blank(self) -> bool:
        """Whether nothing was answered."""
        return all(part.outcome.result == "blank" for part in self.parts)


def mark_script(script: Script, questions: list[Printed], follow_through: bool) -> MarkedPaper:
    """The marks for each part. A part earns all of its marks or none."""
    earning = ("right", "follows") if follow_through else ("right",)
    parts = []
    for printed in questions:
        question = printed.question
        for part, outcome in zip(question.parts, printed.outcomes(script), strict=True):
            marks = part.marks if outcome.result in earning else Fraction()
            earned = None if outcome.result == "unreadable" else marks
            parts.append(MarkedPart(question.number, question.column(part), outcome, earned, part.marks))
    return MarkedPaper(script.paper.code, script.student, script.row, tuple(parts))


def written(marks: Fraction, places: int = 2) -> str:
    """Marks as a short decimal."""
    return trimmed(rounded(fraction(marks.numerator, marks.denominator), places))
