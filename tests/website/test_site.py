import json
import re
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from pypdf import PdfReader
from shared import contents

import byhand
from byhand.catalogue import Catalogue
from byhand.checking.solution import checked
from byhand.cli import byhand as command
from byhand.documents import working
from byhand.documents.blocks import Equation
from byhand.maths.numerals import Style
from byhand.questions.accepted import Rounding
from byhand.questions.scheme import Scheme
from byhand.sampling import Sampler
from byhand.website.course import read_course
from byhand.website.markup import writer
from byhand.website.problems import share_out
from byhand.website.stepping import stepped

COURSE = """
title = "R&D <b>notes</b>"
subject = "NLP"
exam = "Midterm"
base_url = "https://example.org/a&b/nlp"

[[section]]
title = "Week <1>"
topics = ["confusion-matrix", "precision-recall-f1", "k-means"]

[topic.confusion-matrix]
examples = [{ y_true = ["</script>", "<!--"], y_pred = ["<!--", "<!--"], positive = "</script>" }]

[topic.precision-recall-f1]
conventions = { f1_from = "pr" }
examples = [{ tp = 6, fp = 2, fn = 4, tn = 8 }]
"""
ONE_TOPIC = '[[section]]\ntitle = "One"\ntopics = ["accuracy"]\n'


def saved(folder, text):
    path = folder / "course.toml"
    path.write_text(text, encoding="utf-8")
    return path


def bank(site, name):
    script = (site / "practice" / f"{name}.js").read_text(encoding="utf-8")
    return json.loads(script.partition("=")[2].rstrip(";\n"))


def visible(html):
    return "".join(unescape(re.sub("<[^>]+>", "", html)).split())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def values(self, *names, rel=None):
        found = (attrs for _, attrs in self.tags if rel in (None, attrs.get("rel")))
        return [attrs[name] for attrs in found for name in names if name in attrs]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    return byhand.site(saved(folder, COURSE), output=folder / "out").parent


def test_every_link_is_relative_and_alive(site):
    pages = {path: Page(path) for path in site.glob("*.html")}
    assert len(pages) == 5
    for path, page in pages.items():
        assert len(set(page.values("id"))) == len(page.values("id"))
        for link in set(page.values("href", "src")) - set(page.values("href", rel="canonical")):
            parts = urlsplit(link)
            assert not (parts.scheme or parts.netloc or link.startswith("/"))
            target = site / unquote(parts.path) if parts.path else path
            assert target.is_file(), link
            assert not parts.fragment or parts.fragment in pages[target].values("id"), link


def test_pages_are_chained_in_the_course_order(site):
    page = Page(site / "precision-recall-f1.html")
    assert page.values("href", rel="prev") == ["confusion-matrix.html"]
    assert page.values("href", rel="next") == ["k-means.html"]


def test_the_sitemap_lists_the_canonical_addresses(site):
    listed = {url[0].text for url in ElementTree.parse(site / "sitemap.xml").getroot()}
    assert listed == {Page(path).values("href", rel="canonical")[0] for path in site.glob("*.html")}
    assert "https://example.org/a&b/nlp/k-means.html" in listed


def test_a_users_text_stays_text(site):
    page = Page(site / "confusion-matrix.html")
    assert "b" not in [tag for tag, _ in page.tags]
    html = (site / "confusion-matrix.html").read_text(encoding="utf-8")
    assert html.count("</script>") == html.count("<script")
    assert "<!--" not in html
    assert "&lt;/script&gt;" in html


def test_the_markdown_is_the_study_page(site):
    text = (site / "downloads" / "precision-recall-f1.md").read_text(encoding="utf-8")
    for expected in ("Subject: NLP", "Exam: Midterm", r"\frac{6}{6+2}=0.750000", "Example 3", "RESULT:"):
        assert expected in text


def test_the_sheet_has_new_questions_and_solutions_by_the_courses_conventions(site):
    pages = PdfReader(site / "downloads" / "precision-recall-f1.pdf").pages
    text = "".join("".join(page.extract_text() for page in pages).split())
    assert "Solutiontoquestion3" in text
    assert "unroundedprecision" in text
    counts = r"TP=\d+.FP=\d+.FN=\d+.TN=\d+"
    on_page = re.findall(counts, visible((site / "precision-recall-f1.html").read_text(encoding="utf-8")))
    on_sheet = re.findall(counts, text)
    assert on_page and on_sheet and not set(on_page) & set(on_sheet)


def test_banks_are_new_problems_whose_ranges_hold_the_textbook_answers(site):
    page = visible((site / "precision-recall-f1.html").read_text(encoding="utf-8"))
    exercises = [
        one for level in ("easy", "medium", "hard") for one in bank(site, f"precision-recall-f1-{level}")
    ]
    seen = set()
    for exercise in exercises:
        counts = re.search(r"TP=(\d+).FP=(\d+).FN=(\d+).TN=(\d+)", visible(exercise["question"]))
        assert counts.groups() not in re.findall(counts.re, page) and counts.groups() not in seen
        seen.add(counts.groups())
        tp, fp, fn, tn = map(int, counts.groups())
        answers = (
            tp / (tp + fp),
            tp / (tp + fn),
            2 * tp / (2 * tp + fp + fn),
            (tp + tn) / (tp + fp + fn + tn),
        )
        for box, answer in zip(exercise["boxes"], answers, strict=True):
            numbers = box["right"]["numbers"]
            assert numbers["low"] <= answer <= numbers["high"] < numbers["low"] + 0.001
    assert len(seen) >= 15


def test_the_page_and_the_sheet_state_the_papers_rule_on_rounding(site):
    rule = visible(Rounding(4).instruction(Style()))
    assert rule in visible((site / "k-means.html").read_text(encoding="utf-8"))
    sheet = PdfReader(site / "downloads" / "k-means.pdf").pages[0].extract_text()
    assert visible("You may round in your working too") in visible(sheet)
    assert "Exam" not in sheet


def test_poor_draws_are_set_only_where_there_are_no_others(monkeypatch):
    chapter = read_course(None, Catalogue()).chapters["information-gain"]

    def schemes():
        problems = share_out(chapter, 1, Rounding(4))
        assert len(problems.sheet) == 3 and all(len(bank) >= 4 for bank in problems.banks.values())
        return [*problems.sheet, *(one for bank in problems.banks.values() for one in bank)]

    assert not any(scheme.is_poor for scheme in schemes())
    with monkeypatch.context() as patched:
        patched.setattr(Scheme, "is_poor", True)
        in_order = schemes()
    assert len({scheme.trace.problem.fingerprint for scheme in in_order}) == len(in_order)
    assert any(scheme.is_poor for scheme in in_order)


def test_a_rebuild_gives_the_same_bytes_and_removes_only_its_own_files(tmp_path):
    out = tmp_path / "out"
    byhand.site(saved(tmp_path, ONE_TOPIC), output=out)
    first = contents(out)
    assert "sitemap.xml" not in first
    (out / "CNAME").write_text("mine", encoding="utf-8")
    byhand.site(saved(tmp_path, ONE_TOPIC.replace("accuracy", "f-beta")), output=out)
    assert not list(out.rglob("accuracy*"))
    byhand.site(saved(tmp_path, ONE_TOPIC), output=out)
    assert contents(out) == first | {"CNAME": b"mine"}


def test_the_command_takes_a_seed_a_style_and_templates(tmp_path):
    (tmp_path / "own" / "site").mkdir(parents=True)
    (tmp_path / "own" / "site" / "home.css").write_text(".mine {}", encoding="utf-8")
    course = saved(tmp_path, ONE_TOPIC)
    usual = byhand.site(course, output=tmp_path / "usual").parent
    words = [
        "site",
        course,
        "-o",
        tmp_path / "out",
        "--seed",
        2,
        "--decimal-comma",
        "--templates",
        tmp_path / "own",
    ]
    assert CliRunner().invoke(command, list(map(str, words))).exit_code == 0
    assert ".mine {}" in (tmp_path / "out" / "assets" / "style.css").read_text(encoding="utf-8")
    mine, other = bank(tmp_path / "out", "accuracy-hard")[0], bank(usual, "accuracy-hard")[0]
    assert mine["boxes"][0]["right"] != other["boxes"][0]["right"]
    assert "<mn>0," in mine["solution"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', "Did you mean 'title'"),
        ("title = 3", "title must be a text"),
        ('base_url = "example.org"', "looks like https://"),
        ('base_url = "https://[x"', "looks like https://"),
        ('[[section]]\ntitle = "A"', "needs a title and topics"),
        ('[[section]]\ntitle = "A"\ntopics = "knn"', "topics must be a list"),
        ('[[section]]\ntitle = "A"\ntopics = ["sofmax"]', "Did you mean 'softmax'"),
        ('[[section]]\ntitle = "A"\ntopics = ["knn", "KNN"]', "already in 'A'"),
        (ONE_TOPIC + "seed = 3", "Move it to the top"),
        (ONE_TOPIC + "[topic.knn]", "in no section"),
        ("[topic.accuracy]\nexamples = [{ tp = 1 }]", "[topic.accuracy]: example 1: "),
        ("[topic.precision-recall-f1]\nconventions = { tp = 1 }", "Unknown convention 'tp'"),
        ('[topic.precision-recall-f1]\nconventions = { f1_from = "x" }', "counts or pr"),
    ],
)
def test_a_bad_course_file_is_explained_and_nothing_is_written(tmp_path, text, message):
    with pytest.raises(byhand.InputError, match=re.escape(message)):
        byhand.site(saved(tmp_path, text), output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_usual_course_has_every_topic_after_its_prerequisites():
    chapters = read_course(None, Catalogue()).chapters
    order = list(chapters)
    assert set(order) == {topic.id for topic in byhand.list_topics()}
    for place, name in enumerate(order):
        assert set(chapters[name].topic.prerequisites) <= set(order[:place]), name


def test_the_example_course_is_sound():
    course = read_course(Path(__file__).parents[2] / "examples" / "course.toml", Catalogue())
    assert (
        course.chapters["edit-distance"].examples[0].targets()["distance"].value == 8
    )  # Jurafsky and Martin


@pytest.mark.parametrize("topic", Catalogue().all().values(), ids=lambda topic: topic.id)
def test_stepping_shows_the_checked_lines_with_each_number_traced(topic):
    solution = checked(Sampler(topic, "medium", 1).draw(0), Style())
    write = writer(None, lambda figure: "figure.svg", lambda name: None)
    example = stepped(solution, write)
    blocks = [block for stage in working.stages(solution, as_text=False) for block in stage.blocks]
    timed = [pair for stage in example.stages for pair in stage.blocks]
    for block, (beat, html) in zip(blocks, timed, strict=True):
        assert visible(str(html)) == visible(str(write([block])))
        assert "color:" not in html
        if isinstance(block, Equation) and block.key and (line := solution.lines[block.key]).substitution:
            traced = [example.sources[int(place)].keys for place in re.findall(r'data-from="(\d+)"', html)]
            named = [leaf.key for leaf in line.step.expr.leaves if leaf.key]
            remaining = iter(traced)
            assert all([key] in remaining for key in named)
            assert all(example.filled.get(key, 0) <= beat for key in named)
    assert {beat for beat, _ in timed} | set(example.filled.values()) >= set(range(1, example.beats))
