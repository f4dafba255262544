"""The problems for one question of an exam: equally hard, and all different while there are enough."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import TypeAlias

from byhand.documents.data import encode
from byhand.errors import InputError
from byhand.inputs import kinds
from byhand.inputs.kinds import Data
from byhand.questions.asking import Asked
from byhand.sampling import Sampler
from byhand.trace.run import Trace

PROBES = 20  # draws that settle the usual shape of a problem
ALL_ALIKE = 10  # so many draws of one problem show that there is no other
PATIENCE = 40  # useless draws in a row for each problem found, before the pool counts as used up
MOST_USELESS = 1500

Identity: TypeAlias = tuple[str, bytes]


def identity(topic: str, stored: Mapping[str, Data]) -> Identity:
    """What two problems with the same numbers share, whether drawn or read from a record."""
    return topic, encode(stored)


def identity_of(trace: Trace) -> Identity:
    """The identity of a solved problem."""
    return identity(trace.problem.topic.id, trace.problem.stored())


def _size(data: Data) -> Hashable:
    items = list(data.values()) if isinstance(data, dict) else data
    return tuple(map(_size, items)) if isinstance(items, list) else None


def _sizes(trace: Trace) -> Hashable:
    inputs = trace.problem.topic.inputs
    return tuple(
        (name, len(data.split()) if type(inputs[name]) is kinds.Text else _size(data))
        for name, data in trace.problem.given.items()
    )


def _has_word(part: Asked) -> bool:
    return bool(part.name.removeprefix(part.group).strip("[],0123456789"))


class Pool:
    """Problems of one shape: the same sizes, number of steps and parts, and whatever else `traits` gives.

    `parts` gives what can be asked of a problem, which must include the columns that are `printed` already.
    `uses` counts the problems set so far, by this pool or another.
    """

    def __init__(
        self,
        source: Sampler,
        parts: Callable[[Trace], list[Asked]],
        printed: Collection[str],
        uses: Counter[Identity],
        traits: Callable[[Trace], Hashable],
    ) -> None:
        self.source, self.uses, self._asked, self._traits = source, uses, parts, traits
        self._first = self._probe()
        probes = list({identity_of(trace): trace for trace in self._first}.values())
        self.is_fixed = len(probes) == 1
        suited = [trace for trace in probes if self._parts(trace)]
        if not suited:
            parts(probes[0])  # says which part is unknown
            raise InputError("There is nothing to ask for in these problems.")
        self._by_position = self._groups_with_drawn_words(suited)
        if printed:
            self._by_position = {column.partition("#")[0] for column in printed if "#" in column}
            suited = [trace for trace in suited if self.columns(trace).keys() >= set(printed)]
        if not suited:
            raise InputError(
                "Its topic no longer draws problems with the parts that are on the printed papers, so no "
                "paper can be added. Set the new students' papers in another folder, with -o."
            )
        shapes = list(map(self._shape_of, suited))
        self._shape = Counter(shapes).most_common(1)[0][0]
        self.samples = [trace for trace, shape in zip(suited, shapes, strict=True) if shape == self._shape]
        self._items: dict[Identity, int] = {}
        self._unused = self._stream()
        self._again: deque[Identity] = deque()

    def columns(self, trace: Trace) -> dict[str, Asked]:
        """The parts that can be asked, each by the name that it has on every paper."""
        seen: Counter[str] = Counter()
        columns = {}
        for part in self._parts(trace):
            seen[part.group] += 1
            columns[f"{part.group}#{seen[part.group]}" if part.group in self._by_position else part.name] = (
                part
            )
        return columns

    def candidates(self, on_paper: set[Identity], most: int) -> Iterator[Trace]:
        """A few problems that no paper has or, failing that, the least used one that is not on this paper."""
        found = False
        for trace in islice(self._unused, most):
            found = True
            yield trace
        if found:
            return
        if not self._again:
            self._again.extend(sorted(self._items, key=self.uses.__getitem__))
        for _ in range(len(self._again)):
            self._again.rotate(-1)
            # Two questions may ask for different things about the same fixed data.
            if self.is_fixed or self._again[-1] not in on_paper:
                yield self._draw(self._items[self._again[-1]])
                return
        raise InputError(
            f"{self.source.topic.id} has only {len(self._items)} problems of one size at "
            f"{self.source.difficulty}. Ask for fewer, fix fewer inputs, or choose a harder level."
        )

    def _probe(self) -> list[Trace]:
        probes = [self.source.draw(0)]
        if probes[0].problem.given.keys() <= self.source.given.keys():
            return probes
        probes += map(self.source.draw, range(1, ALL_ALIKE))
        if len(set(map(identity_of, probes))) > 1:
            probes += map(self.source.draw, range(ALL_ALIKE, PROBES))
        return probes

    def _draw(self, item: int) -> Trace:
        return self._first[item] if item < len(self._first) else self.source.draw(item)

    def _parts(self, trace: Trace) -> list[Asked]:
        try:
            return self._asked(trace)
        except InputError:
            return []

    def _groups_with_drawn_words(self, traces: Sequence[Trace]) -> set[str]:
        asked = [self._parts(trace) for trace in traces]
        return {
            group
            for group in {part.group for part in chain(*asked) if _has_word(part)}
            if len({tuple(part.name for part in parts if part.group == group) for parts in asked}) > 1
        }

    def _shape_of(self, trace: Trace) -> Hashable:
        columns = tuple(self.columns(trace))
        return columns, _sizes(trace), len(trace.work.steps), columns and self._traits(trace)

    def _stream(self) -> Iterator[Trace]:
        useless = 0
        for item in range(1) if self.is_fixed else count():
            trace = self._draw(item)
            if self._shape_of(trace) == self._shape and (key := identity_of(trace)) not in self._items:
                self._items[key], useless = item, 0
                if not self.uses[key]:
                    yield trace
            elif (useless := useless + 1) > min(MOST_USELESS, PATIENCE * (len(self._items) + 3)):
                return
