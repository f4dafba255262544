"""Walking an answer, which is a recorded step or choice, or a list or a dict of answers."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, Quantity
from byhand.trace.steps import Choice

T = TypeVar("T")


class InOrder(list[Any]):
    """An answer that is written in one box, item after item, such as a path. Its length may vary."""


class AnyOrder(list[Any]):
    """An answer that is written in one box, and is right in any order."""


def flattened(
    result: Any, place: tuple[LabelValue, ...] = ()
) -> Iterator[tuple[tuple[LabelValue, ...], Quantity]]:
    """The recorded steps in an answer, each with its place. Positions count from 1."""
    if isinstance(result, Choice):
        yield place, result.step
    elif isinstance(result, Expr):
        if result.shape is not None:
            raise TypeError("An answer must be the result of a step. Record it with work.step first.")
        yield place, result.leaves[0]
    else:
        for index, item in result.items() if isinstance(result, dict) else enumerate(result, 1):
            yield from flattened(item, (*place, index))


def mapped(answer: Any, single: Callable[[Quantity], T], several: Callable[[list[T] | dict[Any, T]], T]) -> T:
    """An answer in another form: `single` gives each step's, and `several` joins those of a list or dict."""
    if isinstance(answer, Expr):
        return single(answer.leaves[0])
    if isinstance(answer, Choice):
        return single(answer.step)
    if isinstance(answer, dict):
        return several({name: mapped(item, single, several) for name, item in answer.items()})
    return several([mapped(item, single, several) for item in answer])
