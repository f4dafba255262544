"""Building an exam: its files, building it again, and what goes wrong."""

import csv
import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shared import contents
from sklearn import metrics

import byhand
from byhand.exams.file import Exam, Recipe
from byhand.exams.record_file import read_record

EXAMPLES = Path(__file__).parents[2] / "examples"
QUESTIONS = """
[[question]]
topic = "precision-recall-f1"
count = 2
marks = 4
[[question]]
topic = "softmax"
style = "multiple-choice"
"""


@pytest.fixture
def build(tmp_path):
    def run(head="variants = 3", questions=QUESTIONS, roster=None, **options):
        if roster:
            (tmp_path / "class.csv").write_text("id,name\n" + roster, encoding="utf-8")
            head = f'roster = "class.csv"\n{head.removeprefix("variants = 3")}'
        (tmp_path / "exam.toml").write_text(f"{head}\n{questions}", encoding="utf-8")
        return byhand.sheet(tmp_path / "exam.toml", tmp_path / "out", **{"format": "md", **options})

    return run


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def command(*words):
    return [sys.executable, "-m", "byhand", "sheet", *map(str, words)]


def test_the_key_agrees_with_scikit_learn_on_the_numbers_that_are_printed(build):
    built = build()
    key, blank = (table(built.folder / "teacher" / name) for name in ("key.csv", "answers.csv"))
    assert list(key[0])[:6] == ["paper", "student", "1.precision", "1.recall", "1.f1", "1.accuracy"]
    assert [set(row.values()) for row in blank] == [{code, ""} for code in ("A001", "A002", "A003")]
    for row, paper in zip(key, read_record(built.folder).papers, strict=True):
        counts = paper.questions[1].origin.given
        printed = (built.folder / "students" / f"{row['paper']}.md").read_text(encoding="utf-8")
        assert f"TP={counts['tp']}, FP={counts['fp']}, FN={counts['fn']}" in printed
        weights = [counts[name] for name in ("tp", "fp", "fn", "tn")]
        f1 = metrics.f1_score([1, 0, 1, 0], [1, 1, 0, 0], sample_weight=weights)
        assert float(row["2.f1"]) == pytest.approx(f1, abs=5.1e-5)


def test_a_fresh_seed_is_recorded_and_kept_from_students(build, tmp_path):
    built = build()
    other = byhand.sheet(tmp_path / "exam.toml", tmp_path / "other", format="md")
    assert built.record.seed != other.record.seed
    handed_out = contents(built.folder / "students")
    assert handed_out.keys() == contents(other.folder / "students").keys()
    assert not any(str(built.record.seed).encode() in content for content in handed_out.values())


def test_a_seed_gives_the_same_problems_in_any_format_and_the_same_bytes_on_two_processes(build, tmp_path):
    built = build("variants = 3\nseed = 7", format="pdf")
    as_text = byhand.sheet(tmp_path / "exam.toml", tmp_path / "text", format="text", variants=5)
    assert as_text.record.papers[:3] == built.record.papers
    subprocess.run(command(tmp_path / "exam.toml", "-o", tmp_path / "two", "--jobs", 2), check=True)
    assert contents(tmp_path / "two") == contents(built.folder)


def test_mending_a_title_marks_or_the_class_changes_nobodys_questions(build):
    def problems(built):
        return {
            p.name: (p.code, [(q.origin, q.parts[0].options) for q in p.questions[:3]])
            for p in built.record.papers
        }

    first = problems(build(roster="1,One\n2,Two\n3,Three\n"))
    more = QUESTIONS.replace("marks = 4", "marks = 6") + '[[question]]\ntopic = "accuracy"'
    again = build('title = "Mended"', more, roster="9,Nine\n30,Three\n1,One\n")
    second = problems(again)
    assert (second["One"], second["Three"], second["Nine"][0]) == (first["One"], first["Three"], "A004")
    assert [paper.questions[0].marks for paper in again.record.papers] == [6, 6, 6]
    assert "A002" in again.notices[0]
    assert problems(build("", more, roster="1,One\n2,Two\n"))["Two"] == first["Two"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"questions": QUESTIONS.replace("count = 2", "")}, "Question 2 has changed"),
        ({"questions": QUESTIONS + "given = { target = 1 }"}, "Question 3 has changed"),
        ({"questions": QUESTIONS.rpartition("[[")[0]}, "Question 3 has been removed"),
        ({"seed": 1}, "seed has changed"),
        ({"places": 2}, "decimal places have changed"),
        ({"roster": "7,Seven\n"}, "class is another"),
    ],
)
def test_a_change_to_the_key_needs_force_and_gets_new_paper_codes(build, change, message):
    folder = build(roster="1,One\n").folder
    before = contents(folder)
    with pytest.raises(byhand.InputError, match=f"{message}.*--force"):
        build(**{"roster": "1,One\n", **change})
    assert contents(folder) == before
    assert build(**{"roster": "1,One\n", **change}, force=True).record.papers[0].code[0] == "B"
    assert not list(folder.glob("students/A*"))


def test_the_teachers_own_files_survive_a_build(build):
    folder = build().folder
    own = dict.fromkeys(("teacher/answers.csv", "teacher/marks.csv", "students/seats.txt"), b"mine")
    for name, content in own.items():
        (folder / name).write_bytes(content)
    assert "answers.csv" in build("variants = 4").notices[0]
    assert own.items() <= contents(folder).items()
    assert len(table(folder / "teacher/key.csv")) == 4


def test_a_second_practice_sheet_goes_beside_the_first(tmp_path):
    byhand.sheet("softmax", tmp_path, format="md")
    first = contents(tmp_path)
    folders = [byhand.sheet(["softmax"], tmp_path, format="md").folder.name for _ in range(2)]
    assert folders == ["sheet-2", "sheet-3"]
    assert first.items() < contents(tmp_path).items()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"tp":', '"tp":1', 1), "checksum"),
        (lambda text: text.replace('"kind":"number"', '"kind":"1/0"', 1), "damaged"),
        (lambda text: text.replace('"places":4', '"places":400', 1), "damaged"),
        (lambda text: json.dumps({"version": 3}), "Upgrade byhand"),
        (None, "record .* is missing"),
    ],
)
def test_a_damaged_record_stops_a_build_and_nothing_is_lost(build, damage, message):
    folder = build().folder
    record = folder / "teacher/exam.json"
    if damage:
        record.write_text(damage(record.read_text(encoding="utf-8")), encoding="utf-8")
    else:
        record.unlink()
    before = contents(folder)
    with pytest.raises(byhand.InputError, match=message):
        build()
    assert contents(folder) == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_build_leaves_the_last_one_whole(build, tmp_path):
    folder = build().folder
    before = contents(folder)
    words = command(tmp_path / "exam.toml", "-o", folder, "--variants", 3000)
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(folder.glob(".byhand-build/new/students/A005.pdf")):
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert "Interrupted" in process.communicate()[1]
    assert contents(folder) == before


def test_ids_stay_as_typed_and_steer_no_path_or_formula(build):
    built = build(roster="0071,O'Neil\n../../x,R&D_1\n=1+1,猫\nCON,\n")
    assert [paper.student for paper in read_record(built.folder).papers] == ["0071", "../../x", "=1+1", "CON"]
    assert [row["student"] for row in table(built.folder / "teacher/key.csv")][::2] == ["0071", "'=1+1"]
    assert set(contents(built.folder / "students")) == {
        "A001-0071.md",
        "A002-x.md",
        "A003-1-1.md",
        "A004-CON_.md",
    }


def test_two_questions_may_share_fixed_data(build):
    question = '[[question]]\ntopic = "edit-distance"\nask = "distance"\n'
    question += 'given = { source = "intention", target = "execution"'
    built = build(questions=f"{question} }}\n{question}, substitution_cost = 2 }}")
    assert [paper.key() for paper in built.record.papers] == [{"1.distance": "5", "2.distance": "8"}] * 3


def test_marks_are_split_evenly_or_as_a_table_says(build):
    prf = '[[question]]\ntopic = "precision-recall-f1"\n'
    questions = (
        f'{prf}ask = ["precision", "recall", "f1"]\nmarks = 4\n{prf}marks = {{ F1 = 2.5, recall = 1 }}'
    )
    even, uneven = read_record(build(questions=questions).folder).papers[0].questions
    assert [part.marks for part in even.parts] == [Fraction(4, 3)] * 3
    assert {part.name: part.marks for part in uneven.parts} == {"f1": Fraction(5, 2), "recall": 1}


@pytest.mark.parametrize(
    ("head", "question", "message"),
    [
        ("titel = 'x'", "", "Unknown key 'titel'. Did you mean 'title'"),
        ("", "mark = 1", r"\[\[question\]\] 2: Unknown key 'mark'"),
        ("", "variants = 3", "Move it above the first"),
        ("", "style = 'essay'", "Unknown style 'essay'"),
        ("", "ask = ['f2']", r"\[\[question\]\] 2 .*Unknown part"),
        ("", "given = { tp = -1 }", r"\[\[question\]\] 2 .*cannot be negative"),
        ("", "marks = -1", "marks are numbers from 0"),
        ("", "marks = 1e999999", "marks are numbers from 0"),
        ("", "ask = ['accuracy', 'error_rate']\nmarks = { accuracy = 1 }", "nothing for error_rate"),
        ("", "style = 'multiple-choice'\nask = ['accuracy', 'error_rate']", "asks for one part"),
        ("", "count = 2\ngiven = { tp = 1, fp = 2, fn = 3, tn = 4 }", "only once"),
        ("", "count = 1000000000", "count must be a whole number from 1 to 200"),
        ("variants = 1000000", "", "variants must be a whole number from 1 to 5,000"),
        ("variants = 5000", "count = 100", "limit is 50,000"),
        ("variants = 2\nroster = 'a.csv'", "", "not both"),
        ("roster = 'absent.csv'", "", "absent.csv"),
        ("topics = 'mine.py'", "", "Unknown key 'topics'"),
    ],
)
def test_a_mistake_in_the_exam_file_is_named_with_its_place(build, tmp_path, head, question, message):
    with pytest.raises(byhand.InputError, match=message):
        build(head, f"[[question]]\ntopic = 'softmax'\n[[question]]\ntopic = 'accuracy'\n{question}")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("a1,One\nb,Two\nA1,Three\n", "row 4: the id 'A1' is also in row 2"),
        (",One\n", "row 2: 'One' has no id"),
    ],
)
def test_a_mistake_in_the_roster_is_named_with_its_row(build, roster, message):
    with pytest.raises(byhand.InputError, match=message):
        build(roster=roster)


def test_a_roster_may_have_a_registrys_column_names(tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("Class list\nLast name;First name;Student ID\nO'Neil;A;0071\n;;\n", encoding="utf-8")
    (paper,) = byhand.sheet("softmax", tmp_path / "out", roster=roster, format="md").record.papers
    assert (paper.student, paper.name) == ("0071", "A O'Neil")


def test_the_command_takes_topics_inputs_and_options(tmp_path):
    words = ["accuracy", "softmax", "TN=50", "--count", 2, "--solutions", "--places", 2, "--format", "text"]
    subprocess.run(command(*words, "-o", tmp_path), check=True)
    paper = (tmp_path / "students/A001.txt").read_text(encoding="utf-8")
    assert paper.count("TN=50") == 2
    assert "to 2 decimal places" in paper
    assert "Solution to question 4" in paper
    refused = subprocess.run(
        command(EXAMPLES / "ml-final.toml", "--count", 2), capture_output=True, text=True
    )
    assert (refused.returncode, refused.stderr.count("count belongs in each [[question]]")) == (2, 1)


def test_the_example_exams_build_and_span_the_catalogue(tmp_path):
    records = [
        byhand.sheet(path, tmp_path / path.stem, variants=2).record
        for path in (EXAMPLES / "nlp-midterm.toml", EXAMPLES / "ml-final.toml")
    ]
    papers = [record.papers[0] for record in records]
    assert {q.origin.topic for paper in papers for q in paper.questions} == {
        t.id for t in byhand.list_topics()
    }
    assert [sum(q.marks for q in paper.questions) for paper in papers] == [60, 100]


@pytest.mark.parametrize("name", ["nlp-midterm.toml", "ml-final.toml"])
def test_every_topic_is_built_again_from_the_record_unchanged(tmp_path, name):
    byhand.sheet(EXAMPLES / name, tmp_path, variants=2, format="text")
    first = contents(tmp_path)
    byhand.sheet(EXAMPLES / name, tmp_path, variants=2, format="text")
    assert contents(tmp_path) == first


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 7)
    | st.floats(0, 9)
    | st.sampled_from(["", "f1", "faded", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["tn", "f1", ""]), inner),
    max_leaves=3,
)


@settings(max_examples=300)
@given(
    st.dictionaries(st.sampled_from(Exam.__struct_encode_fields__), VALUES, max_size=1),
    st.dictionaries(st.sampled_from(Recipe.__struct_fields__), VALUES, max_size=1),
)
def test_any_value_in_an_exam_file_gives_papers_or_a_clear_refusal(head, question):
    with TemporaryDirectory() as folder:
        path, out = Path(folder, "exam.json"), Path(folder, "out")
        exam = {"question": [{"topic": "precision-recall-f1"} | question]} | head
        path.write_text(json.dumps(exam), encoding="utf-8")
        try:
            byhand.sheet(path, out, format="text")
        except byhand.InputError:
            assert not out.exists()
        else:
            assert read_record(out).papers


def test_a_record_restored_from_an_older_copy_can_be_built_on(build):
    first = build()
    record = first.folder / "teacher/exam.json"
    copy = record.read_bytes().replace(b"\n", b"\r\n")
    build("variants = 3\ntitle = 'Second'")
    record.write_bytes(copy)
    assert build("variants = 4").record.papers[:3] == first.record.papers


def test_the_record_alone_gives_the_same_papers_in_another_folder(build, tmp_path):
    first = build()
    (tmp_path / "copy/teacher").mkdir(parents=True)
    (tmp_path / "copy/teacher/exam.json").write_bytes((first.folder / "teacher/exam.json").read_bytes())
    again = byhand.sheet(tmp_path / "exam.toml", tmp_path / "copy", format="text", title="Mended")
    assert again.record.papers == first.record.papers


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    built = byhand.sheet(["accuracy", "softmax"], folder, style="multiple-choice", seed=1, format="text")
    return folder, (folder / "teacher/exam.json").read_bytes(), read_record(built.folder)


def places_in(value):
    """Each list or table inside a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places_in(value[key])]]


@settings(max_examples=300)
@given(st.data())
def test_any_damage_to_a_record_is_refused_or_changes_nothing(recorded, data):
    folder, content, sound = recorded
    if data.draw(st.booleans()):
        start = data.draw(st.integers(0, len(content)))
        content = content[:start] + data.draw(st.binary(max_size=3)) + content[start + 1 :]
    else:
        tree = json.loads(content)
        places = places_in(tree)
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = data.draw(VALUES | st.floats() | st.integers())
        content = json.dumps(tree).encode()
    (folder / "teacher/exam.json").write_bytes(content)
    with suppress(byhand.InputError):
        assert read_record(folder) == sound


@pytest.mark.parametrize(("head", "question"), [('variants = "30"', ""), ("", 'marks = "1.5"')])
def test_a_number_in_quotes_is_told_so(build, head, question):
    with pytest.raises(byhand.InputError, match="Leave out the quotes"):
        build(head, f'[[question]]\ntopic = "softmax"\n{question}')


def test_a_roster_may_have_ids_alone(tmp_path):
    (tmp_path / "class.csv").write_text("Student ID\n0071\n0072\n", encoding="utf-8")
    built = byhand.sheet("accuracy", tmp_path / "out", roster=tmp_path / "class.csv", format="text")
    assert [(paper.student, paper.name) for paper in built.record.papers] == [("0071", ""), ("0072", "")]
