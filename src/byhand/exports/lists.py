"""Sequences and sets, for importers that can only compare whole texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations

from byhand.inputs.values import identity
from byhand.questions.accepted import Accepted
from byhand.questions.members import read_members
from byhand.questions.model import Part

MOST_IN_ANY_ORDER = 4  # members, whose 24 orders are each listed in every form
IN_ONE_ORDER = (
    f"asks for its set in alphabetical order: any order is accepted only for up to {MOST_IN_ANY_ORDER} "
    "members, and not inside a member."
)

_EMPTY = ("none", "empty", "∅", "{}")
_SEPARATORS = (", ", ",", " ", "; ", ";", "")
_ARROWS = (" → ", "→", " -> ", "->", " > ", " - ", "-")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def is_list(part: Part) -> bool:
    """Whether it is a sequence or a set."""
    return part.kind in ("sequence", "set")


def needs_sorting(part: Part) -> bool:
    """Whether it holds a set with too many orders to list."""
    members = part.boxes[0].right.members if is_list(part) else ()
    return (part.kind == "set" and len(members) > MOST_IN_ANY_ORDER) or any(map(_inner, members))


def instructions(parts: Sequence[Part]) -> list[str]:
    """How to type any lists among these parts."""
    said = {
        "Put commas between the items of a list.": is_list,
        "For an empty set, write “none”.": lambda part: part.kind == "set",
        "Write a set in alphabetical order, with numbers in increasing order.": needs_sorting,
    }
    return [sentence for sentence, applies in said.items() if any(map(applies, parts))]


def spellings(part: Part, result: Accepted) -> list[str]:
    """The texts that count as a result that is not a number, its key first."""
    if not is_list(part):
        return [result.key]
    if not result.members:
        return list(_EMPTY)
    ordered = part.kind == "sequence"
    members = [f"{{{', '.join(_sorted(_inner(one)))}}}" if _inner(one) else one for one in result.members]
    orders: Iterable[Sequence[str]] = [members if ordered else _sorted(members)]
    if not ordered and len(members) <= MOST_IN_ANY_ORDER:
        orders = permutations(members)
    texts = [result.key]
    for order in orders:
        texts += (separator.join(order) for separator in (*_SEPARATORS, *_ARROWS * ordered))
        for opening, closing in ("()", "[]") if ordered else ("{}",):
            texts += (opening + separator.join(order) + closing for separator in (", ", ","))
    texts += [text.replace(", ", ",") for text in texts]
    # Marking decides: a space cannot divide members that hold one, for instance.
    return [
        text
        for text in dict.fromkeys(texts)
        if text == result.key or result.holds(read_members(text, result.members, ordered=ordered), cased=True)
    ]


def _inner(member: str) -> list[str]:
    """The members of a member that is itself a set."""
    return member[1:-1].split(", ") if member[:1] + member[-1:] == "{}" else []


def _sorted(members: Iterable[str]) -> list[str]:
    return sorted(members, key=lambda one: (0, float(one)) if _NUMBER.fullmatch(one) else (1, identity(one)))
