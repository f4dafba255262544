"""A topic's prose, which is a Markdown file beside it. docs/own-topics.md describes the sections."""

import re
from pathlib import Path
from typing import NamedTuple

from byhand.errors import TopicError, unknown

_BY_ID = ("symbols", "stories", "conventions", "rules", "refusals", "slips", "working")
_SECTIONS = ("task", "why", "notes", *_BY_ID)
_ITEM = re.compile(r"(\$.+?\$|[\w=.-]+):(?: (.*))?")


class TopicText(NamedTuple):
    """`sections` holds each section as it is written, and `items` the sentences of a list by their ids."""

    path: Path
    title: str
    explanation: str
    sections: dict[str, str]
    items: dict[str, dict[str, str]]

    def sentence(self, section: str, name: str) -> str:
        """The sentence with this id."""
        if name not in self.items[section]:
            raise TopicError(
                f"{self.path}: add `- {name}: ...` under the heading `## {section.capitalize()}`."
            )
        return self.items[section][name]


def bullets(section: str) -> list[str]:
    """The items of a list, each on one line."""
    return [" ".join(item.split()) for item in re.split(r"^[-*] ", section, flags=re.MULTILINE)[1:]]


def read_text(path: Path, *shared: Path) -> TopicText:
    """A topic's text. The lists of `shared` files, which several topics use, come before its own."""
    sections = dict.fromkeys(_SECTIONS, "")
    items: dict[str, dict[str, str]] = {name: {} for name in _BY_ID}
    for file in (*shared, path):
        try:
            head, *parts = re.split(r"^## +(.*)\n", file.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
        except FileNotFoundError:
            raise TopicError(
                f"{file} is missing. It holds the topic's title, stories and other prose."
            ) from None
        except UnicodeError:
            raise TopicError(f"{file} cannot be read. Save it as UTF-8.") from None
        for heading, body in zip(parts[::2], parts[1::2], strict=True):
            name = heading.strip().casefold()
            if name not in sections:
                raise TopicError(f"{file}: {unknown('heading', heading, map(str.capitalize, _SECTIONS))}")
            sections[name] += body
            for bullet in bullets(body) if name in items else ():
                if not (item := _ITEM.fullmatch(bullet)):
                    raise TopicError(
                        f"{file}: under {heading}, start `{bullet[:30]}` with an id and a colon."
                    )
                items[name][item[1].strip("$")] = item[2] or ""
    title, _, explanation = head.strip().partition("\n")
    if not title.startswith("# "):
        raise TopicError(f"{path}, line 1: start with the title, as in `# Compound interest`.")
    sections = {name: body.strip() for name, body in sections.items()}
    return TopicText(path, title[2:].strip(), explanation.strip(), sections, items)
