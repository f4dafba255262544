"""An Anki deck. A card is known by its problem, so importing it again updates it and keeps its history."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import blake2b
from itertools import count
from pathlib import Path
from time import time
from typing import BinaryIO

import genanki

from byhand.documents import values
from byhand.documents.blocks import Block, Paragraph
from byhand.documents.question import part_label
from byhand.errors import InputError
from byhand.exports.markup import Markup, tex
from byhand.exports.pools import Item, Quiz
from byhand.files import zipped
from byhand.inputs.text import read_text
from byhand.prose import joined
from byhand.writers.templating import in_use

_NOTE_TYPE = 1_704_412_903  # any fixed number; a new one would part the cards from their history
_FIELDS = ("Question", "Answer", "Solution", "Name")
# Anki would act on these, even in text.
_COMMAND = re.compile(r"\[(?=sound:|anki:|type:|latex\]|\$)", re.IGNORECASE)


def _note_type(templates: Path | None) -> genanki.Model:
    paths = in_use(templates)
    front, back, style = (
        read_text(paths[f"anki/{name}"]) for name in ("front.html", "back.html", "style.css")
    )
    if "{{Question}}" not in front:
        raise InputError("The template anki/front.html must hold {{Question}}.")
    return genanki.Model(
        _NOTE_TYPE,
        "byhand worked example",
        [{"name": name} for name in _FIELDS],
        [{"name": "Work it by hand", "qfmt": front, "afmt": back}],
        style,
        sort_field_index=_FIELDS.index("Name"),
    )


def _guid(item: Item) -> str:
    """It rests on what is asked, and not on wording, rounding or position, which a correction may change."""
    record, usual = item.posed.record, item.solution.topic.conventions
    changed = {name: option for name, option in record.conventions.items() if option != usual[name].default}
    asked = sorted(part.name for part in record.parts)
    identity = [record.topic, record.given, changed, record.style, asked]
    guid: str = genanki.guid_for("byhand", json.dumps(identity, default=str, sort_keys=True))
    return guid


def _sides(item: Item) -> tuple[list[Block], list[Block], list[Block]]:
    """The question, the answers, and the working."""
    record, style = item.posed.record, item.solution.style
    options = {one.letter: Paragraph((f"{one.letter}. ", *item.option(one))) for one in record.options}
    parts = [(*part_label(rule.part), ": ", values.answer(rule.part, style)) for rule in item.posed.rules]
    answers = options[record.right] if record.right else Paragraph(joined(parts, "; "))
    return [*item.question(typed=False), *options.values()], [answers], item.working()


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the package, and say how many cards it holds."""
    markup, note_type = Markup(tex, "", templates), _note_type(templates)
    deck_id = 2**31 + int.from_bytes(blake2b(quiz.title.encode(), digest_size=5).digest())
    deck = genanki.Deck(deck_id, quiz.title)
    figures: dict[str, bytes] = {}
    notes: dict[str, genanki.Note] = {}
    for item in quiz.items():
        if (guid := _guid(item)) not in notes:
            sides = [markup.blocks(blocks) for blocks in _sides(item)]
            figures.update(file for side in sides for file in side.files)
            texts = [*(side.text for side in sides), markup.prose((item.name,))]
            fields = [_COMMAND.sub("&#91;", text) for text in texts]
            tags = [f"byhand::{item.posed.record.topic}"]
            notes[guid] = genanki.Note(note_type, fields, tags=tags, guid=guid, due=len(notes) + 1)
    deck.notes = list(notes.values())
    # Anki takes a note that it has already only if this time is later than the note's.
    now = time()
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        collection = database.serialize()
    media = json.dumps(dict(enumerate(figures))).encode()
    numbered = {str(number): content for number, content in enumerate(figures.values())}
    stream.write(zipped({"collection.anki2": collection, "media": media} | numbered))
    return len(notes)
