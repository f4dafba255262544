"""What a compiled function calls: assignments become `work.step`, `count`, `choose` or `conclude`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from math import isnan
from typing import Any

from msgspec import Struct

from byhand.errors import InputError
from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, Operand, folded, is_infinite, lift, maximum, minimum
from byhand.trace.answers import AnyOrder, InOrder
from byhand.trace.givens import Index, Scripts, key_and_symbol, scripts_of
from byhand.trace.labels import Recorded, in_order, remembering, spelt
from byhand.trace.steps import Choice, Step
from byhand.trace.topic import Answers, Givens, Variable
from byhand.trace.work import Work

MOST_CANDIDATES = 20  # of more, a choice shows only the best
_CHANGEABLE = (list, dict, set)


class _Contest(Struct):
    """`max(items, key=...)`, not yet decided."""

    best: str
    items: list[Any]
    scores: list[Any]


class _ByWayOf(Struct):
    expr: Expr
    via: Expr


def _place(container: Any, subscript: Any) -> Index:
    """A subscript as part of a key. A list's positions count from 1, and a dict's keys are as they are."""
    if isinstance(container, list):
        return (int(subscript) % len(container) + 1,)
    return tuple(map(spelt, subscript)) if isinstance(subscript, tuple) else (spelt(subscript),)


class Recorder:
    """Records one run. With `declared` false, every name is a variable, so only new results are steps."""

    def __init__(self, work: Work, variables: Mapping[str, Variable], given: Givens, declared: bool) -> None:
        self.work, self.variables, self.given, self.declared = work, variables, given, declared
        self.steps = work.steps
        self.indices: dict[str, Index] = {}  # of each step, by its key
        self.passes: list[tuple[tuple[str, ...], dict[str, Any]]] = []
        self.locals: dict[str, Any] = {"_recorder": self}
        self._returned: Iterable[tuple[str, Any]] = ()
        self._axes: dict[str, Scripts] = {}
        self._turns: dict[str, int] = {}
        self._times: dict[str, int] = {}
        self._known: dict[object, Expr] = {}

    def _named(self, family: str, index: Index) -> tuple[str, str]:
        variable = self.variables[family]
        if not index and family not in self.indices and "#" not in variable.symbol:
            self.indices[family] = index
            return family, variable.symbol
        if family not in self._axes:
            self._axes[family] = scripts_of(variable.axes, self.given)
        key, symbol = key_and_symbol(family, variable.symbol, index, self._axes[family])
        if key in self.indices:  # it is set a second time, and no loop tells the two apart
            times = self._times[key] = self._times.get(key, 1) + 1
            return self._named(family, (*index, times))
        self.indices[key] = index
        return key, symbol

    def record(self, family: str, index: Index, value: Any) -> Any:
        """Record a result, or each one in a list, a tuple, a set or a dict."""
        kind = type(value)
        if kind is Expr:
            return self.single(family, index, value)
        member = self.record if self.declared else self._if_new
        if kind is list or kind is tuple or kind is set:
            items = in_order(value) if kind is set else value
            return kind([member(family, (*index, place), item) for place, item in enumerate(items, 1)])
        if isinstance(value, dict):
            recorded = copy(value)
            for name, item in value.items():
                recorded[name] = member(family, (*index, *_place(value, name)), item)
            return recorded
        return self.single(family, index, value)

    def _if_new(self, family: str, index: Index, item: Any) -> Any:
        is_new = isinstance(item, (*_CHANGEABLE, tuple, _Contest, _ByWayOf)) or (
            type(item) is Expr and item.shape is not None
        )
        return self.record(family, index, item) if is_new else item

    def single(self, family: str, index: Index, value: Any) -> Any:
        """Record one number or one label, and return what later lines are to use. All else passes through."""
        kind = type(value)
        if kind is Expr:
            if index and self.variables[family].reuse:
                same = (family, index[1:], value.shape, value.leaves)
                if same not in self._known:
                    self._known[same] = self.work.step(*self._named(family, index), value)
                return self._known[same]
            return self.work.step(*self._named(family, index), value)
        if kind is _Contest:
            return self._chosen(family, index, value)
        if kind is _ByWayOf:
            return self.work.step(*self._named(family, index), value.expr, via=value.via)
        if kind is int and not self.variables[family].label:
            return self.work.count(*self._named(family, index), value)
        if kind is float and isnan(value):
            return self.work.assume(*self._named(family, index), None, "It has no value here.")
        if kind is float and not is_infinite(value):
            raise TypeError(f"{family} was worked out by code that cannot be traced")
        return (
            self._concluded(family, index, value)
            if isinstance(value, (str, int, float, frozenset))
            else value
        )

    def _concluded(self, family: str, index: Index, value: Any, others: Iterable[Any] = ()) -> Any:
        return self._followed(self.work.conclude(*self._named(family, index), spelt(value)), value, others)

    def _followed(self, choice: Choice, value: Any, others: Iterable[Any]) -> Any:
        """The value that a choice stands for, which is a student's own if that is carried."""
        if isinstance(value, frozenset):
            choice.step.members = list(map(spelt, in_order(value)))
        if choice.label != choice.step.label:
            by_label = {spelt(other): other for other in (True, False, *others)}
            if isinstance(value, frozenset) and choice.label not in by_label:
                value = frozenset(str(choice.label).strip("{}").split(", "))
            elif isinstance(value, str) and not others:
                value = str(choice.label)
            else:
                value = by_label.get(choice.label, choice.label)
        return remembering(value, choice)

    def _chosen(self, family: str, index: Index, contest: _Contest) -> Any:
        best, items, scores = contest.best, contest.items, contest.scores
        if not items:
            raise InputError(f"There is nothing to choose {family} from.")
        ranked = sorted(range(len(items)), key=scores.__getitem__, reverse=best == "max")
        winner = items[ranked[0]]
        shown = sorted(ranked[:MOST_CANDIDATES])
        if set(map(type, scores)) != {Expr}:
            if is_infinite(scores[ranked[0]]) or not all(isinstance(score, Operand) for score in scores):
                return self._concluded(family, index, winner, items)
            shown = [place for place in shown if not is_infinite(scores[place])]
        candidates = {spelt(items[place]): lift(scores[place]) for place in shown}
        if len(candidates) == 1 and candidates[spelt(winner)].shape is None:
            return self._concluded(family, index, winner, items)
        extreme = maximum if best == "max" else minimum
        choice = self.work.choose(*self._named(family, index), extreme, candidates)
        if len(candidates) > 1 and any(score.shape for score in candidates.values()):
            choice.step.via = extreme(map(folded, candidates.values()))
        return self._followed(choice, winner, items)

    def store(
        self,
        how: Callable[[str, Index, Any], Any],
        family: str,
        index: Index,
        container: Any,
        subscripts: tuple[Any, ...],
        value: Any,
    ) -> Any:
        """`container[i][j] = value`, recorded."""
        for subscript in subscripts[:-1]:
            index, container = index + _place(container, subscript), container[subscript]
        if not self.declared and isinstance(container, dict) and container.get(subscripts[-1], self) is value:
            return value  # as after `cost[n] = min(cost[n], inf)`
        value = container[subscripts[-1]] = how(family, index + _place(container, subscripts[-1]), value)
        return value

    @staticmethod
    def contest(best: str, items: Iterable[Any], key: Callable[[Any], Any]) -> _Contest:
        """A choice, with the score of each candidate."""
        listed = list(items)
        return _Contest(best, listed, list(map(key, listed)))

    by_way_of = _ByWayOf

    @staticmethod
    def pass_name(number: int, item: object) -> LabelValue:
        """What tells a pass of a loop from the others: its word, if it has one, and otherwise its number."""
        return spelt(item) if isinstance(item, (str, frozenset)) else number

    def turn(self, family: str) -> int:
        """How often a recursive function has now set a variable."""
        self._turns[family] = self._turns.get(family, 0) + 1
        return self._turns[family]

    def passed(self, names: tuple[str, ...], variables: dict[str, Any]) -> None:
        """Keep the variables as they stand after a pass of the outer loop that sets these names."""
        kept = {name: v.copy() if isinstance(v, _CHANGEABLE) else v for name, v in variables.items()}
        del kept["_recorder"]
        self.passes.append((names, kept))

    def returned(
        self, value: Any, names: tuple[str, ...], is_several: bool, variables: dict[str, Any]
    ) -> Any:
        """Keep what the function returns, and its variables."""
        items = (value.values() if type(value) is dict else value) if is_several else (value,)
        self._returned, self.locals = zip(names, items, strict=True), variables
        return value

    def answers(self, sequences: Sequence[str]) -> Answers:
        """What was returned, as steps. A part that is no step yet becomes one. This ends the recording."""
        answers = {
            name: value
            if type(value) is Expr and value.shape is None and type(value.leaves[0]) is Step
            else InOrder(self._answer(name, (), value))
            if name in sequences
            else self._answer(name, (), value)
            for name, value in self._returned
        }
        del self.work, self.locals["_recorder"]  # with no cycle, a run is freed as soon as it is dropped
        return answers

    def _answer(self, name: str, index: Index, value: Any) -> Any:
        if isinstance(value, Recorded):
            return value.choice
        if isinstance(value, Expr) and value.shape is None and isinstance(value.leaves[0], Step):
            return value
        if isinstance(value, dict):
            return {spelt(key): self._answer(name, (*index, spelt(key)), item) for key, item in value.items()}
        if isinstance(value, set) or (isinstance(value, frozenset) and not index):
            return AnyOrder(
                self._answer(name, (*index, n), item) for n, item in enumerate(in_order(value), 1)
            )
        if isinstance(value, Iterable) and not isinstance(value, (str, frozenset)):
            return [self._answer(name, (*index, place), item) for place, item in enumerate(value, 1)]
        family = f"new_{name}" if f"new_{name}" in self.variables else name
        recorded = self.single(family, index, spelt(value) if value is None else value)
        if not isinstance(recorded, Expr | Recorded):
            raise TypeError(f"the answer {name} holds a {type(value).__name__}, which cannot be traced")
        if index and (type(value) is not Expr or value.shape is None):  # the answer itself says it
            self.work.steps[-1].said = True
        return self._answer(name, index, recorded)
