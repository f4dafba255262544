"""The record as release 0.1.0 wrote it, and its migration.

It held each paper's inputs, marks and key, and no wording. The questions that come of it can be marked by
that key. `questions.again` gives them their wording and bands, where their topics still reproduce it.
"""

import re
from fractions import Fraction
from typing import Any

from gmpy2 import mpq
from msgspec import Struct

from byhand.exams import record
from byhand.maths.numerals import Style
from byhand.questions import model
from byhand.questions.accepted import UNDEFINED, Accepted, Rounding
from byhand.questions.printing import printed

_PER_SMALL = 1000  # its answers had significant figures only below 0.001
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d{1,5})?")


class Part(Struct):
    name: str
    column: str
    marks: Fraction
    key: str


class Option(Struct):
    letter: str
    shown: str
    slip: str | None = None


class Question(Struct):
    number: int
    topic: str
    style: model.QuestionStyle
    given: dict[str, Any]
    conventions: dict[str, str | int | bool]
    setting: int
    parts: tuple[Part, ...]
    options: tuple[Option, ...] = ()
    right: str | None = None


class Paper(Struct):
    code: str
    student: str
    name: str
    questions: tuple[Question, ...]


class Record(Struct):
    title: str
    course: str
    seed: int
    style: Style
    follow_through: bool
    recipes: tuple[dict[str, Any], ...]
    papers: tuple[Paper, ...]
    withdrawn: tuple[Paper, ...]


def upgraded(old: Record) -> record.Record:
    """The same papers, with the same numbers, parts and key."""

    def paper(one: Paper) -> record.Paper:
        questions = tuple(_question(question, old) for question in one.questions)
        return record.Paper(one.code, one.student, one.name, questions)

    papers = tuple(map(paper, old.papers))
    return record.Record(
        byhand="0.1.0",
        title=old.title,
        course=old.course,
        code=record.exam_code(old.seed, papers[0]),
        seed=old.seed,
        style=old.style,
        follow_through=old.follow_through,
        recipes=old.recipes,
        papers=papers,
        withdrawn=tuple(map(paper, old.withdrawn)),
    )


def _question(old: Question, exam: Record) -> model.Question:
    recipe, rounding = exam.recipes[old.number - 1], Rounding(exam.style.places, _PER_SMALL)
    origin = model.Origin(
        topic=old.topic,
        given=old.given,
        conventions=old.conventions,
        story=old.setting,
        style=old.style,
        fading=tuple(recipe.get("fading", (0, 1))),
        fades_all=old.style == "faded" and bool(recipe["ask"]),
    )
    return model.Question(
        number=old.number,
        title=old.topic,
        rounding=rounding,
        parts=tuple(_part(part, old, rounding, exam.style) for part in old.parts),
        slips=tuple(model.Slip(id=one.slip, wording=one.slip, gives={}) for one in old.options if one.slip),
        origin=origin,
    )


def _part(old: Part, question: Question, rounding: Rounding, style: Style) -> model.Part:
    numbers = None
    if _NUMBER.fullmatch(old.key):
        is_count = old.key.lstrip("-").isdigit() and rounding.places > 0
        numbers = rounding.agreeing(int(old.key) if is_count else mpq(old.key)).numbers
    options = tuple(
        model.Option(
            letter=one.letter,
            key=one.shown,
            text=printed(one.shown, numbers is not None, style),
            right=one.letter == question.right,
            slip=one.slip,
        )
        for one in question.options
    )
    return model.Part(
        name=old.name,
        column=old.column,
        group=old.name.partition("[")[0],
        kind="choice" if options else "number" if numbers or old.key == UNDEFINED else "label",
        label=(old.name,),
        marks=old.marks,
        boxes=(model.Box(name=old.name, label=(old.name,), right=Accepted(old.key, numbers)),),
        options=options,
    )
