"""The design's promises, through the public functions."""

import itertools
import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from latex_reader import assert_true_as_printed
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import byhand
from byhand.catalogue import Catalogue
from byhand.checking import lines
from byhand.maths import expression, printing
from byhand.writers import wrapping

PRF = "precision-recall-f1"


def shown(example):
    return {name: answer.shown for name, answer in example.answers.items()}


def data(example):
    return json.loads(example.render("json"))


@pytest.mark.parametrize(
    ("counts", "equations", "closing"),
    [  # from deep-learning-study-room.vercel.app
        (
            (6, 2, 4, 8),
            [
                r"P=\frac{6}{6+2}=0.750000",
                r"R=\frac{6}{6+4}=0.600000",
                r"F_1=\frac{12}{12+2+4}=0.666667",
                r"A=\frac{6+8}{6+2+4+8}=0.700000",
            ],
            "Precision 0.7500; recall 0.6000; F1 0.6667; accuracy 0.7000.",
        ),
        (
            (9, 3, 1, 7),
            [r"F_1=\frac{18}{18+3+1}=0.818182"],
            "Precision 0.7500; recall 0.9000; F1 0.8182; accuracy 0.8000.",
        ),
        (
            (4, 0, 4, 12),
            [r"P=\frac{4}{4+0}=1.000000", r"F_1=\frac{8}{8+0+4}=0.666667"],
            "Precision 1.0000; recall 0.5000; F1 0.6667; accuracy 0.8000.",
        ),
    ],
)
def test_study_page_format(counts, equations, closing):
    given = dict(zip(("TP", "FP", "FN", "TN"), counts, strict=True))
    page = byhand.page(PRF, given=given, subject="NLP", exam="TEE").render("md").splitlines()
    expected = [
        "# Precision, recall, F1 and accuracy",
        "Subject: NLP",
        "Exam: TEE",
        "### Example 1 · evaluate a classifier",
        "**Given**",
        "TP={}; FP={}; FN={}; TN={}.".format(*counts),
        "**To find**",
        "### Formula and why it applies",
        "### Solution",
        "#### Step 1. Precision",
        "#### Step 2. Recall",
        "#### Step 3. F1",
        "#### Step 4. Accuracy",
        closing,
    ]
    assert [line for line in page if line in expected] == expected
    assert set(equations) <= set(page)


def test_traced_lesson():
    example = byhand.solve(PRF, tp=2, fp=1, fn=2, f1_from="pr", replay=True, library=True)
    solution = data(example)
    assert solution["replay"]["events"][-2] == {"line": 6, "name": "f1", "value": "0.5714285714285715"}
    assert solution["replay"]["stdout"] == solution["library"]["stdout"] == "RESULT: (0.6667, 0.5, 0.5714)"
    assert solution["library"]["agrees"] is True
    assert "= 4/7 = 0.5714" in str(example)
    assert "f1 ← 0.5714285714285715" in str(example)


def test_json_of_a_step():
    step = data(byhand.solve(PRF, tp=6, fp=2, fn=4, tn=8))["steps"][0]
    assert step == {
        "key": "precision",
        "title": "Precision",
        "uses": ["tp", "fp"],
        "formula": r"P=\frac{TP}{TP+FP}",
        "latex": r"P=\frac{6}{6+2}=0.750000",
        "text": "P = 6/(6+2) = 0.75",
        "substitution": "6/(6+2)",
        "shown": "0.750000",
        "exact": "3/4",
        "convention": None,
        "choice": None,
    }


def test_without_the_library_no_output_is_claimed(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    example = byhand.solve(PRF, tp=2, fp=1, fn=2, library=True)
    library = data(example)["library"]
    assert (library["stdout"], library["agrees"]) == (None, None)
    assert "precision_score" in str(example)
    assert "RESULT: (" not in str(example)


@pytest.mark.parametrize(
    "given",
    [
        {"tp": 0, "fp": 0, "fn": 4, "tn": 6},
        {"tp": 0, "fp": 0, "fn": 0, "tn": 6, "zero_division": "undefined", "f1_from": "pr"},
        {"y_true": ["it's", '"x"\\'], "y_pred": ["it's", "it's"], "positive": '"x"\\'},
    ],
)
def test_listing_runs_on_its_own(given):
    replay = data(byhand.solve(PRF, given=given, replay=True))["replay"]
    run = subprocess.run([sys.executable, "-c", replay["code"]], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == replay["stdout"]


@pytest.mark.parametrize("name", Catalogue().all())
@pytest.mark.parametrize(("difficulty", "places"), [("easy", 2), ("hard", 6)])
def test_printed_latex_is_true(name, difficulty, places):
    for step in byhand.solve(name, seed=5, difficulty=difficulty, step_places=places).steps:
        if step.substitution:
            assert_true_as_printed(step)


def test_f1_from_precision_and_recall_is_true_for_all_small_counts():
    for tp, fp, fn in itertools.product(range(1, 7), range(7), range(7)):
        step = byhand.solve(PRF, tp=tp, fp=fp, fn=fn, f1_from="pr", step_places=4).steps[2]
        assert Fraction(step.exact) == Fraction(2 * tp, 2 * tp + fp + fn)
        assert_true_as_printed(step)


def test_planted_wrong_value_fails_the_check(monkeypatch):
    divide = expression._BINARY["/"]
    monkeypatch.setitem(expression._BINARY, "/", lambda top, bottom: divide(top, bottom) * 1000001 / 1000000)
    with pytest.raises(byhand.CheckError, match="'precision'"):
        byhand.solve(PRF, tp=6, fp=2, fn=4)


def test_planted_missing_bracket_fails_the_check(monkeypatch):
    monkeypatch.setattr(printing, "_bracketed", lambda piece, notation: piece.text)
    monkeypatch.setattr(lines, "layouts", printing.layouts.__wrapped__)
    with pytest.raises(byhand.CheckError, match=r"'precision'.*6/6\+2"):
        byhand.solve(PRF, tp=6, fp=2, fn=4)


def test_trailing_zeros_are_kept():
    assert shown(byhand.solve(PRF, tp=3, fp=0, fn=3, places=3)).items() >= {
        ("precision", "1.000"),
        ("recall", "0.500"),
    }


def test_factors_stay_apart_in_markdown():
    page = byhand.page(PRF, tp=2, fp=1, fn=2, f1_from="pr").render("md")
    html = MarkdownIt().use(dollarmath_plugin).render(page)
    assert "2*(2/3)*(1/2)" in html
    assert "<em>" not in html


def test_only_precision_undefined():
    example = byhand.solve(PRF, tp=0, fp=0, fn=4, tn=6)
    assert [answer.value for answer in example.answers.values()] == [0, 0, 0, 0.6]
    assert [step.key for step in example.steps if step.convention] == ["precision"]
    assert "denominator is zero counts as 0" in data(example)["question"]


@pytest.mark.parametrize("route", ["counts", "pr"])
@pytest.mark.parametrize("convention", [0, 1, "undefined"])
def test_f1_is_zero_whatever_the_convention(route, convention):
    for fp in (0, 3):
        example = byhand.solve(PRF, tp=0, fp=fp, fn=2, zero_division=convention, f1_from=route)
        assert example.answers["f1"].value == 0


def test_label_spellings():
    example = byhand.solve("confusion-matrix", y_true="1,0,1", y_pred="1.0,0.0,0.0")
    assert shown(example) == {"tp": "1", "fp": "0", "fn": "1", "tn": "1"}
    assert (
        byhand.solve("accuracy", y_true=["Yes", "no"], y_pred=[" yes", "NO"]).answers["accuracy"].value == 1
    )


def test_remarks_follow_the_numbers():
    assert "is higher than F1" in str(byhand.solve(PRF, tp=6, fp=2, fn=4, tn=8))
    assert "is lower than F1" in str(byhand.solve(PRF, tp=2, fp=1, fn=2, tn=1))
    assert "rounding tie" in str(byhand.solve(PRF, tp=5, fp=3, fn=1, places=2))
    assert "rounding tie" not in str(byhand.solve(PRF, tp=5, fp=3, fn=1))


def test_draws_are_sound_and_distinct():
    drawn = [json.loads(line)["given"] for line in byhand.generate(PRF, count=2000, seed=1)]
    assert len({tuple(given.values()) for given in drawn}) == 2000
    assert all(given["tp"] and given["fp"] != given["fn"] for given in drawn)


def test_easy_draws_are_friendly():
    for line in byhand.generate(PRF, count=200, seed=1, difficulty="easy"):
        assert all(
            Fraction(answer["exact"]).denominator <= 50 for answer in json.loads(line)["answers"].values()
        )


def test_too_few_problems_is_said():
    with pytest.raises(byhand.InputError, match="distinct problems"):
        list(byhand.generate(PRF, count=500, seed=1, given={"tp": 5, "fp": 2, "tn": 3}))


def test_one_seed_gives_one_problem_everywhere():
    given = byhand.solve(PRF, seed=7).given
    assert json.loads(next(byhand.generate(PRF, seed=7)))["given"] == given
    assert data(byhand.page(PRF, seed=7))[0]["given"] == given
    assert "TP={tp}; FP={fp}; FN={fn}; TN={tn}.".format(**given) in next(
        byhand.generate(PRF, seed=7, format="md")
    )


def test_workers_change_nothing():
    one, two = (
        list(byhand.generate(PRF, count=300, seed=2, difficulty="easy", format="md", jobs=n)) for n in (1, 2)
    )
    assert one == two


def test_solution_displays_itself():
    assert r"\frac{6}{6+2}" in byhand.solve(PRF, tp=6, fp=2, fn=4)._repr_markdown_()


def test_page_compiles_with_pdflatex(program, tmp_path):
    byhand.page(PRF, seed=1).save(tmp_path / "page.tex")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "page.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "Overfull" not in (tmp_path / "page.log").read_text(encoding="latin-1")


def test_every_topic_compiles_with_pdflatex(program, tmp_path):
    from byhand import writers
    from byhand.documents.blocks import Document

    blocks = [block for name in Catalogue().all() for block in byhand.solve(name, seed=1)._document.blocks]
    for name, content in writers.files(Document("All", tuple(blocks)), "tex", "all.tex").items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1")
    assert run.returncode == 0, run.stdout[-2000:]


@pytest.mark.parametrize("name", Catalogue().all())
def test_breaking_a_line_keeps_its_digits(name):
    for seed in (1, 2):  # the second reuses the breaks of the first
        for step in byhand.solve(name, seed=seed, difficulty="hard").steps:
            broken = "".join(line.latex for line in wrapping.lines(step.latex, wrapping.INLINE))
            assert re.findall(r"[\d.]+", broken) == re.findall(r"[\d.]+", step.latex)


def test_markdown_needs_no_font_for_the_labels_in_a_figure():
    labels = ["\U0010fffd", "b", "c"]  # a private-use character, which no font has
    example = byhand.solve("multiclass-f1", y_true=labels, y_pred=labels)
    assert "data:image/svg+xml" in example.render("md")
