"""What topics declare about their steps, against the steps that they record."""

import json
import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

import pytest
from test_odd_inputs import bent

import byhand
from byhand.api.conformance import require_in_range
from byhand.author import Variable
from byhand.catalogue import Catalogue
from byhand.chance import DIFFICULTIES
from byhand.sampling import Sampler
from byhand.trace.problem import pose
from byhand.trace.run import run

TOPICS = Catalogue().all()
DRAWS = int(os.environ.get("BYHAND_DRAWS", "8"))
LABELS = {"y_true": [1, 0, 1, 1, 0], "y_pred": [1, 1, 0, 1, 0]}
LONG = range(1, 51)
NAMES = [f"w{i}" for i in range(100)]
# Inputs that reach steps which no draw has: labels to count, long sums and extreme values.
UNUSUAL = {
    "accuracy": [LABELS],
    "attention": [{"q": [[50, 1]], "k": [[2, 1], [1, 3]], "v": [[1], [2]]}],
    "average-precision": [{"y_true": [1] * 50, "scores": [*LONG]}],
    "bigram-model": [{"corpus": ["a b c"], "sentence": "b " * 200, "k": 1}],
    "cohens-kappa": [LABELS],
    "confusion-matrix": [LABELS],
    "precision-recall-f1": [LABELS],
    "f-beta": [LABELS | {"beta": 2}],
    "log-loss": [{"y_true": [1] * 50, "probabilities": ["0.5"] * 50}],
    "logistic-regression": [{"x": [50], "y": 1, "weights": [1], "bias": 0, "learning_rate": 1}],
    "multiclass-f1": [LABELS],
    "naive-bayes": [{"documents": ["a b c", "d e f"], "labels": ["x", "y"], "test": "a " * 400}],
    "ndcg": [{"relevance": [*LONG], "k": 50}],
    "ppmi": [
        {"words": NAMES, "contexts": NAMES, "word": "w0", "context": "w0"}
        | {"counts": [[1] + [0] * 99, *[[0] + [10**30 - 1] * 99] * 99]}
    ],
    "ranking": [{"rankings": [[0, 1]] * 50, "k": 2}],
    "regression-errors": [{"y_true": [*LONG], "y_pred": [3] * 50}],
    "roc-auc": [{"y_true": [1] + [0] * 50, "scores": [0, *LONG]}],
    "softmax": [{"logits": [100, 1], "target": 1}],
    "specificity-mcc": [LABELS],
}


def conventions(topic):
    options = product(*(convention.options for convention in topic.conventions.values()))
    return [dict(zip(topic.conventions, chosen, strict=True)) for chosen in options]


@cache
def traces(name):
    topic = TOPICS[name]
    drawn = [
        Sampler(topic, difficulty, 0, chosen).draw(item)
        for chosen, difficulty in product(conventions(topic), DIFFICULTIES)
        for item in range(1 + DRAWS // len(conventions(topic)))
    ]
    return drawn + [run(pose(topic, given)) for given in UNUSUAL.get(name, [])]


@pytest.mark.parametrize("name", TOPICS)
def test_every_family_has_a_meaning_and_none_is_declared_in_vain(name):
    topic = TOPICS[name]
    families = {step.family for trace in traces(name) for step in trace.work.steps}
    meant = {family for family, variable in topic.variables.items() if variable.meaning}
    assert families - meant - topic.answers.keys() == set()
    assert topic.variables.keys() - families == set()


@pytest.mark.parametrize("name", TOPICS)
def test_ranges_hold_for_drawn_and_odd_inputs(name):
    topic, chance, solved = TOPICS[name], random.Random(name), 0
    for trace in traces(name):
        require_in_range(trace)
        for _ in range(4):
            given = trace.problem.stored()
            for key in chance.choices(list(given), k=chance.randint(1, 2)):
                given[key] = bent(given[key], chance)
            with suppress(byhand.InputError):
                require_in_range(run(pose(topic, given | chance.choice(conventions(topic)))))
                solved += 1
    assert solved


@pytest.mark.parametrize(
    ("variable", "fault"), [(Variable(minimum=2), "minimum of 2"), (Variable(maximum=0), "maximum of 0")]
)
def test_check_fails_a_step_outside_its_range(variable, fault):
    (report,) = byhand.check(
        replace(TOPICS["bayes-rule"], variables={"complement": variable}, ask=()), draws=1
    )
    assert "complement is 0." in report.failures[0]
    assert report.failures[0].endswith(fault)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"complement": "the rest"}, "names to Variable(...)"),
        ({"complement": Variable("$\beta$")}, "backslash"),
    ],
)
def test_a_mistaken_declaration_is_named(variables, message):
    (report,) = byhand.check(replace(TOPICS["bayes-rule"], variables=variables, ask=()), draws=1)
    assert message in report.failures[0]


def test_the_vote_follows_the_distances_that_are_carried():
    problem = pose(TOPICS["knn"], {"points": "1,0;2,0;3,0", "labels": "a,b,c", "query": "0,0", "k": 1})
    assert run(problem).answers["prediction"].label == "a"
    assert run(problem, carried={"d[1]": 5}).answers["prediction"].label == "b"


def steps_shown(topic):
    return json.loads(byhand.show(topic).render("json"))["steps"]


def test_show_lists_the_steps_after_the_answers():
    text = byhand.show("edit-distance").render("text")
    assert (
        text.index("Answers")
        < text.index("Steps")
        < text.index("distances between prefixes")
        < text.index("Try")
    )
    assert list(steps_shown("edit-distance")) == ["d"]
    assert steps_shown("edit-distance")["d"]["example"].startswith("d[")


def test_show_has_examples_of_steps_that_need_another_convention():
    assert steps_shown("tf-idf")["unscaled"]["example"].startswith("unscaled[")
    assert "unscaled (in some problems)" in byhand.show("tf-idf").render("text").replace("`", "")


def test_show_gives_symbols_where_nothing_is_declared():
    steps = steps_shown(replace(TOPICS["cosine-similarity"], variables={}))
    assert list(steps) == ["length_a", "length_b"]
    assert steps["length_a"] == {"meaning": "‖a‖", "example": None}
