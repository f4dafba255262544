"""How much an answer tells: how unlikely a guess is to have hit it."""

from math import floor, log10

from byhand.marking.reading import Read
from byhand.maths.numbers import as_float, rounded, significant_digits
from byhand.questions.accepted import Accepted

TELLING = 3  # digits, which a guess hits about once in a thousand times


def digits(read: Read, matched: Accepted | None = None) -> int:
    """The significant digits of an answer, or fewer if what it `matched` is a wider band than that."""
    if not read.is_number or read.reply in (0, 1) or abs(as_float(read.reply)) == float("inf"):
        return 0
    written = significant_digits(rounded(read.reply, 6))
    numbers = matched.numbers if matched else None
    if numbers is None or numbers.low == numbers.high:
        return written
    return max(0, min(written, floor(log10(as_float(abs(read.reply) / (numbers.high - numbers.low)))) + 1))
