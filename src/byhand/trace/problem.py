"""A problem: a topic, with inputs that have been read and found sound."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b

from msgspec import Struct

from byhand.errors import InputError, excerpt, unknown
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.inputs.values import StrayLabel, spellings
from byhand.maths.numbers import as_decimal
from byhand.trace.topic import Convention, ConventionOption, Givens, Pairs, Topic

LONG_TABLE = 40  # more pairs of labels than this are reduced to counts
LONGEST_TALLIED = 10_000_000
PAIR = ("y_true", "y_pred")

_SYNONYMS = {"yes": "true", "no": "false", "1.0": "1", "0.0": "0", "2.0": "2", "nan": "undefined"}


class Problem(Struct, frozen=True, eq=False):
    """`setting` is the position, in the topic's settings, of the story that the question tells."""

    topic: Topic
    given: Givens
    conventions: dict[str, ConventionOption]
    setting: int = 0

    @property
    def fingerprint(self) -> bytes:
        """The same for two problems with the same numbers, whatever their story."""
        return blake2b(repr((self.topic.id, self.given)).encode(), digest_size=12).digest()

    def stored(self) -> dict[str, Data]:
        """The givens as JSON holds them, exactly: `pose` reads them back. Numbers may be `Decimal`s."""
        return {name: _stored(data) for name, data in self.given.items()}


def _stored(data: Data) -> Data:
    if isinstance(data, list | tuple | set | frozenset):
        return [_stored(item) for item in data]
    if isinstance(data, dict):
        return {str(name): _stored(item) for name, item in data.items()}
    if isinstance(data, str | int | float | None):
        return data
    decimal = as_decimal(data)
    return str(data) if decimal is None else Decimal(decimal)


def input_name(topic: Topic, typed: str) -> str:
    """The input or convention that a user means, in any letter case."""
    names = (*topic.inputs, *topic.conventions)
    wanted = typed.strip().casefold().replace("-", "_")
    for name in names:
        if name.casefold() == wanted:
            return name
    raise unknown(f"input of {topic.id}", typed.strip(), names)


def inputs_for_each(topics: Sequence[Topic], raw: Mapping[str, object]) -> list[dict[str, object]]:
    """Inputs that were typed once for several topics. Each goes to the topics that have it."""
    shares: list[dict[str, object]] = [{} for _ in topics]
    for typed, value in raw.items():
        errors = []
        for topic, share in zip(topics, shares, strict=True):
            try:
                share[input_name(topic, typed)] = value
            except InputError as error:
                errors.append(error)
        if len(errors) == len(topics):
            raise errors[0]
    return shares


def _option(name: str, convention: Convention, raw: object) -> ConventionOption:
    typed = str(raw).strip().casefold()
    for option in convention.options:
        if str(option).casefold() in (typed, _SYNONYMS.get(typed)):
            return option
    options = " or ".join(str(option).lower() for option in convention.options)
    raise InputError(f"{name} is {options}, not {excerpt(raw)}.")


def _read(topic: Topic, name: str, raw: object) -> Data:
    kind = topic.inputs[name]
    if topic.tally and name in PAIR and isinstance(kind, kinds.Labels):
        kind = replace(kind, longest=LONGEST_TALLIED)
    try:
        return kind.read(raw)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_inputs(topic: Topic, raw: Mapping[str, object]) -> tuple[Givens, dict[str, ConventionOption]]:
    """Whatever inputs a user gave, each sound by itself, and all of the topic's conventions."""
    named: dict[str, object] = {}
    for typed, value in raw.items():
        name = typed if typed in topic.inputs else input_name(topic, typed)
        if name in named:
            raise InputError(f"{name} is given twice.")
        if value is not None:
            named[name] = value
    conventions = {
        name: _option(name, convention, named[name]) if name in named else convention.default
        for name, convention in topic.conventions.items()
    }
    return {name: _read(topic, name, named[name]) for name in topic.inputs if name in named}, conventions


def _with_one_spelling(topic: Topic, given: Givens) -> Givens:
    families: dict[str, list[str]] = {}
    for name in given:
        if isinstance(kind := topic.inputs[name], kinds.Label):
            families.setdefault(kind.family, []).append(name)
    for names in families.values():
        lists = {name: given[name] if isinstance(given[name], list) else [given[name]] for name in names}
        spelt = spellings(label for labels in lists.values() for label in labels)
        for name, labels in lists.items():
            respelt = [spelt[label] for label in labels]
            given[name] = respelt if isinstance(given[name], list) else respelt[0]
    return given


def require_same_length(**lists: list[Data]) -> None:
    """Refuse inputs that should pair up item by item, but do not."""
    (first_name, first), *others = lists.items()
    for name, other in others:
        if len(other) != len(first):
            raise InputError(
                f"{first_name} has {len(first)} values but {name} has {len(other)}: the lengths differ."
            )


def tallied(topic: Topic, pairs: Iterable[tuple[tuple[Data, Data], int]], given: Givens) -> Givens:
    """The givens, with the counts of (true, predicted) pairs standing in for two long lists of labels.

    `given` holds the conventions too, as they may say how the counts are laid out.
    """
    assert topic.tally
    counted = list(pairs)
    spelt = spellings(label for pair, _ in counted for label in pair)
    merged: Pairs = Counter()
    for (true, predicted), count in counted:
        merged[spelt[true], spelt[predicted]] += count
    return topic.tally(merged, {name: data for name, data in given.items() if name not in PAIR})


def assemble(
    topic: Topic, given: Givens, conventions: dict[str, ConventionOption], setting: int = 0
) -> Problem:
    """A problem from inputs that `read_inputs` has read: defaults are filled in, and the whole is checked."""
    given = _with_one_spelling(topic, dict(given))
    try:
        return Problem(topic, _completed(topic, given, conventions), conventions, setting)
    except StrayLabel as error:
        for name, data in given.items():
            if isinstance(topic.inputs[name], kinds.Labels) and error.label in data:
                raise error.at(f"{name}, item {data.index(error.label) + 1}") from None
        raise


def _completed(topic: Topic, given: Givens, conventions: dict[str, ConventionOption]) -> Givens:
    if topic.tally and len(given.get(PAIR[0], ())) > LONG_TABLE and PAIR[1] in given:
        require_same_length(**{name: given[name] for name in PAIR})
        pairs = Counter(zip(*(given[name] for name in PAIR), strict=True))
        given = tallied(topic, pairs.items(), given | conventions)
    missing = []
    for name, kind in topic.inputs.items():
        if name not in given:
            if kind.default is not None:
                given[name] = kind.read(kind.default)
            elif not kind.optional:
                missing.append(name)
    if missing:
        raise InputError(f"{topic.id} also needs {', '.join(missing)}. See: byhand show {topic.id}")
    if topic.prepare:
        given = topic.prepare(given)
    return {name: given[name] for name in topic.inputs if name in given}


def pose(topic: Topic, raw: Mapping[str, object], setting: int = 0) -> Problem:
    """A problem from inputs and conventions as a user gave them, or as they were stored."""
    return assemble(topic, *read_inputs(topic, raw), setting)
