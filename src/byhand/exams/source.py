"""What a command names: an exam file or some topics, and the class that sits it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from byhand.catalogue import Catalogue
from byhand.exams.file import Exam, exam_of_topics, exam_path, read_exam
from byhand.exams.roster import Student, read_roster
from byhand.trace.topic import Topic

ExamSource: TypeAlias = str | Path | Topic | Sequence[str | Topic]


def exam_from(
    source: ExamSource, catalogue: Catalogue, encoding: str | None, **for_topics: Any
) -> tuple[Exam, Path | None]:
    """The exam, and its file if it has one. A setting `for_topics` that is None is left as usual."""
    names = [source] if isinstance(source, str | Path | Topic) else list(source)
    if path := exam_path(names, for_topics):
        return read_exam(path, encoding), path
    found = [catalogue.get(name if isinstance(name, Topic) else str(name)) for name in names]
    return exam_of_topics(
        found, **{name: value for name, value in for_topics.items() if value is not None}
    ), None


def class_of(exam: Exam, usual_size: int, encoding: str | None) -> list[Student]:
    """The students on the roster, or one without a name for each variant."""
    if exam.roster:
        return read_roster(exam.roster, encoding)
    return [Student("", "")] * (exam.variants or usual_size)
