"""The one table of operators: how each is evaluated, and how it is spelt in each notation."""

from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import gmpy2
from gmpy2 import mpfr, mpq

from byhand.maths.numbers import ARITHMETIC, EXACT_BITS, Value, add, is_exact, is_whole, subtract


class Binding(IntEnum):
    """How tightly a piece of maths holds together. A negative number is as loose as a sum."""

    SUM = 0
    QUOTIENT = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


SUM, QUOTIENT, PRODUCT, POWER, ATOM = Binding


class Spelling(NamedTuple):
    """`before + between.join(operands) + after`. An operand looser than `first` or `rest` is bracketed."""

    before: str
    between: str
    after: str
    binding: Binding
    first: Binding = SUM
    rest: Binding = SUM
    call: bool = False  # the operands stand in one pair of brackets


class Operator(NamedTuple):
    """`evaluate` gives None where the result is undefined. `wide` is LaTeX that can break across lines."""

    evaluate: Callable[..., Value | None]
    text: Spelling
    latex: Spelling
    python: Spelling
    wide: Spelling | None = None


def _divide(top: Value, bottom: Value) -> Value | None:
    return ARITHMETIC.div(top, bottom) if bottom else None


def _power(base: Value, exponent: Value) -> Value | None:
    if type(exponent) is int and exponent == 2:  # by far the commonest power
        return ARITHMETIC.mul(base, base)
    whole_exponent = is_exact(exponent) and exponent.denominator == 1
    if (not base and exponent < 0) or (base < 0 and not whole_exponent):
        return None
    if is_exact(base) and is_exact(exponent) and exponent.denominator <= EXACT_BITS:
        root = mpq(base) if whole_exponent else _exact_root(base, exponent.denominator)
        times = exponent.numerator
        if root is not None and abs(times) * (root.numerator * root.denominator).bit_length() <= EXACT_BITS:
            result = root**times
            return result.numerator if is_whole(base) and is_whole(exponent) and times >= 0 else result
    return ARITHMETIC.pow(mpfr(base, context=ARITHMETIC), exponent)


def _exact_root(value: Value, degree: int) -> Value | None:
    top, top_is_exact = gmpy2.iroot(value.numerator, degree)
    bottom, bottom_is_exact = gmpy2.iroot(value.denominator, degree)
    return mpq(top, bottom) if top_is_exact and bottom_is_exact else None


def _logarithm(real: Callable[[Value], Value], base: int | None) -> Callable[[Value], Value | None]:
    def evaluate(value: Value) -> Value | None:
        if value <= 0:
            return None
        if not subtract(value, 1):
            return mpq(0) if is_exact(value) else mpfr(0)
        result = real(value)
        if base and is_exact(value) and mpq(base) ** round(result) == value:
            return mpq(round(result))
        return result

    return evaluate


def _exact_at_zero(real: Callable[[Value], Value]) -> Callable[[Value], Value]:
    return lambda value: mpq(real(value)) if is_exact(value) and not value else real(value)


def _infix(text: str, latex: str, python: str, *bindings: Binding) -> tuple[Spelling, Spelling, Spelling]:
    binding, first, rest = bindings
    one, two, three = (Spelling("", sign, "", binding, first, rest) for sign in (text, latex, python))
    return one, two, three


def _call(name: str, between: str = ", ", binding: Binding = ATOM) -> Spelling:
    return Spelling(name, between, "", binding, call=True)


def _function(
    evaluate: Callable[..., Value | None], text: str, latex: str | Spelling, python: str
) -> Operator:
    typeset = _call(latex, ",", POWER) if isinstance(latex, str) else latex
    return Operator(evaluate, _call(text), typeset, _call(python))


_MINUS = Spelling("-", "", "", SUM, QUOTIENT)
_SLASH = Spelling("", "/", "", QUOTIENT, PRODUCT, POWER)

OPERATORS: dict[str, Operator] = {
    "+": Operator(lambda *terms: reduce(add, terms), *_infix("+", "+", " + ", SUM, SUM, QUOTIENT)),
    "-": Operator(subtract, *_infix("-", "-", " - ", SUM, SUM, QUOTIENT)),
    "*": Operator(
        lambda *factors: reduce(ARITHMETIC.mul, factors),
        *_infix("*", r"\times ", " * ", PRODUCT, PRODUCT, POWER),
    ),
    "/": Operator(
        _divide, _SLASH, Spelling(r"\frac{", "}{", "}", POWER), _SLASH._replace(between=" / "), wide=_SLASH
    ),
    "^": Operator(
        _power,
        Spelling("", "^", "", POWER, ATOM, ATOM),
        Spelling("", "^{", "}", POWER, ATOM),
        Spelling("", " ** ", "", POWER, ATOM, ATOM),
    ),
    "negative": Operator(ARITHMETIC.minus, _MINUS, _MINUS, _MINUS),
    "sqrt": _function(
        lambda value: _power(value, mpq(1, 2)), "sqrt", Spelling(r"\sqrt{", "", "}", POWER), "math.sqrt"
    )._replace(wide=Spelling("", "", "^{1/2}", POWER, ATOM)),
    "exp": _function(
        _exact_at_zero(ARITHMETIC.exp), "exp", Spelling("e^{", "", "}", POWER), "math.exp"
    )._replace(wide=_call(r"\exp", ",", POWER)),
    "ln": _function(_logarithm(ARITHMETIC.log, None), "ln", r"\ln", "math.log"),
    "log2": _function(_logarithm(ARITHMETIC.log2, 2), "log2", r"\log_{2}", "math.log2"),
    "log10": _function(_logarithm(ARITHMETIC.log10, 10), "log10", r"\log_{10}", "math.log10"),
    "tanh": _function(_exact_at_zero(ARITHMETIC.tanh), "tanh", r"\tanh", "math.tanh"),
    "abs": _function(ARITHMETIC.abs, "abs", Spelling(r"\left|", "", r"\right|", ATOM), "abs"),
    "floor": _function(
        lambda value: mpq(value) // 1,
        "floor",
        Spelling(r"\left\lfloor ", "", r"\right\rfloor ", ATOM),
        "math.floor",
    ),
    "min": _function(min, "min", r"\min", "min"),
    "max": _function(max, "max", r"\max", "max"),
}
