"""What makes the topics fit to teach from: plausible draws, usable parts and listings that hold."""

import json
from itertools import islice
from statistics import geometric_mean

import pytest

import byhand
from byhand.catalogue import Catalogue
from byhand.errors import InputError
from byhand.sampling import Sampler, slipped
from byhand.trace.problem import pose
from byhand.trace.run import run

TOPICS = Catalogue().all()


def solved(topic, **inputs):
    return json.loads(byhand.solve(topic, replay=True, library=True, **inputs).render("json"))


@pytest.mark.parametrize("name", ["precision-recall-f1", "f-beta"])
def test_easy_classifiers_are_plausible_and_plentiful(name):
    for trace in islice(Sampler(TOPICS[name], "easy", 1).distinct(), 300):
        counts = trace.problem.given
        assert counts["tp"] >= max(counts["fp"], counts["fn"])


def test_tf_idf_without_a_query_asks_for_the_idf():
    trace = run(pose(TOPICS["tf-idf"], {"documents": ["red tea", "hot tea"]}))
    assert [part.name for part in trace.asked()] == ["idf[hot]", "idf[red]", "idf[tea]"]


def test_perplexity_survives_a_probability_that_underflows():
    corpus = [f"w{i}" for i in range(500)]
    solution = solved("bigram-model", corpus=corpus, sentence=" ".join(["w7"] * 190), k=1)
    factors = [2 / 1001, *[1 / 502] * 189, 2 / 502]
    expected = 1 / geometric_mean(factors)
    assert solution["answers"]["perplexity"]["value"] == pytest.approx(expected)
    assert solution["replay"]["stdout"].endswith(f"{round(expected, 4)})")
    assert solution["library"]["agrees"]


def test_naive_bayes_listing_predicts_when_the_scores_underflow():
    documents = [" ".join(f"{letter}{i}" for i in range(50)) for letter in "ab"]
    solution = solved("naive-bayes", documents=documents, labels=["a", "b"], test=" ".join(["a1"] * 400))
    assert solution["answers"]["prediction"]["value"] == "a"
    assert solution["replay"]["stdout"].endswith("'a')")
    assert solution["library"]["agrees"]


def test_slips_give_parameter_counts_on_both_sides_of_the_right_one():
    trace = Sampler(TOPICS["conv-size"], "medium", 1).draw(0)
    right = trace.targets()["parameters"].value
    wrong = {slipped(trace.problem, slip).targets()["parameters"].value for slip in trace.slips}
    assert sum(value < right for value in wrong) >= 3
    assert sum(value > right for value in wrong) >= 3


def test_a_measure_that_is_whole_by_chance_keeps_its_zeros():
    answers = byhand.solve("bleu", candidate="a b c", references=["a b"], n=1).answers
    assert answers["brevity_penalty"].shown == "1.0000"


def test_a_line_does_not_repeat_its_value():
    inputs = {"states": "A", "symbols": "x,y", "start": 1, "transition": "1", "emission": "0.25,0.75"}
    steps = solved("viterbi", observations="x", **inputs)["steps"]
    assert steps[-1]["latex"] == "P^*=0.250000"


def test_a_semicolon_between_texts_is_not_taken_for_part_of_a_word():
    with pytest.raises(InputError, match="semicolon"):
        byhand.solve("bigram-model", corpus="I am Sam; Sam I am", sentence="I am Sam")
