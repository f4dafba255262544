"""Values, and the one rule by which they are rounded.

A value's type says what is known of it: a whole number (`int`, `mpz`), an exact fraction (`mpq`) or,
after a root, a logarithm or an exponential, a real of 115 digits (`mpfr`).
"""

from typing import Any, TypeAlias

import gmpy2
from gmpy2 import mpfr, mpq, mpz

Value: TypeAlias = Any  # gmpy2 ships no type information

BITS = 384
NOISE_BITS = 330  # the bits of a real beyond these hold only rounding error
EXACT_BITS = 4096  # a longer fraction is carried on as a real, so that iterations cannot make it swell
SMALL = mpq(1, 100)  # below this, values are given in significant figures
TINY = mpq(1, 1000)  # and below this, with a power of ten
LARGE = 10**15

ARITHMETIC = gmpy2.context(precision=BITS, rational_division=True, emin=-40_000, emax=40_000)
_PER_TINY = TINY.denominator
_TEN = mpz(10)
_WHOLE = (int, type(mpz(0)))
_REAL = type(mpfr(0))
EXACT = frozenset((*_WHOLE, type(mpq(0))))  # the types of exact values
_NOISE = mpq(1, 2**NOISE_BITS)


def fraction(top: int, bottom: int) -> Value:
    """The exact quotient of two whole numbers, as a whole number where it is one."""
    value = mpq(top, bottom)
    return int(value) if value.denominator == 1 else value


def is_whole(value: Value) -> bool:
    """Whether a value is whole by its nature, as a count is. 4/2 is not."""
    return type(value) in _WHOLE


def is_exact(value: Value) -> bool:
    """Whether a value is known as a fraction."""
    return type(value) is not _REAL


def add(left: Value, right: Value) -> Value:
    """A sum, which is 0 where nothing but rounding error is left of it."""
    result = ARITHMETIC.add(left, right)
    if type(result) is _REAL and abs(result) < ARITHMETIC.mul(abs(left), _NOISE):
        return mpfr(0)
    return result


def subtract(left: Value, right: Value) -> Value:
    """A difference, which is 0 where nothing but rounding error is left of it."""
    result = ARITHMETIC.sub(left, right)
    return add(left, ARITHMETIC.minus(right)) if type(result) is _REAL else result


def bounded(value: Value) -> Value:
    """The value, as a real if it has grown too long as a fraction."""
    if type(value) is not _REAL and (value.numerator * value.denominator).bit_length() > EXACT_BITS:
        return mpfr(value, context=ARITHMETIC)
    return value


def as_float(value: Value) -> float:
    """The nearest float."""
    return float(mpfr(value, 53))


def rounded(value: Value, places: int, per_small: int = SMALL.denominator) -> str:
    """The value as a decimal, rounded half away from zero: `0.7500`, `-12`, `0.001568`, `3.280e-5`.

    A value below 1/`per_small`, or a very large one, has `places` significant figures instead.
    """
    if type(value) in _WHOLE:
        return str(value)
    exact = mpq(value) if type(value) is _REAL else value
    top, bottom = exact.numerator, exact.denominator  # gmpy2's as_integer_ratio leaks memory
    sign = ""
    if top < 0:
        sign, top = "-", -top
    if type(value) is _REAL:  # so that rounding error cannot decide a tie
        top, bottom = (top << NOISE_BITS) + top, bottom << NOISE_BITS
    if top and (top * _PER_TINY < bottom or top >= bottom * LARGE):
        return sign + _scientific(top, bottom, max(places, 1))
    if top and top * per_small < bottom:
        places = max(places, 1) + 2
    digits = _digits(top, bottom, places)
    return sign + _pointed(digits, places) if digits else _pointed(0, places)


def significant(value: Value, figures: int) -> str:
    """An exact value other than 0, of any size, to so many significant figures: `-1.25e1`."""
    return ("-" if value < 0 else "") + _scientific(abs(value.numerator), value.denominator, figures)


def _digits(top: Value, bottom: Value, places: int) -> Value:
    if places < 0:
        return _digits(top, bottom * _TEN**-places, 0)
    return (top * _TEN**places + (bottom >> 1)) // bottom


def _pointed(digits: Value, places: int) -> str:
    text = str(digits).zfill(places + 1)
    return f"{text[:-places]}.{text[-places:]}" if places else text


def _scientific(top: Value, bottom: Value, figures: int) -> str:
    exponent = mpz(top).num_digits() - mpz(bottom).num_digits() - 2  # never too high
    while (digits := _digits(top, bottom, figures - 1 - exponent)) >= 10**figures:
        exponent += 1
    return f"{_pointed(digits, figures - 1)}e{exponent}"


def trimmed(decimal: str) -> str:
    """A decimal without its trailing zeros."""
    digits, e, exponent = decimal.partition("e")
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + e + exponent


def significant_digits(decimal: str) -> int:
    """How many digits a decimal has, without the zeros at either end."""
    return len(decimal.partition("e")[0].replace(".", "").strip("-0"))


def from_decimal(decimal: str) -> Value:
    """The exact value of a decimal that `rounded` wrote."""
    return mpq(decimal)


def last_place(decimal: str) -> Value:
    """What one unit in the last place of a decimal is worth."""
    digits, _, exponent = decimal.partition("e")
    return mpq(10) ** (int(exponent or 0) - len(digits.partition(".")[2]))


def has_decimal(value: Value) -> bool:
    """Whether an exact value's decimal ends."""
    bottom = value.denominator
    return not pow(10, bottom.bit_length(), bottom)


def as_decimal(value: Value) -> str | None:
    """An exact value as a decimal with nothing rounded away, if it has one."""
    if value.denominator == 1:
        return str(value.numerator)
    if not has_decimal(value):
        return None
    return trimmed(rounded(value, value.denominator.bit_length() + mpz(value.numerator).num_digits()))


def is_tie(value: Value, places: int) -> bool:
    """Whether a value lies exactly halfway between two roundings."""
    decimal = rounded(value, places)
    return is_exact(value) and bool(2 * abs(value - from_decimal(decimal)) == last_place(decimal))
