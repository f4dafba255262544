"""The sheets of xlsx, xls and ods workbooks, as rows of text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from byhand.errors import InputError

MOST_WORKBOOK_BYTES = 300_000_000
MOST_SHEET_CELLS = 20_000_000

_DECLARED_END = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*><[^/]')


def visible_sheets(path: str | Path, stream: BinaryIO, *, zipped: bool) -> list[CalamineSheet]:
    """The sheets that a user can see, and that hold anything."""
    with _workbook_errors(path):
        _limit_bytes(path, Path(path).stat().st_size)
        if zipped:
            _limit_archive(path, ZipFile(stream))
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = [
                workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                for about in workbook.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            ]
    for sheet in sheets:
        _limit_cells(path, sheet.height, sheet.width)
    return [sheet for sheet in sheets if sheet.start is not None]


def sheet_rows(path: str | Path, sheet: CalamineSheet, batch_rows: int) -> Iterator[list[list[str]]]:
    """Every row from the sheet's first, in batches."""
    rows: Iterator[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    while True:
        with _workbook_errors(path):
            batch = [[_as_text(cell) for cell in row] for row in islice(rows, batch_rows)]
        if not batch:
            return
        yield batch


def _limit_archive(path: str | Path, archive: ZipFile) -> None:
    """calamine holds a sheet as a full rectangle, so one distant cell in a small file can exhaust memory."""
    _limit_bytes(path, sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as part:
                rows, columns = _span(_DECLARED_END, part.read(4096))
            # The declared end also counts cells that are only formatted.
            if rows * columns > MOST_SHEET_CELLS:
                _limit_cells(path, *_span(_FILLED_CELL, archive.read(name)))


def _span(reference: re.Pattern[bytes], xml: bytes) -> tuple[int, int]:
    """The last row and column among the cell references in `xml`."""
    rows = columns = 0
    for cell in reference.finditer(xml):
        column = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(cell[1])))
        rows, columns = max(rows, int(cell[2])), max(columns, column)
    return rows, columns


def _limit_bytes(path: str | Path, size: int) -> None:
    if size > MOST_WORKBOOK_BYTES:
        raise InputError(f"{path} holds more than {MOST_WORKBOOK_BYTES // 10**6} MB. Save the table as CSV.")


def _limit_cells(path: str | Path, rows: int, columns: int) -> None:
    if rows * columns > MOST_SHEET_CELLS:
        raise InputError(
            f"A sheet of {path} spans {rows:,} rows by {columns:,} columns, over the limit of "
            f"{MOST_SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
        )


def _as_text(cell: object) -> str:
    """A cell as a spreadsheet holds it: 15 significant figures, dates in ISO form, errors by name."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(getattr(cell, "value", cell))


@contextmanager
def _workbook_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"Cannot read {path} as a workbook: it is damaged, has a password, or is another kind of file. "
            "Save the table again as xlsx or CSV."
        ) from error
