"""What the topics that go through a list item by item share: its table, and sums over it."""

from collections.abc import Sequence
from math import isqrt

from byhand.author import Exhibit, Expr, Givens, Work, numbered, sub, total

LONGEST_EXHIBIT = 100  # nobody works more items than this by hand
FIRST_ITEMS = 10
LONGEST_SUM = 40


def exhibit(given: Givens, **headers: str) -> Exhibit:
    """The lists with these names, side by side. Of a long data set, only the start is shown."""
    rows = numbered(*(given[name] for name in headers))
    header = ("Item", *headers.values())
    if len(rows) <= LONGEST_EXHIBIT:
        return Exhibit(tuple(headers), "", header, rows)
    caption = f"The first {FIRST_ITEMS} of the {len(rows):,} items"
    return Exhibit(tuple(headers), caption, header, rows[:FIRST_ITEMS])


def long_total(work: Work, key: str, terms: Sequence[Expr]) -> Expr:
    """A sum. If it has too many terms for one line, it is the sum of recorded subtotals."""
    if len(terms) <= LONGEST_SUM:
        return total(terms)
    size = 10 * (isqrt(len(terms)) // 10 + 1)
    work.say("There are {terms} terms, so add them {size} at a time.", terms=len(terms), size=size)
    starts = range(0, len(terms), size)
    subtotals = [
        work.step(f"{key}_subtotal[{block}]", sub("B", block), total(terms[start : start + size]))
        for block, start in enumerate(starts, 1)
    ]
    spans = [f"{start + 1} to {min(start + size, len(terms))}" for start in starts]
    work.table("", ["Block", "Terms", "Subtotal"], numbered(spans, subtotals))
    return total(subtotals)
