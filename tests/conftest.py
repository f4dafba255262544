import os
import shutil
import sys

import pytest
from hypothesis import settings

from byhand.cli import main

settings.register_profile("byhand", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("byhand")


@pytest.fixture(scope="session")
def program():
    """Finds a program. A missing one is a named skip for a user and a failure in CI."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Saves text or bytes as a table, and gives its path."""
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def save(content, encoding="utf-8"):
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("byhand.cli._prepare_process", lambda: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["byhand", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run
