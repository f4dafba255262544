"""Swaps one build for another, so that the next run can settle a swap that was killed at any moment.

The new files wait in `DRAFTS/new`. A swap writes its journal, moves the old files to `DRAFTS/old`, marks
itself committed, and only then moves the new ones in. So the folder never mixes two builds, and settling
keeps the build whose files the user may have seen. Settling only moves what has yet to move, so it too
can be killed.
"""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import MsgspecError, Struct, json

from byhand.errors import InputError
from byhand.files import write_file
from byhand.folders.manifests import digest_of, holds, is_inside

DRAFTS = ".byhand-build"
NEW, _OLD = f"{DRAFTS}/new", f"{DRAFTS}/old"
_JOURNAL, _COMMITTED = f"{DRAFTS}/journal.json", f"{DRAFTS}/committed"


class Journal(Struct, frozen=True):
    """The names of the files that leave a folder and of those that come in, in the order that they move."""

    outgoing: list[str]
    incoming: list[str]


def swap(folder: Path, journal: Journal, is_needed: Callable[[str], bool]) -> None:
    """Move the old files out and the new ones in. Whether or not this fails, `settle` must follow.

    With the old files gone, `is_needed` says of each new one whether it comes in, or raises an error.
    """
    write_file(folder / _JOURNAL, json.encode(journal))
    for name in journal.outgoing:
        move(folder / name, folder / _OLD / name)
    needed = []
    for name in journal.incoming:
        if is_needed(name):
            needed.append(name)
        else:
            (folder / NEW / name).unlink()
    try:
        (folder / _COMMITTED).touch()
        for name in needed:
            move(folder / NEW / name, folder / name)
    except BaseException:
        for name in reversed(needed):
            if not (folder / NEW / name).exists():
                move(folder / name, folder / NEW / name)
        (folder / _COMMITTED).unlink(missing_ok=True)
        raise


def settle(folder: Path) -> None:
    """Complete a swap that was committed, undo one that was not, and remove the drafts."""
    if (folder / _JOURNAL).exists():
        journal = _read_journal(folder)
        if (folder / _COMMITTED).exists():
            _bring_in(folder, NEW, journal.incoming)
            prune(folder, {*journal.outgoing} - {*journal.incoming})
        else:
            _bring_in(folder, _OLD, reversed(journal.outgoing))
            prune(folder, {*journal.incoming} - {*journal.outgoing})
        (folder / _JOURNAL).unlink()  # before the rest, as drafts with no journal are only waste
    if os.path.lexists(folder / DRAFTS):
        shutil.rmtree(folder / DRAFTS)


def _bring_in(folder: Path, drafts: str, names: Iterable[str]) -> None:
    """Move in the files that still wait. One whose place the user has taken goes beside it."""
    for name in names:
        source, target = folder / drafts / name, folder / name
        if not source.exists():
            continue
        with suppress(OSError):
            target.rmdir()  # an empty folder that the other build left
        if not os.path.lexists(target):
            move(source, target)
        elif not holds(target, digest_of(source)):
            others = (target.with_stem(f"{target.stem}-recovered-{number}") for number in count(1))
            move(source, next(other for other in others if not os.path.lexists(other)))


def _read_journal(folder: Path) -> Journal:
    with suppress(MsgspecError, UnicodeError, RecursionError):
        journal = json.decode((folder / _JOURNAL).read_bytes(), type=Journal)
        moves = ((_OLD, journal.outgoing), (NEW, journal.incoming))
        paths = (path for drafts, names in moves for name in names for path in (name, f"{drafts}/{name}"))
        if all(is_inside(folder, path) for path in paths):
            return journal
    raise InputError(
        f"A build in {folder} was cut short, and {folder / _JOURNAL}, its list of moves, is damaged or names "
        f"a file outside the folder. Move the last build's files back from {folder / _OLD}, then move "
        f"{folder / DRAFTS} away."
    )


def move(source: Path, target: Path) -> None:
    """Rename a file, making its new folder if need be."""
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def prune(folder: Path, names: Iterable[str]) -> None:
    """Remove the subfolders that the going of these files has left empty."""
    for parent in sorted({parent for name in names for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
