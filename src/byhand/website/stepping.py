"""A worked example as beats: what appears each time that a student asks for the next step."""

from collections.abc import Iterator

from markupsafe import Markup
from msgspec import Struct

from byhand.checking.solution import Solution
from byhand.documents import example, working
from byhand.documents.blocks import Block, Equation, Label, Table
from byhand.prose import Math
from byhand.website import givens
from byhand.website.markup import Write
from byhand.website.sources import NumberSource, SourcedWriter


class TimedStage(Struct):
    """A stage of the working, with the beat at which each of its blocks appears."""

    title: str
    blocks: list[tuple[int, Markup]]


class SteppedExample(Struct):
    """An example in HTML. `filled` has the beat at which each step's table cells are filled in."""

    question: Markup
    given: Markup
    to_find: Markup
    method: Markup
    stages: list[TimedStage]
    closing: Markup
    beats: int
    filled: dict[str, int]
    sources: list[NumberSource]


def _cells(block: Block) -> Iterator[tuple[str, int, int]]:
    """The key, row and column of each value in a table or a matrix."""
    if isinstance(block, Equation):
        yield from ((key, i, j) for i, row in enumerate(block.cells) for j, key in enumerate(row) if key)
    elif isinstance(block, Table):
        for i, row in enumerate(block.rows):
            for j, cell in enumerate(row):
                yield from ((span.key, i, j) for span in cell.text if isinstance(span, Math) and span.key)


class _Clock:
    """Gives each step a beat, in the order of the working. Steps left to a table fill it a line at a time."""

    def __init__(self, solution: Solution) -> None:
        self.order = list(solution.lines)
        self.position = {key: place for place, key in enumerate(self.order)}
        self.when: dict[str, int] = {}
        self.now = 0

    def stage(self, blocks: list[Block]) -> list[int]:
        """The beat of each block. A table stands empty from its first value on."""
        opening, beats = self.now + 1, []
        lines: dict[str, set[tuple[int, str, int]]] = {}
        for place, block in enumerate(blocks):
            for key, row, column in _cells(block):
                lines.setdefault(key, set()).update({(place, "row", row), (place, "column", column)})
        for block in blocks:
            keys = [key for key, _, _ in _cells(block) if key in self.position]
            if isinstance(block, Equation) and block.key:
                self._fill(self.position[block.key], lines)
                self.now += 1
                self.when[block.key] = self.now
            elif keys:
                self._fill(max(self.position[key] for key in keys) + 1, lines)
            own = [self.when[key] for key in keys if self.when[key] >= opening]
            beats.append(min(own, default=max(self.now, opening)))
        self.now = max(self.now, opening)
        return beats

    def _fill(self, end: int, lines: dict[str, set[tuple[int, str, int]]]) -> None:
        shared: set[tuple[int, str, int]] = set()
        for key in self.order[len(self.when) : end]:
            if key in lines:
                shared &= lines[key]
                if not shared:
                    self.now, shared = self.now + 1, set(lines[key])
            self.when[key] = self.now


def stepped(solution: Solution, write: Write) -> SteppedExample:
    """An example, ready to be stepped through."""
    stages = working.stages(solution, as_text=False)
    sourced, clock = SourcedWriter(solution, stages, write), _Clock(solution)
    timed = [
        TimedStage(
            stage.title, list(zip(clock.stage(stage.blocks), map(sourced.working, stage.blocks), strict=True))
        )
        for stage in stages
    ]
    tabulated = (key for stage in stages for block in stage.blocks for key, _, _ in _cells(block))
    question, *rest = example.statement(solution)
    split = rest.index(Label("To find"))
    return SteppedExample(
        question=write([question]),
        given=Markup("\n").join(map(sourced.plain, givens.named(rest[:split], solution))),
        to_find=write(rest[split:]),
        method=write(example.method(solution)),
        stages=timed,
        closing=write(example.result(solution)[1:]),
        beats=clock.now + 1,
        filled={key: clock.when[key] for key in tabulated if key in clock.when},
        sources=sourced.sources,
    )
