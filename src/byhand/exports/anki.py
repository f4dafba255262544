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

from byhand.documents.blocks import Block, Paragraph
from byhand.errors import InputError
from byhand.exports import wording
from byhand.exports.markup import Markup, tex
from byhand.exports.pools import Item, Quiz
from byhand.files import zipped
from byhand.inputs.text import read_text
from byhand.maths.numerals import Style
from byhand.prose import Prose, joined
from byhand.questions import printing
from byhand.questions.model import Option, Part, Question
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


def _cells(part: Part) -> list[str]:
    """The name of each number or label in a part. A card stays the same however those are boxed."""
    if part.kind in ("sequence", "set") and (members := part.boxes[0].right.members):
        return [f"{part.name}[{place}]" for place in range(1, len(members) + 1)]
    return [box.name for box in part.boxes] or [part.name]


def _guid(quiz: Quiz, item: Item) -> str:
    """It rests on what is asked, and not on wording, rounding or position, which a correction may change.

    Any change to it would part users' cards from their history.
    """
    asked = sorted(name for part in item.question.parts for name in _cells(part))
    identity: list[object] = [item.problem[1].decode(), asked]
    if origin := item.question.origin:
        usual = quiz.usual[origin.topic]
        changed = {name: option for name, option in origin.conventions.items() if option != usual[name]}
        identity = [origin.topic, origin.given, changed, origin.style, asked]
    guid: str = genanki.guid_for("byhand", json.dumps(identity, default=str, sort_keys=True))
    return guid


def _option(option: Option) -> Prose:
    return (f"{option.letter}. ", *option.text)


def _sides(question: Question, style: Style) -> tuple[list[Block], list[Block], list[Block]]:
    """The question, the answers, and the working."""
    front = wording.statement(question, question.parts, style, typed=False)
    front += wording.grids(question, lambda _: ("?",))
    answers = []
    for part in (part for part in question.parts if not part.in_grid):
        is_named = bool(question.wanted and (part.about or len(question.parts) == 1))
        if any(part.label) and (not is_named or (part.options and len(question.parts) > 1)):
            front.append(Paragraph(part.label))
        front += (Paragraph(_option(option)) for option in part.options)
        if part.options:
            right = joined((_option(option) for option in part.options if option.right), "; ")
            answers.append((*part.label, ": ", *right) if len(question.parts) > 1 else right)
        elif part.boxes:
            answers.append((*part.label, ": ", *printing.right_answer(part, style)))
    back: list[Block] = [*wording.grids(question, lambda box: printing.result(box.right, style))]
    back += [Paragraph(joined(answers, "; "))] * bool(answers)
    return front, back, wording.working(question, style)


def write(quiz: Quiz, stream: BinaryIO, templates: Path | None) -> int:
    """Write the package, and say how many cards it holds."""
    markup, note_type = Markup(tex, "", templates), _note_type(templates)
    deck_id = 2**31 + int.from_bytes(blake2b(quiz.title.encode(), digest_size=5).digest())
    deck = genanki.Deck(deck_id, quiz.title)
    figures: dict[str, bytes] = {}
    notes: dict[str, genanki.Note] = {}
    for item in quiz.items():
        if (guid := _guid(quiz, item)) not in notes:
            sides = [markup.blocks(blocks) for blocks in _sides(item.question, quiz.style)]
            figures.update(file for side in sides for file in side.files)
            texts = [*(side.text for side in sides), markup.prose((item.name,))]
            fields = [_COMMAND.sub("&#91;", text) for text in texts]
            tags = [f"byhand::{origin.topic}" if (origin := item.question.origin) else "byhand"]
            notes[guid] = genanki.Note(note_type, fields, tags=tags, guid=guid, due=len(notes) + 1)
    if not notes:
        raise InputError(
            "Every card would give away an answer of the exam, so there is no deck. Fix fewer inputs or, to "
            "export the exam's own problems, add --seed."
        )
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
