"""The answers that Moodle looks for in one box, or offers in one choice."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from msgspec import Struct

from byhand.exports.lists import spellings
from byhand.exports.numbers import decimal, hair, positional
from byhand.exports.wording import slip_remark
from byhand.maths.latex import one_line
from byhand.maths.numbers import Value, fraction, from_decimal
from byhand.prose import Prose
from byhand.questions.accepted import Accepted, Range
from byhand.questions.model import Box, Part, Question

_NEAR = "A near miss: you may have rounded too much on the way, or misrounded the last digit."
_TOO_FEW_PLACES = "A near miss: you may have given too few places."
_HALF = fraction(1, 2)


class Alternative(Struct, frozen=True, gc=False):
    """An answer that Moodle looks for. It takes the first that matches. `fraction` is a percentage."""

    text: str
    fraction: str = "0"
    tolerance: str = ""
    feedback: str = ""

    @property
    def right(self) -> bool:
        """Whether it earns anything."""
        return float(self.fraction) > 0


class Response(Struct, frozen=True, gc=False):
    """One thing that a student answers. `kind` is Moodle's name for it."""

    kind: str
    answers: Sequence[Alternative] = ()
    cased: bool = False
    single: bool = True


@lru_cache(maxsize=256)
def _tolerance(width: Value, is_open: bool = False) -> str:
    return decimal((width - hair(width) * 2 * is_open) * _HALF)


def _middle(numbers: Range) -> str:
    return decimal((numbers.low + numbers.high) * _HALF)


@lru_cache(maxsize=8192)
def _right(key: str, numbers: Range) -> tuple[Alternative, ...]:
    """Answers that cover just this range. Moodle shows the first as the correct answer."""
    value, low, high = from_decimal(key), numbers.low, numbers.high
    is_open = numbers.low_open or numbers.high_open
    bands = []
    if value in numbers:
        bands.append((positional(key), _tolerance(2 * min(value - low, high - value), is_open)))
    if low + high != 2 * value:
        bands.append((_middle(numbers), _tolerance(high - low, is_open)))
    # A tolerance cannot leave out one end alone, so the other is put back.
    if numbers.low_open != numbers.high_open:
        bands.append((decimal(high if numbers.low_open else low), "0"))
    return tuple(Alternative(text, "100", tolerance) for text, tolerance in bands)


@lru_cache(maxsize=8192)
def _wrong(numbers: Range, feedback: str) -> Alternative:
    """It earns nothing, so the ends of its range need no care."""
    return Alternative(_middle(numbers), "0", _tolerance(numbers.high - numbers.low), feedback)


@lru_cache(maxsize=8192)
def _shortened(key: str) -> tuple[Alternative, ...]:
    """The key to fewer places, down to two significant figures."""
    whole = Decimal(key)
    last = int(whole.as_tuple().exponent)
    units = (Decimal(1).scaleb(place) for place in range(last + 1, min(1, whole.adjusted())))
    shorter = dict.fromkeys(whole.quantize(unit, ROUND_HALF_UP) for unit in units)
    return tuple(
        Alternative(positional(str(one).lower()), "0", "0", _TOO_FEW_PLACES)
        for one in shorter
        if one != whole
    )


def _patterns(part: Part, result: Accepted) -> list[str]:
    """In a short answer, a bare star would stand for any text."""
    return [one_line(text).replace("*", r"\*") for text in spellings(part, result)]


def for_box(question: Question, part: Part, box: Box, html: Callable[[Prose], str]) -> Response:
    """What is right, then what slips give, then near misses."""
    accepted = part.accepted(box)
    slips = [
        (slip.gives[box.name], html((slip_remark(slip),)))
        for slip in question.slips
        if box.name in slip.gives
    ]
    if accepted.numbers is None:
        answers = [Alternative(text, "100") for text in _patterns(part, accepted)]
        answers += (
            Alternative(text, feedback=remark) for one, remark in slips for text in _patterns(part, one)
        )
        return Response("shortanswer", answers, cased=box.cased)
    answers = [*_right(accepted.key, accepted.numbers)]
    answers += (_wrong(gives.numbers, remark) for gives, remark in slips if gives.numbers)
    if box.near:
        answers += [*_shortened(accepted.key), _wrong(box.near, _NEAR)]
    return Response("numerical", answers)


def for_choice(question: Question, part: Part, html: Callable[[Prose], str]) -> Response:
    """The options. Where several are right they share the marks, and any wrong one cancels them."""
    right = sum(option.right for option in part.options)
    fractions = {True: f"{100 / right:.5f}".rstrip("0").rstrip("."), False: "-100" if right > 1 else "0"}
    answers = [
        Alternative(html(one.text), fractions[one.right], "", html((slip_remark(question.slip(one.slip)),)))
        for one in part.options
    ]
    return Response("multichoice", answers, single=right == 1)
