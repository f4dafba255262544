"""Runs a statement in a folder again and again, and kills it one change to the disk later each time.

`python killing.py STATEMENT INTO START...` leaves what each kill left of each START in `INTO/START-N`. The
last of these is from a run that was not killed. Each run is a fork, so that byhand is imported only once.
"""

import os
import shutil
import signal
import sys
import tempfile
import traceback
from itertools import count
from pathlib import Path

import byhand
import byhand.api.sheet
from byhand import folders

CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir"}


def die_at(point):
    points = count()

    def hook(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if event == "os.mkdir" and Path(arguments[0]).exists():
            return
        if (writes or event in CHANGES) and next(points) == point:
            os.kill(os.getpid(), signal.SIGKILL)
        if (
            writes
            and arguments[1] in ("w", "x")
            and not isinstance(arguments[0], int)
            and next(points) == point
        ):
            os.write(os.open(arguments[0], arguments[2]), b"{hal")  # part of the way through a file
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def main(statement, into, *starts):
    sys.dont_write_bytecode = True
    names = {"byhand": byhand, "folders": folders}
    with tempfile.TemporaryDirectory() as scratch:  # loads what byhand loads on first use
        exec(statement, names | {"folder": Path(shutil.copytree(starts[0], Path(scratch, "first")))})
    for start in starts:
        for point in count():
            folder = Path(shutil.copytree(start, Path(into, f"{Path(start).name}-{point:03}")))
            if not os.fork():
                die_at(point)
                try:
                    exec(statement, names | {"folder": folder})
                except BaseException:
                    traceback.print_exc()
                    os._exit(1)
                os._exit(0)
            status = os.waitstatus_to_exitcode(os.wait()[1])
            if status == 0:
                break
            assert status == -signal.SIGKILL


if __name__ == "__main__":
    main(*sys.argv[1:])
