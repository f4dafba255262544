"""A student's own answers to a single problem: `byhand solve ... --answer`."""

from collections.abc import Mapping

from msgspec import structs

from byhand.documents import values
from byhand.documents.blocks import Block, Document, Heading, Paragraph
from byhand.errors import InputError, within
from byhand.marking.judging import Outcome, judge
from byhand.marking.reading import read_items
from byhand.trace.run import Target, Trace
from byhand.trace.solution import Solution


def marked_attempt(trace: Trace, answers: Mapping[str, object], places: int) -> dict[str, Outcome]:
    """The outcomes by part. An answer with several parts may be given whole, as a list."""
    parts: dict[str, Target] = {}
    typed: list[str] = []
    for name, answer in answers.items():
        named = trace.asked([name])
        if repeated := [part.name for part in named if part.name in parts]:
            raise InputError(f"{repeated[0]} is answered twice.")
        parts.update((part.name, part) for part in named)
        with within(f"The answer for {name}"):
            typed += read_items(answer, len(named))
    outcomes = judge(trace, list(parts.values()), typed, places)
    for outcome in outcomes:
        if outcome.result in ("blank", "unreadable"):
            raise InputError(f"The answer for {outcome.part}: {outcome.reason or 'it is missing.'}")
    return {outcome.part: outcome for outcome in outcomes}


def with_verdicts(worked: Document, solution: Solution, outcomes: Mapping[str, Outcome]) -> Document:
    """A worked example, closed by a line on each answer."""
    parts = solution.trace.targets()
    blocks: list[Block] = [Heading(2, ("Your answers" if len(outcomes) > 1 else "Your answer",))]
    for name, outcome in outcomes.items():
        comment = outcome.comment((values.answer(parts[name], solution.style),))
        blocks.append(Paragraph((*values.capitalised(parts[name].title), f": {outcome.typed}. ", *comment)))
    return structs.replace(worked, blocks=(*worked.blocks, *blocks))
