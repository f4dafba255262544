"""Simulated students on every topic, marked by the command's own function."""

import random
from pathlib import Path

import pytest
from simulation import CATALOGUE, copied_share, guessed, lost, marked, misnamed, number_parts, share, sit

import byhand

TOPICS = list(CATALOGUE.all())


@pytest.fixture(scope="module", params=TOPICS)
def sat(request, tmp_path_factory):
    difficulty = ("easy", "medium", "hard")[TOPICS.index(request.param) % 3]
    return sit(request.param, tmp_path_factory.mktemp("sat"), 4, difficulty)


def test_faultless_students_lose_nothing_and_one_slip_costs_one_part(sat):
    students, sheet = sat
    assert not sheet.notices
    assert [lost(paper) for _, paper in students["faultless"]] == [0] * 20
    assert {lost(paper) for _, paper in students["slip"]} == {1}
    assert not any(misnamed(slip, paper) for slip, paper in students["slip"])


def test_a_slip_is_recognised_only_near_what_it_gives(sat):
    questions = [question for paper in sat[1].record.papers for question in paper.questions]
    for gives in (one for question in questions for slip in question.slips for one in slip.gives.values()):
        assert (
            not gives.numbers or gives.numbers.high - gives.numbers.low <= abs(float(gives.key)) / 10 + 0.005
        )


def test_the_faultless_students_do_differ_from_the_key(tmp_path):
    students, sheet = sit("perplexity", tmp_path, 6)
    keys = {paper.code: paper.key() for paper in sheet.record.papers}
    typed = [
        (part.outcome.typed, keys[one.paper][part.column])
        for _, one in students["faultless"]
        for part in one.parts
    ]
    assert sum(float(answer) != float(key) for answer, key in typed) >= 5


@pytest.fixture(scope="module")
def every_topic(tmp_path_factory):
    return byhand.sheet(TOPICS, tmp_path_factory.mktemp("exam"), format="text", seed=2, variants=4)


def test_guessers_earn_next_to_nothing(every_topic):
    chance, papers = random.Random(1), every_topic.record.papers
    rows = [
        (
            paper.code,
            {column: text for one in paper.questions for column, text in guessed(one, chance).items()},
        )
        for paper in papers
    ]
    rows += [(papers[0].code, dict.fromkeys(papers[0].key(), filler)) for filler in ("0", "1", "0.5")]
    results, _ = marked(every_topic, rows)
    assert not any(part.outcome.result == "follows" for paper in results[4:] for part in paper.parts)
    assert share(number_parts(every_topic, [(None, paper) for paper in results[:4]])) < 0.03


def test_a_row_that_is_learnt_by_heart_follows_on_no_other_paper(every_topic):
    first, *others = every_topic.record.papers
    results, _ = marked(every_topic, [(paper.code, first.key()) for paper in others])
    parts = number_parts(every_topic, [(None, paper) for paper in results])
    assert sum(part.outcome.result == "follows" for part in parts) < 0.02 * len(parts)
    assert share(parts) < 0.1


def test_copying_a_neighbour_earns_little_and_is_reported(tmp_path):
    earned, reported, papers = copied_share(
        Path(__file__).parents[2] / "examples/nlp-midterm.toml", tmp_path, 1
    )
    assert earned < 0.1
    assert reported == papers == 30


def test_the_values_that_a_faded_question_prints_lead_to_full_marks(tmp_path):
    sheet = byhand.sheet("softmax", tmp_path, format="md", style="faded", step_places=3, seed=1, variants=25)
    rows = []
    for paper in sheet.record.papers:
        (question,) = paper.questions
        printed = [block for block in question.start if getattr(block, "key", None)]
        powers = [float(block.latex.rpartition("=")[2]) for block in printed if block.key.startswith("power")]
        assert len(powers) == 4
        shares = {f"1.probabilities[{n}]": f"{power / sum(powers):.7f}" for n, power in enumerate(powers, 1)}
        rows.append((paper.code, {column: text for column, text in shares.items() if column in paper.key()}))
    results, _ = marked(sheet, rows)
    assert {part.outcome.result for paper in results for part in paper.parts if part.outcome.typed} == {
        "right"
    }
