"""The topics that work on words and sentences, against outside libraries and worked examples."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.errors import InputError
from byhand.sampling import Sampler
from byhand.trace.problem import pose
from byhand.trace.run import run

TOPICS = [
    "edit-distance",
    "word-error-rate",
    "bleu",
    "rouge",
    "bigram-model",
    "perplexity",
    "naive-bayes",
    "tf-idf",
    "bpe",
]
WORDS = st.sampled_from(
    ["a", "A", "b", "a,b", "1", "01", "R&D_1", "50%", "$x$", "{w}", "чай", "茶", "]", "\\"]
)
TEXT = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=4)
quick = settings(max_examples=30, deadline=None, derandomize=True)


def answers(topic, **inputs):
    return {name: answer.value for name, answer in byhand.solve(topic, given=inputs).answers.items()}


def written(topic, **inputs):
    return byhand.solve(topic, given=inputs).render("text")


def agrees(topic, **inputs):
    return json.loads(byhand.solve(topic, given=inputs, library=True).render("json"))["library"]["agrees"]


@quick
@given(st.text("abé 茶$", max_size=7), st.text("abé茶$", min_size=1, max_size=7), st.sampled_from([1, 2]))
def test_edit_distance_agrees(source, target, cost):
    assert agrees("edit-distance", source=source, target=target, substitution_cost=cost)


@quick
@given(TEXT, TEXT | st.just(""))
def test_word_error_rate_agrees(reference, hypothesis):
    assert agrees("word-error-rate", reference=reference, hypothesis=hypothesis)


@quick
@given(TEXT, TEXTS, st.integers(1, 4), st.sampled_from(["none", "add-one"]))
def test_bleu_agrees(candidate, references, n, smoothing):
    n = n if smoothing == "none" else min(n, len(candidate.split()))
    assert agrees("bleu", candidate=candidate, references=references, n=n, smoothing=smoothing)


@quick
@given(TEXT, TEXT, st.sampled_from([0, 1, "undefined"]))
def test_rouge_agrees(candidate, reference, zero_division):
    assert agrees("rouge", candidate=candidate, reference=reference, zero_division=zero_division)


@quick
@given(TEXTS, TEXT, st.sampled_from([0, 0.5, 1]))
def test_bigram_model_agrees(corpus, sentence, k):
    assert agrees("bigram-model", corpus=corpus, sentence=sentence, k=k)


@quick
@given(st.lists(st.integers(1, 1000).map(lambda count: count / 1000), min_size=1, max_size=8))
def test_perplexity_agrees(probabilities):
    assert agrees("perplexity", probabilities=probabilities)


@quick
@given(
    TEXTS, TEXT, TEXT, st.sampled_from([0, 0.5, 1]), st.sampled_from(["multinomial", "bernoulli"]), st.data()
)
def test_naive_bayes_agrees(documents, other, test, alpha, model, data):
    labels = [data.draw(st.sampled_from(["z", "$b_1", 3])) for _ in documents]
    inputs = {"documents": [*documents, other], "labels": [*labels, "m"], "test": test}
    assert agrees("naive-bayes", alpha=alpha, model=model, **inputs)


@quick
@given(TEXTS, TEXT | st.none(), st.sampled_from(["log10", "raw", "sklearn"]))
def test_tf_idf_agrees(documents, query, scheme):
    assert agrees("tf-idf", documents=documents, query=query, scheme=scheme)


@quick
@given(
    st.dictionaries(st.text("aAb1+\\", min_size=2, max_size=6), st.integers(1, 3), min_size=1, max_size=4),
    st.integers(1, 8),
    st.sampled_from([None, "_", "</w>"]),
)
def test_bpe_agrees(words, merges, end_marker):
    assert agrees("bpe", words=words, merges=merges, end_marker=end_marker)


def test_words_of_100_letters():
    assert answers("edit-distance", source="ab" * 50, target="ba" * 50) == {"distance": 2}


def test_tiny_bleu_is_zero_and_says_why():
    inputs = {"candidate": "we run fast", "references": ["we run fast"]}
    assert answers("bleu", **inputs) == {"precisions": [1, 1, 1, 0], "brevity_penalty": 1, "bleu": 0}
    assert "no 4-gram exists" in written("bleu", **inputs)
    assert answers("bleu", n=3, **inputs)["bleu"] == 1


def test_bleu_clips_to_one_reference_and_takes_the_shorter_of_two_lengths():
    found = answers("bleu", candidate="the the the", references=["the cat", "the cat the mat"], n=1)
    assert found == {"precisions": [pytest.approx(2 / 3)], "brevity_penalty": 1, "bleu": pytest.approx(2 / 3)}


def test_the_idf_of_the_book_and_of_the_library():
    documents = ["red tea", "red cup", "blue pot"]
    assert answers("tf-idf", documents=documents)["idf"]["red"] == pytest.approx(math.log10(3 / 2))
    assert round(answers("tf-idf", documents=documents, scheme="sklearn")["idf"]["red"], 4) == 1.2877
    assert "1.2877" in byhand.solve("tf-idf", documents=documents, library=True).render("text")


@pytest.mark.parametrize("scheme", ["log10", "raw", "sklearn"])
@pytest.mark.parametrize(("convention", "cosine"), [(0, 0), (1, 1), ("undefined", None)])
def test_a_query_of_unknown_terms_follows_the_convention(scheme, convention, cosine):
    found = answers("tf-idf", documents=["a", "b"], query="c", scheme=scheme, zero_division=convention)
    assert found["similarities"] == [cosine, cosine]


def test_markers_that_are_typed_are_not_added_again():
    typed = {"corpus": ["<s> we run </s> <s> we walk </s>"], "sentence": "<s> we run </s>", "k": 1}
    assert answers("bigram-model", **typed) == answers(
        "bigram-model", corpus=["we run", "we walk"], sentence="we run", k=1
    )
    assert agrees("bigram-model", **typed)
    assert "<s> we run </s>" in written("bigram-model", **typed)


def test_an_unseen_bigram_leaves_the_perplexity_undefined():
    found = answers("bigram-model", corpus=["we run"], sentence="run we")
    assert found == {"probability": 0, "perplexity": None}


def test_a_tie_between_classes_is_shown():
    inputs = {"documents": ["a", "b"], "labels": ["y", "x"], "test": "c"}
    assert answers("naive-bayes", **inputs) == {"scores": {"x": 0.5, "y": 0.5}, "prediction": "x"}
    assert "tie between x and y" in written("naive-bayes", **inputs)


def test_words_and_counts_from_a_table(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text('word,count\nhug,2\n"a,;",3\n', encoding="utf-8")
    example = byhand.solve("bpe", data=path, columns={"words": "word,count"}, merges=2)
    assert example.answers["merges"].value == [["a", ","], ["a,", ";"]]


def test_bpe_merges_from_the_left_and_stops_when_no_pair_is_left():
    assert answers("bpe", words={"aaa": 1}, merges=9) == {"merges": [["a", "a"], ["aa", "a"]]}
    assert answers("bpe", words={"a": 1}, merges=1, end_marker="</w>") == {"merges": [["a", "</w>"]]}
    assert answers("bpe", words={"ab": 1}, merges=2, end_marker="none") == {"merges": [["a", "b"]]}


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        ("edit-distance", {"source": "a" * 20_000, "target": "b" * 20_000}, "limit is 130"),
        ("edit-distance", {"source": "", "target": " "}, "both empty"),
        ("word-error-rate", {"reference": "", "hypothesis": "a"}, "reference: the text is empty"),
        ("bleu", {"candidate": " ", "references": ["a"]}, "candidate: the text is empty"),
        ("rouge", {"candidate": "a " * 200, "reference": "a"}, "limit is 130"),
        ("bigram-model", {"corpus": ["a"], "sentence": "<s> </s>"}, "sentence: the text is empty"),
        ("bigram-model", {"corpus": ["a"], "sentence": "a", "k": -1}, "cannot be negative"),
        ("perplexity", {"probabilities": [0.5, 0]}, "Probability 2 is 0"),
        ("perplexity", {"probabilities": [1.5]}, "at most 1"),
        ("naive-bayes", {"documents": ["a", "b"], "labels": ["x", "X"], "test": "a"}, "one class only"),
        ("naive-bayes", {"documents": ["a"], "labels": ["x", "y"], "test": "a"}, "labels has 2"),
        ("tf-idf", {"documents": ["a", ""]}, "text 2: the text is empty"),
        ("bpe", {"words": {"ab": 1}, "merges": 10**9}, "at most"),
        ("bpe", {"words": {"a": 1}, "merges": 1}, "no pair"),
        ("bpe", {"words": {f"{n:099}": 1 for n in range(100)}, "merges": 1}, "limit is 5,000"),
    ],
)
def test_refusals_name_their_cause(topic, inputs, cause):
    with pytest.raises(InputError, match=cause):
        byhand.solve(topic, given=inputs)


@pytest.mark.parametrize(
    ("topic", "fixed"),
    [
        ("edit-distance", {"target": "x"}),
        ("word-error-rate", {"hypothesis": "it is raining again"}),
        ("bleu", {"candidate": "it is raining again"}),
        ("bleu", {"references": ["it is raining again"]}),
        ("bleu", {"n": 4}),
        ("rouge", {"candidate": "it is raining again"}),
        ("bigram-model", {"sentence": "it is raining again", "k": 0}),
        ("bigram-model", {"corpus": ["it is raining", "it is cold again"], "k": 0}),
        ("naive-bayes", {"labels": ["x", "y", "z", "x"]}),
        ("naive-bayes", {"documents": ["free cash", "team lunch", "cash now"]}),
        ("naive-bayes", {"test": "free cash"}),
        ("tf-idf", {"query": "green tea"}),
        ("tf-idf", {"documents": ["green tea", "black tea", "black coffee"]}),
        ("bpe", {"end_marker": "_", "merges": 5}),
    ],
)
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_draws_fit_what_is_fixed(topic, fixed, difficulty):
    trace = Sampler(Catalogue().get(topic), difficulty, 1, fixed).draw(0)
    assert {name: trace.problem.given[name] for name in fixed} == fixed
    assert any(part.value or part.label for part in trace.asked())
    assert not any(step.convention for step in trace.work.steps)


@pytest.mark.parametrize("topic", TOPICS)
def test_slips_reach_what_is_asked_and_wrong_answers_can_be_carried(topic):
    def results(trace):
        return [(part.value, part.label) for part in trace.asked()]

    source = Sampler(Catalogue().get(topic), "medium", 1)
    for trace in map(source.draw, range(5)):
        assert len(trace.slips) >= 2
        assert [
            slip for slip in trace.slips if results(run(trace.problem, slip=slip)) == results(trace)
        ] == []
        wrong = {part.quantity.key: 2 if part.label is None else "x" for part in trace.targets().values()}
        assert run(trace.problem, carried=wrong).targets().keys() == trace.targets().keys()


def splits(said, heard):
    """The substitutions, deletions and insertions of every alignment, by brute force."""
    if not said or not heard:
        return {(0, len(said), len(heard))}
    return (
        {(s + (said[0] != heard[0]), d, i) for s, d, i in splits(said[1:], heard[1:])}
        | {(s, d + 1, i) for s, d, i in splits(said[1:], heard)}
        | {(s, d, i + 1) for s, d, i in splits(said, heard[1:])}
    )


@quick
@given(*[st.lists(st.sampled_from("abc"), min_size=1, max_size=5)] * 2)
def test_the_rule_for_ties_is_stated_only_where_the_errors_can_be_split_two_ways(said, heard):
    every = splits(said, heard)
    cheapest = {split for split in every if sum(split) == min(map(sum, every))}
    inputs = {"reference": " ".join(said), "hypothesis": " ".join(heard)}
    trace = run(pose(Catalogue().get("word-error-rate"), inputs))
    assert tuple(trace.step(key).value for key in ("substitutions", "deletions", "insertions")) in cheapest
    assert ("prefer a match" in written("word-error-rate", **inputs)) == (len(cheapest) > 1)


def test_bleu_is_drawn_with_and_without_a_penalty_and_has_the_slips_to_suit():
    traces = list(map(Sampler(Catalogue().get("bleu"), "easy", 1).draw, range(20)))
    found = {(trace.answers["brevity_penalty"] < 1, "no-penalty" in trace.slips) for trace in traces}
    assert found == {(True, True), (False, False)}


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_rouge_is_drawn_so_that_the_order_of_the_words_matters(difficulty):
    for trace in map(Sampler(Catalogue().get("rouge"), difficulty, 1).draw, range(10)):
        assert trace.answers["rouge_l"] < trace.answers["rouge_1"]


def test_case_is_mentioned_only_where_it_matters():
    assert "capital" in written("edit-distance", source="Cat", target="act")
    assert "capital" not in written("edit-distance", source="cat", target="act")
