"""Writing files so that a failure or an interruption loses nothing."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from byhand.errors import ByhandError, InputError

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_OPEN_STREAM = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+")
_STEM_BYTES = 100


def write_file(path: str | Path, data: str | bytes) -> None:
    """Write a whole file, or leave the old one as it was. Text is saved as UTF-8."""
    with writing(path) as stream:
        stream.write(data.encode("utf-8") if isinstance(data, str) else data)


def create_file(path: Path, text: str) -> None:
    """Write a file that must not exist yet."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)  # claims the name, in one step with the test for it
        except FileExistsError:
            raise InputError(f"{path} exists already, and is left as it is. Choose another name.") from None
    try:
        write_file(path, text)
    except BaseException:
        path.unlink()
        raise


@contextmanager
def writing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream whose bytes replace the file at `path` only if the block ends without an error."""
    path = Path(path)
    with explained(path):
        if _OPEN_STREAM.fullmatch(path.as_posix()) or (path.exists() and not path.is_file()):
            # A device or pipe cannot be replaced, and appending respects a shell's `>>`.
            with path.open("ab") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise ByhandError(f"Cannot write {path}: it is read-only.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".byhand-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    with suppress(OSError):  # Some file systems have no permissions.
                        shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip archive of files by name. Its entries have a fixed date, so the bytes repeat."""
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    package = BytesIO()
    with ZipFile(package, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return package.getvalue()


def safe_name(text: str) -> str:
    """A file-name stem of the letters, digits, `-` and `_` in `text`. Different texts may share a stem."""
    kept = (
        char if unicodedata.category(char)[0] in "LMN" or char == "_" else " "
        for char in unicodedata.normalize("NFC", text)
    )
    stem = "-".join("".join(kept).split())
    stem = stem.encode("utf-8")[:_STEM_BYTES].decode("utf-8", "ignore").rstrip("-")
    return f"{stem}_" if not stem or _WINDOWS_DEVICE.fullmatch(stem) else stem


@contextmanager
def explained(path: Path, verb: str = "write") -> Iterator[None]:
    """Report a system error as one of byhand's, which names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has all that it wants, as with `| head`; the command ends quietly.
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder is needed" if in_the_way else error.strerror or str(error)
        raise ByhandError(f"Cannot {verb} {path}: {cause[:1].lower()}{cause[1:]}.") from error
