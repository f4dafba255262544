"""The kinds of input that a topic can declare. Each reads what a user gave, or says what is wrong."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import Any, ClassVar, TypeAlias, TypeVar

from byhand.errors import InputError, excerpt
from byhand.inputs import values
from byhand.maths.numbers import Value, is_whole
from byhand.maths.numerals import exact_numeral

Data: TypeAlias = Any  # exact numbers, labels and texts, in lists and dicts
# What names the positions along an index: an input that lists labels, some LaTeX for each, a function from
# the givens to that LaTeX, or nothing.
Axis: TypeAlias = str | tuple[str, ...] | Callable[[dict[str, Any]], Sequence[str]] | None
T = TypeVar("T")

_FLOAT_NOISE = 1e-12  # probabilities that a program normalised miss 1 by less than this


@dataclass(frozen=True)
class Input:
    """An input of a topic: its symbol in LaTeX (which may be empty) and what it is, in words.

    What follows a semicolon in `about` is for the reference, and is left out of questions. `axes` names the
    positions along each index, and `entry` is the symbol of one number, as in `b_{#1}(#2)`.
    """

    symbol: str
    about: str
    _: KW_ONLY
    default: object = None
    optional: bool = False
    axes: tuple[Axis, ...] = ()
    entry: str = ""

    kind: ClassVar[str]
    traced: ClassVar[bool] = False  # whether the solver gets its numbers as expressions

    @property
    def name(self) -> str:
        """What a question calls it."""
        return self.about.partition(";")[0]

    def read(self, raw: object) -> Data:
        """The input's value, or an `InputError`."""
        raise NotImplementedError


def _each(items: list[object], read: Callable[[object], T], longest: int, noun: str = "item") -> list[T]:
    if not items:
        raise InputError("it is empty.")
    if len(items) > longest:
        raise InputError(f"it has {len(items):,} {noun}s, and the limit is {longest:,}.")
    result: list[T] = []
    try:
        result.extend(map(read, items))
    except InputError as error:
        raise InputError(f"{noun} {len(result) + 1}: {error}") from None
    return result


def _require_equal_lengths(lists: Iterable[tuple[object, list[Data]]], noun: str) -> None:
    (first_name, first), *others = lists
    for name, other in others:
        if len(other) != len(first):
            raise InputError(
                f"{noun} {name} has {len(other)} values, but {noun} {first_name} has {len(first)}."
            )


@dataclass(frozen=True, kw_only=True)
class Number(Input):
    """A number, kept exactly as typed."""

    minimum: float | None = None
    maximum: float | None = None
    positive: bool = False
    whole: bool = False

    kind = "a number"
    traced = True

    def read(self, raw: object) -> Data:
        value = raw if type(raw) is int and abs(raw) < 10**30 else values.read_number(raw)
        if self.whole and not is_whole(value):
            fault = "is not a whole number"
        elif self.positive and value <= 0:
            fault = "must be above 0"
        elif self.minimum is not None and value < self.minimum:
            fault = "cannot be negative" if self.minimum == 0 else f"must be at least {self.minimum}"
        elif self.maximum is not None and value > self.maximum:
            fault = f"must be at most {self.maximum:,}"
        else:
            return value
        raise InputError(f"{exact_numeral(value).text} {fault}.")


@dataclass(frozen=True, kw_only=True)
class Count(Number):
    """A whole number, from 0 up."""

    minimum: float | None = 0
    whole: bool = True

    kind = "a count"


@dataclass(frozen=True, kw_only=True)
class Probability(Number):
    """A number from 0 to 1."""

    minimum: float | None = 0
    maximum: float | None = 1

    kind = "a probability"


@dataclass(frozen=True, kw_only=True)
class Size(Count):
    """A whole number that steers the algorithm, such as k. The solver gets a plain `int`."""

    minimum: float | None = 1
    maximum: float | None = 100

    kind = "a whole number"
    traced = False


@dataclass(frozen=True, kw_only=True)
class Vector(Number):
    """A list of numbers. The bounds hold for each."""

    longest: int = 2000
    sums_to_one: bool = False

    kind = "a list of numbers"

    def read(self, raw: object) -> Data:
        numbers: list[Value] = _each(values.read_list(raw), super().read, self.longest)
        if self.sums_to_one and abs(sum(numbers) - 1) > _FLOAT_NOISE:
            raise InputError(f"the probabilities sum to {exact_numeral(sum(numbers)).text}, not to 1.")
        return numbers


@dataclass(frozen=True, kw_only=True)
class Matrix(Vector):
    """Rows of numbers, typed `1,2;3,4` or as JSON. `longest` and `sums_to_one` hold for each row."""

    longest: int = 50
    most_rows: int = 50
    ragged: bool = False

    kind = "rows of numbers"

    def read(self, raw: object) -> Data:
        typed = values.read_list(raw, "|\n;")
        if self.ragged and typed and all(isinstance(item, int | float | Decimal) for item in typed):
            typed = [typed]  # a flat list is one row
        rows = _each(typed, super().read, self.most_rows, "row")
        if not self.ragged:
            _require_equal_lengths(enumerate(rows, 1), "row")
        return rows


@dataclass(frozen=True, kw_only=True)
class Label(Input):
    """One label. Among the inputs of one `family`, labels that differ only in letter case are the same."""

    family: str = "class"

    kind = "a label"

    def read(self, raw: object) -> Data:
        return values.read_label(raw)


@dataclass(frozen=True, kw_only=True)
class Labels(Label):
    """A list of labels. With `distinct`, each may stand only once."""

    longest: int = 2000
    distinct: bool = False

    kind = "a list of labels"

    def read(self, raw: object) -> Data:
        labels = _each(values.read_list(raw), values.read_label, self.longest)
        if self.distinct:
            ((label, times),) = Counter(map(values.identity, labels)).most_common(1)
            if times > 1:
                raise InputError(f"{excerpt(label)} stands twice. Letter case does not tell labels apart.")
        return labels


@dataclass(frozen=True, kw_only=True)
class Text(Input):
    """A text of at most `longest` characters and `most_words` words."""

    longest: int = 5000
    most_words: int = 200
    may_be_empty: bool = False

    kind = "a text"

    def read(self, raw: object) -> Data:
        text = values.read_text(raw)
        if not text and not self.may_be_empty:
            raise InputError("the text is empty.")
        sizes = ((len(text), self.longest, "characters"), (text.count(" ") + 1, self.most_words, "words"))
        for size, limit, unit in sizes:
            if size > limit:
                raise InputError(f"the text has {size:,} {unit}, and the limit is {limit:,}.")
        return text


@dataclass(frozen=True, kw_only=True)
class Texts(Text):
    """A list of texts, typed `one text|another` or as JSON."""

    most_texts: int = 100

    kind = "a list of texts"

    def read(self, raw: object) -> Data:
        if isinstance(raw, str) and re.fullmatch(r"[^\[|\n][^|\n]*(,\s|;[^|\n])[^|\n]*", raw.strip()):
            mark = "semicolon" if ";" in raw else "comma"
            raise InputError(f"a {mark} here may part two texts or belong to one. End each text with |.")
        return _each(values.read_list(raw, "|\n,"), super().read, self.most_texts, "text")


@dataclass(frozen=True, kw_only=True)
class Columns(Input):
    """A table of labels, as column names with their values."""

    most_columns: int = 30
    most_rows: int = 2000

    kind = "columns of labels"

    def read(self, raw: object) -> Data:
        named = values.read_mapping(raw)
        read = Labels("", "", longest=self.most_rows).read
        columns = _each(list(named.values()), read, self.most_columns, "column")
        _require_equal_lengths(zip(map(excerpt, named), columns, strict=True), "column")
        table = {}
        for name, column in zip(named, columns, strict=True):
            spelt = values.spellings(column)
            table[name] = [spelt[label] for label in column]
        return table


@dataclass(frozen=True, kw_only=True)
class WordCounts(Input):
    """Words with how often each occurs, typed `hug:10,pug:5` or as JSON."""

    most_words: int = 200

    kind = "words with counts"
    traced = True

    def read(self, raw: object) -> Data:
        named = values.read_mapping(raw)
        _each(
            list(named),
            Text("", "", longest=values.LONGEST_LABEL, most_words=1).read,
            self.most_words,
            "word",
        )
        counts = _each(list(named.values()), Count("", "", minimum=1).read, self.most_words, "word")
        return dict(zip(named, counts, strict=True))
