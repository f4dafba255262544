"""The record of what was printed, `teacher/exam.json`."""

import re
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, Struct, json, structs

from byhand.errors import InputError
from byhand.exams.file import QuestionStyle
from byhand.maths.numerals import Style
from byhand.trace.problem import Problem, pose
from byhand.trace.topic import Topic

VERSION = 1
RECORD = "teacher/exam.json"


class AskedPart(Struct, frozen=True):
    """A part that a paper asks for. `name` is its name in `Trace.targets()`, and `key` its answer as printed.

    `column` is the same on every paper. It is the part's name or, where that holds a drawn word, its
    position among the parts of its answer: `idf#2`.
    """

    name: str
    column: str
    marks: Fraction
    key: str


class Option(Struct, frozen=True, omit_defaults=True):
    """An option of a multiple-choice question, with the slip that leads to it if one does."""

    letter: str
    shown: str
    slip: str | None = None


class SetQuestion(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A numbered question of one paper. Multiple choice has one part, `options`, and the `right` letter."""

    number: int
    topic: str
    style: QuestionStyle
    given: dict[str, Any]
    conventions: dict[str, str | int | bool]
    setting: int
    parts: tuple[AskedPart, ...]
    options: tuple[Option, ...] = ()
    right: str | None = None

    @property
    def marks(self) -> Fraction:
        """The marks for all its parts."""
        return sum((part.marks for part in self.parts), Fraction())

    def column(self, part: AskedPart) -> str:
        """The header of a part's column: `1.precision`."""
        return f"{self.number}.{part.column}"

    def problem(self, topic: Topic) -> Problem:
        """The problem as it was set."""
        return pose(topic, self.given | self.conventions, min(self.setting, len(topic.settings) - 1))


class Paper(Struct, frozen=True):
    """One student's paper. Without a roster, `student` (the id) and `name` are empty."""

    code: str
    student: str
    name: str
    questions: tuple[SetQuestion, ...]

    def key(self) -> dict[str, str]:
        """The right answers by column, as a student would write them: a letter for multiple choice."""
        return {
            question.column(part): question.right or part.key
            for question in self.questions
            for part in question.parts
        }


class Record(Struct, frozen=True, kw_only=True):
    """All that marking and building again need.

    `recipes` say what each numbered question was drawn from. `withdrawn` holds the papers of students who
    have left the class, so that their codes are never used again and they get the same paper if they return.
    """

    version: int = VERSION
    title: str
    course: str = ""
    seed: int
    style: Style
    follow_through: bool = True
    recipes: tuple[dict[str, Any], ...] = ()
    papers: tuple[Paper, ...]
    withdrawn: tuple[Paper, ...] = ()
    checksum: str = ""

    def columns(self) -> list[str]:
        """The header of `key.csv` and of an answers file: `paper`, `student`, then one column a part."""
        numbers = {
            question.column(part): question.number
            for paper in self.papers
            for question in paper.questions
            for part in question.parts
        }
        return ["paper", "student", *sorted(numbers, key=numbers.__getitem__)]


class _Versioned(Struct):
    version: int


def _fraction(kind: type, text: object) -> Fraction:
    if not (isinstance(text, str) and re.fullmatch(r"\d{1,20}(/[1-9]\d{0,19})?", text)):
        raise ValueError("Expected a fraction")
    return Fraction(text)


_ENCODER = json.Encoder(enc_hook=str, decimal_format="number")
_DECODER = json.Decoder(Record, dec_hook=_fraction, float_hook=Decimal)


def _checksum(record: Record) -> str:
    return sha256(_ENCODER.encode(structs.replace(record, checksum=""))).hexdigest()


def encode_record(record: Record) -> bytes:
    """The content of `exam.json`."""
    as_read = _DECODER.decode(_ENCODER.encode(record))
    return (
        json.format(_ENCODER.encode(structs.replace(as_read, checksum=_checksum(as_read))), indent=1) + b"\n"
    )


def read_record(folder: str | Path) -> Record:
    """The record in a folder that `byhand sheet` wrote."""
    path = Path(folder, RECORD)
    damaged = f"{path} is damaged or was edited ({{}}). Restore it from a copy: it says what was printed."
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        if (version := json.decode(content, type=_Versioned).version) > VERSION:
            raise InputError(f"{path} is a record of version {version}. Upgrade byhand to read it.")
        record = _DECODER.decode(content)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no {path}. Name the folder that byhand sheet wrote.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (MsgspecError, UnicodeError, RecursionError, ArithmeticError) as error:
        raise InputError(damaged.format(str(error)[:100])) from None
    if record.checksum != _checksum(record):
        raise InputError(damaged.format("its checksum does not match"))
    return record
