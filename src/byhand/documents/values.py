"""Values, givens and an author's sentences as prose."""

from collections.abc import Mapping, Sequence
from typing import get_args

from byhand.documents.blocks import Cell, Table
from byhand.maths.expression import Expr, Quantity, is_infinite, lift
from byhand.maths.latex import literal
from byhand.maths.numbers import is_exact, rounded
from byhand.maths.numerals import Style, exact_numeral, rounded_numeral, typeset
from byhand.prose import Math, Prose, Span, joined, prose
from byhand.trace.labels import spelt
from byhand.trace.steps import Choice, Shown, label_of
from byhand.trace.targets import Target

_SPANS = get_args(Span)


def separator(style: Style) -> str:
    """What stands between the numbers of a list."""
    return "; " if style.decimal_comma else ", "


def number(value: Shown, style: Style, places: int | None = None) -> str:
    """A number as LaTeX: in full if it was given, and rounded if it was worked out."""
    if isinstance(value, float):
        value = lift(value)
    if not isinstance(value, Expr):
        numeral = exact_numeral(value) if is_exact(value) else rounded_numeral(value, style.places)
        return style.latex(numeral.latex)
    if value.value is None:
        return literal("undefined")
    if value.shape is None and not value.leaves[0].derived:
        return number(value.value, style)
    return style.latex(rounded_numeral(value.value, style.step_places if places is None else places).latex)


def key_of(value: Shown) -> str | None:
    """The key of the given or step that a value is, if it is one."""
    if isinstance(value, Choice):
        return value.step.key
    return (value.leaves[0].key or None) if isinstance(value, Expr) and value.shape is None else None


def shown(value: Shown, style: Style, places: int | None = None) -> Prose:
    """What stands in a slot or a cell. A list is a list in words, and a tuple is a point: (1, 2)."""
    if type(value) is Expr:
        return (Math(number(value, style, places), key_of(value)),)
    if isinstance(value, _SPANS):
        return (value,)
    if isinstance(value, Choice):
        return (Math(str(value.label), value.step.key),) if isinstance(value.label, int) else (value.label,)
    if isinstance(value, (list, tuple)):
        items = joined((shown(item, style, places) for item in value), separator(style))
        return ("(", *items, ")") if isinstance(value, tuple) else items
    if isinstance(value, (dict, set, frozenset)):
        named = value.items() if isinstance(value, dict) else ()
        members = [(f"{spelt(name)}: ", *shown(nested(item), style, places)) for name, item in named]
        return (
            ("{", *joined(members, separator(style)), "}")
            if isinstance(value, dict)
            else (str(spelt(value)),)
        )
    if isinstance(value, bool) or is_infinite(value):
        return (str(spelt(value)),)
    return () if value is None else (Math(number(value, style, places), key_of(value)),)


def nested(value: Shown) -> Shown:
    """A value with each list in it as a point, so that its brackets show."""
    return tuple(map(nested, value)) if isinstance(value, (list, tuple)) else value


def sentence(markup: str, slots: Mapping[str, Shown], style: Style, places: int | None = None) -> Prose:
    """An author's sentence with its slots filled."""
    return prose(markup, {name: shown(value, style, places) for name, value in slots.items()})


def table(
    caption: Prose,
    header: Sequence[Shown],
    rows: Sequence[Sequence[Shown]],
    style: Style,
    marked: frozenset[tuple[int, int]] = frozenset(),
) -> Table:
    """A table of values."""
    cells = tuple(
        tuple(Cell(shown(value, style), (down, across) in marked) for across, value in enumerate(row))
        for down, row in enumerate(rows)
    )
    return Table(caption, tuple(shown(value, style) for value in header), cells)


def matrix(rows: Sequence[Sequence[Shown]], style: Style, places: int | None = None) -> str:
    """Rows of numbers as a LaTeX matrix."""
    lines = (
        "&".join(value.latex if isinstance(value, Math) else number(value, style, places) for value in row)
        for row in rows
    )
    return r"\begin{bmatrix}" + r"\\ ".join(lines) + r"\end{bmatrix}"


def result(quantity: Quantity, style: Style) -> Span:
    """An answer, at the places that answers are given to."""
    if (label := label_of(quantity)) is not None:
        return str(label)
    if quantity.value is None:
        return "undefined"
    return Math(style.latex(typeset(rounded(quantity.value, style.places))), quantity.key)


def answer(part: Target, style: Style) -> Span:
    """The answer to a part."""
    return result(part.quantity, style)


def capitalised(text: Prose) -> Prose:
    """Prose as the start of a sentence."""
    first = text[0]
    return (first[0].upper() + first[1:], *text[1:]) if isinstance(first, str) else text
