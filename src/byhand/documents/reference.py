"""A topic's entry in the reference: what it takes, what it gives, and a command to try."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from byhand.chance import DIFFICULTIES
from byhand.documents.blocks import Block, Bullets, Label, Listing
from byhand.documents.data import encode
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.prose import Code, Math, Prose, joined, prose, text_of
from byhand.sampling import Sampler
from byhand.trace.steps import Step
from byhand.trace.topic import Convention, Topic, Variable


class _Family(NamedTuple):
    """Steps that can be asked for by one name. `example` is one key, if the steps have indices."""

    name: str
    meaning: Prose
    example: str | None
    is_usual: bool


def _typed(data: Data) -> str:
    """An input as one would type it."""
    if (
        isinstance(data, list)
        and len(data) > 1
        and all(re.fullmatch(r"[\w./-]+", str(item)) for item in data)
    ):
        return ",".join(map(str, data))
    return encode(data).decode() if isinstance(data, list | dict) else str(data)


def command(topic: Topic, options: Sequence[str] = ()) -> str:
    """A command that solves an easy problem."""
    given = Sampler(topic, "easy", 1).draw(0).problem.stored()
    words = [f"{name}={shlex.quote(_typed(data))}" for name, data in given.items()]
    return " ".join(["byhand solve", topic.id, *words, *map(shlex.quote, options)])


def _input(name: str, kind: kinds.Input) -> Prose:
    presence = (
        ", optional" if kind.optional else "" if kind.default is None else f", by default {kind.default}"
    )
    return (Code(name), f" ({kind.kind}{presence}): ", *prose(kind.about))


def _convention(name: str, convention: Convention) -> list[Prose]:
    return [
        joined(
            [
                (Code(f"{name}={str(option).lower()}"), " (default)" * (option == convention.default)),
                *([prose(sentence)] if sentence else []),
            ],
            ": ",
        )
        for option, sentence in convention.options.items()
    ]


def _drawn_steps(source: Sampler) -> dict[str, list[Step]]:
    families: dict[str, list[Step]] = {}
    for step in source.draw(0).work.steps:
        families.setdefault(step.family, []).append(step)
    return families


def _families(topic: Topic) -> list[_Family]:
    """Those that are declared or in an easy problem, apart from any that an answer's name stands for."""
    usual = _drawn_steps(Sampler(topic, "easy", 1))
    names = [name for name in {**topic.variables, **usual} if name not in topic.answers]
    others = [Sampler(topic, difficulty, 1) for difficulty in DIFFICULTIES[1:]] + [
        Sampler(topic, "easy", 1, {name: option})
        for name, convention in topic.conventions.items()
        for option in list(convention.options)[1:]
    ]
    drawn = usual
    for source in others:
        if not drawn.keys() >= set(names):
            drawn = _drawn_steps(source) | drawn
    families = []
    for name in names:
        step = steps[len(steps) // 2] if (steps := drawn.get(name)) else None
        meaning = prose(topic.variables.get(name, Variable()).meaning)
        example = step.key if step and step.key != name else None
        families.append(
            _Family(name, meaning or ((Math(step.symbol),) if step else ()), example, name in usual)
        )
    return families


def _family(family: _Family) -> Prose:
    name = (Code(family.name), " (in some problems)" * (not family.is_usual))
    example = (", such as ", Code(family.example)) if family.example else ()
    return (*name, ": " * bool(family.meaning), *family.meaning, *example)


def entry(topic: Topic, options: Sequence[str] = ()) -> list[Block]:
    """The entry, without a heading."""
    conventions = [line for name, choice in topic.conventions.items() for line in _convention(name, choice)]
    conventions += map(prose, topic.rules)
    stated: list[Block] = [Label("Conventions"), Bullets(tuple(conventions))]
    families = tuple(map(_family, _families(topic)))
    steps: list[Block] = [Label("Steps"), Bullets(families)]
    return [
        Label("Inputs"),
        Bullets(tuple(_input(name, kind) for name, kind in topic.inputs.items())),
        *(stated if conventions else []),
        Label("Answers"),
        Bullets(tuple((Code(name), ": ", *prose(wording)) for name, wording in topic.answers.items())),
        *(steps if families else []),
        Label("Try"),
        Listing(command(topic, options), "text"),
    ]


def entry_data(topic: Topic, options: Sequence[str] = ()) -> dict[str, object]:
    """The entry as plain data."""
    return {
        "id": topic.id,
        "title": topic.title,
        "area": topic.area,
        "inputs": {
            name: {
                "about": text_of(prose(kind.about)),
                "kind": kind.kind,
                "required": not kind.optional and kind.default is None,
                "default": kind.default,
            }
            for name, kind in topic.inputs.items()
        },
        "conventions": {name: list(convention.options) for name, convention in topic.conventions.items()},
        "answers": list(topic.answers),
        "steps": {
            family.name: {"meaning": text_of(family.meaning), "example": family.example}
            for family in _families(topic)
        },
        "command": command(topic, options),
    }
