"""The exam file. It is data: topics are only named in it, and nothing in it is run."""

import datetime
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

from gmpy2 import mpq
from msgspec import Meta, Struct, field, structs

from byhand.chance import DIFFICULTIES, Difficulty
from byhand.errors import InputError, excerpt, unknown, within
from byhand.inputs.fields import ShortText, as_struct, by_field, field_key, refused
from byhand.inputs.structured import read_structured
from byhand.inputs.values import read_number
from byhand.maths.numbers import has_decimal
from byhand.maths.numerals import MOST_PLACES, Style, make_style
from byhand.questions.accepted import Tolerance
from byhand.questions.model import QuestionStyle
from byhand.trace.problem import inputs_for_each
from byhand.trace.topic import Topic

MOST_PAPERS = 5000
MOST_QUESTIONS = 200  # on one paper
MOST_MARKS = 1000  # for one question or part

Back: TypeAlias = Literal["nothing", "answers", "solutions"]
PaperSize: TypeAlias = Literal["a4", "letter"]
_Places: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_PLACES)]
T = TypeVar("T", bound=Struct)

_CHOICES = {
    "style": get_args(QuestionStyle),
    "back": get_args(Back),
    "paper_size": get_args(PaperSize),
    "difficulty": DIFFICULTIES,
}
_EXPECTED = {
    "variants": f"a whole number from 1 to {MOST_PAPERS:,}",
    "count": f"a whole number from 1 to {MOST_QUESTIONS}",
    "options": "a whole number from 2 to 6",
    "places": f"a whole number from 0 to {MOST_PLACES}",
    "step_places": f"a whole number from 0 to {MOST_PLACES}",
    "seed": "a whole number",
    "ask": 'a list of names, such as ["f1"]',
    "given": "a table, such as { tn = 8 }",
    "instructions": "a text or a list of at most 30 texts, each of at most 2,000 characters",
    **dict.fromkeys(("formula_sheet", "follow_through", "fractions", "decimal_comma"), "true or false"),
}


class Recipe(Struct, frozen=True, kw_only=True):
    """One `[[question]]`, which sets `count` numbered questions.

    `marks` is for each of them: a number to split evenly over its parts, a table by part, or one a part.
    """

    topic: ShortText
    count: Annotated[int, Meta(ge=1, le=MOST_QUESTIONS)] = 1
    marks: Decimal | dict[str, Decimal] | None = None
    difficulty: Difficulty = "medium"
    style: QuestionStyle = "written"
    options: Annotated[int, Meta(ge=2, le=6)] = 4
    ask: tuple[str, ...] = ()
    given: dict[str, Any] = {}
    places: _Places | None = None
    tolerance: str | None = None


class Exam(Struct, frozen=True, kw_only=True):
    """An exam or a practice sheet. `roster` is a path that can be opened from the current folder."""

    title: ShortText = "Exam"
    course: ShortText = ""
    date: ShortText = ""
    time: ShortText = ""
    instructions: Annotated[tuple[Annotated[str, Meta(max_length=2000)], ...], Meta(max_length=30)] = ()
    variants: Annotated[int, Meta(ge=1, le=MOST_PAPERS)] | None = None
    roster: str | None = None
    seed: int | None = None
    paper_size: PaperSize = "a4"
    formula_sheet: bool = False
    back: Back = "nothing"
    places: _Places = 4
    step_places: _Places | None = None
    fractions: bool = False
    decimal_comma: bool = False
    follow_through: bool = True
    tolerance: str | None = None
    questions: tuple[Recipe, ...] = field(default=(), name="question")

    @property
    def style(self) -> Style:
        """How its numbers are shown."""
        return make_style(self.places, self.step_places, self.fractions, self.decimal_comma)


def exam_path(names: Sequence[object], for_topics: Mapping[str, object]) -> Path | None:
    """The exam file, if the names are that and not topics. It takes none of the settings `for_topics`."""
    paths = [Path(name) for name in names if isinstance(name, str | Path)]
    files = [path for path in paths if path.suffix.lower() in (".toml", ".json")]
    if not files:
        return None
    if len(names) > 1:
        raise InputError(f"Name one exam file or some topics. {files[0]} cannot go with anything else.")
    if stray := [name for name, value in for_topics.items() if value is not None]:
        raise InputError(f"With an exam file, {stray[0]} belongs in each [[question]] of {files[0]}.")
    return files[0]


def read_exam(path: str | Path, encoding: str | None = None) -> Exam:
    """The exam in a TOML or JSON file."""
    values = read_structured(path, encoding)
    with within(str(path)):
        exam = _exam(values)
    if exam.roster is None:
        return exam
    return structs.replace(exam, roster=str(Path(path).parent / exam.roster.replace("\\", "/")))


def exam_of_topics(
    topics: Sequence[Topic],
    given: Mapping[str, object] | None = None,
    *,
    count: int = 1,
    difficulty: str = "medium",
    style: str = "written",
) -> Exam:
    """A practice sheet with `count` questions on each topic. Each input goes to the topics that have it."""
    shares = inputs_for_each(topics, given or {})
    shared = _struct(Recipe, {"topic": "", "count": count, "difficulty": difficulty, "style": style})
    questions = [
        structs.replace(shared, topic=topic.id, given=share)
        for topic, share in zip(topics, shares, strict=True)
    ]
    title = f"Practice: {topics[0].title}" if len(topics) == 1 else "Practice sheet"
    return _sound(Exam(title=title, questions=tuple(questions)))


def changed(exam: Exam, settings: Mapping[str, object]) -> Exam:
    """The exam with other settings, as from a command line. Those that are None stay as they are."""
    given = {name: value for name, value in settings.items() if value is not None}
    read = _struct(Exam, given)
    class_size = {"variants": None, "roster": None} if given.keys() & {"variants", "roster"} else {}
    return _sound(structs.replace(exam, **class_size | {name: getattr(read, name) for name in given}))


def _exam(values: Mapping[str, object]) -> Exam:
    named = by_field(Exam, values)
    tables = named.pop("question", [])
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError('Each question starts with a line [[question]], and then topic = "...".')
    questions = []
    for number, table in enumerate(tables, 1):
        with within(f"[[question]] {number}"):
            questions.append(_question(table))
    return _sound(structs.replace(_struct(Exam, named), questions=tuple(questions)))


def _question(table: Mapping[str, object]) -> Recipe:
    for_exam = set(Exam.__struct_fields__) - set(Recipe.__struct_fields__)
    if misplaced := {field_key(name) for name in table} & for_exam:
        raise InputError(f"{min(misplaced)} is for the whole exam. Move it above the first [[question]].")
    named = by_field(Recipe, table)
    if "topic" not in named:
        raise InputError('It needs a topic, such as topic = "softmax". See: byhand list')
    marks = named.pop("marks", None)
    if isinstance(marks, dict):
        marks = {part: _marks(value) for part, value in marks.items()}
    elif marks is not None:
        marks = _marks(marks)
    question = structs.replace(_struct(Recipe, named), marks=marks)
    if question.style == "multiple-choice" and len(question.ask) > 1:
        raise InputError(f"Multiple choice asks for one part, but ask names {len(question.ask)}.")
    return question


def _marks(value: Any) -> Decimal:
    is_number = type(value) in (int, Decimal)
    if is_number and 0 <= value <= MOST_MARKS and value == round(value, 3):
        return Decimal(round(value, 3))
    raise InputError(
        f"marks are numbers from 0 to {MOST_MARKS:,} with at most three decimal places, not {refused(value)}."
    )


def read_tolerance(typed: str) -> Tolerance:
    """An amount such as `0.01`, or a percentage such as `2%`."""
    text = typed.strip().removeprefix("±")
    with suppress(InputError):
        amount = mpq(read_number(text.removesuffix("%")))
        if amount >= 0 and has_decimal(amount) and not (text.endswith("%") and amount >= 100):
            return Tolerance(amount, text.endswith("%"))
    raise InputError(
        f'tolerance is an amount such as 0.01, or a percentage such as "2%", not {excerpt(typed)}.'
    )


def _sound(exam: Exam) -> Exam:
    total = sum(question.count for question in exam.questions)
    if not total:
        raise InputError('There is no question. Add the lines [[question]] and topic = "softmax".')
    if total > MOST_QUESTIONS:
        raise InputError(f"A paper can hold {MOST_QUESTIONS} questions, not {total:,}.")
    if exam.variants is not None and exam.roster is not None:
        raise InputError("Give variants or a roster, not both: a roster makes one paper for each student.")
    return exam


def _usual_form(name: str, value: object) -> object:
    """A value as the schema has it, where people have another way to write it."""
    if name in _CHOICES:
        choice = field_key(str(value)).replace("_", "-")
        if choice not in _CHOICES[name]:
            raise unknown(name.replace("_", " "), value, _CHOICES[name])
        return choice
    if name == "date" and isinstance(value, datetime.date):
        clock = f", {value:%H:%M}" if isinstance(value, datetime.datetime) else ""
        return f"{value.day} {value:%B %Y}{clock}"
    if name == "time" and type(value) is int:
        return f"{value} minutes"
    if name == "tolerance" and value is not None:
        read_tolerance(str(value))
        return str(value)
    if name == "ask" and isinstance(value, str):
        return [value]
    if name == "instructions" and isinstance(value, str):
        return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", value) if paragraph.strip()]
    return value


def _struct(kind: type[T], values: Mapping[str, object]) -> T:
    return as_struct(kind, values, _EXPECTED, _usual_form)
