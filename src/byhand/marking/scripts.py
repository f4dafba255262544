"""A table of answers, matched to the papers that were printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from byhand.errors import InputError, excerpt
from byhand.exams.cells import unguarded
from byhand.exams.record import AskedPart, Paper, Record, SetQuestion
from byhand.inputs.tables import Table

MOST_ROWS = 50_000


class Script(Struct, frozen=True):
    """One student's answers to one paper, by column. They are `disputed` if another row gives others."""

    paper: Paper
    student: str
    row: int
    cells: Mapping[str, str]
    disputed: bool = False

    @property
    def name(self) -> str:
        """The student's name, if the roster has it. A paper that changed hands does not bring its own."""
        return self.paper.name if self.student == self.paper.student else ""

    @property
    def is_blank(self) -> bool:
        """Whether the row holds no answer at all."""
        return not self.cells


class Submissions(Struct, frozen=True):
    """The scripts in the order of their papers, the papers that have none, and what a teacher should know."""

    scripts: list[Script]
    absent: list[Paper]
    notices: list[str]


def list_column(question: SetQuestion, part: AskedPart) -> str:
    """The column that may hold all of an answer's parts as one list: `1.probabilities`."""
    return f"{question.number}.{part.name.partition('[')[0]}"


def read_scripts(path: str | Path, record: Record, encoding: str | None = None) -> Submissions:
    """Every row that belongs to a paper. None is dropped without a notice."""
    table = _table(path, record, encoding)
    papers = (*record.papers, *record.withdrawn)
    by_code = _Names((paper.code, paper) for paper in papers)
    by_student = _Names((paper.student, paper) for paper in papers if paper.student)
    rows: dict[str, dict[str, list[Script]]] = defaultdict(lambda: defaultdict(list))
    unknown = []
    for count, row in enumerate(table, 1):
        if count > MOST_ROWS:
            raise InputError(f"{table.name} has more than {MOST_ROWS:,} rows of answers.")
        cells = {
            column: unguarded(cell) for column, cell in zip(table.columns, row.cells, strict=True) if cell
        }
        code, student = cells.pop("paper", ""), cells.pop("student", "")
        own = by_student.get(student)
        if paper := by_code.get(code) if code else own:
            if student in ("", paper.student.lstrip("0")):  # a spreadsheet makes 71 of 0071
                own = paper
            student = (own.student if own else "") or student
            rows[paper.code][student].append(Script(paper, student, row.number, cells))
        elif code or cells:
            unknown.append(f"{excerpt(code)} in row {row.number}" if code else f"none in row {row.number}")
    if not rows:
        raise InputError(
            f"No row of {table.name} names a paper of this exam, such as {papers[0].code}. "
            "Are these the answers to another exam?"
        )
    groups = [group for paper in papers for group in rows.get(paper.code, {}).values()]
    scripts = [script for group in groups for script in _settled(group)]
    if all(script.is_blank for script in scripts):
        raise InputError(f"{table.name} holds no answers to these papers. Fill it in, and save it first.")
    sat = {script.student for script in scripts}
    absent = [p for p in record.papers if (p.student not in sat if p.student else p.code not in rows)]
    notices = {
        "Unknown papers, not marked": unknown,
        **_doubts(groups, scripts),
        "Absent, with no row": [_called(paper, paper.student) for paper in absent],
    }
    return Submissions(
        scripts, absent, [f"{what}: {'; '.join(cases)}." for what, cases in notices.items() if cases]
    )


def _table(path: str | Path, record: Record, encoding: str | None) -> Table:
    lists = {
        question.column(part): list_column(question, part)
        for paper in record.papers
        for question in paper.questions
        for part in question.parts
    }
    table = Table(path, ["paper"], ["student", *dict.fromkeys([*lists, *lists.values()])], encoding=encoding)
    if missing := [column for column, whole in lists.items() if not {column, whole} & set(table.columns)]:
        raise InputError(
            f"{table.name} has no column {', '.join(missing[:8])}. "
            "It needs the columns of teacher/answers.csv; leave one empty if nobody answered it."
        )
    return table


class _Names:
    """Papers by a code or an id, also where it was typed in another case or lost its leading zeros."""

    def __init__(self, named: Iterable[tuple[str, Paper]]) -> None:
        self._exact = dict(named)
        uses = Counter(map(self._loose, self._exact))
        self._near = {
            key: paper for name, paper in self._exact.items() if uses[key := self._loose(name)] == 1
        }

    def get(self, typed: str) -> Paper | None:
        return self._exact.get(typed) or self._near.get(self._loose(typed)) if typed else None

    @staticmethod
    def _loose(name: str) -> str:
        return re.sub(r"^(\D?)0+", r"\1", "".join(name.casefold().split()).removesuffix(".0"))


def _settled(group: Sequence[Script]) -> list[Script]:
    """What counts of the rows for one paper and student. Without ids, they may be different people's."""
    filled = [script for script in group if not script.is_blank] or [group[0]]
    first = filled[0]
    if not first.student:
        return filled
    disputed = any(script.cells != first.cells for script in filled)
    return [Script(first.paper, first.student, first.row, first.cells, disputed)]


def _doubts(groups: Sequence[Sequence[Script]], scripts: Sequence[Script]) -> dict[str, list[str]]:
    repeats = [filled for group in groups if len(filled := [s for s in group if not s.is_blank]) > 1]
    disputed = {script.row for script in scripts if script.disputed}
    answered = [script for script in scripts if not script.is_blank]
    sitters = Counter(script.paper.code for script in answered)
    sittings = Counter(script.student for script in answered if script.student)
    return {
        "Duplicate rows that disagree, not marked": [_rows(s) for s in repeats if s[0].row in disputed],
        "Duplicate rows that agree, marked once": [
            _rows(s) for s in repeats if s[0].student and s[0].row not in disputed
        ],
        "Duplicate papers, each row marked by itself": [code for code, count in sitters.items() if count > 1],
        "Students with more than one paper, each marked": [
            name for name, count in sittings.items() if count > 1
        ],
        "Papers printed for another student, marked as the paper named": [
            _rows([script]) for script in answered if script.paper.student not in ("", script.student)
        ],
        "Answers to parts that the paper does not ask, left out": [
            f"{column} in row {script.row}" for script in answered for column in _not_asked(script)
        ],
        "No answers, so 0 marks, or absent": [_rows([script]) for script in scripts if script.is_blank],
    }


def _not_asked(script: Script) -> Iterator[str]:
    asked = {
        column
        for question in script.paper.questions
        for part in question.parts
        for column in (question.column(part), list_column(question, part))
    }
    return (column for column in script.cells if column not in asked)


def _called(paper: Paper, student: str) -> str:
    return f"paper {paper.code}" + (f" of {excerpt(student)}" if student else "")


def _rows(scripts: Sequence[Script]) -> str:
    numbers = " and ".join(str(script.row) for script in scripts)
    return f"{_called(scripts[0].paper, scripts[0].student)} in row{'s' * (len(scripts) > 1)} {numbers}"
