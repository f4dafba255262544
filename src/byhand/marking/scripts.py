"""A table of answers, matched to the papers that were printed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from byhand.errors import InputError, excerpt
from byhand.exams.cells import unguarded
from byhand.exams.record import CODE_LENGTH, CODE_LETTERS, EARLIER, EDITIONS, Paper, Record
from byhand.inputs.tables import SavedTable, header_key, read_headers
from byhand.questions.model import Question

MOST_ROWS = 50_000

# The first of these that a table has is taken. The paper's own words for them are among them.
_PAPER_HEADERS = (
    "paper",
    "paper code",
    "paper id",
    "paper no",
    "paper no.",
    "paper number",
    "code",
    "variant",
)
_STUDENT_HEADERS = ("student id", "student number", "student no", "student no.", "id number", "student", "id")
_IDENTIFYING = (_PAPER_HEADERS, _STUDENT_HEADERS)
_EARLIER = (
    f" To mark an earlier edition, copy its record from {EARLIER} to teacher/exam.json in an empty folder."
)
_EXAM_HEADER = re.compile(rf"exam_([{CODE_LETTERS}]{{{CODE_LENGTH}}})", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?E\+(\d\d)", re.IGNORECASE)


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


class PaperNames:
    """Papers by a code or an id, also one that is in another case, or that a spreadsheet has changed."""

    def __init__(self, record: Record) -> None:
        self._codes = _spellings((paper.code, paper) for paper in record.every_paper())
        self._students = _spellings((paper.student, paper) for paper in record.every_paper() if paper.student)

    def by_code(self, typed: str) -> Paper | None:
        """The paper with this code."""
        return self._codes.get(typed) or self._codes.get(_loose(typed)) if typed else None

    def by_student(self, typed: str, named: Paper | None) -> Paper | None:
        """The paper that was printed for this id. The paper `named` may repair a damaged id."""
        if named and (typed in ("", named.student.lstrip("0")) or _is_shortened(named.student, typed)):
            return named
        if _SCIENTIFIC.fullmatch(typed):
            fitting = {
                paper.code: paper for paper in self._students.values() if _is_shortened(paper.student, typed)
            }
            return fitting.popitem()[1] if len(fitting) == 1 else None
        return self._students.get(typed) or self._students.get(_loose(typed)) if typed else None


def _loose(name: str) -> str:
    return " " + re.sub(r"^(\D?)0+", r"\1", "".join(name.casefold().split()).removesuffix(".0"))


def _spellings(named: Iterable[tuple[str, Paper]]) -> dict[str, Paper]:
    """Papers by their exact names, and by the loose forms that only one of them has."""
    exact = dict(named)
    uses = Counter(map(_loose, exact))
    return {_loose(name): paper for name, paper in exact.items() if uses[_loose(name)] == 1} | exact


def _is_shortened(student: str, typed: str) -> bool:
    """Whether a spreadsheet would show a long id as this: 2.02712E+11."""
    form = _SCIENTIFIC.fullmatch(typed)
    if not (form and student.isascii() and student.isdigit()):
        return False
    unit = Decimal(10) ** (int(form[2]) - len(form[1] or ""))
    return 2 * abs(Decimal(typed.replace(",", ".")) - int(student)) <= unit


class Submissions(Struct, frozen=True):
    """The scripts in the order of their papers, the papers that have none, and what a teacher should know.

    The table `names_exam` if it has the header with this exam's code.
    """

    table: str
    names_exam: bool
    names: PaperNames
    scripts: list[Script]
    absent: list[Paper]
    notices: list[str]


def columns_of(question: Question) -> dict[str, list[str]]:
    """Each column that may hold answers, with their boxes: cells first, then parts, then whole lists."""
    cells = (box.name for part in question.parts if part.in_grid for box in part.boxes)
    own = {name: [name] for name in cells}
    lists: dict[str, list[str]] = {}
    for part in question.parts:
        own[part.column] = [box.name for box in part.boxes] if part.in_grid else [part.name]
        lists.setdefault(part.group, []).extend(own[part.column])
    columns = own | {group: names for group, names in lists.items() if group not in own}
    return {f"{question.number}.{column}": names for column, names in columns.items()}


def read_scripts(path: str | Path, record: Record, encoding: str | None = None) -> Submissions:
    """Every row that belongs to a paper. None is dropped without a notice."""
    table, names_exam = _table(path, record, encoding)
    names, papers = PaperNames(record), list(record.every_paper())
    rows: dict[str, dict[str, list[Script]]] = defaultdict(lambda: defaultdict(list))
    unknown = []
    for count, (number, (code, *others)) in enumerate(table, 1):
        if count > MOST_ROWS:
            raise InputError(f"{table.name} has more than {MOST_ROWS:,} rows of answers.")
        cells = {
            column: unguarded(cell) for column, cell in zip(table.columns[1:], others, strict=True) if cell
        }
        student = next((cells.pop(header) for header in _STUDENT_HEADERS if header in cells), "")
        named = names.by_code(code)
        own = names.by_student(student, named)
        if not code and own and cells and not names_exam and record.edition != EDITIONS[0]:
            raise InputError(
                f"{table.name}, row {number}: this exam has had more than one edition, so the row needs the "
                "code of the paper that the student sat."
            )
        if paper := named if code else own:
            student = (own.student if own else "") or student
            rows[paper.code][student].append(Script(paper, student, number, cells))
        elif code or cells:
            unknown.append(f"{excerpt(code)} in row {number}" if code else f"none in row {number}")
    if not rows:
        raise InputError(
            f"No row of {table.name} names a paper of this exam, such as {papers[0].code}. "
            f"Are these the answers to another exam or edition?{_EARLIER * (record.edition != EDITIONS[0])}"
        )
    groups = [group for paper in papers for group in rows.get(paper.code, {}).values()]
    scripts = [script for group in groups for script in _settled(group)]
    if all(script.is_blank for script in scripts):
        raise InputError(f"{table.name} holds no answers to these papers. Fill it in, and save it first.")
    sat = {script.student for script in scripts}
    absent = [p for p in record.papers if (p.student not in sat if p.student else p.code not in rows)]
    found = {
        "Unknown papers, not marked": unknown,
        **_doubts(groups, scripts),
        "Absent, with no row": [_called(paper, paper.student) for paper in absent],
    }
    notices = [f"{what}: {'; '.join(cases)}." for what, cases in found.items() if cases]
    return Submissions(table.name, names_exam, names, scripts, absent, notices)


def _table(path: str | Path, record: Record, encoding: str | None) -> tuple[SavedTable, bool]:
    """The table, with the paper's column first, and whether it names this exam."""
    layouts = {
        tuple(columns): columns for paper in record.papers for columns in map(columns_of, paper.questions)
    }
    wanted = list(dict.fromkeys(column for columns in layouts.values() for column in columns))
    headers = list(map(header_key, read_headers(path, [*_PAPER_HEADERS, *wanted], encoding=encoding)))
    codes = {found[1].upper() for header in headers if (found := _EXAM_HEADER.fullmatch(header))}
    if other := codes - {record.code}:
        raise InputError(
            f"{path} holds the answers to exam {min(other)}, which is another exam or edition: the papers in "
            f"this folder are exam {record.code}.{_EARLIER * (record.edition != EDITIONS[0])}"
        )
    paper, student = ([name for name in some if header_key(name) in headers][:1] for some in _IDENTIFYING)
    table = SavedTable(path, paper or ["paper"], [*(student or ["student"]), *wanted], encoding=encoding)
    present, parts = set(table.columns), set(record.columns())
    missing = dict.fromkeys(
        column
        for columns in layouts.values()
        for held in [{name for column in columns.keys() & present for name in columns[column]}]
        for column, names in columns.items()
        if column in parts and not held >= set(names)
    )
    if missing:
        raise InputError(
            f"{table.name} has no column {', '.join(list(missing)[:8])}. "
            "It needs the columns of teacher/answers.csv; leave one empty if nobody answered it."
        )
    return table, bool(codes)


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
    asked = {column for question in script.paper.questions for column in columns_of(question)}
    return (column for column in script.cells if column not in asked)


def _called(paper: Paper, student: str) -> str:
    return f"paper {paper.code}" + (f" of {excerpt(student)}" if student else "")


def _rows(scripts: Sequence[Script]) -> str:
    numbers = " and ".join(str(script.row) for script in scripts)
    return f"{_called(scripts[0].paper, scripts[0].student)} in row{'s' * (len(scripts) > 1)} {numbers}"
