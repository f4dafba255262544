"""`mark`."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from byhand import writers
from byhand.api.exam_folder import exam_folder
from byhand.catalogue import Catalogue, TopicPaths
from byhand.documents.blocks import Document
from byhand.errors import InputError
from byhand.exams.cells import csv_bytes
from byhand.exams.record import RECORD, Record, read_record
from byhand.files import safe_name
from byhand.folders import edited, write_folder
from byhand.marking import feedback as pages
from byhand.marking.papers import MarkedPaper, Printed, mark_script
from byhand.marking.report import marks_rows, report
from byhand.marking.scripts import Script, Submissions, read_scripts

MANIFEST = ".byhand-mark.json"
MARKS, NEW_MARKS = "marks.csv", "marks-new.csv"
FEEDBACK = "feedback"


class Marking(Struct, frozen=True):
    """What `mark` found, and where it wrote it. `notices` are for the teacher to check."""

    papers: list[MarkedPaper]
    notices: list[str]
    marks: Path
    report: Path
    feedback: Path | None


def mark(
    folder: str | Path,
    answers: str | Path,
    *,
    format: str = "html",
    feedback: bool = True,
    encoding: str | None = None,
    topics: TopicPaths = (),
    templates: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Marking:
    """Mark a table of answers to the papers that `sheet` wrote in `folder`.

    The marks, the class report and the students' feedback go in `folder/teacher`, wholly or not at all.
    """
    with exam_folder(folder):
        record, teacher = read_record(folder), Path(folder, RECORD).parent
        format = writers.format_for(format, None)
        if Path(answers).resolve() in ((teacher / name).resolve() for name in (MARKS, NEW_MARKS)):
            raise InputError(
                f"{answers} holds marks, not answers. Fill in {teacher / 'answers.csv'} and name that."
            )
        submissions = read_scripts(answers, record, encoding)
        notices = list(submissions.notices)
        marks = NEW_MARKS if edited(teacher, MARKS, manifest=MANIFEST) else MARKS
        if marks != MARKS:
            notices.append(f"{MARKS} has been edited, so it stays as it is. These marks are in {NEW_MARKS}.")
        extension = writers.extension(format)
        own_templates = Path(templates) if templates else None
        marked: list[MarkedPaper] = []

        def documents() -> Iterator[tuple[str, Document]]:
            taken: set[str] = set()
            for script, questions, paper in _marked(record, submissions, Catalogue(topics)):
                marked.append(paper)
                if feedback and not script.is_blank:
                    name = f"{FEEDBACK}/{_stem(script, taken)}.{extension}"
                    yield name, pages.feedback(record, script, questions, paper)
                if progress:
                    progress(len(marked), len(submissions.scripts))
            yield f"report.{extension}", report(record, marked, notices)

        def files() -> Iterator[tuple[str, bytes]]:
            yield from writers.file_set(documents(), format, templates=own_templates)
            yield marks, csv_bytes(marks_rows(record, submissions, marked))

        write_folder(teacher, files(), manifest=MANIFEST)
    has_feedback = feedback and not all(paper.is_blank for paper in marked)
    return Marking(
        marked,
        notices,
        teacher / marks,
        teacher / f"report.{extension}",
        teacher / FEEDBACK if has_feedback else None,
    )


def _marked(
    record: Record, submissions: Submissions, catalogue: Catalogue
) -> Iterator[tuple[Script, list[Printed], MarkedPaper]]:
    """Each script with its questions and its marks. A paper is solved once, however many students sat it."""
    scripts = (script for script in submissions.scripts if not script.disputed)
    for paper, sharing in groupby(scripts, key=lambda script: script.paper):
        questions = [Printed(question, record, catalogue) for question in paper.questions]
        for script in sharing:
            yield script, questions, mark_script(script, questions, record.follow_through)


def _stem(script: Script, taken: set[str]) -> str:
    """A file name from the student's id and the paper's code, and from the row where that is needed."""
    stem = safe_name(f"{script.student} {script.paper.code}")
    while stem.casefold() in taken:
        stem += f"-row-{script.row}"
    taken.add(stem.casefold())
    return stem
