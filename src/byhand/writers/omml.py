"""LaTeX as Word's native equations (OMML), by one call of pandoc."""

import json
import re
import subprocess
from collections.abc import Sequence
from html import escape
from io import BytesIO
from zipfile import ZipFile

from byhand.errors import InputError, excerpt
from byhand.maths.latex import DECIMAL_COMMA, literal, plain, respell
from byhand.writers.wrapping import Group, parse, source

_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_PAIRS |= {rf"\l{name}": rf"\r{name}" for name in ("floor", "ceil", "angle", "vert", "Vert")}
_AS_TEXT = {token: plain(token) for pair in _PAIRS.items() for token in pair}
_AS_TEXT |= {"|": "|", r"\vert": "|", r"\|": "‖", r"\mid": " | ", "*": "*", r"\ast": "*"}
_AS_TEXT |= {r"\quad": "\u2003", r"\qquad": "\u2003\u2003"}


def _for_libreoffice(items: list[str | Group]) -> list[str | Group]:
    """LibreOffice shows an error mark for a bare bracket, and for an operator with nothing on one side."""
    done: list[str | Group] = []
    opened: list[int] = []
    for index, item in enumerate(items):
        if isinstance(item, Group):
            is_blank = item == ("{", [], "}")
            done.append("\\text{\u200b}" if is_blank else item._replace(inside=_for_libreoffice(item.inside)))
        elif opened and _PAIRS[str(done[opened[-1]]).strip()] == item.strip():
            start = opened.pop()
            done[start:] = [Group(rf"\left{done[start]}", done[start + 1 :], rf"\right{item}")]
        elif index and items[index - 1] == r"\sqrt" and item == "[":
            end = items.index("]", index) + 1
            return [*_bare_as_text(done), *items[index:end], *_for_libreoffice(items[end:])]
        else:
            opened += [len(done)] * (item.strip() in _PAIRS)
            done.append(item)
    return _bare_as_text(done)


def _bare_as_text(items: list[str | Group]) -> list[str | Group]:
    return [
        literal(_AS_TEXT[item.strip()]) if isinstance(item, str) and item.strip() in _AS_TEXT else item
        for item in items
    ]


def _pandoc(*arguments: str, given: str) -> bytes:
    try:
        import pypandoc

        program = pypandoc.get_pandoc_path()
    except (ImportError, OSError):
        raise InputError(
            'Word needs the extra `word`. In your clone of byhand, run: pip install ".[word]"'
        ) from None
    command = [program, *arguments]
    return subprocess.run(command, input=given.encode("utf-8"), capture_output=True, check=True).stdout


def equations(formulas: Sequence[str]) -> list[str]:
    """An `m:oMath` element for each formula."""
    held: list[str] = []

    def hold(text: str) -> str:
        # LibreOffice loses a whole equation to a straight double quote, or to a backslash that ends a text.
        held.append(escape(text.replace('"', "ʺ") + "\u200b" * text.endswith("\\"), quote=False))
        return f"\\text{{\ue000{len(held) - 1}\ue001}}"

    # pandoc would curl quotes in text, join hyphens, and split a number at its decimal comma.
    whole = (DECIMAL_COMMA.sub(r"{\\text{\1,\2}}", latex) for latex in formulas)
    spelt = (respell(source(_for_libreoffice(parse(latex))), hold) for latex in whole)
    maths = ({"t": "Math", "c": [{"t": "DisplayMath"}, latex]} for latex in spelt)
    tree = {"pandoc-api-version": [1, 23], "meta": {}, "blocks": [{"t": "Para", "c": [m]} for m in maths]}
    package = _pandoc("--from=json", "--to=docx", "--output=-", given=json.dumps(tree))
    xml = ZipFile(BytesIO(package)).read("word/document.xml").decode("utf-8")
    xml = xml.replace("<m:t>\ue000", '<m:t xml:space="preserve">\ue000')
    converted = []
    for latex, paragraph in zip(formulas, re.findall("<w:p>.*?</w:p>", xml, re.DOTALL), strict=True):
        found = re.search("<m:oMath>.*</m:oMath>|<m:oMath ?/>", paragraph, re.DOTALL)
        if not found:
            raise InputError(f"pandoc cannot turn the maths {excerpt(latex, 80)} into a Word equation.")
        converted.append(re.sub("\ue000([0-9]+)\ue001", lambda match: held[int(match[1])], found[0]))
    return converted
