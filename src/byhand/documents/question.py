"""The question, the givens and the conventions. Nothing here reads an answer's value."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from byhand.documents import values
from byhand.documents.blocks import Block, Bullets, Equation, Label, Paragraph, Picture
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.maths.numerals import Style
from byhand.prose import Math, Prose, joined, listed, prose
from byhand.trace.problem import Problem
from byhand.trace.run import Trace
from byhand.trace.topic import Exhibit, Option, Topic
from byhand.trace.work import numbered

WIDEST_MATRIX = 10  # amsmath's limit on columns
TALLEST_MATRIX = 20


def conventions(trace: Trace) -> tuple[Prose, ...]:
    """The conventions and rules that the answers depend on."""
    problem = trace.problem
    return _stated(problem.topic, tuple(problem.conventions.items()), trace.work.divided_by_zero)


@lru_cache(maxsize=256)
def _stated(
    topic: Topic, options: tuple[tuple[str, Option], ...], divided_by_zero: bool
) -> tuple[Prose, ...]:
    chosen = [
        topic.conventions[name].options[option]
        for name, option in options
        if name != "zero_division" or divided_by_zero
    ]
    return tuple(prose(rule) for rule in (*chosen, *topic.rules) if rule)


def wanted(topic: Topic, answers: Sequence[str]) -> Prose:
    """What is to be found, in words."""
    return listed(prose(topic.answers[name]) for name in answers)


def scalars(problem: Problem, style: Style, skipped: Collection[str] = ()) -> list[Prose]:
    """Each given that is a single number: `TP=6`, or `learning rate η=0.1`."""
    topic = problem.topic
    return [
        _scalar(topic, name, data, style)
        for name, data in problem.given.items()
        if _is_scalar(topic, name) and name not in skipped
    ]


@cache
def _is_scalar(topic: Topic, name: str) -> bool:
    return isinstance(topic.inputs[name], kinds.Number) and not isinstance(topic.inputs[name], kinds.Vector)


@lru_cache(maxsize=4096)
def _scalar(topic: Topic, name: str, data: Data, style: Style) -> Prose:
    kind, number = topic.inputs[name], values.number(data, style)
    if len(kind.symbol) > 1 and kind.symbol.isalpha():  # an abbreviation explains itself
        return (f"{kind.symbol}=", Math(number, name))
    about = prose(kind.name.removeprefix("the "))
    return (
        (*about, " ", Math(f"{kind.symbol}={number}", name))
        if kind.symbol
        else (*about, ": ", Math(number, name))
    )


class _Slots(dict[str, Prose]):
    """What a setting can name: any input, or `given` for all the numbers."""

    def __init__(self, problem: Problem, style: Style) -> None:
        self.problem, self.style = problem, style

    def __missing__(self, name: str) -> Prose:
        if name != "given":
            return values.shown(self.problem.given[name], self.style)
        numbers = scalars(self.problem, self.style)
        if len(numbers) < len(self.problem.given):
            return ("the data below",)
        return joined(numbers, values.separator(self.style))


def story(problem: Problem, style: Style) -> Prose:
    """The setting of the question, without what it asks."""
    return prose(problem.topic.settings[problem.setting], _Slots(problem, style))


def question(problem: Problem, style: Style, to_find: Prose, rules: Sequence[Prose]) -> Prose:
    """The whole question: its story, what to find, and under which conventions."""
    return joined([story(problem, style), ("Find ", *to_find, "."), *rules], " ")


def _given(name: str, kind: kinds.Input, data: Data, style: Style) -> list[Block]:
    about = values.capitalised(prose(kind.name))
    if isinstance(kind, kinds.Columns):
        return [values.table(about, ["Row", *data], numbered(*data.values()), style)]
    if isinstance(kind, kinds.Texts):
        return [Paragraph((*about, ":")), Bullets(tuple((f"“{text}”",) for text in data))]
    if isinstance(kind, kinds.Matrix):
        if kind.ragged or len(data) > TALLEST_MATRIX or len(data[0]) > WIDEST_MATRIX:
            return [Paragraph((*about, ":")), Bullets(tuple(values.shown(tuple(row), style) for row in data))]
        head = f"{kind.symbol}=" if kind.symbol else ""
        return [Paragraph((*about, ":")), Equation(head + values.matrix(data, style), name)]
    if isinstance(kind, kinds.WordCounts):
        text = joined(((word, f" ({count})") for word, count in data.items()), ", ")
    elif isinstance(kind, kinds.Text):
        text = (f"“{data}”",)
    elif isinstance(kind, kinds.Vector):
        numbers = (
            (Math(values.number(item, style), f"{name}[{place}]"),) for place, item in enumerate(data, 1)
        )
        head_spans = (Math(kind.symbol), " = ") if kind.symbol else ()
        text = (*head_spans, "(", *joined(numbers, values.separator(style)), ")")
    else:
        text = values.shown(data, style)
    return [Paragraph((*about, ": ", *text, "."))]


def given(problem: Problem, style: Style) -> list[Block]:
    """The Given section."""
    topic = problem.topic
    blocks: list[Block] = [Label("Given")]
    displayed: set[str] = set()
    for exhibit in topic.display(problem.given | problem.conventions) if topic.display else ():
        if isinstance(exhibit, Exhibit):
            displayed.update(exhibit.inputs)
            blocks.append(values.table(prose(exhibit.caption), exhibit.header, exhibit.rows, style))
        else:
            blocks.append(Picture(exhibit))
    for name, data in problem.given.items():
        if name not in displayed and not _is_scalar(topic, name):
            blocks += _given(name, topic.inputs[name], data, style)
    if numbers := scalars(problem, style, displayed):
        blocks.append(Paragraph((*values.capitalised(joined(numbers, "; ")), ".")))
    return blocks
