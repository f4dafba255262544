"""Making a question from a topic's solved problem."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from msgspec import structs

from byhand.checking.solution import Solution
from byhand.documents import example, question
from byhand.documents.blocks import Block, Equation, Paragraph
from byhand.maths.numerals import Style
from byhand.prose import Math, prose
from byhand.questions import fading
from byhand.questions.asking import Asked, wanted
from byhand.questions.choices import Offered
from byhand.questions.grids import answer_grids
from byhand.questions.model import Option, Origin, Part, Question
from byhand.questions.printing import printed
from byhand.questions.scheme import Scheme
from byhand.questions.steps import as_far_as, stages_of
from byhand.trace.problem import Problem
from byhand.trace.run import Trace
from byhand.trace.topic import Exhibit


def origin_of(problem: Problem) -> Origin:
    """The origin of a written question on this problem."""
    topic = problem.topic
    story = topic.stories[problem.setting] if topic.stories else problem.setting
    return Origin(topic=topic.id, given=problem.stored(), conventions=problem.conventions, story=story)


def shown_steps(trace: Trace, asked: Sequence[Asked], origin: Origin, usual: Sequence[Asked]) -> int:
    """How many steps a faded question fills in. `usual` are the parts that it could have asked for."""
    if origin.style != "faded":
        return 0
    cut = fading.cut(fading.latest_cuts(trace, usual), origin.fades_all, *origin.fading)
    return min([cut, *fading.latest_cuts(trace, asked)])


def with_options(part: Part, offered: Sequence[Offered], right: int, style: Style) -> Part:
    """A part as a choice between some answers."""
    is_number = part.kind == "number"
    options = tuple(
        Option(
            letter=ascii_uppercase[index],
            key=key,
            text=printed(key, is_number and key[-1].isdigit(), style),
            right=index == right,
            slip=slip,
        )
        for index, (key, slip) in enumerate(offered)
    )
    return structs.replace(part, kind="choice", options=options)


def composed(
    solution: Solution,
    scheme: Scheme,
    *,
    number: int = 1,
    origin: Origin | None = None,
    parts: Sequence[Part] = (),
    as_text: bool = True,
) -> Question:
    """The question that asks for a scheme's parts. `parts` are those, if they have been given their marks.

    Without `as_text`, its equations lack the form that plain text needs.
    """
    trace, style, topic = solution.trace, solution.style, solution.topic
    origin = origin or origin_of(trace.problem)
    needed = as_far_as(solution, scheme.asked)
    # Formulas that are made up from the steps can tell which way the working went.
    formulas = tuple(example.formulas(solution)) if topic.formulas else ()
    start: tuple[Block, ...] = ()
    if origin.style == "faded":
        in_grids = {part.targets[0].family for part in scheme.asked if part.in_grid}
        start = (*map(Equation, formulas), *fading.faded(needed, scheme.printed[0], in_grids))
    return Question(
        number=number,
        title=topic.title,
        rounding=scheme.rounding,
        parts=tuple(parts) or scheme.parts(),
        wording=tuple(_story_and_data(trace.problem, style)),
        wanted=wanted(trace, scheme.asked),
        rules=question.conventions(trace),
        start=start,
        grids=answer_grids(trace, scheme.asked, style),
        formulas=formulas,
        symbols=tuple((symbol, prose(meaning)) for symbol, meaning in topic.symbols.items()),
        method=tuple(example.method(solution)),
        solution=stages_of(needed, as_text=as_text),
        slips=scheme.slips,
        origin=origin,
    )


def _unabridged(problem: Problem) -> Problem:
    """A topic may show only the start of a long list. A student needs all of it, so it gets plain lists."""
    topic = problem.topic
    for exhibit in topic.display(problem.given | problem.conventions) if topic.display else ():
        if isinstance(exhibit, Exhibit):
            lists = [data for name in exhibit.inputs if isinstance(data := problem.given.get(name), list)]
            if max(map(len, lists), default=0) > (len(exhibit.rows) + 1) * len(exhibit.header):
                return structs.replace(problem, topic=replace(topic, display=None))
    return problem


def _story_and_data(problem: Problem, style: Style) -> list[Block]:
    """The story, and the givens without their label or a line of numbers that the story has just told."""
    story = question.story(problem, style)
    data = question.given(_unabridged(problem), style)[1:]
    if data and isinstance(data[-1], Paragraph):
        keys = {span.key for span in data[-1].text if isinstance(span, Math)} - {None}
        if keys and keys <= {span.key for span in story if isinstance(span, Math)}:
            data.pop()
    return [Paragraph(story), *data]
