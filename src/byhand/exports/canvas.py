"""A Canvas quiz as a QTI 1.2 package: groups that each pick one question at random."""

from collections import Counter
from fractions import Fraction
from hashlib import blake2b
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from byhand.documents.blocks import Block, Paragraph
from byhand.errors import InputError
from byhand.exports.markup import Markup, in_line, math_element, without_cell_styles
from byhand.exports.numbers import decimal, hair, points
from byhand.exports.pools import Item, Quiz, slip_remark
from byhand.files import zipped
from byhand.maths.latex import one_line
from byhand.maths.numbers import Value, from_decimal, last_place
from byhand.prose import Math, Strong
from byhand.trace.grading import Range
from byhand.writers.templating import Dialect

DIALECT = Dialect("canvas", {}, separator="\n", autoescape=True)

LONGEST_QUESTION = 16_384  # characters; Canvas replaces a longer one with an error message
_ROOMY = 13_000  # leaves room for MathML and styles to grow, as Canvas rewrites them before it measures
_ROOM_FOR_A_LINK = 200  # Canvas lengthens the address of each figure too
_STEP = from_decimal("0.0001")  # Canvas rounds what a student types to this
_FOLDER = "figures/"
_ADDRESS = f"%24IMS-CC-FILEBASE%24/{_FOLDER}"
_THEN_ENTER = Strong(" before you enter it.")


class Numbers(Struct, frozen=True):
    """A range that earns full marks. It has a `centre` if the answer lies in the middle of it."""

    low: str
    high: str
    centre: str | None


class Choice(Struct, frozen=True):
    """An option of a multiple-choice question."""

    ident: str
    text: str
    feedback: str


class Question(Struct, frozen=True):
    """A question with one answer: some `numbers`, or a `key` that is a text or the ident of a choice."""

    ident: str
    title: str
    points: str
    kind: str
    text: str
    feedback: str
    key: str
    numbers: tuple[Numbers, ...]
    choices: tuple[Choice, ...]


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


def _asked(item: Item) -> list[str]:
    """The group of each part: its answer if all of that is asked for, and otherwise its own column.

    So a student gets one cell of a matrix, and not a new problem to solve for each of its cells.
    """
    unasked = Counter(part.answer for part in item.posed.trace.targets().values())
    unasked.subtract(rule.part.answer for rule in item.posed.rules)
    pairs = zip(item.posed.rules, item.posed.record.parts, strict=True)
    return [part.column if unasked[rule.part.answer] else rule.part.answer for rule, part in pairs]


def _groups(quiz: Quiz, item: Item) -> list[Group]:
    """The same for every variant of a question, as they all have the same parts."""
    asked = _asked(item)
    marks = dict.fromkeys(asked, Fraction())
    for name, share in zip(asked, item.marks, strict=True):
        marks[name] += share
    # Rounding the running total keeps the sum right: 1.33, 1.34 and 1.33 make 4.
    *most, total = accumulate(marks.values(), initial=Fraction())
    totals = pairwise([*(round(running, 2) for running in most), total])
    groups = {}
    for name, (before, after) in zip(marks, totals, strict=True):
        title = item.pool if len(marks) == 1 else one_line(f"{item.pool} · {name}")
        ident = _ident(quiz.title, title, item.solution.problem.fingerprint)
        groups[name] = Group(ident, title, points(after - before))
    return [groups[name] for name in asked]


class _Questions:
    def __init__(self, templates: Path | None) -> None:
        self.markup, self.terse = (Markup(maths, _ADDRESS, templates) for maths in (math_element, in_line))
        self.figures: dict[str, bytes] = {}

    def html(self, blocks: list[Block]) -> str:
        text, files = self.markup.blocks(blocks)
        self.figures.update((_FOLDER + name, content) for name, content in files)
        return f"<div>{text}</div>"

    def question(self, group: Group, item: Item, working: str) -> Question:
        record, (rule,) = item.posed.record, item.posed.rules
        ident = _ident(group.ident, item.name, item.solution.problem.fingerprint, rule.part.name)
        blocks = item.question(typed=True)
        key, numbers, choices = one_line(rule.right.shown), [], []
        if record.options:
            kind, key = "multiple_choice_question", f"choice{record.right}"
            for option in record.options:
                remark = self.html([Paragraph(slip_remark(option.slip))]) if option.slip else ""
                choices.append(
                    Choice(f"choice{option.letter}", self.markup.prose(item.option(option)), remark)
                )
        elif rule.right.ranges:
            # Every number that is listed earns full marks, so slips have no place here.
            kind, value, power = "numerical_question", from_decimal(key), _power(key)
            numbers = [_numbers(near, value, 10**power) for near in rule.right.ranges]
            if power:
                factor = Math(f"10^{{{power}}}")
                entered = Math(item.solution.style.latex(decimal(value * 10**power)))
                blocks.append(Paragraph((Strong("Multiply your rounded answer by "), factor, _THEN_ENTER)))
                working += self.html(
                    [Paragraph(("Multiplied by ", factor, ", the answer is ", entered, "."))]
                )
        else:
            kind = "short_answer_question"
        text = self.html(blocks)
        if len(text) > _ROOMY:
            text = f"<div>{without_cell_styles(self.terse.blocks(blocks).text)}</div>"
        if len(text) + _ROOM_FOR_A_LINK * text.count("<img") > LONGEST_QUESTION:
            raise InputError(
                f"Question {record.number} ({record.topic}) takes {len(text):,} characters, and Canvas "
                f"allows {LONGEST_QUESTION:,}. Give it less data, or export to Moodle."
            )
        return Question(
            ident, item.name, group.points, kind, text, working, key, tuple(numbers), tuple(choices)
        )


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the package, and say how many questions it holds."""
    macros, questions = DIALECT.macros(templates), _Questions(templates)

    def xml(element: Any) -> bytes:
        return f"{macros.blocks([element])}\n".encode()

    by_pool: dict[str, list[Group]] = {}
    members: dict[Group, list[bytes]] = {}
    for item in quiz.items():
        if item.pool not in by_pool:
            by_pool[item.pool] = _groups(quiz, item)
        working = questions.html(item.working())
        for index, group in enumerate(by_pool[item.pool]):
            members.setdefault(group, []).append(xml(questions.question(group, item.only(index), working)))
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
