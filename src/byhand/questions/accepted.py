"""The answers that count as one result, and how results are rounded."""

from decimal import Context, Decimal
from functools import lru_cache
from typing import Any, TypeAlias

from gmpy2 import is_finite, mpq
from msgspec import Struct

from byhand.inputs.values import identity
from byhand.maths.numbers import SMALL, Value, as_decimal, from_decimal, is_whole, last_place, rounded
from byhand.maths.numerals import Style

# What a student wrote: a number, a label, a tuple of a list's members, or None for `undefined`.
Reply: TypeAlias = Any

UNDEFINED = "undefined"
LEAST_WORKING_PLACES = 2  # with fewer, the working of most problems would say nothing of their answers

_WIDE = Context(prec=200)


class Range(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The numbers from `low` to `high`, which are exact decimals. An open end is itself left out."""

    low: mpq
    high: mpq
    low_open: bool = False
    high_open: bool = False

    def __contains__(self, value: Value) -> bool:
        above = value > self.low if self.low_open else value >= self.low
        return bool(above and (value < self.high if self.high_open else value <= self.high))

    def __or__(self, other: "Range") -> "Range":
        """The least range that holds both."""
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low, high, low_open, not high_closed)

    def beside_zero(self, least: Value) -> "Range":
        """The part on one side of 0, from `least` if it reaches 0. Rounding never excuses 0 or a sign."""
        if least > 0 >= self.low:
            return Range(least, self.high, False, self.high_open)
        return Range(self.low, least, self.low_open) if least < 0 <= self.high else self


class Accepted(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One result. `key` is how a key prints it: a decimal, a label, a list, or `undefined`.

    A number has the `numbers` that count as it. A sequence has its `members`, and a set has them sorted.
    """

    key: str
    numbers: Range | None = None
    members: tuple[str, ...] = ()

    def holds(self, reply: Reply, *, cased: bool = False) -> bool:
        """Whether a reply is this result. Labels may be in any letter case, unless they are `cased`."""
        if reply is None:
            return self.key == UNDEFINED
        spelling = str if cased else identity
        if isinstance(reply, str):
            return spelling(reply) == spelling(self.key)
        if isinstance(reply, tuple):
            return list(map(spelling, reply)) == list(map(spelling, self.members))
        return self.numbers is not None and reply in self.numbers

    def ends(self) -> tuple[str, str]:
        """The least and the greatest answer that count, with as many places as the key."""
        if self.numbers is None:
            return self.key, self.key
        unit, numbers = last_place(self.key), self.numbers
        least, most = -(-numbers.low // unit) * unit, numbers.high // unit * unit
        least, most = least + unit * (least not in numbers), most - unit * (most not in numbers)
        last = Decimal(self.key)
        first, second = (
            format(
                Decimal(str(as_decimal(end))).quantize(last, context=_WIDE), "e" if "e" in self.key else "f"
            )
            for end in (least, most)
        )
        return first.replace("e+", "e"), second.replace("e+", "e")

    def __or__(self, other: "Accepted") -> "Accepted":
        """This result, with the other's numbers too."""
        return Accepted(self.key, self.numbers | other.numbers) if self.numbers and other.numbers else self


class Tolerance(Struct, frozen=True, array_like=True):
    """How far either side of the key an answer may also lie: an amount, or a percentage of the key."""

    amount: mpq
    is_percentage: bool

    def widened(self, result: Accepted) -> Accepted:
        """A result with this tolerance too."""
        if result.numbers is None:
            return result
        key = from_decimal(result.key)
        reach = abs(key) * self.amount / 100 if self.is_percentage else self.amount
        return Accepted(result.key, result.numbers | Range(key - reach, key + reach))

    def text(self, style: Style) -> str:
        """`0.01`, or `2%`."""
        return style.text(str(as_decimal(self.amount))) + "%" * self.is_percentage


class Rounding(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    """How answers are to be given: to `places` or, below 1/`per_small`, to as many significant figures."""

    places: int
    per_small: int = int(SMALL.denominator)

    @property
    def working_places(self) -> int:
        """The places that the values on the way may be rounded to."""
        return max(self.places, LEAST_WORKING_PLACES)

    def key(self, value: Value) -> str:
        """A number as a key holds it."""
        return rounded(value, self.places, self.per_small)

    def agreeing(self, value: Value) -> Accepted:
        """The numbers that round as this one does. A whole number stands alone, and so does 0."""
        return _agreeing(self, value)

    def asked_for(self, key: str) -> str:
        """`4 decimal places`, or `4 significant figures` if the key is that small."""
        if 0 < abs(from_decimal(key)) * self.per_small < 1 or "e" in key:
            return _counted(max(1, self.places), "significant figure")
        return _counted(self.places, "decimal place") if self.places else "the nearest whole number"

    def instruction(self, style: Style) -> str:
        """What a paper says about rounding. It promises what `band.py` accepts, and no more."""
        small, kept = str(as_decimal(mpq(1, self.per_small))), self.working_places
        return (
            f"Give answers to {self.asked_for('1')}, rounding a half away from zero, and counts exactly. "
            f"If an answer is smaller than {style.text(small)} in size, give {self.asked_for('1e-9')}. "
            f"You may round in your working too, if you keep at least {kept} decimal places, or {kept} "
            "significant figures in such small values."
        )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@lru_cache(maxsize=8192, typed=True)
def _agreeing(rounding: Rounding, value: Value) -> Accepted:
    key = rounding.key(value)
    if not is_finite(value):
        return Accepted(key)
    if is_whole(value) or not value:
        return Accepted(key, Range(mpq(value), mpq(value)))
    size, half = abs(from_decimal(key)), last_place(key) / 2
    finer_below = "e" in key and key.lstrip("-").partition("e")[0].rstrip("0.") == "1"  # 9.999e-5, 1.000e-4
    inner, outer = size - (half / 10 if finer_below else half), size + half
    # 0.71499 is 0.71 to two places, and one who gives three writes 0.715.
    outer_open = bool(abs(value) < outer - half / 10)
    if not size:
        return Accepted(key, Range(-outer, outer, outer_open or value > 0, outer_open or value < 0))
    return Accepted(
        key, Range(inner, outer, False, outer_open) if value > 0 else Range(-outer, -inner, outer_open)
    )
