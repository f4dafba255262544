"""The record of what was printed and what is accepted, `teacher/exam.json`. Marking needs nothing else."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from msgspec import Struct

from byhand.maths.numerals import Style
from byhand.questions.model import Question

VERSION = 2
RECORD = "teacher/exam.json"
EARLIER = "teacher/earlier"  # the records of editions that --force has replaced
EDITIONS = "ABCDFGHJKLMNPQRSTUVWXYZ"  # none that could be read as part of a number
CODE_LETTERS, CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 5  # no vowels, so that it spells no word


class Paper(Struct, frozen=True):
    """One student's paper. Without a roster, `student` (the id) and `name` are empty."""

    code: str
    student: str
    name: str
    questions: tuple[Question, ...]

    def key(self) -> dict[str, str]:
        """The right answers by column, as a student would write them: a letter for multiple choice."""
        return {question.column(part): part.key for question in self.questions for part in question.parts}


class Record(Struct, frozen=True, kw_only=True):
    """All that marking and building again need. `byhand` is the release that wrote it.

    `code` tells this exam, in this edition, from any other. `recipes` say what each numbered question was
    drawn from. `withdrawn` holds the papers of students who have left the class, so that their codes are
    never used again and they get the same paper if they return.
    """

    version: int = VERSION
    byhand: str
    title: str
    course: str = ""
    code: str
    seed: int
    style: Style
    follow_through: bool = True
    recipes: tuple[dict[str, Any], ...] = ()
    papers: tuple[Paper, ...]
    withdrawn: tuple[Paper, ...] = ()

    @property
    def edition(self) -> str:
        """The letter that starts every paper's code."""
        return self.papers[0].code[0]

    def every_paper(self) -> Iterator[Paper]:
        """The papers, and then those that are withdrawn."""
        yield from self.papers
        yield from self.withdrawn

    def columns(self) -> list[str]:
        """The columns of a table of answers: `paper`, `student`, then one a part."""
        numbers = {
            question.column(part): question.number
            for paper in self.papers
            for question in paper.questions
            for part in question.parts
        }
        return ["paper", "student", *sorted(numbers, key=numbers.__getitem__)]


def exam_code(seed: int, first: Paper) -> str:
    """A short code that two exams, or two editions, are most unlikely to share."""
    digest = blake2b(repr((seed, first.code, first.key())).encode(), digest_size=CODE_LENGTH).digest()
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest)


def code_column(code: str) -> str:
    """The header by which a table of answers says which exam it is for. Nothing is written under it."""
    return f"exam {code}"
