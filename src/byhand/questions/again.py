"""Working a stored question again. Its topic is trusted only while it still gives the printed key."""

from collections.abc import Sequence

from msgspec import structs

from byhand.checking.solution import checked
from byhand.errors import InputError, TopicError
from byhand.maths.numerals import Style
from byhand.questions.asking import Asked, asked_again, asked_parts
from byhand.questions.choices import Offered
from byhand.questions.compose import composed, shown_steps, with_options
from byhand.questions.model import Origin, Part, Question
from byhand.questions.results import exact_result, reworked
from byhand.questions.scheme import Scheme
from byhand.trace.problem import Problem, pose
from byhand.trace.run import Trace
from byhand.trace.topic import Topic


def problem_of(origin: Origin, topic: Topic) -> Problem:
    """The problem as it was set."""
    story = origin.story
    if isinstance(story, str):  # a story that has gone gives way to the plain one
        story = topic.stories.index(story) if story in topic.stories else 0
    return pose(topic, origin.given | origin.conventions, min(story, len(topic.settings) - 1))


def reproduced(question: Question, topic: Topic) -> Trace | None:
    """Today's working of a question, if it comes to the printed key in every box."""
    assert question.origin
    try:
        trace = reworked(problem_of(question.origin, topic))
    except (InputError, TopicError):  # as when an input has been renamed
        return None
    for box in (box for part in question.parts for box in part.boxes):
        result = exact_result(trace, box.name, question.rounding) if trace else None
        if not result or result.key != box.right.key:
            return None
    return trace


def recomposed(old: Question, trace: Trace, style: Style) -> Question:
    """A question in today's words, from its `reproduced` trace. All that was accepted still is."""
    assert old.origin
    asked: Sequence[Asked] = list(filter(None, (asked_again(trace, part) for part in old.parts)))
    usual = asked if old.origin.fades_all else asked_parts(trace)
    shown = shown_steps(trace, asked, old.origin, usual)
    scheme = Scheme(trace, asked, old.rounding, (shown, style.step_places))
    parts = [_kept(was, now, scheme, style) for was, now in zip(old.parts, scheme.parts(), strict=True)]
    return composed(checked(trace, style), scheme, number=old.number, origin=old.origin, parts=parts)


def _kept(old: Part, new: Part, scheme: Scheme, style: Style) -> Part:
    boxes = tuple(
        structs.replace(now, right=now.right | was.right)
        for was, now in zip(old.boxes, new.boxes, strict=True)
    )
    part = structs.replace(new, column=old.column, marks=old.marks, tolerance=old.tolerance, boxes=boxes)
    if not old.options:
        return part
    offered = [Offered(option.key, _slip_today(option.slip, scheme)) for option in old.options]
    return with_options(part, offered, [option.right for option in old.options].index(True), style)


def _slip_today(slip: str | None, scheme: Scheme) -> str | None:
    """A stored slip's id. A slip that is not given an id goes by its wording, until it is given one."""
    return next((one.id for one in scheme.slips if slip in (one.id, one.wording)), None)
