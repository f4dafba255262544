"""The marking scheme of a problem: what is right in each box, what is near, and what each slip gives."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from gmpy2 import mpq

from byhand.inputs.kinds import Data
from byhand.inputs.values import identity
from byhand.maths.numbers import from_decimal, is_whole, last_place
from byhand.prose import Math, prose
from byhand.questions.accepted import LEAST_WORKING_PLACES, Accepted, Range, Rounding
from byhand.questions.asking import Asked, as_label, is_picked, title_of
from byhand.questions.band import Band
from byhand.questions.model import Box, Part, Slip
from byhand.questions.results import Results, exact_result, reworked, routes
from byhand.trace.run import Trace
from byhand.trace.steps import Step
from byhand.trace.targets import Target

WIDEST_BAND = mpq(2, 100)  # as a share of the answer
WIDEST_NEAR_MISS = mpq(5, 100)  # on either side


class Scheme:
    """How some parts of a solved problem are marked. `printed` is as for a `Band`."""

    def __init__(
        self, trace: Trace, asked: Sequence[Asked], rounding: Rounding, printed: tuple[int, int] = (0, 0)
    ) -> None:
        self.trace, self.asked, self.rounding, self.printed = trace, asked, rounding, printed
        self._targets = [target for part in asked if not part.is_list for target in part.targets]
        self._own = Results(trace, rounding, printed=printed)

    @cached_property
    def right(self) -> dict[str, Accepted]:
        """What is right in each box, by any of the topic's routes."""
        found = {name: self._own.named(name) or result for name, result in self.keys.items()}
        for other in (Results(trace, self.rounding, regroups=False) for trace in self._other_routes):
            found = {name: result | (other.named(name) or result) for name, result in found.items()}
        return found

    @cached_property
    def _other_routes(self) -> list[Trace]:
        return list(filter(None, map(reworked, routes(self.trace.problem)[1:])))

    @cached_property
    def keys(self) -> dict[str, Accepted]:
        """The result in each box, without its band. That is enough to choose between problems."""
        return self._exact(self.trace)

    def _exact(self, trace: Trace) -> dict[str, Accepted]:
        names = (name for part in self.asked for name in part.boxes)
        return {name: result for name in names if (result := exact_result(trace, name, self.rounding))}

    @cached_property
    def _mistaken(self) -> list[tuple[str, Trace, dict[str, Accepted]]]:
        """Each slip with its working, and with its results where their keys are not the right ones."""
        workings = ((slip, reworked(self.trace.problem, slip=slip)) for slip in self.trace.slips)
        return [
            (
                slip,
                other,
                {name: one for name, one in self._exact(other).items() if _differ(one, self.keys[name])},
            )
            for slip, other in workings
            if other
        ]

    @property
    def told_apart(self) -> int:
        """How many different wrong sets of answers the slips lead to."""
        return len(
            {tuple((name, one.key) for name, one in gives.items()) for *_, gives in self._mistaken if gives}
        )

    @cached_property
    def slips(self) -> tuple[Slip, ...]:
        """The slips that make some answer wrong."""
        found = []
        for slip, other, changed in self._mistaken:
            results = Results(other, self.rounding)
            gives = {n: results.named(n) or one for n, one in changed.items() if not self._is_right(n, one)}
            if gives:
                wording = self.trace.slip_wording(slip)
                found.append(Slip(id=slip, wording=wording, gives=gives, position=self._parting(other)))
        return tuple(found)

    def _is_right(self, name: str, result: Accepted) -> bool:
        return result.numbers is not None and self.right[name].holds(from_decimal(result.key))

    def _parting(self, other: Trace) -> int:
        """The position of the first step at which another working differs."""
        pairs = enumerate(zip(self.trace.work.steps, other.work.steps, strict=False))
        return next((n for n, (a, b) in pairs if (a.key, a.value, a.label) != (b.key, b.value, b.label)), 0)

    @cached_property
    def is_poor(self) -> bool:
        """Whether rounding blurs the problem: it can change a choice, or a band is wide or holds a slip."""
        band = self._own.band
        for target in self._targets:
            if target.value is not None and (interval := band.of(target.quantity)):
                # A band within one last place is as narrow as the answer can show.
                room = max(WIDEST_BAND * abs(target.value), last_place(self.right[target.name].key))
                if interval[1] - interval[0] > room:
                    return True
        last = max(map(self._position, self.asked))
        return not band.is_steady_up_to(last) or any(
            self._is_right(name, result) for _, _, gives in self._mistaken for name, result in gives.items()
        )

    @cached_property
    def _coarse(self) -> list[Band]:
        places = min(self.rounding.working_places - 1, LEAST_WORKING_PLACES)
        return [Band(trace, places, regroups=False) for trace in (self.trace, *self._other_routes)]

    def parts(self) -> tuple[Part, ...]:
        """The parts, each with one mark and with its own name for its column."""
        return tuple(map(self._part, self.asked))

    def _part(self, asked: Asked) -> Part:
        about = prose(asked.wording)
        if asked.is_list:
            label, right = as_label(about), self.right[asked.name]
            cased = any(_is_cased(member, (), self.trace) for member in right.members if len(member) > 1)
            boxes = [
                Box(name=asked.name, label=label, right=right, position=self._position(asked), cased=cased)
            ]
        else:
            boxes = [self._box(target, asked.in_grid) for target in asked.targets]
            row = ", ".join(asked.targets[0].place[:-1])
            label = (*as_label(about), f", row {row}") if asked.in_grid else boxes[0].label
        return Part(
            name=asked.name,
            column=asked.name,
            group=asked.group,
            kind=asked.kind,
            label=label,
            about=about,
            boxes=tuple(boxes),
            in_grid=asked.in_grid,
            is_picked=is_picked(self.trace, [part for part in self.asked if part.group == asked.group]),
        )

    def _position(self, asked: Asked) -> int:
        positions = self.trace.positions
        return max((positions.get(one.quantity.key, 0) for one in asked.targets), default=len(positions) - 1)

    def _box(self, target: Target, in_grid: bool) -> Box:
        choices = _choices(self.trace, target)
        return Box(
            name=target.name,
            label=(Math(target.quantity.symbol),) if in_grid else as_label(title_of(self.trace, target)),
            right=self.right[target.name],
            position=self.trace.positions.get(target.quantity.key, 0),
            near=self._near(target),
            choices=choices,
            cased=target.label is not None and _is_cased(str(target.label), choices, self.trace),
        )

    def _near(self, target: Target) -> Range | None:
        """What coarser working gives, and what is out by one in the last place."""
        right, value = self.right[target.name], target.value
        if right.numbers is None or not value or is_whole(value):
            return None
        key, unit = from_decimal(right.key), last_place(right.key)
        near = right.numbers | Range(key - unit, key + unit)
        reach = WIDEST_NEAR_MISS * abs(value)
        for end in (end for band in self._coarse for end in band.of(target.quantity) or ()):
            near |= self.rounding.agreeing(min(max(end, value - reach), value + reach)).numbers or near
        return near.beside_zero(right.numbers.low if value > 0 else right.numbers.high)


def _differ(result: Accepted, right: Accepted) -> bool:
    if result.numbers and right.numbers:  # 2 and 2.0000 are one answer
        return bool(from_decimal(result.key) != from_decimal(right.key))
    return result.members != right.members if result.members else result.key != right.key


def _choices(trace: Trace, target: Target) -> tuple[str, ...]:
    """What a label was chosen from, at its own step or at the one that it was read off. There may be none."""
    if target.label is None:
        return ()
    steps = (step for step in (target.quantity, *reversed(trace.work.steps)) if isinstance(step, Step))
    found = next((step.candidates for step in steps if step.candidates and step.label == target.label), ())
    return tuple(map(str, found))


def _texts(data: Data) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in (*data, *data.values()) if isinstance(data, dict) else data:
            yield from _texts(item)


def _is_cased(label: str, choices: Sequence[str], trace: Trace) -> bool:
    """Whether the label in another letter case means something else in this problem."""
    if choices:
        return len(set(map(identity, choices))) < len(choices)
    texts = _texts(list(trace.problem.given.values()))
    spellings = {found for text in texts for found in re.findall(re.escape(label), text, re.IGNORECASE)}
    return len(spellings) > 1
