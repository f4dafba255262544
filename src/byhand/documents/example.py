"""One worked example: question, Given, To find, formulas, Solution and the closing line."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from byhand.documents import question, values, working
from byhand.documents.blocks import Block, Equation, Heading, Label, Paragraph
from byhand.maths.expression import Quantity
from byhand.maths.numbers import is_exact
from byhand.maths.numerals import Style, fraction_numeral
from byhand.prose import Math, Prose, joined, prose
from byhand.trace.answers import mapped
from byhand.trace.solution import Solution
from byhand.trace.steps import label_of
from byhand.trace.topic import Topic

_FORMULA_HEADING = Heading(3, ("Formula and why it applies",))
_SOLUTION_HEADING = Heading(3, ("Solution",))


def formulas(solution: Solution) -> list[str]:
    """The formulas that apply, as LaTeX. A topic that lists none gets them from its steps."""
    chosen = solution.problem.conventions
    if solution.topic.formulas:
        return [
            formula if isinstance(formula, str) else formula.latex
            for formula in solution.topic.formulas
            if isinstance(formula, str) or chosen[formula.convention] == formula.option
        ]
    firsts = {line.step.family: line for line in reversed(solution.lines.values())}
    return [
        formula
        for line in solution.lines.values()
        if firsts[line.step.family] is line and line.step.label is None and (formula := line.formula())
    ]


@lru_cache(maxsize=256)
def _method(topic: Topic, latex: tuple[str, ...], rules: tuple[Prose, ...]) -> tuple[Block, ...]:
    reasons = [text for text in (prose(topic.why), *rules) if text]
    return (*map(Equation, latex), *([Paragraph(joined(reasons, " "))] if reasons else []))


@lru_cache(maxsize=256)
def _to_find(topic: Topic, answers: tuple[str, ...]) -> tuple[Prose, tuple[Block, ...]]:
    wanted = question.wanted(topic, answers)
    return wanted, (Label("To find"), Paragraph((*values.capitalised(wanted), ".")))


def _single(style: Style, quantity: Quantity) -> Prose:
    span, value = values.result(quantity, style), quantity.value
    wants_fraction = style.fractions and label_of(quantity) is None and value is not None
    if wants_fraction and is_exact(value) and 1 < value.denominator < 10**15:
        return (span, " (", Math(fraction_numeral(value).latex), ")")
    return (span,)


def _several(style: Style, items: list[Prose] | dict[Any, Prose]) -> Prose:
    if isinstance(items, dict):
        items = [(f"{name}: ", *item) for name, item in items.items()]
    return ("(", *joined(items, values.separator(style)), ")")


def closing(solution: Solution) -> Paragraph:
    """All the answers in one line."""
    wording, style = solution.topic.answers, solution.style
    single, several = partial(_single, style), partial(_several, style)
    items = [
        (*prose(wording[name].removeprefix("the ")), " ", *mapped(answer, single, several))
        for name, answer in solution.trace.answers.items()
    ]
    return Paragraph((*values.capitalised(joined(items, "; ")), "."))


def full_question(solution: Solution) -> Prose:
    """The question that the whole solution answers."""
    wanted, _ = _to_find(solution.topic, tuple(solution.trace.answers))
    return question.question(solution.problem, solution.style, wanted, question.conventions(solution.trace))


def statement(solution: Solution) -> list[Block]:
    """The question, Given and To find."""
    _, to_find = _to_find(solution.topic, tuple(solution.trace.answers))
    return [Paragraph(full_question(solution)), *question.given(solution.problem, solution.style), *to_find]


def method(solution: Solution) -> Sequence[Block]:
    """The formulas, why they apply, and the conventions."""
    return _method(solution.topic, tuple(formulas(solution)), question.conventions(solution.trace))


def heading(topic: Topic, number: int) -> Heading:
    """`Example 1 · evaluate a classifier`."""
    return Heading(3, (f"Example {number} · {topic.task or topic.title}",))


def example(solution: Solution, number: int = 1, *, all_steps: bool = False) -> list[Block]:
    """The whole example, under level 3 headings."""
    return [heading(solution.topic, number), *body(solution, all_steps=all_steps)]


def body(solution: Solution, *, all_steps: bool = False, as_text: bool = True) -> list[Block]:
    """The example without its first heading."""
    return [
        *statement(solution),
        _FORMULA_HEADING,
        *method(solution),
        _SOLUTION_HEADING,
        *working.numbered(working.stages(solution, all_steps=all_steps, as_text=as_text)),
        closing(solution),
    ]
