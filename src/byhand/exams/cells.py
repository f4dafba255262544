"""The cells of the CSV files that a teacher opens in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def is_number(text: str) -> bool:
    """Whether a cell holds a plain or scientific decimal."""
    return _NUMBER.fullmatch(text) is not None


def safe_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. A number stays plain."""
    is_formula = text.lstrip()[:1] in _FORMULA_SIGNS or text[:1] in tuple("\t\r\n")
    return f"'{text}" if is_formula and not is_number(text) else text


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell[:1] == "'" and cell[1:2] in _FORMULA_SIGNS else cell


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """A table of safe cells, with the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([safe_cell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if not text.getvalue().isascii() else "utf-8")
