"""A plain function as a topic's solver."""

import ast
import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from byhand.algorithm import rewriting
from byhand.algorithm.changes import PRESENT, Change, changed, names_used, specialised
from byhand.algorithm.layout import Board, Run
from byhand.algorithm.recorder import Recorder
from byhand.algorithm.source import FunctionSource, read
from byhand.errors import InputError, TopicError, unknown
from byhand.maths.expression import Expr
from byhand.maths.numbers import Value
from byhand.trace.topic import Answers, Variable
from byhand.trace.work import Work

_CHANGEABLE = frozenset((list, tuple, set, dict))
_DEAD_ENDS = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


class Special(NamedTuple):
    """A rare case that the textbook's form cannot work. If `when` holds of a run, it is run again, changed.

    The change may call any helper in the module of `when`. With `ahead`, `when` reads only the inputs and
    is asked before the run, which the textbook's form might not finish.
    """

    when: Callable[[Run], object]
    change: Change
    ahead: bool = False


class Algorithm(Struct, eq=False, dict=True):
    """A function and what stands beside it. `topic_from` describes the fields."""

    function: Callable[..., Any]
    variables: Mapping[str, Variable]
    returned: Mapping[str, Variable]  # for the answers that are not among the variables
    conventions: Sequence[str] = ()
    slips: Mapping[str, Change] = {}
    special: Sequence[Special] = ()
    refusals: Mapping[str, Callable[[Run], object]] = {}  # by the message
    suits: Callable[[Run], object] | None = None
    bearing: Mapping[str, Callable[[Run], object]] = {}  # by the rule's sentence
    layout: Callable[[Board, Run], None] | None = None
    sentence: Callable[[str], str] = str
    in_order: Sequence[str] = ()
    declared: bool = True
    slip_if: Mapping[str, Callable[[Run], object]] = {}
    occasional: Collection[str] = ()
    _variants: dict[object, "Variant"] = {}

    @cached_property
    def source(self) -> FunctionSource:
        """The function as it is written."""
        used: list[tuple[Callable[..., Any], list[str]]] = []
        for slip, change in self.slips.items():
            try:
                used.append((self.function, names_used(change)))
            except (SyntaxError, AttributeError, TypeError):
                file = self.function.__code__.co_filename
                raise TopicError(f"{file}: the slip {slip!r} is not Python: {change!r}") from None
        used += [(case.when, names_used(case.change)) for case in self.special]
        also = {
            name: home.__globals__[name] for home, names in used for name in names if name in home.__globals__
        }
        return read(self.function, also)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names of its arguments."""
        return tuple(inspect.signature(self.function).parameters)

    @cached_property
    def families(self) -> dict[str, Variable]:
        """Every family of steps that a run can have."""
        return {**self.returned, **self.variables}

    def _require_assigned(self) -> None:
        function = self.source.function
        trees = (function, *self.source.needs.values())
        names = {name for tree in trees for name in rewriting.names_set(tree)}
        for family in self.variables:
            if family not in names and family.removeprefix("new_") not in names:
                place = f"{self.source.files[function.name]}, line {function.lineno}"
                raise TopicError(f"{place}: {unknown('variable', family, sorted(names))}")

    def solve(self, work: Work, given: dict[str, Any]) -> Answers:
        """Run the function on a problem's inputs and conventions, with its steps recorded on `work`."""
        key = (*map(given.get, self.conventions), *map(type, given.values()))
        if (variant := self._variants.get(key)) is None:
            if self.declared:
                self._require_assigned()
            known = {
                name: value if name in self.conventions or value is None else PRESENT
                for name, value in given.items()
            }
            variant = self._variants[key] = Variant(self, self.source, known)
        for number, case in enumerate(self.special):
            if case.ahead and case.when(Run(Recorder(work, self.families, given, self.declared), given)):
                variant = variant.special(number)
        finished = variant.run(work, given)
        for number, case in enumerate(self.special):
            if not case.ahead and case.when(finished.run):
                work.steps.clear()
                work.divided_by_zero = False
                finished = finished.variant.special(number).run(work, given)
        for reason, holds in self.refusals.items():
            if holds(finished.run):
                raise InputError(reason)
        work.review = finished
        return finished.answers


class Variant:
    """The function under one set of conventions, with the same inputs given."""

    def __init__(self, algorithm: Algorithm, whole: FunctionSource, known: Mapping[str, object]) -> None:
        self.algorithm, self._whole, self._known = algorithm, whole, known
        self.source = specialised(whole, known)
        self._compiled: dict[str, Callable[[Recorder], Callable[..., Any]]] = {}
        self._special: dict[int, Variant] = {}

    def special(self, number: int) -> "Variant":
        """The same, with the change that a special case calls for."""
        if number not in self._special:
            whole = changed(self._whole, self.algorithm.special[number].change, "a special case")
            self._special[number] = Variant(self.algorithm, whole, self._known)
        return self._special[number]

    @cached_property
    def slipped(self) -> dict[str, FunctionSource]:
        """The source with each slip that touches it."""
        found, right = {}, _code(self.source)
        for name, change in self.algorithm.slips.items():
            try:
                source = specialised(changed(self._whole, change, f"the slip {name!r}"), self._known)
            except TopicError:
                if self._whole is self.algorithm.source:
                    raise
                continue  # a special case has replaced the code that it changes
            if _code(source) != right:
                found[name] = source
        return found

    @cached_property
    def plain(self) -> dict[str, Callable[..., Any]]:
        """The function for floats: the right one under the empty name, and then each slip's."""
        return {name: rewriting.plain(source) for name, source in {"": self.source, **self.slipped}.items()}

    def run(self, work: Work, given: dict[str, Any]) -> "Finished":
        """Run it with expressions."""
        algorithm, slip = self.algorithm, work.slip_made
        if slip not in self._compiled:
            self._compiled[slip] = rewriting.recording(
                self.slipped.get(slip, self.source) if slip else self.source,
                algorithm.variables,
                watches=bool(algorithm.layout or algorithm.suits or algorithm.bearing),
                in_helpers=algorithm.declared,
            )
        recorder = Recorder(work, algorithm.families, given, algorithm.declared)
        try:
            arguments = {name: given[name] for name in algorithm.parameters}
            self._compiled[slip](recorder)(
                **(arguments if _is_flat(arguments.values()) else _copied(arguments))
            )
            return Finished(
                self, recorder, recorder.answers(algorithm.in_order), Run(recorder, given | recorder.locals)
            )
        except _DEAD_ENDS as error:
            if (slip or work.carried) and not isinstance(error, InputError):
                raise InputError("This working leads nowhere.") from error
            raise


def _code(source: FunctionSource) -> list[str]:
    return [ast.dump(tree) for tree in (source.function, *source.needed([source.function]))]


def _is_flat(values: Iterable[object]) -> bool:
    return _CHANGEABLE.isdisjoint(map(type, values))


def _copied(data: Any, number: Callable[[Value], Any] | None = None) -> Any:
    """An input that the function is free to change. `number` makes plain numbers of its expressions."""
    kind = type(data)
    if kind is Expr:
        return number(data.value) if number else data
    if kind is list or kind is tuple or kind is set:
        if not number and _is_flat(data):
            return kind(data)
        return kind([_copied(item, number) for item in data])
    return {name: _copied(item, number) for name, item in data.items()} if kind is dict else data


def _plain_number(value: Value) -> int | float:
    return value if type(value) is int else float(value)


def _differs(wrong: Any, right: Any) -> bool:
    """Whether two results in floats differ by enough to show in an answer."""
    if type(right) is tuple or type(right) is list:
        for mine, theirs in zip(wrong, right, strict=False):
            if mine != theirs and _differs(mine, theirs):
                return True
        return len(wrong) != len(right)
    if type(right) is float or type(wrong) is float:
        gap = abs(wrong - right)
        return bool(gap > 1e-4 or (1e-15 < abs(right) < 1e-3 and gap > abs(right) * 1e-3))
    if isinstance(right, dict):
        return wrong.keys() != right.keys() or any(_differs(wrong[name], right[name]) for name in right)
    return bool(wrong != right)


class Finished(Struct, frozen=True, eq=False):
    """A finished run, from which the layout and the rest are read when they are wanted."""

    variant: Variant
    recorder: Recorder
    answers: Answers
    run: Run

    def slips(self) -> list[str]:
        """The ids of the slips that can be made."""
        return list(filter(self._can_be_made, self.variant.slipped))

    def _can_be_made(self, slip: str) -> bool:
        holds = self.variant.algorithm.slip_if.get(slip)
        return holds is None or bool(holds(self.run))

    def harmless_slips(self) -> Iterator[str]:
        """Those that change no answer. Floats tell that far faster than a traced run would."""
        given, parameters = self.recorder.given, self.variant.algorithm.parameters
        plain = [None if given[name] is None else _copied(given[name], _plain_number) for name in parameters]
        is_flat = _is_flat(plain)
        for name, function in self.variant.plain.items():
            if name in self.variant.algorithm.occasional or not self._can_be_made(name):
                continue
            try:
                result = function(*(plain if is_flat else _copied(plain)))
                if not name:
                    right = result
                elif not _differs(result, right) and name in self.slips():
                    yield name
            except _DEAD_ENDS:
                if not name:
                    return

    def is_poor(self) -> bool:
        """Whether the problem misses the topic's point."""
        suits = self.variant.algorithm.suits
        return suits is not None and not suits(self.run)

    def idle_rules(self) -> tuple[str, ...]:
        """The rules that have no bearing on these numbers."""
        bearing = self.variant.algorithm.bearing
        return tuple(rule for rule, bears in bearing.items() if not bears(self.run)) if bearing else ()

    def lay_out(self, work: Work) -> None:
        """Enter the steps again, with their stages, sentences, tables and figures."""
        algorithm = self.variant.algorithm
        board = Board(self.recorder, work, algorithm.sentence)
        if algorithm.layout:
            algorithm.layout(board, self.run)
        board.rest()
