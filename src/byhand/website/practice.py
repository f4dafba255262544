"""Banks of practice problems: each question as HTML, with what a script needs to judge answers to it."""

from collections.abc import Iterable

from msgspec import Struct, json

from byhand.checking.solution import Solution, checked
from byhand.documents import values
from byhand.documents.blocks import Block, Bullets, Equation, Paragraph
from byhand.maths.expression import named_leaves
from byhand.maths.numbers import as_float, last_place
from byhand.maths.numerals import Style
from byhand.prose import Strong
from byhand.questions import printing
from byhand.questions.accepted import Accepted, Range
from byhand.questions.compose import composed
from byhand.questions.model import Box, Kind, Part, Question
from byhand.questions.scheme import Scheme
from byhand.trace.steps import Step
from byhand.website.markup import Write, inline

MOST_FORMULAS = 3  # of earlier steps, in a hint


class FloatRange(Struct, omit_defaults=True):
    """A `Range` as a script compares it. `width` is given because subtracting floats would blur it."""

    low: float
    high: float
    width: float
    low_open: bool = False
    high_open: bool = False


class SentResult(Struct, omit_defaults=True):
    """An `Accepted`, in floats."""

    key: str
    numbers: FloatRange | None = None
    members: tuple[str, ...] = ()


class Field(Struct, omit_defaults=True):
    """A `Box` to type in, under its `group`'s heading. `unit` is what its key's last place is worth.

    `asked_for` says how to round it. `title`, `group` and `hints` are HTML. The last hint is the answer.
    """

    name: str
    kind: Kind
    title: str
    group: str
    hints: list[str]
    right: SentResult
    position: int
    unit: float | None = None
    asked_for: str = ""
    near: FloatRange | None = None
    choices: tuple[str, ...] = ()
    cased: bool = False


class Mistake(Struct):
    """A `Slip`, in floats."""

    wording: str
    gives: dict[str, SentResult]


class Exercise(Struct):
    """A practice problem. `question` and `solution` are HTML."""

    question: str
    boxes: list[Field]
    slips: list[Mistake]
    has_decimals: bool
    decimal_comma: bool
    solution: str


def _floats(numbers: Range | None) -> FloatRange | None:
    if numbers is None:
        return None
    low, high = numbers.low, numbers.high
    return FloatRange(
        as_float(low), as_float(high), as_float(high - low), numbers.low_open, numbers.high_open
    )


def _result(accepted: Accepted) -> SentResult:
    return SentResult(accepted.key, _floats(accepted.numbers), accepted.members)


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


def _hints(question: Question, part: Part, box: Box, solution: Solution) -> list[list[Block]]:
    """From formula to substitution. An answer that is chosen or read off the working gets the method."""
    method = list(question.method) or [Bullets(tuple((stage.title,) for stage in question.solution))]
    target = solution.trace.target(box.name) if part.kind in ("number", "label") else None
    line = solution.lines.get(target.quantity.key) if target else None
    if line is None or line.substitution is None or not _has_formula(line.step):
        return [method]
    if part.kind == "number":
        numbers = Equation(f"{line.step.symbol}={solution.style.latex(line.substitution.latex)}")
        return [_formula_hint(line.step, solution), [Paragraph(("Put in the numbers:",)), numbers]]
    candidates = tuple(
        (f"{label}: ", *values.shown(expr, solution.style))
        for label, expr in (line.step.candidates or {}).items()
    )
    return [method, [Paragraph(("Choose between these:",)), Bullets(candidates)]]


def _field(question: Question, part: Part, box: Box, solution: Solution, write: Write) -> Field:
    right = box.right
    about = values.capitalised(part.about) if part.name != part.group else ()
    answer = printing.result(right, solution.style) if part.kind == "number" else (f"“{right.key}”",)
    hints = _hints(question, part, box, solution)
    hints.append([Paragraph(("The answer is ", *answer, "."))])
    return Field(
        name=box.name,
        kind=part.kind,
        title=str(inline(write, box.label)),
        group=str(inline(write, part.label if part.in_grid else about)),
        hints=[str(write(hint)) for hint in hints],
        right=_result(right),
        position=box.position,
        unit=as_float(last_place(right.key)) if right.numbers else None,
        asked_for=question.rounding.asked_for(right.key) if right.numbers else "",
        near=_floats(box.near),
        choices=box.choices,
        cased=box.cased,
    )


def exercise(question: Question, solution: Solution, write: Write) -> Exercise:
    """A written question as the page sets it. Only the hints look at the `solution`'s lines."""
    style = solution.style
    boxes = [_field(question, part, box, solution, write) for part in question.parts for box in part.boxes]
    answers = Paragraph((Strong("Answer."), " ", *printing.answers(question, style)))
    return Exercise(
        question=str(write([*question.wording, *printing.task(question)])),
        boxes=boxes,
        slips=[
            Mistake(slip.wording, {name: _result(one) for name, one in slip.gives.items()})
            for slip in question.slips
        ],
        has_decimals=any(box.right.numbers and box.right.numbers.width for box in boxes),
        decimal_comma=style.decimal_comma,
        solution=str(write([*printing.numbered(question.solution, 3), answers])),
    )


def bank(schemes: Iterable[Scheme], difficulty: str, style: Style, write: Write) -> bytes:
    """Problems as a classic script, which loads under `file://` where `fetch` does not."""
    solved = ((checked(scheme.trace, style), scheme) for scheme in schemes)
    exercises = [exercise(composed(one, scheme, as_text=False), one, write) for one, scheme in solved]
    return b"byhand.banks.%s=%s;\n" % (difficulty.encode(), json.encode(exercises))
