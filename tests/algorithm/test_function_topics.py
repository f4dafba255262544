"""Topics that are plain functions: their listings, replays, slips and rules, and an author's mistakes."""

import ast
import json
import os
import shutil
from pathlib import Path
from statistics import mean

import pytest

import byhand
from byhand.catalogue import Catalogue
from byhand.documents import question
from byhand.listings.replay import ON_PAPER
from byhand.listings.running import execute
from byhand.maths.numerals import Style
from byhand.sampling import Sampler, slipped
from byhand.trace.problem import pose
from byhand.trace.run import run

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "compound_interest.py"
TOPICS = [name for name, topic in Catalogue().all().items() if topic.stories]
PRF = "precision-recall-f1"


def replay(topic, **inputs):
    return json.loads(byhand.solve(topic, replay=True, **inputs).render("json"))["replay"]


@pytest.mark.parametrize("name", TOPICS)
def test_the_page_is_the_one_that_was_reviewed(name):
    path, page = ROOT / "tests" / "golden" / f"{name}.txt", str(byhand.solve(name, seed=1, difficulty="easy"))
    if os.environ.get("BYHAND_UPDATE"):
        path.write_text(page, encoding="utf-8", newline="\n")
    assert path.read_text(encoding="utf-8") == page, "To write it again, set BYHAND_UPDATE=1. Then read it."


@pytest.mark.parametrize("name", TOPICS)
def test_a_listing_solves_the_problem_whose_inputs_are_typed_into_it(name):
    other = byhand.solve(name, seed=2, difficulty="hard", replay=True)
    given = json.loads(other.render("json"))
    tree = ast.parse(replay(name, seed=1, difficulty="easy")["code"])
    for node in tree.body:
        if isinstance(node, ast.Assign) and (target := ast.unparse(node.targets[0])) in given["given"]:
            node.value = ast.parse(repr(given["given"].pop(target)), mode="eval").body
    assert execute(ast.unparse(tree))[1] == given["replay"]["stdout"]


@pytest.mark.parametrize("name", TOPICS)
def test_the_effort_suits_the_level(name):
    levels = byhand.check(Catalogue().get(name), draws=3)[0].levels
    assert mean(levels["easy"].keystrokes) <= 230
    assert mean(levels["medium"].keystrokes) <= 450


def test_the_listing_of_the_traced_lesson():
    assert replay(PRF, tp=2, fp=1, fn=2, f1_from="pr")["code"].splitlines() == [
        "tp = 2",
        "fp = 1",
        "fn = 2",
        "precision = tp / (tp + fp)",
        "recall = tp / (tp + fn)",
        "f1 = 2 * precision * recall / (precision + recall)",
        "print('RESULT:', (round(precision, 4), round(recall, 4), round(f1, 4)))",
    ]


@pytest.mark.parametrize(("convention", "printed"), [(0, "0.0"), (1, "1.0"), ("undefined", "nan")])
def test_a_listing_keeps_the_convention_for_a_zero_denominator(convention, printed):
    stdout = replay(PRF, tp=0, fp=0, fn=3, f1_from="pr", zero_division=convention)["stdout"]
    assert stdout == f"RESULT: ({printed}, 0.0, 0.0)"


def test_floats_do_not_break_an_exact_tie_in_a_listing():
    assert (0.3 - 0.2) ** 2 < (0.2 - 0.1) ** 2
    assert replay("k-means", points="0.2;0.1;0.3", centres="0.1;0.3", iterations=1)["stdout"].endswith(
        "[1, 1, 2])"
    )


def test_a_replay_shows_the_entry_that_changed_and_is_abridged_on_paper():
    example = byhand.solve("viterbi", seed=1, difficulty="hard", replay=True)
    events = json.loads(example.render("json"))["replay"]["events"]
    cells = [event for event in events if event["name"].startswith("v[")]
    assert len(cells) == 12
    assert all(event["loop"] and len(event["value"]) <= 11 for event in cells)
    assert str(example).count(" ← ") <= ON_PAPER + 4 < len(events)
    page = str(byhand.page("viterbi", seed=1))
    assert page.index("\nNotes\n") < page.index("\nReplay\n")


def test_a_slip_goes_by_its_id_and_only_where_it_can_be_made():
    topic = Catalogue().get(PRF)
    trace = run(pose(topic, {"tp": 6, "fp": 2, "fn": 4}))
    assert trace.slips == ["precision-with-fn", "recall-with-fp", "arithmetic-mean", "no-factor-2"]
    assert trace.slip_wording("no-factor-2") == "left out the factor 2"
    assert slipped(trace.problem, "arithmetic-mean").answers["f1"].value * 1000 == 675
    assert "swapped-errors" in run(pose(topic, {"y_true": "1,0", "y_pred": "1,1"})).slips


def test_a_run_pays_for_its_layout_only_when_that_is_read():
    work = Sampler(Catalogue().get("k-means"), "easy", 1).draw(0).work
    assert {step.title for step in work.steps} == {""}
    assert [entry for entry in work.entries if entry in work.steps] == work.steps
    assert all(step.title for step in work.steps)


def test_only_the_rules_that_bear_on_the_numbers_are_stated():
    tied, clear = (str(byhand.solve("k-means", points=f"0;{x};4", centres="0;4")) for x in (2, 1))
    assert "A tie goes" in tied
    assert "A tie goes" not in clear


def test_a_paper_says_each_number_once():
    problem = pose(Catalogue().get(PRF), {"tp": 6, "fp": 2, "fn": 4})
    assert question.given(problem, Style()) == []
    assert len(question.given(problem, Style(), restate=True)) == 2


def test_a_drawn_path_is_one_that_greed_would_miss():
    source = Sampler(Catalogue().get("viterbi"), "medium", 3)
    for trace in map(source.draw, range(10)):
        path, greedy = (t.answers["path"] for t in (trace, slipped(trace.problem, "greedy")))
        assert [state.label for state in path] != [state.label for state in greedy]


@pytest.mark.parametrize(
    ("suffix", "old", "new", "cause"),
    [
        (".py", '{"balance - deposit"', '{"balance - depot"', "line 4: the slip 'whole-balance' changes"),
        (".py", '"simple": "balance =', '"simple": "balance = =', "the slip 'simple' is not Python"),
        (".py", '"growth": Var', '"grwth": Var', "line 4: Unknown variable 'grwth'. Did you mean 'growth'"),
        (".py", "(deposit, rate, years)", "(deposit, rate, yeers)", "line 4: yeers is not an input"),
        (".py", "1 + rate / 100", "1 + round(rate) / 100", "line 5: TypeError: round cannot be traced"),
        (".py", "return balance, interest", "return balance, growth", "Unknown answer 'growth'"),
        (".md", "- simple:", "- simpel:", "add `- simple: ...` under the heading `## Slips`"),
        (".md", "## Slips", "## Slps", "Did you mean 'Slips'"),
        (".md", "- savings: You", "- You", "with an id and a colon"),
        (".md", "## Stories", "## Notes", "add a story"),
        (".md", "{deposit}", "{depsit}", r"\.md, line 7: Unknown slot 'depsit'"),
    ],
)
def test_an_authors_mistake_is_named(tmp_path, suffix, old, new, cause):
    for file in (EXAMPLE, EXAMPLE.with_suffix(".md")):
        shutil.copy(file, tmp_path)
    path = (tmp_path / EXAMPLE.name).with_suffix(suffix)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(byhand.TopicError, match=cause):
        byhand.page("compound-interest", topics=tmp_path, seed=1).render("text")


def test_a_text_file_saved_on_windows_reads_the_same(tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    text = EXAMPLE.with_suffix(".md").read_text(encoding="utf-8").replace("\n- ", "\n* ")
    (tmp_path / "compound_interest.md").write_text(text, encoding="utf-8-sig", newline="\r\n")
    pages = [str(byhand.page("compound-interest", topics=path, seed=1)) for path in (EXAMPLE, tmp_path)]
    assert pages[0] == pages[1]
