"""The files of an exam, made one paper at a time."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from byhand import writers
from byhand.documents.blocks import Document
from byhand.exams import teacher
from byhand.exams.paper import paper_document, working_space
from byhand.exams.record import RECORD, Paper, Record
from byhand.exams.record_file import encode_record
from byhand.exams.sitting import Sitting
from byhand.files import safe_name
from byhand.workers import in_order
from byhand.writers.binding import Binder

ANSWERS = "teacher/answers.csv"
KEY_CELLS, KEY_ROWS = 1000, 32  # a PDF key is set in parts of this size, to bound Typst's memory


def _stem(paper: Paper) -> str:
    return f"{paper.code}-{safe_name(paper.student)}" if paper.student else paper.code


def _documents(sitting: Sitting, extension: str) -> Iterator[list[tuple[str, Document]]]:
    """Each paper and its solutions, with their paths."""
    exam, has_pages = sitting.exam, extension not in ("md", "txt")
    spaces: list[float] = []
    for paper in sitting.papers():
        # Every paper has the first one's working space, so that its size tells nothing.
        spaces = spaces or list(map(working_space, paper.questions))
        back, name = teacher.back_pages(exam, paper.questions), f"{_stem(paper)}.{extension}"
        yield [
            (f"students/{name}", paper_document(exam, paper, sitting.code, spaces, back, has_pages)),
            (f"teacher/solutions/{name}", teacher.solutions_document(exam, paper, sitting.code)),
        ]


def _written(documents: list[tuple[str, Document]], format: str, templates: Path | None) -> dict[str, bytes]:
    """Documents as files, with their figures. The first document is the first file."""
    written: dict[str, bytes] = {}
    for path, document in documents:
        folder, _, name = path.rpartition("/")
        files = writers.files(document, format, name, templates=templates)
        written |= {f"{folder}/{name}": content for name, content in files.items()}
    return written


def _key(sitting: Sitting, record: Record, format: str, templates: Path | None) -> bytes:
    rows = max(KEY_ROWS, KEY_CELLS // len(record.columns())) if format == "pdf" else len(record.papers)
    starts = range(0, len(record.papers), rows)
    parts = [
        teacher.key_document(sitting.exam, record.papers[start : start + rows], record.code)
        for start in starts
    ]
    contents = (writers.files(part, format, "key", templates=templates)["key"] for part in parts)
    if len(parts) == 1:
        return next(contents)
    binder = Binder(parts[0].title, whole_leaves=False)
    for content in contents:
        binder.add(content)
    return binder.bound()


def exam_files(
    sitting: Sitting,
    format: str,
    templates: Path | None,
    jobs: int,
    progress: Callable[[int, int], None] | None,
) -> Iterator[tuple[str, bytes]]:
    """Every file, by its path in the exam's folder."""
    extension = writers.extension(format)
    write = partial(_written, format=format, templates=templates)
    all_papers = Binder(sitting.exam.title, whole_leaves=True)
    with closing(in_order(write, _documents(sitting, extension), jobs)) as results:
        for done, files in enumerate(results, 1):
            yield from files.items()
            if format == "pdf":
                all_papers.add(next(iter(files.values())))
            if progress:
                progress(done, len(sitting.students))
    if format == "pdf":
        yield "students/all.pdf", all_papers.bound()
    record = sitting.record()
    yield f"teacher/key.{extension}", _key(sitting, record, format, templates)
    yield "teacher/key.csv", teacher.answer_table(record, filled=True)
    yield ANSWERS, teacher.answer_table(record, filled=False)
    yield RECORD, encode_record(record)
