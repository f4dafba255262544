"""`mark`."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from msgspec import Struct, structs

from byhand import writers
from byhand.api.exam_folder import exam_folder
from byhand.catalogue import Catalogue, TopicPaths
from byhand.documents.blocks import Document
from byhand.errors import InputError
from byhand.exams.cells import csv_bytes
from byhand.exams.record import RECORD
from byhand.exams.record_file import read_record
from byhand.files import safe_name
from byhand.folders import edited, write_folder
from byhand.marking.adjustments import ADJUSTMENTS, read_adjustments
from byhand.marking.feedback import feedback as feedback_page
from byhand.marking.other_papers import belonging
from byhand.marking.papers import MarkedPaper, Marker
from byhand.marking.report import marks_rows, report
from byhand.marking.scripts import Script, Submissions, read_scripts

MANIFEST = ".byhand-mark.json"
MARKS, NEW_MARKS = "marks.csv", "marks-new.csv"
FEEDBACK = "feedback"
_EDITED = (
    f"{MARKS} has been edited, so it stays as it is. These marks are in {NEW_MARKS}. "
    f"Changes that are made in {ADJUSTMENTS} reach the report and the feedback too."
)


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
    The marker's own decisions are read from `adjustments.csv` there, if it exists.
    """
    format, teacher = writers.format_for(format, None), Path(folder, RECORD).parent
    if Path(answers).resolve() in ((teacher / name).resolve() for name in (MARKS, NEW_MARKS)):
        raise InputError(
            f"{answers} holds marks, not answers. Fill in {teacher / 'answers.csv'} and name that."
        )
    extension, own_templates = writers.extension(format), Path(templates) if templates else None
    with exam_folder(folder):
        record = read_record(folder)
        submissions = read_scripts(answers, record, encoding)
        adjustments, unused = read_adjustments(teacher, submissions, encoding)
        marker = Marker(record, Catalogue(topics))
        marks = NEW_MARKS if edited(teacher, MARKS, manifest=MANIFEST) else MARKS
        marked: list[MarkedPaper] = []
        notices: list[str] = []
        pages: dict[int, str] = {}

        def documents() -> Iterator[tuple[str, Document]]:
            taken: set[str] = set()
            for script in _completed(submissions, marker):
                marked.append(paper := marker.marked(script, adjustments.get(script.row, {})))
                if feedback and not paper.is_blank:
                    pages[script.row] = f"{FEEDBACK}/{_stem(script, taken)}.{extension}"
                    yield pages[script.row], feedback_page(record, script.paper, paper)
                if progress:
                    progress(len(marked), len(submissions.scripts))
            notices.extend((*marker.notices(), *belonging(record, submissions, marked), *submissions.notices))
            notices.extend((*unused, *[_EDITED] * (marks != MARKS)))
            yield f"report.{extension}", report(record, marked, notices, pages)

        def files() -> Iterator[tuple[str, bytes]]:
            yield from writers.file_set(documents(), format, templates=own_templates)
            yield marks, csv_bytes(marks_rows(record, submissions, marked, pages))

        write_folder(teacher, files(), manifest=MANIFEST)
    return Marking(
        marked,
        notices,
        teacher / marks,
        teacher / f"report.{extension}",
        teacher / FEEDBACK if pages else None,
    )


def _completed(submissions: Submissions, marker: Marker) -> Iterator[Script]:
    """The scripts to mark. A paper is completed once, however many students sat it."""
    scripts = (script for script in submissions.scripts if not script.disputed)
    for _, sharing in groupby(scripts, key=lambda script: script.paper.code):
        first, *others = sharing
        paper = marker.completed(first.paper)
        yield from (structs.replace(script, paper=paper) for script in (first, *others))


def _stem(script: Script, taken: set[str]) -> str:
    """A file name from the student's id and the paper's code, and from the row where that is needed."""
    stem = safe_name(f"{script.student} {script.paper.code}")
    while stem.casefold() in taken:
        stem += f"-row-{script.row}"
    taken.add(stem.casefold())
    return stem
