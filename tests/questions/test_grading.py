"""The rule for what is right."""

import itertools
import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.catalogue import Catalogue
from byhand.exams.file import read_tolerance
from byhand.inputs.values import read_number
from byhand.questions.accepted import Rounding
from byhand.questions.asking import asked_parts
from byhand.questions.members import read_members
from byhand.questions.scheme import Scheme
from byhand.trace.problem import pose
from byhand.trace.run import run

F1 = "precision-recall-f1"


def scheme_for(topic, name, places=4, **inputs):
    trace = run(pose(Catalogue().get(topic), inputs))
    return Scheme(trace, asked_parts(trace, [name]), Rounding(places))


def right_for(topic, name, places=4, **inputs):
    return scheme_for(topic, name, places, **inputs).right[name]


def accepts(value, typed, places):
    return Rounding(places).agreeing(read_number(value)).holds(read_number(typed))


@pytest.mark.parametrize(
    ("value", "places", "right", "wrong"),
    [
        ("5/7", 2, "0.71 0.714 5/7", "0.72 0.7 0.715"),
        ("5/8", 2, "0.63 0.625", "0.62"),
        ("-5/8", 2, "-0.63 -0.625", "-0.62 0.63"),
        ("0.71499", 2, "0.71 0.715", "0.72"),
        ("3e-5", 4, "0.00003 3.0004e-5", "0 3.001e-5"),
        ("1e-4", 4, "9.9996e-5 1.0004e-4", "9.999e-5"),
        ("0.004", 2, "0.004 0.00404", "0 0.0041"),
        ("0.001568", 4, "0.001568 1.568e-3", "0.0016 0.00157"),
        ("0.04", 1, "0 0.04", "0.1"),
        ("7", 4, "7 7.0 14/2", "7.00001"),
    ],
)
def test_an_answer_agrees_at_the_places_asked_for(value, places, right, wrong):
    assert [typed for typed in f"{right} {wrong}".split() if accepts(value, typed, places)] == right.split()


@given(st.integers(1020, 10**6), st.integers(-20, 20), st.integers(1, 4), st.sampled_from([1, -1]))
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
    right = right_for(F1, "f1", tp=1, fp=5, fn=0)
    verdicts = [right.holds(read_number(typed)) for typed in ("0.2856", "0.2857", "0.2858", "0.2859")]
    assert verdicts == [False, True, True, False]
    assert right.ends() == ("0.2857", "0.2858")


def test_a_value_that_is_no_step_may_be_rounded_too():
    words = "a b c d e f g h i"  # 1 - 11/9 is -0.2222, whose exponential is 0.80076; the exact one is 0.80074
    right = right_for("bleu", "brevity_penalty", candidate=words, references=f"{words} j k", n=1)
    assert right.ends() == ("0.8007", "0.8008")


@given(st.lists(st.integers(-25, 25), min_size=2, max_size=3))
def test_the_band_holds_every_choice_of_where_to_round_and_little_more(tenths):
    logits = [tenth / 10 for tenth in tenths]
    reached = set()
    for *powers, total in itertools.product([4, 15], repeat=len(logits) + 1):
        terms = [round(math.exp(logit), places) for logit, places in zip(logits, powers, strict=True)]
        reached.add(terms[0] / round(sum(terms), total))
    right = right_for("softmax", "probabilities[1]", logits=logits, target=1)
    assert all(right.holds(Fraction(value)) for value in reached)
    spread = max(reached) - min(reached)
    assert right.numbers.high - right.numbers.low <= 4 * spread + 5e-4


def test_zero_and_a_small_value_are_never_taken_for_each_other():
    loss = right_for("softmax", "cross_entropy", logits=[11, 0], target=1)  # p rounds to 1.0000
    assert loss.holds(read_number("1.670e-5"))
    assert not loss.holds(0)
    assert not right_for(F1, "recall", tp=0, fp=1, fn=4).holds(read_number("3e-5"))


def test_a_problem_that_rounding_blurs_is_poor():
    assert scheme_for("softmax", "cross_entropy", logits=[9, 0], target=1).is_poor
    assert not scheme_for("softmax", "cross_entropy", logits=[1, 0], target=2).is_poor
    # The arithmetic mean of 0.3333 and 0.3387 is 0.3360, and F1 is 0.3360 too, so that slip does not show.
    assert [
        slip.wording for slip in scheme_for(F1, "f1", tp=21, fp=42, fn=41).slips if "mean" in slip.wording
    ] == []


def test_undefined_is_an_answer():
    right = right_for(F1, "precision", tp=0, fp=0, fn=4, zero_division="undefined")
    assert (right.key, right.holds(None), right.holds(0)) == ("undefined", True, False)
    assert not right_for(F1, "precision", tp=0, fp=0, fn=4).holds(None)


@given(st.integers(1, 40), st.integers(0, 40), st.integers(0, 40), st.integers(0, 4))
def test_no_slip_that_is_named_is_right(tp, fp, fn, places):
    scheme = scheme_for(F1, "f1", places, tp=tp, fp=fp, fn=fn)
    assert scheme.right["f1"].holds(Fraction(2 * tp, 2 * tp + fp + fn))
    assert not any(scheme.right["f1"].holds(read_number(slip.gives["f1"].key)) for slip in scheme.slips)


@pytest.mark.parametrize(("typed", "ends"), [("0.01", ("0.6567", "0.6767")), ("3 %", ("0.6467", "0.6867"))])
def test_a_tolerance_reaches_either_side_of_the_key(typed, ends):
    assert read_tolerance(typed).widened(right_for(F1, "f1", tp=6, fp=2, fn=4)).ends() == ends


@pytest.mark.parametrize(
    "typed", ["S A C", "S,A,C", "[S, A, C]", "S → A → C", "S->A->C", "S-A-C", "SAC", "S; A; C."]
)
def test_a_sequence_is_read_as_people_write_it(typed):
    assert read_members(typed, ("S", "A", "C"), ordered=True) == ("S", "A", "C")


@pytest.mark.parametrize(
    "typed", ["{A, B}, {A, C}", "{C,A} {B,A}", "{{A, C}, {A, B}}", "AB, CA", "(A B); (A C)"]
)
def test_a_set_of_sets_is_right_in_any_order(typed):
    assert read_members(typed, ("{A, B}", "{A, C}"), ordered=False) == ("{A, B}", "{A, C}")


def test_a_member_may_hold_a_separator():
    assert read_members("New York, Saint-Denis", ("New York", "Saint-Denis"), ordered=True) == (
        "New York",
        "Saint-Denis",
    )
