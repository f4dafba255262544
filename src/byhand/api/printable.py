"""A document that a caller can render, save, print or display in Jupyter."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from byhand import writers
from byhand.documents.blocks import Document
from byhand.documents.data import encode
from byhand.errors import InputError
from byhand.files import write_file


class Printable:
    """Formats are `text`, `md`, `tex`, `html`, `pdf`, `docx` and `json`."""

    def __init__(self, build: Callable[[], Document], data: Callable[[], object]) -> None:
        self._build = build
        self._data = data

    @cached_property
    def _document(self) -> Document:
        return self._build()

    def render(self, format: str = "text", *, templates: str | Path | None = None) -> str | bytes:
        """The document as one self-contained file: bytes for `pdf` and `docx`, otherwise text."""
        format = writers.format_for(format, None, also=["json"])
        if format == "json":
            return encode(self._data()).decode() + "\n"
        return writers.render(self._document, format, templates=Path(templates) if templates else None)

    def save(
        self, path: str | Path, format: str | None = None, *, templates: str | Path | None = None
    ) -> Path:
        """Write the document in the format that the extension names. Its figures go beside it."""
        path = Path(path)
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file, such as {path / 'example.pdf'}.")
        format = writers.format_for(format, path, also=["json"])
        if format == "json":
            write_file(path, self.render(format))
            return path
        files = writers.files(
            self._document, format, path.name, templates=Path(templates) if templates else None
        )
        for name, content in reversed(files.items()):  # the main file last, once all that it needs is there
            write_file(path.parent / name, content)
        return path

    def __str__(self) -> str:
        return str(self.render())

    def _repr_markdown_(self) -> str:
        return str(self.render("md"))
