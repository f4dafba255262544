"""LaTeX is the one notation in which documents hold maths. This module leads into it and out of it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from byhand.errors import InputError, excerpt

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from math_core import LatexToMathML

ESCAPES = {character: "\\" + character for character in "{}$&#%_"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "|": r"\textbar{}",
}
_UNESCAPES = {spelling: character for character, spelling in ESCAPES.items()} | {"\\ ": " ", "{}": ""}
_ESCAPED = re.compile("|".join(map(re.escape, _UNESCAPES)))
_TO_ESCAPE = re.compile(r"[{}$&#%_\\^~|]|(?<= ) |-(?=-)")
_SPELLINGS = ESCAPES | {" ": "\\ ", "-": "-{}"}
_TEXT = re.compile(rf"\\text\{{((?:{_ESCAPED.pattern}|[^\\{{}}$~])*+)\}}")
_UNPRINTABLE = re.compile("\r\n|[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"-?[0-9]+(?:(?:\.|\{,\})[0-9]+)?")
DECIMAL_COMMA = re.compile(r"([0-9]+)\{,\}([0-9]+)")

# MathJax reads no commands inside \text, and Markdown may read marks inside maths, so these step out of it.
_OUTSIDE_TEXT = {character: "\\" + character for character in "{}$#%_"} | {
    "&": r"{\&}",
    "\\": r"{\backslash}",
    "^": r"\hat{\ }",
    "`": r"\grave{\ }",
    "~": r"{\sim}",
    "|": r"{\vert}",
    "*": r"{\ast}",
    "<": "{<}",
    ">": "{>}",
    "[": "{[}",
    "]": "{]}",
    " ": "\\ ",
    "": "",
}
_TO_STEP_OUT = re.compile(r"([{}$#%_&\\^`~|*<>\[\]]|(?<= ) |(?<=-)(?=-)|(?<=')(?='))")


def one_line(text: str) -> str:
    """Text with a space for each line break or control character, which no format can show in a line."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def literal(text: str) -> str:
    """A user's text as LaTeX for use inside maths: upright, and never markup."""
    if text.isalnum():
        return rf"\text{{{text}}}"
    return r"\text{" + _TO_ESCAPE.sub(lambda match: _SPELLINGS[match[0]], one_line(text)) + "}"


def respell(latex: str, spell: Callable[[str], str]) -> str:
    """Replace each `\\text{...}` by `spell` of the text that it stands for.

    No one spelling of `~`, `'` or `&` is read alike by TeX, math-core, pandoc and MathJax.
    """
    if r"\text{" not in latex:
        return latex
    return _TEXT.sub(lambda text: spell(_ESCAPED.sub(lambda match: _UNESCAPES[match[0]], text[1])), latex)


def portable(latex: str) -> str:
    """LaTeX for KaTeX and MathJax, whose text holds nothing that Markdown or HTML could take as markup."""
    return respell(latex, _step_out)


def _step_out(text: str) -> str:
    pieces = _TO_STEP_OUT.split(text)
    if len(pieces) == 1:
        return rf"\text{{{text}}}"
    spelt = (_OUTSIDE_TEXT[p] if index % 2 else p and rf"\text{{{p}}}" for index, p in enumerate(pieces))
    return "{" + "".join(spelt) + "}"


def bare_number(latex: str) -> str | None:
    """The text of LaTeX that is only a decimal number."""
    return latex.replace("{,}", ",") if _NUMBER.fullmatch(latex) else None


@cache
def _converter() -> LatexToMathML:
    from math_core import LatexToMathML

    return LatexToMathML(fancy_error=False)


@lru_cache(maxsize=4096)
def mathml(latex: str, *, display: bool = False) -> str:
    """LaTeX as a MathML element."""
    from math_core import LatexError

    held: list[str] = []

    def hold(tag: str, text: str) -> str:
        held.append(f"<{tag}>{escape(text, quote=False).replace(' ', chr(0xA0))}</{tag}>")
        return f"\\text{{\ue000{len(held) - 1}}}"

    # math-core would curl quotes in text, and split a number at its decimal comma.
    source = respell(latex, lambda text: hold("mtext", text))
    if "{,}" in source:
        source = DECIMAL_COMMA.sub(lambda match: hold("mn", f"{match[1]},{match[2]}"), source)
    try:
        markup = _converter().convert_with_local_state(source, displaystyle=display)
    except LatexError as error:
        raise InputError(f"Cannot read the maths {excerpt(latex, 80)}: {error}") from None
    markup = markup.replace("&ApplyFunction;", "\u2061").replace("&InvisibleTimes;", "\u2062")
    return re.sub("<mtext>\ue000([0-9]+)</mtext>", lambda m: held[int(m[1])], markup) if held else markup


@lru_cache(maxsize=256)
def elements(latex: str) -> Element:
    """LaTeX as a tree of MathML elements, which callers share and must not change."""
    from xml.etree.ElementTree import fromstring

    return fromstring(mathml(latex, display=True))


@lru_cache(maxsize=4096)
def plain(latex: str) -> str:
    """LaTeX as one line of Unicode text."""
    return bare_number(latex) or _row(elements(latex), tight=False).text


class _Piece(NamedTuple):
    """Part of a reading. Its kind decides where brackets and spaces are needed."""

    text: str
    kind: str  # number, atom, power, fraction, product, sum, operator, apply or space


RELATIONS = frozenset("=≈≠<>≤≥→←⇒⟹⇔⟺↦∈∉∝≡∼≔∣")
ACCENTS = {"ˆ": "\u0302", "^": "\u0302", "¯": "\u0304", "‾": "\u0304", "\u0332": "\u0304", "˜": "\u0303"}
ACCENTS |= {"~": "\u0303", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7", "\u20d7": "\u20d7", "ˇ": "\u030c"}
_SIGNS = {"−": "-", "⋅": "·", "∣": "|", "∗": "*", "\u2062": "", "\u2063": ""}
_OPENING, _CLOSING = frozenset("([{⌊⌈⟨"), frozenset(")]}⌋⌉⟩")
_SIMPLE = ("number", "atom")


def _bracketed(piece: _Piece, unless: tuple[str, ...] = _SIMPLE) -> str:
    return piece.text if piece.kind in unless else f"({piece.text})"


def _read(node: Element, tight: bool) -> _Piece:
    """`tight` leaves out the spaces round relations and after commas, as in a subscript."""
    text = node.text or ""
    match node.tag:
        case "mn":
            return _Piece(text, "number")
        case "mi":
            return _Piece(unicodedata.normalize("NFKC", text), "atom")
        case "mtext":
            return _Piece(text.replace("\xa0", " "), "atom" if text.isalnum() else "product")
        case "mspace" | "mphantom":
            return _Piece(" " if node.get("width", "-")[0] != "-" else "", "space")
        case "mo" if text == "\u2061":
            return _Piece("", "apply")
        case "mo":
            sign = _SIGNS.get(text, text)
            spaced = f" {sign} " if text in RELATIONS else f"{sign} " if text in (",", ";") else sign
            return _Piece(sign if tight else spaced, "operator")
        case "mfrac":
            above, below = (_row([child], tight) for child in node)
            if node.get("linethickness") == "0":
                return _Piece(f"{above.text} choose {below.text}", "sum")
            over = _bracketed(above, (*_SIMPLE, "power", "product"))
            return _Piece(f"{over}/{_bracketed(below, (*_SIMPLE, 'power'))}", "fraction")
        case "msqrt":
            return _Piece(f"sqrt({_row(node, tight).text})", "atom")
        case "mroot":
            radicand, index = (_bracketed(_read(child, tight)) for child in node)
            return _Piece(f"{radicand}^(1/{index})", "power")
        case "mtable":
            rows = [", ".join(_row(cell, tight).text for cell in row) for row in node]
            if "text-align: left" in node[0][0].get("style", ""):
                return _Piece("; ".join(rows) + "}", "atom")
            return _Piece(", ".join(f"[{row}]" for row in rows), "atom")
        case "mover" | "munder" if node.get("accent") or node.get("accentunder"):
            base = _bracketed(_read(node[0], tight))
            mark = ACCENTS.get(node[1].text or "", "") if node.tag == "mover" else ""
            return _Piece(unicodedata.normalize("NFC", base + mark), "atom")
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _scripted(node, tight)
    return _row(node, tight)


def _scripted(node: Element, tight: bool) -> _Piece:
    base = _read(node[0], tight)
    text = _bracketed(base, (*_SIMPLE, "operator", "product" if node[0].tag == "mtext" else ""))
    below = _row([node[1]], True).text if node.tag not in ("msup", "mover") else None
    above = _row([node[-1]], True) if node.tag not in ("msub", "munder") else None
    if text in ("∑", "∏") and below is not None:
        return _Piece(f"{text}[{below}{f'..{above.text}' if above else ''}] ", "operator")
    if below is not None:
        text += below if below.isdecimal() and not text[-1:].isdecimal() else f"[{below}]"
    if above is None:
        return _Piece(text, "operator" if base.kind == "operator" else "atom")
    if above.text and not above.text.strip("⊤′″*"):
        return _Piece(text + above.text.replace("⊤", "ᵀ"), "atom")
    return _Piece(f"{text}^{_bracketed(above)}", "power")


def _pieces(nodes: Iterable[Element], tight: bool) -> list[_Piece]:
    """The pieces of a row, with `3.28×10^(-5)` as the one number `3.28e-5`."""
    pieces: list[_Piece] = []
    for node in nodes:
        piece = _read(node, tight)
        power = piece.kind == "power" and re.fullmatch(r"10\^\(?(-?[0-9]+)\)?", piece.text)
        if power and len(pieces) > 1 and pieces[-1].text == "×" and pieces[-2].kind == "number":
            divides = len(pieces) > 2 and pieces[-3].text in ("/", "÷")
            if not divides and "e" not in pieces[-2].text:
                pieces[-2:] = [_Piece(f"{pieces[-2].text}e{power[1]}", "number")]
                continue
        if piece.text or piece.kind == "apply":
            pieces.append(piece)
    return pieces


def _row(nodes: Iterable[Element], tight: bool) -> _Piece:
    pieces = _pieces(nodes, tight)
    if len(pieces) == 1:
        return _Piece(pieces[0].text.strip(), pieces[0].kind) if pieces[0].kind == "operator" else pieces[0]
    edge = _Piece("", "operator")
    texts: list[str] = []
    depth = terms = 0
    kind, applied = "atom", False
    for before, piece, after in zip([edge, *pieces], pieces, [*pieces[1:], edge], strict=False):
        text = piece.text
        follows = before.kind not in ("operator", "space") or before.text in _CLOSING
        precedes = after.kind != "operator" or after.text in _OPENING or after.text[:1] in ("∑", "∏")
        if piece.kind == "fraction" and (follows or precedes or before.text in ("/", "÷")):
            text = f"({text})"
        if before.kind == "apply":
            applied = text[:1] in _OPENING
            text = text if applied else f" {text}"
        elif follows and text[:1].isalnum() and before.text[-1:].isalnum():
            text = f" {text}" if before.kind == "power" or text[0].isdecimal() or "(" in text else text
        if not texts or texts[-1].endswith(" "):
            text = text.lstrip(" ") if piece.kind in ("space", "operator") else text
        if text:
            texts.append(text)
        terms += depth == 0
        if depth == 0 and piece.kind in ("operator", "fraction", "sum") and piece.text not in _OPENING:
            binds = piece.text in ("×", "·") or (piece.text == "-" and before is edge)
            kind = kind if binds else "sum"
        if piece.kind == "operator":
            depth += (piece.text in _OPENING) - (piece.text in _CLOSING)
    bars = len(pieces) > 2 and [pieces[0].text, pieces[-1].text] in (["|", "|"], ["‖", "‖"])
    if bars and sum(piece.text == pieces[0].text for piece in pieces) == 2:
        kind = "atom"
    elif kind == "atom" and terms > (3 if applied else 1):
        kind = "product"
    return _Piece("".join(texts).strip(" "), kind)
