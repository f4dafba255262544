"""Tables as people save them: finding the header, and reading the named columns below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from byhand.errors import InputError, excerpt, unknown
from byhand.inputs.grids import Batch, Grid, grids

_HEADER_WITHIN = 60
_INVISIBLE = "\0\ufeff\u200b"
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}})(?:[ T]\d\d?:[\d:.]+)?"
    rf"|\d\d?\.?[- ]{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}|(?:\d+ days?, )?\d+:\d\d:[\d.]+",
    re.IGNORECASE,
)


class Row(NamedTuple):
    """`number` is the row's number in a spreadsheet. `cells` follow `Table.columns`; an empty one is ""."""

    number: int
    cells: tuple[str, ...]


class _Header(NamedTuple):
    """A row that may be the header. Of all such rows, the one with the highest `merit` is."""

    merit: tuple[int, ...]
    grid: Grid
    number: int
    cells: list[str]
    below: Batch


class SavedTable:
    """A CSV, TSV, xlsx, xls or ods table. Iterating streams its rows, leaving out blank ones.

    The header is the row, on any visible sheet, with the most of the `required` and `optional` names, in any
    letter case. `columns` lists those that it has, as the caller spelt them. `headers` lists all its names as
    the file spells them, and `first_rows` holds its first few rows whole.
    """

    def __init__(
        self,
        path: str | Path,
        required: Sequence[str] = (),
        optional: Sequence[str] = (),
        *,
        encoding: str | None = None,
    ) -> None:
        header = _find_header(path, required, optional, encoding)
        self._header = header
        self.name = header.grid.name
        self.headers = tuple(filter(None, header.cells))
        found = _match(header, required, optional)
        self.columns = tuple(name for name, _ in found)
        self.positions = tuple(position for _, position in found)
        self.first_rows = header.below
        self.header_width = len(header.cells)
        # Some programs end every row but the header with a separator.
        lengths = {len(row) for row in header.below if _extent(row)}
        self.width = max(self.header_width, *lengths) if len(lengths) == 1 else self.header_width

    def __iter__(self) -> Iterator[Row]:
        for first, batch in self.batches():
            for number, raw in enumerate(batch, first):
                if (cells := self.cells(number, raw)) is not None:
                    yield Row(number, cells)

    def batches(self) -> Iterator[tuple[int, Batch]]:
        """The unchecked rows below the header in batches, each with the number of its first row."""
        first = 1
        for batch in self._header.grid.batches():
            above = max(0, self._header.number + 1 - first)
            yield first + above, batch[above:]
            first += len(batch)

    def cells(self, number: int, raw: list[str]) -> tuple[str, ...] | None:
        """The wanted cells of an unchecked row, or None if the row holds no data."""
        row = [_clean(cell) for cell in raw]
        if not any(row) or self._repeats_header(row):
            return None
        if len(row) > self.header_width and self._has_spilt(row):
            mend = "A cell that holds the separator needs quotes around it."
            if self._header.grid.separator == ",":
                mend = 'Write decimals with a point, or put quotes around a cell with a comma: "0,75".'
            raise InputError(
                f"{self.name}, row {number}: {len(row)} cells, but the header has {self.header_width}. {mend}"
            )
        return tuple([row[position] if position < len(row) else "" for position in self.positions])

    def _repeats_header(self, row: list[str]) -> bool:
        """As where files were joined. Under short names, such as A and B or 0 and 1, the row may be data."""
        return row == self._header.cells and len(self.headers) > 1 and max(map(len, self.headers)) > 3

    def _has_spilt(self, row: list[str]) -> bool:
        """Whether a long row has a cell too many. `0,75,` may be 0.75 and an empty cell."""
        if any(row[self.header_width :]):
            return True
        split_number = any(whole[-1:].isdigit() and part.isdigit() for whole, part in pairwise(row))
        return len(row) > self.width and self._header.grid.separator == "," and split_number


def read_headers(path: str | Path, likely: Sequence[str] = (), *, encoding: str | None = None) -> list[str]:
    """The names of a table's columns. `likely` names help to find the header; none of them need be there."""
    return list(filter(None, _find_header(path, (), likely, encoding).cells))


def header_key(name: str) -> str:
    """What is compared of a header: `Y True`, `y-true` and NumPy's `# y_true` are all `y_true`."""
    folded = unicodedata.normalize("NFKC", name).casefold().removeprefix("# ")
    return "_".join(folded.replace("-", " ").replace("_", " ").split()) or folded


def looks_like_date(cell: str) -> bool:
    """Whether a cell is a date or time, as a spreadsheet makes of a typed 3/4, in a workbook or its CSV."""
    return len(cell) < 40 and DATE.fullmatch(cell) is not None


def _clean(cell: str) -> str:
    cell = cell.strip().strip(_INVISIBLE).strip()
    # Exports write ="0071" so that a spreadsheet keeps the zeros.
    return quoted[1] if cell[:1] == "=" and (quoted := _TEXT_FORMULA.fullmatch(cell)) else cell


def _extent(row: list[str]) -> int:
    """The position of the last filled cell."""
    return next((position for position in range(len(row), 0, -1) if row[position - 1].strip()), 0)


def _find_header(
    path: str | Path, required: Sequence[str], optional: Sequence[str], encoding: str | None
) -> _Header:
    needed, welcome = set(map(header_key, required)), set(map(header_key, optional))
    best = [header for grid in grids(path, encoding) if (header := _best_header(grid, needed, welcome))]
    if not best:
        raise InputError(f"{path} is empty. A table needs a row that names its columns, and rows below it.")
    header = max(best, key=lambda header: header.merit)
    if needed and header.merit[0] == len(needed) and not header.grid.separator:
        for other in best:
            if other is not header and other.merit[:3] == header.merit[:3]:
                raise InputError(
                    f"{header.grid.name} and {other.grid.name.removeprefix(f'{path}, ')} both have these "
                    "columns. Hide or remove the sheet that is not wanted."
                )
    return header


def _best_header(grid: Grid, needed: set[str], welcome: set[str]) -> _Header | None:
    """The row with the most wanted names, and failing that, the first that has a header's shape."""
    rows = (row for batch in islice(grid.batches(), 1) for row in batch)
    head = [(number, row) for number, row in enumerate(rows, 1) if _extent(row)][:_HEADER_WITHIN]
    extents = Counter(_extent(row) for _, row in head)
    usual = max(extents, key=lambda extent: (extents[extent], extent), default=0)
    headers = []
    for index, (number, row) in enumerate(head):
        cells = [_clean(cell) for cell in row]
        keys = {header_key(cell) for cell in cells if cell}
        has_words = any(char.isalpha() for key in keys for char in key)
        spans_table = _extent(row) >= usual and (usual == 1 or len(keys) > 1)
        below = [row for _, row in head[index + 1 :]]
        named = len(keys & needed), len(keys & welcome)
        merit = (*named, bool(below), has_words, spans_table, usual > 1, -index, len(head))
        headers.append(_Header(merit, grid, number, cells, below))
    return max(headers, key=lambda header: header.merit, default=None)


def _match(header: _Header, required: Sequence[str], optional: Sequence[str]) -> list[tuple[str, int]]:
    """Each wanted name that the header has, with its position."""
    where = f"{header.grid.name}, row {header.number}"
    by_key: dict[str, list[int]] = {}
    for position, cell in enumerate(header.cells):
        if cell:
            by_key.setdefault(header_key(cell), []).append(position)
    wanted = {header_key(name) for name in (*required, *optional)}
    spare = {key: header.cells[positions[0]] for key, positions in by_key.items() if key not in wanted}
    found = []
    for name in (*required, *optional):
        positions = by_key.get(header_key(name), [])
        positions = [position for position in positions if header.cells[position] == name] or positions
        if len(positions) > 1:
            raise InputError(f"{where}: {len(positions)} columns are named {excerpt(name)}. Rename one.")
        if positions:
            found.append((name, positions[0]))
        elif name in required:
            names = [cell[:40] for cell in spare.values() or filter(None, header.cells)]
            raise InputError(f"{where}: {unknown('column', name, names)}")
        elif slip := next((cell for key, cell in spare.items() if _misspells(key, header_key(name))), None):
            raise InputError(f"{where}: {unknown('column', slip, [name])}")
    return found


def _misspells(written: str, name: str) -> bool:
    """Other digits make another name: 2.recall is no slip for 1.recall."""
    if abs(len(written) - len(name)) > 2 or re.findall(r"\d+", written) != re.findall(r"\d+", name):
        return False
    return sorted(written) == sorted(name) or SequenceMatcher(None, written, name).ratio() > 0.8
