"""The working of a softmax. `row` is empty for a single list, and holds the row's number within a matrix."""

from byhand.author import Expr, Work, exp, folded, maximum, sub, total
from byhand.topics.networks._units import Row

LARGE_SCORE = 20  # beyond this, the exponentials are awkward on a calculator


def _key(name: str, *place: int) -> str:
    return f"{name}[{','.join(map(str, place))}]" if place else name


def is_large(scores: Row) -> bool:
    """Whether the scores should be shifted first."""
    return any(abs(score.value) > LARGE_SCORE for score in scores)


def begin_shift(work: Work, title: str) -> None:
    """Start the stage that finds what to subtract."""
    work.begin(title)
    work.say("A softmax is unchanged when one number is taken from all its inputs, and this avoids overflow.")


def shifted(work: Work, scores: Row, *row: int) -> Row:
    """The scores, less the largest of them."""
    largest = work.step(_key("largest", *row), sub("m", *row) if row else "m", maximum(scores))
    return [score - largest for score in scores]


def exponentials(work: Work, exponents: Row, *row: int) -> Row:
    """e to the power of each."""
    powers = [
        work.step(_key("power", *row, j), sub("u", *row, j), exp(z), slips={"used 2 in place of e": 2**z})
        for j, z in enumerate(exponents, 1)
    ]
    if not all(power.value for power in powers):
        work.say("An exponential below about $10^{-12000}$ is written as 0, though it is never exactly 0.")
    return powers


def added(work: Work, powers: Row, *row: int) -> Expr:
    """The sum of the exponentials."""
    return work.step(_key("sum", *row), sub("Z", *row) if row else "Z", total(powers))


def shares(work: Work, name: str, symbol: str, scores: Row, powers: Row, whole: Expr, *row: int) -> Row:
    """Each exponential over their sum."""
    raw_sum = folded(total(scores))
    return [
        work.step(
            _key(name, *row, j),
            sub(symbol, *row, j),
            power / whole,
            slips={"divided by the sum without taking exponentials": z / raw_sum} if raw_sum.value else None,
        )
        for j, (z, power) in enumerate(zip(scores, powers, strict=True), 1)
    ]
