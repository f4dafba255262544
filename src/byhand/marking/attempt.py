"""A student's own answers to a single problem: `byhand solve ... --answer`."""

from collections.abc import Mapping

from msgspec import Struct, structs

from byhand.documents.blocks import Block, Document, Heading, Paragraph
from byhand.errors import InputError, within
from byhand.marking.feedback import comment_on
from byhand.marking.judging import judge, settled
from byhand.marking.outcomes import Outcome
from byhand.marking.reading import read_items
from byhand.maths.numerals import Style
from byhand.questions.accepted import Rounding
from byhand.questions.asking import Asked, asked_parts
from byhand.questions.model import Question
from byhand.questions.scheme import Scheme
from byhand.trace.run import Trace


class Attempt(Struct, frozen=True):
    """The parts that were answered, as a question, and the outcomes by part."""

    question: Question
    outcomes: dict[str, Outcome]


def marked_attempt(trace: Trace, answers: Mapping[str, object], style: Style) -> Attempt:
    """An answer with several parts may be given whole, as a list."""
    asked: dict[str, Asked] = {}
    typed: dict[str, str] = {}
    for name, answer in answers.items():
        named = asked_parts(trace, [name], grids=False)
        if repeated := [part.name for part in named if part.name in asked]:
            raise InputError(f"{repeated[0]} is answered twice.")
        asked.update((part.name, part) for part in named)
        if named and named[0].is_list and isinstance(answer, list | tuple | set | frozenset):
            answer = ", ".join(map(_member, answer)) or "none"
        with within(f"The answer for {name}"):
            typed.update(zip((part.name for part in named), read_items(answer, len(named)), strict=True))
    scheme = Scheme(trace, list(asked.values()), Rounding(style.places))
    question = Question(
        number=1, title="", rounding=scheme.rounding, parts=scheme.parts(), slips=scheme.slips
    )
    (outcomes,) = settled([judge(question, typed, style.decimal_comma, lambda: trace)])
    for outcome in outcomes.values():
        if outcome.result in ("blank", "unreadable"):
            raise InputError(f"The answer for {outcome.part}: {outcome.reason or 'it is missing.'}")
    return Attempt(question, outcomes)


def _member(member: object) -> str:
    if isinstance(member, list | tuple | set | frozenset):
        return "{" + ", ".join(map(str, member)) + "}"
    return str(member)


def with_verdicts(worked: Document, attempt: Attempt, style: Style) -> Document:
    """A worked example, closed by a line on each answer."""
    question = attempt.question
    blocks: list[Block] = [Heading(2, ("Your answers" if len(question.parts) > 1 else "Your answer",))]
    for part in question.parts:
        outcome = attempt.outcomes[part.name]
        blocks.append(
            Paragraph((*part.label, f": {outcome.typed}. ", *comment_on(question, part, outcome, style)))
        )
    return structs.replace(worked, blocks=(*worked.blocks, *blocks))
