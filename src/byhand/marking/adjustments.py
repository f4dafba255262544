"""The marker's own decisions, in `teacher/adjustments.csv`. byhand reads this file and never writes it."""

import re
from fractions import Fraction
from pathlib import Path

from msgspec import Struct

from byhand.errors import InputError, excerpt, unknown, within
from byhand.exams.cells import unguarded
from byhand.exams.record import Paper
from byhand.inputs.tables import SavedTable
from byhand.inputs.values import read_number
from byhand.marking.scripts import MOST_ROWS, PaperNames, Script, Submissions
from byhand.questions.model import Part
from byhand.trace.targets import loosely

ADJUSTMENTS = "adjustments.csv"
_NAME = re.compile(r"adjustments?(\.(csv|tsv|txt|xlsx|xls|ods))+", re.IGNORECASE)  # as people save it
LONGEST_COMMENT = 2000
_ROUNDED = Fraction(1, 200)  # marks.csv shows 4/3 as 1.3333, and people type 1.33


class Adjustment(Struct, frozen=True):
    """What a row says of one part. With `marks` of None it is only a comment."""

    marks: Fraction | None
    comment: str
    row: int


def read_marks(typed: str, part: Part) -> Fraction:
    """Marks that a person gives, from none to all of a part's."""
    number = read_number(typed)
    marks = Fraction(int(number.numerator), int(number.denominator))
    if abs(marks - part.marks) <= _ROUNDED and marks.denominator != 1:
        return part.marks
    if "%" in typed or not 0 <= marks <= part.marks:
        raise InputError(
            f"The marks for this part run from 0 to {float(part.marks):g}, not {excerpt(typed)}."
        )
    return marks


def read_adjustments(
    folder: Path, submissions: Submissions, encoding: str | None
) -> tuple[dict[int, dict[str, Adjustment]], list[str]]:
    """The adjustments by the row of their script and by column, and notices of any that have no script."""
    paths = sorted(path for path in folder.iterdir() if _NAME.fullmatch(path.name))
    if not paths:
        return {}, []
    if len(paths) > 1:
        raise InputError(f"Both {paths[0]} and {paths[1].name} hold adjustments. Keep one.")
    table = SavedTable(paths[0], ["paper", "column", "marks"], ["comment", "student"], encoding=encoding)
    scripts: dict[str, list[Script]] = {}
    for script in submissions.scripts:
        scripts.setdefault(script.paper.code, []).extend([script] * (not script.disputed))
    found: dict[int, dict[str, Adjustment]] = {}
    unused = []
    for count, row in enumerate(table):
        cells = dict(zip(table.columns, map(unguarded, row.cells), strict=True))
        with within(f"{table.name}, row {row.number}"):
            if count == MOST_ROWS:
                raise InputError(f"There can be at most {MOST_ROWS:,} adjustments.")
            paper = _paper(cells["paper"], submissions.names)
            column, part = _part(cells["column"], paper)
            comment = " ".join(cells.get("comment", "").split())
            if len(comment) > LONGEST_COMMENT:
                raise InputError(f"A comment can have at most {LONGEST_COMMENT:,} characters.")
            marks = read_marks(cells["marks"], part) if cells["marks"] else None
            if not (sat := _script(scripts.get(paper.code, []), cells.get("student", ""))):
                unused.append(f"{paper.code} in row {row.number}")
                continue
            first = found.setdefault(sat.row, {}).setdefault(column, Adjustment(marks, comment, row.number))
            if (first.marks, first.comment) != (marks, comment):
                raise InputError(f"{column} of {paper.code} is also adjusted in row {first.row}. Keep one.")
    return found, [f"Adjustments to papers that were not marked: {'; '.join(unused)}."] * bool(unused)


def _paper(code: str, names: PaperNames) -> Paper:
    if paper := names.by_code(code):
        return paper
    raise InputError(f"{excerpt(code)} is not a paper of this exam, in this edition.")


def _part(typed: str, paper: Paper) -> tuple[str, Part]:
    parts = {question.column(part): part for question in paper.questions for part in question.parts}
    alike = [typed] if typed in parts else [column for column in parts if loosely(column) == loosely(typed)]
    if len(alike) != 1:
        raise unknown("column", typed, parts)
    return alike[0], parts[alike[0]]


def _script(scripts: list[Script], student: str) -> Script | None:
    if student:
        scripts = [
            one for one in scripts if one.student.casefold().lstrip("0") == student.casefold().lstrip("0")
        ]
    if len(scripts) > 1:
        raise InputError("Several students sat this paper. Add a column student, and give this one's id.")
    return scripts[0] if scripts else None
