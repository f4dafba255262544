"""Prose as a row of spans. A plain `str` span is literal text, which a writer escapes once."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias
from urllib.parse import quote

from msgspec import Struct

from byhand.maths.latex import plain


class _Tagged(Struct, frozen=True, tag=True, array_like=True, omit_defaults=True):
    """`exam.json` stores a span as its class's name and then its fields, so a new field comes last."""


class Math(_Tagged, frozen=True, cache_hash=True, gc=False):
    """Inline maths. `key` names the given or step that it shows, if there is one."""

    latex: str
    key: str | None = None


class Strong(_Tagged, frozen=True):
    """Text in bold."""

    text: str


class Code(_Tagged, frozen=True):
    """Text in a typewriter face."""

    text: str


class Link(_Tagged, frozen=True):
    """Text that names a topic, which only the study site can lead to, or else a file.

    `address` is the file's path from the document's folder, with `/` and no escapes.
    """

    text: str
    topic: str = ""
    address: str = ""

    @property
    def url(self) -> str:
        """The address as a relative URL."""
        return quote(self.address)


class _Slot(Struct, frozen=True):
    name: str


Span: TypeAlias = str | Math | Strong | Code | Link
Prose: TypeAlias = tuple[Span, ...]

_MARKUP = re.compile(r"(?<!\\)\$(.+?)\$|\*\*(.+?)\*\*|`(.+?)`|\{(\w+)\}")


def _literal(text: str) -> str:
    return text.replace(r"\$", "$")


@lru_cache(maxsize=4096)
def _parse(markup: str) -> tuple[Span | _Slot, ...]:
    spans: list[Span | _Slot] = []
    kinds = (_literal, Math, Strong, Code, _Slot)
    for position, piece in enumerate(_MARKUP.split(" ".join(markup.split()))):
        if piece:
            spans.append(kinds[position % len(kinds)](piece))
    return tuple(spans)


def prose(markup: str, slots: Mapping[str, Prose] = MappingProxyType({})) -> Prose:
    """Read an author's markup: `$maths$`, `**bold**`, `` `code` `` and `{slot}`.

    Users' text goes in `slots`, never in `markup`: a slot's content is not read as markup.
    """
    spans: list[Span] = []
    for span in _parse(markup):
        if isinstance(span, _Slot):
            spans += slots[span.name]
        else:
            spans.append(span)
    return tuple(spans)


def slots_in(markup: str) -> list[str]:
    """The names of the slots in an author's markup."""
    return [span.name for span in _parse(markup) if isinstance(span, _Slot)]


def joined(items: Iterable[Prose], separator: str) -> Prose:
    """Several pieces of prose as one."""
    spans: list[Span] = []
    for item in items:
        spans += item
        spans.append(separator)
    return tuple(spans[:-1])


def listed(items: Iterable[Prose]) -> Prose:
    """`a, b and c`."""
    *most, last = items
    return (*joined(most, ", "), " and ", *last) if most else last


def text_of(spans: Prose) -> str:
    """Prose as plain Unicode text."""
    return "".join(
        span if isinstance(span, str) else plain(span.latex) if isinstance(span, Math) else span.text
        for span in spans
    )
