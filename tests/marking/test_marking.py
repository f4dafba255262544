"""Reading and judging one student's answers to one problem."""

import json
import random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.checking.solution import shown
from byhand.cli import byhand as command
from byhand.marking.judging import judge, settled
from byhand.marking.reading import read_items
from byhand.questions.accepted import Rounding
from byhand.questions.asking import asked_parts
from byhand.questions.model import Question
from byhand.questions.results import reworked
from byhand.questions.scheme import Scheme
from byhand.sampling import Sampler
from byhand.trace.problem import pose
from byhand.trace.run import run

F1 = "precision-recall-f1"
COUNTS = {"tp": 6, "fp": 2, "fn": 4}  # precision 3/4, recall 3/5, F1 2/3
MEAN = "took the arithmetic mean of precision and recall"
TOPICS = list(Catalogue().all().values())
TWO_POINTS = {"points": [[0], [1], [9]], "centres": [[1], [8]], "iterations": 1}


def outcomes_of(trace, typed):
    scheme = Scheme(trace, asked_parts(trace, list(typed), grids=False), Rounding(4))
    question = Question(
        number=1, title="", rounding=scheme.rounding, parts=scheme.parts(), slips=scheme.slips
    )
    return list(settled([judge(question, typed, False, lambda: trace)])[0].values())


def judged(topic, inputs, **typed):
    trace = run(pose(Catalogue().get(topic), inputs))
    boxes = {
        target.name: item
        for name, text in typed.items()
        for targets in [trace.named(name)]
        for target, item in zip(targets, read_items(text, len(targets)), strict=True)
    }
    return outcomes_of(trace, boxes)


def told(topic, answers, **inputs):
    return " ".join(byhand.solve(topic, answers=answers, **inputs).render("text").split()).split(
        "Your answer"
    )[1]


def results(topic, inputs, **typed):
    return " ".join(outcome.result for outcome in judged(topic, inputs, **typed))


@pytest.mark.parametrize(
    "typed",
    [
        *("0.75", ".75", "0,75", "0,750", "3/4", "6 / 8", "75%", "75 %", "7.5e-1", "7,50E-01", "+0.75"),
        *("7.5×10^-1", "7.5 x 10^(-1)", "7.5·10⁻¹", "= 0.75", "≈0.75", "０．７５", "\xa00.75 "),
    ],
)
def test_a_number_is_read_in_its_usual_forms(typed):
    assert results(F1, COUNTS, precision=typed) == "right"


@pytest.mark.parametrize(
    "typed",
    [
        *("04-Mar", "2026-03-04", "3/4/2026", "46085", "#DIV/0!", "0.75 or 0.6", "3/0", "?"),
        *("1e999999", "0.7.5", "__import__('os')", "7" * 2000, "TRUE"),
    ],
)
def test_what_cannot_be_read_is_not_wrong(typed):
    (outcome,) = judged(F1, COUNTS, precision=typed)
    assert outcome.result == "unreadable"
    assert outcome.reason


def test_blank_and_undefined():
    assert results(F1, COUNTS, precision="", recall=" - ", f1="Undefined") == "blank blank wrong"
    nothing_flagged = {"tp": 0, "fp": 0, "fn": 4, "zero_division": "undefined"}
    assert results(F1, nothing_flagged, precision="UNDEFINED") == "right"


def test_a_comma_before_three_digits_is_read_by_the_size_of_the_answer():
    assert results(F1, {"tp": 3, "fp": 0, "fn": 1}, precision="1,000", recall="1,000") == "right wrong"
    far = {"points": [[1250], [1250]], "centres": [[0]]}
    for typed in ("1,250", "1 250", "1,250.00"):
        assert results("k-means", far, centres=typed) == "right"


def test_a_tiny_answer_that_a_spreadsheet_cut_short_is_left_for_the_teacher():
    inputs = {"logits": [12, 0], "target": 1}  # ln(1 + e^-12) = 6.14419e-6
    verdicts = [results("softmax", inputs, cross_entropy=t) for t in ("6.144E-06", "6.14E-06", "6.14e-6")]
    assert verdicts == ["right", "unreadable", "wrong"]


def test_a_label_that_is_no_possible_answer_is_unreadable():
    assert results("k-means", TWO_POINTS, assignments="1.0; “２”; second") == "right wrong unreadable"


@pytest.mark.parametrize(
    "typed", ["1.5,2,-3", "1.5 2 -3", "[1.5, 2, -3]", "1,5; 2; -3", "(1,5 2 -3)", "[[1.5],[2],[-3]]"]
)
def test_lists(typed):
    assert [item.replace(",", ".") for item in read_items(typed, 3)] == ["1.5", "2", "-3"]


def test_one_mistake_costs_once():
    # 2 × 0.5 × 0.6 / 1.1 = 0.54545
    assert results(F1, COUNTS, precision="0.5", recall="0.6", f1="0.5455") == "wrong right follows"
    assert results(F1, COUNTS, precision="0.5", recall="0.6", f1="0.6667") == "wrong right right"
    assert results(F1, COUNTS, precision="0.5", recall="0.6", f1="0.5454") == "wrong right wrong"
    assert results(F1, COUNTS, precision="0.6", recall="0.6", f1="0.6") == "wrong right follows"


def test_a_right_answer_is_carried_as_typed_or_exactly():
    counts = {"tp": 1, "fp": 1, "fn": 5}
    # From 0.1667 and 0.7 comes 0.26927, and from 1/6 and 0.7 comes 0.26923.
    for f1 in ("0.2693", "0.2692"):
        assert results(F1, counts, precision="0.7", recall="0.1667", f1=f1) == "wrong right follows"


def test_a_wrong_label_is_followed_through():
    assert results("k-means", TWO_POINTS, assignments="1,2,2", centres="0,5") == (
        "right wrong right follows follows"
    )


def test_a_later_answer_never_excuses_an_earlier_one():
    # A start of 0 and 5 is stable too, but it is not where this start leads.
    until_stable = {"points": [[0], [4], [6]], "centres": [[4], [6]]}
    assert results("k-means", until_stable, centres="0,5").startswith("wrong")


@pytest.mark.parametrize("filler", ["0", "1", "0.5", "undefined"])
def test_one_value_in_every_box_earns_nothing(filler):
    assert results(F1, COUNTS, precision=filler, recall=filler, f1=filler) == "wrong wrong wrong"


def test_a_slip_is_named_also_on_top_of_another_mistake():
    assert judged(F1, COUNTS, f1="0.675")[0].slip == MEAN
    assert [o.slip for o in judged(F1, COUNTS, precision="0.5", recall="0.6", f1="0.55")] == [
        None,
        None,
        MEAN,
    ]


@given(st.lists(st.text(max_size=12) | st.text("0123456789.,/%e-+ ^x", max_size=12), min_size=3, max_size=3))
def test_any_text_gets_a_verdict(typed):
    for topic, inputs in ((F1, COUNTS), ("k-means", TWO_POINTS)):
        trace = run(pose(Catalogue().get(topic), inputs))
        outcomes = outcomes_of(trace, dict(zip(list(trace.targets())[-3:], typed, strict=True)))
        assert [outcome.typed for outcome in outcomes] == typed
        assert all((outcome.result == "unreadable") == bool(outcome.reason) for outcome in outcomes)


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.id)
def test_every_topic_survives_absurd_answers_and_pays_for_none(topic):
    trace = Sampler(topic, "medium", 1).draw(0)
    parts = [
        part.targets[0] for part in asked_parts(trace, list(trace.answers), grids=False) if not part.is_list
    ]
    for filler in ("0", "1", "undefined") if parts else ():
        typed = {part.name: filler if part.label is None else "" for part in parts}
        assert "follows" not in {outcome.result for outcome in outcomes_of(trace, typed)}
    for absurd in ("-1", "1e29", "-1e29", "1e-300", "inf") if parts else ():
        typed = {part.name: shown(part.quantity, 4) if n % 2 else absurd for n, part in enumerate(parts)}
        assert all(outcome.result == "right" for outcome in outcomes_of(trace, typed)[1::2])


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.id)
def test_any_mixture_of_answers_is_judged_and_what_is_right_stays_right(topic):
    trace = Sampler(topic, "easy", 2).draw(0)
    scheme = Scheme(trace, asked_parts(trace), Rounding(4))
    question = Question(
        number=1, title="", rounding=scheme.rounding, parts=scheme.parts(), slips=scheme.slips
    )
    chance, odd = (
        random.Random(0),
        ["", "?", "0", "1", "0.37", "-2", "1e-200", "inf", "undefined", "sqrt(2)", "x"],
    )
    for _ in range(25):
        slip = chance.choice([{}, *(slip.gives for slip in question.slips)])
        typed = {
            name: chance.choice([right.key, *[slip.get(name, right).key] * 2, chance.choice(odd)])
            for name, right in scheme.right.items()
        }
        (outcomes,) = settled([judge(question, typed, False, lambda: trace)])
        assert all(
            outcomes[name].result == "right" for name in typed if typed[name] == scheme.right[name].key
        )


def test_too_few_places_and_coarse_rounding_are_named():
    counts = {"tp": 1, "fp": 5, "fn": 0}  # F1 is 2/7; from a precision of 0.17 it is 0.2906
    kinds = [
        judged(F1, counts, f1=typed)[0].near for typed in ("0.286", "29%", "0.2856", "0.3", "0.35", "0.2906")
    ]
    assert kinds == ["places", "places", "rounding", None, None, "rounding"]
    assert "too few places: give 4 decimal places" in told(F1, {"f1": 0.286}, **counts)
    (power,) = judged("perplexity", {"probabilities": [0.1, 0.3]}, perplexity="5.7800")  # for 5.7735
    assert (power.result, power.near) == ("wrong", "rounding")


def test_a_slip_that_changes_several_parts_costs_once():
    inputs = {"q": [[1, 2]], "k": [[1, 0], [0, 1]], "v": [[1, 3], [2, 5]]}
    # Without the root of d, the weights are softmax(1, 2).
    outcomes = judged("attention", inputs, weights="0.2689; 0.7311", output="1.7311; 4.4622")
    assert [outcome.result for outcome in outcomes] == ["wrong", "follows", "follows", "follows"]
    assert outcomes[0].certain


def test_one_point_in_the_wrong_cluster_costs_once():
    inputs = {
        "points": [[1, 1], [2, 1], [4, 3], [7, 6], [8, 9]],
        "centres": [[1, 1], [7, 6]],
        "iterations": 1,
    }
    assert results("k-means", inputs, centres="2.3333; 1.6667; 7.5; 7.5") == "right right right right"
    assert results("k-means", inputs, centres="1.5; 1; 6.3333; 6") == "wrong follows follows follows"
    assert results("k-means", inputs, centres="1.5; 1; 6.3333; 7") == "wrong wrong wrong wrong"


def test_one_wrong_sign_in_a_gradient_costs_once():
    trace = Sampler(Catalogue().get("backprop"), "medium", 1).draw(0)
    delta = next(step for step in trace.work.steps if step.family == "delta2")
    mistaken = reworked(trace.problem, {delta.key: -delta.value})
    outcomes = outcomes_of(trace, {one.name: shown(one.quantity, 4) for one in mistaken.asked()})
    assert [outcome.result for outcome in outcomes].count("wrong") == 1


def test_one_miscopied_number_costs_once():
    # With TP=17 for 11: 17/23, 17/21 and 34/44.
    outcomes = judged(F1, {"tp": 11, "fp": 6, "fn": 4}, precision="0.7391", recall="0.8095", f1="0.7727")
    assert [(one.result, one.unseen) for one in outcomes] == [
        ("wrong", "TP"),
        ("follows", None),
        ("follows", None),
    ]


def test_two_counts_that_are_mixed_up_cost_once():
    outcomes = judged(F1, {"tp": 23, "fp": 10, "fn": 22}, precision="0.5111", recall="0.6970", f1="0.5897")
    assert [outcome.result for outcome in outcomes] == ["wrong", "follows", "right"]
    assert outcomes[0].unseen == "swapping FP and FN"


def test_percentages_without_their_sign_cost_once():
    outcomes = judged(F1, {"tp": 23, "fp": 10, "fn": 22}, precision="69.70", recall="51.11", f1="58.97")
    assert [(one.result, one.near) for one in outcomes] == [("wrong", "percent"), *[("follows", None)] * 2]


def test_an_answer_that_may_follow_from_an_unreadable_one_is_pending_too():
    typed = {"precision": "6/(6+6)", "recall": "0.1", "f1": "0.5905"}
    assert results(F1, {"tp": 31, "fp": 17, "fn": 12}, **typed) == "unreadable wrong unreadable"


@pytest.mark.parametrize(
    ("topic", "inputs", "answer"),
    [
        # .5161 × .6645 + .4839 × .3355, from shares and not from counts
        ("cohens-kappa", {"matrix": [[78, 2], [25, 50]]}, {"expected": "0.5052"}),
        # Each logarithm as ln x / 0.6931
        ("ndcg", {"relevance": [2, 5, 2, 5, 5, 0], "k": 4}, {"idcg": "11.5156"}),
        ("perplexity", {"probabilities": [0.85, 0.7, 0.25, 0.05, 0.35]}, {"cross_entropy": "1.7172"}),
        # With the greatest logit subtracted, and with the vectors normalised first
        ("softmax", {"logits": [-1.4, 0.2, 0.9, 0], "target": 1}, {"probabilities[1]": "0.0501"}),
        ("cosine-similarity", {"a": [0, 6, 4, 0], "b": [1, 9, 0, 4]}, {"cosine": "0.7565"}),
    ],
)
def test_a_formula_may_be_worked_in_another_order(topic, inputs, answer):
    assert results(topic, inputs, **answer) == "right"


def test_invented_values_are_not_followed():
    counts = {"tp": 9, "fp": 3, "fn": 1}
    assert results(F1, counts, precision="3", recall="6", f1="4") == "wrong wrong wrong"
    assert results(F1, counts, precision="3", recall="0.9", f1="1.3846") == "wrong right wrong"
    *_, f1 = judged(F1, counts, precision="0.2", recall="0.3", f1="0.24")  # as good on any paper
    assert (f1.result, f1.consistent) == ("wrong", True)
    for value in (123, 50, 1.5):
        marking = byhand.solve("ppmi", seed=1, answers={"pmi": value, "ppmi": value}).marking
        assert [outcome.result for outcome in marking.values()] == ["wrong", "wrong"]


def test_a_diagnosis_is_a_fact_only_if_it_explains_everything_and_could_not_be_guessed():
    assert f"You {MEAN}." in told(F1, {"f1": 0.675}, **COUNTS)
    assert "Possibly you used FN" in told(F1, {"precision": 0.6}, **COUNTS)
    assert f"Possibly you {MEAN}" in told(F1, {"recall": 0.123, "f1": 0.675}, **COUNTS)
    assert " You " not in told("viterbi", {"probability": 0.003}, seed=1)


def test_letter_case_counts_only_where_it_tells_labels_apart():
    words = {"words": "Hat:5,hat:2", "merges": 2}
    assert results("bpe", words, merges="a t; h at") == "right right wrong right"
    assert results("bpe", words, merges="A T; H AT") == "right right right right"


def test_a_point_is_a_thousands_mark_on_a_paper_with_decimal_commas():
    far = {"points": [[4640], [4640]], "centres": [[0]], "answers": {"centres": "4.640"}}
    for decimal_comma, result in ((True, "right"), (False, "wrong")):
        (outcome,) = byhand.solve("k-means", decimal_comma=decimal_comma, **far).marking.values()
        assert outcome.result == result


def test_any_step_family_or_row_can_be_answered():
    answers = {"D[1]": "1 1 2", "d[2,1]": 1, "distance": 1}
    marking = byhand.solve("edit-distance", source="ab", target="bc", answers=answers).marking
    assert {name: outcome.result for name, outcome in marking.items()} == {
        **dict.fromkeys(("d[1,0]", "d[1,1]", "d[1,2]", "d[2,1]"), "right"),
        "distance": "wrong",
    }


@pytest.mark.parametrize("format", ["text", "md", "tex", "html", "json"])
def test_solve_says_why_an_answer_is_wrong(format):
    assert MEAN in " ".join(byhand.solve(F1, **COUNTS, answers={"f1": 0.675}).render(format).split())


def test_solve_takes_answers_on_the_command_line():
    words = "solve softmax logits=0,0 target=1 --answer probabilities=1/2,0.4 --answer Cross_Entropy=0.6931"
    result = CliRunner().invoke(command, [*words.split(), "--format", "json"])
    marking = json.loads(result.stdout)["marking"]
    assert {part: outcome["result"] for part, outcome in marking.items()} == {
        "probabilities[1]": "right",
        "probabilities[2]": "wrong",
        "cross_entropy": "right",
    }


@pytest.mark.parametrize(
    ("inputs", "answers", "message"),
    [
        (COUNTS, {"f2": 1}, "Unknown part"),
        (COUNTS, {"f1": "lots"}, "not a number"),
        (COUNTS, {"f1": [1, 2]}, "not a list of 1"),
        (COUNTS, {"f1": 1, "F1": 1}, "twice"),
        ({}, {"f1": 1}, "--seed"),
    ],
)
def test_solve_refuses_an_answer_that_it_cannot_mark(inputs, answers, message):
    with pytest.raises(byhand.InputError, match=message):
        byhand.solve(F1, **inputs, answers=answers)
