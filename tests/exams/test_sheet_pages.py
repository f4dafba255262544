"""Papers as their readers get them, in every format."""

import re
import subprocess
from html import unescape
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

import byhand

MARKUP = "R&D_1 50% <s>$x$ #a (1 0 R) </style>"
EXAM = f"""
title = 'T {MARKUP}'
course = 'C {MARKUP}'
date = 'D {MARKUP}'
time = 'M {MARKUP}'
instructions = ['I {MARKUP}']
roster = "class.csv"
paper_size = "letter"
formula_sheet = true
seed = 918273645
[[question]]
topic = "precision-recall-f1"
[[question]]
topic = "viterbi"
style = "multiple-choice"
[[question]]
topic = "softmax"
style = "faded"
[[question]]
topic = "backprop"
"""


def build(folder, format, exam=EXAM, roster=f"0071,N {MARKUP}\n0072,Žofie\n0073,Third\n", **options):
    (folder / "exam.toml").write_text(exam, encoding="utf-8")
    (folder / "class.csv").write_text(f"id,name\n{roster}", encoding="utf-8")
    return byhand.sheet(folder / "exam.toml", folder / "out", format=format, **options)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path, strict=True).pages]


def untagged(markup):
    return unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", markup))


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return build(tmp_path_factory.mktemp("exam"), "pdf", EXAM.partition('[[question]]\ntopic = "softmax"')[0])


@pytest.fixture
def read(program):
    """The text that a reader of a file sees."""

    def text(path):
        if path.suffix == ".tex":
            for _ in range(2):
                latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name]
                log = subprocess.run(latex, cwd=path.parent, check=True, capture_output=True).stdout
            assert b"Overfull" not in log
            path = path.with_suffix(".pdf")
        if path.suffix == ".pdf":
            return subprocess.check_output([program("pdftotext"), "-raw", path, "-"]).decode("utf-8")
        if path.suffix == ".docx":
            return untagged(ZipFile(path).read("word/document.xml").decode("utf-8"))
        source = path.read_text(encoding="utf-8")
        if path.suffix == ".txt":
            return source
        return untagged(MarkdownIt().render(source) if path.suffix == ".md" else source)

    return lambda path: "".join(text(path).split())


@pytest.mark.parametrize("format", ["pdf", "tex", "html", "docx", "md", "txt"])
def test_markup_stays_text_and_only_the_teacher_gets_answers(tmp_path, read, format):
    built = build(tmp_path, format, roster=f"0071,N {MARKUP}\n")
    paper, solutions, key = (
        read(built.folder / f"{name}.{format}")
        for name in ("students/A001-0071", "teacher/solutions/A001-0071", "teacher/key")
    )
    for field in "TCDMIN":
        assert field + MARKUP.replace(" ", "") in paper
    assert "918273645" not in paper
    for question in built.record.papers[0].questions:
        for part in question.parts:
            answer = part.key.lstrip("-").partition("e")[0]
            assert answer in solutions
            assert question.parts[0].options or (answer in key and answer not in paper)


def test_all_pdf_starts_each_paper_on_a_leaf_and_numbers_its_pages(tmp_path):
    built = build(
        tmp_path, "pdf", 'roster = "class.csv"\npaper_size = "letter"\n[[question]]\ntopic = "accuracy"'
    )
    singles = [pages(path) for path in sorted(built.folder.glob("students/A*.pdf"))]
    assert pages(built.folder / "students/all.pdf") == [page for one in singles for page in (*one, "")]
    assert singles[1][0].replace("\xa0", " ").endswith("Paper A002 Page 1 of 1")
    assert {tuple(page.mediabox) for page in PdfReader(built.folder / "students/all.pdf").pages} == {
        (0, 0, 612, 792)
    }


def test_all_pdf_keeps_the_tags_of_every_paper(printed, program):
    def tagged_text(path):
        tree = subprocess.run([program("pdfinfo"), "-struct-text", path], capture_output=True, check=True)
        return [line.strip() for line in tree.stdout.splitlines() if b'"' in line]

    whole = printed.folder / "students/all.pdf"
    singles = [line for path in sorted(printed.folder.glob("students/A*.pdf")) for line in tagged_text(path)]
    assert len(singles) > 150
    assert tagged_text(whole) == singles
    reader = PdfReader(whole, strict=True)
    assert reader.metadata.title == f"T {MARKUP}"
    numbers = reader.root_object["/StructTreeRoot"]["/ParentTree"]["/Nums"]
    parents = dict(zip(numbers[::2], numbers[1::2], strict=True))
    for page in reader.pages:
        if "/StructParents" in page:
            tag = parents[page["/StructParents"]].get_object()[0].get_object()
            assert tag.raw_get("/Pg").idnum == page.indirect_reference.idnum
    assert b"(T R&D_1 50% <s>$x$ #a (1 0 R) </style>)" in whole.read_bytes()


def test_no_question_is_parted_from_its_boxes(tmp_path):
    topics = [topic.id for topic in byhand.list_topics()]
    built = byhand.sheet(topics, tmp_path, style="multiple-choice", seed=2, paper_size="letter")
    texts = pages(built.folder / "students/A001.pdf")
    questions = [len(re.findall(r"Question \d+", text)) for text in texts]
    assert questions == [text.count("Your choice") for text in texts]
    assert sum(questions) == len(topics)


@pytest.mark.parametrize("items", [90, 400])
def test_a_question_longer_than_a_page_loses_nothing(tmp_path, items):
    given = {"y_true": list(range(1001, 1001 + items)), "y_pred": list(range(2001, 2001 + items))}
    built = byhand.sheet("regression-errors", tmp_path, given=given)
    texts = pages(built.folder / "students/A001.pdf")
    assert (
        sorted(map(int, re.findall(r"\b[12]\d{3}\b", " ".join(texts)))) == given["y_true"] + given["y_pred"]
    )
    assert len(texts) > 1


def test_a_long_key_is_set_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr("byhand.exams.build.KEY_CELLS", 0)
    monkeypatch.setattr("byhand.exams.build.KEY_ROWS", 2)
    built = byhand.sheet("accuracy", tmp_path, variants=3)
    first, second = pages(built.folder / "teacher/key.pdf")
    assert "Papers A001 to A002" in first
    assert f"A003 {built.record.papers[2].key()['1.accuracy']}" in second


def test_a_name_that_no_font_covers_is_an_error(tmp_path):
    with pytest.raises(byhand.InputError, match=r"No installed font .*Install one"):
        build(tmp_path, "pdf", roster="1,A\U0010fffd\n")
    assert not (tmp_path / "out").exists()


def test_a_template_changes_one_block_of_a_paper(tmp_path):
    (tmp_path / "own/pdf").mkdir(parents=True)
    (tmp_path / "own/pdf/blocks.typ").write_text(
        "#let masthead(it, write) = [Our department]", encoding="utf-8"
    )
    built = byhand.sheet("softmax", tmp_path / "out", templates=tmp_path / "own")
    assert pages(built.folder / "students/all.pdf")[0].startswith("Our department Instructions")


@pytest.mark.parametrize("style", ["written", "multiple-choice", "faded"])
@pytest.mark.parametrize("topic", ["accuracy", "confusion-matrix", "k-means", "softmax", "viterbi"])
def test_the_first_page_holds_a_question_or_says_where_they_start(tmp_path, topic, style):
    built = byhand.sheet(topic, tmp_path, style=style, difficulty="hard", seed=3)
    first, *rest = pages(built.folder / "students/A001.pdf")
    is_cover = "The questions start on the next page" in first
    assert is_cover != ("Question 1" in first)
    assert not is_cover or rest[0].startswith("Question 1")


def test_plain_text_has_no_cover(tmp_path):
    built = byhand.sheet("confusion-matrix", tmp_path, difficulty="hard", seed=3, format="text")
    assert "next page" not in (built.folder / "students/A001.txt").read_text(encoding="utf-8")
