"""Numbers as importers read them. An importer's range includes both its ends."""

from decimal import Decimal
from fractions import Fraction

from byhand.maths.numbers import Value, as_decimal, fraction

_MOST_ZEROS = 30


def decimal(value: Value) -> str:
    """An exact decimal, without an exponent unless it would be very long."""
    text = as_decimal(value)
    assert text is not None
    return positional(text)


def positional(text: str) -> str:
    """The same for a decimal that is already written."""
    exponent = text.partition("e")[2]
    return f"{Decimal(text):f}" if exponent and abs(int(exponent)) <= _MOST_ZEROS else text


def hair(width: Value) -> Value:
    """How far to move an end in, so that a range of this width leaves it out."""
    return width * fraction(1, 100_000)


def points(marks: Fraction | int) -> str:
    """Marks to at most three decimal places."""
    return f"{Decimal(round(marks * 1000)).scaleb(-3).normalize():f}"
