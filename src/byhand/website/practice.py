"""Banks of practice problems. All the marking is worked out here, so that a browser only compares numbers."""

from collections.abc import Iterator

from msgspec import Struct, json

from byhand.documents import example, values, working
from byhand.documents.blocks import Block, Bullets, Equation, Paragraph
from byhand.documents.question import asking_for, part_label
from byhand.inputs.values import identity
from byhand.maths.expression import named_leaves
from byhand.maths.numbers import as_float, is_whole
from byhand.maths.numerals import Style
from byhand.prose import prose
from byhand.trace import grading
from byhand.trace.run import Target, Trace
from byhand.trace.solution import Solution, checked
from byhand.trace.steps import Step
from byhand.website.markup import Write, inline

MOST_FORMULAS = 3  # of earlier steps, in a hint


class Accepted(Struct, omit_defaults=True):
    """A label, or ranges as (low, high, whether each end is left out). With neither, `undefined`."""

    label: str | None = None
    ranges: list[tuple[float, float, bool, bool]] = []


class Box(Struct):
    """One part to type. `group` names the list or matrix that it is part of. The last hint is the answer.

    `title`, `group` and `hints` are HTML.
    """

    title: str
    group: str
    right: Accepted
    slips: list[tuple[str, Accepted]]
    hints: list[str]


class Exercise(Struct):
    """A practice problem. `question` and `solution` are HTML."""

    question: str
    boxes: list[Box]
    has_decimals: bool
    solution: str


def accepted(target: grading.Agreeing) -> Accepted:
    """What counts as one result, as a script can compare it."""
    if target.label is not None:
        return Accepted(label=identity(target.label))
    return Accepted(
        ranges=[(as_float(r.low), as_float(r.high), r.low_open, r.high_open) for r in target.ranges]
    )


def _formula_hint(step: Step, solution: Solution) -> list[Block]:
    """A step's formula, and those of the earlier steps that it uses."""
    assert step.expr is not None
    used = {leaf.family: leaf for leaf in reversed([*named_leaves(step.expr)]) if isinstance(leaf, Step)}
    earlier = [other for other in reversed(used.values()) if _has_formula(other) and other.label is None]
    formulas = [
        Equation(str(solution.lines[other.key].formula())) for other in (step, *earlier[:MOST_FORMULAS])
    ]
    where: list[Block] = [Paragraph(("where",)), *formulas[1:]] if earlier else []
    return [Paragraph(("Use this formula:",)), formulas[0], *where]


def _has_formula(step: Step) -> bool:
    return step.expr is not None and any(named_leaves(step.expr))


def _method_hint(solution: Solution) -> list[Block]:
    """For an answer that is chosen or read off the working."""
    titles = tuple((stage.title,) for stage in working.stages(solution, as_text=False))
    return list(example.method(solution)) or [Bullets(titles)]


def _hints(part: Target, solution: Solution) -> Iterator[list[Block]]:
    """From formula to substitution to result."""
    line = solution.lines.get(part.quantity.key)
    if line is None or line.substitution is None or not _has_formula(line.step):
        yield _method_hint(solution)
    elif part.label is None:
        numbers = solution.style.latex(line.substitution.latex)
        yield _formula_hint(line.step, solution)
        yield [Paragraph(("Put in the numbers:",)), Equation(f"{line.step.symbol}={numbers}")]
    else:
        candidates = tuple(
            (f"{label}: ", *values.shown(expr, solution.style))
            for label, expr in (line.step.candidates or {}).items()
        )
        yield _method_hint(solution)
        yield [Paragraph(("Choose between these:",)), Bullets(candidates)]
    answer = f"“{part.label}”" if isinstance(part.label, str) else values.answer(part, solution.style)
    yield [Paragraph(("The answer is ", answer, "."))]


def _box(rule: grading.Rule, solution: Solution, write: Write) -> Box:
    part = rule.part
    group = values.capitalised(prose(part.wording)) if part.name != part.answer else ()
    return Box(
        str(inline(write, part_label(part))),
        str(inline(write, group)),
        accepted(rule.right),
        [(name, accepted(gives)) for name, gives in rule.slips.items()],
        [str(write(hint)) for hint in _hints(part, solution)],
    )


def _exercise(trace: Trace, style: Style, write: Write) -> Exercise:
    solution, parts = checked(trace, style), trace.asked()
    boxes = [_box(rule, solution, write) for rule in grading.rules(trace, parts, style.places, slips=True)]
    worked = [*working.numbered(working.stages(solution, as_text=False), 3), example.closing(solution)]
    has_decimals = any(part.label is None and not is_whole(part.value) for part in parts)
    asked = asking_for(trace, parts, style)
    return Exercise(str(write(asked)), boxes, has_decimals, str(write(worked)))


def bank(traces: list[Trace], difficulty: str, style: Style, write: Write) -> bytes:
    """Problems as a classic script, which loads under `file://` where `fetch` does not."""
    exercises = [_exercise(trace, style, write) for trace in traces]
    return b"byhand.banks.%s=%s;\n" % (difficulty.encode(), json.encode(exercises))
