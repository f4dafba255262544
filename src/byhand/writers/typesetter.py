"""Runs Typst: with which fonts, on which files, and what its errors mean."""

import re
import shutil
import threading
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst

from byhand.errors import InputError
from byhand.writers.templating import BUILT_IN, Overrides

_FOLDER = BUILT_IN / "pdf"
_UNUSUAL = re.compile("[^\x00-\u017fΑ-ΡΣ-ωА-я–—‘’“”•…′←-↓−∂∏∑√∞∣≈≠≤≥⊙⊤⋅⌊⌋ˆ\u2060\u0302\u0304\u200b\ufeff]")
# Typst's own fonts hold these letters, but cannot join them.
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_DEVANAGARI_FONTS = re.compile("Devanagari|Nirmala|Mangal")
_ONE_AT_A_TIME = threading.Lock()


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


@lru_cache(maxsize=8)
def _compiler(root: Path, system: bool) -> typst.Compiler:
    return typst.Compiler(root=root, font_paths=_fonts(system))


def _compile(root: Path, source: str | bytes, system: bool, inputs: dict[str, str], **options: Any) -> bytes:
    main: Any = root / source if isinstance(source, str) else source
    with _ONE_AT_A_TIME:
        content = _compiler(root, system).compile(main, sys_inputs=inputs, timestamp=0, **options)
    assert isinstance(content, bytes)
    return content


def _uncovered(characters: str, system: bool) -> str:
    """Text that the fonts lack. Typst reports it only under PDF/UA, and otherwise draws empty boxes."""
    try:
        _compile(_FOLDER, "glyphs.typ", system, {"text": " ".join(characters)}, pdf_standards=["ua-1"])
    except typst.TypstError as error:
        named = (c for c in characters if c in error.message or f"{{{ord(c):x}}}" in error.message)
        return next(named, characters[0])
    return ""


@lru_cache(maxsize=256)
def _choose_fonts(characters: str) -> tuple[bool, str]:
    """Whether the system's fonts are needed, and which to put first for Devanagari."""
    family = ""
    if joined := _DEVANAGARI.search(characters):
        family = max(filter(_DEVANAGARI_FONTS.search, _fonts(True).families()), default="")
    elif not characters or not _uncovered(characters, system=False):
        return False, ""
    if missing := joined[0] if joined and not family else _uncovered(characters, system=True):
        raise InputError(
            f"No installed font has the character {missing!r} (U+{ord(missing):04X}). Install one that does, "
            "such as the Noto font for its script, or use --format html."
        )
    return True, family


def _fonts_for(text: str) -> tuple[bool, str]:
    return _choose_fonts("".join(sorted(set(_UNUSUAL.findall(text)))))


@lru_cache(maxsize=4)
def _merged(changed: Overrides) -> TemporaryDirectory[str]:
    """A root of Typst's own, with a user's files over the built-in ones."""
    folder = TemporaryDirectory(prefix="byhand-")
    root = Path(folder.name)
    for source in _FOLDER.glob("*.typ"):
        shutil.copyfile(source, root / source.name)
    shutil.copyfile(_FOLDER / "blocks.typ", root / "byhand-blocks.typ")
    for name, path, _ in changed:
        target = root / name.removeprefix("pdf/")
        target.parent.mkdir(parents=True, exist_ok=True)
        # Blocks that the user's file leaves out keep their usual look.
        inherited = b'#import "byhand-blocks.typ": *;' if name == "pdf/blocks.typ" else b""
        target.write_bytes(inherited + path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    return folder


def typeset(data: str, changed: Overrides) -> bytes:
    """A document, given as JSON, as a PDF."""
    system, family = _fonts_for(data)
    inputs = {"devanagari": family}
    # One string literal, whose only escapes are these two. In `inputs`, it would empty Typst's caches.
    literal = data.replace("\\", "\\\\").replace('"', '\\"')
    source = f'#import "main.typ": main\n#main(json(bytes("{literal}")))'.encode()
    changed = tuple(entry for entry in changed if entry[0].startswith("pdf/"))
    if not changed:
        return _compile(_FOLDER, source, system, inputs)
    try:
        return _compile(Path(_merged(changed).name), source, True, inputs)
    except typst.TypstError as error:
        place = re.search(r"([\w-]+\.typ):(\d+)", error.diagnostic)
        where = f"The template pdf/{place[1]}, line {place[2]}," if place else "A template for pdf"
        raise InputError(f"{where} is broken: {error.message}") from None


@lru_cache(maxsize=64)
def convert(svg: str, kind: Literal["pdf", "png"]) -> bytes:
    """An SVG picture as PDF, in a version that pdflatex reads, or as PNG."""
    options = {"pdf_standards": ["1.5"], "pdf_tags": False} if kind == "pdf" else {"ppi": 240}
    return _compile(_FOLDER, "picture.typ", _fonts_for(svg)[0], {"svg": svg}, format=kind, **options)
