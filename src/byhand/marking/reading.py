"""Answers as students write them and spreadsheets save them. What cannot be read raises `InputError`."""

import re
import unicodedata
from collections.abc import Mapping

from msgspec import Struct

from byhand.errors import InputError, excerpt
from byhand.inputs.tables import looks_like_date
from byhand.inputs.values import identity, read_label
from byhand.maths.numbers import Value, from_decimal, rounded
from byhand.questions.accepted import Reply
from byhand.questions.members import read_members
from byhand.questions.model import Box, Part
from byhand.questions.written import LONGEST_ANSWER, read_written

LONGEST_LIST = 100_000
AWAITED = "?"  # in a cell that a person has yet to settle

_DASHES = ("-", "–", "—")
_SHORTENED = re.compile(r"-?\d[.,]\d\dE[+-]\d\d")  # how a spreadsheet shows, and so saves, a tiny number
_LETTERS = re.compile(r"(?:option )?[(\[]?([a-z])[)\].:]?", re.IGNORECASE | re.ASCII)
_BRACKETS = re.compile(r"[\[\](){}]")
_LIST_SEPARATORS = (r"\s*;\s*", r"[,;]?\s+|;", r"\s*[,;]\s*", r"[\s,;]+", r"[\s,;+]+")


class Read(Struct, frozen=True):
    """What was typed in a box. A decimal has the `unit` that its last place is worth."""

    typed: str
    reply: Reply
    unit: Value | None = None

    @property
    def is_number(self) -> bool:
        """Whether it is a number, and not a label, a list or `undefined`."""
        return not (self.reply is None or isinstance(self.reply, str | tuple))


def is_blank(typed: str, key: str = "") -> bool:
    """Whether nothing was answered. People put a dash for that, unless a dash is the `key`."""
    return not typed.strip() or (typed.strip() in _DASHES and typed.strip() != key)


def read_box(typed: str, part: Part, box: Box, decimal_comma: bool) -> Read:
    """A number, a label, or the members of a list, as the part calls for."""
    if len(typed) > LONGEST_ANSWER:
        raise InputError(f"{excerpt(typed)} is too long for an answer.")
    if typed == AWAITED != box.right.key:
        raise InputError("It has not been typed in yet.")
    if part.kind == "number":
        key = from_decimal(box.right.key) if box.right.numbers else None
        written = read_written(typed, key, decimal_comma)
        return Read(typed, written.value, written.unit)
    text = " ".join(typed.split())
    if part.kind == "label":
        return Read(typed, _label(text, box))
    return Read(typed, read_members(text, box.right.members, ordered=part.kind == "sequence"))


def may_be_shortened(read: Read, box: Box) -> bool:
    """Whether an answer is the right one, cut to the three figures that a spreadsheet saves in a CSV."""
    if not (box.right.numbers and _SHORTENED.fullmatch(read.typed.strip())):
        return False
    ends = (box.right.numbers.low, box.right.numbers.high)
    least, most = (from_decimal(rounded(end, 3)) for end in ends)
    return bool(least <= read.reply <= most)


def _label(text: str, box: Box) -> str:
    """The label as the problem spells it."""
    label, known = str(read_label(text)), (*box.choices, box.right.key)
    for spelling in (text, label, unicodedata.normalize("NFKC", text).strip("\"'“”‘’.")):
        if spelling in known:
            return spelling
        alike = {choice for choice in known if identity(choice) == identity(spelling)}
        if len(alike) == 1 and (box.choices or not box.cased):
            return alike.pop()
    if box.choices:
        raise InputError(
            f"{excerpt(text)} is not among the possible answers ({', '.join(box.choices[:10])})."
        )
    if looks_like_date(text):
        raise InputError(f"{excerpt(text)} is a date, which a spreadsheet may have made of a fraction.")
    return label


def read_letters(typed: str, part: Part) -> set[str]:
    """The options that were chosen. Only where several are right can there be more than one."""
    letters, pieces = [option.letter for option in part.options], [typed.strip()]
    if sum(option.right for option in part.options) > 1:
        pieces = re.split(r"\s*(?:[,;&]|\band\b)\s*|\s+", typed.strip())
        pieces = list(pieces[0]) if len(pieces) == 1 and pieces[0].isalpha() else list(filter(None, pieces))
    chosen = {found[1].upper() if (found := _LETTERS.fullmatch(piece)) else piece for piece in pieces}
    if not chosen or not chosen <= set(letters):
        raise InputError(f"{excerpt(typed)} is not one of the letters {letters[0]} to {letters[-1]}.")
    return chosen


def read_items(typed: object, count: int) -> list[str]:
    """The answers to so many parts, given as one list. A matrix is read row by row."""
    if not isinstance(typed, str):
        readings = [_flattened(typed)]
    elif count == 1 or is_blank(typed) or typed == AWAITED:
        return [typed] * count
    elif len(typed) > LONGEST_LIST:
        raise InputError(f"{excerpt(typed)} is too long for an answer.")
    else:
        text = " ".join(_BRACKETS.sub(" ", typed).split()).replace(" ,", ",").replace(" ;", ";").rstrip(",;")
        readings = [re.split(separator, text) for separator in _LIST_SEPARATORS]
    for items in readings:
        if len(items) == count:
            return items
    raise InputError(f"{excerpt(typed)} is not a list of {count} values. Put ; between them.")


def _flattened(typed: object) -> list[str]:
    if isinstance(typed, Mapping):
        raise InputError("name each entry as a part of its own, such as scores[spam].")
    typed = typed.tolist() if hasattr(typed, "tolist") else typed
    if isinstance(typed, list | tuple):
        return [text for item in typed for text in _flattened(item)]
    return ["undefined" if typed is None else str(typed)]
