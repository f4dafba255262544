"""The ways to read a file as rows of text: one for each separator, or for each sheet of a workbook."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from byhand.errors import InputError, excerpt
from byhand.inputs.text import decoded, detect_encoding, reading

Batch: TypeAlias = list[list[str]]

# Rows travel in batches, so that a long table can be counted with no Python run for each row.
_BATCH_ROWS = 256
_BLOCK_BYTES = 1 << 20
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    """`batches()` gives every row from the first, blank ones too. A sheet has no `separator`."""

    name: str
    separator: str
    batches: Callable[[], Iterator[Batch]]


def grids(path: str | Path, encoding: str | None) -> list[Grid]:
    """The contents decide the format, as many programs give the name .xls to plain text."""
    with reading(path) as stream:
        if not Path(path).is_file():
            raise InputError(f"{path} is not an ordinary file. Save the table as a file first.")
        start = stream.read(_BLOCK_BYTES)
        stream.seek(0)
        if start.startswith((_ZIP, _OLD_EXCEL)):
            from byhand.inputs.workbooks import sheet_rows, visible_sheets

            return [
                Grid(
                    f"{path}, sheet {excerpt(sheet.name)}", "", partial(sheet_rows, path, sheet, _BATCH_ROWS)
                )
                for sheet in visible_sheets(path, stream, zipped=start.startswith(_ZIP))
            ]
        if len(start) == _BLOCK_BYTES and b"\n" not in start and b"\r" not in start:
            raise InputError(f"{path} is not a table: its first row is longer than 1 MB.")
        encoding = encoding or detect_encoding(_telling_block(stream), path)
        stream.seek(0)
        with decoded(stream, encoding) as lines:
            declared = _SEPARATOR_LINE.fullmatch(lines.readline().lstrip("\ufeff"))
    separators = declared[1] if declared and declared[1] not in '" ' else _SEPARATORS
    return [
        Grid(str(path), separator, partial(_text_batches, path, encoding, separator))
        for separator in separators
    ]


def _telling_block(stream: BinaryIO) -> bytes:
    """The first block that is not plain ASCII, since a long table is never held whole."""
    while block := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
        if not block.isascii() or b"\0" in block:
            break
    return block


def _text_batches(path: str | Path, encoding: str, separator: str) -> Iterator[Batch]:
    with reading(path) as stream, decoded(stream, encoding) as lines:
        first = lines.readline().lstrip("\ufeff")
        opening = [] if _SEPARATOR_LINE.fullmatch(first) else [first]  # Excel does not count it as a row.
        # The added line comes out as a blank row, unless a quote left open swallows it.
        rows = csv.reader(chain(opening, lines, [""]), delimiter=separator, skipinitialspace=True)
        count, left_open = 0, False
        while True:
            batch: Batch = []
            try:
                batch.extend(islice(rows, _BATCH_ROWS))
            except csv.Error:
                yield batch
                raise InputError(
                    f"{path}, row {count + len(batch) + 1}: a cell is longer than "
                    f'{csv.field_size_limit():,} characters. Is a quote (") left open?'
                ) from None
            if not batch:
                break
            count, left_open = count + len(batch), bool(batch[-1])
            yield batch
    if left_open:
        raise InputError(f'{path}, row {count}: a quote (") is opened and never closed.')
