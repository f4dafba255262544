"""Explaining the wrong answers to one question: which follow from a mistake, and what that mistake was."""

from collections.abc import Callable
from functools import cached_property

from gmpy2 import mpq
from msgspec import structs

from byhand.marking.evidence import TELLING, digits
from byhand.marking.following import Following
from byhand.marking.outcomes import Judgement, NearMiss, Outcome
from byhand.marking.reading import Read
from byhand.marking.unseen import unseen_mistake
from byhand.maths.numbers import last_place
from byhand.questions.model import Box, Part, Question, Slip
from byhand.trace.run import Trace

NEARLY_ALL = 0.85  # of the boxes that a slip changes


def _has_too_few_places(read: Read, box: Box) -> bool:
    """Whether an answer is the right one, rounded to fewer places but to two significant figures at least."""
    numbers, unit = box.right.numbers, read.unit
    if not numbers or unit is None or unit <= last_place(box.right.key) or abs(read.reply) < 10 * unit:
        return False
    return bool(numbers.low < numbers.high and numbers.low - unit / 2 < read.reply < numbers.high + unit / 2)


def _is_percentage(read: Read, box: Box) -> bool:
    """Whether an answer is the right one, which is below 1, as a percentage without its sign."""
    return digits(read) > 1 and abs(read.reply) < 100 and box.right.holds(mpq(read.reply) / 100)


class Explainer:
    """A student's readable answers to one question, with their boxes in the order of the working."""

    def __init__(
        self,
        question: Question,
        boxes: list[tuple[Part, Box]],
        reads: dict[str, Read],
        outcomes: dict[str, Outcome],
        working: Callable[[], Trace | None],
    ) -> None:
        self._question, self._boxes, self._reads, self._outcomes = question, boxes, reads, outcomes
        self._working = working
        self._cased = {box.name: box.cased for _, box in boxes}
        self._wrong = [name for name in self._cased if outcomes[name].result == "wrong"]
        self._made: list[Slip] = []  # the slips that have been charged
        self._unexplained: list[Box] = []
        self._weakly: dict[str, bool] = {}  # whether each that is only consistent uses this paper's numbers

    def judged(self) -> Judgement:
        has_drifted = False  # whether an earlier answer differs from the key's, be it within the tolerance
        for part, box in self._boxes if self._wrong else ():
            if box.name in self._wrong:
                self._outcomes[box.name] = outcome = self._verdict(part, box, has_drifted)
                is_slip = any(self._gives(slip, box.name) for slip in self._made)
                if outcome.result == "wrong" and not (is_slip or outcome.near or outcome.consistent):
                    self._unexplained.append(box)
            has_drifted = has_drifted or not box.right.holds(self._reads[box.name].reply, cased=box.cased)
        self._look_for_an_unseen_mistake()
        self._await_pending_answers()
        self._doubt_after_many_mistakes()
        self._hedge()
        credit = self._shown() - len(self._unexplained)
        self._doubt_short_answers()
        deserving = (name for name, is_own in self._weakly.items() if is_own or len(self._unexplained) < 2)
        return Judgement(self._outcomes, credit, tuple(deserving))

    def _verdict(self, part: Part, box: Box, has_drifted: bool) -> Outcome:
        name, read = box.name, self._reads[box.name]
        if made := next((slip for slip in self._made if self._gives(slip, name)), None):
            if any(digits(self._reads[other]) for other in self._reads if self._gives(made, other)):
                return Outcome(name, read.typed, "follows", made.wording)
            self._weakly[name] = True  # noughts and labels are what a guesser writes too
            return Outcome(name, read.typed, "wrong", made.wording, consistent=True)
        if has_drifted and (outcome := self._followed(part, box)):
            return outcome
        if _is_percentage(read, box):
            is_again = any(self._outcomes[other].near == "percent" for other in self._wrong)
            return Outcome(name, read.typed, "follows") if is_again else self._near_miss(name, "percent")
        if _has_too_few_places(read, box):
            return self._near_miss(name, "places")
        if outcome := self._slipped(name):
            return outcome
        if box.near and read.is_number and read.reply in box.near:
            return self._near_miss(name, "rounding")
        slip = self._slipped_again(box) if has_drifted else None
        return Outcome(name, read.typed, "wrong", slip.wording if slip else None)

    def _near_miss(self, name: str, kind: NearMiss) -> Outcome:
        return Outcome(name, self._reads[name].typed, "wrong", near=kind)

    def _gives(self, slip: Slip, name: str) -> bool:
        return name in slip.gives and slip.gives[name].holds(self._reads[name].reply, cased=self._cased[name])

    def _slipped(self, name: str) -> Outcome | None:
        """The slip that gives this answer and best explains all the others."""
        fits = []
        for slip in (slip for slip in self._question.slips if self._gives(slip, name)):
            changed = [other for other in slip.gives if other in self._reads]
            given = [other for other in changed if self._gives(slip, other)]
            evidence = [digits(self._reads[other], slip.gives[other]) for other in given]
            is_borne_out = given == changed and (any(evidence) or len(self._reads) == len(self._outcomes))
            # Some cells of a table of small counts match by chance, so they add up only if nearly all do.
            is_telling = (sum if len(given) >= NEARLY_ALL * len(changed) else max)(evidence) >= TELLING
            fits.append((2 * len(given) - len(changed), slip, is_borne_out, is_telling))
        best = [fit for fit in fits if fit[0] == max(score for score, *_ in fits)]
        if not best:
            return None
        self._made += (slip for _, slip, is_borne_out, is_telling in best if is_borne_out or is_telling)
        (_, slip, is_borne_out, is_telling), *others = best
        rivals = tuple(other.wording for _, other, *_ in others)
        is_certain = is_borne_out and is_telling and not others
        return Outcome(name, self._reads[name].typed, "wrong", slip.wording, rivals, certain=is_certain)

    @cached_property
    def _trace(self) -> Trace | None:
        return self._working()

    @cached_property
    def _following(self) -> Following | None:
        trace, rounding = self._trace, self._question.rounding
        return Following(trace, rounding, self._reads, set(self._wrong)) if trace else None

    def _followed(self, part: Part, box: Box) -> Outcome | None:
        """The outcome, if the answer is what the student's earlier ones lead to."""
        name, read = box.name, self._reads[box.name]
        if read.reply is None or not self._following or not self._following.is_possible(name, read):
            return None
        for slip in (None, *(slip.id for slip in self._made)):
            for result, is_own, is_far_fetched in self._following.results(name, slip):
                accepted = part.tolerance.widened(result) if part.tolerance else result
                if not accepted.holds(read.reply, cased=box.cased) or self._is_empty(box, is_own):
                    continue
                if self._wrong[0] == name:  # it rests only on answers that are within the tolerance
                    return Outcome(name, read.typed, "right")
                if is_own or not self._unexplained:
                    return Outcome(name, read.typed, "follows")
                if is_own or not is_far_fetched:
                    self._weakly[name] = is_own
                return Outcome(name, read.typed, "wrong", consistent=True)
        return None

    def _is_empty(self, box: Box, is_own: bool) -> bool:
        """Whether the earlier answers left nothing to work out, as when every box is filled with 0 or 0.5."""
        read = self._reads[box.name]
        if not read.is_number:
            return False
        earlier = self._wrong[: self._wrong.index(box.name)]
        if read.reply == 0 and any(self._reads[name].reply in (0, 1) for name in earlier):
            return True
        repeated = (other for other in self._unexplained if self._reads[other.name].reply == read.reply)
        return not is_own and any(read.reply == 1 or other.right.key != box.right.key for other in repeated)

    def _slipped_again(self, box: Box) -> Slip | None:
        """A slip that was made on top of an earlier mistake."""
        read, following = self._reads[box.name], self._following
        if not following or not digits(read):
            return None
        if all(one.result.key == box.right.key for one in following.results(box.name)):
            return None  # no earlier answer bears on this one
        for slip in (slip for slip in self._question.slips if box.name in slip.gives):
            if any(one.result.holds(read.reply) for one in following.results(box.name, slip.id)):
                return slip
        return None

    def _look_for_an_unseen_mistake(self) -> None:
        def is_lost(box: Box) -> bool:
            outcome = self._outcomes[box.name]
            return outcome.result == "wrong" and not (outcome.consistent or outcome.near)

        lost = [(part.name, box.name) for part, box in self._boxes if is_lost(box)]
        if len({part for part, _ in lost}) < 2 or not self._trace:
            return
        right = [name for name in self._reads if name not in self._wrong]
        found = unseen_mistake(self._trace, self._question.rounding, self._reads, [n for _, n in lost], right)
        if not found:
            return
        first, *later = self._wrong
        self._outcomes[first] = Outcome(first, self._reads[first].typed, "wrong", unseen=found.symbol)
        self._unexplained, self._weakly = self._unexplained[:1], {}
        for name in later:
            if found.is_own:
                self._outcomes[name] = Outcome(name, self._reads[name].typed, "follows")
            else:
                self._outcomes[name] = Outcome(name, self._reads[name].typed, "wrong", consistent=True)
                self._weakly[name] = False

    def _await_pending_answers(self) -> None:
        """An answer that may follow from one that could not be read is not wrong until that has been."""
        pending = [name for name, outcome in self._outcomes.items() if outcome.result == "unreadable"]
        for box in list(self._unexplained) if pending else ():
            if self._following and (source := self._following.first_used(box.name, pending)):
                reason = f"It may follow from {source}, which is pending."
                self._outcomes[box.name] = Outcome(
                    box.name, self._reads[box.name].typed, "unreadable", reason=reason
                )
                self._unexplained.remove(box)

    def _doubt_after_many_mistakes(self) -> None:
        """Much of another paper's table follows from its own cells, so one mistake alone is trusted."""
        self._doubt(self._wrong if len(self._unexplained) > 1 else [])

    def _doubt_short_answers(self) -> None:
        """A small count or a label follows by chance too, so the rest of the script must speak for it."""
        self._doubt([name for name in self._wrong if self._unexplained and digits(self._reads[name]) < 2])

    def _doubt(self, names: list[str]) -> None:
        for name in names:
            if (outcome := self._outcomes[name]).result == "follows" and not outcome.slip:
                self._outcomes[name] = Outcome(name, outcome.typed, "wrong", consistent=True)
                self._weakly[name] = True

    def _hedge(self) -> None:
        """A slip is certain only if no other mistake is needed to explain the answers."""
        mistakes = [
            name for name in self._wrong if (one := self._outcomes[name]).result == "wrong" and not one.near
        ]
        for name in mistakes if len(mistakes) > 1 else ():
            self._outcomes[name] = structs.replace(self._outcomes[name], certain=False)

    def _shown(self) -> int:
        """How many parts hold a number that comes of working this paper's problem."""
        own: dict[str, list[bool]] = {}
        for part, box in self._boxes:
            outcome, read = self._outcomes[box.name], self._reads[box.name]
            is_worked = not outcome.consistent and box not in self._unexplained
            own.setdefault(part.name, []).append(is_worked and (part.in_grid or digits(read) > 0))
        return sum(map(all, own.values()))
