"""PDF, through Typst. The document reaches it as JSON data, so no text can become code."""

from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from msgspec import Struct, json

from byhand.documents.blocks import (
    AnswerGrid,
    Cell,
    Document,
    Equation,
    Listing,
    Paragraph,
    Picture,
    Replay,
    Table,
)
from byhand.maths.latex import ACCENTS, bare_number, elements, one_line, plain
from byhand.prose import Link, Math
from byhand.writers.grids import grid_panels
from byhand.writers.pictures import SideFiles, drawing, size
from byhand.writers.tables import panels
from byhand.writers.templating import code_lines, macro_name, moments, overrides
from byhand.writers.typesetter import typeset
from byhand.writers.wrapping import INLINE, LINE, MathsLine, aligned, breakable, lines

_BREAK = "\u200b"
_INVISIBLE = ("", "\u2061", "\u2062", "\u2063")
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
_RECURRING = (str, Cell, Math, Paragraph)  # small, and often the same from paper to paper
_OPENING, _CLOSING = "([{|‖⌊⌈⟨\u2063", ")]}|‖⌋⌉⟩\u2063"


def _row(nodes: Element | list[Element]) -> list[Any]:
    """MathML as the tree that maths.typ reads: text is a string, a symbol its code, the rest an object."""
    return [item for node in nodes for item in _items(node)]


def _is_fence(node: Element, marks: str) -> bool:
    return node.tag == "mo" and (node.text or "?") in marks and node.get("stretchy") != "false"


def _items(node: Element) -> list[Any]:
    tag, text = node.tag, node.text or ""
    if tag in ("mn", "mtext"):
        return [text] if text else []
    if tag in ("mi", "mo"):
        if text in _INVISIBLE:
            return [{"space": 0.17}] if text == "\u2061" and node.get("lspace") else []
        if len(text) > 1 or node.get("mathvariant") == "normal":
            return [text]
        if text in "|‖" and node.get("stretchy") == "false":
            return [{"fence": ord(text), "side": "opening" if node.get("form") == "prefix" else "normal"}]
        return [ord(text)]
    if tag == "mspace":
        width = node.get("width", "")
        return [{"space": round(float(width[:-2]), 2)}] if width.endswith("em") else []
    if tag == "mfrac":
        kind = "stack" if node.get("linethickness") == "0" else "frac"
        return [{kind: _items(node[0]), "below": _items(node[1])}]
    if node.get("accentunder"):
        return [{"underline": _items(node[0])}]
    if node.get("accent"):
        mark = ACCENTS.get(node[1].text or "", node[1].text)
        is_rule = mark == "\u0304" and node[1].get("stretchy") == "true"
        return [{"overline": _items(node[0])} if is_rule else {"accent": _items(node[0]), "mark": mark}]
    if tag in _SCRIPTS:
        base, *scripts = map(_items, node)
        is_limit = tag in ("munder", "mover", "munderover") and node[0].text not in ("∑", "∏")
        return [{"limits" if is_limit else "attach": base, **dict(zip(_SCRIPTS[tag], scripts, strict=True))}]
    if tag in ("msqrt", "mroot"):
        return [{"sqrt": _row(node)} if tag == "msqrt" else {"root": _items(node[0]), "n": _items(node[1])}]
    if tag == "mtable":
        left = "text-align: left" in node[0][0].get("style", "")
        return [{"table": [[_row(cell) for cell in row] for row in node], "left": left}]
    if tag in ("menclose", "mphantom"):
        return [{"boxed" if tag == "menclose" else "hidden": _row(node)}]
    if tag == "mrow" and len(node) > 1 and _is_fence(node[0], _OPENING) and _is_fence(node[-1], _CLOSING):
        return [{"lr": _row(node)}]
    if tag == "mrow" and not len(node):
        return [{"nothing": True}]
    if node.get("displaystyle") == "true":
        return [{"display": _row(node)}]
    return _row(node)


def _line(line: MathsLine) -> dict[str, Any]:
    return {"tree": _row(elements(line.latex)), "alt": plain(line.latex), "wide": line.scale < 1}


def _maths(latex: str, limit: float) -> list[dict[str, Any]]:
    return list(map(_line, lines(latex, limit)))


def _equation(latex: str) -> dict[str, Any]:
    """`lines` is the whole equation, for a template that centres it."""
    left, right = aligned(latex)
    return {
        "lines": _maths(latex, LINE),
        "left": left and _line(MathsLine(left)),
        "right": list(map(_line, right)),
    }


def _code(text: str) -> str:
    return breakable(text, _BREAK, longest=60)


def _data(value: Any) -> Any:
    """Any block as plain data: its fields, and under `kind` the name of the function that sets it."""
    if isinstance(value, (tuple, list)):
        return list(map(_data, value))
    return _recurring(value) if isinstance(value, _RECURRING) else _converted(value)


def _converted(value: Any) -> Any:
    if isinstance(value, str):
        return breakable(one_line(value), _BREAK)
    if not isinstance(value, Struct):
        return value
    fields: dict[str, Any]
    match value:
        case Math(latex):
            if number := bare_number(latex):
                return breakable(number.replace("-", "−\u2060"), _BREAK)
            fields = {"lines": _maths(latex, INLINE)}
        case Equation(latex):
            fields = _equation(latex)
        case Table(caption, row_headers=row_headers):
            fields = {"caption": _data(caption), "row_headers": row_headers, "panels": _data(panels(value))}
        case AnswerGrid():
            fields = {"panels": _data(grid_panels(value))}
        case Link(text, topic):
            fields = {"text": _data(text), "topic": topic, "url": value.url}
        case Picture(figure):
            fields = {"svg": drawing(figure), "width": size(figure)[0], "height": size(figure)[1]}
            fields |= {"alt": one_line(figure.alt), "caption": _data(figure.caption)}
        case Listing(code, language):
            fields = {"code": _code("\n".join(code_lines(code))), "language": language}
        case Replay():
            shown = ((_data(e), [(n, _code(c), now) for n, c, now in near]) for e, near in moments(value))
            fields = {"moments": list(shown)}
        case _:
            fields = {name: _data(getattr(value, name)) for name in value.__struct_fields__}
    return {"kind": macro_name(type(value).__name__), **fields}


_recurring = lru_cache(maxsize=8192)(_converted)


def write(document: Document, templates: Path | None, side: SideFiles | None) -> bytes:
    """A document as a tagged PDF."""
    return typeset(json.encode(_data(document)).decode("utf-8"), overrides(templates))
