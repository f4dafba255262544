"""The questions that are set, for every topic and in every style."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct, structs
from scipy.stats import chisquare
from shared import fragment

import byhand
from byhand.catalogue import Catalogue
from byhand.documents.blocks import Equation, Picture
from byhand.exams.cells import safe_cell
from byhand.exams.file import changed, exam_of_topics
from byhand.exams.paper import prompt
from byhand.exams.roster import Student
from byhand.exams.sitting import Sitting
from byhand.inputs.values import read_number
from byhand.maths.numerals import Style
from byhand.prose import Math
from byhand.trace.run import run
from byhand.trace.solution import checked, shown

CATALOGUE = Catalogue()
TOPICS = list(CATALOGUE.all())


def sitting(topic, papers, fixed=None, *, seed=1, places=4, **question):
    exam = changed(
        exam_of_topics([CATALOGUE.get(topic)], fixed, **question), {"seed": seed, "places": places}
    )
    return Sitting(exam, [Student("", "")] * papers, CATALOGUE, None, False)


def posed(*arguments, **options):
    return [questions for _, questions in sitting(*arguments, **options).papers()]


def inside(value):
    """Every block and span in a value."""
    if isinstance(value, Struct):
        yield value
        value = structs.astuple(value)
    for item in value if isinstance(value, tuple | list) else ():
        yield from inside(item)


def keys_shown(blocks):
    spans = [item for item in inside(blocks) if isinstance(item, Math | Equation)]
    cells = [key for span in spans for row in getattr(span, "cells", None) or () for key in row]
    return {*(span.key for span in spans), *cells}


@pytest.mark.parametrize("topic", TOPICS)
def test_papers_are_different_and_equally_hard(topic):
    papers = list(sitting(topic, 4, count=2).papers())
    questions = [question for _, on_paper in papers for question in on_paper]
    assert len({question.trace.problem.fingerprint for question in questions}) == 8
    assert len({len(question.trace.work.steps) for question in questions}) == 1
    assert len({tuple(paper.key()) for paper, _ in papers}) == 1
    for question in questions:
        reworked = run(question.record.problem(CATALOGUE.get(topic))).targets()
        assert [shown(reworked[part.name].quantity, 4) for part in question.record.parts] == [
            part.key for part in question.record.parts
        ]
        steps = {step.key for step in question.trace.work.steps}
        assert not steps & keys_shown(prompt(question, checked(question.trace, Style())).statement)


@pytest.mark.parametrize("places", [1, 4])
@pytest.mark.parametrize("topic", TOPICS)
def test_exactly_one_option_is_right(topic, places):
    for (question,) in posed(topic, 4, style="multiple-choice", places=places):
        (rule,), options = question.rules, question.record.options
        is_label = rule.part.label is not None
        values = [option.shown if is_label else read_number(option.shown) for option in options]
        accepted = [o.letter for o, value in zip(options, values, strict=True) if rule.right.accepts(value)]
        assert accepted == [question.record.right]
        assert len(set(values)) == len(values) >= (2 if is_label else 4)
        for option, value in zip(options, values, strict=True):
            assert option.slip is None or rule.slips[option.slip].accepts(value)


@pytest.mark.parametrize("topic", ["precision-recall-f1", "confusion-matrix", "bayes-rule"])
def test_neither_place_nor_size_gives_the_right_option_away(topic):
    questions = [question.record for (question,) in posed(topic, 300, style="multiple-choice")]
    places = Counter(question.right for question in questions)
    ranks = Counter(
        sum(Fraction(option.shown) < Fraction(question.parts[0].key) for option in question.options)
        for question in questions
    )
    for counts in (places, ranks):
        assert len(counts) == 4
        assert chisquare(list(counts.values())).pvalue > 0.01
    assert sum(option.slip is not None for question in questions for option in question.options) > 300


@pytest.mark.parametrize("topic", TOPICS)
def test_a_faded_question_shows_nothing_from_its_cut_onward(topic):
    for questions in posed(topic, 2, style="faded", count=3):
        cuts = [question.cut for question in questions]
        assert cuts[0] >= cuts[1] >= cuts[2] and cuts[0] > cuts[2]
        for question in questions:
            start = prompt(question, checked(question.trace, Style())).start
            blanked = question.trace.work.steps[question.cut :]
            assert {rule.part.quantity.key for rule in question.rules} <= {step.key for step in blanked}
            assert not {step.key for step in blanked} & keys_shown(start)
            assert not any(isinstance(block, Picture) for block in start)
            # A long value that was not there before the cut can only have leaked.
            before = {shown(step, 6).lstrip("-") for step in question.trace.work.steps[: question.cut]}
            text = fragment(start, "text")
            for value in {shown(step, 6).lstrip("-") for step in blanked} - before:
                assert len(value.rstrip("0")) < 7 or value not in text


def test_a_fixed_question_is_the_same_on_every_paper():
    fixed = {"tp": 6, "fp": 2, "fn": 4, "tn": 8}
    exam = sitting("precision-recall-f1", 5, fixed, style="multiple-choice")
    first, *others = (paper.questions for paper, _ in exam.papers())
    assert others == [first] * 4
    assert first[0].parts[0].key == "0.6667"
    assert not exam.notices()


def test_papers_share_problems_only_when_there_are_too_few():
    exam = sitting("accuracy", 150, {"tp": 6, "fp": 2, "fn": 4}, difficulty="easy", count=2)
    pairs = [[question.given["tn"] for question in paper.questions] for paper, _ in exam.papers()]
    uses = Counter(tn for pair in pairs for tn in pair)
    assert all(first != second for first, second in pairs)
    assert max(uses.values()) - min(uses.values()) <= 2
    assert "some papers share one" in exam.notices()[0]


def test_parts_named_by_drawn_words_have_one_set_of_columns():
    papers = [paper for paper, _ in sitting("information-gain", 8).papers()]
    assert len({paper.questions[0].parts[1].name for paper in papers}) > 1
    assert {tuple(paper.key()) for paper in papers} == {("1.impurity", "1.gains#1", "1.gains#2", "1.best")}


def test_one_topic_with_too_few_problems_for_a_paper_says_so():
    with pytest.raises(byhand.InputError, match=r"has only \d+ problems"):
        posed("accuracy", 1, {"tp": 6, "fp": 2, "fn": 4}, difficulty="easy", count=200)


@given(st.sampled_from("=+-@\t"), st.text("=+-@A(),"), st.decimals(allow_nan=False, allow_infinity=False))
def test_a_cell_is_never_a_formula_and_a_number_stays_plain(sign, rest, number):
    assert safe_cell(sign + rest) == f"'{sign}{rest}"
    assert safe_cell(str(number)) == str(number)


@pytest.mark.parametrize(("topic", "difficulty"), [("edit-distance", "easy"), ("word-error-rate", "medium")])
def test_most_papers_do_not_share_their_answer(topic, difficulty):
    papers = sitting(topic, 30, seed=2, difficulty=difficulty).papers()
    assert max(Counter(tuple(paper.key().values()) for paper, _ in papers).values()) < 15
