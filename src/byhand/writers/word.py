"""Word. The macros write its XML, and pandoc makes the equations."""

import re
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from byhand.documents.blocks import Document
from byhand.figures.kinds import Figure
from byhand.files import zipped
from byhand.maths.latex import bare_number
from byhand.writers.omml import equations
from byhand.writers.pictures import SideFiles, content, size
from byhand.writers.tables import panels
from byhand.writers.templating import Dialect
from byhand.writers.wrapping import aligned, lines

_PARTS = {
    "[Content_Types].xml": "package/types.xml",
    "_rels/.rels": "package/parts.xml",
    "docProps/core.xml": "package/properties.xml",
    "word/_rels/document.xml.rels": "package/links.xml",
    "word/settings.xml": "package/settings.xml",
    "word/numbering.xml": "package/numbering.xml",
    "word/styles.xml": "styles.xml",
    "word/footer.xml": "footer.xml",
    "word/document.xml": "page.j2",
}


def _kept_with_next(paragraphs: str) -> Markup:
    return Markup(re.sub(r"(<w:pStyle [^>]*/>)(?!<w:keepNext/>)", r"\1<w:keepNext/>", str(paragraphs)))


def _target(address: str) -> str:
    """A file's address as Word writes one: only ASCII is escaped."""
    return "".join(char if not char.isascii() and char.isprintable() else quote(char) for char in address)


_DIALECT = Dialect(
    "docx",
    {
        "aligned": aligned,
        "bare_number": bare_number,
        "kept_with_next": _kept_with_next,
        "lines": lines,
        "panels": panels,
        "size": size,
    },
    separator=Markup("\n"),
    autoescape=True,
)


def write(document: Document, templates: Path | None, side: SideFiles | None) -> bytes:
    """A document as a .docx file."""
    formulas: dict[str, int] = {}
    figures: dict[Figure, int] = {}
    links: dict[str, int] = {}
    macros = _DIALECT.macros(
        templates,
        maths=lambda latex: Markup(f"<maths n='{formulas.setdefault(latex, len(formulas))}'/>"),
        image=lambda figure: figures.setdefault(figure, len(figures) + 1),
        link=lambda address: links.setdefault(_target(address), len(links) + 1),
    )
    body = macros.blocks(document.blocks)
    texts = {
        part: macros.page(document, name, body=body, images=len(figures), links=links)
        for part, name in _PARTS.items()
    }
    native = equations(list(formulas)) if formulas else []
    parts = {
        part: re.sub("<maths n='([0-9]+)'/>", lambda match: native[int(match[1])], text).encode("utf-8")
        for part, text in texts.items()
    }
    for figure, number in figures.items():
        parts[f"word/media/figure{number}.png"] = content(figure, "png")
    return zipped(parts)
