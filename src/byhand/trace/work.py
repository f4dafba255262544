"""The recorder that a topic writes its working on."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Protocol

import gmpy2

from byhand.errors import InputError
from byhand.figures.kinds import Figure
from byhand.inputs.values import LabelValue
from byhand.maths.expression import Expr, Operand, lift
from byhand.maths.numbers import Value, bounded, subtract
from byhand.trace.steps import (
    Choice,
    Entry,
    FigureEntry,
    MatrixEntry,
    Remark,
    Section,
    Shown,
    Step,
    TableEntry,
)

MOST_STEPS = 20_000


def numbered(*columns: Iterable[Shown]) -> list[list[Shown]]:
    """The rows of a table with these columns, each starting with its position."""
    return [[position, *row] for position, row in enumerate(zip(*columns, strict=True), 1)]


class Review(Protocol):
    """What is read off a finished run of a plain function, and only if it is wanted."""

    def slips(self) -> Iterable[str]:
        """The ids of the slips that can be made."""

    def harmless_slips(self) -> Iterable[str]:
        """Those that change no answer."""

    def is_poor(self) -> bool:
        """Whether the problem is a poor one to draw."""

    def idle_rules(self) -> tuple[str, ...]:
        """The sentences of the rules and conventions that have no bearing on these numbers."""

    def lay_out(self, work: "Work") -> None:
        """Enter the steps again, with their stages, sentences, tables and figures."""


class Work:
    """Records steps in order. Each has a key (`f1`, `d[2,1]`) that is unique, and a symbol in LaTeX.

    With `slip` set, the solver makes that one mistake. `carried` maps keys to the values or labels that later
    steps use in place of what those steps found, as a student carries an earlier answer forward.
    """

    def __init__(
        self,
        zero_division: object = None,
        slip: str | None = None,
        carried: Mapping[str, Value | LabelValue] | None = None,
    ) -> None:
        self._entries: list[Entry] = []
        self.steps: list[Step] = []
        self._notes: list[Remark] = []
        self.step_slips: list[tuple[Step, Mapping[str, Operand]]] = []
        self.method_slips: dict[str, None] = {}
        self.review: Review | None = None
        self._is_laid_out = False
        self._avoided = False
        self.divided_by_zero = False
        self._zero_division = zero_division
        self.slip_made = slip or ""
        self.carried = carried
        self._title = ""

    @property
    def entries(self) -> list[Entry]:
        """The steps in order, with the stages, sentences, tables and figures between them."""
        self.lay_out()
        return self._entries

    @entries.setter
    def entries(self, entries: list[Entry]) -> None:
        self._entries, self._is_laid_out = entries, True

    @property
    def notes(self) -> list[Remark]:
        """The remarks that follow the answers."""
        self.lay_out()
        return self._notes

    @property
    def avoided(self) -> bool:
        """Whether the problem is a poor one to draw."""
        return self._avoided or bool(self.review and self.review.is_poor())

    def lay_out(self) -> None:
        """Lay out a plain function's working, once. Until then, its steps have no titles."""
        if self.review and not self._is_laid_out:
            self.entries = []
            self.review.lay_out(self)

    def begin(self, title: str) -> None:
        """Start a numbered stage of the working. The title is plain text."""
        self._title = title
        self._entries.append(Section(title))

    def step(
        self,
        key: str,
        symbol: str,
        expr: Operand,
        *,
        title: str | None = None,
        slips: Mapping[str, Operand] | None = None,
        via: Expr | None = None,
        spotlight: bool = False,
    ) -> Expr:
        """Record `symbol = expr`, and return the result for later steps to use.

        `title` begins a stage. `slips` names what students do wrong here, with what they get. `via` is a
        half-way form, shown and checked too. `spotlight` keeps a step in full where a table would replace it.
        """
        if title:
            self.begin(title)
        if slips and self.slip_made in slips:
            expr = slips[self.slip_made]
        if not isinstance(expr, Expr):
            expr = lift(expr)
        step = Step(key, symbol, expr.value, self._title, expr, via, spotlight)
        if expr.value is None:
            self._apply_convention(step, expr)
        elif not gmpy2.is_finite(value := bounded(expr.value)):
            raise InputError(f"The value of {key} is too large to work with. Use smaller inputs.")
        else:
            step.value = value
        if slips:
            self.step_slips.append((step, slips))
        return self._record(step)

    def count(self, key: str, symbol: str, number: int, *, slips: Mapping[str, int] | None = None) -> Expr:
        """Record a number that is read off the data, with no arithmetic."""
        step = Step(
            key,
            symbol,
            slips[self.slip_made] if slips and self.slip_made in slips else number,
            self._title,
            None,
        )
        if slips:
            self.step_slips.append((step, slips))
        return self._record(step)

    def assume(self, key: str, symbol: str, value: Operand | None, convention: str) -> Expr:
        """Record a value (None for undefined) that a convention sets. `convention` is a plain sentence."""
        number = None if value is None else lift(value).value
        return self._record(Step(key, symbol, number, self._title, None, convention=convention))

    def choose(
        self,
        key: str,
        symbol: str,
        best: Callable[[Iterable[Operand]], Expr],
        candidates: Mapping[LabelValue, Expr],
        *,
        spotlight: bool = False,
    ) -> Choice:
        """Record which candidate is the `minimum` or the `maximum`. Of tied ones, the first wins."""
        expr = best(candidates.values())
        if expr.value is None:
            raise InputError(f"There is no way to choose {key}: a candidate is undefined.")
        winners = [
            label for label, candidate in candidates.items() if not subtract(candidate.value, expr.value)
        ]
        step = Step(key, symbol, expr.value, self._title, expr, None, spotlight, None, winners[0], candidates)
        step.tied = winners if len(winners) > 1 else ()
        return self._record_choice(step, winners[0])

    def conclude(self, key: str, symbol: str, label: LabelValue) -> Choice:
        """Record a label that is read off the working, such as a state on the best path."""
        return self._record_choice(Step(key, symbol, None, self._title, None, label=label), label)

    def slip(self, name: str) -> bool:
        """Name a mistake of method, and say whether this run is to make it."""
        self.method_slips[name] = None
        return name == self.slip_made

    def avoid(self, condition: object) -> None:
        """If the condition holds, this problem is a poor one to set, so a draw tries again."""
        self._avoided |= bool(condition)

    def say(self, markup: str, /, **slots: Shown) -> None:
        """Add a sentence to the working. Values and users' text go in `{slots}`."""
        self._entries.append(Remark(markup, slots))

    def note(self, markup: str, /, **slots: Shown) -> None:
        """Add a remark on this example's numbers, shown after the answers."""
        self._notes.append(Remark(markup, slots))

    def table(
        self,
        caption: str,
        header: Sequence[Shown],
        rows: Sequence[Sequence[Shown]],
        /,
        marked: Collection[tuple[int, int]] = (),
        **slots: Shown,
    ) -> None:
        """Show values as a table. Of the repeated steps in it, only the first few are also written out."""
        self._entries.append(TableEntry(Remark(caption, slots), header, rows, marked))

    def matrix(self, symbol: str, rows: Sequence[Sequence[Shown]]) -> None:
        """Show values as a matrix. Like a table, it stands in for repeated steps."""
        self._entries.append(MatrixEntry(symbol, rows))

    def figure(self, draw: Callable[[], Figure]) -> None:
        """Show a figure. It belongs to the solution, so it never appears on a student's paper."""
        self._entries.append(FigureEntry(draw))

    def _apply_convention(self, step: Step, expr: Expr) -> None:
        self.divided_by_zero = True
        if any(quantity.value is None for quantity in expr.leaves):
            step.convention = "It is undefined, because a value that it needs is undefined."
        elif self._zero_division is None:
            raise InputError(
                f"{step.key} is undefined for these inputs: it divides by zero, or takes a logarithm or "
                "a root that does not exist."
            )
        elif self._zero_division == "undefined":
            step.convention = "The denominator is zero, so by convention the value is left undefined."
        else:
            step.value = gmpy2.mpq(self._zero_division)
            step.convention = f"The denominator is zero, so by convention the value is {self._zero_division}."

    def _record(self, step: Step) -> Expr:
        if len(self.steps) == MOST_STEPS:
            raise InputError(f"The working takes more than {MOST_STEPS:,} steps. Use a smaller problem.")
        self.steps.append(step)
        self._entries.append(step)
        return Expr(None, (step,), self.carried.get(step.key, step.value) if self.carried else step.value)

    def _record_choice(self, step: Step, label: LabelValue) -> Choice:
        self._record(step)
        return Choice(self.carried.get(step.key, label) if self.carried else label, step)
