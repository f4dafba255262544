"""Names the numbers in the tables and matrices of a problem's givens, so that each can be highlighted."""

from copy import deepcopy

from msgspec import structs

from byhand.checking.solution import Solution
from byhand.documents import values
from byhand.documents.blocks import Block, Equation, Table
from byhand.inputs.kinds import Data
from byhand.maths.expression import named_leaves
from byhand.prose import Math, prose, text_of
from byhand.trace.steps import Given
from byhand.trace.topic import Exhibit, Givens


def _as_spans(solution: Solution) -> Givens:
    """The givens, with a span that has its key in place of each number that the working uses."""
    exprs = (step.expr for step in solution.trace.work.steps if step.expr is not None)
    used = {leaf.key: leaf for expr in exprs for leaf in named_leaves(expr) if isinstance(leaf, Given)}
    spans = deepcopy(solution.problem.given)
    for key, given in used.items():
        holder: Data = spans
        *path, last = (given.name, *given.place)
        for index in path:
            holder = holder[index]
        holder[last] = Math(values.number(given.value, solution.style), key)
    return spans


def _reading(table: Table) -> list[list[str]]:
    return [[text_of(text) for text in (table.caption, *table.header)]] + [
        [text_of(cell.text) for cell in row] for row in table.rows
    ]


def _exhibits(solution: Solution, spans: Givens) -> list[Table]:
    """A topic's own tables, laid out from spans. Most topics only arrange their numbers, so this works."""
    display = solution.topic.display
    try:
        return [
            values.table(prose(exhibit.caption), exhibit.header, exhibit.rows, solution.style)
            for exhibit in (display(spans | solution.problem.conventions) if display else ())
            if isinstance(exhibit, Exhibit)
        ]
    except (AttributeError, LookupError, TypeError, ValueError):  # this one calculates with them
        return []


def named(blocks: list[Block], solution: Solution) -> list[Block]:
    """The Given section with keys in its cells. A table is replaced only by one that reads the same."""
    spans = _as_spans(solution)
    tables = _exhibits(solution, spans)

    def with_keys(block: Block) -> Block:
        if isinstance(block, Equation) and block.key in spans:
            rows = spans[block.key]
            cells = tuple(tuple(item.key if isinstance(item, Math) else None for item in row) for row in rows)
            return structs.replace(block, cells=cells)
        if isinstance(block, Table):
            alike = [table for table in tables if _reading(table) == _reading(block)]
            return tables.pop(tables.index(alike[0])) if alike else block
        return block

    return list(map(with_keys, blocks))
