"""Expressions as text, LaTeX and Python. Brackets are decided here, once, for all three."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from byhand.maths.expression import Expr, Folded, Quantity, Shape
from byhand.maths.latex import literal
from byhand.maths.numerals import Form, Numeral, exact_numeral
from byhand.maths.operators import ATOM, OPERATORS, POWER, PRODUCT, QUOTIENT, SUM, Binding, Spelling

Notation: TypeAlias = Literal["text", "latex", "formula", "python"]

WIDE = 8  # with more leaves than this, a piece of LaTeX must be able to break across lines
LONG_SUM = 200  # Python's compiler recurses once for every `+`

_BINDINGS = {  # in text, and in LaTeX
    Form.PLAIN: (ATOM, ATOM),
    Form.NEGATIVE: (SUM, SUM),
    Form.FRACTION: (QUOTIENT, POWER),
    Form.NEGATIVE_FRACTION: (SUM, SUM),
    Form.SCIENTIFIC: (POWER, PRODUCT),
}
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2}|\\(text|mathrm)")
_INDEX = re.compile(r"#(\d)")
_SUBSCRIPT = re.compile(r"(.*)_(?:\{([^{}]*)\}|(\w))")


class _Piece(Struct, frozen=True, gc=False):
    text: str
    binding: Binding
    leaves: int = 1
    tall: bool = False


def _bracketed(piece: _Piece, notation: Notation) -> str:
    if piece.tall and piece.leaves <= WIDE and notation in ("latex", "formula"):
        return rf"\left({piece.text}\right)"
    return f"({piece.text})"


def _side_by_side(factors: list[str]) -> str:
    """A product of symbols, with a dot only where the factors would run together."""
    text = factors[0]
    for before, factor in pairwise(factors):
        if (
            factor[0].isdigit()
            or factor.startswith(r"\frac")
            or (_WORD.match(factor) and not before.isdigit())
            or (before.endswith(")") and r"\text" in factor)  # words make it long, and lines break at a dot
        ):
            text += rf"\cdot {factor}"
        else:
            text += factor if before.isdigit() else rf"\,{factor}"
    return text


def _spelling(name: str, operands: list[_Piece], notation: Notation) -> Spelling:
    operator = OPERATORS[name]
    if notation == "text":
        return operator.text
    if notation == "python":
        return (
            Spelling("sum([", ", ", "])", ATOM)
            if name == "+" and len(operands) > LONG_SUM
            else operator.python
        )
    return (
        operator.wide if operator.wide and any(piece.leaves > WIDE for piece in operands) else operator.latex
    )


def _spell(shape: Shape, leaves: Iterator[_Piece], notation: Notation) -> _Piece:
    if shape is None:
        return next(leaves)
    name = str(shape[0])
    operands = [_spell(child, leaves, notation) for child in shape[1:] if not isinstance(child, str)]
    spelling = _spelling(name, operands, notation)
    texts = [
        piece.text
        if piece.binding >= (spelling.rest if place else spelling.first)
        else _bracketed(piece, notation)
        for place, piece in enumerate(operands)
    ]
    inner = _Piece(
        _side_by_side(texts) if (name, notation) == ("*", "formula") else spelling.between.join(texts),
        spelling.binding,
        sum(piece.leaves for piece in operands),
        name == "/" or any(piece.tall for piece in operands),
    )
    body = _bracketed(inner, notation) if spelling.call else inner.text
    return structs.replace(inner, text=spelling.before + body + spelling.after)


def _number(text: str, form: Form, notation: Notation) -> _Piece:
    binding = _BINDINGS[form][notation in ("latex", "formula")]
    return _Piece(text, binding, tall=form in (Form.FRACTION, Form.NEGATIVE_FRACTION))


@lru_cache(maxsize=4096)
def layouts(shape: Shape, forms: tuple[Form, ...]) -> tuple[str, str]:
    """The text and the LaTeX of a shape, with `%s` for each of its numerals, which have these forms."""
    text = _spell(shape, (_number("%s", form, "text") for form in forms), "text")
    latex = _spell(shape, (_number("%s", form, "latex") for form in forms), "latex")
    return text.text, latex.text


def _named(expr: Expr, name: Callable[[Quantity], str], notation: Notation) -> _Piece:
    def piece(quantity: Quantity) -> _Piece:
        if isinstance(quantity, Folded):
            return _named(quantity.source, name, notation)
        if not quantity.key:
            numeral: Numeral = exact_numeral(quantity.value)
            return _number(numeral.text if notation == "python" else numeral.latex, numeral.form, notation)
        text = name(quantity)
        return _Piece(text, POWER if "^" in text else ATOM)

    return _from_pieces(expr.shape, tuple(map(piece, expr.leaves)), notation)


@lru_cache(maxsize=1024)
def _from_pieces(shape: Shape, leaves: tuple[_Piece, ...], notation: Notation) -> _Piece:
    """Every problem of a topic has the same few formulas."""
    return _spell(shape, iter(leaves), notation)


def formula(expr: Expr) -> str:
    """An expression in symbols, as LaTeX."""
    return _named(expr, lambda quantity: quantity.symbol, "formula").text


def python(expr: Expr, name: Callable[[Quantity], str]) -> str:
    """An expression as Python, where `name` gives the variable that holds a quantity."""
    return _named(expr, name, "python").text


def indexed(symbol: str, scripts: Sequence[str]) -> str:
    """A symbol with the LaTeX of its indices, in place of `#1`, `#2` and so on, or else as subscripts.

    `#0` is the last index.
    """
    if "#" in symbol:
        return _INDEX.sub(lambda mark: "".join(scripts[int(mark[1]) - 1 :][:1]), symbol)
    if not scripts:
        return symbol
    if subscripted := _SUBSCRIPT.fullmatch(symbol):
        symbol, scripts = subscripted[1], [subscripted[2] or subscripted[3], *scripts]
    return f"{symbol}_{{{','.join(scripts)}}}"


def script(index: int | str) -> str:
    """An index as LaTeX. A string is set as a user's text, never as markup."""
    return literal(index) if isinstance(index, str) else str(index)


def sub(symbol: str, *indices: int | str) -> str:
    """A symbol with subscripts: `sub("w", 2, 1)`."""
    return indexed(symbol, list(map(script, indices)))
