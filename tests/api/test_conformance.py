"""One suite over every topic that is discovered."""

import json
import os
from pathlib import Path

import pytest

import byhand
from byhand.catalogue import Catalogue

TOPICS = Catalogue().all()
KNOWN = json.loads((Path(__file__).parents[1] / "known_answers.json").read_text(encoding="utf-8"))
DRAWS = int(os.environ.get("BYHAND_DRAWS", "8"))


def approximately(expected):
    if isinstance(expected, dict):
        return {name: approximately(item) for name, item in expected.items()}
    if isinstance(expected, list):
        return [approximately(item) for item in expected]
    return expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["topic"])
def test_known_answer(case):
    example = byhand.solve(case["topic"], given=case["given"], library=True)
    assert {name: example.answers[name].value for name in case["answers"]} == approximately(case["answers"])
    assert json.loads(example.render("json"))["library"]["agrees"] is not False


@pytest.mark.parametrize("name", TOPICS)
def test_topic_conforms(name):
    (report,) = byhand.check(TOPICS[name], draws=DRAWS)
    assert report.failures == []
    assert report.skipped == set()


@pytest.mark.parametrize("name", TOPICS)
def test_topic_is_complete(name):
    topic = TOPICS[name]
    assert topic.id == name == topic.solve.__module__.rpartition(".")[2].replace("_", "-")
    assert all(
        [topic.explanation, topic.formulas, topic.symbols, topic.why, topic.task, topic.notes, topic.library]
    )
    assert len(topic.settings) >= 3
    assert {*topic.prerequisites, *topic.related} <= TOPICS.keys() - {name}
    assert any(case["topic"] == name for case in KNOWN)
