"""Markdown with `$` maths and pipe tables. Only what could really be markup is escaped."""

import re
from functools import lru_cache
from pathlib import Path

from byhand.documents.blocks import Document
from byhand.errors import InputError
from byhand.figures.kinds import Figure
from byhand.maths.latex import bare_number, one_line, portable
from byhand.prose import Code, Link, Math, Prose, Span, Strong
from byhand.writers.grids import squared
from byhand.writers.pictures import SideFiles, data_uri
from byhand.writers.templating import Dialect

_SUSPECT = re.compile(r"[\\`*$~_\]<&#]")
_INLINE = re.compile(r"[\\`*$~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[{])|<(?! )|&(?=#?\w+;)|(?<!\S)#(?=#* *$)")
_LINE_START = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=#+(?: |$)|[>\[]|\+(?: |$)|-[- ]|-$)")
_number = lru_cache(maxsize=16384)(bare_number)


def _escape(text: str) -> str:
    text = one_line(text)
    return _INLINE.sub(r"\\\g<0>", text) if _SUSPECT.search(text) else text


def _fence(code: str, least: int = 3) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _runs(spans: Prose) -> list[tuple[type, str]]:
    """Spans as (kind, text), with neighbours of one kind joined: their marks would run together."""
    runs: list[tuple[type, str]] = []
    for span in spans:
        if isinstance(span, str):
            pieces: list[tuple[type, str]] = [(str, span)]
        elif isinstance(span, Math):
            number = _number(span.latex)
            pieces = [(str, number) if number else (Math, span.latex.strip(" ") + " ")]
        elif isinstance(span, Strong):
            before, core, after = one_line(span.text).partition(one_line(span.text).strip() or "\n")
            pieces = [(str, before), (Strong, core), (str, after)] if core else [(str, before)]
        elif isinstance(span, Link) and span.address:
            pieces = [(Link, f"[{_alt(span.text)}]({span.url})")]
        else:
            pieces = [(str if isinstance(span, Link) else Code, span.text)]
        for kind, text in pieces:
            if runs and runs[-1][0] is kind:
                runs[-1] = (kind, runs[-1][1] + text)
            elif text:
                runs.append((kind, text))
    return runs


def _marked_up(kind: type, text: str, in_cell: bool) -> str:
    if kind is Math:
        latex = _maths(text[:-1])
        if in_cell:
            latex = latex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
        return f"${latex} {{}}$" if latex.endswith("\\") else f"${latex or '{}'}$"
    if kind is Code:
        code = one_line(text)
        pad = " " * bool(code.strip() and (code[0] in "` " or code[-1] in "` "))
        text = f"{_fence(code, 1)}{pad}{code}{pad}{_fence(code, 1)}"
    elif kind is not Link:
        text = f"**{_escape(text)}**" if kind is Strong else _escape(text)
    return text.replace("|", r"\|") if in_cell else text


def _clash(neighbour: str, kind: type, text: str) -> bool:
    """Whether a character would stop the `$`, `**` or link beside it from being read as one."""
    if kind is Link:
        return neighbour == "!"
    if kind is Math:
        return neighbour.isdecimal() or neighbour == "\\"
    return kind is Strong and not text.isalnum() and not (neighbour.isspace() or _is_mark(neighbour))


def _is_mark(character: str) -> bool:
    return character.isascii() and not character.isalnum()


def _mixed(spans: Prose, in_cell: bool) -> str:
    runs = _runs(spans)
    pieces = []
    for index, (kind, text) in enumerate(runs):
        head = tail = ""
        if kind is str:
            if index and _clash(text[0], runs[index - 1][0], runs[index - 1][1][-1]):
                head, text = f"&#{ord(text[0])};", text[1:]
            if text and index + 1 < len(runs) and _clash(text[-1], runs[index + 1][0], runs[index + 1][1][0]):
                text, tail = text[:-1], f"&#{ord(text[-1])};"
        pieces.append(head + _marked_up(kind, text, in_cell) + tail)
    return "".join(pieces)


def _inline(spans: Prose) -> str:
    """Prose for the middle of a line. Most is only text and numbers, which takes the short way."""
    text = ""
    for span in spans:
        if type(span) is str:
            text += span
        elif type(span) is Math and (number := _number(span.latex)):
            text += number
        else:
            return _mixed(spans, in_cell=False).strip(" ")
    return _escape(text).strip(" ")


def _prose(spans: Prose) -> str:
    """Prose that starts a line."""
    text = _inline(spans)
    start = _LINE_START.match(text)
    return f"{start[0]}\\{text[start.end() :]}" if start else text


def _bold(span: Span) -> Span:
    if isinstance(span, Math):
        number = _number(span.latex)
        return Strong(number) if number else Math(rf"\boldsymbol{{{span.latex}}}")
    if isinstance(span, Link) and span.address:
        return span
    return Strong(span if isinstance(span, str) else span.text)


def _cell(spans: Prose, bold: bool = False) -> str:
    return _mixed(tuple(map(_bold, spans)) if bold else spans, in_cell=True).strip(" ")


def _maths(latex: str) -> str:
    return portable(latex).replace("\n", " ")


def _alt(text: str) -> str:
    return re.sub(r"[\\`*$~_\[\]<&]", r"\\\g<0>", one_line(text))


DIALECT = Dialect(
    "md",
    {
        "prose": _prose,
        "inline": _inline,
        "bold": lambda text: _inline((Strong(text),)),
        "cell": _cell,
        "maths": _maths,
        "alt": _alt,
        "fence": _fence,
        "squared": squared,
    },
    {"image": data_uri},
)


def write(document: Document, templates: Path | None, side: SideFiles | None) -> str:
    """A document as Markdown."""

    def image(figure: Figure) -> str:
        if side:
            return side.add(figure, "svg")
        try:  # markdown-it, which many viewers use, refuses an address that holds SVG
            return data_uri(figure, "png")
        except InputError:  # no font here has the figure's letters, but the viewer's may
            return data_uri(figure)

    return DIALECT.macros(templates, image=image).page(document)
