"""The evaluation topics against scikit-learn, on inputs that no draw would give."""

import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics

import byhand
from byhand.catalogue import Catalogue
from byhand.trace.problem import pose
from byhand.trace.run import run

quick = settings(max_examples=15)
WORDS = ["R&D_1 50%", "$x$ #a", "<s>", "猫", "a,b]", "{given}", "O'Neil"]
zero_division = st.sampled_from([0, 1, "undefined"])
counts = st.lists(st.sampled_from([0, 0, 1, 2, 7, 1000]), min_size=4, max_size=4).filter(any)
tenths = st.integers(0, 10).map(lambda n: n / 10)


def columns(first, second, most=60):
    rows = st.lists(st.tuples(first, second), min_size=1, max_size=most)
    return rows.map(lambda pairs: [list(column) for column in zip(*pairs, strict=True)])


def agreed(topic, **inputs):
    """The answers, once the listing has agreed with them or has explained why it cannot."""
    example = byhand.solve(topic, library=True, **inputs)
    library = json.loads(example.render("json"))["library"]
    assert library["agrees"] or (library["differs"] and "RESULT:" in library["stdout"]), library
    example.render("md")
    return {name: answer.value for name, answer in example.answers.items()}


@quick
@given(columns(st.integers(0, 1), tenths).filter(lambda lists: len(set(lists[0])) == 2))
def test_the_rates_are_the_points_of_the_roc_curve(lists):
    steps = run(pose(Catalogue().get("roc-auc"), {"y_true": lists[0], "scores": lists[1]})).work.steps
    fpr, tpr, _ = metrics.roc_curve(*lists, drop_intermediate=False)
    for family, rates in (("fpr", fpr), ("tpr", tpr)):
        found = [float(step.value) for step in steps if step.family == family]
        assert found == pytest.approx(list(rates))


@quick
@given(counts, zero_division, st.sampled_from([0, 0.5, 1, 3]))
def test_counts(four, zero_division, beta):
    cells = dict(zip(("tp", "fp", "fn", "tn"), four, strict=True))
    agreed("confusion-matrix", **cells)
    agreed("accuracy", **cells)
    agreed("f-beta", beta=beta, zero_division=zero_division, **cells)
    agreed("specificity-mcc", zero_division=zero_division, **cells)


@quick
@given(columns(st.sampled_from(WORDS[:2]), st.sampled_from(WORDS[:2])))
def test_two_odd_labels(lists):
    for topic in ("confusion-matrix", "accuracy", "specificity-mcc"):
        agreed(topic, y_true=lists[0], y_pred=lists[1], positive=lists[1][0])


@quick
@given(
    columns(st.sampled_from(WORDS), st.sampled_from(WORDS)),
    st.sampled_from(["true", "predicted"]),
    st.sampled_from(["mean-of-f1", "f1-of-means"]),
    zero_division,
)
def test_multiclass_f1(lists, rows, macro, zero_division):
    options = {"rows": rows, "macro": macro, "zero_division": zero_division}
    found = agreed("multiclass-f1", y_true=lists[0], y_pred=lists[1], **options)
    assert found["weighted_f1"] == pytest.approx(metrics.f1_score(*lists, average="weighted"))


@quick
@given(
    counts, st.sampled_from(["true", "predicted"]), st.sampled_from(["per-rater", "pooled"]), zero_division
)
def test_matrices(four, rows, marginals, zero_division):
    matrix = [four[:2], four[2:]]
    agreed("multiclass-f1", matrix=matrix, rows=rows, zero_division=zero_division)
    agreed("cohens-kappa", matrix=matrix, marginals=marginals, zero_division=zero_division)


@quick
@given(columns(st.integers(-1, 2), st.integers(-1, 2)), st.sampled_from(["per-rater", "pooled"]))
def test_kappa_from_labels(lists, marginals):
    agreed("cohens-kappa", y_true=lists[0], y_pred=lists[1], marginals=marginals)


@quick
@given(columns(st.integers(0, 1), st.integers(-3, 3), most=120))
def test_tied_scores(lists):
    assume(len(set(lists[0])) == 2)
    for topic in ("roc-auc", "average-precision"):
        agreed(topic, y_true=lists[0], scores=lists[1])


@quick
@given(columns(st.integers(0, 1), tenths), st.sampled_from(["e", 2]))
def test_log_loss(lists, base):
    possible = [0.5 if p == 1 - label else p for label, p in zip(*lists, strict=True)]
    agreed("log-loss", y_true=lists[0], probabilities=possible, base=base)


@quick
@given(columns(st.integers(-2, 2), tenths), zero_division)
def test_regression_errors(lists, zero_division):
    agreed("regression-errors", y_true=lists[0], y_pred=lists[1], zero_division=zero_division)


@quick
@given(
    st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=25), min_size=1, max_size=6),
    st.integers(1, 8),
    st.none() | st.integers(0, 2),
    zero_division,
)
def test_ranking(rankings, k, missed, zero_division):
    totals = None if missed is None else [sum(results) + missed for results in rankings]
    k = min(k, max(map(len, rankings)))
    agreed("ranking", rankings=rankings, k=k, total_relevant=totals, zero_division=zero_division)


@quick
@given(
    st.lists(st.sampled_from([0, 0, 0.5, 1, 3]), min_size=1, max_size=50),
    st.integers(1, 50),
    st.none() | st.lists(st.integers(0, 4), max_size=3),
    st.sampled_from(["linear", "exponential"]),
    zero_division,
)
def test_ndcg(relevance, k, unranked, gain, zero_division):
    judged = None if unranked is None else relevance + unranked
    k = min(k, len(judged or relevance))
    agreed("ndcg", relevance=relevance, k=k, judged=judged, gain=gain, zero_division=zero_division)
