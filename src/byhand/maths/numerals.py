"""Numbers as they are printed."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from byhand.errors import InputError
from byhand.maths.numbers import Value, as_decimal, has_decimal, is_exact, is_whole, rounded, trimmed

MOST_PLACES = 30
SHORT_FRACTION = (
    100  # a fraction is short while both its parts are below this, unless fractions are asked for
)


class Style(Struct, frozen=True, cache_hash=True):
    """How numbers are shown: `places` in answers and `step_places` in the working."""

    places: int = 4
    step_places: int = 6
    fractions: bool = False
    decimal_comma: bool = False

    def __post_init__(self) -> None:
        for places in (self.places, self.step_places):
            if not (isinstance(places, int) and 0 <= places <= MOST_PLACES):
                raise InputError(
                    f"Decimal places must be a whole number from 0 to {MOST_PLACES}, not {places}."
                )

    def text(self, numbers: str) -> str:
        """Plain text that holds nothing but numbers and operators, with this style's decimal mark."""
        return numbers.replace(",", ";").replace(".", ",") if self.decimal_comma else numbers

    def latex(self, numbers: str) -> str:
        """The same for LaTeX, where a bare comma would be followed by a space."""
        return numbers.replace(",", ";").replace(".", "{,}") if self.decimal_comma else numbers


def make_style(places: int, step_places: int | None, fractions: bool, decimal_comma: bool) -> Style:
    """A style from a user's options. By default, the working is no coarser than the answers."""
    return Style(places, max(6, places) if step_places is None else step_places, fractions, decimal_comma)


class Form(IntEnum):
    """What a numeral looks like, which decides where it needs brackets."""

    PLAIN = 0
    NEGATIVE = 1
    FRACTION = 2
    NEGATIVE_FRACTION = 3
    SCIENTIFIC = 4


class Numeral(NamedTuple):
    """A printed number. It is `exact` if nothing was rounded away."""

    text: str
    latex: str
    form: Form
    exact: bool


def typeset(decimal: str) -> str:
    """A plain or scientific decimal as LaTeX."""
    if "e" not in decimal:
        return decimal
    digits, _, exponent = decimal.partition("e")
    return rf"{digits}\times10^{{{exponent}}}"


def decimal_numeral(decimal: str, *, exact: bool) -> Numeral:
    """The numeral for a plain or scientific decimal."""
    form = Form.NEGATIVE if decimal[0] == "-" else Form.SCIENTIFIC if "e" in decimal else Form.PLAIN
    return Numeral(decimal, typeset(decimal), form, exact)


def fraction_numeral(value: Value) -> Numeral:
    """An exact value as a fraction in lowest terms."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return decimal_numeral(str(top), exact=True)
    sign, form = ("-", Form.NEGATIVE_FRACTION) if top < 0 else ("", Form.FRACTION)
    return Numeral(f"{top}/{bottom}", rf"{sign}\frac{{{abs(top)}}}{{{bottom}}}", form, True)


@lru_cache(maxsize=8192)
def exact_numeral(value: Value) -> Numeral:
    """An exact value in full: as a decimal if it has one, else as a fraction."""
    decimal = as_decimal(value)
    return fraction_numeral(value) if decimal is None else decimal_numeral(decimal, exact=True)


def rounded_numeral(value: Value, places: int) -> Numeral:
    """A value to so many places, or to fewer if that is all it has."""
    if is_whole(value):
        return exact_numeral(value)
    decimal = rounded(value, places)
    if is_exact(value) and has_decimal(value):
        in_full = exact_numeral(value)
        if in_full.text == trimmed(decimal):
            return in_full
    return decimal_numeral(decimal if value else "0", exact=False)


def brief(value: Value) -> str:
    """A value as plain text for a figure: to four places, or to fewer if that is all it has."""
    return rounded_numeral(value, 4).text


def is_short_fraction(value: Value, style: Style) -> bool:
    """Whether a value is a fraction, not whole, that is easier to carry than its decimal, as 4/7 is."""
    limit = SHORT_FRACTION * (100 if style.fractions else 1)
    return is_exact(value) and 1 < value.denominator < limit and abs(value.numerator) < limit
