"""Cosine similarity, PPMI and the two algorithms for hidden Markov models."""

import json
import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

import byhand
from byhand.catalogue import Catalogue
from byhand.errors import InputError
from byhand.sampling import Sampler
from byhand.trace.problem import pose
from byhand.trace.run import run

MODEL = {
    "states": ["Healthy", "Fever"],
    "symbols": ["normal", "cold", "dizzy"],
    "start": [0.6, 0.4],
    "transition": [[0.7, 0.3], [0.4, 0.6]],
    "emission": [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],
    "observations": ["normal", "cold", "dizzy"],
}
TABLE = {"counts": "6,0;9,2", "words": "tea,cup", "contexts": "hot,red", "word": "tea", "context": "hot"}


def solved(topic, inputs):
    """The answers, and whether the library listing agrees with them."""
    example = byhand.solve(topic, given=inputs, library=True)
    answers = {name: answer.value for name, answer in example.answers.items()}
    return answers, json.loads(example.render("json"))["library"]["agrees"]


def distributions(size):
    weights = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [Fraction(weight, sum(row)) for weight in row])


@st.composite
def models(draw):
    n, m = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    return {
        "states": ["<s>", "R&D_1", "$x$"][:n],
        "symbols": list(range(m)),
        "start": draw(distributions(n)),
        "transition": [draw(distributions(n)) for _ in range(n)],
        "emission": [draw(distributions(m)) for _ in range(n)],
        "observations": draw(st.lists(st.integers(0, m - 1), min_size=1, max_size=4)),
    }


def every_path(model):
    return {
        tuple(model["states"][j] for j in path): model["start"][path[0]]
        * math.prod(model["transition"][i][j] for i, j in pairwise(path))
        * math.prod(model["emission"][j][seen] for j, seen in zip(path, model["observations"], strict=True))
        for path in product(range(len(model["states"])), repeat=len(model["observations"]))
    }


@given(models())
def test_forward_adds_up_every_path(model):
    answers, agrees = solved("hmm-forward", model)
    assert answers["probability"] == pytest.approx(sum(every_path(model).values()))
    assert agrees


@given(models())
def test_viterbi_finds_a_best_path(model):
    paths = every_path(model)
    best = max(paths.values())
    assume(best)
    answers, agrees = solved("viterbi", model)
    assert paths[tuple(answers["path"])] == best
    assert answers["probability"] == pytest.approx(best)
    assert agrees or (agrees is None and list(paths.values()).count(best) > 1)


def test_viterbi_ties_go_to_the_first_state():
    even = {"start": "0.5,0.5", "transition": "0.5,0.5;0.5,0.5", "emission": "0.2,0.3,0.5;0.2,0.3,0.5"}
    example = byhand.solve("viterbi", given=MODEL | even)
    assert example.answers["path"].value == ["Healthy"] * 3
    assert "Another path is just as probable" in example.render("text")


def test_states_and_symbols_keep_their_own_spellings():
    answers, _ = solved("viterbi", MODEL | {"states": "A,B", "symbols": "a,b,c", "observations": "A b c"})
    assert answers["path"] == ["A", "A", "B"]


def test_probabilities_normalised_in_floats_are_accepted():
    rows = np.random.default_rng(1).dirichlet([1, 1, 1], size=2).tolist()
    assert any(sum(Fraction(repr(p)) for p in row) != 1 for row in rows)
    assert solved("hmm-forward", MODEL | {"emission": rows})[1]


def test_viterbi_follows_a_wrong_last_state_back():
    trace = run(pose(Catalogue().get("viterbi"), MODEL), carried={"state[3]": "Healthy"})
    assert [state.label for state in trace.answers["path"]] == ["Healthy"] * 3
    assert float(trace.answers["probability"].value) == pytest.approx(0.6 * 0.5 * 0.7 * 0.4 * 0.7 * 0.1)


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=1, max_size=8))
def test_cosine_agrees_with_scipy(pairs):
    a, b = ([number / 10 for number in vector] for vector in zip(*pairs, strict=True))
    assume(any(a) and any(b))
    answers, agrees = solved("cosine-similarity", {"a": a, "b": b})
    assert answers["cosine"] == pytest.approx(1 - cosine(a, b), abs=1e-12)
    assert agrees


@given(st.lists(st.lists(st.integers(0, 9), min_size=2, max_size=2), min_size=1, max_size=8))
def test_ppmi_agrees_with_nltk(counts):
    assume(any(counts[0]) and any(row[0] for row in counts))
    words = ["tea", *range(1, len(counts))]
    assert solved("ppmi", TABLE | {"counts": counts, "words": words})[1]


def test_a_pair_that_never_occurs_has_a_ppmi_of_zero():
    assert solved("ppmi", TABLE | {"context": "RED"}) == ({"pmi": None, "ppmi": 0}, True)


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        ("cosine-similarity", {"a": "1,2", "b": "0,0"}, "b is a zero vector"),
        ("cosine-similarity", {"a": "1,2", "b": "1,2,3"}, "lengths differ"),
        ("ppmi", TABLE | {"counts": "0,0;1,2"}, "'tea' never occurs"),
        ("ppmi", TABLE | {"counts": "1,2,3;1,2,3"}, "2 by 3"),
        ("ppmi", TABLE | {"word": "teas"}, "Did you mean 'tea'"),
        ("ppmi", TABLE | {"words": "tea,Tea"}, "stands twice"),
        ("viterbi", MODEL | {"start": "0.6,0.5"}, "sum to 1.1"),
        ("viterbi", MODEL | {"emission": "1,0,0;1,0,0"}, "every path has probability 0"),
        ("hmm-forward", MODEL | {"start": "0.2,0.3,0.5"}, "one for each state"),
        ("hmm-forward", MODEL | {"emission": "0.5,0.5;0.5,0.5"}, "emission is 2 by 2"),
        ("hmm-forward", MODEL | {"observations": "cold,dizy"}, "Did you mean 'dizzy'"),
        ("hmm-forward", MODEL | {"observations": ["cold"] * 201}, "the limit is 200"),
    ],
)
def test_bad_input_names_its_cause(topic, inputs, cause):
    with pytest.raises(InputError, match=cause):
        byhand.solve(topic, given=inputs)


@pytest.mark.parametrize(
    ("topic", "fixed"),
    [
        ("cosine-similarity", {"b": "1,-2"}),
        *(("ppmi", {name: value}) for name, value in TABLE.items()),
        ("ppmi", {"words": "a,b,c,d,e,f", "context": "Zebra"}),
        *(("viterbi", {name: value}) for name, value in MODEL.items()),
        ("hmm-forward", {"start": [0.125] * 8}),
        ("hmm-forward", {"observations": "the cat sat on The mat"}),
    ],
)
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_draws_fit_what_is_fixed(topic, fixed, difficulty):
    source = Sampler(Catalogue().get(topic), difficulty, 1, fixed)
    assert len({source.draw(item).problem.fingerprint for item in range(6)}) > 1
