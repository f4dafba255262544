"""What the teacher gets: the table of marks, and the class report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from statistics import mean, median

from msgspec import structs

from byhand.documents.blocks import Block, Bullets, Cell, Document, Heading, Paragraph, Picture, Table
from byhand.exams.record import Record
from byhand.figures.kinds import Bars
from byhand.marking.papers import MarkedPaper, MarkedPart, written
from byhand.marking.scripts import Submissions

UNSETTLED = "?"
MOST_BINS = 12
BARS_A_CHART = 30
MOST_SLIPS = 10


def marks_rows(
    record: Record, submissions: Submissions, marked: Sequence[MarkedPaper]
) -> Iterator[list[str]]:
    """`marks.csv`, in the order of the papers. An absent student's cells are empty."""
    header = [*record.columns(), "total"]
    rows = [
        {"paper": paper.paper, "student": paper.student, "total": written(paper.total, 4)}
        | {part.column: UNSETTLED if part.marks is None else written(part.marks, 4) for part in paper.parts}
        for paper in marked
    ]
    rows += (
        {"paper": script.paper.code, "student": script.student, "total": UNSETTLED}
        | dict.fromkeys(script.paper.key(), UNSETTLED)
        for script in submissions.scripts
        if script.disputed
    )
    rows += ({"paper": paper.code, "student": paper.student} for paper in submissions.absent)
    position = {paper.code: index for index, paper in enumerate((*record.papers, *record.withdrawn))}
    yield header
    for row in sorted(rows, key=lambda row: position[row["paper"]]):
        yield [row.get(column, "") for column in header]


def report(record: Record, marked: Sequence[MarkedPaper], notices: Sequence[str]) -> Document:
    """The class as a whole. Papers with no answer at all are left out of the figures."""
    title = f"Class report: {record.title}"
    sat = [paper for paper in marked if not paper.is_blank]
    blocks: list[Block] = [Heading(1, (title,)), _summary(sat)]
    sections: dict[str, list[Block]] = {
        "To check": [Bullets(tuple((notice,) for notice in notices))] if notices else [],
        "Spread of marks": _spread(sat),
        "Success by part": _success(sat),
        "Commonest slips": _slips(sat),
        "Answers left for you to mark": _unreadable(sat),
    }
    for heading, section in sections.items():
        blocks += [Heading(2, (heading,)), *section] if section else []
    return Document(title, tuple(blocks))


def _summary(sat: Sequence[MarkedPaper]) -> Paragraph:
    if not sat:
        return Paragraph(("No paper has an answer.",))
    totals = [paper.total for paper in sat]
    return Paragraph(
        (
            f"Papers with answers: {len(sat):,}. Out of {written(max(paper.out_of for paper in sat))}, "
            f"the mean is {written(mean(totals))} and the median {written(median(totals))}; "
            f"the lowest total is {written(min(totals))} and the highest {written(max(totals))}.",
        )
    )


def _spread(sat: Sequence[MarkedPaper]) -> list[Block]:
    top = max((paper.out_of for paper in sat), default=Fraction())
    if not top:
        return []
    width = next(
        w for size in range(9) for w in (10**size, 2 * 10**size, 5 * 10**size) if top <= w * MOST_BINS
    )
    bins = ceil(top / width)
    counts = Counter(min(paper.total // width, bins - 1) for paper in sat)
    labels = tuple(f"{n * width}–{written(min(Fraction((n + 1) * width), top))}" for n in range(bins))
    heights = tuple(counts[n] for n in range(bins))
    caption = "Papers by total. A total on a boundary counts in the higher band."
    return [_chart(Bars(caption, "", "Total", "Papers", labels, heights, upright=True))]


def _success(sat: Sequence[MarkedPaper]) -> list[Block]:
    by_column: dict[str, list[MarkedPart]] = defaultdict(list)
    for part in sorted((part for paper in sat for part in paper.parts), key=lambda part: part.question):
        by_column[part.column].append(part)
    bars = []
    for column, answers in by_column.items():
        if not (parts := [part for part in answers if part.marks is not None]):
            continue
        results = Counter(part.outcome.result for part in parts)
        right, follows = (100 * results[result] / len(parts) for result in ("right", "follows"))
        bars.append((column, right, f"{right:.0f}%" + (f" (+{follows:.0f}%)" if follows else "")))
    caption = "Right answers, with those that follow from an earlier mistake in brackets."
    charts = (zip(*bars[n : n + BARS_A_CHART], strict=True) for n in range(0, len(bars), BARS_A_CHART))
    return [
        _chart(Bars(caption, "", "Part", "Right (%)", names, rates, texts, maximum=100))
        for names, rates, texts in charts
    ]


def _slips(sat: Sequence[MarkedPaper]) -> list[Block]:
    counts = Counter(
        slip
        for paper in sat
        for slip in dict.fromkeys(f"Q{p.question}: {p.outcome.slip}" for p in paper.parts if p.outcome.slip)
    )
    if not counts:
        return []
    labels, papers = zip(*counts.most_common(MOST_SLIPS), strict=True)
    return [
        _chart(Bars("Each slip counts once for a question of a paper.", "", "Slip", "Papers", labels, papers))
    ]


def _chart(bars: Bars) -> Picture:
    """A chart whose description gives every value, as plain text has no other way to show it."""
    texts = bars.texts or map(str, bars.values)
    alt = "; ".join(f"{label}: {text}" for label, text in zip(bars.labels, texts, strict=True))
    return Picture(structs.replace(bars, alt=f"{alt}."))


def _unreadable(sat: Sequence[MarkedPaper]) -> list[Block]:
    rows = tuple(
        tuple(Cell((text,)) for text in (str(paper.row), paper.paper, part.column, part.outcome.reason or ""))
        for paper in sat
        for part in paper.unreadable
    )
    if not rows:
        return []
    advice = (
        f"These cells have {UNSETTLED} in marks.csv, and add nothing to the totals. "
        "Type them again in the table of answers, and mark again."
    )
    return [Paragraph((advice,)), Table((), (("Row",), ("Paper",), ("Column",), ("Why",)), rows)]
