"""The numbers on a page, read from its blocks: the givens, the typeset lines, the choices and the answers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from byhand.checking import check
from byhand.checking.lines import Line
from byhand.checking.solution import Solution
from byhand.checking.typeset import Unreadable, calculator_text, items_of, split
from byhand.documents import example, question
from byhand.documents.blocks import Block, Bullets, Equation, Paragraph, Table
from byhand.errors import CheckError
from byhand.inputs import kinds
from byhand.inputs.graphs import Edges
from byhand.maths.expression import Expr
from byhand.maths.numbers import as_float
from byhand.maths.numerals import Form
from byhand.maths.printing import layouts, script
from byhand.prose import Math, Prose, text_of
from byhand.trace.answers import flattened
from byhand.trace.steps import label_of


def _value(latex: str) -> Any:
    """The number that some maths ends in, if it does."""
    try:
        return check.evaluate(calculator_text(split(items_of(latex), "=")[-1]))
    except Unreadable:
        return None


def _numbers(texts: Iterable[Prose]) -> list[Any]:
    values = (_value(span.latex) for text in texts for span in text if isinstance(span, Math))
    return [value for value in values if value is not None]


def _rows(block: Block) -> list[list[Any]]:
    """The numbers in a block, row by row."""
    if isinstance(block, Table):
        return [_numbers(cell.text for cell in row) for row in block.rows]
    if isinstance(block, Bullets):
        return [_numbers([item]) for item in block.items]
    if isinstance(block, Equation) and (body := re.search(r"begin\{bmatrix\}(.*)\\end", block.latex)):
        return [[_value(cell) for cell in row.split("&")] for row in body[1].split("\\\\")]
    return [_numbers([block.text])] if isinstance(block, Paragraph) else []


def _stands_in(wanted: Sequence[Any], printed: Iterable[Any]) -> bool:
    left = (Fraction(number.p, number.q) for number in printed)
    return all(Fraction(int(number.numerator), int(number.denominator)) in left for number in wanted)


def _rows_stand_in(wanted: Sequence[Sequence[Any]], printed: Iterable[Sequence[Any]]) -> bool:
    left = iter(printed)
    return all(any(_stands_in(row, other) for other in left) for row in wanted)


def _is_headed(table: Table, axes: Sequence[Sequence[Any]]) -> bool:
    """Whether a table's rows, and then its last columns, are headed by these labels."""
    headings = ([row[0].text for row in table.rows], table.header[-len(axes[-1]) :])
    return all(
        len(labels) == len(texts)
        and all(str(label) in text_of(text) for label, text in zip(labels, texts, strict=True))
        for labels, texts in zip(axes, headings, strict=False)
    )


def _is_printed(kind: kinds.Input, data: Any, block: Block, axes: Sequence[Sequence[Any]]) -> bool:
    rows = _rows(block)
    if axes and isinstance(block, Table) and not _is_headed(block, axes):
        return False
    if isinstance(kind, kinds.Matrix):
        return _rows_stand_in(data, rows)
    numbers = list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else [data]
    if isinstance(kind, Edges):
        numbers = [cost for *_, cost in data]
    return _stands_in(numbers, (number for row in rows for number in row))


def read_givens(solution: Solution) -> None:
    """Every number that is given must be printed, in its own row and in its own order."""
    problem = solution.problem
    blocks = question.given(problem, solution.style, restate=True)
    for name, data in problem.given.items():
        kind = problem.topic.inputs[name]
        axes = [problem.given[axis] for axis in kind.axes if isinstance(axis, str)]
        if kind.traced and not any(_is_printed(kind, data, block, axes) for block in blocks):
            raise CheckError(f"the input {name} is not printed as it was given: {problem.stored()[name]}")


def _in_full(expr: Expr) -> Any:
    text, _ = layouts(expr.shape, (Form.PLAIN,) * len(expr.leaves))
    numbers = (Fraction(*map(int, quantity.value.as_integer_ratio())) for quantity in expr.leaves)
    return check.evaluate(text % tuple(f"({number})" for number in numbers))


def _read_choice(line: Line) -> None:
    step = line.step
    assert step.candidates and step.expr is not None
    best, noise = _in_full(step.expr), check.evaluate("1e-80")
    winners = [
        name for name, expr in step.candidates.items() if abs(_in_full(expr) - best) <= noise * abs(best)
    ]
    if winners[:1] != [step.label] or not line.latex().endswith(f"={script(winners[0])}"):
        raise CheckError(f"{step.key} is printed as {step.label}, but the best candidate is {winners}")


def read_lines(solution: Solution) -> None:
    """Each side of each typeset line must give the step's value, and a choice must name the first best."""
    for line in solution.lines.values():
        step = line.step
        if line.shown is None or step.convention:
            continue
        if step.candidates:
            _read_choice(line)
        latex = line.latex()
        numbers = latex.partition(r"\;\Rightarrow")[0] if step.candidates else latex[len(step.symbol) + 1 :]
        exact = str(Fraction(*map(int, step.value.as_integer_ratio())))
        try:
            sides = [calculator_text(side) for side in split(items_of(numbers), "=")]
        except Unreadable:
            sides = [""]
        if not all(check.holds(text, line.shown) for text in (exact, *sides)):
            raise CheckError(f"{step.key} is typeset as {latex}, which is not {line.shown}")


def _printed_answers(solution: Solution) -> Iterator[Any]:
    for block in example.result(solution):
        if isinstance(block, Paragraph | Bullets):  # its words may hold numbers too, but those have no key
            texts = [block.text] if isinstance(block, Paragraph) else block.items
            yield from _numbers([tuple(s for s in text if isinstance(s, Math) and s.key) for text in texts])
        else:
            yield from (number for row in _rows(block) for number in row)


def read_answers(solution: Solution) -> None:
    """The final answers must be printed in order, each within half a unit of its last place."""
    printed, reach = _printed_answers(solution), 0.5000001 * 10.0**-solution.style.places
    for _, step in flattened(solution.trace.answers):
        if label_of(step) is None and step.value is not None:
            value = as_float(step.value)
            if not any(abs(number - value) <= reach + 1e-15 * abs(value) for number in printed):
                raise CheckError(
                    f"the answer {step.key} is not printed in its place, as {value:.10g} rounded"
                )
