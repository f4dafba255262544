"""Breaks long equations into lines, the same way for every paged format. Widths are estimates, in ems."""

from __future__ import annotations

import re
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import category, east_asian_width

from byhand.maths.latex import RELATIONS, elements

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# The built-in pages are 41 ems wide, which leaves room for a poor estimate.
LINE = 38.0
INLINE = 18.0
PHONE_LINE = 15.0
LEAD = 7.0  # the room for a left-hand side, after which all equals signs stand in one column

_TOKEN = re.compile(
    r"\\text\{(?:\\.|\{\}|[^\\{}])*+\}|\{,\}|\\operatorname\*|\\(?:begin|end)\{[^}]*\}"
    r"|\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+ *|\\?.)|\\[a-zA-Z]+ *|\\?.",
    re.DOTALL,
)
_OPENS = re.compile(r"\{$|\\left(?![a-zA-Z])|\\begin\{")
_CLOSES = re.compile(r"\}$|\\right(?![a-zA-Z])|\\end\{")
_RANKS = {
    operator: rank
    for rank, operators in enumerate(
        (
            r"\quad \qquad",
            r"\Rightarrow",
            r"= < > \approx \le \leq \ge \geq \ne \neq \to \rightarrow \leftarrow",
            ", ;",
            r"+ - \pm",
            r"\times \cdot \odot \div /",
        )
    )
    for operator in operators.split()
}
# All digits are equally wide, so equations that differ only in their digits are measured and broken once.
_ZEROED = str.maketrans("123456789", "000000000")
_GLYPHS = (
    dict.fromkeys("iljft.,:;'!|()[] \xa0", 0.36) | dict.fromkeys("mw%", 0.85) | dict.fromkeys("MW@", 1.05)
)


class Group(NamedTuple):
    """LaTeX between braces, `\\left` and `\\right`, or `\\begin` and `\\end`."""

    opening: str
    inside: list[str | Group]
    closing: str


class MathsLine(NamedTuple):
    """A line of an equation. One that could not be broken has a `scale` below 1."""

    latex: str
    scale: float = 1.0


def parse(latex: str) -> list[str | Group]:
    """LaTeX as nested tokens."""
    stack: list[tuple[str, list[str | Group]]] = [("", [])]
    for token in _TOKEN.findall(latex):
        if _OPENS.match(token):
            stack.append((token, []))
        elif _CLOSES.match(token) and len(stack) > 1:
            group = Group(*stack.pop(), token)
            stack[-1][1].append(group)
        else:
            stack[-1][1].append(token)
    return stack[0][1]


def source(items: list[str | Group]) -> str:
    """Nested tokens as LaTeX again."""
    return "".join(i if isinstance(i, str) else i.opening + source(i.inside) + i.closing for i in items)


@lru_cache(maxsize=1024)
def _glyph(character: str) -> float:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if east_asian_width(character) in "WF":
        return 1.0
    upright = 0.5 if character.isdecimal() else 0.55
    return _GLYPHS.get(character, 0.78 if category(character) in ("Lu", "Sm", "So") else upright)


def text_width(text: str) -> float:
    """About how wide a text is."""
    return sum(map(_glyph, text))


def _width(node: Element) -> float:
    if not len(node):
        text = node.text or ""
        if node.tag == "mspace":
            return float(node.get("width", "0").rstrip("abcdefghijklmnopqrstuvwxyz"))
        if node.tag == "mo" and text:
            return text_width(text) + (0.56 if text in RELATIONS else 0.45 if text in "+−×⋅⊙∑∏" else 0.12)
        return text_width(text)
    if node.tag == "mtable":
        rows = [list(map(_width, row)) for row in node]
        return sum(max(row[i] for row in rows if i < len(row)) + 1 for i in range(max(map(len, rows))))
    first, *rest = map(_width, node)
    if node.tag in ("mfrac", "munder", "mover", "munderover"):
        return max(first, *rest) + 0.25
    if node.tag in ("msub", "msup", "msubsup"):
        return first + 0.8 * max(rest)
    return first + sum(rest) + (node.tag in ("msqrt", "mroot"))


def maths_width(latex: str) -> float:
    """About how wide maths is."""
    return _skeleton_width(latex.translate(_ZEROED))


@lru_cache(maxsize=4096)
def _skeleton_width(skeleton: str) -> float:
    return _width(elements(skeleton))


def _breaks(items: list[str | Group]) -> list[int]:
    """The best places to start a new line: outside brackets, and at the operator that binds least."""
    places: dict[tuple[int, int], list[int]] = {}
    depth, after_operand = 0, False
    for index, item in enumerate(items):
        token = item.strip() if isinstance(item, str) else "{}"
        if token in ("", "\\", r"\,", r"\;"):
            continue
        depth += (token in ("(", "[", r"\{")) - (token in (")", "]", r"\}"))
        is_power_of_ten = item == r"\times" and items[index + 1 : index + 4] == ["0", "0", "^"]  # zeroed
        rank = None if is_power_of_ten else _RANKS.get(token)
        place = index + (rank in (0, 3))
        if rank is not None and (after_operand or rank == 0) and 0 < place < len(items):
            places.setdefault((depth, rank), []).append(place)
        after_operand = rank is None and token not in ("(", "[", r"\{", "^", "_")
    return places[min(places)] if places else []


def _pieces(items: list[str | Group], limit: float, widest: float = 0) -> list[str]:
    """Pieces no wider than `limit`. One with nowhere to break is stacked, unless it is within `widest`."""
    latex = source(items)
    if maths_width(latex) <= limit:
        return [latex]
    if places := _breaks(items):
        spans = zip([0, *places], [*places, len(items)], strict=True)
        return [piece for start, end in spans for piece in _pieces(items[start:end], limit, widest)]
    if maths_width(latex) <= widest:
        return [latex]
    return [source([_stacked(item, max(limit, widest) - 5) for item in items])]


def _stacked(item: str | Group, limit: float) -> str | Group:
    """A wide numerator, root or bracket, with its content on several lines."""
    if isinstance(item, str) or item.opening.startswith(r"\begin") or limit < 8:
        return item
    first, *rest = _packed(_pieces(item.inside, limit), limit)
    rows = r"\\".join(rf"\displaystyle {row}" for row in (first, *rest))
    return item._replace(inside=[rf"\begin{{matrix}}{rows}\end{{matrix}}" if rest else first])


def _packed(pieces: list[str], limit: float) -> list[str]:
    rows, used = [[pieces[0]]], maths_width(pieces[0])
    for piece in pieces[1:]:
        width = maths_width(piece)
        # A left-hand side never stands alone on a line.
        if used + width > limit and used > 3:
            rows.append([piece])
            used = width
        else:
            rows[-1].append(piece)
            used += width
    # Nor does a result, if the numbers that give it can come down too.
    if len(rows) > 1 and len(rows[-1]) == 1 and maths_width("".join(rows[-2][:-1]) or "0") > 3:
        numbers, result = rows[-2][-1], rows[-1][0]
        if numbers[0] == result[0] == "=" and used + maths_width(numbers) <= limit:
            rows[-1].insert(0, rows[-2].pop())
    # After the empty group, a sign is spaced as an operator.
    return ["{}" * (number > 0) + "".join(row) for number, row in enumerate(rows)]


def lines(latex: str, limit: float = LINE, widest: float = 0) -> tuple[MathsLine, ...]:
    """An equation as lines no wider than `limit`. What has nowhere to break may be as wide as `widest`."""
    if len(latex) <= limit or maths_width(latex) <= limit:
        return (MathsLine(latex),)
    digits = iter(re.findall("[0-9]", latex))
    return tuple(
        MathsLine(re.sub("0", lambda _: next(digits), line.latex), line.scale)
        for line in _skeleton_lines(latex.translate(_ZEROED), limit, widest)
    )


@lru_cache(maxsize=4096)
def _skeleton_lines(skeleton: str, limit: float, widest: float) -> tuple[MathsLine, ...]:
    rows = _packed(_pieces(parse(skeleton), limit, widest), limit)
    room = max(limit, widest) + 3
    return tuple(MathsLine(row, min(1.0, room / max(maths_width(row), 1))) for row in rows)


def aligned(latex: str) -> tuple[str, tuple[MathsLine, ...]]:
    """An equation's left-hand side, and the lines that stand beside it. A choice, and an equation whose
    left-hand side is too wide, have it among their lines.
    """
    items = parse(latex)
    if "=" in items and r"\Rightarrow" not in latex:
        left, right = source(items[: items.index("=")]), source(items[items.index("=") :])
        if left and left.count("(") == left.count(")") and maths_width(left) <= LEAD:
            return left, lines("{}" + right, LINE - LEAD)
    return "", lines(latex, LINE - LEAD)


def runs(line: MathsLine) -> list[tuple[str, float]]:
    """A line as short runs, which a browser wraps on a phone. One that is too long for that has its width."""
    found = []
    for latex, _ in lines(line.latex, PHONE_LINE, inf):
        width, space = maths_width(latex), r"\," * latex.endswith((",", ";"))
        found.append((latex + space, width if width > PHONE_LINE else 0))
    return found


def breakable(text: str, mark: str, longest: int = 30) -> str:
    """Text with `mark` wherever a line may break inside a very long word."""
    if len(text) <= longest:
        return text
    return re.sub(rf"[!-ɏͰ-ԯ]{{{longest + 1},}}", lambda word: mark.join(re.findall(".{1,8}", word[0])), text)
