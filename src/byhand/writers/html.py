"""One self-contained HTML page, with MathML and the font that it needs."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from markupsafe import Markup

from byhand.documents.blocks import Document
from byhand.maths.latex import mathml
from byhand.writers.pictures import SideFiles, data_uri, size
from byhand.writers.tables import least_width, shrinkage
from byhand.writers.templating import BUILT_IN, Dialect
from byhand.writers.wrapping import aligned, lines, runs

MATHS_FONT = BUILT_IN / "html" / "fonts" / "stix-two-math.woff2"
MATHS_FONT_LICENCE = MATHS_FONT.with_name("OFL.txt")


@cache
def _font_files() -> dict[str, bytes]:
    return {f"fonts/{path.name}": path.read_bytes() for path in (MATHS_FONT, MATHS_FONT_LICENCE)}


def _font_uri() -> str:
    return "data:font/woff2;base64," + b64encode(MATHS_FONT.read_bytes()).decode("ascii")


DIALECT = Dialect(
    "html",
    {
        "mathml": lambda latex, display=False: Markup(mathml(latex, display=display)),
        "code_point": ord,
        "lines": lines,
        "aligned": aligned,
        "runs": runs,
        "least_width": least_width,
        "shrinkage": shrinkage,
        "size": size,
    },
    {"image": data_uri, "link": None, "maths": None},
    separator=Markup("\n"),
    autoescape=True,
)


def write(document: Document, templates: Path | None, side: SideFiles | None) -> str:
    """A document as a web page."""
    macros = DIALECT.macros(templates)
    body = macros.blocks(document.blocks)
    if side and side.links_font and "<math" in body:
        side.files.update(_font_files())
        return macros.page(document, body=body, maths_font=f"fonts/{MATHS_FONT.name}")
    return macros.page(document, body=body, maths_font=_font_uri() if "<math" in body else None)
