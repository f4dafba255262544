import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PRF = "precision-recall-f1"
COMMAND = [sys.executable, "-m", "byhand"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("precison-recall-f1 tp=1", "Did you mean 'precision-recall-f1'"),
        (f"{PRF} tpp=1", "Did you mean 'tp'"),
        (f"{PRF} tp=-1 fp=1 fn=1", "tp: -1 cannot be negative"),
        (f"{PRF} tp=1.5 fp=1 fn=1", "tp: 1.5 is not a whole number"),
        (f"{PRF} tp=1e999999 fp=1 fn=1", "out of range"),
        (f"{PRF} tp=1", "fp, fn"),
        (f"{PRF} tp=1 TP=2", "twice"),
        (f"{PRF} tp=0 fp=0 fn=0 tn=0", "no examples"),
        (f"{PRF} y_true=1,0 y_pred=1", "y_true has 2 values but y_pred has 1"),
        (f"{PRF} y_true=1,,0 y_pred=1,1,0", "item 2: a label is missing"),
        (f"{PRF} y_true=1,0,2 y_pred=1,0,0", "third class"),
        (f"{PRF} y_true=a,b y_pred=a,a", "Which class is positive"),
        (f"{PRF} y_true=a,b y_pred=a,a positive=c", "'c' is not among the labels"),
        (f"{PRF} f1_from=both", "counts or pr"),
        (f"{PRF} seed=1", "Unknown input"),
        (f"{PRF} --places 1000", "from 0 to 30"),
        (f"{PRF} --difficulty trivial", "Unknown difficulty"),
        (f"{PRF} --format rtf", "Unknown format"),
        (f"{PRF} --given missing.json", "missing.json"),
        (f"{PRF} 6", "NAME=VALUE"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(cli, words, cause):
    status, output, message = cli("solve", *words.split())
    assert (status, output) == (2, "")
    assert cause in message
    assert len(message.splitlines()) <= 2


def given_of(result):
    status, output, message = result
    assert status == 0, message
    return json.loads(output)["given"]


def test_long_table_is_reduced_to_counts(cli, tmp_path):
    rows = ["Cat;cat"] * 30 + ["dog; Cat"] * 7 + ["cat;dog"] * 5 + ["dog;DOG"] * 20
    (tmp_path / "run.csv").write_text("Run 4\n\nTruth;Guess\n" + "\n".join(rows), encoding="utf-16")
    columns = ["--column", "y_true=truth", "--column", "y_pred=guess"]
    given = given_of(cli("solve", PRF, "--data", "run.csv", *columns, "positive=cat", "--format", "json"))
    assert given == {"tp": 30, "fp": 7, "fn": 5, "tn": 20}


def test_third_class_is_named_with_its_row(cli, tmp_path):
    (tmp_path / "run.csv").write_text("y_true,y_pred\n1,2\n" + "1,0\n0,0\n" * 50, encoding="utf-8")
    status, _, message = cli("solve", "accuracy", "--data", "run.csv")
    assert status == 2
    assert "row 2: '2' is a third class" in message


def test_matrix_from_columns_with_decimal_commas(cli, tmp_path):
    (tmp_path / "points.csv").write_text("a;b\n0,5;1\n2;3,25\n", encoding="utf-8")
    words = ["--data", "points.csv", "--column", "points=a,b", "centres=[[0,0]]", "--format", "json"]
    assert given_of(cli("solve", "k-means", *words))["points"] == [[0.5, 1], [2, 3.25]]


def test_typed_inputs_win_over_a_file(cli, tmp_path):
    (tmp_path / "counts.toml").write_text("TP = 6\nfp = 2\nfn = 4\n", encoding="utf-8")
    given = given_of(cli("solve", PRF, "--given", "counts.toml", "tp=7", "--format", "json"))
    assert given == {"tp": 7, "fp": 2, "fn": 4}


def test_saved_solution_can_be_solved_again(cli, tmp_path):
    cli("solve", "softmax", "logits=1/3,0.1", "-o", "saved.json")
    _, again, _ = cli("solve", "softmax", "--given", "saved.json", "--format", "json")
    assert again == (tmp_path / "saved.json").read_text(encoding="utf-8")


def test_page_takes_the_users_examples(cli, tmp_path):
    examples = {"examples": [{"tp": 6, "fp": 2, "fn": 4}, {"tp": 9, "fp": 3, "fn": 1}]}
    (tmp_path / "mine.json").write_text(json.dumps(examples), encoding="utf-8")
    _, page, _ = cli("page", PRF, "--given", "mine.json", "--examples", 3, "--format", "md")
    assert page.index("TP=6; FP=2; FN=4.") < page.index("TP=9; FP=3; FN=1.") < page.index("### Example 3")


def test_a_fresh_seed_is_reported(cli):
    _, first, message = cli("solve", PRF)
    assert cli("solve", PRF, "--seed", message.split()[-1]) == (0, first, "")


@pytest.mark.parametrize("words", [["--help"], ["list"]])
def test_help_and_list_do_not_import_sympy(words):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True
    )
    assert run.returncode == 0
    assert "click" in run.stderr
    assert "sympy" not in run.stderr


def test_shell_completion_knows_the_topics():
    asking = {"_BYHAND_COMPLETE": "bash_complete", "COMP_WORDS": "byhand solve soft", "COMP_CWORD": "2"}
    run = subprocess.run(COMMAND, env=os.environ | asking, capture_output=True, text=True)
    assert run.stdout.split() == ["plain,softmax"]


@posix_only
@pytest.mark.parametrize(("stop", "jobs"), [("SIGINT", 1), ("SIGTERM", 2), ("SIGHUP", 1)])
def test_interrupted_run_keeps_the_old_file(tmp_path, stop, jobs):
    old = tmp_path / "bank.md"
    old.write_text("kept", encoding="utf-8")
    words = ["generate", PRF, "--difficulty=hard", "--count=1000000", f"--jobs={jobs}", "-o", old]
    stop = getattr(signal, stop)
    run = subprocess.Popen(
        [*COMMAND, *words],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # a run in the background ignores some
    )
    while run.poll() is None and not any(path.stat().st_size > 100 for path in tmp_path.iterdir()):
        time.sleep(0.02)
    run.send_signal(stop)
    assert run.communicate()[1].strip().startswith("Interrupted")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["kept"]


@posix_only
def test_closed_pipe_is_quiet():
    words = ["generate", PRF, "--count=5000", "--seed=1"]
    with subprocess.Popen([*COMMAND, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_is_explained():
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run(
            [*COMMAND, "solve", PRF, "--seed=1"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (run.returncode, run.stderr) == (
        1,
        "Error: the output cannot be written: No space left on device.\n",
    )


@posix_only
def test_closed_output_is_explained():
    run = subprocess.run(
        [*COMMAND, "solve", PRF], stderr=subprocess.PIPE, text=True, preexec_fn=lambda: os.close(1)
    )
    assert run.returncode == 1
    assert run.stderr.startswith("Error: standard output is closed")
