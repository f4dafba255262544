"""Kinds of part that no built-in topic asks for, and questions that come from no topic."""

from fractions import Fraction
from itertools import permutations

import pytest
from anki.collection import Collection
from export_readers import import_anki, read_canvas, read_moodle, visible
from msgspec import structs

import byhand
from byhand.documents.blocks import Paragraph
from byhand.exams.file import Exam
from byhand.exams.record import Paper
from byhand.exports import anki, canvas, moodle
from byhand.exports.pools import Quiz
from byhand.questions.accepted import Accepted, Rounding
from byhand.questions.members import compared
from byhand.questions.model import Box, Option, Part, Question, Slip, Stage

DOUBLES = """
from byhand.author import AnyOrder, InOrder, Topic, Vector

def solve(work, sizes):
    steps = [work.step(f"twice[{n}]", f"t_{n}", 2 * size, title="Doubled") for n, size in enumerate(sizes, 1)]
    return {"order": InOrder(steps), "members": AnyOrder(steps)}

TOPIC = Topic(
    id="doubles",
    title="Doubles",
    inputs={"sizes": Vector("s", "the sizes")},
    answers={"order": "the doubles in order", "members": "the set of doubles"},
    settings=["Double each of {sizes}."],
    solve=solve,
    draw=lambda draw: {"sizes": [draw.integer(1, 9), draw.integer(10, 19)]},
)
"""


def doubles(folder, sizes):
    """For the sequence and for the set, whether both importers accept a text. And the exports."""
    (file := folder / "doubles.py").write_text(DOUBLES, "utf-8")
    settings = {"given": {"sizes": sizes}, "variants": 1, "topics": file}
    done = [byhand.export("doubles", folder / name, **settings) for name in ("a.xml", "a.zip")]
    (cloze,), groups = read_moodle(done[0].path), read_canvas(done[1].path)

    def accepts(index, typed):
        assert cloze.boxes[index].respond(typed)[0] == groups[index].questions[0].accepts(typed)
        return groups[index].questions[0].accepts(typed)

    return accepts, done, cloze


def test_a_sequence_takes_the_usual_separators_and_a_set_any_order(tmp_path):
    accepts, done, _ = doubles(tmp_path, [5, 1, 3, 2])
    assert [one.notices for one in done] == [[], []]
    for order in permutations(["10", "2", "6", "4"]):
        for separator in (", ", ",", " ", "; "):
            assert accepts(0, separator.join(order)) == (order == ("10", "2", "6", "4"))
            assert accepts(1, separator.join(order))
    assert all(accepts(0, typed) for typed in ("10 -> 2 -> 6 -> 4", "10→2→6→4", "[10, 2, 6, 4]"))
    assert accepts(1, "{2, 4, 6, 10}")
    assert not any(accepts(n, typed) for n in (0, 1) for typed in ("10264", "10, 2, 6", "10, 2, 6, 4, 8"))


def test_a_large_set_is_asked_for_in_order_with_a_notice(tmp_path):
    accepts, done, cloze = doubles(tmp_path, [5, 1, 3, 2, 4])
    assert accepts(1, "2, 4, 6, 8, 10")
    assert "increasing order" in cloze.text
    assert all("only for up to 4" in one.notices[0] for one in done)


def part(name, kind, **more):
    return Part(name=name, column=name, group=name, kind=kind, label=(f"The {name}",), **more)


def boxed(name, kind, right, **more):
    return part(name, kind, boxes=(Box(name=name, label=(f"The {name}",), right=right, **more),))


def choice(name, right, count=4):
    options = (
        Option(letter=letter, key=letter, text=(f"{{{letter}}} #~",), right=letter in right)
        for letter in "ABCDEFGHIJKL"[:count]
    )
    return part(name, "choice", options=tuple(options))


ESSAY = part("reason", "by-hand", marks=Fraction(5, 2))
NUMBER = boxed("count", "number", Rounding(2).agreeing(3))


def question(*parts, **more):
    solution = (Stage(title="Think", blocks=(Paragraph(("Because.",)),)),)
    wording = (Paragraph(("A story.",)),)
    return Question(
        number=1, title="Own", rounding=Rounding(2), parts=parts, wording=wording, solution=solution, **more
    )


@pytest.fixture
def written(tmp_path):
    """Exports a question that is on two papers, and gives what is read back, and the notices."""

    def write(writer, read, own):
        quiz = Quiz(Exam(), 1, [Paper("A001", "", "", (own,))] * 2, 1)
        with (tmp_path / "export").open("wb") as stream:
            writer.write(quiz, stream, None)
        return read(tmp_path / "export"), quiz.notices()

    return write


@pytest.mark.parametrize("others", [(), (NUMBER,)])
def test_a_choice_with_several_right_options_needs_them_all(written, others):
    own = question(choice("pick", "ACD"), *others)
    (asked,), (notice,) = written(moodle, read_moodle, own)
    box = asked.boxes[0]
    assert [visible(answer[0]) for answer in box.answers] == [f"{{{letter}}} #~" for letter in "ABCD"]
    assert (box.choose(0, 2, 3), box.choose(0, 1, 2, 3)) == (1, 0)
    assert box.choose(0, 2) < 1
    assert "part of the marks" in notice
    assert "The pick" in asked.text
    groups, (notice,) = written(canvas, read_canvas, own)
    (asked,) = groups[0].questions
    assert (asked.kind, asked.keys) == ("multiple_answers_question", ["choiceA", "choiceC", "choiceD"])
    assert "part of the marks" in notice
    assert "The pick" in asked.text


def test_eleven_right_options_still_import(written):
    (asked,), _ = written(moodle, read_moodle, question(choice("pick", "ABCDEFGHIJK", 12)))
    assert asked.boxes[0].choose(*range(11)) == 1


def test_a_choice_among_other_parts_is_a_gap(written):
    (asked,), notices = written(moodle, read_moodle, question(NUMBER, choice("pick", "B")))
    assert [asked.boxes[1].choose(position) for position in range(4)] == [0, 1, 0, 0]
    assert (asked.boxes[0].respond("3")[0], notices) == (1, [])


@pytest.mark.parametrize("others", [(), (NUMBER,)])
def test_a_part_that_is_marked_by_hand_is_an_essay(written, others):
    own = question(*others, ESSAY)
    questions, _ = written(moodle, read_moodle, own)
    groups, _ = written(canvas, read_canvas, own)
    assert len({tuple(one.category) for one in questions}) == len(groups) == len(own.parts)
    essay, (other,) = questions[-1], groups[-1].questions
    assert (essay.kind, other.kind) == ("essay", "essay_question")
    assert essay.boxes[0].weight == groups[-1].points == 2.5
    assert all("A story." in text and "The reason" in text for text in (essay.text, other.text))
    assert "Because." in essay.feedback


def test_case_counts_where_it_tells_labels_apart(written):
    slips = (Slip(id="s", wording="ignored case", gives={"merge": Accepted("h")}),)
    cased = boxed("merge", "label", Accepted("H"), cased=True)
    for parts in [(cased,), (cased, NUMBER)]:
        (asked,), _ = written(moodle, read_moodle, question(*parts, slips=slips))
        assert asked.boxes[0].respond("H")[0] == 1
        assert asked.boxes[0].respond("h") == (0, "Perhaps you ignored case: that slip gives this answer.")
    assert "letter case" in written(canvas, read_canvas, question(cased))[1][0]
    offered = boxed("merge", "label", Accepted("H"), cased=True, choices=("h", "H", "t"))
    (group,), notices = written(canvas, read_canvas, question(offered))
    (asked,) = group.questions
    assert ([asked.choices[key] for key in asked.keys], len(asked.choices), notices) == (["H"], 3, [])


@pytest.mark.parametrize(
    ("kind", "members", "right", "wrong"),
    [
        ("set", [], ["none", "{}", "∅"], ["a"]),
        ("sequence", ["S", "A", "G"], ["SAG", "s-a-g", "S → A → G"], ["SGA"]),
        ("sequence", ["New York", "Rome"], ["New York,Rome"], ["New York Rome"]),
        ("set", ["{B, A}", "{C}"], ["{C}, {A, B}", "{A,B},{C}"], ["{A}, {B, C}"]),
    ],
)
def test_lists_of_other_kinds(written, kind, members, right, wrong):
    result = Accepted(", ".join(members) or "none", members=compared(members, ordered=kind == "sequence"))
    (asked,), _ = written(moodle, read_moodle, question(boxed("list", kind, result)))
    for typed in right + wrong:
        assert asked.boxes[0].respond(typed)[0] == (typed in right)


def test_very_uneven_marks_keep_within_what_moodle_stores(written):
    parts = (structs.replace(NUMBER, marks=marks) for marks in (Fraction(1, 1000), Fraction(999)))
    (asked,), _ = written(moodle, read_moodle, question(*parts))
    assert [box.weight for box in asked.boxes] == [1, 10_000]


def test_a_question_of_ones_own_is_a_card(written, tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    own = question(NUMBER, choice("pick", "AC"), ESSAY)
    (card,), _ = written(anki, lambda path: import_anki(collection, path), own)
    assert all(text in visible(card.question()) for text in ("The count", "The pick", "D. {D}", "The reason"))
    assert visible(card.note()["Answer"]) == "The count: 3; The pick: A. {A} #~; C. {C} #~"
    collection.close()
