"""Builds that are really killed, at every change that they make to the disk."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from test_files import FIRST, SECOND, build, snapshot

import byhand
from byhand.api.exam_folder import exam_folder
from byhand.errors import ByhandError
from byhand.files import write_file
from byhand.folders import held, recover, write_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
REBUILD = f"folders.write_folder(folder, {list(SECOND.items())}, manifest='.built')"
RECORD, MANIFEST, LEFTOVER = "teacher/exam.json", ".byhand-sheet.json", ".byhand-0123456789ab.tmp"


def killed(statement, into, *starts):
    """The folders that the kills leave, and then one whose run ended."""
    script = Path(__file__).parent.with_name("killing.py")
    subprocess.run([sys.executable, script, statement, into, *starts], check=True)
    return sorted(into.iterdir())


def recovered(folder):
    recover(folder)
    return snapshot(folder)


def visible(folder):
    return {name: data for name, data in snapshot(folder).items() if not name.startswith(".byhand-")}


@pytest.fixture
def rebuilds(tmp_path):
    build(tmp_path / "old", FIRST)
    build(tmp_path / "new", SECOND)
    return killed(REBUILD, tmp_path / "killed", tmp_path / "old")


def test_the_next_run_finds_the_whole_build_that_the_user_saw(tmp_path, rebuilds):
    old, new = snapshot(tmp_path / "old"), snapshot(tmp_path / "new")
    outcomes = []
    for folder in rebuilds:
        seen = {name: data for name, data in visible(folder).items() if data}
        outcomes.append(recovered(folder))
        assert seen.items() <= outcomes[-1].items()
    olds = outcomes.count(old)
    assert outcomes == [old] * olds + [new] * (len(outcomes) - olds)
    assert 10 < olds < len(outcomes) - 10


def test_recovery_can_be_killed_too(tmp_path, rebuilds):
    twice = killed("folders.recover(folder)", tmp_path / "twice", *rebuilds[::3])
    expected = {folder.name: recovered(folder) for folder in rebuilds}
    assert len(twice) > 100
    for folder in twice:
        assert recovered(folder) == expected[folder.name.rpartition("-")[0]], folder.name


def test_undoing_a_failed_swap_can_be_killed(tmp_path):
    build(tmp_path / "old", FIRST)
    build(tmp_path / "new", SECOND)
    failing = f"""
import contextlib, sys
failures = [PermissionError()]
def fail_once(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith("new/.built") and failures:
        raise failures.pop()
sys.addaudithook(fail_once)
with contextlib.suppress(byhand.ByhandError):
    {REBUILD}
"""
    outcomes = list(map(recovered, killed(failing, tmp_path / "killed", tmp_path / "old")))
    old, new = snapshot(tmp_path / "old"), snapshot(tmp_path / "new")
    assert all(outcome in (old, new) for outcome in outcomes)
    assert (new in outcomes, outcomes[-1]) == (True, old)


def test_a_killed_first_build_is_whole_or_absent(tmp_path):
    (tmp_path / "empty").mkdir()
    *folders, whole = killed(REBUILD, tmp_path / "killed", tmp_path / "empty")
    for folder in folders:
        assert recovered(shutil.copytree(folder, tmp_path / folder.name)) in ({}, snapshot(whole))
        build(folder, SECOND)
        assert snapshot(folder) == snapshot(whole)


def test_what_the_user_wrote_after_the_kill_stays(rebuilds):
    mine = dict.fromkeys(("a.txt", "old/deep/b.txt", "new/c.txt", "notes.txt"), b"mine")
    for folder in rebuilds:
        waits = not (folder / "a.txt").exists()
        for name, data in mine.items():
            write_file(folder / name, data)
        found = recovered(folder)
        assert mine.items() < found.items()
        assert ("a-recovered-1.txt" in found) == waits
        assert found == visible(folder)


@pytest.mark.parametrize("journal", ["{", '{"outgoing": ["../outside"], "incoming": []}'])
def test_a_damaged_journal_stops_a_run_and_nothing_is_lost(tmp_path, journal):
    write_file(tmp_path / "out/.byhand-build/journal.json", journal)
    write_file(tmp_path / "out/.byhand-build/old/a.txt", "only copy")
    before = snapshot(tmp_path)
    with pytest.raises(ByhandError, match=r"journal\.json.* is damaged"):
        build(tmp_path / "out", SECOND)
    assert snapshot(tmp_path) == before


def test_a_second_run_is_told_and_does_no_harm(tmp_path):
    def files():
        yield from SECOND.items()
        for words in (("sheet", "accuracy", "-o"), ("site", "-o"), ("mark",)):
            command = [sys.executable, "-m", "byhand", *words, "out", *["a.csv"] * (words == ("mark",))]
            second = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert second.returncode
            assert "Another run of byhand is working in out" in second.stderr

    write_file(tmp_path / "a.csv", "paper")
    build(tmp_path / "out", FIRST)
    build(tmp_path / "fresh", SECOND)
    with held(tmp_path / "out"):
        write_folder(tmp_path / "out", files(), manifest=".built")
    assert snapshot(tmp_path / "out") == snapshot(tmp_path / "fresh")


@pytest.fixture
def exam(tmp_path):
    """An exam's file, and its folder before and after a second paper is added."""
    path = tmp_path / "exam.toml"
    path.write_text('seed = 5\n[[question]]\ntopic = "accuracy"', encoding="utf-8")
    old = byhand.sheet(path, tmp_path / "old", format="text", variants=1).folder
    new = byhand.sheet(path, shutil.copytree(old, tmp_path / "new"), format="text", variants=2).folder
    return path, old, new


def test_mark_and_sheet_carry_on_after_a_killed_sheet(tmp_path, exam):
    path, old, new = exam
    folders = killed(
        f"byhand.sheet({str(path)!r}, folder, format='text', variants=2)", tmp_path / "killed", old
    )
    assert not all((folder / RECORD).exists() for folder in folders)
    for folder in folders:
        copy = shutil.copytree(folder, tmp_path / folder.name)
        assert len(byhand.mark(copy, old / "teacher/key.csv", format="text").papers) == 1
        assert any(snapshot(whole).items() < snapshot(copy).items() for whole in (old, new))
        byhand.sheet(path, folder, format="text", variants=2)
        assert snapshot(folder) == snapshot(new)


def test_mark_carries_on_after_a_killed_mark(tmp_path, exam):
    _, old, new = exam
    byhand.mark(new, old / "teacher/key.csv", format="text")
    key = str(new / "teacher/key.csv")
    *folders, whole = killed(f"byhand.mark(folder, {key!r}, format='text')", tmp_path / "killed", new)
    for folder in folders:
        byhand.mark(folder, key, format="text")
        assert snapshot(folder) == snapshot(whole)


def test_a_killed_practice_sheet_leaves_no_gap(tmp_path):
    byhand.sheet("accuracy", tmp_path, format="text")
    write_file(tmp_path / "sheet-2/.byhand-build/new/students/A001.txt", "half")
    assert byhand.sheet("accuracy", tmp_path, format="text").folder == tmp_path / "sheet-2"


def as_first_release_left_it(old, new, moved_in):
    """`old`, with the files that differ set aside under numbers, and some of `new` moved in."""
    before, after = (json.loads((folder / MANIFEST).read_bytes()) for folder in (old, new))
    shutil.copytree(new, old / LEFTOVER / "new")
    (old / LEFTOVER / "old").mkdir()
    for number, name in enumerate(name for name in before if before[name] != after[name]):
        (old / name).rename(old / LEFTOVER / "old" / str(number))
    for name in moved_in:
        (old / LEFTOVER / "new" / name).rename(old / name)


def test_a_record_that_the_first_release_set_aside_comes_back(tmp_path, exam):
    _, old, new = exam
    whole = visible(old)
    as_first_release_left_it(old, new, ["students/A002.txt", "teacher/key.csv"])
    write_file(old / "teacher/answers.csv", "filled")
    aside = snapshot(old / LEFTOVER / "old")
    for folder in killed("with byhand.api.sheet.exam_folder(folder): pass", tmp_path / "killed", old):
        with exam_folder(folder):
            pass
        assert visible(folder) == whole | {"teacher/answers.csv": b"filled"}
        assert snapshot(folder / LEFTOVER / "old") == aside


def test_a_record_that_no_hash_vouches_for_is_pointed_out(exam):
    path, old, new = exam
    as_first_release_left_it(old, new, [])
    write_file(old / MANIFEST, json.dumps({RECORD: hashlib.sha256(b"another").hexdigest()}))
    before = snapshot(old)
    with pytest.raises(byhand.InputError, match=LEFTOVER):
        byhand.sheet(path, old, format="text", force=True)
    with pytest.raises(byhand.InputError, match=LEFTOVER):
        byhand.mark(old, new / "teacher/key.csv")
    assert snapshot(old) == before
