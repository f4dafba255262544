"""A solution as plain data, for JSON. docs/python.md describes it."""

import math
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from byhand.documents.example import full_question
from byhand.maths.expression import Expr, Quantity, named_leaves
from byhand.maths.numbers import Value, as_float, is_exact, is_whole
from byhand.prose import text_of
from byhand.trace.library import run_library
from byhand.trace.lines import Line
from byhand.trace.listing import replay
from byhand.trace.solution import Solution, shown
from byhand.trace.steps import Choice, Step

SCHEMA = 1
encode = msgspec.json.Encoder(decimal_format="number").encode


class Answer(Struct, frozen=True):
    """`value` is a number, a label, None (undefined), or a list or dict of them. All three match."""

    value: Any
    exact: Any
    shown: Any


class WrittenStep(Struct, frozen=True):
    """A step in each of its printed forms. `substitution` is what one types into a calculator."""

    key: str
    title: str
    uses: list[str]
    formula: str | None
    latex: str
    text: str
    substitution: str | None
    shown: str | None
    exact: str | None
    convention: str | None
    choice: int | str | None


def _exact(value: Value | None) -> str | None:
    return str(value) if value is not None and is_exact(value) else None


def _value(quantity: Quantity) -> Any:
    if isinstance(quantity, Step) and quantity.label is not None:
        return quantity.label
    if quantity.value is None:
        return None
    if is_whole(quantity.value) and abs(quantity.value) < 2**63:
        return int(quantity.value)
    number = as_float(quantity.value)
    return number if math.isfinite(number) else None


def _mapped(answer: Any, view: Callable[[Quantity], Any]) -> Any:
    if isinstance(answer, Choice):
        return view(answer.step)
    if isinstance(answer, Expr):
        return view(answer.leaves[0])
    if isinstance(answer, dict):
        return {str(name): _mapped(item, view) for name, item in answer.items()}
    return [_mapped(item, view) for item in answer]


def answers(solution: Solution) -> dict[str, Answer]:
    """The answers by name."""
    places = solution.style.places
    return {
        name: Answer(
            _mapped(answer, _value),
            _mapped(
                answer, lambda q: None if isinstance(q, Step) and q.label is not None else _exact(q.value)
            ),
            _mapped(answer, lambda q: shown(q, places)),
        )
        for name, answer in solution.trace.answers.items()
    }


def _written(line: Line) -> WrittenStep:
    step = line.step
    return WrittenStep(
        key=step.key,
        title=step.title,
        uses=[] if step.expr is None else list(dict.fromkeys(q.key for q in named_leaves(step.expr))),
        formula=line.formula(),
        latex=line.latex(),
        text=line.text(),
        substitution=line.substitution.text if line.substitution and not step.convention else None,
        shown=line.shown,
        exact=_exact(step.value),
        convention=step.convention,
        choice=step.label,
    )


def steps(solution: Solution) -> list[WrittenStep]:
    """Every step, in order."""
    return list(map(_written, solution.lines.values()))


def solution_data(
    solution: Solution, *, with_replay: bool = False, with_library: bool = False
) -> dict[str, Any]:
    """The whole solution, ready for `encode`."""
    problem = solution.problem
    data = {
        "schema": SCHEMA,
        "topic": problem.topic.id,
        "given": problem.stored(),
        "conventions": problem.conventions,
        "question": text_of(full_question(solution)),
        "steps": steps(solution),
        "answers": answers(solution),
    }
    if with_replay:
        run = replay(solution)
        data["replay"] = {"code": run.code, "events": run.events, "stdout": run.stdout}
    if with_library:
        ran = run_library(solution)
        data["library"] = ran and {
            "name": ran.library.name,
            "code": ran.code,
            "stdout": ran.stdout,
            "agrees": ran.agrees,
            "differs": ran.library.differs or None,
        }
    return data
