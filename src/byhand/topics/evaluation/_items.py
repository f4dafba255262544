"""What the topics that go through a list item by item share: its table, and sums over it."""

from collections.abc import Callable

from byhand.author import Board, Exhibit, Expr, Givens, Run, Special, Variable, numbered

LONGEST_EXHIBIT = 100  # nobody works more items than this by hand
FIRST_ITEMS = 10
LONGEST_SUM = 40
SUBTOTALS = {"subtotal": Variable("the subtotals of the long sums", symbol="B")}


def exhibit(given: Givens, **headers: str) -> Exhibit:
    """The lists with these names, side by side. Of a long data set, only the start is shown."""
    rows = numbered(*(given[name] for name in headers))
    header = ("Item", *headers.values())
    if len(rows) <= LONGEST_EXHIBIT:
        return Exhibit(tuple(headers), "", header, rows)
    caption = f"The first {FIRST_ITEMS} of the {len(rows):,} items"
    return Exhibit(tuple(headers), caption, header, rows[:FIRST_ITEMS])


def long_sum(terms):
    terms = list(terms)
    if len(terms) <= LONGEST_SUM:
        return sum(terms)
    subtotal = [sum(terms[start : start + LONGEST_SUM]) for start in range(0, len(terms), LONGEST_SUM)]
    return long_sum(subtotal)


def in_blocks(terms: Callable[[Run], int]) -> Special:
    """The case of a run whose longest sum has too many terms for one line."""
    return Special(lambda run: terms(run) > LONGEST_SUM, {"sum": "long_sum"})


def write_sum(board: Board, value: Expr) -> None:
    """Write out a step that holds a sum, after the table of its subtotals if it has any."""
    if blocks := _subtotals(value):
        board.say("blocks", size=LONGEST_SUM)
        board.table("", ["Block", "Subtotal"], numbered(blocks))
    board.steps(value)


def _subtotals(value):
    """Those of the terms themselves, even if they were added in blocks in their turn."""
    used = value.leaves[0].expr.leaves
    blocks = [Expr(None, (step,), step.value) for step in used if step.key.startswith("subtotal[")]
    return [inner for block in blocks for inner in _subtotals(block) or [block]]
