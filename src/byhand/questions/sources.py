"""What a step was worked from, and what values it could have had."""

from collections.abc import Collection

from gmpy2 import is_finite

from byhand.maths.expression import Quantity, named_leaves
from byhand.maths.numbers import Value
from byhand.trace.steps import Given, Step
from byhand.trace.topic import Topic


def ancestors(quantity: Quantity, stops: Collection[str] = ()) -> dict[str, Quantity]:
    """A step and all that it was worked from, by key, short of the steps whose keys are `stops`."""
    found: dict[str, Quantity] = {}
    waiting = [quantity]
    while waiting:
        item = waiting.pop()
        if item.key not in found and (item is quantity or item.key not in stops):
            found[item.key] = item
            waiting += named_leaves(item.expr) if isinstance(item, Step) and item.expr is not None else ()
    return found


def is_source(quantity: Quantity) -> bool:
    """Whether it is one of the paper's own numbers: a given, or a count read off the data."""
    is_count = isinstance(quantity, Step) and quantity.expr is None and quantity.label is None
    return (is_count or isinstance(quantity, Given)) and quantity.value is not None


def sources(quantity: Quantity, stops: Collection[str] = ()) -> list[Quantity]:
    """The givens and counts that a step was worked from."""
    return list(filter(is_source, ancestors(quantity, stops).values()))


def is_possible(topic: Topic, quantity: Quantity, value: Value) -> bool:
    """Whether a value lies in the range that the topic declares for a step."""
    variable = topic.variables.get(quantity.key.partition("[")[0])
    if not is_finite(value) or variable is None:
        return bool(is_finite(value))
    is_below = variable.minimum is not None and value < variable.minimum
    return not (is_below or (variable.maximum is not None and value > variable.maximum))
