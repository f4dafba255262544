"""One run at a time in a folder, which starts by recovering from the last."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from byhand.errors import ByhandError
from byhand.files import explained
from byhand.folders.journal import DRAFTS, settle

_LOCK = ".byhand-lock"


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`, and make it whole if a build was killed there. Blocks may nest.

    A folder that does not exist is made, and removed again if it stays empty.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as undo:
        with explained(folder):
            for missing in [path for path in (folder, *folder.parents) if not path.exists()][::-1]:
                undo.callback(_remove_if_empty, missing)
            folder.mkdir(parents=True, exist_ok=True)
            path = folder.resolve() / _LOCK
            try:
                lock = undo.enter_context(FileLock(path, timeout=0, is_singleton=True))
            except Timeout:
                raise ByhandError(
                    f"Another run of byhand is working in {folder}. Wait for it to end, then try again."
                ) from None
            if lock.lock_counter == 1:
                undo.callback(_remove_lock, path)
                settle(folder)
        yield


def recover(folder: Path) -> None:
    """Make `folder` whole if a build was killed there. Any other folder is not touched."""
    if any(os.path.lexists(folder / name) for name in (DRAFTS, _LOCK)):
        with held(folder):
            pass


def _remove_lock(path: Path) -> None:
    # While it is held, so that it is no other run's. Windows refuses, and there filelock removes it.
    with suppress(OSError):
        path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
