"""Text from users' files, in whichever encoding they were saved."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from byhand.errors import InputError, excerpt

MOST_TEXT_BYTES = 2_000_000

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "cp932", "cp949"),
)


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A whole text file, with no byte-order mark and with every line ending as `\\n`."""
    with reading(path) as stream:
        data = stream.read(MOST_TEXT_BYTES + 1)
        if len(data) > MOST_TEXT_BYTES:
            raise InputError(f"{path} is larger than the limit of {MOST_TEXT_BYTES // 10**6} MB.")
        return decoded(io.BytesIO(data), encoding or detect_encoding(data, path)).read().lstrip("\ufeff")


def detect_encoding(data: bytes, path: str | Path) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError(f"{path} does not hold text. Save it again as UTF-8, or name its --encoding.")
    return found["encoding"]


def decoded(stream: BinaryIO, encoding: str) -> io.TextIOWrapper:
    try:
        return io.TextIOWrapper(stream, encoding)
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {excerpt(encoding)}. Try utf-8, utf-16 or cp1252.") from None


@contextmanager
def reading(path: str | Path) -> Iterator[BinaryIO]:
    """A user's file, open. Failing to read or decode it is an `InputError`."""
    try:
        with Path(path).open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except UnicodeError as error:
        raise InputError(
            f"Cannot read {path} as {getattr(error, 'encoding', 'text')}. "
            "Save it again as UTF-8, or name its --encoding."
        ) from None
