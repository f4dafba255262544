"""The folder that `sheet` writes and `mark` reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from byhand.exams.record import RECORD
from byhand.folders import held, recover
from byhand.folders.leftovers import rescue

MANIFEST = ".byhand-sheet.json"


@contextmanager
def exam_folder(folder: str | Path, *, create: bool = False) -> Iterator[None]:
    """Keep other runs out, and recover from a `sheet` or `mark` that was killed. Enter it before any read.

    Without `create`, a folder that is not there is left for `read_record` to report.
    """
    folder = Path(folder)
    if not (create or folder.is_dir()):
        yield
        return
    with held(folder):
        rescue(folder, RECORD, manifest=MANIFEST)
        recover((folder / RECORD).parent)
        yield
