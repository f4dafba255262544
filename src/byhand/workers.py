"""Work spread over processes, with the results in order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

from byhand.errors import ByhandError, InputError

MOST_JOBS = 60  # Windows can wait on no more
Task = TypeVar("Task")
Result = TypeVar("Result")


def _prepare_worker(collection_thresholds: tuple[int, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops the work
    gc.set_threshold(*collection_thresholds)


def in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result, None, None]:
    """`map(function, tasks)` on `jobs` processes. Only a few tasks run ahead, so `tasks` may be endless."""
    if not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"The number of jobs runs from 1 to {MOST_JOBS}, not {jobs}.")
    if jobs == 1:
        yield from map(function, tasks)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    jobs = min(jobs, max(2, os.cpu_count() or 1))
    waiting = iter(tasks)
    # Spawned, because a child that is forked after a Typst compile hangs.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _prepare_worker, (gc.get_threshold(),))
    try:
        running = deque(pool.submit(function, task) for task in islice(waiting, 2 * jobs))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(function, task) for task in islice(waiting, 1))
            yield result
    except BrokenProcessPool:
        raise ByhandError(
            'A worker process died. In a script, call byhand under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
