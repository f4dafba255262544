"""Moodle XML: a category for each question of the exam, with a question in it for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape
from itertools import chain
from math import gcd, lcm
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct

from byhand.documents.blocks import Block, Paragraph
from byhand.exports import lists, wording
from byhand.exports.markup import GAP, GAP_MARK, Html, Markup, tex
from byhand.exports.moodle_answers import Alternative, Response, for_box, for_choice
from byhand.exports.numbers import points
from byhand.exports.pools import Item, Quiz
from byhand.maths.latex import one_line
from byhand.questions import model
from byhand.writers.templating import Dialect

DIALECT = Dialect(
    "moodle", {"base64": lambda content: b64encode(content).decode("ascii")}, separator="\n", autoescape=True
)

_LOOKS_LIKE_A_GAP = re.compile(r"\{(?=#\d|\d*:)")
_IN_A_GAP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "}": r"\}", "#": r"\#", "~": "&#126;"})
# A gap is as wide as its longest answer, which would tell `spam` from `ham`, and 0 from 0.7143.
_SPACERS = {
    "shortanswer": [Alternative("(this sets the width)")],
    "numerical": [Alternative("-9999.999", "0", "0")],
}
_MOST_WEIGHT = 10_000  # Moodle stores a question's total with five digits before the point
_MOST_SHARES = 10  # outside a gap, Moodle refuses a fraction such as 1/11
_PART_CREDIT = "has several right options, and Moodle gives part of the marks for choosing some of them."


class Opening(Struct, frozen=True):
    """The start of the file."""

    seed: int


class Closing(Struct, frozen=True):
    """The end of the file."""


class Category(Struct, frozen=True):
    """Where the questions after it go."""

    path: str
    info: str


class Question(Struct, frozen=True):
    """A question. One of the kind `cloze` has its answers within its text."""

    kind: str
    name: str
    text: Html
    feedback: Html
    marks: str
    answers: tuple[Alternative, ...]
    cased: bool
    single: bool


@lru_cache(maxsize=256)
def _in_a_gap(text: str) -> str:
    """Moodle trims the space, without which a last `\\` or `&` would swallow the mark after it."""
    return text.translate(_IN_A_GAP) + " " * text.endswith(("\\", "&"))


def _without_gaps(html: str) -> str:
    return _LOOKS_LIKE_A_GAP.sub("&#123;", html) if "{" in html else html


def _gap(response: Response, weight: int) -> str:
    kind = response.kind.upper() + "_C" * response.cased
    if response.kind == "multichoice":
        kind = "MULTICHOICE_V" if response.single else "MULTIRESPONSE"
    alternatives = [
        (f"%{answer.fraction}%" if answer.fraction in ("0", "-100") else "=")
        + (f"{answer.text}:{answer.tolerance}" if answer.tolerance else _in_a_gap(answer.text))
        + (answer.feedback and "#" + _in_a_gap(answer.feedback))
        for answer in (*response.answers, *_SPACERS.get(response.kind, ()))
    ]
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _weights(parts: tuple[tuple[Fraction, int], ...]) -> list[int]:
    """The weight of each gap, from each part's marks and number of gaps.

    A weight must be whole: the gap's marks if they all are, and otherwise in proportion to them.
    """
    marks = [share / gaps for share, gaps in parts for _ in range(gaps)]
    common = lcm(*(share.denominator for share in marks))
    weights = [int(share * common) for share in marks]
    if common > 1:
        weights = [weight // gcd(*weights) for weight in weights]
    total = max(sum(weights), _MOST_WEIGHT)
    return [-(-weight * _MOST_WEIGHT // total) for weight in weights]


def _name(text: str) -> str:
    """Moodle strips what looks like a tag from a name."""
    return escape(text, quote=False) if "<" in text else text


def _category(title: str, pool: str, marks: str) -> Category:
    # A single slash divides a path and a double one does not, so one at the edge of a name needs a space.
    names = (re.sub("^(?=/)|(?<=/)$", " ", _name(name).replace("/", "//")) for name in (title, pool))
    return Category(
        "/".join(["$course$/top", *names]),
        f"Add one random question from here, with a maximum mark of {marks}.",
    )


class _Questions:
    def __init__(self, quiz: Quiz, templates: Path | None) -> None:
        self.quiz, self.markup = quiz, Markup(tex, "@@PLUGINFILE@@/", templates)

    def of(self, item: Item) -> Iterator[tuple[str, Question]]:
        """An item's questions, each with its pool. No gap holds an essay, so each is a question by itself."""
        question, style = item.question, self.quiz.style
        feedback = self.markup.blocks(wording.working(question, style))
        essays = [[part] for part in question.parts if part.kind == "by-hand"]
        others = [part for part in question.parts if part.kind != "by-hand"]
        for parts in filter(None, [others, *essays]):
            blocks, suffix = wording.statement(question, parts, style, typed=True), ""
            if parts is not others and len(question.parts) > 1:
                blocks.append(wording.only(parts[0]))
                suffix = one_line(f" · {parts[0].column}")
            text, response = self._asking(question, parts, blocks)
            marks = points(sum(part.marks for part in parts))
            name, answers = _name(item.name + suffix), tuple(response.answers)
            yield (
                item.pool + suffix,
                Question(
                    response.kind, name, text, feedback, marks, answers, response.cased, response.single
                ),
            )

    def _responses(self, question: model.Question, part: model.Part) -> list[Response]:
        if wording.has_several_right(part):
            self.quiz.remark(question, _PART_CREDIT)
        if lists.needs_sorting(part):
            self.quiz.remark(question, lists.IN_ONE_ORDER)
        if part.kind == "by-hand":
            return [Response("essay")]
        if part.options:
            return [for_choice(question, part, self.markup.prose)]
        return [for_box(question, part, box, self.markup.prose) for box in part.boxes]

    def _asking(
        self, question: model.Question, parts: Sequence[model.Part], blocks: list[Block]
    ) -> tuple[Html, Response]:
        """The whole text that asks for some parts, and what answers it."""
        markup, first = self.markup, parts[0]
        responses = [self._responses(question, part) for part in parts]
        is_alone = len(question.parts) == 1 and not first.in_grid
        if first.kind == "by-hand" or (is_alone and sum(one.right for one in first.options) <= _MOST_SHARES):
            label = [Paragraph(first.label)] * (is_alone and not question.wanted and any(first.label))
            return markup.blocks([*blocks, *label]), responses[0][0]
        weights = iter(_weights(tuple([(p.marks, len(r)) for p, r in zip(parts, responses, strict=True)])))
        text, files = markup.blocks([*blocks, *wording.grids(question, lambda _: (GAP,))])
        text = _without_gaps(text)
        for part, own in zip(parts, responses, strict=True):
            for gap in (_gap(response, next(weights)) for response in own):
                if part.in_grid:
                    text = text.replace(GAP_MARK, gap, 1)
                else:
                    text += f"\n<p>{_without_gaps(markup.prose(part.label))}: {gap}</p>"
        return Html(text, files), Response("cloze")


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the file, and say how many questions it holds."""
    macros, questions = DIALECT.macros(templates), _Questions(quiz, templates)

    def xml(element: Any) -> bytes:
        return f"{macros.blocks([element])}\n".encode()

    categories: dict[str, list[bytes]] = {}
    for pool, question in chain.from_iterable(map(questions.of, quiz.items())):
        if pool not in categories:
            categories[pool] = [xml(_category(quiz.title, pool, question.marks))]
        categories[pool].append(xml(question))
    stream.writelines([xml(Opening(quiz.seed)), *chain.from_iterable(categories.values()), xml(Closing())])
    return sum(len(elements) - 1 for elements in categories.values())
