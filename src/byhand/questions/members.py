"""Sequences and sets as people write them: `S A C G`, `S → A → C`, `{A, B}, {A, C}`."""

import re
from collections.abc import Iterable, Sequence

from byhand.inputs.values import identity

_EMPTY = ("none", "empty", "∅", "ø", "{}", "{ }", "[]", "()")
_INNER = re.compile(r"[{(\[]([^{}()\[\]]*)[})\]]")
_BRACKETS = "{}()[]⟨⟩ "
# A label may hold the later ones, so each is a separator only where no right member has it.
_SEPARATORS = (r"[,;]", r"[-=]*>|→|⇒", r"[-–—]", r"\s")


def compared(members: Iterable[str], *, ordered: bool) -> tuple[str, ...]:
    """Members in the form in which they are compared: a set sorted, and each set among them too."""
    tidy = [_as_set(member[1:-1].split(", ")) if _is_set(member) else member for member in members]
    return tuple(tidy if ordered else _sorted(tidy))


def read_members(text: str, right: Sequence[str], *, ordered: bool) -> tuple[str, ...]:
    """The members that a text lists. The `right` ones show only what kind of thing a member is."""
    if text.casefold() in _EMPTY:
        return ()
    if not any(map(_is_set, right)):
        return compared(_split(text, right), ordered=ordered)
    atoms = [atom for member in right for atom in member[1:-1].split(", ")]
    groups = _INNER.findall(text) or re.split(";" if ";" in text else "," if "," in text else " ", text)
    return compared((_as_set(_split(group, atoms)) for group in groups), ordered=ordered)


def _sorted(members: Iterable[str]) -> list[str]:
    return sorted(set(members), key=lambda member: (identity(member), member))


def _is_set(member: str) -> bool:
    return member[:1] + member[-1:] == "{}"


def _as_set(atoms: Iterable[str]) -> str:
    return "{" + ", ".join(_sorted(atoms)) + "}"


def _split(text: str, like: Sequence[str]) -> list[str]:
    unused = [mark for mark in _SEPARATORS if not any(re.search(mark, member) for member in like)]
    pieces = re.split("|".join(unused) or ";", text.strip(_BRACKETS).removesuffix("."))
    words = [word for piece in pieces if (word := piece.strip(" \"'“”‘’"))]
    words = [word for word in words if word != "and" or word in like]
    are_letters = like and all(len(member) == 1 and member.isalpha() for member in like)
    return list(words[0]) if are_letters and len(words) == 1 else words
