"""`sheet`."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from itertools import count as counting
from pathlib import Path

from msgspec import Struct

from byhand import writers
from byhand.api.exam_folder import MANIFEST, exam_folder
from byhand.catalogue import Catalogue, TopicPaths
from byhand.errors import InputError
from byhand.exams.build import ANSWERS, exam_files
from byhand.exams.file import changed
from byhand.exams.record import EARLIER, EDITIONS, RECORD, Record
from byhand.exams.record_file import read_record
from byhand.exams.sitting import Sitting
from byhand.exams.source import ExamSource, class_of, exam_from
from byhand.folders import edited, is_vacant, write_folder
from byhand.folders.manifests import read_manifest


class Sheet(Struct, frozen=True):
    """What `sheet` wrote in `folder`. `notices` are for the teacher to read."""

    folder: Path
    record: Record
    notices: list[str]


def _is_built(folder: Path) -> bool:
    return any((folder / name).exists() for name in (MANIFEST, RECORD))


def _earlier(folder: Path, force: bool) -> Record | None:
    """The record of the last build. Papers without one are replaced only by force."""
    if (folder / RECORD).exists():
        return read_record(folder)
    if _is_built(folder) and not force:
        raise InputError(
            f"{folder} holds papers, but their record {RECORD} is missing. Restore it, choose another "
            "folder with -o, or add --force to replace them."
        )
    return None


def _lost_edition(folder: Path) -> str | None:
    """The letter of the papers in a folder whose record is missing."""
    if not _is_built(folder) or (folder / RECORD).exists():
        return None
    codes = (re.match(rf"students/([{EDITIONS}])\d", name) for name in read_manifest(folder, MANIFEST))
    return next((code[1] for code in codes if code), EDITIONS[0])


def _earlier_records(folder: Path, old: Record | None, edition: str) -> Iterator[tuple[str, bytes]]:
    """The record of each edition that has been replaced. Its papers may still have to be marked."""
    written = [name for name in read_manifest(folder, MANIFEST) if name.startswith(EARLIER)]
    sources = {name: folder / name for name in written if (folder / name).is_file()}
    if old and old.edition != edition:
        sources[f"{EARLIER}/exam-{old.edition}-{old.code}.json"] = folder / RECORD
    return ((name, path.read_bytes()) for name, path in sources.items())


def sheet(
    source: ExamSource,
    /,
    output: str | Path | None = None,
    *,
    format: str = "pdf",
    given: Mapping[str, object] | None = None,
    count: int | None = None,
    difficulty: str | None = None,
    style: str | None = None,
    title: str | None = None,
    variants: int | None = None,
    roster: str | Path | None = None,
    seed: int | None = None,
    back: str | None = None,
    formula_sheet: bool | None = None,
    paper_size: str | None = None,
    places: int | None = None,
    step_places: int | None = None,
    fractions: bool | None = None,
    decimal_comma: bool | None = None,
    force: bool = False,
    jobs: int = 1,
    encoding: str | None = None,
    topics: TopicPaths = (),
    templates: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Sheet:
    """Write papers, solutions and a key from an exam file, or a practice sheet from topics.

    `given`, `count`, `difficulty` and `style` are for topics. The other settings replace an exam file's.
    `back` is "answers" or "solutions", to print them at the back of each paper.
    """
    format, catalogue = writers.format_for(format, None), Catalogue(topics)
    exam, path = exam_from(
        source, catalogue, encoding, given=given or None, count=count, difficulty=difficulty, style=style
    )
    exam = changed(
        exam,
        {"title": title, "variants": variants, "roster": roster and str(roster), "seed": seed, "back": back}
        | {"formula_sheet": formula_sheet, "paper_size": paper_size, "places": places}
        | {"step_places": step_places, "fractions": fractions, "decimal_comma": decimal_comma},
    )
    students = class_of(exam, 1, encoding)
    folder = Path(output or (path.stem if path else "practice"))
    with exam_folder(folder, create=True):
        old = _earlier(folder, force) if path else None
        if not path and _is_built(folder):
            folder = next(beside for n in counting(2) if is_vacant(beside := folder / f"sheet-{n}"))
        sitting = Sitting(exam, students, catalogue, old, force, _lost_edition(folder))
        files = chain(
            exam_files(sitting, format, Path(templates) if templates else None, jobs, progress),
            _earlier_records(folder, old, sitting.edition),
        )
        write_folder(folder, files, manifest=MANIFEST, keep=[ANSWERS], known=[RECORD] if old else [])
    notices = sitting.notices()
    if path and exam.back != "nothing":
        notices.append(f"These papers have the {exam.back} at the back, so they are for practice only.")
    if edited(folder, ANSWERS, manifest=MANIFEST):
        notices.append(
            f"{ANSWERS} has been filled in, so it stays as it is. key.csv has today's rows and columns."
        )
    return Sheet(folder, sitting.record(), notices)
