"""Bayes' rule, information gain, nearest neighbours, k-means and least squares."""

import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.tree import DecisionTreeClassifier

import byhand
from byhand.catalogue import Catalogue
from byhand.errors import InputError
from byhand.sampling import Sampler, slipped

NEIGHBOURS = {"points": "0,0;2,0;5,5", "labels": "b,a,b", "query": "1,0", "k": 1}
POINTS = st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=8)


def solved(topic, **inputs):
    """The answers, and whether the library listing agrees with them."""
    example = byhand.solve(topic, given=inputs, library=True)
    answers = {name: answer.value for name, answer in example.answers.items()}
    return answers, json.loads(example.render("json"))["library"]["agrees"]


def squared(point, other):
    return sum((a - b) ** 2 for a, b in zip(point, other, strict=True))


def lloyd(points, centres, iterations):
    """k-means in fractions, which stops by another test: when no centre moves."""
    for _ in range(iterations or 100):
        nearest = [min(range(len(centres)), key=lambda j: squared(point, centres[j])) for point in points]
        groups = [[p for p, a in zip(points, nearest, strict=True) if a == j] for j in range(len(centres))]
        moved = [
            tuple(Fraction(sum(values), len(group)) for values in zip(*group, strict=True)) or centre
            for group, centre in zip(groups, centres, strict=True)
        ]
        if moved == centres:
            break
        centres = moved
    return centres, [j + 1 for j in nearest]


@given(POINTS, POINTS, st.sampled_from([None, 1, 2, 3]))
def test_k_means_agrees_with_exact_arithmetic_on_ties_and_empty_clusters(points, centres, iterations):
    centres = centres[: min(3, len(points))]
    answers, agrees = solved("k-means", points=points, centres=centres, iterations=iterations)
    expected, assignments = lloyd(points, centres, iterations)
    assert answers["assignments"] == assignments
    assert np.allclose(answers["centres"], np.array(expected, dtype=float))
    assert agrees is not False


@pytest.mark.parametrize("iterations", [None, 1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_k_means_agrees_with_scikit_learn(seed, iterations):
    points = np.random.default_rng(seed).normal(size=(20, 2 + seed)).round(3)
    model = KMeans(3, init=points[:3], n_init=1, tol=0, max_iter=iterations or 300).fit(points)
    answers, agrees = solved("k-means", points=points, centres=points[:3], iterations=iterations)
    assert np.allclose(answers["centres"], model.cluster_centers_)
    assert agrees
    if iterations is None:  # at a limit, scikit-learn assigns the points once more
        assert answers["assignments"] == list(model.labels_ + 1)


def test_k_means_says_when_it_breaks_a_tie_or_leaves_a_centre():
    example = byhand.solve("k-means", points="0;1;2", centres="0;2;9")
    assert example.answers["centres"].value == [[0.5], [2], [9]]
    text = example.render("text")
    assert "lowest-numbered centre: 2." in text
    assert "No point chose centre 3" in text


@given(POINTS, st.data(), st.sampled_from(["euclidean", "manhattan"]))
def test_knn_agrees_with_brute_force_and_scikit_learn(points, data, distance):
    labels = [data.draw(st.sampled_from(["b", "Z", "<s>", "猫"])) for _ in points]
    k = data.draw(st.integers(1, len(points)))
    sizes = np.linalg.norm(np.subtract(points, (1, 0)), 2 if distance == "euclidean" else 1, axis=1)
    votes = Counter(labels[i] for i in np.argsort(sizes, kind="stable")[:k])
    answers, agrees = solved("knn", points=points, labels=labels, query=(1, 0), k=k, distance=distance)
    assert answers["prediction"] == min(votes, key=lambda label: (-votes[label], label))
    assert agrees or (agrees is None and sorted(sizes)[k - 1] == sorted(sizes)[k])


def test_knn_ties_go_to_the_earlier_point_and_the_first_class_in_order():
    assert solved("knn", **NEIGHBOURS)[0] == {"prediction": "b"}
    assert solved("knn", **NEIGHBOURS | {"k": 2}) == ({"prediction": "a"}, True)


def test_the_nearest_points_class_wins_some_drawn_votes_and_loses_others():
    source, wins = Sampler(Catalogue().get("knn"), "medium", 1), set()
    for trace in map(source.draw, range(20)):
        furthest, nearest = (slipped(trace.problem, slip) for slip in ("furthest", "nearest-only"))
        assert furthest.answers["prediction"].label != trace.answers["prediction"].label
        wins.add(nearest.answers["prediction"].label == trace.answers["prediction"].label)
    assert wins == {True, False}


def test_floats_do_not_break_a_tie_in_the_knn_listing():
    assert abs(0.3 - 0.2) < abs(0.1 - 0.2)
    example = byhand.solve("knn", points="0.1;0.3", labels="a,b", query="0.2", k=1, replay=True)
    assert json.loads(example.render("json"))["replay"]["stdout"] == "RESULT: a"


@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from(["$x$", "a_1", "7"]), st.integers(0, 2)), min_size=1),
    st.sampled_from(["entropy", "gini"]),
)
def test_gain_is_the_fall_in_impurity_of_a_decision_stump(rows, measure):
    flags, words, classes = map(list, zip(*rows, strict=True))
    table = {"flag": list(map(int, flags)), "R&D 50%": words, "Class": classes}
    answers, agrees = solved("information-gain", table=table, target="class", measure=measure)
    tree = DecisionTreeClassifier(criterion=measure, max_depth=1).fit(np.c_[flags], classes).tree_
    after = (
        tree.impurity[1:] @ tree.n_node_samples[1:] / len(rows) if tree.node_count > 1 else tree.impurity[0]
    )
    assert answers["impurity"] == pytest.approx(tree.impurity[0], abs=1e-12)
    assert answers["gains"]["flag"] == pytest.approx(tree.impurity[0] - after, abs=1e-12)
    assert agrees


def test_a_useless_column_gains_exactly_nothing():
    table = {"a": list("xxxyyyyyy"), "b": list("pqrpqrpqr"), "c": list("ynnynnynn")}
    assert solved("information-gain", table=table, target="c")[0]["gains"]["a"] == 0


@given(POINTS, st.none() | st.integers(-9, 9))
def test_least_squares_agrees_with_numpy(points, predict_at):
    x, y = zip(*points, strict=True)
    assume(len(set(x)) > 1)
    answers, agrees = solved("least-squares", x=x, y=y, predict_at=predict_at)
    assert [answers["slope"], answers["intercept"]] == pytest.approx(np.polyfit(x, y, 1), abs=1e-9)
    assert ("prediction" in answers) == (predict_at is not None)
    assert agrees


@given(st.integers(0, 10), st.integers(0, 10), st.integers(0, 10))
def test_bayes_rule_counts_a_population_of_a_hundred(ill, caught, mistaken):
    true, false = ill * caught, (10 - ill) * mistaken
    rates = {"prior": ill / 10, "sensitivity": caught / 10, "false_positive_rate": mistaken / 10}
    answers, agrees = solved("bayes-rule", **rates, zero_division="undefined")
    assert answers["evidence"] == pytest.approx((true + false) / 100)
    assert answers["posterior"] == (pytest.approx(true / (true + false)) if true + false else None)
    assert agrees


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        (
            "bayes-rule",
            {"prior": 2, "sensitivity": 1, "false_positive_rate": 0},
            "prior: 2 must be at most 1",
        ),
        ("information-gain", {"table": {"a": "x", "buy": "y"}, "target": "by"}, "Did you mean 'buy'"),
        ("information-gain", {"table": {"buy": "y,n"}, "target": "buy"}, "only the target"),
        ("information-gain", {"table": {"a": [1] * 31, "b": range(31)}, "target": "b"}, "31 classes"),
        ("knn", NEIGHBOURS | {"k": 4}, "k is larger than the data"),
        ("knn", NEIGHBOURS | {"labels": "a,b"}, "lengths differ"),
        ("knn", NEIGHBOURS | {"query": "1,2,3"}, "the query has 3"),
        ("k-means", {"points": "1,2", "centres": "1,2;3,4"}, "k is larger than the data"),
        ("k-means", {"points": "1,2;3,4", "centres": "1;2"}, "the centres have 1"),
        ("least-squares", {"x": "2,2,2", "y": "1,2,3"}, "two different values of x"),
        ("least-squares", {"x": "1,2,3", "y": "1,2"}, "lengths differ"),
    ],
)
def test_bad_input_names_its_cause(topic, inputs, cause):
    with pytest.raises(InputError, match=cause):
        byhand.solve(topic, given=inputs)


@pytest.mark.parametrize(
    ("topic", "fixed"),
    [
        ("bayes-rule", {"prior": 0.001}),
        ("information-gain", {"target": "A"}),
        ("knn", {"k": 1}),
        ("knn", {"k": 15}),
        ("knn", {"query": "1,2,3"}),
        ("knn", {"labels": "x,y,x,y"}),
        ("knn", {"points": "0.5,1;2,2;3,0.5;4,4"}),
        ("k-means", {"centres": "1;5;9;12"}),
        ("k-means", {"points": "1,1;2,1;4,3;5,4;7,1"}),
        ("k-means", {"iterations": 5}),
        ("least-squares", {"x": "-0.5,0.25,1"}),
        ("least-squares", {"y": "1,5"}),
    ],
)
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_draws_fit_what_is_fixed(topic, fixed, difficulty):
    source = Sampler(Catalogue().get(topic), difficulty, 1, fixed)
    assert len({source.draw(item).problem.fingerprint for item in range(6)}) > 1
