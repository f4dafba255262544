"""The rule for what is right."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.catalogue import Catalogue
from byhand.inputs.values import read_label, read_number
from byhand.maths.expression import Quantity
from byhand.trace.grading import rules, target
from byhand.trace.problem import pose
from byhand.trace.run import Target, run

F1 = "precision-recall-f1"


def rule_for(topic, name, places=4, **inputs):
    trace = run(pose(Catalogue().get(topic), inputs))
    return rules(trace, trace.asked([name]), places, slips=True)[0]


def accepts(value, typed, places):
    part = Target("x", "x", "x", Quantity("x", "x", read_number(value)))
    return target(part, places).accepts(read_number(typed))


@pytest.mark.parametrize(
    ("value", "places", "right", "wrong"),
    [
        ("5/7", 2, "0.71 0.714 5/7", "0.72 0.7 0.715"),
        ("5/8", 2, "0.63 0.625", "0.62"),
        ("-5/8", 2, "-0.63 -0.625", "-0.62 0.63"),
        ("0.71499", 2, "0.71 0.715", "0.72"),
        ("3e-5", 4, "0.00003 3.0004e-5", "0 3.001e-5"),
        ("1e-4", 4, "9.9996e-5 1.0004e-4", "9.999e-5"),
        ("0.004", 2, "0 0.004", "0.01"),
        ("7", 4, "7 7.0 14/2", "7.00001"),
    ],
)
def test_an_answer_agrees_at_the_places_asked_for(value, places, right, wrong):
    assert [typed for typed in f"{right} {wrong}".split() if accepts(value, typed, places)] == right.split()


@given(st.integers(100, 10**6), st.integers(-20, 20), st.integers(1, 4), st.sampled_from([1, -1]))
def test_agreement_is_that_of_the_decimal_module(digits, gap, places, sign):
    value, typed = (sign * Decimal(number).scaleb(-5) for number in (digits, digits + gap))
    if value != int(value):
        near = [number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) for number in (value, typed)]
        longer = value.quantize(Decimal(1).scaleb(-places - 1), ROUND_HALF_UP)
        assert accepts(value, typed, places) == (near[0] == near[1] or typed == longer)


@given(st.integers(1000, 10**5), st.integers(-20, 20), st.integers(1, 4))
def test_small_values_agree_in_significant_figures(digits, gap, places):
    value, typed = (Decimal(number).scaleb(-12) for number in (digits, digits + gap))
    near, longer = (Context(figures, ROUND_HALF_UP).plus for figures in (places, places + 1))
    assert accepts(value, typed, places) == (near(value) == near(typed) or typed == longer(value))


def test_f1_may_come_from_rounded_precision_and_recall():
    rule = rule_for(F1, "f1", tp=1, fp=5, fn=0)
    verdicts = [rule.right.accepts(read_number(typed)) for typed in ("0.2856", "0.2857", "0.2858", "0.2859")]
    assert verdicts == [False, True, True, False]
    assert [(numbers.low, numbers.high) for numbers in rule.right.ranges] == [
        (Fraction("0.28565"), Fraction("0.28585"))
    ]


def test_zero_and_a_small_value_are_never_taken_for_each_other():
    loss = rule_for("softmax", "cross_entropy", logits=[11, 0], target=1)  # p rounds to 1.0000
    assert loss.right.accepts(read_number("1.670e-5"))
    assert not loss.right.accepts(0)
    assert not rule_for(F1, "recall", tp=0, fp=1, fn=4).right.accepts(read_number("3e-5"))


def test_undefined_is_an_answer():
    rule = rule_for(F1, "precision", tp=0, fp=0, fn=4, zero_division="undefined")
    assert (rule.right.shown, rule.right.accepts(None), rule.right.accepts(0)) == ("undefined", True, False)
    assert not rule_for(F1, "precision", tp=0, fp=0, fn=4).right.accepts(None)


def test_a_label_is_right_however_it_is_spelt():
    rule = rule_for("k-means", "assignments[2]", points=[[0], [9]], centres=[[1], [8]])
    assert [rule.right.accepts(read_label(typed)) for typed in ("2", "2.0", "1")] == [True, True, False]


def test_a_slip_is_named():
    rule = rule_for(F1, "f1", tp=6, fp=2, fn=4)
    for typed, slips in (("0.675", ["took the arithmetic mean of precision and recall"]), ("0.123", [])):
        assert not rule.right.accepts(read_number(typed))
        assert [name for name, gives in rule.slips.items() if gives.accepts(read_number(typed))] == slips


@given(st.integers(1, 40), st.integers(0, 40), st.integers(0, 40), st.integers(0, 4))
def test_no_slip_is_ever_right_and_ranges_stand_apart(tp, fp, fn, places):
    rule = rule_for(F1, "f1", places, tp=tp, fp=fp, fn=fn)
    assert rule.right.accepts(Fraction(2 * tp, 2 * tp + fp + fn))
    assert all(one.precedes(other) for one, other in pairwise(rule.right.ranges))
    for gives in rule.slips.values():
        (numbers,) = gives.ranges
        for value in (numbers.low, numbers.high, read_number(gives.shown)):
            assert not (gives.accepts(value) and rule.right.accepts(value))
