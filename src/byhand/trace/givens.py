"""A problem's numbers as expressions, each with its key and its symbol."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from numbers import Real
from typing import Any, TypeAlias

from byhand.inputs.graphs import Edges
from byhand.inputs.kinds import Axis, Data, Input
from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, is_infinite, leaf
from byhand.maths.numbers import EXACT
from byhand.maths.printing import indexed, script
from byhand.trace.steps import Given
from byhand.trace.topic import Givens

Index: TypeAlias = tuple[LabelValue, ...]  # positions count from 1
Scripts: TypeAlias = tuple[tuple[str, ...], ...]  # along each index, the LaTeX for each position


def scripts_of(axes: Sequence[Axis], given: Givens) -> Scripts:
    """What the positions along these axes are called in one problem."""
    named = (tuple(axis(given)) if callable(axis) else axis for axis in axes)
    return tuple(tuple(map(script, given[axis])) if isinstance(axis, str) else axis or () for axis in named)


def scripts_for(index: Index, axes: Scripts) -> list[str]:
    """An index as LaTeX, with names for the positions that have them."""
    return [
        names[place - 1] if names and isinstance(place, int) and 0 < place <= len(names) else script(place)
        for place, names in zip_longest(index, axes[: len(index)])
    ]


@lru_cache(maxsize=8192)
def key_and_symbol(name: str, symbol: str, index: Index, axes: Scripts = ()) -> tuple[str, str]:
    """`v[2,Rainy]`, and its symbol as LaTeX."""
    return f"{name}[{','.join(map(str, index))}]" if index else name, indexed(
        symbol, scripts_for(index, axes)
    )


def traced(name: str, kind: Input, given: Givens) -> Any:
    """An input with each of its numbers as an expression."""
    whole = given[name]
    if type(whole) is int:
        return Expr(None, (Given(name, kind.symbol, whole, name, ()),), whole)
    if isinstance(kind, Edges):  # a cost goes by its two nodes
        return [
            [
                *ends,
                leaf(
                    Given(
                        f"{name}[{i + 1},3]",
                        indexed(kind.entry or kind.symbol, list(map(script, ends))),
                        cost,
                        name,
                        (i, 2),
                    )
                ),
            ]
            for i, (*ends, cost) in enumerate(whole)
        ]
    symbol, axes = kind.entry or kind.symbol, scripts_of(kind.axes, given)

    def bound(data: Data, place: tuple[Any, ...], index: tuple[Any, ...]) -> Any:
        if type(data) not in EXACT:
            if isinstance(data, (list, tuple)):
                return type(data)([bound(item, (*place, i), (*index, i + 1)) for i, item in enumerate(data)])
            if isinstance(data, dict):
                return {word: bound(item, (*place, word), (*index, word)) for word, item in data.items()}
            if isinstance(data, bool) or not isinstance(data, Real) or is_infinite(data):
                return data
        return Expr(None, (Given(*key_and_symbol(name, symbol, index, axes), data, name, place),), data)

    return bound(whole, (), ())
