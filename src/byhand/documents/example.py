"""One worked example: question, Given, To find, formulas, Solution and the closing line."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from byhand.checking.solution import Solution
from byhand.documents import question, values, working
from byhand.documents.blocks import Block, Equation, Heading, Label, Paragraph
from byhand.maths.expression import Expr, Quantity
from byhand.maths.numbers import is_exact
from byhand.maths.numerals import Style, fraction_numeral, typeset
from byhand.prose import Math, Prose, Span, joined, prose
from byhand.trace.answers import mapped
from byhand.trace.steps import Choice, label_of
from byhand.trace.topic import Topic

_FORMULA_HEADING = Heading(3, ("Formula and why it applies",))
_SINGLE = frozenset((Expr, Choice))
_ANSWER = Label("Answer")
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
    firsts: dict[str, str | None] = {}
    for line in solution.lines.values():
        step = line.step
        if step.family not in firsts and step.label is None and step.expr is not None and step.expr.shape:
            firsts[step.family] = line.formula()
    return list(filter(None, firsts.values()))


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


@lru_cache(maxsize=1024)
def _lead(wording: str) -> Prose:
    """What stands before an answer: `recall `, or `x = `."""
    name = prose(wording.removeprefix("the "))
    return (*name, " = " if len(name) == 1 and isinstance(name[0], Math) else " ")


def closing(solution: Solution) -> Paragraph:
    """All the answers in one line."""
    wording, style = solution.topic.answers, solution.style
    spans: list[Span] = []
    for name, answer in solution.trace.answers.items():
        spans += _lead(wording[name])
        if type(answer) is Expr and not style.fractions and (key := answer.leaves[0].key) in solution.rounded:
            spans += (Math(style.latex(typeset(solution.rounded[key])), key), "; ")  # by far the commonest
        else:
            spans += (*mapped(answer, partial(_single, style), partial(_several, style)), "; ")
    return Paragraph((*values.capitalised(tuple(spans[:-1])), "."))


def _is_grid(answer: Any) -> bool:
    """Whether an answer is rows of single values, all of one length, and few enough to set side by side."""
    if not isinstance(answer, list | dict) or not answer:
        return False
    rows = list(answer.values() if isinstance(answer, dict) else answer)
    if not all(type(row) is type(rows[0]) and isinstance(row, list | dict) and row for row in rows):
        return False
    cells = [cell for row in rows for cell in (row.values() if isinstance(row, dict) else row)]
    columns = {tuple(row) if isinstance(row, dict) else len(row) for row in rows}
    return len(columns) == 1 and not any(isinstance(cell, list | dict) for cell in cells)


def _grid(name: Prose, answer: Any, style: Style) -> list[Block]:
    def as_they_are(items: Any) -> Any:
        return items

    def named(items: Any) -> dict[Any, Any]:
        return items if isinstance(items, dict) else dict(enumerate(items, 1))

    rows = named(mapped(answer, partial(values.result, style=style), as_they_are))
    cells, columns = [list(named(row).values()) for row in rows.values()], named(next(iter(rows.values())))
    is_plain = isinstance(answer, list) and isinstance(answer[0], list)
    fits = len(rows) <= question.TALLEST_MATRIX and len(columns) <= question.WIDEST_MATRIX
    if is_plain and fits and all(isinstance(cell, Math) for row in cells for cell in row):
        return [Paragraph((*name, ":")), Equation(values.matrix(cells, style))]
    if is_plain and not any(isinstance(cell, Math) for row in cells for cell in row):
        listing = joined((_several(style, [(cell,) for cell in row]) for row in cells), "; ")
        return [Paragraph((*name, ": ", *listing, "."))]
    headed = [[str(heading), *row] for heading, row in zip(rows, cells, strict=True)]
    return [values.table(name, ["", *map(str, columns)], headed, style)]


def result(solution: Solution) -> list[Block]:
    """The answers under their own label. Lists have a line each, and rows of them are a matrix or a table."""
    answers, style = solution.trace.answers, solution.style
    if _SINGLE.issuperset(map(type, answers.values())):
        return [_ANSWER, closing(solution)]
    blocks: list[Block] = [_ANSWER]
    for key, answer in answers.items():
        name = values.capitalised(prose(solution.topic.answers[key].removeprefix("the ")))
        if _is_grid(answer):
            blocks += _grid(name, answer, style)
        else:
            text = mapped(answer, partial(_single, style), partial(_several, style))
            text = (text[1:-1] or ("none",)) if isinstance(answer, list | dict) else text
            blocks.append(Paragraph((*name, ": ", *text, ".")))
    return blocks


def full_question(solution: Solution) -> Prose:
    """The question that the whole solution answers."""
    wanted, _ = _to_find(solution.topic, tuple(solution.trace.answers))
    return question.question(solution.problem, solution.style, wanted, question.conventions(solution.trace))


def statement(solution: Solution) -> list[Block]:
    """The question, Given and To find."""
    _, to_find = _to_find(solution.topic, tuple(solution.trace.answers))
    return [
        Paragraph(full_question(solution)),
        *question.given(solution.problem, solution.style, restate=True),
        *to_find,
    ]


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
        *((_FORMULA_HEADING, *how) if (how := method(solution)) else ()),
        _SOLUTION_HEADING,
        *working.numbered(working.stages(solution, all_steps=all_steps, as_text=as_text)),
        *result(solution),
    ]
