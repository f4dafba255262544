"""The question, the givens and the conventions. Nothing here reads an answer's value."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from byhand.documents import values
from byhand.documents.blocks import Block, Bullets, Equation, Label, Paragraph, Picture
from byhand.inputs import kinds
from byhand.inputs.graphs import ByName, Edges
from byhand.inputs.kinds import Data
from byhand.maths.numerals import Style
from byhand.prose import Math, Prose, joined, listed, prose, slots_in
from byhand.trace.problem import Problem
from byhand.trace.run import Trace
from byhand.trace.topic import ConventionOption, Exhibit, Topic
from byhand.trace.work import numbered

WIDEST_MATRIX = 10  # amsmath's limit on columns
TALLEST_MATRIX = 20


def conventions(trace: Trace) -> tuple[Prose, ...]:
    """The conventions and rules that the answers depend on."""
    problem = trace.problem
    idle = trace.work.review.idle_rules() if trace.work.review else ()
    return _stated(problem.topic, tuple(problem.conventions.items()), trace.work.divided_by_zero, idle)


@lru_cache(maxsize=256)
def _stated(
    topic: Topic,
    options: tuple[tuple[str, ConventionOption], ...],
    divided_by_zero: bool,
    idle: tuple[str, ...],
) -> tuple[Prose, ...]:
    chosen = [
        topic.conventions[name].options[option]
        for name, option in options
        if name != "zero_division" or divided_by_zero
    ]
    return tuple(prose(rule) for rule in (*chosen, *topic.rules) if rule and rule not in idle)


def wanted(topic: Topic, answers: Sequence[str]) -> Prose:
    """What is to be found, in words."""
    return listed(prose(topic.answers[name]) for name in answers)


def scalars(problem: Problem, style: Style, skipped: Collection[str] = ()) -> list[Prose]:
    """Each given that is a single number: `TP=6`, or `learning rate η=0.1`."""
    topic, given = problem.topic, problem.given
    return [
        _scalar(topic, name, given[name], style)
        for name in _scalars(topic)
        if name in given and name not in skipped
    ]


@cache
def _scalars(topic: Topic) -> tuple[str, ...]:
    return tuple(name for name in topic.inputs if _is_scalar(topic, name))


def _is_scalar(topic: Topic, name: str) -> bool:
    return isinstance(topic.inputs[name], kinds.Number) and not isinstance(topic.inputs[name], kinds.Vector)


@lru_cache(maxsize=4096)
def _scalar(topic: Topic, name: str, data: Data, style: Style) -> Prose:
    kind, number = topic.inputs[name], values.number(data, style)
    if len(kind.symbol) > 1 and kind.symbol.isalpha():  # an abbreviation explains itself
        return (f"{kind.symbol}=", Math(number, name))
    if not kind.name:
        return (Math(f"{kind.symbol}={number}", name),)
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
    return joined(filter(None, [story(problem, style), ("Find ", *to_find, "."), *rules]), " ")


def _given(name: str, kind: kinds.Input, data: Data, style: Style) -> list[Block]:
    if not kind.name:  # an argument of a bare function, which has only its symbol
        if isinstance(kind, kinds.Matrix) and len(data) <= TALLEST_MATRIX and len(data[0]) <= WIDEST_MATRIX:
            return [Equation(f"{kind.symbol}={values.matrix(data, style)}", name)]
        value = (f"“{data}”",) if isinstance(data, str) else values.shown(values.nested(data), style)
        return [Paragraph((Math(kind.symbol), " = ", *(value or ("none",)), "."))]
    about = values.capitalised(prose(kind.name))
    if isinstance(kind, kinds.Columns):
        return [values.table(about, ["Row", *data], numbered(*data.values()), style)]
    if isinstance(kind, Edges):
        return [values.table(about, ["From", "To", "Cost"], data, style)]
    if isinstance(kind, ByName):
        return [values.table(about, ["", *data], [[Math(kind.symbol), *data.values()]], style)]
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


def _told(topic: Topic, setting: int, names: tuple[str, ...]) -> frozenset[str]:
    """The inputs that a story states in full."""
    slots = slots_in(topic.settings[setting])
    lists_all = "given" in slots and all(_is_scalar(topic, name) for name in names)
    return frozenset(names if lists_all else slots)


def given(problem: Problem, style: Style, *, restate: bool = False) -> list[Block]:
    """The Given section. What the story has said is left out, unless a worked example is to `restate` it."""
    topic = problem.topic
    blocks: list[Block] = [Label("Given")]
    displayed = set() if restate else set(_told(topic, problem.setting, tuple(problem.given)))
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
    return blocks if len(blocks) > 1 else []
