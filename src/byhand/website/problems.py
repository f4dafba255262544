"""Shares a topic's problems out between its examples, its practice sheet and its banks, without repeats."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from byhand.chance import DIFFICULTIES, Difficulty
from byhand.questions.accepted import Rounding
from byhand.questions.asking import asked_parts
from byhand.questions.scheme import Scheme
from byhand.sampling import Exhausted, Sampler
from byhand.trace.run import Trace
from byhand.website.course import Chapter

FEWEST_IN_A_BANK, MOST_IN_A_BANK = 4, 10
STEPS_IN_A_BANK = 70  # long problems take longer to do, so a student needs fewer
MOST_POOR = 30  # draws passed over at one difficulty


class Problems(Struct):
    """An example that the course itself gives has no difficulty."""

    examples: list[tuple[Difficulty | None, Trace]]
    sheet: list[Scheme]
    banks: dict[Difficulty, list[Scheme]]


def _unused(source: Sampler, seen: set[bytes]) -> Iterator[Trace]:
    with suppress(Exhausted):
        for trace in source.distinct():
            if trace.problem.fingerprint not in seen:
                seen.add(trace.problem.fingerprint)
                yield trace


def _scheme(trace: Trace, rounding: Rounding) -> Scheme:
    return Scheme(trace, asked_parts(trace), rounding)


def _sharp(traces: Iterator[Trace], rounding: Rounding) -> Iterator[Scheme]:
    """The problems that rounding does not blur. Poor ones follow if a sheet or a bank would be empty."""
    poor: list[Scheme] = []
    found = 0
    for scheme in (_scheme(trace, rounding) for trace in traces):
        if not scheme.is_poor:
            found += 1
            yield scheme
            continue
        poor.append(scheme)
        if len(poor) == MOST_POOR:
            break
    if found < 2:
        yield from poor


def _bank(schemes: Iterator[Scheme]) -> list[Scheme]:
    bank: list[Scheme] = []
    for scheme in islice(schemes, MOST_IN_A_BANK):
        bank.append(scheme)
        steps = sum(len(one.trace.work.steps) for one in bank)
        if len(bank) >= FEWEST_IN_A_BANK and steps >= STEPS_IN_A_BANK:
            break
    return bank


def share_out(chapter: Chapter, seed: int, rounding: Rounding) -> Problems:
    """Examples get harder. A topic with very few problems has fewer examples, and its banks repeat one."""
    seen = {trace.problem.fingerprint for trace in chapter.examples}
    sources = {level: Sampler(chapter.topic, level, seed, chapter.conventions) for level in DIFFICULTIES}
    unused = {level: _unused(source, seen) for level, source in sources.items()}
    levels = DIFFICULTIES[len(chapter.examples) :]
    drawn = [(level, trace) for level in levels for trace in islice(unused[level], 1)]
    sharp = {level: _sharp(traces, rounding) for level, traces in unused.items()}

    def repeat(level: Difficulty) -> list[Scheme]:
        return [_scheme(sources[level].draw(0), rounding)]

    return Problems(
        [*((None, trace) for trace in chapter.examples), *drawn],
        [scheme for schemes in sharp.values() for scheme in islice(schemes, 1)] or repeat("easy"),
        {level: _bank(schemes) or repeat(level) for level, schemes in sharp.items()},
    )
