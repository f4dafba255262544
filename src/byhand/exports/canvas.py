"""A Canvas quiz as a QTI 1.2 package: groups that each pick one question at random."""

from collections import Counter
from collections.abc import Iterator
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
_ROOM_FOR_A_LINK = 200  # Canvas lengthens the address of each figure before it measures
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
    kind: str
    text: str
    feedback: str
    key: str
    numbers: tuple[Numbers, ...]
    choices: tuple[Choice, ...]


class Group(Struct, frozen=True):
    """Questions of which a student gets one."""

    ident: str
    title: str
    points: str
    questions: tuple[Question, ...]


class Assessment(Struct, frozen=True):
    """The file of questions."""

    ident: str
    title: str
    seed: int
    groups: tuple[Group, ...]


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


def _fits(text: str) -> bool:
    return len(text) + _ROOM_FOR_A_LINK * text.count("<img") <= LONGEST_QUESTION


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


class _Pool:
    """The variants of one numbered question, split into a group for each answer.

    A student gets one cell of a matrix, and not a new problem to solve for each of its cells.
    """

    def __init__(self) -> None:
        self.questions: dict[str, list[Question]] = {}
        self.marks: dict[str, Fraction] = {}

    def groups(self, name: str) -> Iterator[Group]:
        # Rounding the running total keeps the sum right: 1.33, 1.34 and 1.33 make 4.
        *most, total = accumulate(self.marks.values(), initial=Fraction())
        totals = pairwise([*(round(running, 2) for running in most), total])
        for (asked, group), (before, after) in zip(self.questions.items(), totals, strict=True):
            title = name if len(self.questions) == 1 else one_line(f"{name} · {asked}")
            yield Group(_ident(group[0].ident), title, points(after - before), tuple(group))


def _asked(item: Item) -> list[str]:
    """The group of each part: its answer if all of that is asked for, and otherwise its own column."""
    sizes = Counter(part.answer for part in item.posed.trace.parts().values())
    sizes.subtract(rule.part.answer for rule in item.posed.rules)
    pairs = zip(item.posed.rules, item.posed.record.parts, strict=True)
    return [part.column if sizes[rule.part.answer] else rule.part.answer for rule, part in pairs]


class _Questions:
    def __init__(self, quiz: Quiz, templates: Path | None) -> None:
        self.quiz = quiz
        self.markup, self.terse = (Markup(maths, _ADDRESS, templates) for maths in (math_element, in_line))
        self.figures: dict[str, bytes] = {}
        self.pools: dict[str, _Pool] = {}

    def add(self, item: Item) -> None:
        is_first = item.pool not in self.pools
        pool = self.pools.setdefault(item.pool, _Pool())
        working = self.html(item.working())
        for index, (asked, marks) in enumerate(zip(_asked(item), item.marks, strict=True)):
            pool.questions.setdefault(asked, []).append(self._question(item.only(index), working))
            pool.marks[asked] = pool.marks.get(asked, Fraction()) + marks * is_first

    def html(self, blocks: list[Block]) -> str:
        text, files = self.markup.blocks(blocks)
        self.figures.update((_FOLDER + name, content) for name, content in files)
        return f"<div>{text}</div>"

    def _question(self, item: Item, working: str) -> Question:
        record, (rule,) = item.posed.record, item.posed.rules
        ident = _ident(self.quiz.title, item.name, item.solution.problem.fingerprint, rule.part.name)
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
        if not _fits(text):
            text = f"<div>{without_cell_styles(self.terse.blocks(blocks).text)}</div>"
        if not _fits(text):
            raise InputError(
                f"Question {record.number} ({record.topic}) takes {len(text):,} characters, and Canvas "
                f"allows {LONGEST_QUESTION:,}. Give it less data, or export to Moodle."
            )
        return Question(ident, item.name, kind, text, working, key, tuple(numbers), tuple(choices))


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the package, and say how many questions it holds."""
    macros, questions = DIALECT.macros(templates), _Questions(quiz, templates)
    for item in quiz.items():
        questions.add(item)
    groups = tuple(group for name, pool in questions.pools.items() for group in pool.groups(name))
    ident = _ident([group.ident for group in groups])
    description = questions.html([Paragraph((text,)) for text in quiz.instructions])
    total = points(sum((Fraction(group.points) for group in groups), Fraction()))
    files: dict[str, Any] = {
        "imsmanifest.xml": Manifest(ident, tuple(questions.figures)),
        f"{ident}/{ident}.xml": Assessment(ident, quiz.title, quiz.seed, groups),
        f"{ident}/assessment_meta.xml": Settings(ident, quiz.title, description, total),
    }
    written = {name: f"{macros.blocks([content])}\n".encode() for name, content in files.items()}
    stream.write(zipped(written | questions.figures))
    return sum(len(group.questions) for group in groups)
