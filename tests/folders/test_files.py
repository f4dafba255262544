import errno
import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.errors import ByhandError
from byhand.files import safe_name, write_file, writing
from byhand.folders import edited, write_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and devices")
FIRST = {"a.txt": b"1", "same.txt": b"s", "old/deep/b.txt": b"2", "teacher/answers.csv": b"blank"}
SECOND = {"a.txt": b"3", "same.txt": b"s", "new/c.txt": b"4", "teacher/answers.csv": b"wider"}


def build(folder, files, **options):
    write_folder(folder, files.items(), manifest=".built", **options)


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def test_text_is_utf8_and_parents_are_made(tmp_path):
    write_file(tmp_path / "a/b.txt", "é\n")
    assert snapshot(tmp_path) == {"a": False, "a/b.txt": b"\xc3\xa9\n"}


def test_an_interrupted_stream_leaves_the_old_file(tmp_path):
    write_file(tmp_path / "a", "old")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == {"a": b"old"}


@posix
def test_links_and_permissions_survive(tmp_path):
    real, link, plain = tmp_path / "real", tmp_path / "link", tmp_path / "plain"
    plain.touch()
    write_file(real, "old")
    assert real.stat().st_mode == plain.stat().st_mode
    real.chmod(0o600)
    link.symlink_to(real)
    write_file(link, "new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


@posix
def test_standard_output_appends_to_a_redirected_file(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"kept ")
    code = "from byhand.files import write_file as w; w('/dev/null', 'no'); w('/dev/stdout', 'yes')"
    with log.open("ab") as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, check=True)
    assert log.read_bytes() == b"kept yes"


def test_system_errors_are_explained(tmp_path):
    write_file(tmp_path / "file", "")
    with pytest.raises(ByhandError, match="a file stands where a folder is needed"):
        write_file(tmp_path / "file/a", "")
    with pytest.raises(ByhandError, match="Cannot write"):
        write_file(tmp_path, "")


@pytest.mark.parametrize(
    ("text", "stem"),
    [("../../a b", "a-b"), ("0071", "0071"), ("NUL", "NUL_"), ("..", "_"), ("हिंदी: e\u0301?", "हिंदी-é")],
)
def test_safe_names(text, stem):
    assert safe_name(text) == stem


@given(st.text(max_size=300))
def test_a_safe_name_is_one_short_plain_part(text):
    stem = safe_name(text)
    assert 0 < len(stem.encode()) <= 100
    assert not set(stem) & set('<>:"/\\|?*. \0\n')


def test_a_rebuild_equals_a_fresh_build(tmp_path):
    build(tmp_path / "again", FIRST)
    build(tmp_path / "again", SECOND)
    build(tmp_path / "fresh", SECOND)
    assert snapshot(tmp_path / "again") == snapshot(tmp_path / "fresh")
    assert SECOND.items() < snapshot(tmp_path / "fresh").items()


@pytest.mark.parametrize(("name", "cause"), [("new/c.txt", "not written by byhand"), ("a.txt", "changed")])
def test_the_users_file_in_the_way_is_refused(tmp_path, name, cause):
    build(tmp_path, FIRST)
    write_file(tmp_path / name, "mine")
    before = snapshot(tmp_path)
    with pytest.raises(ByhandError, match=f"{Path(name).name} was {cause}"):
        build(tmp_path, SECOND)
    assert snapshot(tmp_path) == before


def test_edited_files_stay(tmp_path):
    answers = "teacher/answers.csv"
    assert not edited(tmp_path, answers, manifest=".built")
    build(tmp_path, FIRST, keep=[answers])
    assert not edited(tmp_path, answers, manifest=".built")
    mine = {answers: b"filled", "old/deep/b.txt": b"notes", "other.txt": b"mine"}
    for name, data in mine.items():
        write_file(tmp_path / name, data)
    for _ in range(2):
        build(tmp_path, SECOND, keep=[answers])
        assert (SECOND | mine).items() < snapshot(tmp_path).items()
        assert edited(tmp_path, answers, manifest=".built")


def test_a_failed_first_build_leaves_nothing(tmp_path):
    def files():
        yield "a", b""
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path / "out", files(), manifest=".built")
    assert snapshot(tmp_path) == {}


@pytest.mark.parametrize("interrupted", [True, False])
def test_a_failure_at_any_move_leaves_the_last_build(tmp_path, monkeypatch, interrupted):
    build(tmp_path, FIRST)
    before, replace = snapshot(tmp_path), Path.replace

    def failing(source, target):
        fails = next(calls) == failure
        if fails and not interrupted:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)
        if fails:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", failing)
    for failure in range(9):
        calls = count()
        with pytest.raises(KeyboardInterrupt if interrupted else ByhandError):
            build(tmp_path, SECOND)
        assert snapshot(tmp_path) == before, failure


@posix
@pytest.mark.parametrize("name", ["../outside", "link/outside", "{root}/outside", "..\\outside", "C:outside"])
def test_no_name_leaves_the_folder(tmp_path, name):
    folder, name = tmp_path / "out", name.format(root=tmp_path)
    build(folder, {"a": b"x"})
    (folder / "link").symlink_to(tmp_path)
    write_file(tmp_path / "outside", "x")
    with pytest.raises(ByhandError, match="outside"):
        build(folder, {name: b"y"})
    write_file(folder / ".built", json.dumps({name: json.loads((folder / ".built").read_bytes())["a"]}))
    with pytest.raises(ByhandError, match="damaged"):
        build(folder, {})
    assert (tmp_path / "outside").read_bytes() == b"x"


def test_names_that_differ_only_in_case_are_refused(tmp_path):
    with pytest.raises(ByhandError, match="letter case"):
        build(tmp_path, {"a": b"", "A": b""})
