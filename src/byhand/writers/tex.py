"""LaTeX that pdflatex compiles with the standard packages, and that lualatex sets in any script."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from byhand.documents.blocks import Document
from byhand.maths.latex import ESCAPES, one_line, respell
from byhand.writers.pictures import SideFiles, size
from byhand.writers.tables import PADDING, panels
from byhand.writers.templating import Dialect
from byhand.writers.wrapping import INLINE, LINE, MathsLine, aligned, breakable, lines

_BREAK = "\u200b"
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGNS = "le ge approx ne infty sum prod partial surd in odot cdot mid top lfloor rfloor lceil rceil Vert"
_SYMBOLS = dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True))
_SYMBOLS |= dict(zip("≤≥≈≠∞∑∏∂√∈⊙⋅∣⊤⌊⌋⌈⌉‖", _SIGNS.split(), strict=True))
_SPELLINGS = (
    ESCAPES
    | {character: rf"\ensuremath{{\{name}}}" for character, name in _SYMBOLS.items()}
    | {character: rf"\textsubscript{{{digit}}}" for digit, character in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {character: rf"\textsuperscript{{{digit}}}" for digit, character in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {"−": r"\ensuremath{-}", "′": r"\ensuremath{'}", "ᵀ": r"\textsuperscript{T}", _BREAK: r"\allowbreak{}"}
    | {"'": r"\textquotesingle{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"}
    # TeX joins some of these into other signs, and reads the rest as options of the command before them.
    | {character: f"{{{character}}}" for character in "<>[]*"}
    | {"-": "-{}", ",": ",{}", " ": "\\ "}
)
_SPECIAL = re.compile(
    "(?P<mark>[a-zA-Z][\u0302\u0304])|(?P<foreign>{foreign}(?:[ \u200c\u200d]?{foreign})*)"
    "|-(?=-|$)|,(?=,|$)|(?<= ) |[{spelt}]".format(
        foreign=f"(?:[^ -ſȘ-ț–—‘’“”„…•€←-↓{''.join(c for c in _SPELLINGS if not c.isascii())}]|[ĦħĸĿŀŉŦŧſ])",
        spelt=re.escape("".join(c for c in _SPELLINGS if c not in "-, ")),
    )
)


def _font(character: str) -> tuple[str, str]:
    """The font, and its options, in which lualatex looks for a character."""
    script = unicodedata.name(character, "").partition(" ")[0].title()
    if unicodedata.east_asian_width(character) in "WFH" and unicodedata.category(character) != "So":
        return "Noto Sans CJK SC", ""
    if script in ("Latin", "Greek", "Cyrillic", "Combining", "Modifier"):
        return "Noto Serif", ""
    if unicodedata.category(character)[0] not in "LM" or script == "Mathematical":
        return "DejaVu Sans", ""
    return f"Noto Sans {script}", f"Script={script}"


def _foreign(text: str) -> str:
    """Letters that pdflatex lacks, with their code points for it to print in their place."""
    fonts = [_font(text[0])]
    for character in text[1:]:
        fonts.append(fonts[-1] if character in " \u200c\u200d" else _font(character))
    runs = []
    for (family, options), pairs in groupby(zip(fonts, text, strict=True), lambda pair: pair[0]):
        run = "".join(character for _, character in pairs)
        codes = " ".join(f"U+{ord(character):04X}" for character in run)
        shown = rf"\rtl {run}" if unicodedata.bidirectional(run[0]) in ("R", "AL") else run
        runs.append(rf"\foreign{{{family}}}{{{options}}}{{{shown}}}{{{codes}}}")
    return "".join(runs)


def _spell(match: re.Match[str]) -> str:
    if match["mark"]:
        return ("\\^{" if match[0][1] == "\u0302" else "\\={") + match[0][0] + "}"
    return _foreign(match[0]) if match["foreign"] else _SPELLINGS[match[0]]


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    return _SPECIAL.sub(_spell, breakable(unicodedata.normalize("NFC", one_line(text)), _BREAK))


def _code(line: str) -> str:
    """A line of a listing, with its indentation."""
    return "\\ " * line.startswith(" ") + _text(line.removeprefix(" "))


def _spelt(line: MathsLine) -> tuple[str, bool]:
    latex = respell(line.latex, lambda text: rf"\text{{{_text(text)}}}")
    return latex, line.scale < 1 or r"\foreign{" in latex


def _maths(latex: str, inline: bool = False) -> list[tuple[str, bool]]:
    """The lines of an equation, each with whether it must shrink."""
    return list(map(_spelt, lines(latex, INLINE if inline else LINE)))


def _aligned(latex: str) -> list[tuple[str, str]]:
    """The lines of an equation, as what stands left and right of the column of equals signs. There are none
    if a line must shrink.
    """
    left, right = aligned(latex)
    first, *rows = map(_spelt, (MathsLine(left), *right))
    if any(wide for _, wide in (first, *rows)):
        return []
    return [(first[0] * (number == 0), row) for number, (row, _) in enumerate(rows)]


DIALECT = Dialect(
    "tex",
    {"text": _text, "code": _code, "maths": _maths, "aligned": _aligned, "panels": panels, "size": size},
    {"image": None, "padding": PADDING},
    # Braces, % and # are LaTeX's own.
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
)


def write(document: Document, templates: Path | None, side: SideFiles | None) -> str:
    """A document as LaTeX source. With no side files, a figure's description stands in its place."""
    hooks = {"image": lambda figure: side.add(figure, "pdf")} if side else {}
    return DIALECT.macros(templates, **hooks).page(document)
