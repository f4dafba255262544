"""A solution as plain data, for JSON. docs/python.md describes it."""

import math
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from byhand.checking.lines import Line
from byhand.checking.solution import Solution, shown
from byhand.documents.example import full_question
from byhand.listings.library import run_library
from byhand.listings.replay import replay
from byhand.maths.expression import Quantity, named_leaves
from byhand.maths.numbers import Value, as_float, is_exact, is_whole
from byhand.prose import text_of
from byhand.trace.answers import mapped
from byhand.trace.steps import label_of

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
    if (label := label_of(quantity)) is not None:
        return label if (members := getattr(quantity, "members", None)) is None else list(members)
    if quantity.value is None:
        return None
    if is_whole(quantity.value) and abs(quantity.value) < 2**63:
        return int(quantity.value)
    number = as_float(quantity.value)
    return number if math.isfinite(number) else None


def _exact_answer(quantity: Quantity) -> str | None:
    return _exact(quantity.value) if label_of(quantity) is None else None


def _with_text_keys(items: list[Any] | dict[Any, Any]) -> Any:
    return {str(name): item for name, item in items.items()} if isinstance(items, dict) else items


def answers(solution: Solution) -> dict[str, Answer]:
    """The answers by name."""
    views = (_value, _exact_answer, partial(shown, places=solution.style.places))
    return {
        name: Answer(*[mapped(answer, view, _with_text_keys) for view in views])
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
    solution.trace.work.lay_out()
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
