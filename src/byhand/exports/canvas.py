"""A Canvas quiz as a QTI 1.2 package: groups that each pick one question at random."""

from collections.abc import Sequence
from fractions import Fraction
from hashlib import blake2b
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from byhand.documents.blocks import Block, Paragraph
from byhand.errors import InputError
from byhand.exports import lists, wording
from byhand.exports.markup import Markup, in_line, math_element, without_cell_styles
from byhand.exports.numbers import decimal, hair, points
from byhand.exports.pools import Item, Quiz
from byhand.files import zipped
from byhand.maths.latex import one_line
from byhand.maths.numbers import Value, from_decimal, last_place
from byhand.prose import Math, Prose, Strong
from byhand.questions import model
from byhand.questions.accepted import Range
from byhand.questions.asking import picked
from byhand.questions.model import Box, Option, Part
from byhand.writers.templating import Dialect

DIALECT = Dialect("canvas", {}, separator="\n", autoescape=True)

LONGEST_QUESTION = 16_384  # characters; Canvas replaces a longer one with an error message
_ROOMY = 13_000  # leaves room for MathML and styles to grow, as Canvas rewrites them before it measures
_ROOM_FOR_A_LINK = 200  # Canvas lengthens the address of each figure too
_STEP = from_decimal("0.0001")  # Canvas rounds what a student types to this
_FOLDER = "figures/"
_ADDRESS = f"%24IMS-CC-FILEBASE%24/{_FOLDER}"
_THEN_ENTER = Strong(" before you enter it.")
_ASKED_CELL = (Strong("?"),)
_PART_CREDIT = "has several right options, and Canvas gives part of the marks for choosing some of them."
_ANY_CASE = (
    "has an answer that only letter case tells from another, and Canvas accepts both. Check its answers by "
    "hand, or export to Moodle."
)


class Numbers(Struct, frozen=True):
    """A range that earns full marks. It has a `centre` if the answer lies in the middle of it."""

    low: str
    high: str
    centre: str | None


class CanvasOption(Struct, frozen=True):
    """An option of a multiple-choice question."""

    ident: str
    text: str
    feedback: str
    right: bool


class Question(Struct, frozen=True):
    """A question with one answer: some `numbers`, or a `key` that is a text or the ident of a choice.

    `others` are further texts that count as the key. An essay has no key.
    """

    ident: str
    title: str
    points: str
    kind: str
    text: str
    feedback: str
    key: str = ""
    others: tuple[str, ...] = ()
    numbers: tuple[Numbers, ...] = ()
    choices: tuple[CanvasOption, ...] = ()


class Group(Struct, frozen=True):
    """The start of some questions, of which a student gets one."""

    ident: str
    title: str
    points: str


class GroupEnd(Struct, frozen=True):
    """The end of them."""


class Opening(Struct, frozen=True):
    """The start of the file of questions."""

    ident: str
    title: str
    seed: int


class Closing(Struct, frozen=True):
    """The end of it."""


class Settings(Struct, frozen=True):
    """The file that makes it a graded quiz, not yet published."""

    ident: str
    title: str
    description: str
    points: str


class Manifest(Struct, frozen=True):
    """The list of files."""

    ident: str
    figures: tuple[str, ...]


def _ident(*identity: object) -> str:
    return "byhand_" + blake2b(repr(identity).encode(), digest_size=12).hexdigest()


def _power(shown: str) -> int:
    """The power of ten that saves every digit of the answer. It is a multiple of 3, to give less away."""
    power = 0
    while last_place(shown) * 10**power < _STEP:
        power += 3
    return power


def _numbers(numbers: Range, key: Value, scale: int) -> Numbers:
    low, high = numbers.low * scale, numbers.high * scale
    inward = hair(high - low)
    # An open end matters only if it survives Canvas's rounding.
    low += inward * (numbers.low_open and not low % _STEP)
    high -= inward * (numbers.high_open and not high % _STEP)
    return Numbers(
        decimal(low), decimal(high), decimal(key * scale) if low + high == 2 * key * scale else None
    )


def _groups(quiz: Quiz, item: Item) -> dict[str, Group]:
    """The group of each column. It is the same for every variant of a question, as they have the same parts.

    A grid, or an answer that is asked for whole, has one. So a student gets one cell of a matrix, and not a
    new problem to solve for each of its cells.
    """
    question = item.question
    names = {part.column: part.column if part.is_picked else part.group for part in question.parts}
    marks = dict.fromkeys(names.values(), Fraction())
    for part in question.parts:
        marks[names[part.column]] += part.marks
    # Rounding the running total keeps the sum right: 1.33, 1.34 and 1.33 make 4.
    *most, total = accumulate(marks.values(), initial=Fraction())
    totals = pairwise([*(round(running, 2) for running in most), total])
    groups = {}
    for name, (before, after) in zip(marks, totals, strict=True):
        title = item.pool if len(marks) == 1 else one_line(f"{item.pool} · {name}")
        groups[name] = Group(_ident(quiz.title, title, item.problem), title, points(after - before))
    return {column: groups[name] for column, name in names.items()}


def _wanted(question: model.Question, part: Part, box: Box | None) -> Prose:
    """What to call one box of a question that has others."""
    has_kin = part.in_grid or sum(other.group == part.group for other in question.parts) > 1
    if not has_kin and not part.is_picked:
        return part.about
    return picked(part.about, [(box or part).label])


def _options(question: model.Question, part: Part, box: Box | None) -> Sequence[Option]:
    """A part's options. Canvas ignores letter case, so labels that only case tells apart are offered too."""
    if part.options or not (box and box.cased):
        return part.options
    slips = {slip.gives[box.name].key: slip.id for slip in question.slips if box.name in slip.gives}
    return [
        Option(
            letter=str(number), key=label, text=(label,), right=label == box.right.key, slip=slips.get(label)
        )
        for number, label in enumerate(sorted(box.choices), 1)
    ]


class _Questions:
    def __init__(self, quiz: Quiz, templates: Path | None) -> None:
        self.markup, self.terse = (Markup(maths, _ADDRESS, templates) for maths in (math_element, in_line))
        self.quiz = quiz
        self.figures: dict[str, bytes] = {}

    def html(self, blocks: Sequence[Block]) -> str:
        text, files = self.markup.blocks(blocks)
        self.figures.update((_FOLDER + name, content) for name, content in files)
        return f"<div>{text}</div>"

    def question(self, group: Group, item: Item, part: Part, box: Box | None, working: str) -> Question:
        """The question that asks for one box, or for a part that has none."""
        question, blocks = item.question, self._asking(item.question, part, box)
        answer: dict[str, Any] = {}
        if options := _options(question, part, box):
            kind = "multiple_answers" if wording.has_several_right(part) else "multiple_choice"
            if wording.has_several_right(part):
                self.quiz.remark(question, _PART_CREDIT)
            choices = tuple(self._choice(question, option) for option in options)
            answer = {"choices": choices, "key": next(one.ident for one in choices if one.right)}
        elif box is None:
            kind = "essay"
        elif numbers := part.accepted(box).numbers:
            # Every number that is listed earns full marks, so slips and near misses have no place here.
            kind, value, power = "numerical", from_decimal(box.right.key), _power(box.right.key)
            answer = {"numbers": (_numbers(numbers, value, 10**power),), "key": box.right.key}
            if power:
                factor = Math(f"10^{{{power}}}")
                entered = Math(self.quiz.style.latex(decimal(value * 10**power)))
                blocks.append(Paragraph((Strong("Multiply your rounded answer by "), factor, _THEN_ENTER)))
                working += self.html(
                    [Paragraph(("Multiplied by ", factor, ", the answer is ", entered, "."))]
                )
        else:
            key, *others = map(one_line, lists.spellings(part, box.right))
            kind, answer = "short_answer", {"key": key, "others": tuple(others)}
            if box.cased:
                self.quiz.remark(question, _ANY_CASE)
            if lists.needs_sorting(part):
                self.quiz.remark(question, lists.IN_ONE_ORDER)
        ident = _ident(group.ident, item.name, item.problem, (box or part).name)
        text = self._within_the_limit(question, blocks)
        return Question(ident, item.name, group.points, f"{kind}_question", text, working, **answer)

    def _asking(self, question: model.Question, part: Part, box: Box | None) -> list[Block]:
        is_split = len(question.parts) > 1 or part.in_grid
        wanted = _wanted(question, part, box) if is_split and part.about else None
        blocks = wording.statement(question, [part], self.quiz.style, typed=True, wanted=wanted)
        if part.in_grid:
            tables = wording.grids(question, lambda other: _ASKED_CELL * (other is box))
            plain = wording.grids(question, lambda _: ())
            blocks += [table for table, empty in zip(tables, plain, strict=True) if table != empty]
        elif is_split and not wanted:
            blocks.append(wording.only(part))
        elif not (wanted or question.wanted) and any(part.label):
            blocks.append(Paragraph(part.label))
        return blocks

    def _choice(self, question: model.Question, option: Option) -> CanvasOption:
        remark = wording.slip_remark(question.slip(option.slip))
        feedback = remark and self.html([Paragraph((remark,))])
        return CanvasOption(f"choice{option.letter}", self.markup.prose(option.text), feedback, option.right)

    def _within_the_limit(self, question: model.Question, blocks: Sequence[Block]) -> str:
        text = self.html(blocks)
        if len(text) > _ROOMY:
            text = f"<div>{without_cell_styles(self.terse.blocks(blocks).text)}</div>"
        if len(text) + _ROOM_FOR_A_LINK * text.count("<img") > LONGEST_QUESTION:
            raise InputError(
                f"Question {question.number} ({question.title}) takes {len(text):,} characters, and Canvas "
                f"allows {LONGEST_QUESTION:,}. Give it less data, or export to Moodle."
            )
        return text


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the package, and say how many questions it holds."""
    macros, questions = DIALECT.macros(templates), _Questions(quiz, templates)

    def xml(element: Any) -> bytes:
        return f"{macros.blocks([element])}\n".encode()

    by_pool: dict[str, dict[str, Group]] = {}
    members: dict[Group, list[bytes]] = {}
    for item in quiz.items():
        if item.pool not in by_pool:
            by_pool[item.pool] = _groups(quiz, item)
        working = questions.html(wording.working(item.question, quiz.style))
        for part in item.question.parts:
            group = by_pool[item.pool][part.column]
            own = (questions.question(group, item, part, box, working) for box in part.boxes or [None])
            members.setdefault(group, []).extend(map(xml, own))
    ident = _ident([group.ident for group in members])
    body = [piece for group, own in members.items() for piece in (xml(group), *own, xml(GroupEnd()))]
    description = questions.html([Paragraph((text,)) for text in quiz.instructions])
    total = points(sum((Fraction(group.points) for group in members), Fraction()))
    files = {
        "imsmanifest.xml": xml(Manifest(ident, tuple(questions.figures))),
        f"{ident}/{ident}.xml": b"".join([xml(Opening(ident, quiz.title, quiz.seed)), *body, xml(Closing())]),
        f"{ident}/assessment_meta.xml": xml(Settings(ident, quiz.title, description, total)),
    }
    stream.write(zipped(files | questions.figures))
    return sum(map(len, members.values()))
