"""Equations whose substituted numbers say which given or step they came from."""

import re

from markupsafe import Markup, escape
from msgspec import Struct, structs

from byhand.checking.solution import Solution
from byhand.documents import values
from byhand.documents.blocks import Block, Equation
from byhand.documents.working import WrittenStage, shows_formula
from byhand.maths.expression import Folded, Quantity, leaf, named_leaves
from byhand.maths.latex import mathml
from byhand.maths.printing import formula
from byhand.prose import Math, Prose, prose
from byhand.trace.steps import Given, Step
from byhand.website.markup import Write, inline

# The converter has no way to name part of a formula, but it can colour one.
_MARK = r"\textcolor{lime}{%s}"
_MARKED = re.compile(re.escape(re.findall("<mrow[^>]*>", mathml(_MARK % 1))[0]))
_CELL = re.compile("<mtd")


class NumberSource(Struct, array_like=True):
    """Where a substituted number came from: the keys to highlight, and a note in HTML."""

    keys: list[str]
    note: str
    is_given: bool


class SourcedWriter:
    """Writes one solution's blocks. Each substituted number has `data-from`, its position in `sources`."""

    def __init__(self, solution: Solution, stages: list[WrittenStage], write: Write) -> None:
        self._solution, self._write = solution, write
        self._positions: dict[str, int] = {}
        self.sources: list[NumberSource] = []
        self._stage_of = {step.key: number for number, stage in enumerate(stages, 1) for step in stage.steps}
        self._stage_titled = {stage.title: number for number, stage in enumerate(stages, 1)}

    def plain(self, block: Block) -> Markup:
        """A block with the entries of its matrix named, if it has one."""
        markup = self._write([block])
        if not isinstance(block, Equation) or not block.cells:
            return markup
        tags = (f'<mtd data-key="{escape(key)}"' if key else "<mtd" for row in block.cells for key in row)
        return Markup(_CELL.sub(lambda _: next(tags, "<mtd"), markup))

    def working(self, block: Block) -> Markup:
        """A block of the working."""
        if not isinstance(block, Equation) or block.key is None:
            return self.plain(block)
        line = self._solution.lines[block.key]
        step, numbers = line.step, line.substitution
        if numbers is None or step.expr is None:
            return self._write([block])
        found = [self._position(quantity) for quantity in step.expr.leaves]
        marked = numbers.layout % tuple(
            numeral.latex if position is None else _MARK % numeral.latex
            for numeral, position in zip(numbers.numerals, found, strict=True)
        )
        head = "" if step.label is not None else (shows_formula(step) and line.formula()) or step.symbol
        rest = block.latex[len(head) :].replace(line.style.latex(numbers.latex), line.style.latex(marked), 1)
        markup = self._write([structs.replace(block, latex=head + rest)])
        positions = (position for position in found if position is not None)
        return Markup(_MARKED.sub(lambda _: f'<mrow data-from="{next(positions)}">', markup))

    def _position(self, quantity: Quantity) -> int | None:
        named = list(named_leaves(leaf(quantity)))
        keys = list(dict.fromkeys(other.key for other in named))
        if not keys:
            return None
        symbol = formula(quantity.source) if isinstance(quantity, Folded) else quantity.symbol
        name = quantity.key or repr((symbol, keys))
        if name not in self._positions:
            self._positions[name] = len(self.sources)
            spans = (Math(symbol), ": ") if symbol else ()
            note = values.capitalised((*spans, *self._origin(quantity)))
            is_given = any(isinstance(other, Given) for other in named)
            self.sources.append(NumberSource(keys, str(inline(self._write, note)), is_given))
        return self._positions[name]

    def _origin(self, quantity: Quantity) -> Prose:
        if isinstance(quantity, Given):
            return (*prose(self._solution.topic.inputs[quantity.name].name), " (given)")
        if not isinstance(quantity, Step):
            return ("worked out as one number",)
        number = self._stage_of.get(quantity.key) or self._stage_titled.get(quantity.title)
        return (
            f"from step {number}, “{quantity.title}”" if number and quantity.title else "worked out above",
        )
