"""A topic's general formulas, evaluated against the steps that they describe.

A formula's left side is matched to a step's symbol, which binds its indices. Its right side is then worked
from the numbers that the step used, and `\\sum_i` runs over each `i` that those numbers have.
"""

from collections.abc import Iterator

from byhand.checking import check
from byhand.checking.solution import Solution
from byhand.checking.typeset import Items, Symbol, Unreadable, calculator_text, items_of, match, split
from byhand.documents.example import formulas
from byhand.errors import CheckError
from byhand.maths.expression import Expr, Quantity, named_leaves
from byhand.maths.numbers import as_float
from byhand.trace.givens import traced

MOST_STEPS = 200  # of one solution; the rest repeat them


def _symbol(quantity: Quantity) -> Symbol:
    return Symbol(items_of(quantity.symbol), f"({float(quantity.value)!r})".replace("e+", "e"))


def _quantities(data: object) -> Iterator[Quantity]:
    if isinstance(data, Expr):
        yield data.leaves[0]
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _quantities(item)


def _equations(latex: str) -> Iterator[tuple[Items, Items]]:
    for equation in split(items_of(latex), r"\quad", r"\qquad"):
        left, *rights = split(equation[:-1] if equation[-1:] == (",",) else equation, "=")
        yield from ((left, right) for right in rights)


def _agrees(text: str, value: float) -> bool:
    try:
        return bool(abs(check.evaluate(text) - value) <= 1e-9 * abs(value) + 1e-12)
    except check.Undefined:
        return False


def tried_formulas(solution: Solution) -> dict[str, bool]:
    """Each formula, with whether any of it could be evaluated. Raises `CheckError` for one that is false."""
    problem = solution.problem
    inputs = [(name, kind) for name, kind in problem.topic.inputs.items() if name in problem.given]
    givens = _quantities([traced(name, kind, problem.given) for name, kind in inputs if kind.traced])
    known = {quantity.symbol: _symbol(quantity) for quantity in givens if quantity.symbol}
    listed = formulas(solution) if problem.topic.formulas else []
    equations = [(latex, *sides) for latex in listed for sides in _equations(latex)]
    verdicts: dict[tuple[str, Items, Items], dict[str, bool]] = {equation: {} for equation in equations}
    for step in solution.trace.work.steps[:MOST_STEPS]:
        if step.value is None or step.convention:
            continue
        symbol = items_of(step.symbol)
        for latex, left, right in equations if step.expr is not None else ():
            if len(left) != len(symbol) or (indices := match(left, symbol)) is None:
                continue
            assert step.expr is not None
            used = [_symbol(quantity) for quantity in named_leaves(step.expr) if quantity.symbol]
            try:  # a number that is used twice may be two terms of a sum, or two factors of one term
                texts = [
                    calculator_text(right, indices, symbols, list(known.values()))
                    for symbols in (list(dict.fromkeys(used)), used)
                ]
            except Unreadable:
                continue
            verdicts[latex, left, right][step.key] = any(_agrees(t, as_float(step.value)) for t in texts)
        if step.label is None:
            known[step.symbol] = _symbol(step)
    for (latex, _, _), by_step in verdicts.items():
        wrong = [key for key, agrees in by_step.items() if not agrees]
        if 2 * len(wrong) > len(by_step):  # a few may be special cases, as a first row is
            raise CheckError(f"the formula {latex} does not give the value of {wrong[0]}")
    return {
        latex: any(verdicts[equation] for equation in equations if equation[0] == latex) for latex in listed
    }
