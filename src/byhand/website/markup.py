"""The site's HTML: blocks, coloured code, and the page templates."""

import keyword
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from markupsafe import Markup, escape
from msgspec import json

from byhand.documents.blocks import Block, Paragraph
from byhand.figures.kinds import Figure
from byhand.prose import Prose
from byhand.questions.accepted import Rounding
from byhand.writers import block_writer
from byhand.writers.templating import Dialect, code_lines

Write: TypeAlias = Callable[[Iterable[Block]], Markup]

_TOKEN = re.compile(rf"""(#.*)|('(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*")|\b({"|".join(keyword.kwlist)})\b""")
_CLASSES = (None, "comment", "string", "keyword")


def writer(
    templates: Path | None, image: Callable[[Figure], str], link: Callable[[str], str | None]
) -> Write:
    """What writes blocks for the site."""
    write = block_writer("html", templates=templates, image=image, link=link)
    return lambda blocks: Markup(write(blocks))


def inline(write: Write, text: Prose) -> Markup:
    """Prose that stands inside a line."""
    return Markup(re.sub(r"^<p\b[^>]*>|</p>$", "", write([Paragraph(text)])))


def _coloured(line: str) -> Markup:
    pieces = (
        (_CLASSES[place % len(_CLASSES)], text) for place, text in enumerate(_TOKEN.split(line)) if text
    )
    return Markup(
        "".join(f'<span class="{kind}">{escape(t)}</span>' if kind else escape(t) for kind, t in pieces)
    )


def _as_json(value: object) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return Markup(json.encode(value).decode().replace("</", "<\\/").replace("<!", "\\u003c!"))


DIALECT = Dialect(
    "site",
    {
        "python_lines": lambda code: map(_coloured, code_lines(code)),
        "as_json": _as_json,
        "rounding": lambda style: Rounding(style.places).instruction(style),
    },
    separator=Markup("\n"),
    autoescape=True,
)
