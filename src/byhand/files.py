"""Writing files and folders so that a failure or an interruption loses nothing."""

import hashlib
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from byhand.errors import ByhandError, InputError, excerpt

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_OPEN_STREAM = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+")
_STEM_BYTES = 100


def write_file(path: str | Path, data: str | bytes) -> None:
    """Write a whole file, or leave the old one as it was. Text is saved as UTF-8."""
    with writing(path) as stream:
        stream.write(data.encode("utf-8") if isinstance(data, str) else data)


def create_file(path: Path, text: str) -> None:
    """Write a file that must not exist yet."""
    with _explained(path):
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
    with _explained(path):
        if _OPEN_STREAM.fullmatch(path.as_posix()) or (path.exists() and not path.is_file()):
            # A device or pipe cannot be replaced, and appending respects a shell's `>>`.
            with path.open("ab") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise ByhandError(f"Cannot write {path}: it is read-only.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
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


def write_folder(
    folder: str | Path,
    files: Iterable[tuple[str, bytes]],
    *,
    manifest: str,
    keep: Collection[str] = (),
    known: Collection[str] = (),
) -> None:
    """Replace the last build in `folder` with `files`, wholly or not at all.

    Names are relative, with `/`. The hidden file `manifest` records what was written. A file that the user
    made or changed is never removed or replaced: if it is in the way the build is refused, unless `keep`
    names it, and then it stays as it is. Files that the caller has read and `known` to be byhand's are
    replaced whatever the manifest says.
    """
    folder = Path(folder)
    with _explained(folder):
        before = _read_manifest(folder, manifest) | {name: _digest(folder / name) for name in known}
        was_there = folder.exists()
        staging = _draft_in(folder)
        try:
            (staging / "old").mkdir(parents=True)
            after = _stage(staging / "new", files, folder, manifest)
            _move_into_place(folder, staging, before, after, manifest, keep)
            shutil.rmtree(staging / "old", ignore_errors=True)
        finally:
            shutil.rmtree(staging / "new", ignore_errors=True)
            # These go only if empty, so old files survive even a failure to put them back.
            for empty in (staging / "old", staging, *([] if was_there else [folder])):
                with suppress(OSError):
                    empty.rmdir()


def edited(folder: str | Path, name: str, *, manifest: str) -> bool:
    """Whether the file `name` exists and holds anything other than what the last build wrote."""
    path = Path(folder, name)
    with _explained(path, "read"):
        written = _read_manifest(Path(folder), manifest).get(name)
        return os.path.lexists(path) and not _holds(path, written)


def _stage(new: Path, files: Iterable[tuple[str, bytes]], folder: Path, manifest: str) -> dict[str, str]:
    """Write the files and their manifest under `new`, and return their hashes."""
    hashes: dict[str, str] = {}
    taken = {manifest.casefold()}
    new.mkdir()
    for name, data in files:
        if not _is_inside(folder, name):
            raise InputError(f"Cannot write {excerpt(name, 80)}: it would lie outside {folder}.")
        folded = unicodedata.normalize("NFC", name).casefold()
        if folded in taken:
            raise InputError(f"Two files would both be named {excerpt(name, 80)}, letter case aside.")
        taken.add(folded)
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).write_bytes(data)
        hashes[name] = hashlib.sha256(data).hexdigest()
    (new / manifest).parent.mkdir(parents=True, exist_ok=True)
    (new / manifest).write_bytes(json.dumps(hashes, indent=0, sort_keys=True).encode("utf-8"))
    return hashes


def _move_into_place(
    folder: Path,
    staging: Path,
    before: dict[str, str],
    after: dict[str, str],
    manifest: str,
    keep: Collection[str],
) -> None:
    """Move the old files aside and the new ones in, undoing every move if one cannot be made."""
    moves: list[tuple[Path, Path]] = []

    def move(source: Path, target: Path) -> None:
        # Noted first, as an interruption can come just after the rename.
        moves.append((source, target))
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)

    def set_aside(path: Path) -> None:
        move(path, staging / "old" / str(len(moves)))

    try:
        for name, digest in before.items():
            if after.get(name) != digest and _holds(folder / name, digest):
                set_aside(folder / name)
        for name, digest in after.items():
            if not os.path.lexists(folder / name):
                move(staging / "new" / name, folder / name)
            elif name not in keep and not _holds(folder / name, digest):
                cause = "was changed after byhand wrote it" if name in before else "was not written by byhand"
                raise InputError(
                    f"{folder / name} {cause}, so nothing was replaced. Move it, or choose another folder."
                )
        if (folder / manifest).exists():
            set_aside(folder / manifest)
        move(staging / "new" / manifest, folder / manifest)
    except BaseException:
        for source, target in reversed(moves):
            if not source.exists():
                target.replace(source)
        _prune(folder, after.keys() - before.keys())
        raise
    _prune(folder, before.keys() - after.keys())


def _prune(folder: Path, names: Iterable[str]) -> None:
    """Remove the subfolders that the going of these files has left empty."""
    for parent in sorted({parent for name in names for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _read_manifest(folder: Path, manifest: str) -> dict[str, str]:
    path = folder / manifest
    if not path.exists():
        return {}
    with suppress(ValueError, RecursionError):
        hashes = json.loads(path.read_bytes())
        if isinstance(hashes, dict) and all(_is_inside(folder, name) for name in hashes):
            return hashes
    raise InputError(
        f"{path}, the list of files that byhand wrote, is damaged or names a file outside its folder. "
        "Choose another folder, or move this one away."
    )


def _is_inside(folder: Path, name: str) -> bool:
    """Whether `name` stays in `folder` on every system, also where a subfolder is a link."""
    if {"", ".", ".."} & set(name.split("/")) or "\\" in name or "\0" in name or PureWindowsPath(name).drive:
        return False
    return Path(os.path.realpath((folder / name).parent)).is_relative_to(os.path.realpath(folder))


def _holds(path: Path, digest: str | None) -> bool:
    return not path.is_symlink() and path.is_file() and _digest(path) == digest


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _draft_in(folder: Path) -> Path:
    return folder / f".byhand-{os.urandom(6).hex()}.tmp"


@contextmanager
def _explained(path: Path, verb: str = "write") -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has all that it wants, as with `| head`; the command ends quietly.
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder is needed" if in_the_way else error.strerror or str(error)
        raise ByhandError(f"Cannot {verb} {path}: {cause[:1].lower()}{cause[1:]}.") from error
