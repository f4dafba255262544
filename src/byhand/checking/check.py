"""The check: sympy evaluates a line from its text as printed.

It shares nothing with the code that computed, rounded or printed the line. The text is parsed here, by a
grammar of numbers, operators and a few functions; it is never given to `eval` or `sympify`.
"""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import sympy

Number: TypeAlias = Any  # a sympy Rational or Float
_Instruction: TypeAlias = tuple[Callable[..., Number] | None, int]  # None takes the next number

DIGITS = 130
_NOISE = sympy.Rational(1, 10**90)
_integer = lru_cache(maxsize=8192)(sympy.Integer)
_NUMBER = re.compile(r"(?<![a-z\d])(\d+(?:\.\d+)?(?:e-?\d+)?)")
_TOKEN = re.compile(r"[a-z]+\d*\(|\S")


class Undefined(ArithmeticError):
    """The line divides by zero, or leaves the real numbers."""


def _real(result: Number) -> Number:
    if not (result.is_Rational or result.is_Float):
        raise Undefined
    return result


def _fraction(p: int, q: int) -> Number:
    """Several times faster than `Rational(p, q)`, or than sympy's own division."""
    common = math.gcd(p, q) if q > 0 else -math.gcd(p, q)
    p, q = p // common, q // common
    return _integer(p) if q == 1 else sympy.Rational.from_coprime_ints(p, q)


def _add(left: Number, right: Number) -> Number:
    return _integer(left.p + right.p) if left.is_Integer and right.is_Integer else left + right


def _divide(top: Number, bottom: Number) -> Number:
    if top.is_Rational and bottom.is_Rational and bottom.p:
        return _fraction(top.p * bottom.q, top.q * bottom.p)
    if not bottom:
        raise Undefined
    # A fraction over a Float would go by way of a symbolic power.
    return (sympy.Float(top, DIGITS) if top.is_Rational else top) / bottom


def _power(base: Number, exponent: Number) -> Number:
    if exponent.is_Integer and exponent.p == 2:  # the commonest, and far faster as a product
        return base * base
    stays_short = exponent.is_Integer and abs(exponent.p) <= 1000
    return _real((base if stays_short else sympy.Float(base, DIGITS)) ** exponent)


def _approximately(function: Callable[..., Number]) -> Callable[[Number], Number]:
    """Unevaluated, a function skips sympy's search for a closed form, which takes most of the time."""
    return lru_cache(maxsize=4096)(lambda x: _real(function(x, evaluate=False).evalf(DIGITS)))


_ln = _approximately(sympy.log)
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "(": lambda x: x,
    "sqrt(": lambda x: _power(x, sympy.S.Half),
    "exp(": _approximately(sympy.exp),
    "ln(": _ln,
    "log2(": lambda x: _ln(x) / _ln(2),
    "log10(": lambda x: _ln(x) / _ln(10),
    "tanh(": _approximately(sympy.tanh),
    "abs(": abs,
    "floor(": sympy.floor,
    "min(": min,
    "max(": max,
}
_INFIX: dict[str, tuple[int, Callable[..., Number]]] = {
    "+": (1, _add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, _divide),
    "^": (4, _power),
}
_NEGATION = 3


@lru_cache(maxsize=4096)
def _compile(skeleton: str) -> tuple[_Instruction, ...]:
    """A line with `#` for each number, in postfix order. Python's own parser overflows on a long sum."""
    tokens = ["", *reversed(_TOKEN.findall(skeleton))]
    program: list[_Instruction] = []

    def expression(weakest: int) -> None:
        token = tokens.pop()
        if token == "#":
            program.append((None, 0))
        elif token == "-":
            expression(_NEGATION)
            program.append((operator.neg, 1))
        else:
            arguments, separator = 0, ","
            while separator == ",":
                expression(0)
                arguments, separator = arguments + 1, tokens.pop()
            if separator != ")":
                raise ValueError(skeleton)
            if (token, arguments) != ("(", 1):
                program.append((_FUNCTIONS[token], arguments))
        while tokens[-1] in _INFIX and _INFIX[tokens[-1]][0] >= weakest:
            strength, function = _INFIX[tokens.pop()]
            expression(strength if function is _power else strength + 1)
            program.append((function, 2))

    expression(0)
    if tokens != [""]:
        raise ValueError(skeleton)
    return tuple(program)


def _digits_and_power(decimal: str) -> tuple[int, int]:
    digits, _, exponent = decimal.partition("e")
    whole, _, places = digits.partition(".")
    return int(whole + places), int(exponent) - len(places) if exponent else -len(places)


@lru_cache(maxsize=8192)
def _number(decimal: str) -> Number:
    digits, power = _digits_and_power(decimal)
    return _integer(digits * 10**power) if power >= 0 else _fraction(digits, 10**-power)


def evaluate(text: str) -> Number:
    """What a calculator gives for the text. Raises `Undefined`, or `ValueError` if it is not arithmetic."""
    pieces = _NUMBER.split(text)
    numbers = map(_number, pieces[1::2])
    stack: list[Number] = []
    try:
        for function, arguments in _compile("#".join(pieces[::2])):
            if function is None:
                stack.append(next(numbers))
            elif arguments == 2:
                right = stack.pop()
                stack[-1] = function(stack[-1], right)
            else:
                stack[-arguments:] = [function(*stack[-arguments:])]
    except (LookupError, TypeError) as error:
        raise ValueError(text) from error
    return stack[0]


def is_undefined(text: str) -> bool:
    """Whether a calculator gives an error for the text."""
    try:
        evaluate(text)
    except Undefined:
        return True
    return False


def holds(text: str, shown: str, exact: tuple[int, int] | None = None) -> bool:
    """Whether the text, rounded half away from zero, gives `shown`, and is the fraction `exact`, if any."""
    try:
        value = evaluate(text)
    except (Undefined, ValueError):
        return False
    if value.is_Rational:
        top, bottom = value.p, value.q
        if exact and exact != (top, bottom):
            return False
    elif exact and abs(value * exact[1] - exact[0]) > _NOISE * (abs(exact[0]) or 1):
        return False
    else:  # nudged outwards, so that the error in a Float cannot decide a tie
        nudged = sympy.Rational(value + value * _NOISE) if value._mpf_[2] > -100_000 else sympy.S.Zero
        top, bottom = nudged.p, nudged.q
    return _rounds(top, bottom, shown)


def rounds_to(fraction: Any, shown: str, is_noisy: bool = False) -> bool:
    """Whether a fraction, rounded half away from zero, gives `shown`. Noise in it cannot decide a tie."""
    top, bottom = int(fraction.numerator), int(fraction.denominator)
    return (
        _rounds(top * (_NOISE.q + 1), bottom * _NOISE.q, shown) if is_noisy else _rounds(top, bottom, shown)
    )


def _rounds(top: int, bottom: int, shown: str) -> bool:
    digits, power = _digits_and_power(shown)
    if power < 0:
        top *= 10**-power
    else:
        bottom *= 10**power
    nearest = (2 * abs(top) + bottom) // (2 * bottom)
    return bool(digits == (nearest if top >= 0 else -nearest))
