"""What became of an answer, and what the student is told of it."""

from typing import Literal, TypeAlias

from msgspec import Struct

from byhand.prose import Prose, Strong

# `marked` is for a part that a person has marked, and `unreadable` for all that still awaits one.
Result: TypeAlias = Literal["right", "follows", "wrong", "blank", "unreadable", "marked"]
NearMiss: TypeAlias = Literal["places", "rounding", "percent"]

NEAR_MISSES = {"places": "too few places", "rounding": "coarser rounding", "percent": "a missing % sign"}
_VERDICTS = {
    "right": "Right.",
    "follows": "Follows from your earlier answers.",
    "wrong": "Wrong.",
    "blank": "No answer.",
    "unreadable": "Pending: your teacher will mark this.",
    "marked": "Marked by your teacher.",
}
_CONSISTENT = (
    "It follows from your earlier answers, but that alone shows too little of this problem's working, so "
    "your teacher decides whether it earns marks."
)


class Outcome(Struct, frozen=True):
    """What became of one answer. One that `follows` is right, given an earlier mistake that has been charged.

    `slip` names the mistake that gives a wrong answer, and `other_slips` those that would explain it as well.
    It is `certain` only if it explains all the student's answers, and a guess would hardly have hit it.
    `unseen` is the symbol of a step with no box, one mistake in which gives all the answers. A wrong answer
    is `consistent` if it follows from earlier ones in a way that shows too little to earn marks by itself.
    `reason` says why an answer is unreadable.
    """

    part: str
    typed: str
    result: Result
    slip: str | None = None
    other_slips: tuple[str, ...] = ()
    reason: str | None = None
    certain: bool = False
    near: NearMiss | None = None
    unseen: str | None = None
    consistent: bool = False

    def comment(self, right_answer: Prose, asked_for: str) -> Prose:
        """What the student is told. `asked_for` is how the answer was to be rounded."""
        verdict = "Nearly." if self.near and self.result == "wrong" else _VERDICTS[self.result]
        is_told = right_answer and self.result != "right"
        correction = (" The right answer is ", *right_answer, ".") if is_told else ()
        explanation = self._explanation(asked_for)
        return (Strong(verdict), *([f" {explanation}"] if explanation else []), *correction)

    def _explanation(self, asked_for: str) -> str:
        if self.result != "wrong":
            return ""
        if self.near == "places":
            return f"It is right as far as it goes, but has too few places: give {asked_for}."
        if self.near == "rounding":
            return "It is close: you may have rounded too coarsely, in the working or at the end."
        if self.near == "percent":
            return "It is right as a percentage, but has no % sign."
        if self.slip:
            slips = ", or ".join((self.slip, *self.other_slips))
            return f"You {slips}." if self.certain else f"Possibly you {slips}."
        if self.unseen:
            return f"You may have made one mistake, in {self.unseen}, and carried on correctly from it."
        return _CONSISTENT * self.consistent


class Judgement(Struct):
    """The outcomes of one question, by box, or by part where that has no boxes to write in.

    `credit` is how many more parts show this paper's working than there are mistakes that nothing explains.
    The `deserving` answers follow from earlier ones, but would do so on any paper: `settled` decides them.
    """

    outcomes: dict[str, Outcome]
    credit: int = 0
    deserving: tuple[str, ...] = ()
