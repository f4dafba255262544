"""Labels in a traced run. Each is still the word, number, tuple or set that the function expects."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, is_infinite, lift
from byhand.maths.numbers import is_whole
from byhand.maths.numerals import brief
from byhand.trace.steps import Choice

INFINITY = "∞"


class Recorded:
    """A label that remembers the step that arrived at it."""

    choice: Choice


_KINDS = {kind: type(kind.__name__, (Recorded, kind), {}) for kind in (str, int, float, tuple, frozenset)}


def remembering(value: Any, choice: Choice) -> Any:
    """The same value, with its step."""
    for kind, subclass in _KINDS.items():
        if isinstance(value, kind):
            value = subclass(value)
            value.choice = choice
            break
    return value


def in_order(items: Iterable[Any]) -> list[Any]:
    """The members of a set, sorted. Sets among them are sorted as the lists of their own members."""
    return sorted(items, key=lambda item: sorted(item) if isinstance(item, frozenset) else item)


def spelt(value: Any) -> LabelValue:
    """A value as one label: `Rainy`, `2`, `yes`, `(a, b)` or `{a, b}`."""
    if type(value) is str or type(value) is int:
        return value
    if isinstance(value, Recorded):
        return value.choice.label
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Expr):
        return int(value.value) if is_whole(value.value) else brief(value.value)
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(str(spelt(member)) for member in in_order(value)) + "}"
    if isinstance(value, tuple | list):
        return "(" + ", ".join(str(spelt(member)) for member in value) + ")"
    if is_infinite(value):
        return INFINITY if value > 0 else f"-{INFINITY}"
    if isinstance(value, Real):
        return brief(lift(value).value)  # type: ignore[arg-type]
    if value is None:
        return "none"
    raise TypeError(f"a {type(value).__name__} cannot stand in the working")
