"""The record stands alone, and what each release stored still opens."""

import csv
import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec import structs
from shared import contents
from simulation import marked

import byhand
from byhand.documents.blocks import Paragraph
from byhand.exams.record_file import encode_record, read_record
from byhand.questions.accepted import Rounding
from byhand.questions.model import Option, Part, Question

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())
EXAMS = [path for release in RELEASES for path in sorted(release.glob("exams/*.toml"))]
TOPIC = """
from byhand.author import Count, Topic

def solve(work, side):
    area = work.step("area", "A", side * side / 7, slips={"did not square": side / 7})
    return {"area": area, "cost": work.step("cost", "C", area * side + 1.5)}

TOPIC = Topic(
    id="tiles", title="Tiles", inputs={"side": Count("s", "the side")}, settings=["A floor has {given}."],
    answers={"area": "the area", "cost": "the cost"}, solve=solve,
    draw=lambda draw: {"side": draw.integer(9, 99)},
)
"""
CHANGES = {
    "a formula": ("/ 7,", "/ 9,"),
    "an input's name": ("side", "edge"),
    "an answer's name": ("cost", "price"),
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def tiles(tmp_path):
    """Builds an exam on a topic of one's own, after a change to its code."""
    (tmp_path / "exam.toml").write_text('variants = 2\n[[question]]\ntopic = "tiles"', encoding="utf-8")

    def build(change=("", ""), **options):
        build.change(change)
        return byhand.sheet(
            tmp_path / "exam.toml", tmp_path / "out", format="text", topics=build.file, **options
        )

    build.file = tmp_path / "tiles.py"
    build.change = lambda change: build.file.write_text(TOPIC.replace(*change), encoding="utf-8")
    return build


@pytest.mark.parametrize("change", [*CHANGES, "the file is not named"])
def test_an_exam_is_marked_by_its_printed_key_whatever_became_of_its_topic(tiles, change):
    sheet = tiles()
    first, second = sheet.record.papers
    side = second.questions[0].origin.given["side"]
    slipped = {"1.area": f"{side / 7:.4f}", "1.cost": f"{side * side / 7 + 1.5:.4f}"}
    tiles.change(CHANGES.get(change, ("", "")))
    topics = tiles.file if change in CHANGES else ()
    (perfect, mistaken), (notice,) = marked(
        sheet, [(first.code, first.key()), (second.code, slipped)], topics=topics
    )
    assert (perfect.total, mistaken.total, mistaken.parts[0].outcome.slip) == (2, 1, "did not square")
    assert "Question 1 was marked by the printed key alone" in notice
    assert notice in " ".join((sheet.folder / "teacher/report.txt").read_text(encoding="utf-8").split())


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_topic_never_puts_another_key_under_the_old_codes(tiles, tmp_path, change):
    folder = tiles().folder
    before, answers = contents(folder), shutil.copy(folder / "teacher/key.csv", tmp_path)
    assert "no longer gives the printed key" in tiles(CHANGES[change]).notices[0]
    assert contents(folder) == before
    with pytest.raises(byhand.InputError, match=r"is worked has changed.*--force"):
        tiles(CHANGES[change], variants=3)
    assert [paper.code for paper in tiles(CHANGES[change], force=True).record.papers] == ["B001", "B002"]
    with pytest.raises(byhand.InputError, match="another exam or edition"):
        byhand.mark(folder, answers, topics=tiles.file)
    tiles(CHANGES[change], title="Mended")
    (kept,) = (folder / "teacher/earlier").iterdir()
    assert kept.read_bytes() == before["teacher/exam.json"]


def test_force_with_no_record_takes_the_next_edition(tiles, tmp_path):
    tiles()
    folder = tiles(seed=1, force=True).folder
    (folder / "teacher/exam.json").unlink()
    assert tiles(force=True).record.papers[0].code == "C001"


def test_an_id_alone_cannot_say_which_edition_was_sat(tiles, tmp_path):
    (tmp_path / "class.csv").write_text("id,name\n7,One\n", encoding="utf-8")
    tiles(roster=tmp_path / "class.csv")
    folder = tiles(roster=tmp_path / "class.csv", seed=1, force=True).folder
    (tmp_path / "typed.csv").write_text("paper,student,1.area,1.cost\n,7,1,2\n", encoding="utf-8")
    with pytest.raises(byhand.InputError, match="more than one edition"):
        byhand.mark(folder, tmp_path / "typed.csv")


def test_a_record_opens_after_it_is_saved_again_or_the_structs_gain_a_field(tiles, monkeypatch):
    sheet = tiles()
    path = sheet.folder / "teacher/exam.json"
    assert read_record(sheet.folder) == sheet.record
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=4), encoding="utf-8")

    class Later(type(sheet.record), frozen=True, kw_only=True):
        logo: str = ""

    monkeypatch.setattr("byhand.exams.record_file.Record", Later)
    assert read_record(sheet.folder).papers == sheet.record.papers


def test_a_question_that_no_topic_wrote_is_marked_like_any_other(tiles):
    sheet = tiles()
    options = tuple(Option(letter=one, key=one, text=(one,), right=one in "BC") for one in "ABCD")
    parts = (
        Part(
            name="choice", column="choice", group="choice", kind="choice", label=("Which",), options=options
        ),
        Part(name="marks", column="marks", group="marks", kind="by-hand", label=("Why",), marks=Fraction(3)),
    )
    own = Question(
        number=1, title="Own", rounding=Rounding(4), parts=parts, wording=(Paragraph(("Discuss.",)),)
    )
    record = structs.replace(
        sheet.record, papers=(structs.replace(sheet.record.papers[0], questions=(own,)),)
    )
    (sheet.folder / "teacher/exam.json").write_bytes(encode_record(record))
    assert record.papers[0].key() == {"1.choice": "B, C", "1.marks": "3"}
    typed = [("c b", "3"), ("CB", "1,5"), ("B", "0"), ("B, C", ""), ("B, E", "4")]
    rows = [("A001", {"1.choice": choice, "1.marks": marks}) for choice, marks in typed]
    results, _ = marked(structs.replace(sheet, record=record), rows)
    assert [[part.marks for part in paper.parts] for paper in results] == [
        *([1, 3], [1, 1.5], [0, 0], [1, None], [None, None])
    ]


@pytest.fixture(params=EXAMS, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def released(request, tmp_path):
    """A released exam file, a folder with its record, its key, and the topics that it needs."""
    exam = request.param
    (tmp_path / "teacher").mkdir()
    shutil.copy(exam.with_suffix(".exam.json"), tmp_path / "teacher/exam.json")
    return exam, tmp_path, exam.with_suffix(".key.csv"), exam.parents[1] / "compound_interest.py"


def test_a_released_record_is_marked_by_its_key(released):
    _, folder, key, topics = released
    result = byhand.mark(folder, key, topics=topics, format="text")
    assert [paper.total / paper.out_of for paper in result.papers] == [1] * len(rows_of(key))
    assert not result.notices


def test_a_released_record_is_built_again_with_the_same_numbers_parts_and_key(released):
    exam, folder, key, topics = released
    stored, printed = json.loads(exam.with_suffix(".exam.json").read_bytes()), rows_of(key)
    size = {} if stored["papers"][0]["student"] else {"variants": len(printed)}
    sheet = byhand.sheet(exam, folder, format="text", topics=topics, **size)
    assert not sheet.notices
    rows = rows_of(folder / "teacher/key.csv")
    assert [list(row.items())[:-1] for row in rows] == [list(row.items()) for row in printed]
    today = json.loads((folder / "teacher/exam.json").read_bytes())
    for old, new, paper in zip(stored["papers"], today["papers"], sheet.record.papers, strict=True):
        for was, now, question in zip(old["questions"], new["questions"], paper.questions, strict=True):
            assert was["given"] == now["origin"]["given"]
            assert [Fraction(part["marks"]) for part in was["parts"]] == [
                part.marks for part in question.parts
            ]
            assert [one["shown"] for one in was.get("options", [])] == [
                one.key for one in question.parts[0].options
            ]
            assert question.wording and question.solution
    assert all(paper.total == paper.out_of for paper in byhand.mark(folder, key, topics=topics).papers)


def test_a_late_student_gets_the_parts_of_a_released_exam(released):
    exam, folder, key, topics = released
    printed = rows_of(key)
    if printed[0]["student"]:
        roster = "id\n" + "\n".join([*(row["student"] for row in printed), "late"])
        (folder / "class.csv").write_text(roster, encoding="utf-8")
    size = {"roster": folder / "class.csv"} if printed[0]["student"] else {"variants": len(printed) + 1}
    *_, late = byhand.sheet(exam, folder, format="text", topics=topics, **size).record.papers
    assert list(late.key()) == list(printed[0])[2:]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_record_is_marked_even_without_its_topic(release, tmp_path):
    (tmp_path / "teacher").mkdir()
    shutil.copy(release / "exams/own-topic.exam.json", tmp_path / "teacher/exam.json")
    result = byhand.mark(tmp_path, release / "exams/own-topic.key.csv")
    assert all(paper.total == paper.out_of for paper in result.papers)
    assert "--topics" in result.notices[0]


@pytest.mark.parametrize(
    "path", [one for release in RELEASES for one in release.glob("*.solution.json")], ids=str
)
def test_a_released_solution_gives_the_same_problem(path):
    stored = json.loads(path.read_bytes())
    today = json.loads(byhand.solve(stored["topic"], given=path).render("json"))
    assert today.keys() >= stored.keys()
    assert (today["given"], today["conventions"]) == (stored["given"], stored["conventions"])
    for name, answer in stored["answers"].items():
        assert (today["answers"][name]["value"], today["answers"][name]["exact"]) == (
            answer["value"],
            answer["exact"],
        )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_course_topic_and_templates_still_work(release, tmp_path):
    (report,) = byhand.check(release / "compound_interest.py", draws=3)
    assert not report.failures
    byhand.site(release / "course.toml", output=tmp_path / "site")
    assert (tmp_path / "site/index.html").is_file()
    for format in (path.name for path in (release / "templates").iterdir()):
        folders = (
            byhand.sheet(
                "softmax", tmp_path / f"{format}{n}", format=format, seed=1, templates=templates
            ).folder
            for n, templates in enumerate((release / "templates", None))
        )
        own, usual = ((folder / f"students/A001.{format}").read_bytes() for folder in folders)
        assert own != usual
