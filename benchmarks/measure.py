"""Timing whole processes, and calls in this one. Needs a POSIX system."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

REPEATS = 3
REPEAT_BELOW = 4  # seconds; a longer run is steady enough by itself


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def _once(command, folder, status):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=messages)
        _, ended, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ended)
        if child.returncode != status:
            messages.seek(0)
            sys.exit(f"{' '.join(command)[:200]} exited {child.returncode}:\n{messages.read().decode()}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / unit)


def process(*words, folder=None, status=0, repeats=REPEATS):
    """The least cost of `python WORDS`. `{run}` in a word is new in each run, so that no output is reused."""
    costs = []
    while len(costs) < repeats and (not costs or costs[0].wall < REPEAT_BELOW):
        command = [sys.executable, *(str(word).replace("{run}", str(len(costs))) for word in words)]
        costs.append(_once(command, folder, status))
    return Cost(*map(min, zip(*costs, strict=True)))


def _cpu():
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def call(function):
    """The least CPU time of `function(run)`, once a first run has paid for the imports."""
    times = []
    while len(times) <= REPEATS and sum(times[1:]) < 1:
        start = _cpu()
        function(len(times))
        times.append(_cpu() - start)
    return min(times)


def table(title, header, rows):
    """Print rows as a Markdown table, each as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
