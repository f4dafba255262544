"""A problem's inputs from the user's files."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from byhand.errors import InputError, excerpt
from byhand.inputs import kinds
from byhand.inputs.columns import count_rows, find_row, read_columns, with_decimal_points
from byhand.inputs.graphs import ByName, Edges
from byhand.inputs.structured import read_structured
from byhand.inputs.tables import header_key, read_headers
from byhand.inputs.values import StrayLabel, identity, read_label
from byhand.trace.problem import LONG_TABLE, PAIR, input_name, pose, read_inputs, tallied
from byhand.trace.topic import Topic

MOST_ROWS = 2000
_OF_SEVERAL_COLUMNS = (kinds.Matrix, kinds.Columns, kinds.WordCounts, Edges, ByName)


def examples_in(path: str | Path, topic: Topic, encoding: str | None) -> list[dict[str, object]]:
    """The inputs in a JSON or TOML file: one problem, a list under `examples`, or a saved solution."""
    content = read_structured(path, encoding)
    if "schema" in content and "steps" in content:
        if content.get("topic") != topic.id:
            raise InputError(
                f"{path} holds a solution of {excerpt(content.get('topic'))}, not of {topic.id}."
            )
        saved = [content.get("given"), content.get("conventions")]
        return [{name: value for part in saved if isinstance(part, dict) for name, value in part.items()}]
    examples = content.pop("examples", None) or content.pop("example", None) or [{}]
    if not isinstance(examples, list) or not all(isinstance(example, dict) for example in examples):
        raise InputError(f"{path}: examples must be a list, with the inputs of one example in each entry.")
    return [content | example for example in examples]


def _headers(
    topic: Topic, path: Path, columns: Mapping[str, str], typed: set[str], encoding: str | None
) -> dict[str, list[str]]:
    """The columns that each input comes from."""
    named = {input_name(topic, name): header for name, header in columns.items()}
    if conflict := next((name for name in named if name in typed or name not in topic.inputs), None):
        raise InputError(f"{conflict} cannot come from a column: it is given already, or is a convention.")
    several = [name for name in named if isinstance(topic.inputs[name], _OF_SEVERAL_COLUMNS)]
    split = {name: [header.strip() for header in named[name].split(",")] for name in several}
    hints = [hint for name, header in named.items() for hint in split.get(name, [header])]
    present = read_headers(path, [*hints, *topic.inputs], encoding=encoding)
    keys = set(map(header_key, present))
    headers = {}
    for name, kind in topic.inputs.items():
        if name in named:
            is_list = name in split and header_key(named[name]) not in keys
            headers[name] = split[name] if is_list else [named[name]]
        elif name not in typed and isinstance(kind, kinds.Columns | Edges):
            headers[name] = present
        elif name not in typed and header_key(name) in keys:
            headers[name] = [name]
    lists = [
        name
        for name, kind in topic.inputs.items()
        if isinstance(kind, kinds.Labels | kinds.Vector | kinds.Texts)
    ]
    pair = [name for name in PAIR if name in topic.inputs]
    lacking = [name for name in pair if name not in headers and name not in typed]
    if not headers or (0 < len(lacking) < len(pair)):
        raise InputError(
            f"{path} has the columns {', '.join(map(excerpt, present[:20]))}. Say which holds each input, "
            f"as in: --column {(lacking or lists or list(topic.inputs))[0]}=HEADER"
        )
    return headers


def _input(name: str, kind: kinds.Input, columns: dict[str, list[str]]) -> object:
    if isinstance(kind, kinds.Columns):
        return columns
    if isinstance(kind, kinds.WordCounts | ByName):
        if len(columns) != 2:
            raise InputError(f"{name} takes two columns, as in: --column {name}=word,count")
        return list(zip(*columns.values(), strict=True))
    if isinstance(kind, kinds.Number):
        columns = {header: with_decimal_points(cells, header) for header, cells in columns.items()}
    if isinstance(kind, kinds.Matrix | Edges):
        return list(zip(*columns.values(), strict=True))
    (cells,) = columns.values()
    if isinstance(kind, kinds.Vector | kinds.Labels | kinds.Texts):
        return cells
    if len(set(cells)) > 1:
        raise InputError(f"{name} is a single value, but its column holds {len(set(cells))} different ones.")
    return cells[0]


def _with_row(
    error: StrayLabel, path: Path, headers: list[str], cells: Iterable[str], encoding: str | None
) -> StrayLabel:
    """The error, with the first row of the table that holds its label, if any does."""
    cell = next((cell for cell in cells if identity(read_label(cell)) == identity(error.label)), None)
    if cell is None:
        return error
    return error.at(f"{path}, row {find_row(path, headers, cell, encoding=encoding)}")


def _counted(
    topic: Topic, path: Path, headers: list[str], typed: Mapping[str, object], encoding: str | None
) -> dict[str, object] | None:
    """The inputs with counts for the two columns of labels, unless the table is short enough to show."""
    counts = count_rows(path, headers, encoding=encoding)
    given, conventions = read_inputs(topic, typed)
    pairs = (
        ((read_label(true), read_label(predicted)), count) for (true, predicted), count in counts.items()
    )
    try:
        reduced = tallied(topic, pairs, given | conventions)
    except StrayLabel as error:
        raise _with_row(error, path, headers, chain(*counts), encoding) from None
    return reduced if counts.total() > LONG_TABLE else None


def with_table(
    topic: Topic, path: Path, columns: Mapping[str, str], typed: Mapping[str, object], encoding: str | None
) -> dict[str, object]:
    """The typed inputs, and those in a table. `columns` maps inputs to headers where their names differ."""
    headers = _headers(topic, path, columns, {input_name(topic, name) for name in typed}, encoding)
    pair = [headers[name][0] for name in PAIR if name in headers]
    if topic.tally and len(pair) == len(PAIR) and (counted := _counted(topic, path, pair, typed, encoding)):
        return counted
    wanted = list(dict.fromkeys(header for names in headers.values() for header in names))
    cells = dict(zip(wanted, read_columns(path, wanted, limit=MOST_ROWS, encoding=encoding), strict=True))
    inputs = dict(typed) | {
        name: _input(name, topic.inputs[name], {header: cells[header] for header in names})
        for name, names in headers.items()
    }
    if labelled := [headers[name][0] for name in headers if isinstance(topic.inputs[name], kinds.Labels)]:
        try:
            pose(topic, inputs)  # only here is a stray label's row known
        except StrayLabel as error:
            labels = (cell for header in labelled for cell in cells[header])
            raise _with_row(error, path, labelled, labels, encoding) from None
    return inputs
