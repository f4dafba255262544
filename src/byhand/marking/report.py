"""What the teacher gets: the table of marks, and the class report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil
from statistics import mean, median

from msgspec import structs

from byhand.documents.blocks import Block, Bullets, Cell, Document, Heading, Paragraph, Picture, Table
from byhand.errors import excerpt
from byhand.exams.record import Record
from byhand.figures.kinds import Bars
from byhand.marking.outcomes import NEAR_MISSES
from byhand.marking.papers import MarkedPaper, MarkedPart, earned, written
from byhand.marking.scripts import Submissions
from byhand.prose import Link, Prose, Span, Strong, joined

PENDING = "?"
MOST_BINS = 12
BARS_A_CHART = 30
MOST_SLIPS = 10

_TO_CHANGE = "To change a mark, add a row to adjustments.csv, and mark again."


def _sum(parts: Sequence[MarkedPart], places: int) -> str:
    """A total is not known while any of its parts is pending."""
    return PENDING if any(part.marks is None for part in parts) else written(earned(parts), places)


def _subtotals(paper: MarkedPaper, places: int) -> dict[str, str]:
    return {f"Q{number}": _sum(parts, places) for number, parts in paper.questions().items()}


def marks_rows(
    record: Record, submissions: Submissions, marked: Sequence[MarkedPaper], feedback: Mapping[int, str]
) -> Iterator[list[str]]:
    """`marks.csv`, in the order of the papers. An absent student's cells are empty."""
    subtotals = [f"Q{question.number}" for question in record.papers[0].questions]
    header = ["paper", "student", "name", *record.columns()[2:], *subtotals, "total", "so far", "feedback"]
    rows = [
        {"paper": paper.paper, "student": paper.student, "name": paper.name}
        | {part.column: _sum([part], 4) for part in paper.parts}
        | _subtotals(paper, 4)
        | {"total": _sum(paper.parts, 4), "feedback": feedback.get(paper.row, "")}
        | {"so far": written(paper.total, 4) if paper.unreadable else ""}
        for paper in marked
    ]
    rows += (
        {"paper": script.paper.code, "student": script.student, "name": script.name}
        | dict.fromkeys((*script.paper.key(), *subtotals, "total"), PENDING)
        for script in submissions.scripts
        if script.disputed
    )
    rows += ({"paper": one.code, "student": one.student, "name": one.name} for one in submissions.absent)
    position = {paper.code: index for index, paper in enumerate(record.every_paper())}
    yield header
    for row in sorted(rows, key=lambda row: position[row["paper"]]):
        yield [row.get(column, "") for column in header]


def report(
    record: Record, marked: Sequence[MarkedPaper], notices: Sequence[str], feedback: Mapping[int, str]
) -> Document:
    """The class as a whole. `feedback` has the address of each script's page, by its row."""
    title = f"Class report: {record.title}"
    sat = [paper for paper in marked if not paper.is_blank]
    finished = [paper for paper in sat if not paper.unreadable]
    listed = _Lists(record, sat, feedback)
    blocks: list[Block] = [Heading(1, (title,)), _summary(sat, finished)]
    sections: dict[str, list[Block]] = {
        "To check": [Bullets(tuple((notice,) for notice in notices))] if notices else [],
        "Answers left for you to mark": listed.pending(),
        "Near misses": listed.near_misses(),
        "Follow-through that was not given": listed.withheld(),
        "Spread of marks": _spread(finished),
        "Success by part": _success(sat),
        "Commonest slips": _slips(sat),
        "Marks": listed.totals(),
        "Your adjustments": listed.adjusted(),
    }
    for heading, section in sections.items():
        blocks += [Heading(2, (heading,)), *section] if section else []
    return Document(title, tuple(blocks))


def _summary(sat: Sequence[MarkedPaper], finished: Sequence[MarkedPaper]) -> Paragraph:
    if not sat:
        return Paragraph(("No paper has an answer.",))
    sentences, totals = [f"Papers with answers: {len(sat):,}."], [paper.total for paper in finished]
    if pending := len(sat) - len(finished):
        sentences.append(
            f"Papers with marks pending, and so left out of the figures for totals: {pending:,}."
        )
    if totals:
        sentences.append(
            f"Out of {written(max(paper.out_of for paper in sat))}, "
            f"the mean is {written(mean(totals))} and the median {written(median(totals))}; "
            f"the lowest total is {written(min(totals))} and the highest {written(max(totals))}."
        )
    return Paragraph((" ".join(sentences),))


def _table(header: Sequence[str], rows: Sequence[Sequence[Span]]) -> Table:
    cells = tuple(tuple(Cell((span,) if span else ()) for span in row) for row in rows)
    return Table((), tuple((text,) for text in header), cells)


class _Lists:
    """The report's lists of papers and of single answers. A paper's code leads to its feedback."""

    def __init__(self, record: Record, sat: Sequence[MarkedPaper], feedback: Mapping[int, str]) -> None:
        self._sat, self._feedback = sat, feedback
        self._papers = {paper.code: paper for paper in record.every_paper()}
        self._has_students = any(paper.student for paper in sat)

    def _who(self, paper: MarkedPaper) -> list[Span]:
        address = self._feedback.get(paper.row)
        student = [" · ".join(filter(None, (paper.name, paper.student)))] * self._has_students
        return [Link(paper.paper, address=address) if address else paper.paper, *student]

    def _answers(self, advice: str, remark: Callable[[MarkedPart], str | None]) -> list[Block]:
        """A line for each answer that has something to remark."""
        lines: list[Prose] = []
        for paper in self._sat:
            remarks = [(part, text) for part in paper.parts if (text := remark(part))]
            key = self._papers[paper.paper].key() if remarks else {}
            who = joined(((span,) for span in self._who(paper) if span), ", ")
            for part, text in remarks:
                typed = f" {excerpt(part.outcome.typed, 60)} for {key[part.column]}." * bool(
                    part.outcome.typed
                )
                lines.append((*who, f", row {paper.row}, ", Strong(part.column), f":{typed} {text}"))
        return [Paragraph((advice,)), Bullets(tuple(lines))] if lines else []

    def pending(self) -> list[Block]:
        advice = (
            f"These have {PENDING} in marks.csv, and so do their totals. Type them again in the table of "
            "answers, or give their marks in adjustments.csv, and mark again."
        )
        return self._answers(advice, lambda part: part.outcome.reason if part.marks is None else None)

    def near_misses(self) -> list[Block]:
        advice = f"These earned nothing. To accept them all, give the exam a tolerance. {_TO_CHANGE}"
        return self._answers(
            advice,
            lambda part: (
                f"It is a case of {NEAR_MISSES[near]}."
                if (near := part.outcome.near) and not part.adjusted
                else None
            ),
        )

    def withheld(self) -> list[Block]:
        advice = (
            "These follow from the student's earlier answers, but show too little of this paper's own "
            f"working to earn marks unseen. Look at the script. {_TO_CHANGE}"
        )
        return self._answers(
            advice,
            lambda part: (
                f"It is worth {written(part.out_of)}."
                if part.outcome.consistent and not part.adjusted
                else None
            ),
        )

    def adjusted(self) -> list[Block]:
        def remark(part: MarkedPart) -> str:
            marks = f"Given {_sum([part], 2)} of {written(part.out_of)}." * part.adjusted
            return " ".join(filter(None, (marks, part.comment)))

        return self._answers("These are from adjustments.csv.", remark)

    def totals(self) -> list[Block]:
        subtotals = [_subtotals(paper, 2) for paper in self._sat]
        questions = list(dict.fromkeys(name for some in subtotals for name in some))
        rows = [
            [*self._who(paper), _sum(paper.parts, 2), *(some.get(name, "") for name in questions)]
            for paper, some in zip(self._sat, subtotals, strict=True)
        ]
        return (
            [_table(["Paper", *["Student"] * self._has_students, "Total", *questions], rows)] if rows else []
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


def _share_right(part: MarkedPart) -> float:
    is_by_hand = (part.adjusted or part.outcome.result == "marked") and part.out_of
    return float((part.marks or 0) / part.out_of) if is_by_hand else part.outcome.result == "right"


def _success(sat: Sequence[MarkedPaper]) -> list[Block]:
    by_column: dict[str, list[MarkedPart]] = defaultdict(list)
    for part in sorted((part for paper in sat for part in paper.parts), key=lambda part: part.question):
        by_column[part.column].append(part)
    bars = []
    for column, answers in by_column.items():
        if not (parts := [part for part in answers if part.marks is not None]):
            continue
        follow = sum(part.outcome.result == "follows" and not part.adjusted for part in parts)
        right, follows = 100 * sum(map(_share_right, parts)) / len(parts), 100 * follow / len(parts)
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
