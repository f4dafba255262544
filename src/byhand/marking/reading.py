"""Answers as students write them and spreadsheets save them. What cannot be read raises `InputError`."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from byhand.errors import InputError, excerpt
from byhand.inputs.tables import looks_like_date
from byhand.inputs.values import Label, identity, read_label, read_number
from byhand.maths.numbers import Value, from_decimal, rounded
from byhand.trace.grading import Answer
from byhand.trace.run import Target, Trace
from byhand.trace.steps import Step

LONGEST_ANSWER = 1000
LONGEST_LIST = 100_000

_DASHES = ("-", "–", "—")
_UNDEFINED = ("undefined", "undef", "not defined")
_PLAIN = str.maketrans("０１２３４５６７８９．，／％－−–⁄", "0123456789.,/%---/")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_TIMES_TEN = re.compile(
    r" ?[×x*·] ?10(?:(?:\^|\*\*)[({]?([+-]?\d+)[)}]?|([⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))$", re.IGNORECASE
)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?:\.\d+)?")
_DATE_SERIALS = range(40_000, 55_000)  # the days from 2009 to 2050, as a spreadsheet counts them
_SHORTENED = re.compile(r"-?\d[.,]\d\dE[+-]\d\d")  # how a spreadsheet shows, and so saves, a tiny number
_BRACKETS = re.compile(r"[\[\](){}]")
_LIST_SEPARATORS = (r"\s*;\s*", r"[,;]?\s+|;", r"\s*[,;]\s*", r"[\s,;]+", r"[\s,;+]+")


def is_blank(typed: str, label: Label | None = None) -> bool:
    """Whether nothing was answered. People put a dash for that, unless a dash is the right `label`."""
    return typed.strip() in ("", *_DASHES) and typed.strip() != label


def read_answer(typed: str, trace: Trace, part: Target) -> Answer:
    """A label, a number, or None for `undefined`, as the part calls for."""
    if len(typed) > LONGEST_ANSWER:
        raise InputError(f"{excerpt(typed)} is too long for an answer.")
    text = " ".join(typed.split())
    if part.label is not None:
        return _label(text, part.label, _choices(trace, part))
    if text.casefold() in _UNDEFINED:
        return None
    _refuse_date(text)
    number = _number(text.translate(_PLAIN).lstrip("=≈~' "), part.value or 0)
    if isinstance(number, int) and number in _DATE_SERIALS and abs(part.value or 0) < 1000:
        raise InputError(f"{excerpt(text)} may be a date, as a spreadsheet counts one, made of a fraction.")
    return number


def _number(text: str, right: Value) -> Value:
    text = _TIMES_TEN.sub(lambda power: "e" + (power[1] or power[2].translate(_RAISED)), text)
    if not _GROUPED.fullmatch(text):
        return read_number(text)
    grouped = read_number(text.replace(",", "").replace(" ", ""))
    if text.count(",") > 1 or " " in text or "." in text:
        return grouped
    # The readings of 1,250 are a thousand times apart, so only the one of the right size can be meant.
    return grouped if 1000 * right**2 > grouped**2 else read_number(text.replace(",", "."))


def may_be_shortened(typed: str, answer: Value, right: Value) -> bool:
    """Whether an answer is the right one, cut to the three figures that a spreadsheet saves in a CSV."""
    return bool(_SHORTENED.fullmatch(typed.strip()) and answer == from_decimal(rounded(right, 3)))


def _label(text: str, right: Label, choices: Collection[Label]) -> Label:
    """The label as the problem spells it."""
    label = read_label(text)
    known = {identity(choice): choice for choice in (*choices, right)}
    for spelling in (text, label, unicodedata.normalize("NFKC", text).strip("\"'“”‘’.")):
        if identity(spelling) in known:
            return known[identity(spelling)]
    if choices:
        listed = ", ".join(map(str, list(choices)[:10]))
        raise InputError(f"{excerpt(text)} is not among the possible answers ({listed}).")
    _refuse_date(text)
    return label


def _choices(trace: Trace, part: Target) -> Collection[Label]:
    """What a label was chosen from, at its own step or at the one that it was read off. There may be none."""
    steps = (step for step in (part.quantity, *reversed(trace.work.steps)) if isinstance(step, Step))
    return next((step.candidates for step in steps if step.candidates and step.label == part.label), ())


def _refuse_date(text: str) -> None:
    if looks_like_date(text):
        raise InputError(f"{excerpt(text)} is a date, which a spreadsheet may have made of a fraction.")


def read_items(typed: object, count: int) -> list[str]:
    """The answers to so many parts, given as one list. A matrix is read row by row."""
    if not isinstance(typed, str):
        readings = [_flattened(typed)]
    elif count == 1 or is_blank(typed):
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
