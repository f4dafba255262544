"""What the units of a network share: activations, shapes, and draws of weights."""

from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any, TypeAlias

from byhand.author import Draw, Expr, InputError, Work, exp, fraction, ln

Row: TypeAlias = list[Expr]

SATURATED = 10  # beyond this, a sigmoid is so near 0 or 1 that 1 - a loses its digits on a calculator
TINY = 1e-9  # a calculator cannot add less than this to 1
NEGLIGIBLE = 1e-32  # beyond the most figures that can be shown

MOST_PRODUCTS = 100_000


def sigmoid(z: Expr) -> Expr:
    """The logistic function, in a form that cannot overflow."""
    return exp(z) / (1 + exp(z)) if z.value < -SATURATED else 1 / (1 + exp(-z))


def below_one(z: Expr) -> Expr:
    """1 - sigmoid(z) for a large z, with nothing lost by subtracting."""
    return exp(-z) / (1 + exp(-z))


def ln_one_plus(r: Expr) -> Expr:
    """ln(1 + r). For a tiny r it is the series r - r²/2 + ..., as far as any figure shown can tell."""
    if r.value >= TINY:
        return ln(1 + r)
    series = r
    for n in takewhile(lambda n: r.value ** (n - 1) > NEGLIGIBLE, count(2)):
        series = series + r**n / n if n % 2 else series - r**n / n
    return series


def descend(work: Work, key: str, old: Expr, change: Expr, slips: dict[str, Expr] | None = None) -> Expr:
    """Record a given weight's step against its gradient."""
    slips = {"added the gradient in place of subtracting it": old + change} | (slips or {})
    return work.step(key, rf"\text{{new }}{old.leaves[0].symbol}", old - change, slips=slips)


def require_few_products(products: int, mend: str) -> None:
    """Refuse a layer that would take too long to work."""
    if products > MOST_PRODUCTS:
        raise InputError(f"This takes {products:,} products, and the limit is {MOST_PRODUCTS:,}. {mend}")


def require_shape(name: str, matrix: Sequence[Row], rows: int, columns: int, why: str) -> None:
    """Refuse a matrix that does not fit what it multiplies."""
    if (len(matrix), len(matrix[0])) != (rows, columns):
        raise InputError(
            f"{name} has the shape {len(matrix)} × {len(matrix[0])}, but must be {rows} × {columns}: {why}."
        )


def width(draw: Draw, *names: str, otherwise: int) -> int:
    """The number of columns in the first of these matrices that is fixed."""
    return next((len(draw.fixed[name][0]) for name in names if name in draw.fixed), otherwise)


def nonzero(draw: Draw, length: int, most: float, places: int) -> list[Any]:
    """Decimals from -most to most. None is 0, which would take a term out of the working."""
    scale = 10**places
    top = round(most * scale)
    return [fraction(n - (n <= 0), scale) for _ in range(length) for n in [draw.integer(1 - top, top)]]
