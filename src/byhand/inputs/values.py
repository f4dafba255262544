"""Numbers, labels and lists as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Rational
from typing import TypeAlias

import msgspec

from byhand.errors import InputError, excerpt, unknown
from byhand.maths.numbers import Value, fraction

LabelValue: TypeAlias = int | str

MOST_DIGITS = 40
LEAST_EXPONENT, GREATEST_EXPONENT = -300, 30
LONGEST_LABEL = 100
LONGEST_TYPED = 5_000_000

_OUT_OF_RANGE = f"is out of range: sizes run from 1e{LEAST_EXPONENT} to below 1e{GREATEST_EXPONENT}."
_LEAST, _GREATEST = fraction(1, 10**-LEAST_EXPONENT), 10**GREATEST_EXPONENT
_LONGEST_DENOMINATOR = 10 ** (2 * MOST_DIGITS - LEAST_EXPONENT)
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,9})?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_NUMERIC_LABEL = re.compile(r"([+-]?(?:0|[1-9]\d{0,14}))(?:[.,](\d*?)0*)?", re.ASCII)
_JSON = msgspec.json.Decoder(float_hook=Decimal)


class StrayLabel(InputError):
    """A label that does not belong. Whoever knows where it stands adds that to the message."""

    def __init__(self, reason: str, label: LabelValue, place: str = "") -> None:
        super().__init__(f"{place}: {reason}" if place else reason)
        self.reason, self.label = reason, label

    def at(self, place: str) -> "StrayLabel":
        """The same error, saying where the label stands."""
        return StrayLabel(self.reason, self.label, place)


def _decimal(text: str) -> Value:
    number = Decimal(text.replace(",", "."))
    if len(number.as_tuple().digits) > MOST_DIGITS:
        raise InputError(f"{excerpt(text)} has more than {MOST_DIGITS} digits.")
    if not number:
        return 0
    if not LEAST_EXPONENT <= number.adjusted() < GREATEST_EXPONENT:
        raise InputError(f"{excerpt(text)} {_OUT_OF_RANGE}")
    return fraction(*number.as_integer_ratio())


def _in_range(value: Value) -> Value:
    if value and not (_LEAST <= abs(value) < _GREATEST and value.denominator < _LONGEST_DENOMINATOR):
        raise InputError(f"the number {_OUT_OF_RANGE}")
    return value


def read_number(raw: object) -> Value:
    """The exact value of `0.75`, `.75`, `0,75`, `3/4`, `75%` or `7.5e-1`. A float is read as it prints."""
    if isinstance(raw, Rational) and not isinstance(raw, bool):
        return _in_range(fraction(int(raw.numerator), int(raw.denominator)))
    text = str(raw).strip().replace("−", "-")
    typed = _NUMBER.fullmatch(text) if len(text) <= 1000 else None
    if typed is None:
        raise InputError(f"{excerpt(raw)} is not a number." if text else "a number is missing.")
    if _THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"{excerpt(raw)} could mean {either}. Type the one that you mean.")
    top, bottom = _decimal(typed[1]), 100 if typed[3] else _decimal(typed[2] or "1")
    if not bottom:
        raise InputError(f"{excerpt(raw)} divides by zero.")
    return _in_range(fraction(top.numerator * bottom.denominator, top.denominator * bottom.numerator))


def read_text(raw: object) -> str:
    """A text with its white space tidied."""
    if isinstance(raw, list | tuple | Mapping) or raw is None:
        raise InputError(f"{excerpt(raw)} is not a text.")
    text = " ".join(unicodedata.normalize("NFC", str(raw)).split())
    if not text.isprintable() and any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise InputError(f"{excerpt(raw)} holds a character that cannot be printed.")
    return text


def read_label(raw: object) -> LabelValue:
    """A label. `1`, `1.0` and ` 1` are all the number 1, but `01` is a name."""
    if type(raw) is int and abs(raw) < 10**15:
        return raw
    text = "" if raw is None else read_text(raw)
    if not text or (isinstance(raw, float) and raw != raw):
        raise InputError("a label is missing.")
    if len(text) > LONGEST_LABEL:
        raise InputError(f"{excerpt(text)} is too long for a label: the limit is {LONGEST_LABEL} characters.")
    if number := _NUMERIC_LABEL.fullmatch(text):
        return f"{number[1]}.{number[2]}" if number[2] else int(number[1])
    return text


def identity(label: LabelValue) -> str:
    """What all the spellings of one label share."""
    return str(label).casefold()


def spellings(labels: Iterable[LabelValue]) -> dict[LabelValue, LabelValue]:
    """Each label's first spelling, so that `Yes` and `yes` are one. Numbers among words become words."""
    distinct = dict.fromkeys(labels)
    if all(isinstance(label, int) for label in distinct):
        return {label: label for label in distinct}
    first: dict[str, str] = {}
    return {label: first.setdefault(identity(label), str(label)) for label in distinct}


def position(what: str, label: LabelValue, labels: Sequence[LabelValue]) -> int:
    """Where a label stands among some, from 0. An unknown one is refused as an unknown `what`."""
    if label in labels:
        return labels.index(label)
    identities = list(map(identity, labels))
    if identity(label) not in identities:
        raise unknown(what, label, map(str, labels))
    return identities.index(identity(label))


def _from_json(text: str) -> object:
    try:
        return _JSON.decode(text.encode(errors="replace"))
    except (msgspec.DecodeError, RecursionError, ArithmeticError):
        return None


def read_list(raw: object, separators: str = ";, ") -> list[object]:
    """A list from any sequence, from JSON, or from text split at the first separator that it holds."""
    if not isinstance(raw, str):
        if isinstance(raw, Mapping | set | frozenset):
            raise InputError("a list is needed here, in order.")
        return list(raw) if isinstance(raw, Iterable) else [raw]
    if len(raw) > LONGEST_TYPED:
        raise InputError("this list is too long to type. Give it as a table.")
    text = raw.strip()
    if isinstance(decoded := _from_json(text), list):
        return decoded
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip()
        if text[:1] in ("[", "("):
            return list(re.findall(r"[\[(][^\[\]()]*[\])]|[^\s,;]+", text))
    separator = next((mark for mark in separators if mark in text), None)
    if separator is None:
        return [_unquoted(text)] if text else []
    return [
        _unquoted(item.strip()) for item in text.removesuffix(separator).split(separator.strip(" ") or None)
    ]


def _unquoted(item: str) -> str:
    return item[1:-1] if len(item) > 1 and item[0] == item[-1] and item[0] in "'\"" else item


def read_mapping(raw: object) -> dict[str, object]:
    """Names with their values, from a mapping, from pairs, from JSON, or typed as `hug:10,pug:5`."""
    if isinstance(raw, str):
        if isinstance(decoded := _from_json(raw.strip()), dict):
            return read_mapping(decoded)
        pairs = [(name, value) for name, _, value in (str(item).rpartition(":") for item in read_list(raw))]
    elif hasattr(raw, "items"):
        pairs = list(raw.items())
    elif isinstance(raw, list) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in raw):
        pairs = raw
    else:
        raise InputError('names with values are needed here, as in {"name": value}.')
    mapping: dict[str, object] = {}
    for typed, value in pairs:
        name = read_text(typed)
        if not name or name in mapping:
            raise InputError(
                f"{excerpt(name)} stands twice." if name else "an entry has no name. Type name:value."
            )
        mapping[name] = value
    return mapping
