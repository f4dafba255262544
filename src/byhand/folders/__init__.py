"""Writing a folder of files wholly or not at all, even if the process is killed."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from byhand.errors import InputError, excerpt
from byhand.files import explained
from byhand.folders.journal import NEW, Journal, settle, swap
from byhand.folders.lock import held, recover
from byhand.folders.manifests import digest_of, holds, is_inside, read_manifest

__all__ = ["edited", "held", "is_vacant", "recover", "write_folder"]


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
    replaced whatever the manifest says. A caller that reads the folder first does both inside `held`.
    """
    folder = Path(folder)

    def is_needed(name: str) -> bool:
        if not os.path.lexists(folder / name):
            return True
        if name in keep or holds(folder / name, after.get(name)):
            return False
        cause = "was changed after byhand wrote it" if name in before else "was not written by byhand"
        raise InputError(
            f"{folder / name} {cause}, so nothing was replaced. Move it, or choose another folder."
        )

    with held(folder), explained(folder):
        before = read_manifest(folder, manifest) | {name: digest_of(folder / name) for name in known}
        try:
            after = _stage(folder, files, manifest)
            stale = [
                n for n, digest in before.items() if after.get(n) != digest and holds(folder / n, digest)
            ]
            # The `known` files say what the others are, so they leave last and come first.
            outgoing = [manifest] * (folder / manifest).exists() + sorted(stale, key=lambda n: n in known)
            incoming = [*sorted(after, key=lambda name: name not in known), manifest]
            swap(folder, Journal(outgoing, incoming), is_needed)
        finally:
            settle(folder)


def edited(folder: str | Path, name: str, *, manifest: str) -> bool:
    """Whether the file `name` exists and holds anything other than what the last build wrote."""
    path = Path(folder, name)
    with explained(path, "read"):
        written = read_manifest(Path(folder), manifest).get(name)
        return os.path.lexists(path) and not holds(path, written)


def is_vacant(folder: Path) -> bool:
    """Whether `folder` is absent, or is empty once a build that was killed there is recovered."""
    recover(folder)
    return not os.path.lexists(folder) or (folder.is_dir() and not any(folder.glob("*")))


def _stage(folder: Path, files: Iterable[tuple[str, bytes]], manifest: str) -> dict[str, str]:
    """Write the files and their manifest as drafts, and return their hashes."""
    new = folder / NEW
    hashes: dict[str, str] = {}
    taken = {manifest.casefold()}
    for name, data in files:
        if not is_inside(folder, name):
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
