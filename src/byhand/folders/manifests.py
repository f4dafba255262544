"""A manifest lists the files of a build with their hashes, which tell byhand's files from the user's."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from byhand.errors import InputError


def read_manifest(folder: Path, manifest: str) -> dict[str, str]:
    """Each file's hash by its name. A folder that was never built has none."""
    path = folder / manifest
    if not path.exists():
        return {}
    with suppress(ValueError, RecursionError):
        hashes = json.loads(path.read_bytes())
        if isinstance(hashes, dict) and all(is_inside(folder, name) for name in hashes):
            return hashes
    raise InputError(
        f"{path}, the list of files that byhand wrote, is damaged or names a file outside its folder. "
        "Choose another folder, or move this one away."
    )


def is_inside(folder: Path, name: str) -> bool:
    """Whether `name` stays in `folder` on every system, also where a subfolder is a link."""
    if {"", ".", ".."} & set(name.split("/")) or "\\" in name or "\0" in name or PureWindowsPath(name).drive:
        return False
    return Path(os.path.realpath((folder / name).parent)).is_relative_to(os.path.realpath(folder))


def holds(path: Path, digest: str | None) -> bool:
    """Whether `path` is a plain file with this hash."""
    return not path.is_symlink() and path.is_file() and digest_of(path) == digest


def digest_of(path: Path) -> str:
    """A file's hash."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
