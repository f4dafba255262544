"""The working of a solution, as a teacher would put it on the board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from byhand.checking.lines import Line
from byhand.checking.solution import Solution
from byhand.documents import values
from byhand.documents.blocks import Block, Equation, Heading, Paragraph, Picture
from byhand.documents.question import TALLEST_MATRIX, WIDEST_MATRIX
from byhand.prose import Math, listed
from byhand.trace.steps import Entry, FigureEntry, MatrixEntry, Remark, Section, Shown, Step, TableEntry

SHOWN_IN_FULL = 2  # of a family of tabulated steps
SMALL_FAMILY = 4  # so few are all shown
LONGEST_TABLE = 100  # rows; of a longer one, only the two ends are shown
FIRST_ROWS, LAST_ROWS = 12, 3
LONGEST_FORMULA = 12  # leaves; a longer one only repeats its substitution
_MORE_DIGITS = Paragraph(("An earlier value is used with more digits wherever the last place needs them.",))


class WrittenStage(Struct, frozen=True):
    """One numbered, titled stage of the working. `steps` are the ones written out in `blocks`."""

    title: str
    blocks: list[Block]
    steps: list[Step]


def _keys(value: Shown) -> Iterator[str | None]:
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _keys(item)
    else:
        yield values.key_of(value)


def _left_to_tables(entries: Sequence[Entry], steps: Sequence[Step]) -> set[str]:
    """The keys of the repeated steps that a table or a matrix shows well enough."""
    tables = [entry for entry in entries if type(entry) is TableEntry or type(entry) is MatrixEntry]
    if not tables:
        return set()
    tabulated = {key for table in tables for key in _keys(table.rows)}
    candidates = [step for step in steps if step.key in tabulated]
    sizes = Counter(step.family for step in candidates)
    seen = Counter(step.family for step in candidates if step.spotlight)
    hidden = set()
    for step in candidates:
        if step.spotlight or step.convention:
            continue
        if step.expr is None or (sizes[step.family] > SMALL_FAMILY and seen[step.family] >= SHOWN_IN_FULL):
            hidden.add(step.key)
        else:
            seen[step.family] += 1
    return hidden


def shows_formula(step: Step) -> bool:
    """Whether a reader needs the symbols to see where the numbers came from."""
    leaves = () if step.expr is None or step.label is not None else step.expr.leaves
    for quantity in leaves:
        if type(quantity) is Step or "[" in quantity.key:
            return len(leaves) <= LONGEST_FORMULA
    return False


def _step(line: Line, as_text: bool) -> list[Block]:
    step = line.step
    blocks: list[Block] = [
        Equation(line.latex(with_formula=shows_formula(step)), step.key, line.text() if as_text else None)
    ]
    if step.convention:
        blocks.append(Paragraph((step.convention,)))
    if step.tied:
        tied = listed([(str(label),) for label in step.tied])
        blocks.append(Paragraph(("There is a tie between ", *tied, "; the first of them is taken.")))
    return blocks


def _aside(entry: Remark | TableEntry | MatrixEntry | FigureEntry, solution: Solution) -> Block:
    style = solution.style
    if isinstance(entry, Remark):
        return Paragraph(values.sentence(entry.markup, entry.slots, style))
    if isinstance(entry, FigureEntry):
        return Picture(entry.draw())
    if isinstance(entry, TableEntry):
        caption = values.sentence(entry.caption.markup, entry.caption.slots, style)
        return values.table(caption, entry.header, entry.rows, style, frozenset(entry.marked))
    width = len(entry.rows[0])
    if width <= WIDEST_MATRIX and len(entry.rows) <= TALLEST_MATRIX:
        cells = tuple(tuple(map(values.key_of, row)) for row in entry.rows)
        return Equation(f"{entry.symbol}={values.matrix(entry.rows, style)}", cells=cells)
    if len(entry.rows) == 1:
        return Paragraph((Math(entry.symbol), " = (", *values.shown(list(entry.rows[0]), style), ")"))
    rows = [[number, *row] for number, row in enumerate(entry.rows, 1)]
    return values.table((Math(entry.symbol),), ["Row", *range(1, width + 1)], rows, style)


def _abridged(grid: TableEntry, solution: Solution) -> list[Block]:
    rows = [*grid.rows[:FIRST_ROWS], ["…"] * len(grid.header), *grid.rows[-LAST_ROWS:]]
    left_out = len(grid.rows) - FIRST_ROWS - LAST_ROWS
    return [
        _aside(TableEntry(grid.caption, grid.header, rows, ()), solution),
        Paragraph((f"The {left_out:,} rows that are left out are worked in the same way.",)),
    ]


def stages(solution: Solution, *, all_steps: bool = False, as_text: bool = True) -> list[WrittenStage]:
    """The working in stages. Without `as_text`, equations lack the form that plain text needs."""
    work = solution.trace.work
    entries = work.entries
    hidden = set() if all_steps else _left_to_tables(entries, work.steps)
    found: list[WrittenStage] = []
    digits_explained = False
    for entry in entries:
        if isinstance(entry, Section):
            found.append(WrittenStage(entry.title, [], []))
            continue
        if not found:
            found.append(WrittenStage("Working", [], []))
        stage = found[-1]
        if isinstance(entry, Step):
            if entry.key not in hidden and (all_steps or not entry.said):
                line = solution.lines[entry.key]
                stage.blocks.extend(_step(line, as_text))
                if line.substitution and line.substitution.has_more_digits and not digits_explained:
                    stage.blocks.append(_MORE_DIGITS)
                    digits_explained = True
                stage.steps.append(entry)
        elif (
            isinstance(entry, TableEntry)
            and len(entry.rows) > LONGEST_TABLE
            and not (all_steps or entry.marked)
        ):
            stage.blocks.extend(_abridged(entry, solution))
        else:
            stage.blocks.append(_aside(entry, solution))
    return [stage for stage in found if stage.blocks]


def numbered(found: Sequence[WrittenStage], level: int = 4, *, first: int = 1) -> list[Block]:
    """Stages under the headings `Step 1. Title`."""
    blocks: list[Block] = []
    for number, stage in enumerate(found, first):
        blocks += (_heading(level, number, stage.title), *stage.blocks)
    return blocks


@lru_cache(maxsize=1024)
def _heading(level: int, number: int, title: str) -> Heading:
    return Heading(level, (f"Step {number}. {title}",))
