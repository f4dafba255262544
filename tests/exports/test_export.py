"""What the three exports share: the problems, the rule for what is right, and the command."""

import csv
import json
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from export_readers import read_canvas, read_moodle, visible
from hypothesis import given
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.exams.file import changed, exam_of_topics, read_exam
from byhand.exams.roster import Student
from byhand.exams.sitting import Sitting
from byhand.maths.numbers import as_decimal, from_decimal, last_place
from byhand.writers.pictures import content

EXAM = """
title = "NLP / ML <midterm> /"
variants = 3
seed = 7

[[question]]
topic = "precision-recall-f1"
count = 2
marks = 4
ask = ["precision", "recall", "f1"]
given = { tn = 8 }

[[question]]
topic = "precision-recall-f1"
style = "multiple-choice"
marks = 2.5

[[question]]
topic = "softmax"
style = "faded"
marks = { probabilities = 3, cross_entropy = 2 }
given = { target = 1 }
"""


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """An exam as printed papers, and as Moodle and Canvas read it."""
    folder = tmp_path_factory.mktemp("exam")
    (file := folder / "exam.toml").write_text(EXAM, "utf-8")
    byhand.sheet(file, folder / "papers", format="md")
    with (folder / "papers/teacher/key.csv").open(encoding="utf-8-sig") as key:
        keys = list(csv.DictReader(key))
    moodle, canvas = (byhand.export(file, folder / name).path for name in ("pool.xml", "pool.zip"))
    return keys, read_moodle(moodle), read_canvas(canvas)


def test_moodle_has_the_problems_of_the_papers_in_order(exam):
    keys, questions, _ = exam
    assert len(questions) == 4 * 3
    for number in range(4):
        for key, question in zip(keys, questions[3 * number : 3 * number + 3], strict=True):
            printed = [answer for column, answer in key.items() if column.startswith(f"{number + 1}.")]
            if question.kind == "multichoice":
                assert ["ABCD"[[answer[2] for answer in question.boxes[0].answers].index(1)]] == printed
            else:
                assert [box.correct for box in question.boxes] == printed


def test_canvas_has_the_problems_of_the_papers_in_order(exam):
    keys, _, groups = exam
    columns = [f"{number}.{part}" for number in (1, 2) for part in ("precision", "recall", "f1")]
    for column, group in zip(columns, groups, strict=False):
        assert all(one.accepts(key[column]) for key, one in zip(keys, group.questions, strict=True))
    for key, question in zip(keys, groups[6].questions, strict=True):
        assert "ABCD"[list(question.choices).index(*question.keys)] == key["3.f1"]


def test_each_question_has_a_category_under_the_title(exam):
    categories = list(dict.fromkeys(tuple(question.category) for question in exam[1]))
    assert {category[:3] for category in categories} == {("$course$", "top", "NLP / ML <midterm> /")}
    assert [name[:2] for _, _, _, name in categories] == ["Q1", "Q2", "Q3", "Q4"]


def test_marks_and_givens_are_honoured(exam):
    _, questions, groups = exam
    assert all("TN=8" in visible(question.text) for question in questions[:6])
    assert [box.weight for box in questions[0].boxes] == [1, 1, 1]
    assert questions[6].boxes[0].weight == Decimal("2.5")
    *probabilities, loss = (box.weight for box in questions[9].boxes)
    assert sum(probabilities) * 2 == loss * 3
    assert [str(group.points) for group in groups] == [*["1.33", "1.34", "1.33"] * 2, "2.5", "3", "2"]
    assert {group.pick for group in groups} == {1}


def test_a_faded_question_starts_the_working_and_keeps_its_answers_back(exam):
    for question in exam[1][9:]:
        assert "Step 1." in question.text
        assert not any(box.correct in question.text for box in question.boxes)


def test_a_wrong_option_names_its_slip(exam):
    assert any("factor 2" in answer[3] for one in exam[1][6:9] for answer in one.boxes[0].answers)
    assert any("factor 2" in text for one in exam[2][6].questions for text in one.feedback.values())


def test_a_canvas_question_stands_alone(exam):
    assert "Find recall." in visible(exam[2][1].questions[0].text)
    assert all("the probabilities (only " in visible(one.text) for one in exam[2][7].questions)


def exported(folder, topic, inputs, **settings):
    """One problem as Moodle's question, and as Canvas's questions."""
    moodle, canvas = (
        byhand.export(topic, folder / name, given=inputs, variants=1, **settings).path
        for name in ("one.xml", "one.zip")
    )
    return read_moodle(moodle)[0], [one for group in read_canvas(canvas) for one in group.questions]


@pytest.mark.parametrize(
    ("counts", "right", "wrong"),
    [
        ({"tp": 5, "fp": 2}, ["0.71", "0.714", str(5 / 7)], ["0.72", "0.70", "0.715"]),
        ({"tp": 5, "fp": 3}, ["0.63", "0.625"], ["0.62", "0.635"]),
    ],
)
def test_the_tolerance_agrees_with_the_instruction(tmp_path, counts, right, wrong):
    moodle, canvas = exported(tmp_path, "precision-recall-f1", counts | {"fn": 9, "tn": 4}, places=2)
    assert "2 decimal places" in moodle.text
    assert "2 decimal places" in canvas[0].text
    for typed in right + wrong:
        assert moodle.boxes[0].respond(typed)[0] == canvas[0].accepts(typed) == (typed in right)


def test_f1_from_rounded_precision_and_recall_is_right(tmp_path):
    moodle, canvas = exported(tmp_path, "precision-recall-f1", {"tp": 1, "fp": 5, "fn": 0, "tn": 3})
    assert moodle.boxes[2].correct == "0.2857"
    for typed, is_right in [("0.2856", False), ("0.2857", True), ("0.2858", True), ("0.2859", False)]:
        assert moodle.boxes[2].respond(typed)[0] == canvas[2].accepts(typed) == is_right


def first_question(exam):
    return next(Sitting(exam, [Student("", "")], Catalogue()).papers()).questions[0]


def assert_accepts_as_marking_does(question, moodle, canvas):
    """At each end of every box's range, just inside it and just past it, as finely as each importer reads."""
    boxes = [(part, box) for part in question.parts for box in part.boxes]
    groups = [part.group for part, _ in boxes]
    is_whole = {part.group: not part.is_picked for part, _ in boxes}
    by_group = sorted(
        enumerate(boxes), key=lambda p: groups.index(groups[p[0]]) if is_whole[groups[p[0]]] else p[0]
    )
    for (index, (part, box)), item in zip(by_group, canvas, strict=True):
        accepted, gap = part.accepted(box), moodle.boxes[index]
        assert gap.respond(box.right.key)[0] == 1
        if accepted.numbers is None:
            for typed in (box.right.key, box.right.key.swapcase(), box.right.key + "x", *box.choices):
                assert gap.respond(typed)[0] == item.accepts(typed) == accepted.holds(typed, cased=box.cased)
            continue
        power = re.search(r"Multiply your.*?<mn>10</mn><mn>(\d+)</mn>", item.text)
        scale = 10 ** int(power[1]) if power else 1
        unit, step = last_place(box.right.key), from_decimal("0.0001") / scale
        assert Decimal(gap.correct) == Decimal(box.right.key)
        for end in (accepted.numbers.low, accepted.numbers.high):
            for value in (end + unit * from_decimal(by) for by in ("-1", "-0.01", "0", "0.01", "1")):
                assert gap.respond(as_decimal(value))[0] == accepted.holds(value), (box.name, value)
            for value in ((end // step + by) * step for by in range(-1, 3)):
                assert item.accepts(as_decimal(value * scale)) == accepted.holds(value), (box.name, value)


def from_file(folder, text):
    """The first question of an exam file: as byhand has it, as Moodle does, and as Canvas's groups."""
    (file := folder / "exam.toml").write_text(f"seed = 2\nvariants = 1\n[[question]]\n{text}", "utf-8")
    moodle, canvas = (byhand.export(file, folder / name).path for name in ("one.xml", "one.zip"))
    return first_question(read_exam(file)), read_moodle(moodle)[0], read_canvas(canvas)


def every(groups):
    return [question for group in groups for question in group.questions]


@pytest.mark.parametrize(("tolerance", "stated"), [("0.01", "within 0.01."), ('"2%"', "within 2%.")])
def test_a_tolerance_is_stated_and_accepted(tmp_path, tolerance, stated):
    question, moodle, canvas = from_file(tmp_path, f'topic = "softmax"\nplaces = 3\ntolerance = {tolerance}')
    assert_accepts_as_marking_does(question, moodle, every(canvas))
    for text in (moodle.text, every(canvas)[0].text):
        assert stated in text
        assert "Give answers to 3 decimal places" in text


@pytest.mark.parametrize(
    ("topic", "ask", "points"),
    [("edit-distance", '["d", "distance"]', 2), ("viterbi", '["v"]', 1), ("convolution", '["output"]', 1)],
)
def test_a_grid_is_a_table_of_gaps_or_one_group(tmp_path, topic, ask, points):
    question, moodle, canvas = from_file(tmp_path, f'topic = "{topic}"\nask = {ask}\nmarks = 7')
    assert_accepts_as_marking_does(question, moodle, every(canvas))
    table = moodle.text.rpartition("<table")[2].partition("</table>")[0]
    rows = [row.count("<input>") for row in table.split("<tr>") if "<input>" in row]
    assert rows == [len(part.boxes) for part in question.parts if part.in_grid] != []
    shares = [part.marks / len(part.boxes) / 7 for part in question.parts for _ in part.boxes]
    total = int(sum(box.weight for box in moodle.boxes))
    assert [Fraction(int(box.weight), total) for box in moodle.boxes] == shares
    assert "maximum mark of 7." in (tmp_path / "one.xml").read_text("utf-8")
    assert (len(canvas), sum(group.points for group in canvas)) == (points, 7)
    assert len({one.text for one in canvas[0].questions}) == sum(rows)
    assert all(one.text.count("<strong>?</strong>") == 1 for one in canvas[0].questions)


def test_cells_that_are_named_each_have_a_canvas_group(tmp_path):
    groups = from_file(tmp_path, 'topic = "k-means"\nask = ["centres[1,1]", "centres[2,1]"]')[2]
    assert [len(group.questions) for group in groups] == [1, 1]
    assert len(from_file(tmp_path, 'topic = "k-means"\nask = ["centres"]')[2]) == 1


def test_a_near_miss_is_named_and_earns_nothing(tmp_path):
    moodle, _ = exported(tmp_path, "precision-recall-f1", {"tp": 1, "fp": 5, "fn": 0, "tn": 3})
    for typed, named in [("0.2856", "rounded too much"), ("0.286", "too few places"), ("0.29", "too few")]:
        fraction, feedback = moodle.boxes[2].respond(typed)
        assert fraction == 0
        assert named in feedback
    assert moodle.boxes[2].respond("0.31") == (0, "")


def test_a_problem_that_rounding_blurs_is_reported(tmp_path):
    inputs = {"prior": "0.11", "sensitivity": "0.95", "false_positive_rate": "0.13"}
    done = byhand.export("bayes-rule", tmp_path / "a.xml", variants=1, places=2, given=inputs)
    assert [notice[:23] for notice in done.notices] == ["Rounding in the working"]


@given(st.tuples(*[st.integers(1, 40)] * 4), st.integers(1, 3))
def test_importers_accept_just_what_marking_does(tmp_path_factory, counts, places):
    inputs = dict(zip(("tp", "fp", "fn", "tn"), counts, strict=True))
    moodle, canvas = exported(tmp_path_factory.getbasetemp(), "precision-recall-f1", inputs, places=places)
    exam = exam_of_topics([Catalogue().get("precision-recall-f1")], inputs)
    assert_accepts_as_marking_does(first_question(changed(exam, {"places": places})), moodle, canvas)


def test_a_slip_earns_nothing_and_is_named(tmp_path):
    moodle, canvas = exported(tmp_path, "precision-recall-f1", {"tp": 6, "fp": 2, "fn": 4, "tn": 8})
    fraction, feedback = moodle.boxes[2].respond("0.675")
    assert fraction == 0
    assert feedback.startswith("Perhaps you ")
    assert "arithmetic mean" in feedback
    assert not canvas[2].accepts("0.675")
    assert r"\frac{6}{6+2}" in moodle.feedback
    assert "<mfrac>" in canvas[2].feedback["general_fb"]


def test_a_tiny_answer_survives(tmp_path):
    inputs = {"prior": "0.00002", "sensitivity": "0.9", "false_positive_rate": "0.5"}
    posterior = Fraction("0.000018") / (Fraction("0.000018") + Fraction("0.99998") / 2)
    assert f"{float(posterior):.3e}" == "3.600e-05"
    moodle, canvas = exported(tmp_path, "bayes-rule", inputs)
    typed = ["3.6e-5", "0.000036", "0", "3.603e-5"]
    assert [moodle.boxes[-1].respond(one)[0] for one in typed] == [1, 1, 0, 0]
    assert "Multiply your rounded answer by" in canvas[-1].text
    assert "<mn>10</mn><mn>6</mn>" in canvas[-1].text
    assert [canvas[-1].accepts(one) for one in ("36.00", "36.03", "0", "3.6e-5")] == [
        True,
        False,
        False,
        False,
    ]


def test_canvas_keeps_more_than_four_places(tmp_path):
    _, canvas = exported(tmp_path, "precision-recall-f1", {"tp": 5, "fp": 2, "fn": 1, "tn": 4}, places=6)
    assert "<mn>10</mn><mn>3</mn>" in canvas[0].text
    assert [canvas[0].accepts(typed) for typed in ("714.286", "714.285", "714.3")] == [True, False, False]


def test_an_undefined_answer_is_a_word(tmp_path):
    inputs = {"tp": 0, "fp": 0, "fn": 4, "tn": 6, "zero_division": "undefined"}
    moodle, canvas = exported(tmp_path, "precision-recall-f1", inputs)
    assert [moodle.boxes[0].respond(typed)[0] for typed in ("Undefined", "0")] == [1, 0]
    assert [canvas[0].accepts(typed) for typed in ("Undefined", "0")] == [True, False]


AWKWARD = ["*", "a*b", "<s>", "R&D_1", "a&", "&lt;", "x}y", "#a", "a~b", "a\\", "\\}", "\\*", "=1+1", "%50%"]
AWKWARD += ["$$x$$", "\\(x\\)", "{1:SA:=x}", "{#1}", "]]>", "O'Neil", "ναι"]


@pytest.mark.parametrize("label", AWKWARD)
def test_a_label_stays_text(tmp_path, label):
    inputs = {"documents": ["good fun", "dull"], "labels": [label, "other"], "test": "good"}
    gaps, canvas = exported(tmp_path, "naive-bayes", inputs | {"alpha": 1})
    inputs = {"points": [[0, 0], [5, 5]], "labels": [label, "other"], "query": [1, 1], "k": 1}
    exam = {"question": [{"topic": "knn", "ask": ["prediction"], "given": inputs}]}
    (tmp_path / "alone.json").write_text(json.dumps(exam), encoding="utf-8")
    alone, _ = exported(tmp_path, tmp_path / "alone.json", None)
    assert (gaps.kind, len(gaps.boxes), alone.kind) == ("cloze", 5, "shortanswer")
    for box in (gaps.boxes[-1], alone.boxes[0]):
        assert [box.respond(typed)[0] for typed in (label, "other", "azb", f"{label}z")] == [1, 0, 0, 0]
    assert canvas[-1].accepts(label)
    for text in (gaps.text, alone.text, canvas[-1].text):
        assert label in visible(text)
        assert not any(delimiter in text for delimiter in ("$$", "\\(x\\)"))


def test_the_width_of_a_gap_does_not_tell_the_label(tmp_path):
    def width(test):
        inputs = {"documents": ["win", "lunch"], "labels": ["spam", "ham"], "test": test, "alpha": 1}
        return max(
            len(answer[0]) for answer in exported(tmp_path, "naive-bayes", inputs)[0].boxes[-1].answers
        )

    assert width("win") == width("lunch")


def test_the_width_of_a_gap_does_not_tell_a_zero(tmp_path):
    moodle, _ = exported(tmp_path, "precision-recall-f1", {"tp": 0, "fp": 2, "fn": 4, "tn": 5})
    assert len({max(len(answer[0]) for answer in box.answers) for box in moodle.boxes}) == 1


@pytest.mark.parametrize("topic", [topic.id for topic in byhand.list_topics()])
def test_every_topic_is_marked_as_on_paper_and_has_its_figures(tmp_path, topic):
    question, moodle, canvas = from_file(tmp_path, f'topic = "{topic}"\ndifficulty = "hard"')
    assert_accepts_as_marking_does(question, moodle, every(canvas))
    blocks = [*question.wording, *(block for stage in question.solution for block in stage.blocks)]
    figures = {content(block.figure, "svg") for block in blocks if hasattr(block, "figure")}
    assert figures == set(moodle.files.values())


def test_a_long_question_is_shortened_for_canvas(tmp_path):
    path = byhand.export(
        "k-means", tmp_path / "a.zip", style="faded", difficulty="hard", variants=1, seed=3
    ).path
    assert all("Step 1." in one.text for group in read_canvas(path) for one in group.questions)


def test_a_question_too_long_for_canvas_is_refused_and_the_old_file_stays(cli, tmp_path):
    (tmp_path / "quiz.zip").write_text("old", "utf-8")
    documents = json.dumps([f"{'long' * 250} {number}" for number in range(20)])
    words = [f"documents={documents}", "labels=" + ",".join("ab" * 10), "test=1", "alpha=1"]
    status, _, message = cli("export", "naive-bayes", *words, "-o", "quiz.zip")
    assert status == 2
    assert "16,384" in message
    assert (tmp_path / "quiz.zip").read_text("utf-8") == "old"


@pytest.mark.parametrize("name", ["pool.xml", "pool.zip"])
def test_an_assessed_pool_has_a_fresh_seed_that_repeats_it(cli, tmp_path, name):
    def build(*more):
        status, output, message = cli("export", "accuracy", "--variants", 2, "-o", name, *more)
        assert (status, output) == (0, "")
        return (tmp_path / name).read_bytes(), message.split()[-1]

    first, seed = build()
    assert build()[0] != first
    assert build("--seed", seed)[0] == first


def test_a_problem_is_in_a_pool_once(cli, tmp_path):
    _, _, message = cli("export", "accuracy", "tp=1", "fp=2", "fn=3", "tn=4", "--to", "Moodle", "-o", "a.xml")
    assert "only 1 different problem" in message
    assert len(read_moodle(tmp_path / "a.xml")) == 1


def test_a_roster_sets_the_number_of_variants_and_stays_private(tmp_path):
    (tmp_path / "class.csv").write_text("id,name\ns1,Student 01\ns2,Student 02\n", "utf-8")
    (tmp_path / "exam.toml").write_text('roster = "class.csv"\n[[question]]\ntopic = "accuracy"\n', "utf-8")
    done = byhand.export(tmp_path / "exam.toml", tmp_path / "a.xml")
    assert done.questions == 2
    assert "Student" not in done.path.read_text("utf-8")


def test_a_template_of_your_own_is_used(tmp_path):
    (folder := tmp_path / "own/moodle").mkdir(parents=True)
    (folder / "blocks.j2").write_text("{% macro closing(quiz) %}<!-- mine --></quiz>{% endmacro %}", "utf-8")
    done = byhand.export("accuracy", tmp_path / "a.xml", variants=1, templates=folder.parent)
    assert done.path.read_text("utf-8").endswith("<!-- mine --></quiz>\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("softmax --to moddle -o a.xml", "Did you mean 'moodle'"),
        ("softmax -o a.txt", "--to moodle"),
        ("softmax --to anki -o a.zip", "a.apkg"),
        ("softmax --variants 0 -o a.xml", "from 1 to"),
        ("softmax --variants 5000 --count 200 -o a.xml", "limit"),
        ("sofmax -o a.xml", "Did you mean 'softmax'"),
        ("missing.toml -o a.xml", "missing.toml"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(cli, tmp_path, words, cause):
    status, _, message = cli("export", *words.split())
    assert status == 2
    assert cause in message
    assert not list(tmp_path.iterdir())
