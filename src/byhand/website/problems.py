"""Shares a topic's problems out between its examples, its practice sheet and its banks, without repeats."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from byhand.trace.chance import DIFFICULTIES, Difficulty
from byhand.trace.drawing import Exhausted, Source
from byhand.trace.run import Trace
from byhand.website.course import Chapter

FEWEST_IN_A_BANK, MOST_IN_A_BANK = 4, 10
STEPS_IN_A_BANK = 70  # long problems take longer to do, so a student needs fewer


class Problems(Struct):
    """An example that the course itself gives has no difficulty."""

    examples: list[tuple[Difficulty | None, Trace]]
    sheet: dict[Difficulty, Trace]
    banks: dict[Difficulty, list[Trace]]


def _unused(source: Source, seen: set[bytes]) -> Iterator[Trace]:
    with suppress(Exhausted):
        for trace in source.distinct():
            if trace.problem.fingerprint not in seen:
                seen.add(trace.problem.fingerprint)
                yield trace


def _bank(traces: Iterator[Trace]) -> list[Trace]:
    bank: list[Trace] = []
    for trace in islice(traces, MOST_IN_A_BANK):
        bank.append(trace)
        if len(bank) >= FEWEST_IN_A_BANK and sum(len(one.work.steps) for one in bank) >= STEPS_IN_A_BANK:
            break
    return bank


def share_out(chapter: Chapter, seed: int) -> Problems:
    """Examples get harder. A topic with very few problems has fewer examples, and its banks repeat one."""
    seen = {trace.problem.fingerprint for trace in chapter.examples}
    sources = {level: Source(chapter.topic, level, seed, chapter.conventions) for level in DIFFICULTIES}
    unused = {level: _unused(source, seen) for level, source in sources.items()}

    def one_at_each(levels: tuple[Difficulty, ...]) -> dict[Difficulty, Trace]:
        return {level: trace for level in levels for trace in islice(unused[level], 1)}

    drawn = one_at_each(DIFFICULTIES[len(chapter.examples) :])
    return Problems(
        [*((None, trace) for trace in chapter.examples), *drawn.items()],
        one_at_each(DIFFICULTIES) or {"easy": sources["easy"].draw(0)},
        {level: _bank(unused[level]) or [source.draw(0)] for level, source in sources.items()},
    )
