"""Drawing problems that are fit to set."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import TypeVar

from byhand.chance import DIFFICULTIES, Difficulty, Draw, Unsuitable
from byhand.errors import InputError, unknown
from byhand.inputs.kinds import Number
from byhand.maths.expression import lift
from byhand.maths.numbers import TINY, Value, fraction
from byhand.trace.problem import Problem, assemble, read_inputs
from byhand.trace.run import Trace, run
from byhand.trace.topic import Topic

CHOOSY_DRAWS = 40  # after so many sound draws with a flaw, the flaw is taken to be unavoidable
MOST_ATTEMPTS = 5000
MOST_REFUSALS = 200
MOST_REPEATS = 2000  # in a row, before a topic counts as used up
T = TypeVar("T")

_CLOSE = fraction(1, 10_000)


class Exhausted(InputError):
    """There are fewer distinct problems than were asked for."""


def fresh_seed() -> int:
    """A seed that nobody can guess, small enough for TOML."""
    return secrets.randbits(63)


def read_difficulty(typed: str) -> Difficulty:
    """A difficulty in any letter case."""
    for difficulty in DIFFICULTIES:
        if difficulty == typed.strip().casefold():
            return difficulty
    raise unknown("difficulty", typed, DIFFICULTIES)


def _differs(wrong: Value | None, right: Value | None) -> bool:
    if wrong is None or right is None:
        return wrong is not right
    gap = abs(wrong - right)
    return bool(gap > _CLOSE or (abs(right) < TINY and gap > abs(right) * TINY))


def slipped(problem: Problem, slip: str) -> Trace | None:
    """The working of a student who makes this slip, unless it leads nowhere."""
    try:
        return run(problem, slip=slip)
    except InputError:
        return None


def harmless_slips(trace: Trace) -> Iterator[str]:
    """The slips that happen to change nothing in this problem."""
    if trace.work.review:
        yield from trace.work.review.harmless_slips()
        return
    shows: dict[str, bool] = {}
    for step, slips in trace.work.step_slips:
        for name, wrong in slips.items():
            shows[name] = shows.get(name) or _differs(lift(wrong).value, step.value)
    yield from (name for name, it_shows in shows.items() if not it_shows)
    right = trace.targets() if trace.work.method_slips else {}
    for name in trace.work.method_slips:
        other = slipped(trace.problem, name)
        parts = other.targets() if other else {}
        if parts.keys() == right.keys() and not any(
            part.label != right[key].label or _differs(part.value, right[key].value)
            for key, part in parts.items()
        ):
            yield name


class Sampler:
    """The problems of one topic, difficulty and seed, with any inputs and conventions that are fixed."""

    def __init__(
        self, topic: Topic, difficulty: str, seed: int, fixed: Mapping[str, object] | None = None
    ) -> None:
        self.topic, self.seed = topic, seed
        self.difficulty = read_difficulty(difficulty)
        self.given, self.conventions = read_inputs(topic, fixed or {})
        self.fixed = self.given | self.conventions
        self._key = f"{topic.id}/{self.difficulty}/{seed}"
        # A story about e-mails would not suit the user's own words or labels.
        has_own_words = any(not isinstance(topic.inputs[name], Number) for name in self.given)
        self._last_setting = 0 if has_own_words else len(topic.settings) - 1

    def draw(self, item: int | str) -> Trace:
        """The problem with this number or name, solved. It is the same whatever else has been drawn."""
        flawed: list[Trace] = []
        refusals: list[InputError] = []
        for attempt in range(MOST_ATTEMPTS):
            try:
                trace = run(self._candidate(f"{self._key}/{item}/{attempt}"))
            except Unsuitable:
                continue
            except InputError as error:
                refusals.append(error)
            else:
                is_sound = not trace.work.avoided and not trace.work.divided_by_zero
                if is_sound and next(harmless_slips(trace), None) is None:
                    return trace
                flawed.append(trace)
            # Long working is not worth many tries.
            effort = len(flawed) * max(1, len(flawed[0].work.steps) // 100) if flawed else 0
            if effort >= CHOOSY_DRAWS or len(refusals) == MOST_REFUSALS:
                break
        if flawed:
            return min(flawed, key=lambda trace: (trace.work.divided_by_zero, trace.work.avoided))
        cause = f": {refusals[0]}" if refusals else "."
        if not self.given:
            cause = cause if refusals else ": a range is empty, or a requirement is never met."
            raise InputError(f"Every {self.difficulty} draw of {self.topic.id} fails{cause}")
        raise InputError(
            f"No {self.difficulty} problem of {self.topic.id} fits the inputs that are fixed{cause}"
        )

    def distinct(self) -> Iterator[Trace]:
        """Problems 0, 1, 2 and so on, without the repeats."""
        traces = map(self.draw, count())
        return self.without_repeats((trace.problem.fingerprint, trace) for trace in traces)

    def without_repeats(self, candidates: Iterable[tuple[bytes, T]]) -> Iterator[T]:
        """What comes with each fingerprint, the first time. Raises `Exhausted` when no more turn up."""
        seen: set[bytes] = set()
        repeats = 0
        for fingerprint, candidate in candidates:
            if fingerprint not in seen:
                seen.add(fingerprint)
                repeats = 0
                yield candidate
            elif (repeats := repeats + 1) > min(MOST_REPEATS, 50 * len(seen)):
                raise Exhausted(
                    f"{self.topic.id} has only about {len(seen):,} distinct problems at {self.difficulty}. "
                    "Ask for fewer, fix fewer inputs, or choose a harder level."
                )

    def _candidate(self, key: str) -> Problem:
        draw = Draw(key, self.difficulty, self.fixed, self.topic.stories)
        draw.setting = draw.integer(0, self._last_setting)
        inputs = self.topic.inputs
        drawn = {name: inputs[name].read(raw) for name, raw in self.topic.draw(draw).items()}
        return assemble(self.topic, drawn | self.given, self.conventions, draw.setting)
