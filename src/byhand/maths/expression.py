"""Expressions, built by ordinary arithmetic and kept exactly as written."""

import math
import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from numbers import Real
from typing import Any, ClassVar, NoReturn, TypeAlias

from gmpy2 import mpq
from msgspec import Struct, structs

from byhand.maths.numbers import ARITHMETIC, Value, add, is_whole, subtract
from byhand.maths.operators import OPERATORS

# None is a leaf; a tuple is an operator's name followed by the shapes of its operands.
Shape: TypeAlias = "tuple[str | Shape, ...] | None"


# An expression leads only to earlier ones, so there is no cycle for the garbage collector to look for.
class Quantity(Struct, eq=False, gc=False):
    """A leaf of an expression. With no key and no symbol it is a constant. A value of None is undefined."""

    key: str
    symbol: str
    value: Value

    derived: ClassVar[bool] = False  # only a derived value may be rounded when it is substituted


class Expr(Struct, eq=False, gc=False):
    """A formula and its value. The shape stands apart from the leaves, so each shape is laid out once.

    It compares, hashes and indexes as its value does. Arithmetic on `value` itself is not traced.
    """

    shape: Shape
    leaves: tuple[Quantity, ...]
    value: Value

    def __add__(self, other: "Operand") -> "Expr":
        return _binary("+", self, other)

    def __radd__(self, other: "Operand") -> "Expr":
        return _binary("+", other, self)

    def __sub__(self, other: "Operand") -> "Expr":
        return _binary("-", self, other)

    def __rsub__(self, other: "Operand") -> "Expr":
        return _binary("-", other, self)

    def __mul__(self, other: "Operand") -> "Expr":
        return _binary("*", self, other)

    def __rmul__(self, other: "Operand") -> "Expr":
        return _binary("*", other, self)

    def __truediv__(self, other: "Operand") -> "Expr":
        return _binary("/", self, other)

    def __rtruediv__(self, other: "Operand") -> "Expr":
        return _binary("/", other, self)

    def __pow__(self, other: "Operand") -> "Expr":
        return _binary("^", self, other)

    def __rpow__(self, other: "Operand") -> "Expr":
        return _binary("^", other, self)

    def __neg__(self) -> "Expr":
        return _apply("negative", self)

    def __abs__(self) -> "Expr":
        return _apply("abs", self)

    def __pos__(self) -> "Expr":
        return self

    def __floordiv__(self, other: "Operand") -> "Expr":
        return floor(self / other)

    def __rfloordiv__(self, other: "Operand") -> "Expr":
        return floor(other / self)

    def __mod__(self, other: "Operand") -> "Expr":
        return self - other * (self // other)

    def __rmod__(self, other: "Operand") -> "Expr":
        return other - self * (other // self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Expr, Real)) and _gap(self, other) == 0

    def __ne__(self, other: object) -> bool:  # Struct's own would compare identities
        return not self == other

    def __lt__(self, other: "Operand") -> bool:
        return bool(_gap(self, other) < 0)

    def __le__(self, other: "Operand") -> bool:
        return bool(_gap(self, other) <= 0)

    def __gt__(self, other: "Operand") -> bool:
        return bool(_gap(self, other) > 0)

    def __ge__(self, other: "Operand") -> bool:
        return bool(_gap(self, other) >= 0)

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        if self.value is None or self.value != int(self.value):
            self.__float__()
        return int(self.value)

    def __str__(self) -> str:
        return f"{self}"

    def __format__(self, spec: str) -> str:
        return format(int(self.value) if is_whole(self.value) else float(self.value), spec)

    def __float__(self) -> NoReturn:
        raise TypeError(
            "An expression is not a plain number, and arithmetic on one would escape the working."
        )


class Folded(Quantity):
    """Part of a formula that is substituted as one number."""

    source: Expr

    derived: ClassVar[bool] = True


Operand: TypeAlias = Expr | int | float

_BINARY = {name: OPERATORS[name].evaluate for name in "/^"} | {"+": add, "-": subtract, "*": ARITHMETIC.mul}
_PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}


def leaf(quantity: Quantity) -> Expr:
    """A quantity as an expression."""
    return Expr(None, (quantity,), quantity.value)


@lru_cache(maxsize=1024, typed=True)
def _constant(number: Value) -> Expr:
    if isinstance(number, float):
        return leaf(Quantity("", "", mpq(repr(number))))
    if not isinstance(number, Real):
        raise TypeError(f"{number!r} is not a number.")
    return leaf(Quantity("", "", int(number) if isinstance(number, int) else number))


def is_infinite(operand: object) -> bool:
    """Whether this is infinity, which stays a plain float: no expression ever holds it."""
    return isinstance(operand, float) and math.isinf(operand)


def _gap(left: Expr, right: Any) -> Value:
    """left - right. Like NaN, what is undefined is neither below, at nor above anything."""
    if type(right) is not Expr and is_infinite(right):
        return -right
    mine, theirs = left.value, (right if type(right) is Expr else _constant(right)).value
    return math.nan if mine is None or theirs is None else subtract(mine, theirs)


def _outside(name: str, left: Any, right: Any) -> Any:
    """Arithmetic with infinity. With any other stranger, as in `[0] * n`, Python asks the stranger."""
    if not (is_infinite(left) or is_infinite(right)):
        return NotImplemented
    plain = (float(side.value) if isinstance(side, Expr) else side for side in (left, right))
    return _PLAIN[name](*plain)


def lift(operand: Operand) -> Expr:
    """An expression as it is, or a plain number as a constant. A float means the decimal that was typed."""
    return operand if isinstance(operand, Expr) else _constant(operand)


def _binary(name: str, left: Operand, right: Operand) -> Expr:
    try:
        a = left if type(left) is Expr else _constant(left)
        b = right if type(right) is Expr else _constant(right)
    except (TypeError, ValueError):
        return _outside(name, left, right)  # type: ignore[no-any-return]
    value = None if a.value is None or b.value is None else _BINARY[name](a.value, b.value)
    return Expr((name, a.shape, b.shape), a.leaves + b.leaves, value)


def _apply(name: str, *operands: Operand) -> Expr:
    shape: list[str | Shape] = [name]
    leaves: list[Quantity] = []
    values = []
    for operand in operands:
        expr = operand if isinstance(operand, Expr) else _constant(operand)
        shape.append(expr.shape)
        leaves += expr.leaves
        if expr.value is not None:
            values.append(expr.value)
    value = OPERATORS[name].evaluate(*values) if len(values) == len(operands) else None
    return Expr(tuple(shape), tuple(leaves), value)


def _over(name: str, operands: Iterable[Operand], empty: int | None = None) -> Expr:
    items = list(operands) or ([] if empty is None else [empty])
    if len(items) == 2 and name in _BINARY:
        return _binary(name, *items)
    return lift(items[0]) if len(items) == 1 else _apply(name, *items)


def total(terms: Iterable[Operand]) -> Expr:
    """A sum, written out term by term."""
    return _over("+", terms, empty=0)


def product(factors: Iterable[Operand]) -> Expr:
    """A product, written out factor by factor."""
    return _over("*", factors, empty=1)


def dot(left: Iterable[Operand], right: Iterable[Operand]) -> Expr:
    """The sum of the products of two equally long vectors."""
    return total(_binary("*", a, b) for a, b in zip(left, right, strict=True))


def mean(terms: Iterable[Operand]) -> Expr:
    """A sum over its number of terms."""
    items = list(terms)
    return total(items) / len(items)


def minimum(candidates: Iterable[Operand]) -> Expr:
    """The least of several."""
    return _over("min", candidates)


def maximum(candidates: Iterable[Operand]) -> Expr:
    """The greatest of several."""
    return _over("max", candidates)


def sqrt(x: Operand) -> Expr:
    """The square root."""
    return _apply("sqrt", x)


def exp(x: Operand) -> Expr:
    """e to the power x."""
    return _apply("exp", x)


def ln(x: Operand) -> Expr:
    """The natural logarithm."""
    return _apply("ln", x)


def log2(x: Operand) -> Expr:
    """The logarithm to base 2."""
    return _apply("log2", x)


def log10(x: Operand) -> Expr:
    """The logarithm to base 10."""
    return _apply("log10", x)


def tanh(x: Operand) -> Expr:
    """The hyperbolic tangent."""
    return _apply("tanh", x)


def floor(x: Operand) -> Expr:
    """The greatest whole number that is not above x."""
    return _apply("floor", x)


def folded(expr: Expr) -> Expr:
    """`expr` in the formula, but one number in the substitution: 2TP becomes 12, not 2 × 6."""
    return expr if expr.shape is None else leaf(Folded("", "", expr.value, expr))


def renamed(given: Expr, symbol: str) -> Expr:
    """A given number under another symbol, such as one that has names for its subscripts."""
    return leaf(structs.replace(given.leaves[0], symbol=symbol))


def compare(left: Operand, right: Operand) -> int:
    """-1, 0 or 1 as left is below, at or above right. Rounding error never breaks a tie."""
    difference = subtract(lift(left).value, lift(right).value)
    return 1 if difference > 0 else -1 if difference < 0 else 0


def named_leaves(expr: Expr) -> Iterator[Quantity]:
    """The givens and steps that an expression uses, in order."""
    for quantity in expr.leaves:
        if isinstance(quantity, Folded):
            yield from named_leaves(quantity.source)
        elif quantity.key:
            yield quantity
