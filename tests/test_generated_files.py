"""The samples and the reference of topics are current. `BYHAND_UPDATE=1` writes them again."""

import os
from itertools import groupby
from pathlib import Path

import pytest

import byhand
from byhand import writers
from byhand.catalogue import Catalogue
from byhand.documents import reference
from byhand.documents.blocks import Document, Heading, Paragraph
from byhand.prose import Code, prose

ROOT = Path(__file__).parents[1]
COUNTS = {"tp": 6, "fp": 2, "fn": 4, "tn": 8}


def topic_reference():
    lead = "Generated from the topics themselves. `byhand show TOPIC` prints one entry."
    blocks = [Heading(1, ("Topics",)), Paragraph(prose(lead))]
    for area, topics in groupby(Catalogue().all().values(), lambda topic: topic.area):
        blocks.append(Heading(2, (area.capitalize(),)))
        for topic in topics:
            blocks += [Heading(3, (Code(topic.id), f": {topic.title}")), *reference.entry(topic)]
    return writers.render(Document("Topics", tuple(blocks)), "md")


GENERATED = {
    "docs/topics.md": topic_reference,
    "output/samples/precision-recall-f1.md": lambda: byhand.page("precision-recall-f1", seed=1).render("md"),
    "output/samples/precision-recall-f1.json": lambda: byhand.solve("precision-recall-f1", **COUNTS).render(
        "json"
    ),
    "output/samples/edit-distance.txt": lambda: str(
        byhand.solve("edit-distance", source="kitten", target="sitting")
    ),
    "output/samples/softmax.tex": lambda: byhand.solve("softmax", logits=[1, -2, 0], target=1).render("tex"),
}


@pytest.mark.parametrize("name", GENERATED)
def test_file_is_current(name):
    expected = GENERATED[name]()
    if os.environ.get("BYHAND_UPDATE"):
        (ROOT / name).write_text(expected, encoding="utf-8", newline="\n")
    assert (ROOT / name).read_text(encoding="utf-8") == expected, "To write it again, set BYHAND_UPDATE=1"
