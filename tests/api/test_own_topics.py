"""Topics of a user's own: `new`, `check`, `--topics`, entry points and the tutorial."""

import dataclasses
import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import byhand
from byhand import author
from byhand.catalogue import Catalogue
from byhand.inputs.kinds import Input

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "compound_interest.py"
ON_STEPS = ROOT / "tests" / "released" / "0.1.0" / "compound_interest.py"
SOURCE = ON_STEPS.read_text(encoding="utf-8")
TUTORIAL = (ROOT / "docs" / "own-topics.md").read_text(encoding="utf-8")


def command(folder, *words, **environment):
    return subprocess.run(
        [sys.executable, "-P", "-m", "byhand", *map(str, words)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )


def edited(folder, old, new):
    """The example with one change, and the line of that change's end."""
    assert SOURCE.count(old) == 1
    path = folder / "mine.py"
    path.write_text(SOURCE.replace(old, new), encoding="utf-8")
    return path, (SOURCE[: SOURCE.index(old)] + new).count("\n") + 1


def test_the_tutorial_shows_the_example_and_its_commands_run(tmp_path):
    for file, language in ((EXAMPLE, "python"), (EXAMPLE.with_suffix(".md"), "markdown")):
        assert f"```{language}\n{file.read_text(encoding='utf-8')}```" in TUTORIAL
    shutil.copytree(EXAMPLE.parent, tmp_path / "examples")
    lines = re.search(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)[1].splitlines()
    checked, solved, paged = (command(tmp_path, *shlex.split(line)[1:]) for line in lines)
    assert (checked.returncode, solved.returncode, paged.returncode) == (0, 0, 0)
    assert "compound-interest: passed\n  easy: 200 draws" in checked.stdout
    assert "Final balance 2205.00; interest earned 205.00." in solved.stdout
    assert (tmp_path / "interest.pdf").read_bytes().startswith(b"%PDF")


def test_the_reference_names_every_field_kind_and_method():
    names = [field.name for field in dataclasses.fields(author.Topic)]
    names += [field.name for field in dataclasses.fields(author.Variable)]
    names += list(inspect.signature(author.topic_from).parameters)[1:-1]
    names += [
        name for name, kind in vars(author).items() if isinstance(kind, type) and issubclass(kind, Input)
    ]
    names += [
        name
        for tool in (author.Work, author.Draw, author.Board, author.Run)
        for name in dir(tool)
        if name[0] != "_"
    ]
    assert [name for name in names if not re.search(f"`{name}[`(]", TUTORIAL)] == []


def test_a_new_topic_passes_check_and_uses_only_the_public_api(tmp_path):
    path = byhand.new("Ohms law", folder=tmp_path / "topics")
    assert path == tmp_path / "topics" / "ohms_law.py"
    (report,) = byhand.check(path, draws=30)
    assert (report.topic, report.failures, report.skipped) == ("ohms-law", [], set())
    assert not any(level.coinciding for level in report.levels.values())
    assert re.findall(r"^(?:from|import) (\S+)", path.read_text(encoding="utf-8"), re.M) == ["byhand.author"]


def test_a_new_topic_passes_ruff(tmp_path):
    path = byhand.new("a" * 40, folder=tmp_path)
    for job in (["check"], ["format", "--check"]):
        for settings in (["--isolated"], ["--config", ROOT / "pyproject.toml"]):
            assert (
                subprocess.run([sys.executable, "-m", "ruff", *job, "--no-cache", *settings, path]).returncode
                == 0
            )


def test_a_new_topic_works_in_every_command(tmp_path):
    assert command(tmp_path, "new", "journeys").stdout == "journeys.py\n"
    (tmp_path / "course.toml").write_text(
        '[[section]]\ntitle = "Week 1"\ntopics = ["journeys"]\n', encoding="utf-8"
    )
    for line in (
        "list",
        "show journeys",
        "solve journeys distance=6 minutes=45 --replay --library",
        "page journeys",
        "generate journeys --count 4 --jobs 2",
        "sheet journeys -o papers",
        "mark papers papers/teacher/key.csv",
        "export journeys --to moodle -o quiz.xml",
        "site course.toml -o site",
    ):
        result = command(tmp_path, *line.split(), "--topics", "journeys.py")
        assert result.returncode == 0, (line, result.stderr)
    assert "add: --topics journeys.py" in command(tmp_path, "solve", "journeys").stderr


def test_new_replaces_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("my work", encoding="utf-8")
    with pytest.raises(byhand.InputError, match="exists already"):
        byhand.new("Mine.py", folder=tmp_path)
    assert (tmp_path / "mine.py").read_text(encoding="utf-8") == "my work"


@pytest.mark.parametrize("name", ["", "../up", "a/b", 'a"b', "{{ 1 }}", "2nd", "größe", "x" * 41, "Softmax"])
def test_new_refuses_a_name_that_it_cannot_use(tmp_path, name):
    with pytest.raises(byhand.InputError, match=r"cannot name a topic|already a topic"):
        byhand.new(name, folder=tmp_path / "topics")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["fractions", "random", "con", "byhand"])
def test_a_new_file_hides_no_module_and_is_no_device(tmp_path, name):
    path = byhand.new(name, folder=tmp_path)
    assert path.name == f"{name}_topic.py"
    assert byhand.solve(name, topics=path, distance=6, minutes=45).answers["speed"].value == 8


MISTAKES = [
    ("1 + rate / 100,", '__import__("math").exp(rate),', "not a plain number"),
    ("1 + rate / 100,", "exp(rate),", "'exp' is not defined. Import it from byhand.author"),
    ("1 + rate / 100,", "1 + rate /,", "SyntaxError"),
    ('"growth", "g"', '"growth", "\\beta"', "eaten a backslash"),
    ('"growth", "g"', '"growth", r"\\frac{g"', "Cannot read the maths"),
    ('"growth", "g"', '"rate", "g"', "has the name of an input"),
    ('work.step("growth"', 'work.step("balance"', "Two steps have the key 'balance'"),
    ('"interest": interest}', '"intrest": interest}', "Unknown answer 'intrest'. Did you mean 'interest'"),
    ('"interest": interest}', '"interest": balance - deposit}', "must be what work.step"),
    ('"interest": interest}', '"interest": interest.value}', "must be what work.step"),
    ('{"balance": balance, "interest": interest}', "balance, interest", "must return a dict"),
    (
        "    interest = work",
        '    work.say("It is {balanse}.", balance=balance); interest = work',
        "Unknown slot",
    ),
    ("def solve(work, deposit, rate, years)", "def solve(work, deposit, rate)", r"must take \(work, deposit"),
    ("    interest = work", '    work.matrix("M", [balance]); interest = work', "a list of lists"),
    ("    interest = work", '    work.table("", ["A"], [[{}]]); interest = work', "A cell holds a step"),
    ("    interest = work", "    work.figure(lambda: 5); interest = work", "A figure is a Plot"),
    ('{"balance": balance, "interest": interest}', "{}", "must return a dict"),
    ('title="Compound interest"', "title=None", "title must be a string"),
    ("draw=draw", "draw=None", "draw must be a function"),
    ("£{deposit}", "$P={deposit}$", "The slot {deposit} is between"),
    ("£{deposit}", "£{depsit}", "Unknown slot 'depsit'. Did you mean 'deposit'"),
    ("def draw(draw):", "def draw(draw):\n    import random", "Use draw.integer"),
    ("draw.integer(1, 90)", "np.random.randint(1, 90)", "Use draw.integer"),
    ("import Count, Number", "import Count, Numbr", "ImportError"),
    ("draw.integer(1, 90)", "draw.randint(1, 90)", "no attribute 'randint'"),
    ('"years": years}', '"yeers": years}', "Unknown input 'yeers'"),
    (', "years": years}', "}", "no value for the input 'years'"),
    ('"years": years}', '"years": 2.5}', "draw gave a bad years: 2.5 is not a whole number"),
    ('id="compound-interest"', 'id="Compound Interest"', "lower-case words"),
    (
        '["You save £{deposit} for {years} years at {rate}%, compounded yearly."]',
        '"You save."',
        "must be a list",
    ),
    ("    solve=solve,", '    ask=["intrest"], solve=solve,', "Unknown answer 'intrest'"),
]


@pytest.mark.parametrize(("old", "new", "cause"), MISTAKES)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, cause):
    path, line = edited(tmp_path, old, new)
    with pytest.raises(byhand.TopicError, match=rf"mine\.py, line {line}: .*{cause}"):
        byhand.page("compound-interest", topics=path, seed=1).render("text")


def test_a_dollar_sign_can_be_written(tmp_path):
    path, _ = edited(tmp_path, '"You save £{deposit}', r'r"With a fee of \$0, you save \${deposit}')
    example = byhand.solve("compound-interest", topics=path, deposit=300, rate=5, years=2)
    assert "With a fee of $0, you save $300 for 2 years" in example.render("text")


def test_a_draw_that_can_never_succeed_is_named(tmp_path):
    path, _ = edited(tmp_path, "draw.integer(1, 90)", "draw.integer(90, 1)")
    with pytest.raises(
        byhand.InputError, match="Every medium draw of compound-interest fails: a range is empty"
    ):
        byhand.solve("compound-interest", topics=path)


def test_check_fails_once_for_a_mistake_and_other_commands_give_no_traceback(tmp_path):
    path, line = edited(tmp_path, "1 + rate / 100,", "float(rate),")
    checked = command(tmp_path, "check", path.name)
    assert (checked.returncode, checked.stdout.count(f"mine.py, line {line}: TypeError")) == (1, 1)
    for words in (["solve"], ["show"], ["generate", "--jobs=2"]):
        result = command(tmp_path, *words, "compound-interest", "--topics", path.name)
        assert result.returncode == 2
        assert re.fullmatch(f"Error: mine.py, line {line}: .*\n", result.stderr)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("balance = deposit * (1 + rate) ** years", "Python disagrees"),
        ("balance = depsit", "NameError"),
        ("result = deposit", "a variable named as an answer"),
    ],
)
def test_check_finds_a_faulty_library_listing(code, cause):
    topic = dataclasses.replace(
        Catalogue(EXAMPLE).get("compound-interest"), library=author.Library("Python", "", code)
    )
    assert cause in byhand.check(topic, draws=2)[0].failures[0]


def test_check_finds_draws_that_depend_on_the_run(tmp_path):
    path, _ = edited(tmp_path, "draw.integer(1, 90)", "(draw.integer(1, 90) + hash('a') % 1000)")
    assert "different runs" in byhand.check(path, draws=2)[0].failures[0]


def test_check_reports_repeats_ranges_and_slips_that_coincide(tmp_path):
    path, _ = edited(
        tmp_path, '100 * draw.integer(1, 90), "rate": rate, "years": years', '100, "rate": 5, "years": 1'
    )
    level = byhand.check(path, draws=4)[0].levels["easy"]
    assert (level.repeats, level.ranges["balance"]) == (3, (105, 105))
    assert level.coinciding == {"used simple interest": 4}


def test_a_folder_of_topics_can_share_a_helper(tmp_path):
    (tmp_path / "_rates.py").write_text("PER_CENT = 100\n", encoding="utf-8")
    path, _ = edited(tmp_path, "1 + rate / 100,", "1 + rate / PER_CENT,")
    path.write_text("from _rates import PER_CENT\n" + path.read_text(encoding="utf-8"), encoding="utf-8")
    assert list(Catalogue([tmp_path, path]).own) == ["compound-interest"]
    with pytest.raises(byhand.InputError, match="already has the id"):
        Catalogue([tmp_path, EXAMPLE])


def install(folder, target):
    shutil.copy(EXAMPLE, folder)
    shutil.copy(EXAMPLE.with_suffix(".md"), folder)
    (info := folder / "my_course-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-course\nVersion: 1.0\n", encoding="utf-8")
    (info / "entry_points.txt").write_text(f"[byhand.topics]\nsavings = {target}\n", encoding="utf-8")


@pytest.mark.parametrize("target", ["compound_interest", "compound_interest:TOPIC"])
def test_an_entry_point_offers_a_topic(tmp_path, target):
    install(tmp_path, target)
    words = ["generate", "compound-interest", "deposit=200", "--count=2", "--jobs=2", "--format=jsonl"]
    lines = command(tmp_path, *words, PYTHONPATH=str(tmp_path)).stdout.splitlines()
    assert [json.loads(line)["given"]["deposit"] for line in lines] == [200, 200]


@pytest.mark.parametrize("target", ["missing_module", "compound_interest:draw"])
def test_a_broken_entry_point_is_named_and_spares_the_built_in_topics(tmp_path, monkeypatch, target):
    install(tmp_path, target)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(byhand.TopicError, match=f"'savings' \\({target}\\)"):
        byhand.list_topics()
    assert byhand.solve("softmax", logits="0,0").answers["probabilities"].value == [0.5, 0.5]
