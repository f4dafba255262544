"""What an exam file may change after printing: each part's marks and tolerance."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import structs

from byhand.errors import InputError
from byhand.exams.file import Exam, Recipe, read_tolerance
from byhand.questions.model import Part
from byhand.trace.targets import is_under


def with_marks(parts: Sequence[Part], recipe: Recipe, exam: Exam) -> tuple[Part, ...]:
    """The parts with the marks and the tolerance that the file gives them."""
    shares = _shares(parts, recipe)
    own, usual = (
        None if typed is None else read_tolerance(typed) for typed in (recipe.tolerance, exam.tolerance)
    )
    return tuple(
        structs.replace(
            part,
            marks=shares[part.name],
            # What is meant for a whole exam's decimals must not make 41 pass for a count of 40.
            tolerance=(own or (None if _is_count(part) else usual)) if part.kind == "number" else None,
        )
        for part in parts
    )


def _is_count(part: Part) -> bool:
    exact = (box.right.numbers and box.right.numbers.low == box.right.numbers.high for box in part.boxes)
    return all(exact) and not any("." in box.right.key for box in part.boxes)


def _shares(parts: Sequence[Part], recipe: Recipe) -> dict[str, Fraction]:
    marks, asked = recipe.marks, [part.name for part in parts]
    if not isinstance(marks, dict):
        return dict.fromkeys(asked, Fraction(1) if marks is None else Fraction(marks) / len(asked))
    shares: dict[str, Fraction] = {}
    for typed, value in marks.items():
        named = [typed] if typed in asked else [name for name in asked if is_under(name, typed)]
        if not named:
            raise InputError(f"marks names {typed}, but the question asks for {', '.join(asked)}.")
        shares |= dict.fromkeys(named, Fraction(value) / len(named))
    if missing := [name for name in asked if name not in shares]:
        raise InputError(f"marks has nothing for {missing[0]}, which the question asks for.")
    return shares
