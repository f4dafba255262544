"""LaTeX read back into what one types into a calculator. It shares nothing with the code that wrote it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

# An item is a token, or a tuple: a bracket, `_` or `^`, followed by the items that it holds.
Items: TypeAlias = tuple[Any, ...]
Indices: TypeAlias = Mapping[str, Items]
_Term: TypeAlias = Callable[[Indices], str]

_TOKEN = re.compile(r"\\text\{(?:\\.|\{\}|[^\\{}])*\}|\\operatorname\{\w+\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S")
_IDLE = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z|])|\\[,;! ]")
_CLOSING = {"{": "}", "(": ")", "[": "]", r"\lfloor": r"\rfloor", r"\lvert": r"\rvert"}
_BRACKETS = {"{": "(", "(": "(", "[": "(", r"\lfloor": "floor(", r"\lvert": "abs("}
_FUNCTIONS = {rf"\{name}": name for name in ("ln", "exp", "tanh", "sqrt", "min", "max")}
_OVER = {r"\sum": "+", r"\prod": "*", r"\max": "max", r"\min": "min"}
_OVER |= {rf"\operatorname{{{name}}}": name.removeprefix("arg") for name in ("argmax", "argmin", "mean")}


class Unreadable(ValueError):
    """The maths is more than arithmetic on known symbols."""


class Symbol(NamedTuple):
    """A symbol that has a value, and that value as calculator text."""

    items: Items
    text: str


@lru_cache(maxsize=4096)
def items_of(latex: str) -> Items:
    """LaTeX as nested items."""
    latex = latex.replace("{,}", ".").replace(r"\left|", r"\lvert ").replace(r"\right|", r"\rvert ")
    tokens = iter(_TOKEN.findall(_IDLE.sub(" ", latex)))

    def until(closing: str | None) -> Iterator[Any]:
        for token in tokens:
            if token == closing:
                return
            if token in ("_", "^"):
                script = next(until(None), "")
                yield (token, *script[1:]) if script[:1] == ("{",) else (token, script)
            else:
                yield (token, *until(_CLOSING[token])) if token in _CLOSING else token

    return tuple(until(None))


def split(items: Items, *marks: str) -> list[Items]:
    """The runs of items between some marks."""
    runs: list[list[Any]] = [[]]
    for item in items:
        if item in marks:
            runs.append([])
        else:
            runs[-1].append(item)
    return list(map(tuple, runs))


def _index(general: Items, actual: Items) -> Indices | None:
    """What an index in a formula must be, if it is to stand for this one: `t-1` for 2 makes t 3."""
    is_letter = (
        len(general) > 0 and isinstance(general[0], str) and len(general[0]) == 1 and general[0].isalpha()
    )
    if len(actual) != 1 or not isinstance(actual[0], str) or not is_letter:
        return match(general, actual) if len(general) == len(actual) else None
    is_value = actual[0].isdigit() or actual[0].startswith(r"\text")
    match general:
        case (letter,) if is_value or (actual[0] in "xyzw" and letter in "ijkm"):
            return {letter: actual}
        case (letter, "-" | "+" as sign, str(shift)) if shift.isdigit():
            return {letter: (str(int(actual[0]) - int(sign + shift)),)} if actual[0].isdigit() else None
        case (_, ("_", *_)) if is_value:  # such as o_t, whose value no step holds
            return {}
    return {} if general == actual else None


def match(general: Items, actual: Items) -> Indices | None:
    """The indices for which a symbol in a formula is this one, if there are any."""
    found: dict[str, Items] = {}
    for mine, theirs in zip(general, actual, strict=True):
        if isinstance(mine, str) or isinstance(theirs, str) or mine[0] != theirs[0]:
            if mine != theirs:
                return None
            continue
        slots, others = split(mine[1:], ","), split(theirs[1:], ",")
        if len(slots) != len(others):
            return None
        for indices in map(_index, slots, others):
            if indices is None or any(
                found.setdefault(name, value) != value for name, value in indices.items()
            ):
                return None
    return found


def _fits(some: Indices, indices: Indices) -> bool:
    return all(indices.get(name, value) == value for name, value in some.items())


class _Reader:
    def __init__(self, items: Items, used: Sequence[Symbol], known: Sequence[Symbol]) -> None:
        self.items, self.used, self.known = list(items), used, known
        self.seen: list[list[Indices]] = []  # for each symbol that is read, its indices among those used

    def next_is(self, *kinds: str) -> bool:
        first = self.items[0] if self.items else None
        return (first[0] if isinstance(first, tuple) else first) in kinds

    def take(self) -> Any:
        if not self.items:
            raise Unreadable
        return self.items.pop(0)

    def whole(self, items: Items) -> _Term:
        rest, self.items = self.items, list(items)
        parts: list[str | _Term] = []
        while self.items or not parts:
            parts += [self.take()] if self.next_is("+", "-") else []
            parts.append(self.term())
            if self.next_is(",", ";"):
                self.take()
                parts.append(",")
        self.items = rest
        return _joined(*parts)

    def term(self) -> _Term:
        parts: list[str | _Term] = [self.factor()]
        while self.items and not self.next_is("+", "-", ",", ";"):
            sign = self.take() if self.next_is(r"\times", r"\cdot", "/") else ""
            parts += ["/" if sign == "/" else "*", self.factor()]
        return _joined(*parts)

    def factor(self) -> _Term:
        base = self.symbol() or self.atom()
        return _joined("(", base, ")^(", self.whole(self.take()[1:]), ")") if self.next_is("^") else base

    def symbol(self) -> _Term | None:
        matches = [
            (len(symbol.items), is_used, indices, symbol.text)
            for is_used, symbols in ((True, self.used), (False, self.known))
            for symbol in symbols
            if len(symbol.items) <= len(self.items) and symbol.items[0] == self.items[0]
            if (indices := match(tuple(self.items[: len(symbol.items)]), symbol.items)) is not None
        ]
        if not matches:
            return None
        length = max(size for size, *_ in matches)
        matches = [found for found in matches if found[0] == length]
        del self.items[:length]
        self.seen.append([indices for _, is_used, indices, _ in matches if is_used])

        def value(indices: Indices) -> str:
            fitting = [(is_used, text) for _, is_used, some, text in matches if _fits(some, indices)]
            texts = {text for is_used, text in fitting if is_used} or {text for _, text in fitting}
            if len(texts) != 1:
                raise Unreadable
            return texts.pop()

        return value

    def atom(self) -> _Term:
        item = self.take()
        if isinstance(item, tuple):
            if item[0] not in _BRACKETS:
                raise Unreadable
            return _joined(_BRACKETS[item[0]], self.whole(item[1:]), ")")
        if item[0].isdigit():
            return _joined(item)
        if item in (r"\frac", r"\tfrac", r"\dfrac"):
            return _joined("(", self.atom(), "/", self.atom(), ")")
        if item == "e" and self.next_is("^"):
            return _joined("exp(", self.whole(self.take()[1:]), ")")
        if item in _OVER and self.next_is("_"):
            return self.over(_OVER[item], self.take()[1:])
        name = _FUNCTIONS.get(item)
        if item == r"\log" and self.next_is("_"):
            name = {("2",): "log2", ("10",): "log10"}.get(self.take()[1:])
        if name is None:
            raise Unreadable
        return _joined(
            f"{name}(", self.whole(self.take()[1:]) if self.next_is("(", "{") else self.factor(), ")"
        )

    def over(self, how: str, limits: Items) -> _Term:
        """A sum or the like. Its letters take each value that they have in the numbers that were used."""
        letters = [run[0] for run in split(split(limits, ":", "=")[0], ",") if run]
        if self.next_is("^"):
            self.take()
        first = len(self.seen)
        body = self.factor() if how in ("max", "min") and self.next_is("(") else self.term()
        seen = self.seen[first:]

        def value(indices: Indices) -> str:
            outer = {name: index for name, index in indices.items() if name not in letters}
            ranges = (
                [some for some in found if _fits(some, outer) and all(name in some for name in letters)]
                for found in seen
            )
            terms = [body({**outer, **some}) for some in next(filter(None, ranges), ())]
            if not terms:
                raise Unreadable
            if how == "mean":
                return f"(({'+'.join(terms)})/{len(terms)})"
            return f"({how.join(terms)})" if how in "+*" else f"{how}({','.join([terms[0], *terms])})"

        return value


def _joined(*parts: str | _Term) -> _Term:
    return lambda indices: "".join(part if isinstance(part, str) else part(indices) for part in parts)


def calculator_text(
    items: Items, indices: Indices | None = None, used: Sequence[Symbol] = (), known: Sequence[Symbol] = ()
) -> str:
    """Maths as calculator text. A symbol's value comes from those `used` or, failing that, `known`."""
    return _Reader((), used, known).whole(items)(indices or {})
