"""What a study page holds besides its examples. Each function gives the body of one section."""

import re
import textwrap
from collections.abc import Mapping, Sequence

from msgspec import structs

from byhand.checking.solution import Solution, checked
from byhand.documents import example, question, values
from byhand.documents.blocks import Block, Bullets, Equation, Listing, Paragraph
from byhand.listings.library import LibraryRun
from byhand.maths.numbers import from_decimal, is_tie, is_whole, rounded
from byhand.maths.numerals import exact_numeral, typeset
from byhand.prose import Code, Link, Math, Prose, joined, listed, prose
from byhand.trace.steps import Step
from byhand.trace.targets import Target
from byhand.trace.topic import Topic

BY_HAND_LINES = 6
_COMMAND = re.compile(r"\\[a-zA-Z]+")


def _is_in(symbols: str, formulas: str) -> bool:
    """Whether any of some symbols, with whatever indices, stands in the formulas."""
    letters = _COMMAND.sub(" ", formulas)
    stems = [re.split(r"[_^(]", symbol.strip())[0] for symbol in re.split(r",(?![^{(]*[})])", symbols)]
    return any(stem in (formulas if "\\" in stem else letters) for stem in stems)


def explanation(solution: Solution) -> list[Block]:
    """The topic's explanation, its formulas, and what their symbols mean."""
    topic = solution.topic
    paragraphs = re.split(r"\n\s*\n", textwrap.dedent(topic.explanation).strip())
    formulas = example.formulas(solution)
    text = [Paragraph(prose(paragraph)) for paragraph in paragraphs if paragraph]
    return [*text, *map(Equation, formulas), *symbols(topic, formulas)]


def symbols(topic: Topic, used_in: Sequence[str] | None = None) -> list[Block]:
    """What each symbol means. With `used_in`, only those that stand in one of these formulas are listed."""
    items = tuple(
        (Math(symbol), ": ", *prose(meaning))
        for symbol, meaning in topic.symbols.items()
        if used_in is None or _is_in(symbol, " ".join(used_in))
    )
    return [Bullets(items)] if items else []


def learning_path(topic: Topic, titles: Mapping[str, str]) -> list[Block]:
    """What to read first and what next. `titles` holds the topics that can be named, by id."""
    blocks: list[Block] = []
    for lead, ids in (("Prerequisites: ", topic.prerequisites), ("Related topics: ", topic.related)):
        if links := [(Link(titles[name], name),) for name in ids if name in titles]:
            blocks.append(Paragraph((lead, *joined(links, "; "), ".")))
    if not topic.prerequisites:
        blocks.insert(0, Paragraph(("Prerequisites: none. You can start here.",)))
    return blocks


def calculator_lines(solution: Solution) -> list[str]:
    """The last arithmetic behind each answer, as one would type it into a calculator."""
    brief = checked(solution.trace, structs.replace(solution.style, step_places=solution.style.places))
    keys: set[str] = set()
    for part in solution.trace.asked():
        step = part.quantity
        while isinstance(step, Step) and step.expr is not None and step.expr.shape is None:  # a mere copy
            step = step.expr.leaves[0]
        keys.add(step.key)
    worked = [line for line in brief.lines.values() if line.step.expr is not None and line.step.expr.shape]
    lines = [line for line in worked if line.step.key in keys] or worked[-BY_HAND_LINES:]
    lines = lines or [line for line in brief.lines.values() if line.shown is not None]
    return [line.text() for line in (lines or list(brief.lines.values()))[:BY_HAND_LINES]]


def by_hand(solution: Solution) -> list[Block]:
    """The givens and the calculator lines, in one paragraph."""
    lines = calculator_lines(solution)
    numbers = question.scalars(solution.problem, solution.style)
    lead = [(*values.capitalised(joined(numbers, values.separator(solution.style))), ".")] if numbers else []
    return [Paragraph(joined([*lead, (*joined(((Code(line),) for line in lines), "; "), ".")], " "))]


def library(run: LibraryRun) -> list[Block]:
    """The library's listing, with its output and the verdict only if it was really run."""
    blocks: list[Block] = [Paragraph(prose(run.library.about)), Listing(run.code)]
    if run.stdout is None:
        missing = (f"This listing was not run, as {run.library.name} is not installed. It is in the extra ",)
        return [*blocks, Paragraph((*missing, Code("libraries"), "."))]
    if run.agrees is None:
        verdict = prose(run.library.differs)
    else:
        verdict = (f"This {'agrees with' if run.agrees else 'differs from'} the answer worked by hand.",)
    return [*blocks, Listing(run.stdout, "text"), Paragraph(verdict)]


def _rounding_remark(part: Target, solution: Solution) -> Prose:
    style, value = solution.style, part.value
    if value is None or is_whole(value):
        return ()
    name, answer = values.capitalised(part.title), values.answer(part, style)
    if is_tie(value, style.places):
        exact = Math(style.latex(exact_numeral(value).latex))
        python = prose("Python's `round` works on the nearest binary float and sends ties to the even digit")
        tie = (" is exactly ", exact, ", a rounding tie. We round half away from zero, to ", answer, ". ")
        return (*name, *tie, *python, ", so a listing can differ in the last place.")
    rounded_twice = rounded(from_decimal(rounded(value, style.step_places)), style.places)
    if style.step_places > style.places and rounded_twice != rounded(value, style.places):
        closer = Math(style.latex(typeset(rounded(value, style.step_places + 4))))
        reason = (" because it is rounded once, from ", closer, ", and not from the rounded line.")
        return (*name, " is ", answer, *reason)
    return ()


def remarks(solution: Solution) -> list[Prose]:
    """What this example's own numbers show."""
    style, work = solution.style, solution.trace.work
    found = [values.sentence(note.markup, note.slots, style, style.places) for note in work.notes]
    zeros = [step for step in work.steps if step.convention and solution.lines[step.key].substitution]
    if zeros:
        names = listed([(Math(step.symbol),) for step in zeros[:BY_HAND_LINES]])
        found.append(
            ("The formula for ", *names, " has a zero denominator here, so a convention gives the value.")
        )
    rounding = (_rounding_remark(part, solution) for part in solution.trace.asked())
    return [*found, *[remark for remark in rounding if remark][:2]]


def notes(solutions: Sequence[Solution]) -> list[Block]:
    """The topic's notes, then the remarks on each example."""
    items = [prose(note) for note in solutions[0].topic.notes]
    for number, solution in enumerate(solutions, 1):
        items += [(f"Example {number}: ", *remark) for remark in remarks(solution)]
    return [Bullets(tuple(items))] if items else []
