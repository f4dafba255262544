"""A topic's entry in the reference: what it takes, what it gives, and a command to try."""

import re
import shlex
from collections.abc import Sequence

from byhand.documents.blocks import Block, Bullets, Label, Listing
from byhand.documents.data import encode
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.prose import Code, Prose, joined, prose, text_of
from byhand.trace.drawing import Source
from byhand.trace.topic import Convention, Topic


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
    given = Source(topic, "easy", 1).draw(0).problem.stored()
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


def entry(topic: Topic, options: Sequence[str] = ()) -> list[Block]:
    """The entry, without a heading."""
    conventions = [line for name, choice in topic.conventions.items() for line in _convention(name, choice)]
    conventions += map(prose, topic.rules)
    stated: list[Block] = [Label("Conventions"), Bullets(tuple(conventions))]
    return [
        Label("Inputs"),
        Bullets(tuple(_input(name, kind) for name, kind in topic.inputs.items())),
        *(stated if conventions else []),
        Label("Answers"),
        Bullets(tuple((Code(name), ": ", *prose(wording)) for name, wording in topic.answers.items())),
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
        "command": command(topic, options),
    }
