"""Asking for the working: steps, grids, sequences and sets, and a question's own places."""

import pytest
from shared import fragment
from simulation import CATALOGUE, marked

import byhand
from byhand.maths.numerals import Style
from byhand.questions.accepted import Rounding
from byhand.questions.asking import asked_parts
from byhand.questions.grids import answer_grids
from byhand.questions.scheme import Scheme
from byhand.sampling import Sampler

# From "cat" to "cut": the rows below the border are 0 1 2, 1 1 2 and 2 2 1.
TABLE = 'topic = "edit-distance"\nask = ["d", "distance"]\ngiven = { source = "cat", target = "cut" }\n'
LISTS = """
from byhand.author import AnyOrder, InOrder, Topic, Vector

def solve(work, weights):
    order = sorted(range(len(weights)), key=lambda n: weights[n].value, reverse=work.slip("sorted downwards"))
    names = [work.conclude(f"item[{place}]", "x", "PQRS"[n]) for place, n in enumerate(order, 1)]
    return {"order": InOrder(names), "lightest": AnyOrder(names[:2])}

TOPIC = Topic(
    id="ordering", title="Ordering", inputs={"weights": Vector("w", "the weights")},
    settings=["P to S weigh this."],
    answers={"order": "the order", "lightest": "the two lightest"}, solve=solve,
    draw=lambda draw: {"weights": draw.sample(range(1, 50), 4)},
)
"""


@pytest.fixture
def build(tmp_path):
    def run(question, head="", **options):
        (tmp_path / "exam.toml").write_text(f"seed = 1\n{head}\n[[question]]\n{question}", encoding="utf-8")
        return byhand.sheet(tmp_path / "exam.toml", tmp_path / "out", **{"format": "text", **options})

    return run


def marks_of(sheet, *rows, **settings):
    columns = sheet.record.columns()[2:]
    results, _ = marked(sheet, [("A001", dict(zip(columns, row, strict=True))) for row in rows], **settings)
    return [[part.marks for part in paper.parts] for paper in results]


def test_a_table_is_a_grid_with_its_borders_printed_and_a_mark_a_row(build):
    sheet = build(TABLE)
    (paper,) = sheet.record.papers
    assert paper.key() == {"1.d[1]": "0; 1; 2", "1.d[2]": "1; 1; 2", "1.d[3]": "2; 2; 1", "1.distance": "1"}
    (grid,) = paper.questions[0].grids
    assert [[cell.blank for cell in row] for row in grid.rows] == [
        [False] * 5,
        *[[False, False, *[True] * 3]] * 3,
    ]
    assert [row[0].text for row in grid.rows[1:]] == [("c",), ("a",), ("t",)]
    assert marks_of(
        sheet,
        ("0 1 2", "1,1,2", "[2; 2; 1]", "1"),
        ("0 1 2", "1 2 2", "2 2 2", "2"),  # one wrong cell, from which the rest follow
        ("0 1 2", "1; 1; -", "2 2", ""),
    ) == [[1, 1, 1, 1], [1, 0, 1, 1], [1, 0, None, 0]]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["1.d"], ["0 1 2 1 1 2 2 2 1"]),
        ([f"1.d[{i},{j}]" for i in (1, 2, 3) for j in (1, 2, 3)], "012112221"),
    ],
)
def test_a_grid_may_be_typed_whole_or_a_cell_to_a_column(build, tmp_path, header, cells):
    folder = build(TABLE + "marks = { d = 6, distance = 1 }").folder
    rows = (["paper", *header, "1.distance"], ["A001", *cells, "1"])
    (tmp_path / "typed.tsv").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
    assert [part.marks for part in byhand.mark(folder, tmp_path / "typed.tsv").papers[0].parts] == [
        2,
        2,
        2,
        1,
    ]


@pytest.mark.parametrize("format", ["pdf", "tex", "md", "html", "docx"])
def test_a_paper_with_a_grid_is_written_in_every_format(build, format):
    folder = build('topic = "viterbi"\nask = ["v", "back", "path"]', format=format).folder
    (paper,) = byhand.mark(folder, folder / "teacher/key.csv", format=format).papers
    assert paper.total == paper.out_of


@pytest.mark.parametrize("topic", list(CATALOGUE.all()))
def test_every_family_of_steps_can_be_asked_for_and_no_grid_shows_its_answers(topic):
    trace = Sampler(CATALOGUE.get(topic), "easy", 1).draw(0)
    for family in dict.fromkeys(step.family for step in trace.work.steps):
        asked = asked_parts(trace, [family])
        parts = Scheme(trace, asked, Rounding(4)).parts()
        grids = answer_grids(trace, asked, Style())
        blanks = [cell for grid in grids for row in grid.rows for cell in row if cell.blank]
        assert parts and len(blanks) == sum(len(part.boxes) for part in parts if part.in_grid)
        keys = (box.right.key for part in parts for box in part.boxes)
        assert not [
            key
            for key in keys
            if len(key.strip("-0.")) > 3 and key[-1].isdigit() and key in fragment(grids, "text")
        ]


def test_a_question_may_have_its_own_places_and_says_so(build):
    question = 'topic = "softmax"\nask = ["sum"]\ngiven = { logits = [1, 2], target = 1 }\n'
    sheet = build(f"{question}places = 2\n[[question]]\n{question}")
    assert sheet.record.papers[0].key() == {"1.sum": "10.11", "2.sum": "10.1073"}
    paper = " ".join((sheet.folder / "students/A001.txt").read_text(encoding="utf-8").split())
    assert paper.count("For this question: Give answers to 2 decimal places") == 1
    with pytest.raises(byhand.InputError, match="Question 1 has changed"):
        build(f"{question}places = 3\n[[question]]\n{question}")


def test_an_exams_tolerance_leaves_counts_exact(build):
    question = 'topic = "conv-size"\nask = ["parameters"]\n'
    sheet = build(f"{question}[[question]]\n{question}tolerance = 1", head="tolerance = 1")
    typed = [str(int(key) + 1) for key in sheet.record.papers[0].key().values()]
    assert marks_of(sheet, typed) == [[0, 1]]


@pytest.mark.parametrize(
    "line", ["tolerance = -1", "tolerance = 'wide'", "tolerance = true", "tolerance = '100%'"]
)
def test_a_tolerance_that_makes_no_sense_is_refused(build, line):
    with pytest.raises(byhand.InputError, match="tolerance is an amount"):
        build(f'topic = "softmax"\n{line}')


def test_a_sequence_needs_its_order_and_a_set_does_not(build, tmp_path):
    (file := tmp_path / "ordering.py").write_text(LISTS, encoding="utf-8")
    sheet = build('topic = "ordering"\ngiven = { weights = [3, 1, 9, 2] }', topics=file)
    assert sheet.record.papers[0].key() == {"1.order": "Q, S, P, R", "1.lightest": "Q, S"}
    rows = [("q s p r", "{S, Q}"), ("S Q P R", "Q S P"), ("R P S Q", "P, R"), ("QSP", "")]
    assert marks_of(sheet, *rows, topics=file) == [[1, 1], [0, 0], [1, 0], [0, 0]]
    tried = byhand.solve("ordering", weights=[3, 1, 9, 2], topics=file, answers={"lightest": {"Q", "S"}})
    assert tried.marking["lightest"].result == "right"
