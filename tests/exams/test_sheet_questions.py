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
from byhand.checking.solution import shown
from byhand.documents.blocks import Equation, Picture
from byhand.exams.cells import safe_cell
from byhand.exams.file import changed, exam_of_topics
from byhand.exams.paper import statement
from byhand.exams.roster import Student
from byhand.exams.sitting import Sitting
from byhand.inputs.values import read_number
from byhand.prose import Math
from byhand.questions.again import reproduced

CATALOGUE = Catalogue()
TOPICS = list(CATALOGUE.all())


def sitting(topic, papers, fixed=None, *, seed=1, places=4, **question):
    exam = changed(
        exam_of_topics([CATALOGUE.get(topic)], fixed, **question), {"seed": seed, "places": places}
    )
    return Sitting(exam, [Student("", "")] * papers, CATALOGUE)


def posed(*arguments, **options):
    return [paper.questions for paper in sitting(*arguments, **options).papers()]


def trace_of(question):
    return reproduced(question, CATALOGUE.get(question.origin.topic))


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
    exam = sitting(topic, 4, count=2)
    papers = list(exam.papers())
    questions = [question for paper in papers for question in paper.questions]
    traces = list(map(trace_of, questions))
    assert len({trace.problem.fingerprint for trace in traces}) == 8
    assert len({len(trace.work.steps) for trace in traces}) == 1
    assert len({tuple(paper.key()) for paper in papers}) == 1
    for question, trace in zip(questions, traces, strict=True):
        assert not trace.positions.keys() & keys_shown(statement(question, exam.exam))
        asked = {box.name for part in question.parts for box in part.boxes}
        assert not asked & keys_shown(question.grids)


@pytest.mark.parametrize("places", [1, 4])
@pytest.mark.parametrize("topic", TOPICS)
def test_exactly_one_option_is_right(topic, places):
    for (question,) in posed(topic, 4, style="multiple-choice", places=places):
        (part,) = question.parts
        (box,) = part.boxes
        values = [read_number(option.key) if box.right.numbers else option.key for option in part.options]
        pairs = list(zip(part.options, values, strict=True))
        assert [option.letter for option, value in pairs if box.right.holds(value)] == [part.key]
        assert len(set(values)) == len(values) >= (4 if box.right.numbers else 2)
        for option, value in pairs:
            assert option.slip is None or question.slip(option.slip).gives[box.name].holds(value)


@pytest.mark.parametrize("topic", ["precision-recall-f1", "confusion-matrix", "bayes-rule"])
def test_neither_place_nor_size_gives_the_right_option_away(topic):
    parts = [question.parts[0] for (question,) in posed(topic, 200, style="multiple-choice")]
    places = Counter(part.key for part in parts)
    ranks = Counter(
        sum(Fraction(option.key) < Fraction(part.boxes[0].right.key) for option in part.options)
        for part in parts
    )
    for counts in (places, ranks):
        assert len(counts) == 4
        assert chisquare(list(counts.values())).pvalue > 0.01
    assert sum(option.slip is not None for part in parts for option in part.options) > 70


def is_near(a, b):
    return abs(a - b) <= 2e-3 * abs(b)


TRICKS = {
    "its double, half or square is there": lambda x, rest: any(
        is_near(y, z) for y in rest for z in (2 * x, x / 2, x * x)
    ),
    "its negative or complement is there": lambda x, rest: any(
        is_near(y, z) for y in rest for z in (-x, 1 - x)
    ),
    "the shortest": lambda x, rest: -len(f"{x:g}"),
    "the most central": lambda x, rest: -sum(abs(x - y) for y in rest),
    "the closest to another": lambda x, rest: -min(abs(x - y) for y in rest),
}


@pytest.mark.parametrize(
    "topic", ["regression-errors", "k-means", "least-squares", "bayes-rule", "conv-size"]
)
def test_no_trick_with_the_options_beats_chance_by_much(topic):
    parts = [
        question.parts[0] for (question,) in posed(topic, 100, style="multiple-choice", difficulty="easy")
    ]
    for name, trick in TRICKS.items():
        score = 0
        for part in parts:
            values = [float(option.key) for option in part.options]
            merits = [trick(value, values[:n] + values[n + 1 :]) for n, value in enumerate(values)]
            picked = [one for one, merit in zip(part.options, merits, strict=True) if merit == max(merits)]
            score += sum(option.right for option in picked) / len(picked)
        assert score / len(parts) < 0.35, name


@pytest.mark.parametrize("topic", TOPICS)
def test_a_faded_question_shows_nothing_from_its_first_blank_onward(topic):
    for questions in posed(topic, 2, style="faded", count=3):
        cuts = []
        for question in questions:
            trace, start = trace_of(question), question.start
            cut = 1 + max((trace.positions.get(key, -1) for key in keys_shown(start)), default=-1)
            cuts.append(cut)
            assert all(box.position >= cut for part in question.parts for box in part.boxes)
            assert not any(isinstance(block, Picture) for block in start)
            # A long value that was not there before the cut can only have leaked.
            before = {shown(step, 6).lstrip("-") for step in trace.work.steps[:cut]}
            text = fragment(start, "text")
            for value in {shown(step, 6).lstrip("-") for step in trace.work.steps[cut:]} - before:
                assert len(value.rstrip("0")) < 7 or not value[-1].isdigit() or value not in text
        assert cuts[0] >= cuts[2]


def test_a_fixed_question_is_the_same_on_every_paper():
    fixed = {"tp": 6, "fp": 2, "fn": 4, "tn": 8}
    exam = sitting("precision-recall-f1", 5, fixed, style="multiple-choice")
    first, *others = (paper.questions for paper in exam.papers())
    assert others == [first] * 4
    assert first[0].parts[0].boxes[0].right.key == "0.6667"
    assert not exam.notices()


def test_papers_share_problems_only_when_there_are_too_few():
    exam = sitting("accuracy", 150, {"tp": 6, "fp": 2, "fn": 4}, difficulty="easy", count=2)
    pairs = [[question.origin.given["tn"] for question in paper.questions] for paper in exam.papers()]
    uses = Counter(tn for pair in pairs for tn in pair)
    assert all(first != second for first, second in pairs)
    assert max(uses.values()) - min(uses.values()) <= 2
    assert "some papers share one" in exam.notices()[0]


def test_parts_named_by_drawn_words_have_one_set_of_columns():
    papers = list(sitting("information-gain", 8).papers())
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
    assert max(Counter(tuple(paper.key().values()) for paper in papers).values()) < 15
