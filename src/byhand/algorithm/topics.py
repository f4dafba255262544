"""Making a topic of a plain function and the text file beside it."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

from byhand.algorithm.changes import Change
from byhand.algorithm.layout import Board, Run
from byhand.algorithm.solver import Algorithm, Special
from byhand.algorithm.text import bullets, read_text
from byhand.errors import TopicError
from byhand.inputs.kinds import Input
from byhand.maths.latex import literal
from byhand.trace.topic import Answers, Convention, Topic, Variable
from byhand.trace.work import Work

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega"
)


def symbol_for(name: str) -> str:
    """A Python name as LaTeX: `x1` has a subscript, `sigma` is Greek, and `net_pay` is words."""
    stem, number = re.fullmatch(r"(.+?)_?(\d*)", name.strip("_") or "x").groups()  # type: ignore[union-attr]
    if _GREEK.fullmatch(stem):
        stem = f"\\{stem} "
    elif not (len(stem) == 1 and stem.isascii()):
        stem = literal(stem.replace("_", " "))
    return f"{stem}_{{{number}}}" if number else stem


def solver(algorithm: Algorithm) -> Callable[..., Answers]:
    """What a `Topic` holds as its `solve`."""

    @wraps(algorithm.function)
    def solve(work: Work, /, **given: Any) -> Answers:
        return algorithm.solve(work, given)

    return solve


def topic_from(
    function: Callable[..., Any],
    *,
    inputs: Mapping[str, Input],
    variables: Mapping[str, Variable],
    answers: Mapping[str, str],
    conventions: Mapping[str, Convention] | None = None,
    slips: Mapping[str, Change] | None = None,
    slip_if: Mapping[str, Callable[[Run], object]] | None = None,
    occasional: Collection[str] = (),
    special: Sequence[Special] = (),
    refuse: Mapping[str, Callable[[Run], object]] | None = None,
    suits: Callable[[Run], object] | None = None,
    state_if: Mapping[str, Callable[[Run], object]] | None = None,
    layout: Callable[[Board, Run], None] | None = None,
    in_order: Sequence[str] = (),
    shared: Sequence[str] = (),
    ask: Sequence[str] = (),
    **fields: Any,
) -> Topic:
    """The topic whose algorithm is this function, and whose prose is the `.md` file beside its own.

    `slips` and `special` change the function. Hooks read its finished run: `slip_if`, `refuse` and `state_if`
    say whether the slip, the refusal or the rule with each id applies, `suits` whether the problem is fit to
    draw, and `layout` arranges the working. Other `fields` go to `Topic`. See docs/own-topics.md.
    """
    code, conventions, slips = function.__code__, conventions or {}, slips or {}
    file = Path(code.co_filename)
    text = read_text(file.with_suffix(".md"), *(file.with_name(name) for name in shared))
    for name in code.co_varnames[: code.co_argcount]:
        if name not in inputs and name not in conventions:
            raise TopicError(f"{file}, line {code.co_firstlineno}: {name} is not an input or a convention.")

    if not text.items["stories"]:
        raise TopicError(f"{text.path}: add a story, as `- plain: ...` under the heading `## Stories`.")

    for name in (slip_if or {}).keys() - slips.keys():
        raise TopicError(f"{file}: in slip_if, {name!r} is not one of the slips.")

    stated = text.items["conventions"]
    conventions = {
        name: replace(
            convention,
            options={
                option: stated.get(f"{name}={str(option).lower()}", sentence)
                for option, sentence in convention.options.items()
            },
        )
        for name, convention in conventions.items()
    }
    bearing = {
        sentence: bears
        for name, bears in (state_if or {}).items()
        for sentence in (
            conventions[name].options.values() if name in conventions else [text.sentence("rules", name)]
        )
    }
    variables = {
        name: replace(
            variable,
            symbol=variable.symbol or symbol_for(name),
            meaning=variable.meaning or answers.get(name, ""),
        )
        for name, variable in variables.items()
    }
    # An answer that is not declared is recorded as it is returned, unless it is made of steps already.
    returned = {name: Variable(meaning, symbol=symbol_for(name)) for name, meaning in answers.items()}
    algorithm = Algorithm(
        function,
        variables,
        returned,
        tuple(conventions),
        slips,
        special,
        {text.sentence("refusals", name): holds for name, holds in (refuse or {}).items()},
        suits,
        bearing,
        layout,
        partial(text.sentence, "working"),
        in_order,
        slip_if=slip_if or {},
        occasional=occasional,
    )
    usual = [name for name, variable in variables.items() if variable.asked and name not in ask]
    return Topic(
        id=fields.pop("id", file.stem.replace("_", "-")),
        title=text.title,
        task=text.sections["task"],
        explanation=text.explanation,
        why=text.sections["why"],
        notes=bullets(text.sections["notes"]),
        symbols=text.items["symbols"],
        settings=list(text.items["stories"].values()),
        stories=list(text.items["stories"]),
        rules=list(text.items["rules"].values()),
        slips={name: text.sentence("slips", name) for name in slips},
        inputs=inputs,
        variables=variables,
        answers=answers,
        conventions=conventions,
        ask=list(dict.fromkeys([*usual, *(ask or answers)])) if usual else ask,
        solve=solver(algorithm),
        **fields,
    )
