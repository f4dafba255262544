"""`byhand mark`, on papers that `byhand sheet` made."""

import csv
import datetime
import re
import shutil

import openpyxl
import pytest
from click.testing import CliRunner
from shared import contents

import byhand
from byhand.catalogue import Catalogue
from byhand.cli import byhand as command

# Every paper has precision 3/4, recall 3/5 and F1 2/3, and then the probabilities 0.2689 and 0.7311.
EXAM = """
title = "Quiz"
roster = "class.csv"
seed = 1
{settings}

[[question]]
topic = "precision-recall-f1"
marks = 6
ask = ["precision", "recall", "f1"]
given = {{ tp = 6, fp = 2, fn = 4, tn = 8 }}

[[question]]
topic = "softmax"
marks = 1
ask = ["probabilities"]
given = {{ logits = [1, 2], target = 1 }}
"""
ROSTER = "id,name\n0071,Student One\n0072,Student <b>Two</b>\n=1+1,Student Three\n"
HEADER = "paper,student,1.precision,1.recall,1.f1,2.probabilities[1],2.probabilities[2]"
RIGHT = "0.75,0.6,0.6667,0.2689,0.7311"
MEAN = "took the arithmetic mean of precision and recall"


def set_exam(folder, text):
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    (folder / "exam.toml").write_text(text, encoding="utf-8")
    return byhand.sheet(folder / "exam.toml", folder / "exam", format="text").folder


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return set_exam(tmp_path_factory.mktemp("printed"), EXAM.format(settings=""))


@pytest.fixture
def exam(printed, tmp_path):
    return shutil.copytree(printed, tmp_path / "exam")


def mark(exam, *rows, header=HEADER, **settings):
    answers = exam.parent / "answers.csv"
    answers.write_text("\n".join([header, *rows]), encoding="utf-8")
    return byhand.mark(exam, answers, **settings)


def lines(path):
    return path.read_text(encoding="utf-8-sig").splitlines()


def test_marks_have_the_shape_of_the_key(exam):
    result = mark(exam, "A002,0072,0.5,3/5,0.5455,,0.7311", f"A001,0071,{RIGHT}")
    assert lines(exam / "teacher/marks.csv") == [
        f"{HEADER.replace('student', 'student,name')},Q1,Q2,total,so far,feedback",
        "A001,0071,Student One,2,2,2,0.5,0.5,6,1,7,,feedback/0071-A001.html",
        "A002,0072,Student <b>Two</b>,0,2,2,0,0.5,4,0.5,4.5,,feedback/0072-A002.html",
        "A003,'=1+1,Student Three,,,,,,,,,,",
    ]
    assert result.notices == ["Absent, with no row: paper A003 of '=1+1'."]


def test_follow_through_can_be_turned_off(tmp_path):
    exam = set_exam(tmp_path, EXAM.format(settings="follow_through = false"))
    assert mark(exam, "A001,0071,0.5,0.6,0.5455,,").papers[0].total == 2


@pytest.mark.parametrize("style", ["written", "multiple-choice", "faded"])
def test_the_key_earns_full_marks_in_every_topic(style, tmp_path):
    sheet = byhand.sheet(list(Catalogue().all()), tmp_path, format="text", style=style, seed=1, variants=2)
    result = byhand.mark(sheet.folder, sheet.folder / "teacher/key.csv", feedback=False)
    assert [paper.total / paper.out_of for paper in result.papers] == [1, 1]
    assert not result.notices


def test_every_topic_gives_its_working_as_feedback(tmp_path):
    topics = Catalogue().all()
    sheet = byhand.sheet(list(topics), tmp_path / "exam", format="text", seed=1, difficulty="easy")
    header = sheet.record.columns()
    with (tmp_path / "answers.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, ["A001", "", *["-12345"] * (len(header) - 2)]])
    result = byhand.mark(sheet.folder, tmp_path / "answers.csv")
    assert result.papers[0].total == 0
    assert (result.feedback / "A001.html").read_text(encoding="utf-8").count("Step 1. ") == len(topics)


def test_an_option_is_marked_and_diagnosed_by_its_letter(tmp_path):
    question = 'topic = "precision-recall-f1"\nstyle = "multiple-choice"\nask = ["f1"]'
    exam = set_exam(tmp_path, f"seed = 1\n[[question]]\n{question}\ngiven = {{ tp = 6, fp = 2, fn = 4 }}")
    paper = (exam / "students/A001.txt").read_text(encoding="utf-8")
    right, mean = (re.search(rf"\b([A-D])\W+{value}", paper)[1] for value in ("0.6667", "0.6750"))
    rows = [f"A001,s{n},{typed}" for n, typed in enumerate([f"({right.lower()})", mean, "AB", "Z"])]
    outcomes = [paper.parts[0].outcome for paper in mark(exam, *rows, header="paper,student,1.f1").papers]
    assert [(outcome.result, outcome.slip) for outcome in outcomes] == [
        ("right", None),
        ("wrong", MEAN),
        ("unreadable", None),
        ("unreadable", None),
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (HEADER.replace(",", ";"), "A001;0071;0,75;0,6;0,6667;0,2689;0,7311"),
        (f"Quiz answers\n\n{HEADER.upper()}", f"\n a001 ,71,{RIGHT}\n,,,,,,"),
        (f"name,{HEADER},comment", f"Student One,A001,0071,{RIGHT},neat"),
        (HEADER, f",0071,{RIGHT}"),
        (HEADER, f"A001,,{RIGHT}"),
        ("1.f1,2.probabilities,1.recall,1.precision,paper", '2/3,"[0.2689, 0.7311]",60%,.75,A001'),
    ],
)
def test_a_table_may_be_saved_in_many_ways(exam, header, row):
    (paper,) = mark(exam, row, header=header).papers
    assert (paper.paper, paper.student, paper.total) == ("A001", "0071", 7)


def test_a_date_in_a_workbook_is_left_for_the_teacher(exam):
    book = openpyxl.Workbook()
    book.active.append(HEADER.split(","))
    book.active.append(["A001", 71, datetime.date(2027, 3, 4), 0.6, 2 / 3, 0.2689, 0.7311])
    book.save(exam / "answers.xlsx")
    result = CliRunner().invoke(command, ["mark", str(exam), str(exam / "answers.xlsx")])
    assert "Row 2, paper A001, 1.precision: '2027-03-04' is a date" in result.stderr
    assert lines(exam / "teacher/marks.csv")[1].startswith("A001,0071,Student One,?,2,2,0.5,0.5,?,1,?,5,")
    assert "2027-03-04" in (exam / "teacher/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "notice", "totals"),
    [
        ([f"B001,0072,{RIGHT}"], "Unknown papers, not marked: 'B001' in row 3", "7,,"),
        ([f"A001,0071,{RIGHT}"], "Duplicate rows that agree", "7,,"),
        (["A001,0071,1,,,,"], "Duplicate rows that disagree", "?,,"),
        ([f"A001,0072,{RIGHT}"], "printed for another student", "7,7,"),
        ([f"A002,0071,{RIGHT}"], "more than one paper", "7,7,,"),
        (["A002,0072,,,,,"], "No answers", "7,0,"),
    ],
)
def test_doubtful_rows_are_reported(exam, rows, notice, totals):
    result = mark(exam, f"A001,0071,{RIGHT}", *rows)
    assert any(notice in text for text in result.notices)
    assert ",".join(row["total"] for row in csv.DictReader(lines(result.marks))) == totals


def test_feedback_starts_at_the_first_step_that_went_wrong(exam):
    result = mark(exam, "A001,0071,0.75,0.6,0.675,0.2689,0.7311", "A002,0072,0.75,0.1,,,", format="text")
    first, second = (" ".join(lines(result.feedback / name)) for name in ("0071-A001.txt", "0072-A002.txt"))
    assert MEAN in " ".join(first.split())
    assert re.findall(r"Step \d\. \w+", first) == ["Step 3. F1"]
    assert re.findall(r"Step \d\. \w+", second)[0] == "Step 2. Recall"


def test_feedback_is_the_same_whoever_else_is_marked(exam):
    row = "A002,0072,<script>,0.6,0.675,,"
    alone = (mark(exam, row).feedback / "0072-A002.html").read_bytes()
    result = mark(exam, f"A001,0071,{RIGHT}", row, "A002,0071,1,1,1,1,1")
    assert (result.feedback / "0072-A002.html").read_bytes() == alone
    assert b"Student" not in (result.feedback / "0071-A002.html").read_bytes()
    assert b"<script>" not in alone and b"<b>" not in alone
    assert len(alone) < 30_000
    assert (result.feedback / re.search(r"url\((.+?)\)", alone.decode())[1]).is_file()


def test_the_report_has_the_spread_the_success_rates_and_the_slips(exam):
    rows = [f"A001,0071,{RIGHT}", "A002,0072,0.75,0.6,0.675,,", "A003,,,,,,"]
    report = " ".join(mark(exam, *rows, format="text").report.read_text(encoding="utf-8").split())
    for fact in ("the mean is 5.5", "4–5: 1", "6–7: 1", "1.precision: 100%", "1.f1: 50%", f"Q1: {MEAN}: 1"):
        assert fact in report


@pytest.mark.parametrize("format", ["pdf", "docx", "md", "tex"])
def test_other_formats(exam, format):
    result = mark(exam, "A002,0072,$x_1 & #a,0.6,0.675,,", format=format)
    assert result.report.name == f"report.{format}"
    assert (result.feedback / f"0072-A002.{format}").stat().st_size > 1000


def test_marking_again_replaces_its_own_files_and_keeps_edited_marks(exam):
    mark(exam, f"A001,0071,{RIGHT}")
    result = mark(exam, f"A002,0072,{RIGHT}")
    assert [path.name for path in result.feedback.glob("*.html")] == ["0072-A002.html"]
    edited = result.marks.read_bytes().replace(b",7", b",6")
    result.marks.write_bytes(edited)
    for _ in range(2):
        result = mark(exam, f"A001,0071,{RIGHT}")
        assert (exam / "teacher/marks.csv").read_bytes() == edited
        assert result.marks.name == "marks-new.csv"
        assert "marks.csv has been edited" in result.notices[-1]


def test_printing_again_leaves_the_marks(tmp_path):
    exam = set_exam(tmp_path, EXAM.format(settings=""))
    mark(exam, f"A001,0071,{RIGHT}")
    before = contents(exam)
    assert contents(set_exam(tmp_path, EXAM.format(settings=""))) == before


def test_an_interruption_loses_nothing(exam):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    mark(exam, f"A001,0071,{RIGHT}")
    before = contents(exam)
    with pytest.raises(KeyboardInterrupt):
        mark(exam, "A001,0071,1,,,,", "A002,0072,1,,,,", progress=interrupt)
    assert contents(exam) == before


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (HEADER.replace(",1.f1", ""), "A001,0071,1,1,1,1", "no column 1.f1"),
        (HEADER.replace("recall", "recal"), f"A001,0071,{RIGHT}", "Did you mean '1.recall'"),
        (HEADER, f"B001,,{RIGHT}", "another exam"),
        (HEADER, "A001,0071,0,75,0,6,0,6667,0,2689,0,7311", "12 cells"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(exam, header, row, message):
    before = contents(exam)
    with pytest.raises(byhand.InputError, match=message):
        mark(exam, row, header=header)
    assert contents(exam) == before


def test_marks_are_not_taken_for_answers(exam):
    with pytest.raises(byhand.InputError, match="holds marks"):
        byhand.mark(exam, mark(exam, f"A001,0071,{RIGHT}").marks)


def test_a_damaged_record_is_refused(exam):
    record = exam / "teacher/exam.json"
    record.write_bytes(record.read_bytes().replace(b"0.7500", b"0.7600"))
    with pytest.raises(byhand.InputError, match="damaged"):
        mark(exam, f"A001,0071,{RIGHT}")


def test_a_table_that_was_not_filled_in_replaces_no_marks(exam):
    mark(exam, f"A001,0071,{RIGHT}")
    before = contents(exam)
    with pytest.raises(byhand.InputError, match="holds no answers"):
        byhand.mark(exam, exam / "teacher/answers.csv")
    assert contents(exam) == before


def test_lost_zeros_give_no_marks_to_another_student(tmp_path):
    (tmp_path / "twins.csv").write_text("id,name\n0071,One\n71,Two\n", encoding="utf-8")
    exam = set_exam(tmp_path, EXAM.format(settings="").replace("class.csv", "twins.csv"))
    result = mark(exam, f"A001,71,{RIGHT}", "a2,71,0.75,,,,")
    assert [(paper.paper, paper.student, paper.total) for paper in result.papers] == [
        ("A001", "0071", 7),
        ("A002", "71", 2),
    ]
    assert not result.notices


def test_the_report_keeps_the_parts_in_order_around_an_unreadable_answer(exam):
    result = mark(exam, "A001,0071,04-Mar,0.6,0.6667,,", f"A002,0072,{RIGHT}", format="text")
    assert "1.precision: 100%; 1.recall: 100%" in result.report.read_text(encoding="utf-8")


def adjust(exam, *rows, header="paper,column,marks,comment"):
    (exam / "teacher/adjustments.csv").write_text("\n".join([header, *rows]), encoding="utf-8")


def text_of(path):
    return " ".join(path.read_text(encoding="utf-8").split())


def test_the_marker_has_the_last_word_everywhere_and_every_time(exam):
    adjust(
        exam, 'a1,1.F1,"1,5",Right method <b>', "A001,1.precision,2,", "A001,1.recall,,Neat", "A003,1.f1,1,"
    )
    before = (exam / "teacher/adjustments.csv").read_bytes()
    for _ in range(2):
        result = mark(exam, "A001,0071,04-Mar,0.6,0.675,,", format="text")
        (row, *_) = csv.DictReader(lines(result.marks))
        assert [row[name] for name in ("1.precision", "1.recall", "1.f1", "Q1", "total")] == [
            *("2", "2", "1.5", "5.5", "5.5")
        ]
        page, report = text_of(result.feedback / "0071-A001.txt"), text_of(result.report)
        assert all(text in page for text in ("5.5 of 7 marks", "Right method <b>", "Neat"))
        assert "pending" not in page
        assert "the mean is 5.5" in report and "1.5 of 2" in report
        assert "Adjustments to papers that were not marked: A003 in row 5." in result.notices
    assert (exam / "teacher/adjustments.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["B001,1.f1,1,"], "row 2: 'B001' is not a paper"),
        (["A001,1.f2,1,"], "Did you mean '1.f1'"),
        (["A001,1.f1,3,"], "run from 0 to 2"),
        (["A001,1.f1,-1,"], "run from 0 to 2"),
        (["A001,1.f1,most,"], "not a number"),
        (["A001,1.f1,1,", "A001,1.f1,2,"], "also adjusted in row 2"),
        (["A002,1.f1,1,"], "Add a column student"),
    ],
)
def test_a_mistake_in_the_adjustments_is_named(exam, rows, message):
    adjust(exam, *rows)
    with pytest.raises(byhand.InputError, match=message):
        mark(exam, f"A001,0071,{RIGHT}", f"A002,0072,{RIGHT}", f"A002,0073,{RIGHT}")


def test_adjustments_may_be_saved_as_a_workbook(exam):
    book = openpyxl.Workbook()
    book.active.append(["Paper", "Column", "Marks"])
    book.active.append(["A001", "1.f1", 1])
    book.save(exam / "teacher/Adjustments.xlsx")
    assert mark(exam, f"A001,0071,{RIGHT}").papers[0].total == 6
    adjust(exam)
    with pytest.raises(byhand.InputError, match="Keep one"):
        mark(exam, f"A001,0071,{RIGHT}")


def test_another_exams_letters_are_not_marked_silently(tmp_path):
    exam, make_up = (
        byhand.sheet(
            "accuracy",
            tmp_path / name,
            style="multiple-choice",
            count=4,
            variants=5,
            seed=seed,
            format="text",
        ).folder
        for seed, name in enumerate("ab")
    )
    (notice,) = byhand.mark(exam, without_exam_code(make_up / "teacher/key.csv")).notices
    assert "Check that they are for this exam" in notice


def test_pending_answers_are_never_counted_as_nothing(exam):
    result = mark(exam, f"A001,0071,{RIGHT}", "A002,0072,eh,eh,eh,0.2689,eh", format="text")
    page, report = text_of(result.feedback / "0072-A002.txt"), text_of(result.report)
    assert "the mean is 7 " in report and "pending, and so left out of the figures for totals: 1" in report
    assert "0.5 of 0.5 marks so far, and 6.5 marks pending" in page
    assert "0 of" not in page


def test_the_report_names_students_lists_near_misses_and_links_to_their_feedback(exam):
    result = mark(exam, "A001,0071,0.75,0.6,0.667,0.2689,0.7311")
    report = text_of(result.report)
    assert re.search(r"Near misses.*Student One.*1\.f1.*0\.667.*too few places", report)
    assert (result.report.parent / re.search(r'href="(feedback/.+?)"', report)[1]).is_file()
    assert "too few places" in text_of(result.feedback / "0071-A001.html")


def test_a_tolerance_can_be_given_after_printing(tmp_path):
    row = "A001,0071,0.75,0.6,0.67,0.27,0.75"
    assert mark(set_exam(tmp_path, EXAM.format(settings="")), row).papers[0].total == 4
    exam = set_exam(tmp_path, EXAM.format(settings='tolerance = "1%"'))
    assert mark(exam, row).papers[0].total == 6.5
    exam = set_exam(tmp_path, EXAM.format(settings="") + "tolerance = 0.02")
    assert mark(exam, row).papers[0].total == 5


def test_the_papers_own_words_head_the_columns_and_swapped_papers_keep_their_students(exam):
    header = HEADER.replace("paper,student", "Paper code,Student ID")
    result = mark(exam, f"A001,0072,{RIGHT}", "A002,0071,0.75,,,,", header=header)
    assert {paper.student: paper.total for paper in result.papers} == {"0072": 7, "0071": 2}


def test_an_id_that_a_spreadsheet_shortened_is_repaired_from_the_papers_code(tmp_path):
    (tmp_path / "long.csv").write_text("id,name\n202712000071,One\n202712000072,Two\n", encoding="utf-8")
    exam = set_exam(tmp_path, EXAM.format(settings="").replace("class.csv", "long.csv"))
    result = mark(exam, f"A001,2.02712E+11,{RIGHT}", f'A002,"2,02712E+11",{RIGHT}')
    assert [(paper.student, paper.name) for paper in result.papers] == [
        ("202712000071", "One"),
        ("202712000072", "Two"),
    ]
    assert not result.notices


def drawn(folder, seed, variants=4):
    return byhand.sheet(
        ["precision-recall-f1", "softmax"], folder, format="text", seed=seed, variants=variants
    )


def without_exam_code(path):
    copy = path.with_name("copy.csv")
    copy.write_text("\n".join(line.rpartition(",")[0] for line in lines(path)), encoding="utf-8")
    return copy


@pytest.mark.parametrize("variants", [1, 4])
def test_another_exams_answers_are_refused(tmp_path, variants):
    exam, make_up = (drawn(tmp_path / name, seed, variants).folder for seed, name in enumerate("ab"))
    for table in (make_up / "teacher/key.csv", without_exam_code(make_up / "teacher/key.csv")):
        with pytest.raises(byhand.InputError, match="another exam"):
            byhand.mark(exam, table)
    assert not (exam / "teacher/marks.csv").exists()
    assert not byhand.mark(exam, without_exam_code(exam / "teacher/key.csv")).notices


def test_a_script_that_fits_another_paper_is_reported_without_accusing(tmp_path):
    sheet = drawn(tmp_path / "exam", 1)
    rows = [f"{paper.code},,{','.join(paper.key().values())}" for paper in sheet.record.papers]
    rows[0] = rows[2].replace("A003", "A001")
    (notice,) = mark(sheet.folder, *rows, header=",".join(sheet.record.columns())).notices
    assert "A001 in row 2 fits A003 in question 1, 2." in notice
    assert not re.search("cop|cheat", notice)
