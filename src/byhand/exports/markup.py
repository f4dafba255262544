"""Blocks as HTML for another program's page: it has none of our styles, and finds maths in any text."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple

from byhand import writers
from byhand.documents.blocks import Block, Paragraph, Picture
from byhand.figures.kinds import Figure
from byhand.maths.latex import bare_number, mathml, plain, portable
from byhand.prose import Math, Prose, Span
from byhand.writers import pictures, wrapping

_LINE = 32.0  # ems; MathJax sets maths larger than the text, in a narrow column
_SURELY_FITS = 70  # characters of LaTeX; measuring an equation costs more than writing it

# No text holds control characters, so these can mark where our own maths starts and ends.
_START, _END = "\x02", "\x03"
# And where `GAP` stands in a block, for a writer to put an importer's own box.
GAP, GAP_MARK = Math(r"\square{}{}"), "\x01"
_UP_TO_A_DELIMITER = re.compile(r"((?:\x02[^\x03]*\x03|<[^>]*>|[^\\$<\x02]+)*+)([\\$]|\Z)")
_FOR_OUR_PAGES = re.compile(r' data-key="[^"]*"| style="--fit[^"]*"|</?mark>')
_EMPTY_HEADER = re.compile(r"<thead><tr>(?:<th [^>]*></th>)*</tr></thead>")
_BARE_SPAN = re.compile(r'<span class="maths[^>]*>(.*?)</span>')
_CLASS = re.compile(r' class="([a-z ]+)"')
_CELL = "border:1px solid #999;padding:2px 8px;"
_STYLES = {
    "equation": "overflow-x:auto;overflow-y:hidden",
    "table": "overflow-x:auto",
    "blank": "max-width:30em;border-bottom:1px dotted",
    "left": f"{_CELL}text-align:left",
    "right": f"{_CELL}text-align:right",
    "left marked": f"{_CELL}text-align:left;font-weight:bold;background:#fdf0c4;color:#000",
    "right marked": f"{_CELL}text-align:right;font-weight:bold;background:#fdf0c4;color:#000",
}


class Html(NamedTuple):
    """Markup, and the figures that it shows, as pairs of a file's name and its SVG."""

    text: str
    files: tuple[tuple[str, bytes], ...] = ()


def _lines(latex: str, display: bool) -> list[str]:
    broken = display and len(latex) > _SURELY_FITS
    return [line.latex for line in wrapping.lines(latex, _LINE, wrapping.LINE)] if broken else [latex]


def tex(latex: str, display: bool) -> str:
    """Maths for MathJax."""
    opening, closing = (r"\[", r"\]") if display else (r"\(", r"\)")
    lines = [opening + escape(portable(line)) + closing for line in _lines(latex, display)]
    return _START + "".join(lines) + _END


def math_element(latex: str, display: bool) -> str:
    """Maths as MathML."""
    return _START + "".join([mathml(line, display=display) for line in _lines(latex, display)]) + _END


def in_line(latex: str, display: bool) -> str:
    """Maths as plain text, which is the shortest."""
    return escape(plain(latex))


def without_cell_styles(html: str) -> str:
    """Shorter markup, whose tables have only the browser's own borders."""
    html = re.sub(f' scope="[a-z]+"| style="{_CELL}text-align:[a-z]+"', "", html)
    return html.replace("<table", '<table border="1" cellpadding="4"')


@lru_cache(maxsize=64)
def _file(figure: Figure) -> tuple[str, bytes]:
    """Named by its content, so that it never replaces another."""
    svg = pictures.content(figure, "svg")
    return f"byhand-{sha256(svg).hexdigest()[:16]}.svg", svg


def _as_text(latex: str) -> str | None:
    """A number alone needs no typesetting, which spares the reader's browser and Canvas's size limit."""
    number = bare_number(latex)
    return number and number.replace("-", "−")


def _compact(text: Prose) -> Prose:
    """The same prose in fewer spans, as a template takes its time over each."""
    spans: list[Span] = []
    for span in text:
        piece = (isinstance(span, Math) and _as_text(span.latex)) or span
        if spans and isinstance(piece, str) and isinstance(spans[-1], str):
            spans[-1] += piece
        else:
            spans.append(piece)
    return tuple(spans)


def _inert(html: str) -> str:
    """Each `\\` and `$` of the text in an element of its own, so that MathJax sees no delimiter."""
    pieces = [text + (mark and f"<span>{mark}</span>") for text, mark in _UP_TO_A_DELIMITER.findall(html)]
    return "".join(pieces).replace(_START, "").replace(_END, "")


def _styled(html: str) -> str:
    html = _FOR_OUR_PAGES.sub("", html)
    if "<thead" in html:
        html = _EMPTY_HEADER.sub("", html)
    if "<span" in html:
        html = _BARE_SPAN.sub(lambda span: span[1], html)
    html = _CLASS.sub(lambda m: f' style="{_STYLES[m[1]]}"' if m[1] in _STYLES else "", html)
    html = html.replace("<table", '<table style="border-collapse:collapse;margin:0.8em 0"')
    html = html.replace("<caption", '<caption style="caption-side:top;white-space:nowrap"')
    return html.replace("<img", '<img style="max-width:100%;height:auto"')


class Markup:
    """Writes blocks with `maths(latex, display)`, and with `folder` before the name of each figure."""

    def __init__(self, maths: Callable[[str, bool], str], folder: str, templates: Path | None) -> None:
        self._typeset = maths
        self._write = writers.block_writer(
            "html", templates=templates, image=lambda figure: folder + _file(figure)[0], maths=self._maths
        )
        self._block = lru_cache(maxsize=2048)(self._write_block)

    def _maths(self, latex: str, display: bool) -> str:
        if latex == GAP.latex:
            return GAP_MARK
        return (not display and _as_text(latex)) or self._typeset(latex, display)

    def _write_block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            block = Paragraph(_compact(block.text))
        html = str(self._write([block]))
        return _inert(_styled(html) if '"' in html else html)

    def blocks(self, blocks: Iterable[Block]) -> Html:
        """Blocks, one after another."""
        listed = list(blocks)
        files = dict([_file(block.figure) for block in listed if isinstance(block, Picture)])
        return Html("\n".join(map(self._block, listed)), tuple(files.items()))

    def prose(self, text: Prose) -> str:
        """Prose within a line."""
        return self._block(Paragraph(text)).removeprefix("<p>").removesuffix("</p>")
