"""Laying out a finished run: what a topic's `layout` writes on, and what is done without one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from byhand.algorithm.recorder import Recorder
from byhand.figures.kinds import Figure
from byhand.maths.expression import Expr, is_infinite, leaf
from byhand.maths.printing import indexed
from byhand.prose import Math, prose, text_of
from byhand.trace.givens import Index, scripts_for, scripts_of
from byhand.trace.labels import Recorded, spelt
from byhand.trace.steps import Choice, Section, Shown, Step
from byhand.trace.topic import Variable
from byhand.trace.work import Work

FEW_STEPS = 4  # so few need no table
MOST_COLUMNS = 10


class Run:
    """A finished run. Its attributes are the function's own arguments and variables, as it left them.

    `given` has the inputs and conventions as they came, before the function changed any.
    """

    def __init__(self, recorder: Recorder, variables: dict[str, Any]) -> None:
        self.__dict__ = variables
        self._recorder, self.given = recorder, recorder.given

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the function has set no variable {name!r}")

    def passes(self, name: str) -> list["Run"]:
        """The variables as they stood after each pass of the outer loop that sets this one."""
        return [Run(self._recorder, variables) for names, variables in self._recorder.passes if name in names]

    def tied(self, *values: Any) -> bool:
        """Whether a tie decided any of these choices or, if none is named, any choice at all."""
        return any(step.tied for step in (steps_in(values) if values else self._recorder.steps))


def steps_in(value: Any) -> Iterator[Step]:
    """The steps behind a recorded value, or behind those in a list, a tuple, a set or a dict."""
    if type(value) is Expr:
        if value.shape is None and type(step := value.leaves[0]) is Step:
            yield step
    elif isinstance(value, (Recorded, Choice)):
        yield (value if isinstance(value, Choice) else value.choice).step
    elif isinstance(value, (list, tuple, set, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from steps_in(item)


def _shown(value: Any) -> Shown:
    if type(value) is Expr:
        return value
    if is_infinite(value):
        return Math(r"\infty" if value > 0 else r"-\infty")
    if isinstance(value, Recorded):
        return value.choice
    if isinstance(value, (list, tuple)):
        return type(value)(map(_shown, value))
    return spelt(value) if isinstance(value, (set, frozenset, bool)) else value


class Board:
    """What a layout writes on. Sentences go by their ids in the topic's text.

    Steps stand in the order in which they were worked: naming one writes out all that lead up to it.
    """

    def __init__(self, recorder: Recorder, work: Work, sentence: Callable[[str], str]) -> None:
        self._recorder, self._work, self._sentence = recorder, work, sentence
        self._positions = {step.key: place for place, step in enumerate(self._work.steps, 1)}
        self._entries, self._written = work.entries, 0
        self._title = ""

    def stage(self, name: str, /, *values: Any, **slots: Any) -> None:
        """Start a numbered stage, and write out the steps as far as these values."""
        title = self._sentence(name)
        self._begin(
            title.format_map({slot: spelt(value) for slot, value in slots.items()}) if slots else title
        )
        if values:
            self.steps(*values)

    def steps(self, *values: Any) -> None:
        """Write out the steps as far as these values."""
        for value in values:
            for step in value.leaves if type(value) is Expr else steps_in(value):
                self._write_to(self._positions.get(step.key, 0))

    def spotlight(self, *values: Any) -> None:
        """Keep these steps in full, where a table would otherwise stand in for them."""
        for step in steps_in(values):
            step.spotlight = True

    def say(self, name: str, /, **slots: Any) -> None:
        """Add a sentence to the working. It stands in for the labels and counts that it holds."""
        for step in steps_in(slots):
            self._write_to(self._positions[step.key])
            step.said = step.expr is None
        self._work.say(self._sentence(name), **{slot: _shown(value) for slot, value in slots.items()})

    def note(self, name: str, /, **slots: Any) -> None:
        """Add a remark on this example's numbers, shown after the answers."""
        self._work.note(self._sentence(name), **{slot: _shown(value) for slot, value in slots.items()})

    def table(
        self,
        caption: str,
        header: Sequence[Any],
        rows: Sequence[Sequence[Any]],
        marked: Collection[tuple[int, int]] = (),
        **slots: Any,
    ) -> None:
        """Show values as a table. The caption may be empty. `marked` holds (row, column), from 0."""
        self.steps(rows)
        shown = {slot: _shown(value) for slot, value in slots.items() if caption}
        self._work.table(caption and self._sentence(caption), _shown(header), _shown(rows), marked, **shown)

    def matrix(self, symbol: str, rows: Sequence[Sequence[Any]]) -> None:
        """Show values as a matrix."""
        self.steps(rows)
        self._work.matrix(symbol, _shown(rows))

    def figure(self, draw: Callable[[], Figure]) -> None:
        """Show the figure that `draw` returns."""
        self._work.figure(draw)

    def rest(self) -> None:
        """Lay out what is left: a stage for each variable or loop, and long families as tables."""
        steps, variables = self._work.steps, self._recorder.variables
        if self._written == len(steps):
            return
        families = [step.key.partition("[")[0] for step in steps]
        ends = {family: place for place, family in enumerate(families, 1)}
        while (start := self._written) < len(steps):
            end = ends[families[start]]
            while end > start + 1 and (further := max(map(ends.__getitem__, families[start:end]))) > end:
                end = further  # families that take turns are worked by one loop
            title = _title([(name, variables[name]) for name in dict.fromkeys(families[start:end])])
            if title != self._title:
                self._begin(title)
            self._write_to(end)
            if end - start > FEW_STEPS:
                self._tabulate(steps[start:end])

    def _begin(self, title: str) -> None:
        self._title = title
        self._entries.append(Section(title))

    def _write_to(self, end: int) -> None:
        while self._written < end:
            step = self._work.steps[self._written]
            step.title = self._title
            self._entries.append(step)
            self._written += 1

    def _tabulate(self, steps: Sequence[Step]) -> None:
        """One table with a row for each first index or, if that is too wide, one for each family."""
        indices = self._recorder.indices
        depths = Counter((step.family, len(indices[step.key])) for step in steps if not step.said)
        usual = {family: depth for (family, depth), _ in reversed(depths.most_common())}
        steps = [s for s in steps if not s.said and 0 < len(indices[s.key]) == usual[s.family]]
        families = dict.fromkeys(step.family for step in steps)
        if len({(step.family, indices[step.key][1:]) for step in steps}) <= MOST_COLUMNS:
            return self._grid(steps, 1)
        for family in families:
            own = [step for step in steps if step.family == family]
            depth = min(len(indices[step.key]) for step in own)
            is_narrow = len({indices[step.key][-1] for step in own}) <= 3 * MOST_COLUMNS
            self._grid(own, max(1, depth - is_narrow))
        return None

    def _grid(self, steps: Sequence[Step], depth: int) -> None:
        cells: dict[Index, dict[tuple[str, Index], Shown]] = {}
        for step in steps:
            index = self._recorder.indices[step.key]
            value = leaf(step) if step.label is None else Choice(step.label, step)
            cells.setdefault(index[:depth], {})[step.family, index[depth:]] = value
        if len(cells) < 2:
            return
        columns = list(dict.fromkeys(column for row in cells.values() for column in row))
        letters = [chr(ord("i") + place) for place in range(depth)]
        header = [Math(self._heading(family, letters, rest)) for family, rest in columns]
        axes = scripts_of(self._recorder.variables[steps[0].family].axes, self._recorder.given)
        rows = [
            [*(map(Math, scripts_for(start, axes)) if any(axes[:depth]) else start), *map(row.get, columns)]
            for start, row in cells.items()
        ]
        self._work.table("", [*map(Math, letters), *header], rows)

    def _heading(self, family: str, letters: list[str], rest: Index) -> str:
        variable = self._recorder.variables[family]
        axes = scripts_of(variable.axes[len(letters) :], self._recorder.given)
        return indexed(variable.symbol, [*letters, *scripts_for(rest, axes)])


def _title(families: list[tuple[str, Variable]]) -> str:
    if titles := [variable.title for _, variable in families if variable.title]:
        return titles[0]
    *most, last = [
        text_of(prose(variable.meaning)) or name.removeprefix("new_").replace("_", " ")
        for name, variable in families
    ]
    words = f"{', '.join(most)} and {last}" if most else last
    return words[0].upper() + words[1:] if families[0][1].meaning else f"Work out {words}"
