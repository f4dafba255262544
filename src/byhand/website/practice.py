"""Banks of practice problems. All the marking is worked out here, so that a browser only compares numbers."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct, json

from byhand.documents import example, question, values, working
from byhand.documents.blocks import Block, Bullets, Equation, Paragraph
from byhand.inputs.values import identity
from byhand.maths.numbers import as_float
from byhand.maths.numerals import Style
from byhand.prose import Prose
from byhand.trace import grading
from byhand.trace.run import Part, Trace
from byhand.trace.solution import Solution, checked
from byhand.trace.steps import Step
from byhand.website.markup import Write, inline

FEWEST_PROBLEMS, MOST_PROBLEMS = 3, 10  # at each difficulty
STEPS_IN_A_BANK = 100  # long problems take longer to do, so a student needs fewer


class Accepted(Struct, omit_defaults=True):
    """A label, or ranges as (low, high, whether each end is left out). With neither, `undefined`."""

    label: str | None = None
    ranges: list[tuple[float, float, bool, bool]] = []


class Box(Struct):
    """One part to type. The last of its hints gives the answer away. `title` and `hints` are HTML."""

    title: str
    right: Accepted
    slips: list[tuple[str, Accepted]]
    hints: list[str]


class Exercise(Struct):
    """A practice problem. `question` and `solution` are HTML."""

    question: str
    boxes: list[Box]
    solution: str


def _accepted(target: grading.Target) -> Accepted:
    if target.label is not None:
        return Accepted(label=identity(target.label))
    return Accepted(
        ranges=[(as_float(r.low), as_float(r.high), r.low_open, r.high_open) for r in target.ranges]
    )


def _hints(part: Part, solution: Solution) -> Iterator[list[Block]]:
    """From formula to substitution to result."""
    style, line = solution.style, solution.lines.get(part.quantity.key)
    if line and line.substitution and line.step.expr is not None and line.step.expr.shape is not None:
        step = line.step
        numbers = style.latex(line.substitution.latex)
        if step.label is None:
            yield [Paragraph(("Use this formula:",)), Equation(str(line.formula()))]
            yield [Paragraph((_with_numbers(step),)), Equation(f"{step.symbol}={numbers}")]
        else:
            yield _general_hint(solution)
            yield [Paragraph(("Compare these numbers:",)), Equation(numbers)]
    else:
        yield _general_hint(solution)
    yield [Paragraph(("The answer is ", values.answer(part, style), "."))]


def _with_numbers(step: Step) -> str:
    assert step.expr is not None
    carried = any(isinstance(quantity, Step) for quantity in step.expr.leaves)
    return "Put in the numbers, with those from earlier steps:" if carried else "Put in the numbers:"


def _general_hint(solution: Solution) -> list[Block]:
    """For an answer that is read off the working, and has no formula of its own."""
    if method := example.method(solution):
        return list(method)
    return [Bullets(tuple((stage.title,) for stage in working.stages(solution, as_text=False)))]


def _title(part: Part) -> Prose:
    return values.capitalised(part.title)


def _exercise(trace: Trace, style: Style, write: Write) -> Exercise:
    solution, parts = checked(trace, style), trace.asked()
    text = question.question(
        trace.problem, style, question.wanted_parts(trace, parts), question.conventions(trace)
    )
    boxes = [
        Box(
            str(inline(write, _title(rule.part))),
            _accepted(rule.right),
            [(name, _accepted(gives)) for name, gives in rule.slips.items()],
            [str(write(hint)) for hint in _hints(rule.part, solution)],
        )
        for rule in grading.rules(trace, parts, style.places, slips=True)
    ]
    worked = [*working.numbered(working.stages(solution, as_text=False)), example.closing(solution)]
    asked = [Paragraph(text), *question.given(trace.problem, style)]
    return Exercise(str(write(asked)), boxes, str(write(worked)))


def bank(traces: Iterable[Trace], style: Style, write: Write) -> list[Exercise]:
    """The first few of these problems, as many as suits their length."""
    exercises: list[Exercise] = []
    steps = 0
    for trace in islice(traces, MOST_PROBLEMS):
        exercises.append(_exercise(trace, style, write))
        steps += len(trace.work.steps)
        if steps >= STEPS_IN_A_BANK and len(exercises) >= FEWEST_PROBLEMS:
            break
    return exercises


def script(exercises: list[Exercise], difficulty: str) -> bytes:
    """A bank as a classic script, which loads under `file://` where `fetch` does not."""
    return b"byhand.banks.%s=%s;\n" % (difficulty.encode(), json.encode(exercises))
