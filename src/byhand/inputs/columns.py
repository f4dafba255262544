"""Columns of data from a table: whole, or counted as they are read. No cell may be missing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path

from byhand.errors import InputError, excerpt
from byhand.inputs.tables import Row, SavedTable, looks_like_date

MOST_DISTINCT_ROWS = 20_000

_MISSING = frozenset(
    {"", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NAN", "null", "Null", "NULL"}
    | {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
)
_LOOK_AHEAD = 10_000
_SPACES = " \u00a0\u202f'’"
_COMMA_DECIMAL = re.compile(rf"[-+−]?(\d*|[1-9]\d{{0,2}}([.{_SPACES}]\d{{3}})+),\d+([eE][-+]?\d+)?\s?%?")
_COMMA_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINT_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")
_SPACE_GROUPED = re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{_SPACES}]\d{{3}})+(\.\d*)?")
_TO_POINT = str.maketrans(",", ".", f".{_SPACES}")


def read_columns(
    path: str | Path, headers: Sequence[str], *, limit: int, encoding: str | None = None
) -> list[list[str]]:
    """A list of cells for each header, of at most `limit` rows."""
    table = SavedTable(path, headers, encoding=encoding)
    rows = []
    for row in table:
        _require_filled(table, row)
        rows.append(row.cells)
        if len(rows) > limit:
            raise InputError(f"{table.name} has more than the limit of {limit:,} rows. Use fewer rows.")
    if not rows:
        raise _no_rows(table)
    columns = [list(column) for column in zip(*rows, strict=True)]
    others = {cell.strip() for raw in table.first_rows for cell in raw}
    if any(_COMMA_DECIMAL.fullmatch(cell) and not _COMMA_GROUPED.fullmatch(cell) for cell in others):
        # Beside decimal commas, a column in which every point has three digits after it may hold thousands.
        for header, column in zip(headers, columns, strict=True):
            pointed = [cell for cell in column if "." in cell]
            if pointed and all(map(_POINT_GROUPED.fullmatch, pointed)):
                raise _ambiguous(pointed[0], header)
    return columns


def count_rows(
    path: str | Path, headers: Sequence[str], *, encoding: str | None = None
) -> Counter[tuple[str, ...]]:
    """How often each combination of cells occurs under `headers`, in the order first seen."""
    table = SavedTable(path, headers, encoding=encoding)
    counts: Counter[tuple[str, ...]] = Counter()
    for distinct, row in enumerate(_first_sightings(table, counts), 1):
        _require_filled(table, row)
        if distinct > MOST_DISTINCT_ROWS:
            raise InputError(
                f"{table.name} has more than {MOST_DISTINCT_ROWS:,} different rows under "
                f"{' and '.join(map(excerpt, headers))}. Are these labels, or scores or ids?"
            )
    if not counts:
        raise _no_rows(table)
    return counts


def find_row(
    path: str | Path, headers: Sequence[str], cell: str, *, encoding: str | None = None
) -> int | None:
    """The number of the first row that holds `cell` under one of `headers`."""
    rows = _first_sightings(SavedTable(path, headers, encoding=encoding), Counter())
    return next((row.number for row in rows if cell in row.cells), None)


def with_decimal_points(cells: Sequence[str], header: str) -> list[str]:
    """A numeric column with `0,5` as `0.5` and `1,234.5` as `1234.5`. Cells that are no numbers stay.

    `1,234` is read as the rest of the column shows, and refused if that shows nothing.
    """
    decimal = {cell for cell in cells if _COMMA_DECIMAL.fullmatch(cell)}
    grouped = {cell for cell in cells if _COMMA_GROUPED.fullmatch(cell)}
    comma_is_decimal, comma_groups = bool(decimal - grouped), bool(grouped - decimal)
    has_points = any("." in cell for cell in cells if cell not in decimal)
    numbers = []
    for cell in cells:
        if looks_like_date(cell):
            raise InputError(
                f"Column {excerpt(header)} holds the date {excerpt(cell)}. A spreadsheet may have made it "
                "from a number: format the column as text and type it again."
            )
        either = cell in decimal and cell in grouped
        unsettled = comma_is_decimal == comma_groups or (comma_is_decimal and has_points)
        if (either and unsettled) or (comma_is_decimal and _POINT_GROUPED.fullmatch(cell)):
            raise _ambiguous(cell, header)
        if (cell in grouped and comma_groups) or _SPACE_GROUPED.fullmatch(cell):
            numbers.append(re.sub(f"[,{_SPACES}]", "", cell))
        else:
            numbers.append(cell.translate(_TO_POINT) if cell in decimal else cell)
    return numbers


def _first_sightings(table: SavedTable, counts: Counter[tuple[str, ...]]) -> Iterator[Row]:
    """Each row whose wanted cells are written in a new way. At the end, `counts` has counted all the rows.

    A batch of rows that were all seen before, which is nearly every batch, is counted in C.
    """
    # Cells past the header are part of the key, so that a filled one is a new sight.
    key_of = itemgetter(*table.positions, *range(table.header_width, table.width))
    cleaned: dict[object, tuple[str, ...]] = {}
    known: set[object] = set()
    tally: Counter[object] = Counter()
    for first, batch in table.batches():
        filled = list(filter(None, batch))
        if set(map(len, filled)) == {table.width} and known.issuperset(keys := list(map(key_of, filled))):
            tally.update(keys)
            continue
        for number, raw in enumerate(batch, first):
            key = key_of(raw) if len(raw) == table.width else None
            if key not in known:
                cells = table.cells(number, raw)
                if cells is None:
                    continue
                key = (cells,) if key is None else key
                if key not in known:
                    known.add(key)
                    cleaned[key] = cells
                    yield Row(number, cells)
            tally[key] += 1
    for key, count in tally.items():
        counts[cleaned[key]] += count


def _require_filled(table: SavedTable, row: Row) -> None:
    if _MISSING.isdisjoint(row.cells):
        return
    position, cell = next((position, cell) for position, cell in enumerate(row.cells) if cell in _MISSING)
    column = excerpt(table.columns[position])
    longer = next((name for name, other in zip(table.columns, row.cells, strict=True) if other), None)
    if not cell and longer is not None and _ends_at(table, row.number, position):
        raise InputError(
            f"{table.name}: the columns are of unequal length. From row {row.number}, column {column} is "
            f"empty and {excerpt(longer)} is not. Fill in what is missing, or remove those rows."
        )
    found = f" (it holds {excerpt(cell)})" if cell else ""
    raise InputError(
        f"{table.name}, row {row.number}: the cell in column {column} is missing{found}. "
        "Fill it in, or remove the row."
    )


def _ends_at(table: SavedTable, number: int, position: int) -> bool:
    """Whether a column is empty from row `number` to an end that is near."""
    rest = (
        table.cells(later, raw)
        for first, batch in table.batches()
        if first + len(batch) > number
        for later, raw in enumerate(batch, first)
        if later > number
    )
    ahead = list(islice(rest, _LOOK_AHEAD))
    return len(ahead) < _LOOK_AHEAD and not any(cells[position] for cells in ahead if cells)


def _ambiguous(cell: str, header: str) -> InputError:
    return InputError(
        f"In column {excerpt(header)}, {excerpt(cell)} could be a decimal or {re.sub('[.,]', '', cell)}. "
        "Write all decimals with a point, and nothing between thousands."
    )


def _no_rows(table: SavedTable) -> InputError:
    return InputError(f"{table.name} has no rows below its header.")
