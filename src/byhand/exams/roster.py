"""The class list."""

from pathlib import Path
from typing import NamedTuple

from byhand.errors import InputError, excerpt
from byhand.exams.file import MOST_PAPERS
from byhand.inputs.tables import SavedTable, header_key, read_headers

LONGEST = 100  # characters in a name or an id

_IDS = ("id", "student id", "student number", "id number", "student")
_NAMES = (
    ("name",),
    ("full name",),
    ("student name",),
    ("first name", "last name"),
    ("first name", "surname"),
)


class Student(NamedTuple):
    """Both are as typed, and both are empty on a paper that is for anyone."""

    id: str
    name: str


def read_roster(path: str | Path, encoding: str | None = None) -> list[Student]:
    """The students in a table with the columns `id` and `name`, or their usual other names."""
    likely = [*_IDS, *(name for names in _NAMES for name in names)]
    present = set(map(header_key, read_headers(path, likely, encoding=encoding)))
    id_column = next((name for name in _IDS if header_key(name) in present), _IDS[0])
    name_columns = next((names for names in _NAMES if present >= set(map(header_key, names))), _NAMES[0])
    ids_alone = present == {header_key(id_column)}  # for anonymous marking
    table = SavedTable(path, [id_column, *(() if ids_alone else name_columns)], encoding=encoding)
    rows: dict[str, int] = {}
    students: list[Student] = []
    for number, (student_id, *names) in table:
        student = Student(student_id, " ".join(filter(None, names)))
        where = f"{table.name}, row {number}"
        if not any(student):
            continue
        if not student.id:
            raise InputError(f"{where}: {excerpt(student.name)} has no id. Give one, or remove the row.")
        if max(map(len, student)) > LONGEST:
            raise InputError(f"{where}: a name or an id can have at most {LONGEST} characters.")
        if (first := rows.setdefault(student.id.casefold(), number)) != number:
            raise InputError(f"{where}: the id {excerpt(student.id)} is also in row {first}.")
        if len(students) == MOST_PAPERS:
            raise InputError(f"{table.name} has more than {MOST_PAPERS:,} students. Split the class.")
        students.append(student)
    if not students:
        raise InputError(f"{table.name} lists no student below its header.")
    return students
