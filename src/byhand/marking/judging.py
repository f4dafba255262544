"""Judging one student's answers: each question by itself, and then the script as a whole."""

from collections.abc import Callable, Mapping, Sequence

from byhand.errors import InputError, excerpt
from byhand.marking.explaining import Explainer
from byhand.marking.outcomes import Judgement, Outcome
from byhand.marking.reading import AWAITED, Read, is_blank, may_be_shortened, read_box, read_letters
from byhand.questions.model import Box, Part, Question
from byhand.trace.run import Trace


def judge(
    question: Question, typed: Mapping[str, str], decimal_comma: bool, working: Callable[[], Trace | None]
) -> Judgement:
    """Judge what was typed for each box. `working` solves the problem again, and is called only at need."""
    outcomes: dict[str, Outcome] = {}
    boxes: list[tuple[Part, Box]] = []
    reads: dict[str, Read] = {}
    for part in question.parts:
        if part.kind in ("choice", "by-hand"):
            outcomes[part.name] = _without_working(question, part, typed.get(part.name, ""))
            continue
        for box in part.boxes:
            text = typed.get(box.name, "")
            try:
                if is_blank(text, box.right.key):
                    outcomes[box.name] = Outcome(box.name, text, "blank")
                    continue
                read = read_box(text, part, box, decimal_comma)
                is_right = part.accepted(box).holds(read.reply, cased=box.cased)
                if not is_right and may_be_shortened(read, box):
                    raise InputError(
                        f"{excerpt(text)} is right as far as it goes: a spreadsheet may have cut it short."
                    )
            except InputError as error:
                outcomes[box.name] = Outcome(box.name, text, "unreadable", reason=str(error))
            else:
                reads[box.name] = read
                boxes.append((part, box))
                outcomes[box.name] = Outcome(box.name, text, "right" if is_right else "wrong")
    return Explainer(
        question, sorted(boxes, key=lambda pair: pair[1].position), reads, outcomes, working
    ).judged()


def settled(judgements: Sequence[Judgement]) -> list[dict[str, Outcome]]:
    """The outcomes of a whole script. It has the benefit of the doubt if it shows this paper's working."""
    is_credible = sum(judgement.credit for judgement in judgements) >= 0
    return [
        judgement.outcomes
        | {
            name: Outcome(name, judgement.outcomes[name].typed, "follows")
            for name in (judgement.deserving if is_credible else ())
        }
        for judgement in judgements
    ]


def _without_working(question: Question, part: Part, typed: str) -> Outcome:
    if part.kind == "by-hand":  # an empty cell says that nobody has marked it, not that nothing was written
        is_awaited = typed.strip() in ("", AWAITED)
        return Outcome(
            part.name, typed, "unreadable" if is_awaited else "marked", reason="It is marked by hand."
        )
    if is_blank(typed):
        return Outcome(part.name, typed, "blank")
    try:
        letters = read_letters(typed, part)
    except InputError as error:
        return Outcome(part.name, typed, "unreadable", reason=str(error))
    if letters == {option.letter for option in part.options if option.right}:
        return Outcome(part.name, typed, "right")
    slips = filter(None, (question.slip(option.slip) for option in part.options if option.letter in letters))
    return Outcome(part.name, typed, "wrong", next((slip.wording for slip in slips), None))
