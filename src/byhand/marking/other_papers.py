"""Answers that belong elsewhere: to another paper of this exam, or to another exam altogether."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from gmpy2 import is_finite, mpq

from byhand.errors import InputError
from byhand.exams.record import Paper, Record, code_column
from byhand.marking.evidence import TELLING, digits
from byhand.marking.papers import MarkedPaper, MarkedPart
from byhand.marking.reading import Read, read_box
from byhand.marking.scripts import Submissions
from byhand.maths.numbers import significant_digits
from byhand.questions.model import Question

NEXT_TO_NOTHING = 0.1  # of the answers that a guess would not hit
BY_CHANCE = 0.45  # of the answers that it may hit
FEW_ANSWERS = 4
MOST_ALIKE = 20  # papers with one answer; so common an answer points to none of them


class OtherPapers:
    """Finds the paper whose key a script's wrong answers are."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._papers = {paper.code: paper for paper in record.every_paper()}

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], list[Paper]]:
        found: dict[tuple[str, str], list[Paper]] = {}
        for paper in self._papers.values():
            for column, key in paper.key().items():
                found.setdefault((column, _as_decimal(key)), []).append(paper)
        return found

    def fitted_by(self, marked: MarkedPaper) -> tuple[str, list[int]] | None:
        """The code of another paper that some answers fit too well for chance, and their questions."""
        evidence: Counter[str] = Counter()
        numbers: dict[str, list[int]] = {}
        in_all = 0
        for question in self._papers[marked.paper].questions:
            parts = marked.questions()[question.number]
            strays = list(self._strays(question, parts))
            weight = sum(digits(read) for _, read in strays)
            in_all += weight
            alike = (self._by_key.get((column, self._key(question, read)), ()) for column, read in strays)
            for paper in min(filter(None, alike), key=len, default=[])[:MOST_ALIKE]:
                if self._fits(paper, question.number, parts):
                    evidence[paper.code] += weight
                    numbers.setdefault(paper.code, []).append(question.number)
        if not evidence:
            return None
        ((code, weight),) = evidence.most_common(1)
        # The more papers there are, the sooner one of them fits by chance.
        least = len(str(len(self._papers))) + (2 if weight == in_all else 4)
        return (code, numbers[code]) if weight >= least else None

    def _key(self, question: Question, read: Read) -> str:
        return _as_decimal(question.rounding.key(mpq(read.reply)))

    def _strays(self, question: Question, marked: Sequence[MarkedPart]) -> Iterator[tuple[str, Read]]:
        """The numbers that this paper's own working, with or without a slip, does not lead to."""
        for part, result in zip(question.parts, marked, strict=True):
            outcome = result.outcome
            if part.kind == "number" and not part.in_grid and outcome.result in ("wrong", "follows"):
                read = read_box(outcome.typed, part, part.boxes[0], self._record.style.decimal_comma)
                if read.is_number and is_finite(read.reply) and not (outcome.certain or outcome.near):
                    yield result.column, read

    def _fits(self, paper: Paper, number: int, marked: Sequence[MarkedPart]) -> bool:
        """Whether every number that was answered is right on another paper."""
        parts = {
            one.column(part): part for one in paper.questions if one.number == number for part in one.parts
        }
        with suppress(InputError, KeyError):
            answered = ((parts[one.column], one.outcome) for one in marked if one.outcome.result != "blank")
            return all(
                box.right.holds(read_box(outcome.typed, part, box, self._record.style.decimal_comma).reply)
                for part, outcome in answered
                if part.kind == "number" and not part.in_grid
                for box in part.boxes
            )
        return False


def _as_decimal(key: str) -> str:
    return key.rstrip("0").rstrip(".") if "." in key and "e" not in key else key


def belonging(record: Record, submissions: Submissions, marked: Sequence[MarkedPaper]) -> list[str]:
    """Notices of scripts that fit another paper. Raises `InputError` if the table is for another exam."""
    others = OtherPapers(record)
    fits = {paper.row: found for paper in marked if (found := others.fitted_by(paper))}
    cases = [
        f"{paper.paper} in row {paper.row} fits {fit[0]} in question {', '.join(map(str, fit[1]))}"
        for paper in marked
        if (fit := fits.get(paper.row))
    ]
    notices = [
        "Answers that fit another paper's key, marked against the paper named. A code may have been "
        f"mistyped, or papers swapped: {'; '.join(cases)}."
    ] * bool(cases)
    if 2 * len(fits) < len(marked):
        notices += _whole_table(record, submissions, [paper for paper in marked if paper.row not in fits])
    return notices


def _whole_table(record: Record, submissions: Submissions, marked: Sequence[MarkedPaper]) -> list[str]:
    """A table that does not name its exam has to show that it is for this one."""
    papers = {paper.code: paper for paper in record.every_paper()}
    keys = {code: paper.key() for code, paper in papers.items()}
    first, *others = keys.values()
    shared = {
        column for column, key in first.items() if others and all(one.get(column) == key for one in others)
    }
    answered = [
        (part, keys[paper.paper][part.column])
        for paper in marked
        for part in paper.parts
        if part.outcome.result in ("right", "follows", "wrong") and part.column not in shared
    ]
    telling = [
        part.outcome for part, key in answered if key[-1].isdigit() and significant_digits(key) >= TELLING
    ]
    own = sum(one.result == "right" or bool(one.near) or one.certain for one in telling)
    named = [paper for paper in marked if paper.student and papers[paper.paper].student]
    has_strangers = 2 * sum(paper.student != papers[paper.paper].student for paper in named) > len(named)
    if len(telling) >= 2:
        is_foreign = own < NEXT_TO_NOTHING * len(telling)
    else:  # options, labels and small counts
        is_few = len(answered) < FEW_ANSWERS and not has_strangers
        right = sum(part.outcome.result == "right" for part, _ in answered)
        is_foreign = not (is_few or submissions.names_exam) and right < BY_CHANCE * len(answered)
    if not is_foreign:
        return []
    rows = {tuple(part.outcome.typed for part in paper.parts) for paper in marked}
    # Guesses do not follow from each other, and a row that is learnt by heart is the same on every paper.
    is_worked = any(one.consistent and significant_digits(one.typed) >= TELLING for one in telling)
    if not submissions.names_exam and (has_strangers or (is_worked and 2 * len(rows) > len(marked))):
        raise InputError(
            f"The answers in {submissions.table} seem to be for another exam or edition: they fit "
            "these papers no better than guesses would. If they are for this one, add an empty column headed "
            f"{code_column(record.code)}."
        )
    return ["The answers fit these papers no better than guesses would. Check that they are for this exam."]
