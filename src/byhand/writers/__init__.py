"""Writers turn a neutral document into a file. Each is imported, with its library, only when it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from byhand.errors import InputError, excerpt, unknown

if TYPE_CHECKING:
    from byhand.documents.blocks import Block, Document
    from byhand.figures.kinds import Figure

_MODULES = {"text": "text", "md": "markdown", "tex": "tex", "html": "html", "pdf": "pdf", "docx": "word"}
FORMATS = tuple(_MODULES)
_OTHER_NAMES = {"txt": "text", "markdown": "md", "latex": "tex", "htm": "html", "word": "docx"}


def format_for(format: str | None, output: Path | None, *, also: Iterable[str] = ()) -> str:
    """The format asked for, else that of `output`'s extension, else `text`.

    `also` names formats that the caller writes itself, such as `json`.
    """
    known = (*FORMATS, *also)
    typed = format or (output.suffix if output else "") or "text"
    name = typed.strip().lower().removeprefix(".")
    name = _OTHER_NAMES.get(name, name)
    if name in known:
        return name
    if format or not output:
        raise unknown("format", typed, known)
    raise InputError(
        f"No format has the extension {excerpt(typed)}. Change it, or give --format: {', '.join(known)}."
    )


def extension(format: str) -> str:
    """How the name of a file in this format ends."""
    return "txt" if format == "text" else format


def _writer(format: str) -> Any:
    return import_module(f"{__name__}.{_MODULES[format_for(format, None)]}")


def render(document: Document, format: str, *, templates: Path | None = None) -> str | bytes:
    """A document as one self-contained file: bytes for `pdf` and `docx`, otherwise text."""
    content: str | bytes = _writer(format).write(document, templates, None)
    return content


def files(document: Document, format: str, name: str, *, templates: Path | None = None) -> dict[str, bytes]:
    """The main file, called `name`, and the figures that it refers to, by paths relative to its folder."""
    from byhand.writers.pictures import SideFiles

    side = SideFiles(name)
    content = _writer(format).write(document, templates, side)
    return {name: content.encode("utf-8") if isinstance(content, str) else content, **side.files}


def file_set(
    documents: Iterable[tuple[str, Document]], format: str, *, templates: Path | None = None
) -> Iterator[tuple[str, bytes]]:
    """Many documents, each at its path, with their figures. The web pages of one folder share a font file."""
    from byhand.writers.pictures import SideFiles

    written: set[str] = set()
    for path, document in documents:
        folder, slash, name = path.rpartition("/")
        side = SideFiles(name, links_font=True)
        content = _writer(format).write(document, templates, side)
        yield path, content.encode("utf-8") if isinstance(content, str) else content
        for name, data in side.files.items():
            if (beside := folder + slash + name) not in written:
                written.add(beside)
                yield beside, data


def block_writer(
    format: str,
    *,
    templates: Path | None = None,
    image: Callable[[Figure], str] | None = None,
    link: Callable[[str], str | None] | None = None,
    maths: Callable[[str, bool], str] | None = None,
) -> Callable[[Iterable[Block]], str]:
    """What writes blocks without the page shell, as `text`, `md`, `tex` or `html`. Reuse it: it has a cache.

    `image` gives the address of a figure. In HTML, `link` gives the address of a topic, and
    `maths(latex, display)` gives markup to stand in place of MathML.
    """
    dialect = getattr(_writer(format), "DIALECT", None)
    if dialect is None:
        raise InputError(f"{format} is written as a whole document. Use text, md, tex or html for a part.")
    hooks = {"image": image, "link": link, "maths": maths}
    macros = dialect.macros(templates, **{name: hook for name, hook in hooks.items() if hook})
    write: Callable[[Iterable[Block]], str] = macros.blocks
    return write
