"""Text in figures: escaping it, judging its width without a font, and making it fit."""

import html
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from byhand.maths.numbers import from_decimal, significant

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Figures have a narrower font than pages, and their text must never overlap, so they have their own widths.
_EMS = (
    dict.fromkeys(" .,:;!'|()[]/-fijlrtI", 0.32)
    | dict.fromkeys("mMW%@&…→", 0.92)
    | dict.fromkeys("w", 0.74)
    | dict.fromkeys("=+<>×−", 0.58)
)
_LONGEST_TEXT = 400


def escape(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", html.escape(text, quote=False))


@lru_cache(maxsize=4096)
def width_of(text: str, size: float) -> float:
    """The width of `text` in a Times-like font, erring on the wide side."""
    return size * sum(map(_ems, text))


def _ems(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF":
        return 1.05
    return _EMS.get(char, 0.72 if char.isupper() else 0.5 if char.isascii() else 0.56)


def shorten(text: str, width: float, size: float) -> str:
    """`text`, with an ellipsis in its middle if it is too wide, as labels often differ only at the end."""
    if width_of(text[:_LONGEST_TEXT], size) <= width:
        return text
    room = width - width_of("…", size)
    tail = text[len(text) - _fitting(text[::-1], room / 3, size) :]
    return f"{text[: _fitting(text, room - width_of(tail, size), size)]}…{tail}"


def wrap(text: str, width: float, size: float, most: int) -> list[str]:
    """`text` on at most `most` lines no wider than `width`."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while len(lines) < most - 1 and width_of(rest[:_LONGEST_TEXT], size) > width:
        end = _fitting(rest, width, size)
        end = space if (space := rest.rfind(" ", 0, end + 1)) > 0 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shorten(rest, width, size)] if rest else lines


def _fitting(text: str, width: float, size: float) -> int:
    """How many of the first characters fit in `width`."""
    for count, char in enumerate(text):
        width -= size * _ems(char)
        if width < 0:
            return count
    return len(text)


def number(value: float, digits: int = 3) -> str:
    """A value in few characters: to `digits` significant figures, but never rounded above its units."""
    if 1 <= abs(value) < 1e9:
        digits = max(digits, len(str(int(abs(value)))))
    rounded = Decimal(significant(from_decimal(str(value)), digits) if value else 0)
    if rounded == Decimal(str(value)) or abs(value) >= 1e9:
        rounded = rounded.normalize()
    plain = value == 0 or 1e-3 <= abs(value) < 1e9
    return format(rounded, "f" if plain else "e").replace("e+", "e").replace("-", "−")
