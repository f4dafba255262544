"""Reading and judging one student's answers to one problem."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.cli import byhand as command
from byhand.marking.judging import judge
from byhand.marking.reading import read_items
from byhand.trace.drawing import Source, slipped
from byhand.trace.problem import pose
from byhand.trace.run import run
from byhand.trace.solution import shown

F1 = "precision-recall-f1"
COUNTS = {"tp": 6, "fp": 2, "fn": 4}  # precision 3/4, recall 3/5, F1 2/3
MEAN = "took the arithmetic mean of precision and recall"
TOPICS = list(Catalogue().all().values())
TWO_POINTS = {"points": [[0], [1], [9]], "centres": [[1], [8]], "iterations": 1}


def judged(topic, inputs, **typed):
    trace = run(pose(Catalogue().get(topic), inputs))
    pairs = [
        pair
        for name, text in typed.items()
        for parts in [trace.asked([name])]
        for pair in zip(parts, read_items(text, len(parts)), strict=True)
    ]
    return judge(trace, *zip(*pairs, strict=True), 4)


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
        *("04-Mar", "2026-03-04", "3/4/2026", "46085", "#DIV/0!", "0.75 or 0.6", "3/0", "1 1/2", "1½"),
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
    assert results("k-means", until_stable, centres="0,5") == "wrong wrong"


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
        outcomes = judge(trace, list(trace.targets().values())[-3:], typed, 4)
        assert [outcome.typed for outcome in outcomes] == typed
        assert all((outcome.result == "unreadable") == bool(outcome.reason) for outcome in outcomes)


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.id)
def test_every_topic_names_its_slips_and_survives_absurd_answers(topic):
    trace = Source(topic, "medium", 1).draw(0)
    parts = list(trace.targets().values())
    for slip in trace.slips:
        if other := slipped(trace.problem, slip):
            theirs = other.targets()
            typed = [shown(theirs[part.name].quantity, 4) if part.name in theirs else "" for part in parts]
            for outcome in judge(trace, parts, typed, 4):
                assert outcome.result != "unreadable"
                assert outcome.result != "wrong" or outcome.slip
    for filler in ("0", "1", "undefined"):
        typed = [filler if part.label is None else "" for part in parts]
        assert "follows" not in {outcome.result for outcome in judge(trace, parts, typed, 4)}
    for absurd in ("-1", "1e29", "-1e29", "1e-300"):
        typed = [absurd if index % 2 == 0 else shown(part.quantity, 4) for index, part in enumerate(parts)]
        assert all(outcome.result == "right" for outcome in judge(trace, parts, typed, 4)[1::2])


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
