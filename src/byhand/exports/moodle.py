"""Moodle XML: a category for each question of the exam, with a question in it for each variant."""

import re
from base64 import b64encode
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape
from itertools import chain
from math import gcd, lcm
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from byhand.documents.question import part_label
from byhand.exports.markup import Html, Markup, tex
from byhand.exports.numbers import decimal, hair, points, positional
from byhand.exports.pools import Item, Quiz, slip_remark
from byhand.maths.latex import one_line
from byhand.maths.numbers import Value, fraction, from_decimal
from byhand.trace.grading import Agreeing, Range, Rule
from byhand.writers.templating import Dialect

DIALECT = Dialect(
    "moodle", {"base64": lambda content: b64encode(content).decode("ascii")}, separator="\n", autoescape=True
)

_LOOKS_LIKE_A_GAP = re.compile(r"\{(?=#\d|\d*:)")
_IN_A_GAP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "}": r"\}", "#": r"\#", "~": "&#126;"})


class Opening(Struct, frozen=True):
    """The start of the file."""

    seed: int


class Closing(Struct, frozen=True):
    """The end of the file."""


class Category(Struct, frozen=True):
    """Where the questions after it go."""

    path: str
    info: str


class Answer(Struct, frozen=True, gc=False):
    """An answer that Moodle looks for. It takes the first that matches."""

    text: str
    right: bool
    tolerance: str = ""
    feedback: str = ""


# A gap is as wide as its longest answer, which would tell `spam` from `ham`.
_SPACER = Answer("(this sets the width)", False)


class Question(Struct, frozen=True):
    """A question. One of the kind `cloze` has its answers within its text."""

    kind: str
    name: str
    text: Html
    feedback: Html
    marks: str
    answers: tuple[Answer, ...]


@lru_cache(maxsize=256)
def _tolerance(width: Value, is_open: bool) -> str:
    return decimal((width - hair(width) * 2 * is_open) * fraction(1, 2))


@lru_cache(maxsize=8192)
def _bands(shown: str, ranges: tuple[Range, ...]) -> list[tuple[str, str]]:
    """Answers and tolerances that cover just these ranges. Moodle shows the first as the correct answer."""
    key = from_decimal(shown)
    own = next(numbers for numbers in ranges if key in numbers)
    width = 2 * min(key - own.low, own.high - key)
    bands = [(positional(shown), _tolerance(width, own.low_open or own.high_open))]
    for numbers in ranges:
        low, high, is_open = numbers.low, numbers.high, numbers.low_open or numbers.high_open
        if low + high != 2 * key:
            bands.append((decimal((low + high) * fraction(1, 2)), _tolerance(high - low, is_open)))
        # A tolerance cannot leave out one end alone, so the other is put back.
        if numbers.low_open != numbers.high_open:
            bands.append((decimal(high if numbers.low_open else low), "0"))
    return bands


def _pattern(target: Agreeing) -> str:
    """In a short answer, a bare star would stand for any text."""
    return one_line(target.shown).replace("*", r"\*")


@lru_cache(maxsize=256)
def _in_a_gap(text: str) -> str:
    """Moodle trims the space, without which a last `\\` or `&` would swallow the mark after it."""
    return text.translate(_IN_A_GAP) + " " * text.endswith(("\\", "&"))


def _without_gaps(html: str) -> str:
    return _LOOKS_LIKE_A_GAP.sub("&#123;", html) if "{" in html else html


def _gap(answers: Sequence[Answer], weight: int) -> str:
    if not answers[0].tolerance:
        answers = [*answers, _SPACER]
    alternatives = [
        ("=" if answer.right else "%0%")
        + (f"{answer.text}:{answer.tolerance}" if answer.tolerance else _in_a_gap(answer.text))
        + (answer.feedback and "#" + _in_a_gap(answer.feedback))
        for answer in answers
    ]
    return f"{{{weight}:{'NUMERICAL' if answers[0].tolerance else 'SHORTANSWER'}:{'~'.join(alternatives)}}}"


@lru_cache(maxsize=256)
def _weights(marks: tuple[Fraction, ...]) -> list[int]:
    """A gap's weight must be whole: its marks if they all are, and otherwise in proportion to them."""
    common = lcm(*(share.denominator for share in marks))
    weights = [int(share * common) for share in marks]
    return weights if common == 1 else [weight // gcd(*weights) for weight in weights]


def _name(text: str) -> str:
    """Moodle strips what looks like a tag from a name."""
    return escape(text, quote=False) if "<" in text else text


def _category(quiz: Quiz, item: Item) -> Category:
    # A single slash divides a path and a double one does not, so one at the edge of a name needs a space.
    names = (
        re.sub("^(?=/)|(?<=/)$", " ", _name(name).replace("/", "//")) for name in (quiz.title, item.pool)
    )
    return Category(
        "/".join(["$course$/top", *names]),
        f"Add one random question from here, with a maximum mark of {points(item.posed.record.marks)}.",
    )


class _Questions:
    def __init__(self, templates: Path | None) -> None:
        self.markup = Markup(tex, "@@PLUGINFILE@@/", templates)
        self.remark = lru_cache(maxsize=256)(self._remark)

    def _remark(self, slip: str | None) -> str:
        return self.markup.prose(slip_remark(slip)) if slip else ""

    def _answers(self, rule: Rule) -> list[Answer]:
        right, slips = rule.right, rule.slips.items()
        if not right.ranges:
            wrong = [Answer(_pattern(gives), False, "", self.remark(slip)) for slip, gives in slips]
            return [Answer(_pattern(right), True), *wrong]
        # A slip earns nothing, so the ends of its range need no care.
        wrong = [
            Answer(positional(gives.shown), False, _tolerance(near.high - near.low, False), self.remark(slip))
            for slip, gives in slips
            for near in gives.ranges
        ]
        return [*(Answer(text, True, margin) for text, margin in _bands(right.shown, right.ranges)), *wrong]

    def question(self, item: Item) -> Question:
        markup, record, rules = self.markup, item.posed.record, item.posed.rules
        text, files = markup.blocks(item.question(typed=True))
        if record.options:
            kind = "multichoice"
            answers = [
                Answer(markup.prose(item.option(one)), one.letter == record.right, "", self.remark(one.slip))
                for one in record.options
            ]
        elif len(rules) == 1:
            kind, answers = "numerical" if rules[0].right.ranges else "shortanswer", self._answers(rules[0])
        else:
            kind, answers = "cloze", []
            text = _without_gaps(text)
            for rule, weight in zip(rules, _weights(item.marks), strict=True):
                label = _without_gaps(markup.prose(part_label(rule.part)))
                text += f"\n<p>{label}: {_gap(self._answers(rule), weight)}</p>"
        feedback = markup.blocks(item.working())
        return Question(
            kind, _name(item.name), Html(text, files), feedback, points(record.marks), tuple(answers)
        )


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the file, and say how many questions it holds."""
    macros, questions = DIALECT.macros(templates), _Questions(templates)

    def xml(element: Any) -> bytes:
        return f"{macros.blocks([element])}\n".encode()

    categories: dict[str, list[bytes]] = {}
    for item in quiz.items():
        if item.pool not in categories:
            categories[item.pool] = [xml(_category(quiz, item))]
        categories[item.pool].append(xml(questions.question(item)))
    stream.writelines([xml(Opening(quiz.seed)), *chain.from_iterable(categories.values()), xml(Closing())])
    return sum(len(elements) - 1 for elements in categories.values())
