"""The hidden folders that release 0.1.0 left when it was killed. They are never deleted.

They have no journal. `old/` holds files of the last build under numbers, and `new/` what had yet to move in.
"""

import os
from pathlib import Path

from byhand.errors import InputError
from byhand.files import explained, write_file
from byhand.folders.journal import NEW, move, prune, settle
from byhand.folders.manifests import digest_of, holds, is_inside, read_manifest


def rescue(folder: Path, record: str, *, manifest: str) -> None:
    """If the file `record` was lost to such a folder, put its build back, or else say where to look."""
    with explained(folder):
        if (folder / record).exists():
            return
        unexplained = []
        for drafts in sorted(folder.glob(".byhand-*.tmp")):
            old = {digest_of(path): path for path in drafts.glob("old/*") if path.is_file()}
            before = read_manifest(folder, manifest)
            if before.get(record) in old:
                _put_back(folder, drafts / "new", old, before, record, manifest)
                return
            # A first build has no old files, but some of its papers may have moved in.
            if old or ((drafts / "new" / record).exists() and _moved_in(folder, drafts / "new", manifest)):
                unexplained.append(drafts)
    if unexplained:
        drafts = unexplained[0]
        raise InputError(
            f"{folder / record} is missing, and a build that was killed may have left it in {drafts}: the "
            f"last one under a number in old/, or the killed build's as new/{record}. Copy back the one that "
            "belongs to the papers you printed. To start afresh, move that hidden folder away."
        )


def _moved_in(folder: Path, new: Path, manifest: str) -> dict[str, str]:
    """The killed build's files that are in `folder`, unedited, with their hashes."""
    return {
        name: digest
        for name, digest in read_manifest(new, manifest).items()
        if not (new / name).exists() and is_inside(folder, name) and holds(folder / name, digest)
    }


def _put_back(
    folder: Path, new: Path, old: dict[str, Path], before: dict[str, str], record: str, manifest: str
) -> None:
    for name, digest in _moved_in(folder, new, manifest).items():
        if before.get(name) != digest:
            move(folder / name, new / name)
    prune(folder, read_manifest(new, manifest).keys() - before.keys())
    # The record comes last, so that the next run carries on if this one is killed.
    for name in sorted(before, key=lambda name: name == record):
        if before[name] in old and not os.path.lexists(folder / name):
            write_file(folder / NEW / name, old[before[name]].read_bytes())
            move(folder / NEW / name, folder / name)
    settle(folder)
